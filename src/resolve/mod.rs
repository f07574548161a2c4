//! Tree to typed rules: `extends`, names and types.

pub(crate) mod builtins;

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::source::{Place, Source};
use crate::syntax::tree;
use crate::typed::{Literal, Rules, TermId, Terms};

/// A value given to an option: by `--set`, or at a place in a test.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) name: String,
    pub(crate) value: Literal,
    pub(crate) place: Option<Place>,
}

/// An expression asked about a position, by a test or by `eval`.
pub(crate) struct Question {
    pub(crate) terms: Terms,
    pub(crate) term: TermId,
}

/// A rule file and its bases, parsed and merged.
pub(crate) struct Program {
    /// The file and its tree, then each base in turn.
    pub(crate) files: Vec<(Arc<Source>, tree::File)>,
}

pub(crate) struct Resolved {
    pub(crate) rules: Arc<Rules>,
    /// A warning for each `let`, `var`, `option` and `stage` of the file itself that nothing uses.
    pub(crate) unused: Vec<Diagnostic>,
}
