//! Finds where statements and blocks begin and end, also in a file whose brackets do not pair up.

use std::cell::LazyCell;
use std::ops::Range;

use super::token::{TokenKind, Tokens};
use super::words;
use crate::language::wording::nearest;

pub(super) const DEEPEST: usize = 64;

/// The tokens of one statement, which may run over several lines.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub(crate) tokens: Range<usize>,
    pub(super) flaw: Option<Flaw>,
}

/// What is wrong with a line's shape, and at which token.
#[derive(Clone, Copy, Debug)]
pub(super) enum Flaw {
    Unclosed(usize),
    TooDeep(usize),
    /// A word that can only go on from the line before, but may not start a line.
    BadBreak(usize),
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Line(Line),
    Block(Block),
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub(crate) is_test: bool,
    pub(crate) heading: Line,
    pub(crate) open: Option<usize>,
    pub(crate) lines: Vec<Line>,
    pub(crate) close: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    File,
    Heading,
    Block,
}

/// After these a statement cannot be over, so it runs on if the next line is indented further.
const UNFINISHED: &[&str] = &["..", "when", "then", "on", "if", "into"];

pub(crate) fn outline<'a>(tokens: &'a Tokens) -> impl Iterator<Item = Item> + 'a {
    let mut next = 0;
    std::iter::from_fn(move || {
        if next >= tokens.len() {
            return None;
        }
        Some(match heading(tokens, next) {
            Some(is_test) => Item::Block(block(tokens, &mut next, is_test)),
            None => Item::Line(line(tokens, &mut next, Within::File)),
        })
    })
}

/// A whole text as one line.
pub(super) fn whole(tokens: &Tokens) -> Line {
    let mut brackets = Brackets::default();
    (0..tokens.len()).for_each(|index| brackets.meet(tokens, index));
    Line { tokens: 0..tokens.len(), flaw: brackets.flaw() }
}

/// Cuts a line that could not be read wherever another statement seems to begin.
pub(super) fn cut(tokens: &Tokens, line: &Line) -> Vec<Line> {
    let (mut pieces, mut start, mut brackets) = (Vec::new(), line.tokens.start, Brackets::default());
    for index in line.tokens.clone() {
        if index > start && brackets.open.is_empty() && tokens.starts_line(index) && looks_like_start(tokens, index) {
            pieces.push(Line { tokens: start..index, flaw: std::mem::take(&mut brackets).flaw() });
            start = index;
        }
        brackets.meet(tokens, index);
    }
    pieces.push(Line { tokens: start..line.tokens.end, flaw: brackets.flaw() });
    if let Some(Flaw::BadBreak(at)) = line.flaw {
        pieces.iter_mut().filter(|piece| piece.tokens.contains(&at)).for_each(|piece| piece.flaw = line.flaw);
    }
    pieces
}

/// Whether a block starts here, perhaps under a misspelt keyword, and if so whether it is a test.
fn heading(tokens: &Tokens, at: usize) -> Option<bool> {
    if tokens.is_any(at + 1, &[":", "wins"]) {
        return None;
    }
    if tokens.is_any(at, &["stage", "test"]) {
        return Some(tokens.is(at, "test"));
    }
    if !tokens.is_name(at) || is_keyword(tokens, at) || tokens.starts_line(at + 1) {
        return None;
    }
    match tokens.kind(at + 1)? {
        TokenKind::Text => tokens.is_any(at + 2, &["{", "with"]).then_some(true),
        TokenKind::Word if tokens.is(at + 2, "{") && tokens.is_name(at + 1) => {
            (nearest(tokens.written(at), ["stage"]).is_some() || tokens.starts_line(at + 3)).then_some(false)
        }
        _ => None,
    }
}

