//! Tests of rules in plain words.

use super::expression::{Teller, Wording};
use super::{action, compulsion, condition, effects, ending, ending_rule, leave};
use crate::engine::game::Game;
use crate::model::resolve::builtins::BUILTINS;

fn small(rules: &str) -> Game {
    Game::of_text(&format!(
        "game \"Small\"\noption size = 4\nplayers X, O\nboard grid(size, size)\npieces man, king\n{rules}"
    ))
}

#[test]
fn endings_are_told_without_their_source() {
    let cases = [
        ("win when mine has line(size)", "four in a row", "you win when you have four in a row"),
        ("lose when mine has line(3)", "Ann has three in a row", "you lose when you have three in a row"),
        ("draw when no empty", "the board is full", "it is a draw when the board is full"),
        ("lose when stuck", "Ann has no move", "you lose when you have no move"),
        ("win when no theirs & king", "there are no enemy kings", "you win when there are no enemy kings"),
        ("win when no empty called \"a full house.\"", "a full house", "you win: a full house"),
        (
            "highest count(mine) wins when everyone stuck",
            "nobody can move, and the highest number of pieces decides",
            "the highest number of pieces wins when nobody can move",
        ),
    ];
    for (source, cause, rule) in cases {
        let game = small(&format!("place on empty\n{source}"));
        assert_eq!([ending(&game, 0, "Ann"), ending_rule(&game, 0)], [cause, rule]);
    }
}

#[test]
fn moves_are_told_with_their_lets_spelt_out() {
    let game = small(
        "hand 2\nlet hops = jump(from, theirs) & empty\nlet eat = remove between(from, to), again\n\
        must move mine & man to hops when hand = 0 then eat\nmust leave count(mine) < 5\nlose when stuck",
    );
    assert_eq!(action(&game, 0), "move one of your men to an empty cell reached by a jump over an enemy piece");
    assert_eq!(compulsion(&game, 0), format!("it is compulsory to {}", action(&game, 0)));
    assert_eq!(condition(&game, 0), "your hand is empty");
    assert_eq!(effects(&game, 0), ["remove the pieces passed over", "move again"]);
    assert_eq!(leave(&game, 0), "your turn must end so that the number of your pieces is less than 5");
}

#[test]
fn every_built_in_has_words() {
    let game = small("pass");
    let arguments = [Wording::plain("1"), Wording::plain("2"), Wording::plain("3")];
    let lacking = BUILTINS.iter().filter(|it| Teller::new(&game, None).builtin(it.name, &arguments).is_none());
    assert_eq!(lacking.map(|builtin| builtin.name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn lets_that_double_at_each_step_are_told_briefly() {
    let lets: String = (1..16).map(|n| format!("let s{n}(c) = s{0}(c) | s{0}(step(c))\n", n - 1)).collect();
    let game = small(&format!("let s0(c) = c\n{lets}place on s15(mine)\nlose when stuck"));
    assert_eq!(
        action(&game, 0),
        "put a man on one of “s14” for your pieces or one of “s14” for cells next to one of your pieces"
    );
}
