//! Draws a position, as text for a terminal and as SVG.

mod canvas;
mod face;
mod landmarks;
mod lattice;
mod palette;
mod panel;
mod picture;
mod strips;
mod svg;
mod symbols;
#[cfg(test)]
mod tests;
mod tracks;

use crate::engine::game::Game;
use crate::model::bits::{Cell, CellSet};
use crate::model::board::Shape;
use crate::model::position::{Choice, Position};
use crate::model::typed::PlayerId;
use canvas::Ink;
use face::Scene;
pub(crate) use landmarks::{deciding_cells, playable_cells};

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

/// The board. Every line ends in a newline. Empty for a game that makes no use of its board.
pub(crate) fn text(game: &Game, position: &Position, marks: &Marks, screen: Screen) -> String {
    let scene = Scene::new(game, position, marks);
    let board = scene.board();
    let canvas = match (&game.rules.picture, board.shape) {
        (Some(picture), _) => picture::draw(&scene, picture, screen.width),
        _ if scene.is_idle() => return String::new(),
        (None, Shape::Grid | Shape::Stack | Shape::Torus) => lattice::squares(&scene, screen.width),
        (None, Shape::Hexagons) => lattice::hexagons(&scene, screen.width),
        (None, Shape::Tracks) if board.width > 0 => tracks::draw(&scene, screen.width),
        (None, Shape::Tracks) => strips::tracks(&scene, screen.width),
        (None, Shape::Loose) => strips::loose(&scene, board.all, screen.width),
    };
    canvas.text(screen.colour)
}

/// What the symbols stand for, with hands, scores and vars. Empty if there is nothing to tell.
pub(crate) fn panel(game: &Game, position: &Position, marks: &Marks, screen: Screen) -> String {
    panel::Panel::of(&Scene::new(game, position, marks)).draw(screen.width).text(screen.colour)
}

/// A whole SVG document.
pub(crate) fn svg(game: &Game, position: &Position, marks: &Marks) -> String {
    svg::draw(&Scene::new(game, position, marks))
}

/// The colour of a player's pieces, for their name in other text.
pub(crate) fn player_style(game: &Game, player: PlayerId) -> anstyle::Style {
    Ink::Strong(palette::assign(&game.rules)[player]).style()
}
