//! Words what exploring found.

use std::sync::Arc;

use super::explore::{Event, Exploration, Lap, Overlap, last_lap, overlap_after};
use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::wording::abridged;
use crate::model::position::{Cause, Choice, Move, Outcome};
use crate::model::typed::{Priority, Rules, Uses, Verdict};
use crate::play::render::board::{self, Marks, Screen};
use crate::play::session::stuck_error;
use crate::search::{Faulted, Root};

/// The errors and warnings that an exploration has a game for.
pub(super) fn of(game: &Game, exploration: &Exploration) -> Vec<Diagnostic> {
    let worded = |(event, moves): &(Event, Vec<Move>)| {
        let diagnostic = match *event {
            Event::Fault(fault) if fault.cause == Cause::TooManyTargets => return None,
            Event::Fault(fault) => return Some(faulted(game, &Faulted { fault, moves: moves.clone() })),
            Event::Ends(Outcome::Stuck) => stuck_error(game, Root { game, moves }.machine().ok()?.position()),
            Event::Ends(_) | Event::DecidedBy(_) => return None,
            Event::Conflict(rule) => conflict(&game.rules, overlap_after(game, moves, rule)?)?,
            Event::Endless => endless(game, last_lap(game, moves)?),
        };
        Some(with_game(pointing_home(diagnostic, game), game, moves))
    };
    exploration.events.iter().filter_map(worded).collect()
}

/// The error for a rule that fails, with the board before the move on which it does.
pub(super) fn faulted(game: &Game, faulted: &Faulted) -> Diagnostic {
    let board = faulted.moves.split_last().and_then(|(_, before)| drawn(game, before));
    Diagnostic { board, ..pointing_home(faulted.diagnostic(game), game) }
}

/// Adds a game to a diagnostic, and the board at its end.
pub(super) fn with_game(diagnostic: Diagnostic, game: &Game, moves: &[Move]) -> Diagnostic {
    let written = moves.iter().map(|made| made.written(&game.rules)).collect();
    Diagnostic { board: drawn(game, moves), ..diagnostic.after(written) }
}

fn drawn(game: &Game, moves: &[Move]) -> Option<String> {
    let machine = Root { game, moves }.machine().ok()?;
    let marks = Marks { last: moves.last().map(|last| last.choice()), ..Marks::default() };
    Some([board::text, board::panel].map(|draw| draw(game, machine.position(), &marks, Screen::PLAIN)).concat())
}

/// A fault in an inherited rule also points at the file that inherits it.
fn pointing_home(diagnostic: Diagnostic, game: &Game) -> Diagnostic {
    match &diagnostic.location {
        Some(location) if !Arc::ptr_eq(&location.source, game.source()) => {
            diagnostic.also(game.heading(), "this variant inherits the rule")
        }
        _ => diagnostic,
    }
}

fn conflict(rules: &Rules, Overlap { first, hidden }: Overlap) -> Option<Diagnostic> {
    let (winner, loser) = (&rules.moves[first.rule()?].origin, &rules.moves[hidden.rule()?].origin);
    let written = abridged(&first.written(rules));
    if rules.moves[first.rule()?].first_copy == rules.moves[hidden.rule()?].first_copy {
        let message = format!("two copies of this rule offer the move `{written}`, with different effects");
        let help = "only the first copy counts: keep them apart with `when`, or let the move show which is meant, \
                    as `choose A to B` does";
        return Some(Diagnostic::new(Code::Conflict, message).at(loser.location.clone()).help(help));
    }
    let cure = match (&winner.label, first.choice()) {
        (Some(label), _) if winner.inherited && !loser.inherited => {
            format!("to replace that rule, label this one `{}:`; or keep their moves apart", abridged(label))
        }
        (_, Choice::Place { .. } | Choice::Move { .. } | Choice::Sets { .. }) if first.choice() == hidden.choice() => {
            "keep their moves apart, or make them one rule with an `if` on the effect".to_owned()
        }
        _ => "keep their moves apart, or give them different names".to_owned(),
    };
    let message = format!("two rules offer the move `{written}`, with different effects");
    let warning = Diagnostic::new(Code::Conflict, message).at(loser.location.clone());
    Some(
        warning.help(format!("only the first rule counts: {cure}")).also(winner.location.clone(), "this rule makes it"),
    )
}

fn endless(game: &Game, Lap { moves: lap, drifts }: Lap) -> Diagnostic {
    let rules = &*game.rules;
    let passing = rules.endings.iter().find(|ending| ending.verdict == Verdict::Pass).map(|ending| &ending.origin);
    let origins = lap.iter().filter_map(|made| made.rule().map(|rule| &rules.moves[rule].origin).or(passing));
    let location =
        origins.min_by_key(|origin| origin.inherited).map_or_else(|| game.heading(), |it| it.location.clone());
    let moves = if lap.len() == 1 { "move".to_owned() } else { format!("{} moves", lap.len()) };
    let cure = if drifts {
        "a var changes on the way, so no position repeats: leave it aside, as in `draw when repeated(3, score)`, \
         or add a limit such as `draw when moves >= 200`"
    } else if lap.iter().all(|made| *made == Move::FORCED_PASS) {
        "nobody has a move: add `draw when everyone stuck`"
    } else if lap.iter().all(|made| made.rule().is_some_and(|rule| rules.moves[rule].priority == Priority::Chance)) {
        "while a `chance` rule has a move, no other rule has: give it a `when`, or `continue` to a stage for the player's move"
    } else if rules.uses.contains(Uses::REPEATED) {
        "no `repeated` rule applies on the way: add `draw when repeated(3)`"
    } else {
        "add `draw when repeated(3)`"
    };
    let help = format!("the last {moves} can be played again and again; {cure}");
    Diagnostic::new(Code::Endless, "play can go round for ever").at(location).help(help)
}

/// Notes on the faults that positions have, but no game was found to reach.
pub(super) fn doubts(rules: &Rules, exploration: &Exploration) -> Vec<String> {
    let worded = |event: Event| match event {
        Event::Ends(Outcome::Stuck) => Some("a player is stuck".to_owned()),
        Event::Fault(fault) => Some(fault.diagnostic(rules).message),
        Event::Conflict(rule) => {
            Some(format!("{} is in conflict with another rule", rules.moves[rule].origin.quoted()))
        }
        Event::Endless => Some("play goes round for ever".to_owned()),
        Event::Ends(_) | Event::DecidedBy(_) => None,
    };
    let note = |fault: String| {
        format!("not ruled out: a game in which {fault}; `repeated` cut short each way there that was tried")
    };
    let mut notes: Vec<String> = exploration.doubts().filter_map(worded).map(note).collect();
    notes.sort_unstable();
    notes.dedup();
    notes
}