fn block(tokens: &Tokens, next: &mut usize, is_test: bool) -> Block {
    let heading_line = line(tokens, next, Within::Heading);
    let open = tokens.is(*next, "{").then_some(*next);
    *next += usize::from(open.is_some());
    let mut lines = Vec::new();
    while *next < tokens.len() && !tokens.is(*next, "}") && heading(tokens, *next).is_none() {
        lines.push(line(tokens, next, Within::Block));
    }
    let close = tokens.is(*next, "}").then_some(*next);
    if close.is_some() {
        *next += 1;
    } else if let Some(outside) = lines.iter().position(|line| belongs_outside(tokens, line.tokens.start, is_test)) {
        *next = lines[outside].tokens.start;
        lines.truncate(outside);
    }
    Block { is_test, heading: heading_line, open, lines, close }
}

fn belongs_outside(tokens: &Tokens, start: usize, is_test: bool) -> bool {
    let first = if tokens.is(start + 1, ":") { start + 2 } else { start };
    tokens.is(first + 1, "wins")
        || tokens.is_any(first, words::STATEMENTS) && (is_test || !tokens.is_any(first, words::MOVES))
}

fn line(tokens: &Tokens, next: &mut usize, within: Within) -> Line {
    let start = *next;
    let of_moves = within == Within::Block && holds_moves(tokens, start);
    let mut brackets = Brackets::default();
    let (mut index, mut bad_break) = (start, None);
    let own_indentation = LazyCell::new(|| indentation(tokens, start));
    loop {
        if !of_moves {
            brackets.meet(tokens, index);
        }
        index += 1;
        let ends = match brackets.open.last() {
            _ if index == tokens.len() => true,
            _ if within == Within::Heading && tokens.is(index, "{") => true,
            top if within == Within::Block && tokens.is(index, "}") => top.is_none_or(|&open| !tokens.is(open, "{")),
            _ if !tokens.starts_line(index) => false,
            Some(_) => cannot_be_in_brackets(tokens, index),
            None if of_moves => {
                !tokens.is(index - 1, ",") || tokens.is_any(index, words::STEPS) && !is_bare_position(tokens, index)
            }
            None if runs_on(tokens, index) => false,
            None if is_unfinished(tokens, start..index) && indentation(tokens, index) > *own_indentation => false,
            None if was_meant_to_run_on(tokens, index) => {
                bad_break.get_or_insert(Flaw::BadBreak(index));
                false
            }
            None => true,
        };
        if ends {
            *next = index;
            return Line { tokens: start..index, flaw: brackets.flaw().or(bad_break) };
        }
    }
}

/// Without a text after it, `position` is somebody's name for a move.
fn is_bare_position(tokens: &Tokens, index: usize) -> bool {
    tokens.is(index, "position") && tokens.kind(index + 1) != Some(TokenKind::Text)
}

fn is_unfinished(tokens: &Tokens, line: Range<usize>) -> bool {
    let last = line.end - 1;
    // `along` and `over` are names unless they follow a value in a `sow` or a `shift`.
    let leads_on = || {
        let wants_value = [words::MOVES, words::EFFECTS].iter().any(|words| tokens.is_any(last - 1, words));
        let ends_value = is_operand(tokens, last - 1) || tokens.is_any(last - 1, &[")", "]", "}", "from", "to"]);
        let is_at_start = |index: usize| tokens.is_any(index, &["sow", "shift"]) && !tokens.is(index + 1, ":");
        ends_value && !wants_value && (line.start..last - 1).any(is_at_start)
    };
    tokens.is_any(last, UNFINISHED)
        || line.len() > 1 && tokens.is(last, "leave") && tokens.is(last - 1, "must")
        || line.len() > 2 && tokens.is_any(last, &["along", "over"]) && leads_on()
}

/// Of the line that a token stands on.
fn indentation(tokens: &Tokens, index: usize) -> usize {
    let line = tokens.text[..tokens.list[index].span.start].rsplit('\n').next().unwrap_or_default();
    line.chars().take_while(|character| character.is_whitespace()).count()
}

