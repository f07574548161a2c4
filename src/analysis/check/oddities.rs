//! Notes on set-ups that the language allows, but that an author seldom means.

use crate::engine::game::Game;
use crate::language::wording::quoted;
use crate::model::plain::{Context, set_up};
use crate::model::position::Position;
use crate::model::typed::{Ending, Op, Rules, TermId, Trigger, Type, Uses};

pub(super) fn notes(game: &Game) -> Vec<String> {
    let rules = &*game.rules;
    let mut notes = Vec::new();
    let mut machine = game.machine();
    if machine.start().is_ok() && machine.status().outcome().is_some() {
        let is_variant = game.program.files.len() > 1;
        let cause = if is_variant { "; a variant's `start` or `hand` replaces all its base's" } else { "" };
        notes.push(format!("the game is over before its first move{cause}"));
    } else if let Ok(position) = set_up(rules, &game.layout)
        && let Some(ending) = rules.endings.iter().find(|ending| is_met(game, &position, ending))
    {
        let rule = ending.origin.quoted();
        notes.push(format!("the set-up already meets {rule}, which is not tried until a move has been made"));
    }
    let is_for_all = |cells: TermId| rules.terms[cells].uses.is_empty();
    let mut owned = rules.starts.iter().filter(|start| !rules.kinds[start.kind].shared);
    // With `piles`, the later pieces only cover the earlier.
    if let Some(start) = owned.find(|start| !rules.piles && start.player.is_none() && is_for_all(start.cells)) {
        notes
            .push(format!("{} is done for each player in turn, so the last gets every piece", quoted(&start.location)));
    }
    if rules.kinds.iter().all(|kind| kind.shared)
        && let Some(ending) = rules.endings.iter().find(|ending| asks_for_owned_pieces(rules, ending.condition))
    {
        let rule = ending.origin.quoted();
        notes
            .push(format!("every piece is shared, but {rule} asks about a player's own: declare theirs with `pieces`"));
    }
    notes
}

/// Whether an ending holds in this position for some player, whatever the move that it is asked about.
fn is_met(game: &Game, position: &Position, ending: &Ending) -> bool {
    let of_the_move = Uses::FROM | Uses::TO | Uses::LAST | Uses::BEFORE | Uses::REPEATED;
    let holds =
        |me, moves| game.evaluator(position, Context { moves, ..Context::of(me) }).truth(ending.condition) == Ok(true);
    ending.trigger == Trigger::AfterMove
        && !game.rules.terms[ending.condition].uses.intersects(of_the_move)
        && (0..game.rules.seats).any(|me| holds(me, 0) && holds(me, 1))
}

fn asks_for_owned_pieces(rules: &Rules, id: TermId) -> bool {
    let term = &rules.terms[id];
    match term.op {
        Op::Theirs => true,
        Op::Pieces => rules.terms[term.args[0]].ty == Type::Player,
        _ => term.args.iter().any(|arg| crate::language::deep(|| asks_for_owned_pieces(rules, *arg))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_set_ups_get_a_note_and_shipped_games_none() {
        for (text, words) in [
            ("game \"A\" extends \"reversi\"\nstart Black on a1", "over before its first move"),
            ("game \"A\" extends \"tic-tac-toe\"\nstart on {a1, b1}", "the last gets every piece"),
            ("game \"A\" extends \"tic-tac-toe\"\nstart O on row(1)", "already meets `three: win"),
            ("game \"A\"\nplayers A, B\nboard grid(2, 2)\ntake mine\nlose when stuck", "over before its first move"),
            ("game \"A\" extends \"tic-tac-toe\"\nshared pieces wall", "every piece is shared"),
        ] {
            assert!(matches!(&notes(&Game::of_text(text))[..], [note] if note.contains(words)), "{text}");
        }
        for (name, _) in crate::language::source::SHIPPED {
            assert_eq!(notes(&Game::shipped(name, &[])), [""; 0], "{name}");
        }
    }
}
