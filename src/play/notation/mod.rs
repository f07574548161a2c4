//! Reads moves as people type them, and says why one is not legal.

pub(super) mod form;
#[cfg(test)]
pub(crate) mod fuzz;
pub(crate) mod in_words;
pub(super) mod meaning;
mod obstacle;
mod position;
mod reader;
pub(super) mod spelling;
#[cfg(test)]
mod tests;
pub(super) mod words;

pub(crate) use position::Draft;
pub(crate) use reader::MoveReader;

use crate::engine::game::Game;
use crate::language::diagnostic::Diagnostic;
use crate::language::text::{Location, Span};
use crate::language::wording::{QUOTES, abridged};
use crate::model::plain::Context;
use crate::model::position::{Choice, Move, Position, Verb};
use crate::model::typed::Rules;

/// How many moves a message lists.
const MOST_LISTED: usize = 24;

/// A position in which a move is to be read.
pub(crate) struct Situation<'a> {
    pub(crate) game: &'a Game,
    pub(crate) position: &'a Position,
    pub(crate) context: Context,
    pub(crate) legal: &'a [Move],
    /// Those of the game so far, this one last.
    pub(crate) positions: &'a [Vec<u64>],
}

/// A part of a text that is not a move that can be made.
#[derive(Debug)]
pub(crate) struct Mistake {
    /// The bytes of the text that was read.
    pub(crate) span: Span,
    /// It has no place, unless a rule is at fault.
    pub(crate) diagnostic: Box<Diagnostic>,
    /// Whether it is written like a move of this game, with cells and kinds that exist.
    pub(crate) is_well_formed: bool,
}

impl Mistake {
    /// The error, for a text that stands at this place in a file.
    pub(crate) fn placed_in(self, text: &Location) -> Diagnostic {
        let start = text.span.start;
        let location = Location::new(&text.source, Span { start: start + self.span.start, end: start + self.span.end });
        match self.diagnostic.location {
            Some(_) => self.diagnostic.also(location, "on this move"),
            None => self.diagnostic.at(location),
        }
    }
}

/// Moves as they are written, in the order of the board.
pub(crate) fn in_order(rules: &Rules, moves: &[Move]) -> Vec<String> {
    let mut moves = moves.to_vec();
    moves.sort_by_cached_key(|made| board_order(rules, *made));
    moves.into_iter().map(|made| made.written(rules)).collect()
}

/// Whether a move is typed as `a1-b2`.
pub(crate) fn is_step(rules: &Rules, made: Move) -> bool {
    form::Form::of(rules, made.choice()).is_step()
}

/// The key by which moves are listed: their sort, then their cells. It is the same in every run.
pub(crate) fn board_order(rules: &Rules, made: Move) -> impl Ord + use<> {
    let choice = made.choice();
    let (sort, chosen) = match choice {
        Choice::Place { .. } | Choice::Sets { verb: Verb::Place(_), .. } => (0, choice.chosen()),
        Choice::Move { .. } | Choice::Pair { .. } | Choice::Sow { .. } => (1, 0),
        Choice::Sets { verb: Verb::Move { .. } | Verb::Pair { .. }, .. } => (1, 0),
        Choice::Take(_) | Choice::Sets { verb: Verb::Take, .. } => (2, 0),
        Choice::Pass => (3, 0),
        Choice::Cell(_) | Choice::Sets { verb: Verb::Choose, .. } => (4, 0),
        Choice::Number(number) => (5, number),
        Choice::Kind(kind) => (6, kind as i64),
        Choice::Word(word) => (7, word as i64),
    };
    let (from, to) = choice.cells(rules);
    (sort, chosen, from.iter().collect::<Vec<_>>(), to.iter().collect::<Vec<_>>())
}

/// Written moves with spaces between them, and commas too if they have spaces of their own.
pub(crate) fn joined(moves: &[String]) -> String {
    moves.join(if moves.iter().any(|written| written.contains(' ')) { ", " } else { " " })
}

/// Some moves, cut to a length that suits a message.
pub(crate) fn in_brief(rules: &Rules, moves: &[Move]) -> String {
    let written = in_order(rules, moves);
    let shown: Vec<String> = written.iter().take(MOST_LISTED).map(|written| abridged(written)).collect();
    let list = joined(&shown);
    match written.len() - shown.len() {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

/// A move written so that it is read back the same, whatever stands before and after it.
pub(crate) fn unmistakable(rules: &Rules, made: Move) -> String {
    let written = made.written(rules);
    let is_plain = |word: &String| !word.is_empty() && word.chars().all(char::is_alphanumeric);
    if rules.words.iter().all(is_plain) {
        return written;
    }
    let blank_out = |character: char| character.is_control() || words::fold(&character.to_string()) == "\"";
    format!("\"{}\"", written.replace(blank_out, " "))
}

/// A rule as a message quotes it: on one line, without its comments and effects.
pub(crate) fn quoted_rule(location: &Location) -> String {
    const LONGEST: usize = 100;
    let (mut quote, mut in_text) = (String::new(), false);
    'lines: for line in location.text().lines() {
        for word in line.split_whitespace() {
            if !in_text && word.starts_with('#') {
                continue 'lines;
            } else if !in_text && word.eq_ignore_ascii_case("then") {
                break 'lines;
            }
            in_text ^= word.matches(QUOTES).count() % 2 == 1;
            quote = quote + word + " ";
        }
    }
    let quote = quote.trim_end();
    quote.char_indices().nth(LONGEST).map_or_else(|| quote.to_owned(), |(end, _)| format!("{}…", &quote[..end]))
}
