//! What checking a game found.

use std::fmt;

use super::{Diagnostic, diagnostic};
use crate::analysis::check;
use crate::play::render::report::safe;

/// What [`Game::check`](super::Game::check) found. It displays as the command line prints it.
#[derive(Clone, Debug)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    is_complete: bool,
    summary: Vec<String>,
}

impl Report {
    pub(super) fn new(report: check::Report) -> Self {
        Self {
            summary: report.summary(),
            is_complete: report.explored.is_some_and(|explored| explored.is_complete()),
            diagnostics: report.diagnostics.into_iter().map(Diagnostic).collect(),
        }
    }

    /// Whether there is no error. There may be warnings.
    pub fn is_ok(&self) -> bool {
        self.diagnostics.iter().all(Diagnostic::is_warning)
    }

    /// Whether every position was explored. If not, the game was only sampled.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The errors and warnings, failed tests among them, in file order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.diagnostics.is_empty() {
            diagnostic::draw(&self.diagnostics, out)?;
            writeln!(out)?;
        }
        out.write_str(&safe(&self.summary.join("\n")))
    }
}
