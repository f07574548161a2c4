//! What a check found.

use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    /// Errors and warnings, in file order.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Whether the stop flag cut the check short.
    pub(crate) stopped: bool,
}

impl Report {
    /// Whether the file passes. Under `strict`, a warning fails it too.
    pub(crate) fn is_ok(&self, strict: bool) -> bool {
        !self.stopped && self.diagnostics.iter().all(|found| found.code.is_warning() && !strict)
    }

    /// What was learned, in a few lines of plain text to show after the diagnostics.
    pub(crate) fn summary(&self) -> Vec<String> {
        Vec::new()
    }
}
