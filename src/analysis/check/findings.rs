//! Words what exploring found.

use std::sync::Arc;

use super::explore::{Event, Exploration, Lap, Overlap, last_lap, overlap_after};
use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::Location;
use crate::language::wording::abridged;
use crate::model::position::{Choice, Layout, Move, Outcome, Position, Status};
use crate::model::typed::{Action, MAIN_STAGE, Priority, Rules, Trigger, Uses, Verdict};
use crate::play::render::board::{self, Marks, Screen};
use crate::search::{Faulted, Root};

/// The errors and warnings that an exploration has a game for.
pub(super) fn of(game: &Game, exploration: &Exploration) -> Vec<Diagnostic> {
    let worded = |(event, moves): &(Event, Vec<Move>)| {
        let diagnostic = match *event {
            Event::Fault(fault) => return Some(faulted(game, &Faulted { fault, moves: moves.clone() })),
            Event::Ends(Outcome::Stuck) => stuck(game, Root { game, moves }.machine().ok()?.position()),
            Event::Ends(_) => return None,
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

/// The `game` statement, which stands for the file as a whole.
fn heading(game: &Game) -> Location {
    let (source, file) = &game.program.files[0];
    Location::new(source, file.statements.first().map(|statement| statement.span).unwrap_or_default())
}

/// A fault in an inherited rule also points at the file that inherits it.
fn pointing_home(diagnostic: Diagnostic, game: &Game) -> Diagnostic {
    match &diagnostic.location {
        Some(location) if !Arc::ptr_eq(&location.source, game.source()) => {
            diagnostic.also(heading(game), "this variant inherits the rule")
        }
        _ => diagnostic,
    }
}

fn stuck(game: &Game, position: &Position) -> Diagnostic {
    let (rules, layout) = (&*game.rules, &*game.layout);
    let me = Status::of(position).to_move();
    let hands: Vec<usize> = (0..rules.kinds.len()).filter_map(|kind| layout.hand_at(me, kind)).collect();
    let only_places = rules.moves.iter().all(|rule| matches!(rule.action, Action::Place { .. }));
    let cures = "say what happens with `lose when stuck`, `draw when stuck` or `pass when stuck`";
    let help = if rules.moves.is_empty() {
        "there is no move rule: add one, such as `place on empty`".to_owned()
    } else if only_places && layout.set(position, Layout::EMPTY_AT).is_empty() {
        format!("the board is full: add `draw when no empty`, or {cures}")
    } else if only_places && !hands.is_empty() && hands.iter().all(|at| position[*at] == 0) {
        format!("their hand is empty: give them more pieces or a `move` rule, or {cures}")
    } else {
        cures.to_owned()
    };
    let message = format!("{} has no move, and no rule says what happens", abridged(&rules.players[me].name));
    let silent = rules.endings.iter().filter(|ending| ending.trigger != Trigger::AfterMove).take(3);
    let mut origins = rules.stages[MAIN_STAGE].rules.iter().map(|rule| &rules.moves[*rule].origin);
    let location =
        origins.find(|origin| !origin.inherited).map_or_else(|| heading(game), |origin| origin.location.clone());
    let diagnostic = Diagnostic::new(Code::Stuck, message).at(location).help(help);
    silent
        .fold(diagnostic, |diagnostic, rule| diagnostic.also(rule.origin.location.clone(), "this does not apply there"))
}

fn conflict(rules: &Rules, Overlap { first, hidden }: Overlap) -> Option<Diagnostic> {
    let (winner, loser) = (&rules.moves[first.rule()?].origin, &rules.moves[hidden.rule()?].origin);
    let cure = match (&winner.label, first.choice()) {
        (Some(label), _) if winner.inherited && !loser.inherited => {
            format!("to replace that rule, label this one `{}:`; or keep their moves apart", abridged(label))
        }
        (_, Choice::Place { .. } | Choice::Move { .. }) if first.choice() == hidden.choice() => {
            "keep their moves apart, or make them one rule with an `if` on the effect".to_owned()
        }
        _ => "keep their moves apart, or give them different names".to_owned(),
    };
    let message = format!("two rules offer the move `{}`, with different effects", abridged(&first.written(rules)));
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
        origins.min_by_key(|origin| origin.inherited).map_or_else(|| heading(game), |it| it.location.clone());
    let moves = if lap.len() == 1 { "move".to_owned() } else { format!("{} moves", lap.len()) };
    let cure = if drifts {
        "a var changes on the way, so `repeated` cannot stop it: add a limit such as `draw when moves >= 200`"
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
