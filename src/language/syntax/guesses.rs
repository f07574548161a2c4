//! The edits worth trying on a faulty line, likeliest first.

use super::edit::{Edit, Guesses, Reason};
use super::grammar::{Mismatch, Rule};
use super::token::{TokenKind, Tokens};
use super::{habits, words};
use crate::language::text::Span;
use crate::language::wording::{nearest, straightened};

/// Built-ins that people write without their brackets.
const CALLS: &[&str] = &["line", "row", "column", "level", "home", "count", "repeated", "step", "slide", "hexagon"];
const COMPARISONS: &[&str] = &["=", "!=", "<", "<=", ">", ">=", "has", "in", "and", "or"];
/// Keywords and signs that get left out, with the rules that want them.
const FORGOTTEN: &[(Rule, &str)] = &[
    (Rule::kw_pieces, "pieces"),
    (Rule::kw_on, "on"),
    // In `start home(2)`, the cells are read as the number before `of`.
    (Rule::kw_of, "on"),
    (Rule::kw_to, "to"),
    (Rule::kw_into, "into"),
    (Rule::kw_along, "along"),
    (Rule::kw_swap, "swap"),
    (Rule::kw_then, "then"),
    (Rule::kw_when, "when"),
    (Rule::kw_wins, "wins"),
    (Rule::kw_stuck, "stuck"),
    (Rule::equals, "="),
    (Rule::comma, ","),
    (Rule::kw_of, "of"),
    (Rule::kw_in, "in"),
    (Rule::kw_with, "with"),
    (Rule::kw_extends, "extends"),
    (Rule::kw_if, "if"),
    (Rule::colon, ":"),
    (Rule::kw_called, "called"),
    (Rule::kw_leave, "leave"),
];

pub(super) fn edits(tokens: &Tokens, mismatch: &Mismatch, rule: Rule) -> Vec<Edit> {
    let mut guesses = Guesses { tokens, at: mismatch.at, expected: &mismatch.expected, edits: Vec::new() };
    guesses.comments();
    guesses.opening(rule);
    guesses.strays();
    guesses.needless();
    guesses.quotes();
    guesses.other_words();
    guesses.left_out();
    guesses.names();
    guesses.edits
}

/// The places at which a bracket may have been meant to close.
pub(super) fn closings(tokens: &Tokens, open: usize) -> Vec<Edit> {
    let guesses = Guesses { tokens, at: open, expected: &[], edits: Vec::new() };
    let inside = open + 1..tokens.len();
    // `count(mine > 3` would parse with the bracket at the end, and mean nonsense.
    let takes_no_truth =
        open > 0 && tokens.is_name(open - 1) && !inside.clone().any(|index| tokens.is_any(index, &["where", "if"]));
    let early = inside.clone().find(|&index| takes_no_truth && tokens.is_any(index, COMPARISONS));
    let positions = early.into_iter().chain((inside.start..=inside.end).rev());
    positions.map(|index| guesses.inserting(index, closer(tokens.spelled(open)))).collect()
}

