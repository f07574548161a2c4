//! Small changes to a faulty line.

use super::grammar::Rule;
use super::token::Tokens;
use crate::language::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    /// Another word or sign belongs here.
    Instead(&'static str),
    Missing(&'static str),
    Needless,
    Reserved,
    Comment,
    Unquoted,
    Quoted,
    Unbracketed,
    Hyphenated,
    /// `3x3`.
    Sizes,
}

#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub(super) reason: Reason,
    /// What to point at.
    pub(super) blamed: Span,
    pub(super) replaced: Span,
    pub(super) with: String,
    /// Whether it is right even if more is wrong further on.
    pub(super) is_sure: bool,
}

impl Edit {
    pub(super) fn applied(&self, line: &str) -> String {
        [&line[..self.replaced.start], &self.with, &line[self.replaced.end..]].concat()
    }

    pub(super) fn sure(self) -> Self {
        Self { is_sure: true, ..self }
    }
}

/// The edits gathered for one fault. `guesses.rs` has the methods that think of them.
pub(super) struct Guesses<'a> {
    pub(super) tokens: &'a Tokens<'a>,
    pub(super) at: usize,
    pub(super) expected: &'a [Rule],
    pub(super) edits: Vec<Edit>,
}

impl Guesses<'_> {
    pub(super) fn span(&self, index: usize) -> Span {
        self.tokens.list[index].span
    }

    /// The token at fault and the one before it, where they exist.
    pub(super) fn suspects(&self) -> impl Iterator<Item = usize> + use<> {
        (self.at.saturating_sub(1)..self.tokens.len().min(self.at + 1)).rev()
    }

    pub(super) fn rewriting(&self, span: Span, with: String, reason: Reason) -> Edit {
        Edit { reason, blamed: span, replaced: span, with, is_sure: false }
    }

    /// Puts `word` in place of a span, spaced as usual.
    pub(super) fn spaced(&self, blamed: Span, span: Span, word: &str, reason: Reason) -> Edit {
        let (before, after) = (
            self.tokens.text[..span.start].trim_end_matches(' '),
            self.tokens.text[span.end..].trim_start_matches(' '),
        );
        let tight_before = before.is_empty()
            || before.ends_with(['(', '[', '{', '\n'])
            || ["", ",", ":", "..", "(", ")", "]", "}"].contains(&word);
        let tight_after =
            after.is_empty() || after.starts_with([')', ']', '}', ',', '\n']) || ["..", "("].contains(&word);
        let with = format!("{}{word}{}", if tight_before { "" } else { " " }, if tight_after { "" } else { " " });
        let replaced = Span { start: before.len(), end: self.tokens.text.len() - after.len() };
        Edit { reason, blamed, replaced, with, is_sure: false }
    }

    pub(super) fn replacing(&self, index: usize, word: &'static str) -> Edit {
        self.spaced(self.span(index), self.span(index), word, Reason::Instead(word))
    }

    pub(super) fn deleting(&self, index: usize) -> Edit {
        self.spaced(self.span(index), self.span(index), "", Reason::Needless)
    }

    pub(super) fn inserting(&self, index: usize, word: &'static str) -> Edit {
        let at = index.checked_sub(1).map_or(self.span(0).start, |before| self.span(before).end);
        self.spaced(
            self.span(index.min(self.tokens.len() - 1)),
            Span { start: at, end: at },
            word,
            Reason::Missing(word),
        )
    }

    pub(super) fn touches_last(&self, index: usize) -> bool {
        index > 0 && self.span(index - 1).end == self.span(index).start
    }
}
