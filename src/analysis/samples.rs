//! Seeded rule files on three cells that are full of mistakes, and of all that makes a game's past matter.

use crate::model::rng::Rng;

const CONDITIONS: [&str; 20] = [
    "moves < 3",
    "moves % 3 = 1",
    "moves = 6",
    "n = 1",
    "some mine & a1",
    "count(filled) >= 2",
    "hand = 0",
    "hand > 2",
    "6 / (4 - moves) > 1",
    "to = b1",
    "count(to) = 2",
    "no empty",
    "mine has line(2)",
    "some theirs & mine",
    "count(mine) > 2",
    "pile(all) > 3",
    "next = previous",
    "some last",
    "count(last) > 1",
    "score > 1",
];
const REPETITIONS: [&str; 8] = [
    "repeated(2)",
    "repeated(2)",
    "repeated(3)",
    "repeated(1)",
    "repeated(2, n)",
    "repeated(3, score)",
    "repeated(2 + n)",
    "repeated(2) and not repeated(3)",
];
const ACTIONS: [&str; 14] = [
    "place on empty",
    "place on empty",
    "move mine to step(from) & empty",
    "move mine to step(from) & empty",
    "pass",
    "take theirs",
    "chance pass",
    "chance choose 1..2",
    "must take mine",
    "place on line(2) within empty",
    "move [mine] to line(2)",
    "choose mine to step(from)",
    "move mine to step(from, way) for way in left | right",
    "choose empty for k in 1..2",
];
const EFFECTS: [&str; 10] = [
    "",
    "",
    "",
    "",
    "then set n = 1 - n",
    "then again if n = 1",
    "then add 1 to score",
    "then shift all along right",
    "then remove before(mine) & a1",
    "then put next on c1 & empty",
];

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.below(choices.len())]
}

fn move_rule(rng: &mut Rng) -> String {
    let (action, effect, condition) = (pick(rng, &ACTIONS), pick(rng, &EFFECTS), pick(rng, &CONDITIONS));
    let has_cells = !action.ends_with("pass") && !action.starts_with("chance");
    let condition = if has_cells { condition.to_owned() } else { condition.replace("to", "last") };
    if rng.below(2) == 0 { format!("{action} {effect}") } else { format!("{action} when {condition} {effect}") }
}

fn judging_rule(rng: &mut Rng) -> String {
    let verdict = pick(rng, &["win", "lose", "draw", "A wins"]);
    let (condition, repeated) = (pick(rng, &CONDITIONS), pick(rng, &REPETITIONS));
    match rng.below(16) {
        0..4 => format!("{verdict} when {condition}"),
        4..8 => format!("{verdict} when {repeated}"),
        8 => format!("{verdict} when {repeated} and {condition}"),
        9 => format!("{verdict} when {condition} and not {}", pick(rng, &REPETITIONS[..7])),
        10 => format!("{verdict} when stuck"),
        11 => format!("{verdict} when stuck and {repeated}"),
        12 => "pass when stuck".to_owned(),
        13 => format!("{verdict} when to in before(filled)"),
        14 => format!("must leave not {}", pick(rng, &REPETITIONS[..7])),
        _ => format!("must leave {}", pick(rng, &["no mine & b1", "highest count(mine)", "n = 0", "hand >= 0"])),
    }
}

/// The lines of a file: its set-up, two move rules, and three endings or `must leave` rules.
pub(super) fn lines(rng: &mut Rng) -> Vec<String> {
    let players = pick(rng, &["A, B", "A, B", "A, B, C"]);
    let pieces = pick(rng, &["", "hand 1", "start A on a1", "hand 2", "start A on a1\nstart B on c1"]);
    let extra = match rng.below(8) {
        0 => "piles\nsow mine along route(a1-b1-c1-a1)",
        1 => "hand 0\ntake mine then add 1 to hand",
        _ => "",
    };
    let set_up = format!("game \"Random\"\nplayers {players}\nboard grid(3, 1)\nvar n = 0\n{pieces}\n{extra}");
    vec![set_up, move_rule(rng), move_rule(rng), judging_rule(rng), judging_rule(rng), judging_rule(rng)]
}

/// A file, and the same with one rule changed.
pub(super) fn before_and_after_an_edit(rng: &mut Rng) -> [String; 2] {
    let (before, at) = (lines(rng), 2 + rng.below(4));
    let mut after = before.clone();
    after[at] = if at == 2 { move_rule(rng) } else { judging_rule(rng) };
    [before.join("\n"), after.join("\n")]
}
