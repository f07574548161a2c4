//! Errors and warnings as plain data. `render` draws them.

use crate::language::text::Location;

/// What sort of fault it is. The names are a contract: see `docs/checking.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Code {
    Syntax,
    UnknownName,
    WrongType,
    Duplicate,
    Missing,
    Cycle,
    BadOption,
    Limit,
    Encoding,
    IllegalMove,
    BadPosition,
    TestFailed,
    Stuck,
    Arithmetic,
    Endless,
    NeverApplies,
    Conflict,
    Unused,
    /// A file that cannot be read or written: exit code 2.
    File,
    /// A command used wrongly: exit code 2.
    Usage,
}

impl Code {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::UnknownName => "unknown-name",
            Self::WrongType => "wrong-type",
            Self::Duplicate => "duplicate",
            Self::Missing => "missing",
            Self::Cycle => "cycle",
            Self::BadOption => "bad-option",
            Self::Limit => "limit",
            Self::Encoding => "encoding",
            Self::IllegalMove => "illegal-move",
            Self::BadPosition => "bad-position",
            Self::TestFailed => "test-failed",
            Self::Stuck => "stuck",
            Self::Arithmetic => "arithmetic",
            Self::Endless => "endless",
            Self::NeverApplies => "never-applies",
            Self::Conflict => "conflict",
            Self::Unused => "unused",
            Self::File => "file",
            Self::Usage => "usage",
        }
    }

    pub(crate) fn is_warning(self) -> bool {
        matches!(self, Self::Endless | Self::NeverApplies | Self::Conflict | Self::Unused)
    }
}

/// One fault. Messages are in lower case, with names in backticks and no full stop.
#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    pub(crate) code: Code,
    pub(crate) message: String,
    pub(crate) location: Option<Location>,
    pub(crate) help: Option<String>,
    /// Other places that play a part, each with a few words.
    pub(crate) related: Vec<(Location, String)>,
    /// A game that shows the fault.
    pub(crate) moves: Option<Vec<String>>,
    /// The position after `moves`, drawn as plain text.
    pub(crate) board: Option<String>,
    /// Text to put in a place of the file, where the cure can be guessed.
    pub(crate) fix: Option<(Location, String)>,
}

impl Diagnostic {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { code, message, location: None, help: None, related: Vec::new(), moves: None, board: None, fix: None }
    }

    pub(crate) fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn also(mut self, location: Location, label: impl Into<String>) -> Self {
        self.related.push((location, label.into()));
        self
    }

    pub(crate) fn after(self, moves: Vec<String>) -> Self {
        Self { moves: Some(moves), ..self }
    }

    pub(crate) fn fix(self, location: Location, replacement: impl Into<String>) -> Self {
        Self { fix: Some((location, replacement.into())), ..self }
    }
}
