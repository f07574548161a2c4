//! Finds the mistakes in a rule file: by compiling it, by exploring its game, and by running its tests.

mod expectations;
mod explore;
mod findings;
mod never_applies;
mod oddities;
mod report;
mod settings;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use foldhash::HashSet;
pub(crate) use report::Report;

use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::Source;
use crate::model::resolve::Setting;
use crate::model::typed::Origin;
use crate::play::notation::quoted_rule;
use crate::play::session::Session;
use crate::search::Root;
use explore::{Allowance, Coverage, Exploration};
use report::Explored;

/// What is spent on exploring one game at an effort of 1.
const POSITIONS: f64 = 600_000.0;
const BYTES: f64 = 96e6;
const LISTING_WORK: f64 = 400e6;
const SAMPLING_WORK: f64 = 100e6;
/// However great the effort, listing stays within what a small computer has.
const MOST_BYTES: f64 = 2e9;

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

impl Options {
    fn allowance(&self) -> Allowance {
        Allowance {
            positions: (POSITIONS * self.effort) as usize,
            bytes: (BYTES * self.effort).min(MOST_BYTES) as usize,
            listing_work: (LISTING_WORK * self.effort) as u64,
            sampling_work: (SAMPLING_WORK * self.effort) as u64,
            watches_leaves: false,
            seed: self.seed,
            stop: Arc::clone(&self.stop),
        }
    }
}

/// Takes a new game to the point from which it is to be explored.
pub(crate) type Prelude<'a> = &'a dyn Fn(Session) -> Result<Session, Vec<Diagnostic>>;

pub(crate) fn check(source: &Arc<Source>, options: &Options) -> Report {
    check_after(source, options, &Ok)
}

pub(crate) fn check_after(source: &Arc<Source>, options: &Options, prelude: Prelude) -> Report {
    let checked = Game::compile(source, &options.settings).and_then(|game| match Session::new(game.clone()) {
        Ok(session) => Ok(check_from(&game, prelude(session)?.root(), options)),
        Err(_) => Ok(check_game(&game, options)),
    });
    checked.unwrap_or_else(|diagnostics| Report { diagnostics, ..Report::default() })
}

/// Checks a game that compiles. Its own settings count, not those of `options`.
pub(crate) fn check_game(game: &Game, options: &Options) -> Report {
    check_from(game, Root { game, moves: &[] }, options)
}

/// Only the exploring begins at `root`.
fn check_from(game: &Game, root: Root, options: &Options) -> Report {
    let allowance = options.allowance();
    let is_from_the_start = root.moves.is_empty() && root.game.rules.opening.is_none();
    let watchful = Allowance { watches_leaves: is_from_the_start, ..allowance.clone() };
    let exploration = Exploration::of(root, &watchful);
    let mut report = Report { explored: Some(Explored::new(&game.rules, &exploration)), ..Report::default() };
    report.diagnostics = [game.unused(), findings::of(root.game, &exploration)].concat();
    if exploration.coverage != Coverage::Part {
        report.notes = findings::doubts(&game.rules, &exploration);
    }
    if is_from_the_start {
        let (warnings, notes) = never_applies::find(root.game, &exploration, &watchful);
        report.diagnostics.extend(warnings);
        report.notes.extend(notes);
    }
    report.notes.extend(oddities::notes(game));
    try_extremes(game, &allowance, &mut report);
    expectations::run(game, (root, exploration), options, &mut report);
    report.stopped = allowance.is_stopped();
    tidy(&mut report.diagnostics, game.source());
    report
}

/// Compiles the game with each option at its limits, and looks briefly for errors in play there.
fn try_extremes(game: &Game, allowance: &Allowance, report: &mut Report) {
    const MOST_COMPILING_WORK: u64 = 2_000_000_000;
    let affordable = (MOST_COMPILING_WORK / settings::compiling_work(game)).max(8) as usize;
    let mut extremes: Vec<_> = settings::extremes(&game.rules).take(affordable + 1).collect();
    if extremes.len() > affordable {
        extremes.pop();
        report.notes.push(format!("only the first {affordable} limits of the options were tried"));
    }
    let share =
        Allowance { listing_work: allowance.listing_work / 4, ..allowance.clone() }.divided(2 * extremes.len().max(2));
    // Rules that are too dear to play with these options would only be so again.
    let can_play = report.diagnostics.iter().all(|found| found.code != Code::Limit);
    let mut is_stuck = report.diagnostics.iter().any(|found| found.code == Code::Stuck);
    for settings in extremes.iter().take_while(|_| !allowance.is_stopped()) {
        let found = match game.with_settings(settings) {
            Ok(_) if !can_play => Vec::new(),
            Ok(other) => findings::of(&other, &Exploration::of(Root { game: &other, moves: &[] }, &share)),
            Err(errors) => errors,
        };
        for error in found.into_iter().filter(|found| !found.code.is_warning()) {
            let error = settings::found_with(error, settings);
            // The setting may be meant to go with others, so a stuck player does not fail the file.
            if error.code != Code::Stuck {
                report.diagnostics.push(error);
            } else if !std::mem::replace(&mut is_stuck, true) {
                report.notes.push(format!("{}: check with `--set` to see how", error.message));
            }
        }
    }
}

impl Origin {
    /// The rule as a message names it.
    fn quoted(&self) -> String {
        format!("`{}`", quoted_rule(&self.location))
    }
}

/// Keeps the first diagnostic of each code at each place, and puts them in file order, bases last.
fn tidy(diagnostics: &mut Vec<Diagnostic>, source: &Arc<Source>) {
    let place = |found: &Diagnostic| {
        let location = found.location.as_ref()?;
        Some((Some(location.source.name.clone()).filter(|_| !Arc::ptr_eq(&location.source, source)), location.span))
    };
    let mut seen = HashSet::default();
    diagnostics.retain(|found| seen.insert((found.code, place(found))));
    diagnostics.sort_by_cached_key(place);
}
