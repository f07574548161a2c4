//! The words that the language gives a meaning to.

/// Words that can never be names.
pub(crate) const RESERVED: &[&str] = &[
    "and",
    "or",
    "not",
    "some",
    "no",
    "has",
    "in",
    "where",
    "as",
    "otherwise",
    "within",
    "through",
    "when",
    "then",
    "if",
    "to",
    "from",
    "on",
    "into",
    "of",
    "for",
    "weight",
    "true",
    "false",
    "stuck",
    "everyone",
    "any",
    "wins",
];

/// Words that start an effect.
pub(crate) const EFFECTS: &[&str] = &["remove", "change", "put", "set", "add", "again", "continue", "say", "shift"];

/// The one of them that may also be a name. It is the effect only where cells and `along` follow it.
pub(crate) const SHIFT: &str = "shift";

/// Words that start a move rule.
pub(crate) const MOVES: &[&str] = &["place", "move", "take", "pass", "choose", "sow", "must", "chance"];

/// Words that start a line of a test.
pub(crate) const STEPS: &[&str] = &["play", "expect", "position"];

/// Words that start a statement.
pub(crate) const STATEMENTS: &[&str] = &[
    "game", "about", "option", "players", "board", "picture", "pieces", "shared", "hand", "start", "value", "let",
    "var", "place", "move", "take", "pass", "choose", "must", "chance", "win", "lose", "draw", "highest", "lowest",
    "stage", "drop", "test", "sow", "piles", "may", "shade", "number", "drawing",
];

/// The other keywords, each special only in its place.
pub(crate) const OTHERS: &[&str] = &[
    "extends", "facing", "without", "each", "pieces", "with", "legal", "illegal", "perft", "solved", "never", "draw",
    "cells", "tracks", "leave", "along", "over", "called", "swap",
];

/// The words after `number … from`.
pub(crate) const CORNERS: &[&str] = &["top", "bottom", "left", "right"];

/// Words that start an ending.
pub(crate) const ENDINGS: &[&str] = &["win", "lose", "draw", "highest", "lowest"];

/// A line that starts with one of these goes on from the line before.
pub(crate) const JOINS_BACK: &[&str] =
    &["for", "when", "then", "weight", "to", "where", "otherwise", "and", "or", "|", "&"];

/// Operators that stand between two values.
pub(crate) const OPERATORS: &[&str] = &[
    "|",
    "&",
    "+",
    "-",
    "*",
    "/",
    "%",
    "=",
    "!=",
    "<",
    "<=",
    ">",
    ">=",
    "and",
    "or",
    "otherwise",
    "has",
    "in",
    "where",
    "within",
    "through",
];

/// The entry of `words` that `word` is, in any letter case.
pub(crate) fn find(words: &[&'static str], word: &str) -> Option<&'static str> {
    words.iter().copied().find(|known| known.eq_ignore_ascii_case(word))
}
