//! How a command ends.

use crate::language::diagnostic::{Code, Diagnostic};

/// The exit codes, which are a contract: see `docs/commands.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Done = 0,
    /// The rules, a move or a test is at fault, or two games differ.
    Fault = 1,
    /// Wrong usage, or a file that cannot be read or written.
    Usage = 2,
    /// Stopped by a limit of time or memory, or by Ctrl-C.
    Stopped = 3,
}

/// Errors that end a command with no answer. They are drawn, or printed as JSON, by the caller.
#[derive(Debug)]
pub(super) struct Failure(pub(super) Vec<Diagnostic>);

impl Failure {
    pub(super) fn usage(message: impl Into<String>, help: impl Into<String>) -> Self {
        Diagnostic::new(Code::Usage, message).help(help).into()
    }

    pub(super) fn exit(&self) -> Exit {
        let is_usage = |diagnostic: &Diagnostic| matches!(diagnostic.code, Code::File | Code::Usage);
        if self.0.iter().any(is_usage) { Exit::Usage } else { Exit::Fault }
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self(diagnostics)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<Box<Diagnostic>> for Failure {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        Self(vec![*diagnostic])
    }
}
