//! Cuts a text into tokens and comments. This never fails: what is no part of the language is a stray token.

use std::ops::Range;

use super::{quotes, words};
use crate::language::text::Span;
use crate::language::wording::is_dash;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    Number,
    Text,
    UnclosedText,
    Symbol,
    Stray,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: TokenKind,
    pub(crate) span: Span,
    pub(crate) starts_line: bool,
}

pub(crate) struct Tokens<'t> {
    pub(crate) text: &'t str,
    pub(crate) list: Vec<Token>,
    pub(crate) comments: Vec<Span>,
}

/// Other languages' operators, kept whole so that a message can name them.
const FOREIGN: &[&str] =
    &["===", "!==", "...", "..=", "==", "&&", "||", ":=", "=>", "=<", "<>", "->", "+=", "-=", "**"];
const SYMBOLS: &[&str] =
    &["..", "!=", "<=", ">=", "(", ")", "[", "]", "{", "}", ",", ":", "|", "&", "+", "*", "/", "%", "=", "<", ">"];

impl<'t> Tokens<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        Self::within(text, Span { start: 0, end: text.len() })
    }

    pub(super) fn within(text: &'t str, part: Span) -> Self {
        let mut tokens = Self { text, list: Vec::new(), comments: Vec::new() };
        let one_unclosed = quotes::triples_are_odd(&text[part.start..part.end]);
        let (mut start, mut starts_line) = (part.start, true);
        while let Some(first) = text[start..part.end].chars().next() {
            let rest = &text[start..part.end];
            if is_space(first) {
                starts_line |= first == '\n';
                start += first.len_utf8();
            } else if first == '#' {
                let end = start + line_length(rest);
                tokens.comments.push(Span { start, end });
                start = end;
            } else {
                let (kind, length) = measure(rest, first, one_unclosed);
                tokens.list.push(Token { kind, span: Span { start, end: start + length }, starts_line });
                (start, starts_line) = (start + length, false);
            }
        }
        tokens
    }

    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    pub(crate) fn kind(&self, index: usize) -> Option<TokenKind> {
        self.list.get(index).map(|token| token.kind)
    }

    /// The token as it stands in the text; nothing past the end.
    pub(crate) fn written(&self, index: usize) -> &'t str {
        self.list.get(index).map_or("", |token| &self.text[token.span.start..token.span.end])
    }

    /// The token as the grammar sees it.
    pub(crate) fn spelled(&self, index: usize) -> &'t str {
        match self.kind(index) {
            Some(TokenKind::Text) => "\"\"",
            Some(TokenKind::Stray | TokenKind::UnclosedText) => "?",
            Some(TokenKind::Symbol) if self.written(index).starts_with(is_dash) => "-",
            _ => self.written(index),
        }
    }

    pub(crate) fn is(&self, index: usize, word: &str) -> bool {
        self.spelled(index).eq_ignore_ascii_case(word)
    }

    pub(crate) fn is_any(&self, index: usize, known: &[&'static str]) -> bool {
        words::find(known, self.spelled(index)).is_some()
    }

    pub(crate) fn is_name(&self, index: usize) -> bool {
        self.kind(index) == Some(TokenKind::Word) && !self.is_any(index, words::RESERVED)
    }

    /// Whether the token is the first of its line, or there is none.
    pub(crate) fn starts_line(&self, index: usize) -> bool {
        self.list.get(index).is_none_or(|token| token.starts_line)
    }

    /// The text that some tokens cover. There must be at least one.
    pub(crate) fn span(&self, range: Range<usize>) -> Span {
        self.list[range.start].span.through(self.list[range.end - 1].span)
    }
}

/// Includes the invisible spaces that come with text copied from a web page.
fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

pub(crate) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || character == '_'
        || !character.is_ascii() && (character.is_alphabetic() || pest::unicode::XID_CONTINUE(character))
}

fn line_length(rest: &str) -> usize {
    rest.find('\n').unwrap_or(rest.len())
}

fn measure(rest: &str, first: char, one_unclosed: bool) -> (TokenKind, usize) {
    if is_name_character(first) {
        let word = &rest[..rest.find(|next| !is_name_character(next)).unwrap_or(rest.len())];
        let kind = match first {
            _ if first.is_alphabetic() || first == '_' => TokenKind::Word,
            _ if word.bytes().all(|byte| byte.is_ascii_digit()) => TokenKind::Number,
            _ => TokenKind::Stray,
        };
        return (kind, word.len());
    }
    if quotes::is_quote(first) {
        return match quotes::measure(rest, one_unclosed) {
            Ok(length) => (TokenKind::Text, length),
            Err(length) => (TokenKind::UnclosedText, length),
        };
    }
    if rest.starts_with("//") {
        return (TokenKind::Stray, line_length(rest));
    }
    if let Some(comment) = rest.strip_prefix("/*") {
        return (TokenKind::Stray, comment.find("*/").map_or(rest.len(), |end| end + 4));
    }
    let starting = |known: &[&str]| known.iter().find(|symbol| rest.starts_with(**symbol)).map(|symbol| symbol.len());
    match (starting(FOREIGN), starting(SYMBOLS)) {
        (Some(length), _) => (TokenKind::Stray, length),
        (None, Some(length)) => (TokenKind::Symbol, length),
        (None, None) if is_dash(first) => (TokenKind::Symbol, first.len_utf8()),
        (None, None) => (TokenKind::Stray, first.len_utf8()),
    }
}
