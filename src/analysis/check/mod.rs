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
use crate::model::position::Move;
use crate::model::resolve::Setting;
use crate::play::session::Session;
use crate::search::Root;
use explore::{Allowance, Exploration};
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
    /// Moves to make before exploring, as typed.
    pub(crate) moves: String,
    /// How many times the usual amount of work to spend.
    pub(crate) effort: f64,
    pub(crate) seed: u64,
    /// Set from outside to stop at once, with what was found so far.
    pub(crate) stop: Arc<AtomicBool>,
}

impl Default for Options {
    fn default() -> Self {
        Self { settings: Vec::new(), moves: String::new(), effort: 1.0, seed: 0, stop: Arc::default() }
    }
}

impl Options {
    fn allowance(&self) -> Allowance {
        Allowance {
            positions: (POSITIONS * self.effort) as usize,
            bytes: (BYTES * self.effort).min(MOST_BYTES) as usize,
            listing_work: (LISTING_WORK * self.effort) as u64,
            sampling_work: (SAMPLING_WORK * self.effort) as u64,
            seed: self.seed,
            stop: Arc::clone(&self.stop),
        }
    }
}

pub(crate) fn check(source: &Arc<Source>, options: &Options) -> Report {
    match Game::compile(source, &options.settings) {
        Ok(game) => check_game(&game, options),
        Err(diagnostics) => Report { diagnostics, ..Report::default() },
    }
}

/// Checks a game that compiles. Its own settings count, not those of `options`.
pub(crate) fn check_game(game: &Game, options: &Options) -> Report {
    let opening = match opening(game, &options.moves) {
        Ok(moves) => moves,
        Err(error) => return Report { diagnostics: vec![*error], ..Report::default() },
    };
    let allowance = options.allowance();
    let exploration = Exploration::of(Root { game, moves: &opening }, &allowance);
    let mut report = Report { explored: Some(Explored::new(&game.rules, &exploration)), ..Report::default() };
    report.diagnostics = [game.unused(), findings::of(game, &exploration)].concat();
    let from_the_start = opening.is_empty().then_some(exploration);
    if let Some(exploration) = &from_the_start {
        let (warnings, note) = never_applies::find(game, exploration, &allowance);
        report.diagnostics.extend(warnings);
        report.notes.extend(note);
    }
    report.notes.extend(oddities::notes(game));
    try_extremes(game, &allowance, &mut report);
    expectations::run(game, from_the_start, options, &mut report);
    report.stopped = allowance.is_stopped();
    tidy(&mut report.diagnostics, game.source());
    report
}

fn opening(game: &Game, text: &str) -> Result<Vec<Move>, Box<Diagnostic>> {
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let mut session = Session::new(game.clone())?;
    session.play_text(text).map_err(|mistake| mistake.diagnostic)?;
    Ok(session.moves().to_vec())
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

/// Keeps the first diagnostic of each code at each place, and puts them in file order, bases last.
fn tidy(diagnostics: &mut Vec<Diagnostic>, source: &Arc<Source>) {
    let spot = |found: &Diagnostic| {
        let location = found.location.as_ref()?;
        Some((Some(location.source.name.clone()).filter(|_| !Arc::ptr_eq(&location.source, source)), location.span))
    };
    let mut seen = HashSet::default();
    diagnostics.retain(|found| seen.insert((found.code, spot(found))));
    diagnostics.sort_by_cached_key(spot);
}