pub(super) fn closer(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

/// Players are usually capitalised, and labels are not.
pub(super) fn may_be_player(tokens: &Tokens, index: usize) -> bool {
    tokens.written(index).starts_with(char::is_uppercase) || tokens.is_any(index, &["me", "next", "previous"])
}

impl Guesses<'_> {
    fn comments(&mut self) {
        let Some(start) = self.tokens.list.get(self.at).map(|token| token.span.start) else { return };
        let rest = &self.tokens.text[start..];
        let openers: &[&str] = if self.at == 0 { &["//", "/*", "--", "%", ";"] } else { &["//", "/*"] };
        let Some(opener) = openers.iter().find(|opener| rest.starts_with(**opener)) else { return };
        let blamed = Span { start, end: start + opener.len() };
        let edit = if *opener == "/*" {
            let words = self.tokens.written(self.at)[2..].trim_end_matches("*/").trim();
            self.rewriting(self.span(self.at), format!("# {}", words.replace('\n', "\n#")), Reason::Comment)
        } else {
            self.rewriting(blamed, "#".to_owned(), Reason::Comment)
        };
        self.edits.push(Edit { blamed, ..edit }.sure());
    }

    /// Mistakes in the word that says what sort of line this is.
    fn opening(&mut self, rule: Rule) {
        let tokens = self.tokens;
        let keywords = match rule {
            Rule::whole_expression => return,
            Rule::whole_step => words::STEPS,
            _ => words::STATEMENTS,
        };
        if tokens.is_any(0, keywords) && tokens.is_any(1, &[":", "="]) {
            self.edits.push(self.deleting(1));
        }
        let first = if tokens.is(1, ":") { 2 } else { 0 };
        if tokens.kind(first) != Some(TokenKind::Word) || tokens.is_any(first, keywords) || self.at > first + 1 {
            return;
        }
        if tokens.is(first + 1, "=") && rule == Rule::whole_statement {
            self.edits.push(self.inserting(0, "let").sure());
        }
        if first == 0 && tokens.is_any(1, &["win", "lose", "draw"]) && !may_be_player(tokens, 0) {
            self.edits.push(self.inserting(1, ":"));
        }
        let word = tokens.written(first);
        if let Some(near) = nearest(word, keywords.iter().copied()).and_then(|near| words::find(keywords, near)) {
            let edit = self.replacing(first, near);
            self.edits.push(Edit {
                is_sure: !tokens.is_any(first, words::EFFECTS) && !tokens.is_any(first, words::STEPS),
                ..edit
            });
        }
        for meant in habits::meant(habits::OPENINGS, word) {
            // `play a1 b2` outside a test is no list of players.
            if meant != "players" || tokens.is(2, ",") {
                self.edits.push(self.replacing(first, meant));
            }
        }
        self.edits.push(self.inserting(0, if rule == Rule::whole_step { "expect" } else { "let" }));
        let is_move =
            |index| tokens.written(index).ends_with(|last: char| last.is_ascii_digit()) || tokens.is(index, "-");
        if rule == Rule::whole_step && (0..tokens.len()).all(is_move) {
            self.edits.insert(0, self.inserting(0, "play"));
        }
    }

    fn strays(&mut self) {
        let (tokens, at) = (self.tokens, self.at);
        if tokens.kind(at) != Some(TokenKind::Stray) {
            return;
        }
        let written = tokens.written(at);
        if tokens.starts_line(at + 1) && [";", ".", "!", "\\"].contains(&written) {
            self.edits.push(self.deleting(at).sure());
        }
        for meant in habits::meant(habits::SIGNS, written) {
            let edit = self.replacing(at, meant);
            self.edits.push(Edit { is_sure: !matches!(meant, "," | "then" | "to" | ".."), ..edit });
        }
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        if at > 0 && written.split(['x', 'X']).all(is_number) {
            let sizes = written.replace(['x', 'X'], ", ");
            let with = match at - 1 {
                before if tokens.is(before, "(") => sizes,
                before if tokens.is(before, "board") => format!(" grid({sizes})"),
                _ => format!("({sizes})"),
            };
            let span = Span { start: self.span(at - 1).end, end: self.span(at).end };
            self.edits.push(Edit { blamed: self.span(at), ..self.rewriting(span, with, Reason::Sizes) });
        }
    }

    fn needless(&mut self) {
        let tokens = self.tokens;
        for index in self.suspects() {
            let repeats = index > 0
                && tokens.is(index - 1, tokens.spelled(index))
                && matches!(tokens.kind(index), Some(TokenKind::Word | TokenKind::Symbol));
            let is_doubled_keyword = repeats && !tokens.is_name(index);
            let is_filler =
                tokens.is_any(index, &["the", "an"]) || tokens.is(index, "is") && tokens.is(index + 1, "in");
            let is_loose_comma = tokens.is(index, ",")
                && (index + 1 == tokens.len() || tokens.is_any(index + 1, &["when", "then", "weight", "if", "on"]));
            let is_origin = index > 0 && tokens.is(index - 1, "move") && tokens.is(index, "from");
            let is_spare = index == self.at
                && tokens.is_any(index, &[")", "]", "}", ":"])
                && !tokens.is_any(index.saturating_sub(1), words::OPERATORS);
            if is_doubled_keyword || is_filler || is_loose_comma || is_origin || is_spare {
                self.edits.push(Edit {
                    is_sure: is_doubled_keyword && index == self.at && tokens.kind(index) == Some(TokenKind::Word),
                    ..self.deleting(index)
                });
            }
        }
        if self.at > 0 && tokens.is(self.at, "any") {
            if tokens.is_any(self.at - 1, &["when", "and", "or", "not", "if", "where", "expect"]) {
                self.edits.push(self.replacing(self.at, "some"));
            }
            self.edits.extend([self.deleting(self.at), self.replacing(self.at, "all")]);
        }
    }

    fn quotes(&mut self) {
        let (tokens, at) = (self.tokens, self.at);
        let is_apostrophe = |index| {
            tokens.kind(index) == Some(TokenKind::Stray)
                && tokens.written(index).chars().all(|mark| "'`\"".contains(straightened(mark)))
        };
        if at == tokens.len() || !self.expected.contains(&Rule::text) {
            return;
        }
        let end = (at + 1..tokens.len())
            .find(|&index| tokens.is_any(index, &["extends", "with"]) && !tokens.is(0, "about"))
            .unwrap_or(tokens.len());
        let last = if is_apostrophe(at) {
            (at + 1..end).rfind(|&index| is_apostrophe(index))
        } else {
            (self.expected == [Rule::text]).then_some(end - 1)
        };
        if let Some(last) = last {
            let span = tokens.span(at..last + 1);
            let inner =
                if is_apostrophe(at) { Span { start: self.span(at).end, end: self.span(last).start } } else { span };
            self.edits.push(
                self.rewriting(span, format!("\"{}\"", &tokens.text[inner.start..inner.end]), Reason::Unquoted).sure(),
            );
        }
    }

    fn other_words(&mut self) {
        let (tokens, at) = (self.tokens, self.at);
        if tokens.is(at, "is") && tokens.is(at + 1, "not") {
            let both = tokens.span(at..at + 2);
            self.edits.push(self.spaced(both, both, "!=", Reason::Instead("!=")));
        } else if tokens.is(at, "is") && tokens.is_any(at + 1, &["empty", "filled", "mine", "theirs"]) {
            self.edits.push(self.replacing(at, "in"));
        }
        for index in self.suspects().filter(|&index| index > 0) {
            for meant in habits::meant(habits::WORDS, tokens.spelled(index)) {
                if index == at || matches!(meant, "on" | "when" | "to") {
                    self.edits.push(self.replacing(index, meant));
                }
            }
            let keywords = [words::RESERVED, words::EFFECTS, words::MOVES, words::OTHERS].concat();
            if tokens.is_name(index) && !tokens.is_any(index, &keywords)
                || index == at && tokens.is_any(index, &["then", "when"])
            {
                for keyword in
                    keywords.into_iter().filter(|keyword| nearest(tokens.written(index), [*keyword]).is_some())
                {
                    self.edits.push(self.replacing(index, keyword));
                }
            }
        }
    }

    fn left_out(&mut self) {
        let (tokens, at) = (self.tokens, self.at);
        let wants = |rule| self.expected.contains(&rule);
        if at > 0 && at < tokens.len() {
            if tokens.is_any(at - 1, CALLS) {
                let span = Span { start: self.span(at - 1).end, end: self.span(at).end };
                let edit = self.rewriting(span, format!("({})", tokens.written(at)), Reason::Unbracketed);
                self.edits.push(Edit { blamed: self.span(at), ..edit });
            }
            if tokens.is_any(at, &["line", "rows", "columns", "blocks"]) && wants(Rule::operator) {
                self.edits.push(self.inserting(at, "has"));
            }
            if tokens.is(at, "=") && wants(Rule::kw_if) {
                self.edits.push(self.inserting(at - 1, "set"));
            }
        }
        for &(_, word) in FORGOTTEN.iter().filter(|(rule, _)| self.expected.contains(rule)) {
            if word == "wins" && at == 1 && !may_be_player(tokens, 0) {
                continue;
            }
            // What follows a missing `on` or `to` is read as what comes before it, so the gap may lie further back.
            let earliest = if matches!(word, "on" | "to") { 1 } else { at };
            for index in (earliest..=at).rev() {
                if word == "on" && tokens.is(index, "no") {
                    self.edits.push(self.replacing(index, word));
                } else if !(tokens.is(index, "-") || tokens.is(index, "(") && self.touches_last(index)) {
                    self.edits.push(self.inserting(index, word));
                }
            }
        }
    }

    fn names(&mut self) {
        let (tokens, at) = (self.tokens, self.at);
        if tokens.kind(at) == Some(TokenKind::Word) && !tokens.is_name(at) && !tokens.is(at, "stuck") {
            let edit = self.rewriting(self.span(at), format!("my_{}", tokens.written(at)), Reason::Reserved);
            let is_declared =
                at > 0 && tokens.is_any(at - 1, &["let", "var", "option", "stage", "players", "pieces", "as"]);
            if is_declared
                || tokens.is_any(at + 1, &[":", ",", ")", "}"])
                || tokens.is_any(at + 1, COMPARISONS)
                || at > 0 && tokens.is(at - 1, ",")
            {
                self.edits.insert(0, Edit { is_sure: is_declared, ..edit });
            }
        }
        if tokens.kind(at) == Some(TokenKind::Text) && !self.expected.contains(&Rule::text) {
            let name = super::quotes::content(tokens.written(at));
            if !name.is_empty() && name.chars().all(super::token::is_name_character) {
                self.edits.push(self.rewriting(self.span(at), name, Reason::Quoted).sure());
            }
        }
        if tokens.is(at, "-")
            && tokens.kind(at + 1) == Some(TokenKind::Word)
            && self.touches_last(at)
            && self.touches_last(at + 1)
        {
            self.edits.push(self.rewriting(self.span(at), "_".to_owned(), Reason::Hyphenated).sure());
        }
    }
}
