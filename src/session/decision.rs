//! Why a game ended.

use super::Session;
use crate::bits::CellSet;
use crate::diagnostic::Diagnostic;
use crate::typed::Ending;

impl Session {
    /// The rule that ended the game.
    pub(crate) fn deciding_rule(&self) -> Option<&Ending> {
        todo!()
    }

    /// The line, or other pieces, that made the deciding rule hold; empty if it names none.
    pub(crate) fn deciding_cells(&self) -> CellSet {
        todo!()
    }

    /// The `stuck` error, if the player to move has no move and no rule says what happens.
    pub(crate) fn stuck(&self) -> Option<Diagnostic> {
        todo!()
    }
}
