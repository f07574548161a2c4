//! Writes random, well-typed rule files for tests, and random positions to start them from.

mod expressions;
mod openings;
mod statements;
mod tests;

pub(crate) use openings::random_opening;

use crate::engine::game::Game;
use crate::model::rng::Rng;

/// Boards of a few cells, whose games can be searched to the end.
pub(crate) const SMALL_BOARDS: &[&str] = &[
    "grid(3, 2)",
    "grid(2, 2, 2)",
    "torus(3, 2)",
    "triangle(3)",
    "grid(3, 3) without b2",
    "tracks(a1-b1-c1, a1-a2-b2-b1, c1-c2)",
    "cells(1..6)",
];

/// Every shape, and sizes on both sides of each width of set.
pub(crate) const ALL_BOARDS: &[&str] = &[
    "grid(3, 3)",
    "grid(4, 3)",
    "grid(5, 5) without {c3, a1, e2}",
    "grid(1, 6)",
    "grid(7, 1)",
    "grid(9, 7)",
    "grid(8, 8)",
    "grid(13, 5)",
    "grid(16, 8)",
    "grid(13, 10) without m10",
    "grid(16, 16)",
    "grid(26, 10)",
    "grid(24, 16)",
    "grid(20, 20)",
    "grid(3, 3, 3)",
    "grid(4, 4, 4)",
    "grid(9, 8, 2)",
    "grid(16, 16, 4)",
    "torus(4, 4)",
    "torus(5, 2)",
    "torus(1, 3)",
    "torus(11, 6)",
    "hex(4, 4)",
    "hex(11, 11)",
    "hexagon(3)",
    "hexagon(5) without e5",
    "triangle(6)",
    "tracks(a1-b1-c1-d1, a1-a2-a3, a3-b3-c3-d1, a1-b2-c3, d4)",
    "tracks(p-q-r-s-t-u-p, p-hub-s, q-hub-t) without r",
    "cells(1..9)",
    "cells(1..63)",
    "cells(1..65)",
    "cells(1..129)",
];

/// Any mixture of the language's parts, on one of these boards. Play may fault, stick or never end.
pub(crate) fn random_rules(rng: &mut Rng, boards: &[&'static str]) -> String {
    let board = boards[rng.below(boards.len())];
    let bare = Game::of_text(&format!("game \"Bare\"\nplayers A, B\nboard {board}\npass"));
    let cells = bare.rules.board.all.iter().map(|cell| bare.rules.board.name(cell).to_owned()).collect();
    Writer { rng, board, cells, file: File::default(), scope: Scope::default() }.file()
}

struct Writer<'a> {
    rng: &'a mut Rng,
    board: &'static str,
    /// The names of its cells.
    cells: Vec<String>,
    file: File,
    scope: Scope,
}

/// What the file has declared so far.
#[derive(Default)]
struct File {
    kinds: &'static [&'static str],
    /// The kinds that are in some hand.
    limited: &'static [&'static str],
    has_piles: bool,
    /// Whether `let`s and `var`s may be used.
    has_lets: bool,
}

/// What an expression may mention where it stands.
#[derive(Clone, Default)]
struct Scope {
    has_it: bool,
    has_from: bool,
    has_to: bool,
    has_before: bool,
    has_repeated: bool,
    /// The letter of its type, if there is a `chosen`.
    chosen: &'static str,
    /// The letter of the type of each name that `for` has made: `v0`, `v1` and so on.
    named: Vec<&'static str>,
}
