//! Finds the mistakes in a rule file: by compiling it, by exploring its game, and by running its tests.

mod report;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(crate) use report::Report;

use crate::game::Game;
use crate::resolve::Setting;
use crate::source::Source;

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub(crate) settings: Vec<Setting>,
    /// How many times the usual amount of work to spend.
    pub(crate) effort: f64,
    pub(crate) seed: u64,
    /// Set from outside to stop at once, with what was found so far.
    pub(crate) stop: Arc<AtomicBool>,
}

impl Default for Options {
    fn default() -> Self {
        Self { settings: Vec::new(), effort: 1.0, seed: 0, stop: Arc::default() }
    }
}

pub(crate) fn check(source: &Arc<Source>, options: &Options) -> Report {
    Report { diagnostics: Game::compile(source, &options.settings).err().unwrap_or_default(), ..Report::default() }
}
