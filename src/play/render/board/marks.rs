//! What a drawing points out, besides the position itself.

use crate::engine::game::Game;
use crate::model::bits::{Cell, CellSet};
use crate::model::position::{Choice, Layout, Move, Position};
use crate::play::session::Session;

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
    /// Words to go under the board in an SVG.
    pub(crate) caption: Option<String>,
    /// Leaves the hands, scores and key out of an SVG.
    pub(crate) hides_panel: bool,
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

impl Marks {
    /// The last move and what it did, the winning line, and the cells that can be played.
    pub(crate) fn of(session: &Session) -> Self {
        Self {
            last: session.moves().last().map(|made| made.choice()),
            before: session.previous_position().map(<[u64]>::to_vec),
            winning: session.deciding_cells(),
            playable: playable_cells(session.game(), session.position(), session.legal()),
            ..Self::default()
        }
    }
}

/// The cells worth marking as playable: no empty ones if over nine in ten of them will do, and likewise no pieces.
fn playable_cells(game: &Game, position: &Position, legal: &[Move]) -> CellSet {
    // Nobody picks the cell on which a sowing ends.
    let choices = legal.iter().map(|legal| legal.choice()).filter(|it| !matches!(it, Choice::Sow { .. }));
    let targets =
        choices.map(|choice| choice.cells(&game.rules)).fold(CellSet::EMPTY, |all, (from, to)| all | (to - from));
    let empty = game.layout.set(position, Layout::EMPTY_AT);
    let some_of =
        |cells: CellSet| if (cells - targets).len() * 10 < cells.len() { CellSet::EMPTY } else { cells & targets };
    some_of(empty) | some_of(game.rules.board.all - empty)
}
