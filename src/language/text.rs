//! A text, and ranges within it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// A decoded text with `\n` line ends.
#[derive(Debug)]
pub(crate) struct Source {
    /// What messages call it: the path as typed, or `NAME.tat` for a shipped game.
    pub(crate) name: String,
    /// `None` for shipped games and for text that was typed.
    pub(crate) path: Option<PathBuf>,
    pub(crate) text: String,
    /// Texts that stand in for the files at their paths when a base is looked for, such as an editor's documents.
    pub(crate) unsaved: Arc<[Arc<Source>]>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub(crate) fn new(name: impl Into<String>, path: Option<PathBuf>, text: &str) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            path,
            text: with_plain_line_ends(text),
            unsaved: Arc::default(),
            line_starts: OnceLock::new(),
        })
    }

    /// The same text, with these standing in for files.
    pub(crate) fn among(&self, unsaved: &Arc<[Arc<Source>]>) -> Arc<Self> {
        let (name, path, text) = (self.name.clone(), self.path.clone(), self.text.clone());
        Arc::new(Self { name, path, text, unsaved: Arc::clone(unsaved), line_starts: OnceLock::new() })
    }

    fn line_starts(&self) -> &[usize] {
        let after_line_ends = || self.text.match_indices('\n').map(|(at, _)| at + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(after_line_ends()).collect())
    }

    /// The line that an offset lies on, counted from 0.
    pub(crate) fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    /// A line without its end, counted from 0. Past the last, it is the end of the text.
    pub(crate) fn line(&self, line: usize) -> Span {
        let (starts, length) = (self.line_starts(), self.text.len());
        Span {
            start: starts.get(line).map_or(length, |&start| start),
            end: starts.get(line + 1).map_or(length, |next| next - 1),
        }
    }
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    pub(crate) fn holds(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn through(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

/// A span together with its text.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
}

impl Location {
    pub(crate) fn new(source: &Arc<Source>, span: Span) -> Self {
        Self { source: Arc::clone(source), span }
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.span.start..self.span.end]
    }

    /// Where it starts, both counted from 1, the column in characters.
    pub(crate) fn line_and_column(&self) -> (usize, usize) {
        let line = self.source.line_of(self.span.start);
        (line + 1, self.source.text[self.source.line(line).start..self.span.start].chars().count() + 1)
    }
}

/// Also drops a byte-order mark, and the Ctrl-Z with which DOS ended a file.
pub(super) fn with_plain_line_ends(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if text.contains('\r') {
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.to_owned()
    }
}
