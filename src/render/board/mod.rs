//! Draws a position, as text for a terminal and as SVG.

use crate::bits::{Cell, CellSet};
use crate::game::Game;
use crate::position::{Choice, Move, Position};
use crate::typed::PlayerId;

/// What to point out in a position.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    pub(crate) last: Option<Choice>,
    /// The cells that decided the game: see [`deciding_cells`].
    pub(crate) winning: CellSet,
    /// See [`playable_cells`].
    pub(crate) playable: CellSet,
    /// A set that was asked about.
    pub(crate) highlighted: CellSet,
    pub(crate) labels: Vec<Label>,
    /// What to call the players, by seat. Those left out keep the names that the rules give them.
    pub(crate) names: Vec<String>,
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

/// Where text is going.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    pub(crate) colour: bool,
    /// Levels wrap, and cells are drawn closer, to fit in this many columns.
    pub(crate) width: usize,
}

impl Screen {
    pub(crate) const PLAIN: Self = Self { colour: false, width: 80 };
}

/// The board. Every line ends in a newline.
pub(crate) fn text(_game: &Game, _position: &Position, _marks: &Marks, _screen: Screen) -> String {
    String::new()
}

/// What the symbols stand for, with hands, scores and vars. Empty if there is nothing to tell.
pub(crate) fn panel(_game: &Game, _position: &Position, _marks: &Marks, _screen: Screen) -> String {
    String::new()
}

/// A whole SVG document.
pub(crate) fn svg(_game: &Game, _position: &Position, _marks: &Marks) -> String {
    String::new()
}

/// The colour of a player's pieces, for their name in other text.
pub(crate) fn player_style(_game: &Game, _player: PlayerId) -> anstyle::Style {
    anstyle::Style::new()
}

/// The cells worth marking as playable: none if any empty cell will do.
pub(crate) fn playable_cells(_game: &Game, _position: &Position, _legal: &[Move]) -> CellSet {
    CellSet::EMPTY
}

/// The line or chain that made an ending (an index into `Rules::endings`) hold after `mover` played `last`.
pub(crate) fn deciding_cells(
    _game: &Game,
    _position: &Position,
    _ending: usize,
    _mover: PlayerId,
    _last: Choice,
) -> CellSet {
    CellSet::EMPTY
}
