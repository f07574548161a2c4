//! Prepares a statement for wrapping: each token's text, the space before it, and whether a line may break there.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

use super::Words;
use super::gap::Gap;
use super::page::WIDTH;
use crate::language::syntax::{self, Line, Role, TokenKind, words};

/// In a statement that is too long, a list this wide and with this many commas gets lines of its own.
const LONG_LIST: usize = 60;
const LONG_LIST_COMMAS: usize = 3;

/// The places at which a statement may run on, best first.
const BREAKS: &[(Side, &[&str])] = &[
    (Side::Before, &["called"]),
    (Side::Before, &["then"]),
    (Side::Before, &["when", "weight"]),
    (Side::Before, &["for"]),
    (Side::Before, &["to"]),
    (Side::After, &[","]),
    (Side::After, &["along", "over"]),
    (Side::Before, &["otherwise"]),
    (Side::Before, &["or"]),
    (Side::Before, &["and"]),
    (Side::Before, &["where"]),
    (Side::Before, &["|"]),
    (Side::Before, &["&"]),
    (Side::After, &["=", "!=", "<", "<=", ">", ">=", "has", "in", "within", "through"]),
    (Side::After, &["+", "-"]),
    (Side::After, &["*", "/", "%"]),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Before,
    After,
}

pub(super) struct Piece<'a> {
    pub(super) text: Cow<'a, str>,
    token: usize,
    pub(super) space_before: bool,
    /// How good a place for a break there is before it; the lower the better.
    pub(super) rank: Option<u8>,
    /// Set if it has to start a line.
    pub(super) gap: Option<Box<Gap<'a>>>,
    /// Of an opening bracket, the closing one; of any other piece, itself.
    pub(super) closer: usize,
    /// Whether it opens a list whose rows stand on lines of their own.
    pub(super) opens_rows: bool,
    /// The width of the statement up to its end, if all were on one line.
    reach: usize,
    /// The next piece that has to start a line.
    next_forced: usize,
    /// The next piece that may.
    next_possible: usize,
}

pub(super) struct Statement<'a> {
    pub(super) pieces: Vec<Piece<'a>>,
}

impl Statement<'_> {
    /// The width of these pieces and of what must follow on their line, up to the first forced break.
    pub(super) fn width(&self, start: usize, end: usize) -> usize {
        let end = self.pieces[start].next_forced.min(self.pieces[end - 1].next_possible);
        self.flat_width(start, end)
    }

    fn flat_width(&self, start: usize, end: usize) -> usize {
        self.pieces[end - 1].reach - self.pieces[start].reach + first_line_width(&self.pieces[start].text)
    }

    pub(super) fn fits_in(&self, width: usize) -> bool {
        let is_one_line = self.pieces.iter().all(|piece| piece.gap.is_none() && !piece.text.contains('\n'));
        is_one_line && self.flat_width(0, self.pieces.len()) <= width
    }

    /// The pieces from `start` to `end` that no bracket among them encloses.
    pub(super) fn outermost(&self, start: usize, end: usize) -> impl Iterator<Item = usize> {
        let next = move |&index: &usize| Some(self.pieces[index].closer + 1).filter(|&next| next < end);
        std::iter::successors((start < end).then_some(start), next)
    }
}

fn first_line_width(text: &str) -> usize {
    text.split('\n').next().unwrap_or_default().width()
}

