//! Goes over a game and names the move that threw it away.

use crate::diagnostic::Diagnostic;
use crate::search::Budget;
use crate::session::Session;

/// The text to show, in colour if `colour`. The budget covers the whole command.
pub(super) fn review(
    _session: &Session,
    _budget: &Budget,
    _seed: u64,
    _colour: bool,
) -> Result<String, Box<Diagnostic>> {
    todo!()
}
