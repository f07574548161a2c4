//! What a drawing points out, besides the position itself.

use crate::model::bits::{Cell, CellSet};
use crate::model::position::Choice;

#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    pub(crate) last: Option<Choice>,
    /// The position in which `last` was played, to show what else it changed.
    pub(crate) before: Option<Vec<u64>>,
    /// The line or chain that decided the game.
    pub(crate) winning: CellSet,
    pub(crate) playable: CellSet,
    /// A set that was asked about.
    pub(crate) highlighted: CellSet,
    pub(crate) labels: Vec<Label>,
    /// What to call the players, by seat. Those left out keep the names that the rules give them.
    pub(crate) names: Vec<String>,
    /// Draws the board as if its file had no `picture` and no `drawing`.
    pub(crate) hides_picture: bool,
}

/// A few characters, such as `W3` or `54%`, shown on a cell.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub(crate) cell: Cell,
    pub(crate) text: String,
    pub(crate) tone: Tone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Good,
    Even,
    Bad,
}