impl<'a> Words<'a> {
    pub(super) fn statement(&self, line: &Line) -> Statement<'a> {
        let mut statement = Statement { pieces: self.pieces(line) };
        self.rank_lists_before_on_last(&mut statement);
        self.find_rows(&mut statement);
        let (mut forced, mut possible) = (statement.pieces.len(), statement.pieces.len());
        for (index, piece) in statement.pieces.iter_mut().enumerate().rev() {
            (piece.next_forced, piece.next_possible) = (forced, possible);
            forced = if piece.gap.is_some() { index } else { forced };
            possible = if piece.gap.is_some() || piece.rank.is_some() { index } else { possible };
        }
        statement
    }

    fn pieces(&self, line: &Line) -> Vec<Piece<'a>> {
        let (mut pieces, mut open, mut gap) =
            (Vec::<Piece>::with_capacity(line.tokens.len()), Vec::new(), Gap::default());
        for token in line.tokens.clone() {
            let earlier = pieces.last().map(|piece| piece.token);
            if earlier.is_some() {
                gap = gap.then(Gap::before(self.tokens, token));
            }
            if self.is(token, &[","]) && token + 1 < line.tokens.end && self.is(token + 1, &[")", "]", "}"]) {
                continue;
            }
            let mut gap = std::mem::take(&mut gap);
            // A comment after `and` stays at the end of its line, and the `and` moves down.
            if let Some(last) =
                pieces.last_mut().filter(|last| last.gap.is_none() && self.rank(last.token, Side::Before).is_some())
            {
                last.gap = (!gap.is_empty()).then(|| std::mem::take(&mut gap).into());
            }
            let keeps_break =
                earlier.is_some_and(|earlier| self.roles[earlier] == Role::Move) && self.tokens.starts_line(token);
            let (index, text) = (pieces.len(), self.text(token));
            let space_before = earlier.is_some_and(|earlier| self.spaced(earlier, token));
            let reach =
                pieces.last().map_or(0, |last| last.reach) + usize::from(space_before) + first_line_width(&text);
            pieces.push(Piece {
                text,
                token,
                space_before,
                rank: earlier.and_then(|earlier| {
                    self.rank(token, Side::Before).or(self.rank(earlier, Side::After).filter(|_| space_before))
                }),
                gap: (keeps_break || !gap.is_empty()).then(|| gap.into()),
                closer: index,
                opens_rows: false,
                reach,
                next_forced: 0,
                next_possible: 0,
            });
            if self.is(token, &["(", "[", "{"]) {
                open.push(index);
            } else if let Some(opener) = open.pop_if(|_| self.is(token, &[")", "]", "}"])) {
                pieces[opener].closer = index;
            }
        }
        pieces
    }

    /// Moves are only words to the formatter, whatever signs they hold.
    fn is(&self, token: usize, signs: &[&str]) -> bool {
        self.roles[token] != Role::Move && signs.contains(&self.tokens.spelled(token))
    }

    fn text(&self, token: usize) -> Cow<'a, str> {
        match (self.respelled.get(&token), self.tokens.kind(token)) {
            (Some(respelled), _) => respelled.clone().into(),
            _ if self.roles[token] == Role::Move => self.tokens.written(token).into(),
            (_, Some(TokenKind::Text)) => syntax::straightened(self.tokens.written(token)).into(),
            _ => self.tokens.spelled(token).into(),
        }
    }

    fn spaced(&self, earlier: usize, later: usize) -> bool {
        match (self.roles[earlier], self.roles[later]) {
            (Role::Move, _) => self.tokens.list[earlier].span.end < self.tokens.list[later].span.start,
            (Role::Sign | Role::Link, _) | (_, Role::Link | Role::Call) => false,
            _ => !self.is(earlier, &["(", "[", "{"]) && !self.is(later, &[")", "]", "}", ",", ":"]),
        }
    }

    fn rank(&self, token: usize, side: Side) -> Option<u8> {
        let may_break = match self.roles[token] {
            Role::Clause | Role::Operator => true,
            // After a name that is also a keyword, as in `sow set along`, the line would seem complete.
            Role::Keyword if self.tokens.is_any(token, &["along", "over"]) => {
                ![words::MOVES, words::EFFECTS].iter().any(|words| self.tokens.is_any(token - 1, words))
            }
            Role::Keyword => self.tokens.is(token, "for"),
            _ => self.is(token, &[","]),
        };
        let rank =
            may_break.then(|| BREAKS.iter().position(|(at, words)| *at == side && self.tokens.is_any(token, words)))?;
        rank.map(|rank| rank as u8)
    }

    /// The kinds in `place X, O on …` belong together more than the cells after them do.
    fn rank_lists_before_on_last(&self, statement: &mut Statement) {
        let outermost: Vec<usize> = statement.outermost(0, statement.pieces.len()).collect();
        let word = |index: &usize, word| self.tokens.is(statement.pieces[*index].token, word);
        let is_place = outermost
            .iter()
            .take(4)
            .any(|index| word(index, "place") && self.roles[statement.pieces[*index].token] == Role::Keyword);
        let on = outermost.iter().position(|index| is_place && word(index, "on")).unwrap_or(0);
        for &index in &outermost[..on] {
            statement.pieces[index].rank = statement.pieces[index].rank.map(|_| BREAKS.len() as u8);
        }
    }

    /// A list that the author began on a new line keeps its rows, which often mirror the board.
    ///
    /// Wrapping never breaks straight after a bracket, so a second formatting finds the same lists.
    fn find_rows(&self, statement: &mut Statement<'a>) {
        let count = statement.pieces.len();
        let is_long = statement.flat_width(0, count) > WIDTH;
        for open in 0..count {
            let close = statement.pieces[open].closer;
            if close <= open + 1 {
                continue;
            }
            let token = |index: usize| statement.pieces[index].token;
            let items: Vec<usize> =
                statement.outermost(open + 1, close).filter(|&index| self.is(token(index - 1), &[","])).collect();
            let by_author = self.tokens.starts_line(token(open + 1));
            if by_author || is_long && items.len() >= LONG_LIST_COMMAS && statement.flat_width(open, close) > LONG_LIST
            {
                let rows: Vec<usize> =
                    items.into_iter().filter(|&index| by_author && self.tokens.starts_line(token(index))).collect();
                for index in rows.into_iter().chain([open + 1, close]) {
                    statement.pieces[index].gap.get_or_insert_default();
                }
                statement.pieces[open].opens_rows = true;
            }
        }
    }
}
