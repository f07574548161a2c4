//! Errors and warnings.

use std::fmt;

use crate::language::diagnostic as inner;
use crate::play::render::report;

/// One error or warning. It displays as the command line draws it, without colour.
#[derive(Clone)]
pub struct Diagnostic(pub(super) inner::Diagnostic);

impl Diagnostic {
    /// What sort of fault it is, such as `unknown-name` or `stuck`.
    pub fn code(&self) -> &str {
        self.0.code.name()
    }

    /// Whether the game can be played in spite of it.
    pub fn is_warning(&self) -> bool {
        self.0.code.is_warning()
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The name of the file that is at fault, which may be a base of the one that was loaded.
    pub fn path(&self) -> Option<&str> {
        self.0.location.as_ref().map(|location| location.source.name.as_str())
    }

    /// Where in that file, both counted from 1, the column in characters.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.0.location.as_ref().map(|location| location.line_and_column())
    }

    /// A game that shows the fault, where there is one.
    pub fn moves(&self) -> Option<&[String]> {
        self.0.moves.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(report::draw(&self.0, false).trim_end())
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&report::one_line(&self.0))
    }
}

/// Why a game could not be loaded, or a move could not be made.
#[derive(Clone, Debug)]
pub struct Error(Vec<Diagnostic>);

impl Error {
    pub(super) fn of(diagnostics: Vec<inner::Diagnostic>) -> Self {
        Self(diagnostics.into_iter().map(Diagnostic).collect())
    }

    pub(super) fn one(diagnostic: impl Into<Box<inner::Diagnostic>>) -> Self {
        Self::of(vec![*diagnostic.into()])
    }

    /// The faults, of which there is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        draw(&self.0, out)
    }
}

impl std::error::Error for Error {}

pub(super) fn draw(diagnostics: &[Diagnostic], out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let diagnostics: Vec<_> = diagnostics.iter().map(|diagnostic| diagnostic.0.clone()).collect();
    out.write_str(report::draw_all(&diagnostics, false).trim_end())
}
