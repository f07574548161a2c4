//! A text, and ranges within it.

use std::path::PathBuf;
use std::sync::Arc;

/// A decoded text with `\n` line ends.
#[derive(Debug)]
pub(crate) struct Source {
    /// What messages call it: the path as typed, or `NAME.tat` for a shipped game.
    pub(crate) name: String,
    /// `None` for shipped games and for text that was typed.
    pub(crate) path: Option<PathBuf>,
    pub(crate) text: String,
}

impl Source {
    pub(crate) fn new(name: impl Into<String>, path: Option<PathBuf>, text: &str) -> Arc<Self> {
        Arc::new(Self { name: name.into(), path, text: text.to_owned() })
    }
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub(crate) fn through(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

/// A span together with its text.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
}

impl Place {
    pub(crate) fn new(source: &Arc<Source>, span: Span) -> Self {
        Self { source: Arc::clone(source), span }
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.span.start..self.span.end]
    }

    /// Where it starts, both counted from 1, the column in characters.
    pub(crate) fn line_and_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.span.start];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}
