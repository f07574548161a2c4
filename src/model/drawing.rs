//! Where a file's `drawing` puts its cells.

use crate::language::diagnostic::Diagnostic;
use crate::language::text::Location;
use crate::model::board::Board;

#[derive(Clone, Debug)]
pub(crate) struct Drawing {}

/// Reads the text of a `drawing` statement. `text` covers its quotes too.
pub(crate) fn read(_text: &Location, _board: &Board) -> Result<Drawing, Box<Diagnostic>> {
    Ok(Drawing {})
}
