//! Text to tree: the grammar, recovery from mistakes, and the words that explain them.

pub(crate) mod tree;

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// Parses a rule file. A statement that cannot be read gives one error and a `Broken` statement.
pub(crate) fn parse(_source: &Arc<Source>) -> (tree::File, Vec<Diagnostic>) {
    todo!()
}

/// Parses a text that is one expression.
pub(crate) fn parse_expression(_source: &Arc<Source>) -> Result<tree::Expr, Box<Diagnostic>> {
    todo!()
}
