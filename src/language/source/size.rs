//! The limit on the size of a rule file.

use std::sync::Arc;

use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::{Location, Source, Span};

/// The most text that a file may hold, in bytes of UTF-8.
pub(super) const LARGEST: usize = 1 << 20;

/// Holds a text that did not come from a file to the same limit.
pub(crate) fn check_size(source: &Arc<Source>) -> Result<(), Box<Diagnostic>> {
    if source.text.len() <= LARGEST {
        Ok(())
    } else {
        Err(too_large(&source.name).at(Location::new(source, Span::default())).into())
    }
}

pub(super) fn too_large(name: &str) -> Diagnostic {
    Diagnostic::new(Code::Limit, format!("`{name}` is too large: the limit is 1 MB a file"))
}
