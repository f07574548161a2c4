//! What every legal move is worth.

use crate::diagnostic::Diagnostic;
use crate::search::Budget;
use crate::session::Session;

/// The text to show, in colour if `colour`. The budget covers the whole command.
pub(super) fn analyse(
    _session: &Session,
    _budget: &Budget,
    _seed: u64,
    _colour: bool,
) -> Result<String, Box<Diagnostic>> {
    todo!()
}