/// Moves are the move reader's to judge, whatever they look like.
fn holds_moves(tokens: &Tokens, start: usize) -> bool {
    let lists_moves = tokens.is_any(start + 1, &["legal", "illegal"])
        && !tokens.is_any(start + 2, &["=", "!=", "<", "<=", ">", ">=", "&", "|", "+", "*", "/", "%", "("]);
    tokens.is(start, "play") || tokens.is(start, "expect") && lists_moves
}

fn runs_on(tokens: &Tokens, first: usize) -> bool {
    let is_label = tokens.is(first + 1, ":");
    // `&&` and `||` are errors, but those of this statement.
    let joins = tokens.is_any(first, words::JOINS_BACK)
        || tokens.is(first, "called") && tokens.kind(first + 1) == Some(TokenKind::Text)
        || [first - 1, first].iter().any(|&index| matches!(tokens.written(index), "&&" | "||"))
        || tokens.is_any(first - 1, words::OPERATORS)
        || tokens.is(first - 1, ",");
    let is_titled = tokens.is_name(first + 1) || tokens.kind(first + 1) == Some(TokenKind::Text);
    let opens_block = tokens.is_any(first, &["stage", "test"]) && is_titled && tokens.is_any(first + 2, &["{", "with"]);
    joins && !is_label && !opens_block
}

/// `--` and `%` start comments in other languages, so they are not taken for operators.
fn was_meant_to_run_on(tokens: &Tokens, first: usize) -> bool {
    let joins = tokens.is_any(first, words::OPERATORS)
        || tokens.is_any(first, &[",", "on", "into", "wins"]) && !tokens.is(first + 1, "when")
        || tokens.is_any(first, &["along", "over"]) && !tokens.is(first + 1, "wins");
    let is_statement = tokens.is_any(first + 1, &[":", "-"]) || tokens.is_any(first + 1, words::MOVES);
    joins && !is_statement && !tokens.is(first, "%")
}

fn is_keyword(tokens: &Tokens, index: usize) -> bool {
    tokens.is_any(index, words::STATEMENTS) || tokens.is_any(index, words::STEPS)
}

fn looks_like_start(tokens: &Tokens, first: usize) -> bool {
    let goes_on = tokens.is_any(first + 1, words::OPERATORS) || tokens.is_any(first + 1, &["(", ","]);
    is_keyword(tokens, first) && !goes_on || tokens.is_name(first) && tokens.is_any(first + 1, &[":", "wins"])
}

fn is_operand(tokens: &Tokens, index: usize) -> bool {
    tokens.is_name(index) || matches!(tokens.kind(index), Some(TokenKind::Number | TokenKind::Text))
}

/// Whether the line that starts at `first` is a statement, as no list or value could go on like that.
fn cannot_be_in_brackets(tokens: &Tokens, first: usize) -> bool {
    let follows_operand = is_operand(tokens, first - 1) || tokens.is_any(first - 1, &[")", "]", "}"]);
    tokens.is_name(first) && tokens.is_any(first + 1, &[":", "wins", "when", "on"])
        || is_keyword(tokens, first)
            && (follows_operand || is_operand(tokens, first + 1) || tokens.is_any(first + 1, &["no", "some", "not"]))
}

#[derive(Default)]
struct Brackets {
    open: Vec<usize>,
    too_deep: Option<usize>,
}

impl Brackets {
    fn meet(&mut self, tokens: &Tokens, index: usize) {
        match tokens.spelled(index) {
            "(" | "[" | "{" => self.open.push(index),
            ")" | "]" | "}" => drop(self.open.pop()),
            _ => {}
        }
        if self.open.len() > DEEPEST {
            self.too_deep.get_or_insert(index);
        }
    }

    fn flaw(&self) -> Option<Flaw> {
        self.too_deep.map(Flaw::TooDeep).or(self.open.last().copied().map(Flaw::Unclosed))
    }
}
