//! Finds what was learnt of a game, for the searches that are to use it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::features::Features;
use super::record::Record;
use super::{Knowledge, cache, meaning};
use crate::engine::game::Game;
use crate::language::diagnostic::Diagnostic;

/// When a player uses what was learnt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Recall {
    Never,
    /// A search that is limited by work does not, so that it repeats.
    #[default]
    IfTimed,
    Always,
}

impl Recall {
    pub(crate) fn applies(self, is_timed: bool) -> bool {
        self == Self::Always || self == Self::IfTimed && is_timed
    }

    /// What a search is to use. The cache is not touched unless there may be something.
    pub(crate) fn knowledge(self, game: &Game, is_timed: bool) -> Option<Arc<Knowledge>> {
        self.applies(is_timed).then(|| recall(game)).flatten()
    }
}

/// What the cache has to play with. Asking again costs little, until the file changes.
fn recall(game: &Game) -> Option<Arc<Knowledge>> {
    type Recalled = ((u64, cache::Stamp), Option<Arc<Knowledge>>);
    static LATEST: Mutex<Option<Recalled>> = Mutex::new(None);

    let meaning = meaning::of(&game.rules);
    let (version, mut latest) =
        ((meaning, cache::stamp(meaning)?), LATEST.lock().unwrap_or_else(PoisonError::into_inner));
    latest.take_if(|(known, _)| *known != version);
    let read = || Record::from_bytes(&cache::read(meaning)?, || Arc::new(Features::of(game)))?.champion;
    latest.get_or_insert_with(|| (version, read())).1.clone()
}

/// Removes what was learnt of a game, and gives the file in which it was.
pub(crate) fn forget(game: &Game) -> Result<Option<PathBuf>, Box<Diagnostic>> {
    cache::remove(meaning::of(&game.rules))
}
