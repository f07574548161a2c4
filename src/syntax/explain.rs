//! Says in plain words why a line could not be read.

use std::sync::Arc;

use super::grammar::{Mismatch, Rule};
use super::outline::{Flaw, Line};
use super::token::Tokens;
use crate::diagnostic::{Code, Diagnostic, abridged};
use crate::source::{Place, Source};

pub(super) struct Explainer<'a> {
    pub(super) source: &'a Arc<Source>,
    pub(super) tokens: &'a Tokens<'a>,
    pub(super) line: &'a Line,
    pub(super) rule: Rule,
    pub(super) cures: bool,
}

impl Explainer<'_> {
    pub(super) fn flaw(&self) -> Option<Diagnostic> {
        Some(match self.line.flaw? {
            Flaw::TooDeep(at) => super::too_deep(self.place(at)),
            Flaw::Unclosed(at) => Diagnostic::new(Code::Syntax, "this bracket is never closed").at(self.place(at)),
        })
    }

    pub(super) fn mismatch(&self, mismatch: &Mismatch) -> Diagnostic {
        let at = mismatch.at.min(self.line.tokens.end - 1);
        Diagnostic::new(Code::Syntax, format!("`{}` does not fit here", abridged(self.tokens.written(at))))
            .at(self.place(at))
    }

    fn place(&self, index: usize) -> Place {
        Place::new(self.source, self.tokens.list[index].span)
    }
}
