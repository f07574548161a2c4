//! Guesses what a faulty line was meant to be.

use std::ops::Range;

use super::token::Tokens;
use super::words;
use crate::diagnostic::nearest;

/// The keyword that a faulty statement starts with, or was meant to.
pub(super) fn intended_keyword(tokens: &Tokens, line: Range<usize>) -> Option<&'static str> {
    let first = tokens.written(line.start);
    words::find(words::STATEMENTS, first).or_else(|| nearest(first, words::STATEMENTS.iter().copied()))
}
