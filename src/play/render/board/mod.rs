//! Draws a position, as text for a terminal and as SVG.

mod canvas;
mod changes;
mod face;
mod grooves;
mod landmarks;
mod lattice;
mod marks;
mod palette;
mod panel;
mod picture;
mod scene;
mod shading;
mod strips;
mod svg;
#[cfg(test)]
mod tests;
mod tracks;

use crate::engine::game::Game;
use crate::model::board::Shape;
use crate::model::position::{Piece, Position};
use crate::model::typed::PlayerId;
use canvas::Ink;
use grooves::Grooves;
pub(crate) use marks::{Label, Marks, Tone};
use palette::Palette;
pub(crate) use panel::Panel;
use scene::Scene;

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
    let canvas = match (scene.picture(), board.shape) {
        (Some(picture), _) => picture::draw(&scene, picture, screen.width),
        _ if scene.is_idle() => return String::new(),
        _ if let Some(grooves) = Grooves::of(&scene) => grooves.draw(&scene),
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
    panel_of(game, position, marks).draw(screen.width).text(screen.colour)
}

/// A whole SVG document.
pub(crate) fn svg(game: &Game, position: &Position, marks: &Marks) -> String {
    svg::document(&Scene::new(game, position, marks))
}

/// The board alone, for a page: no caption, title or background.
///
/// Each cell has a group `<g data-pile="NAME" data-at="X Y">` with what stands on it.
pub(crate) fn bare_svg(game: &Game, position: &Position, marks: &Marks) -> String {
    svg::bare(&Scene::new(game, position, marks))
}

/// One piece, as it would look on the board.
pub(crate) fn piece_svg(game: &Game, position: &Position, piece: Piece) -> String {
    svg::piece(&Scene::new(game, position, &Marks::default()), piece)
}

/// The piece that stands for a player, if players have pieces.
pub(crate) fn emblem_of(game: &Game, position: &Position, player: PlayerId) -> Option<Piece> {
    Scene::new(game, position, &Marks::default()).emblem(player)
}

/// What [`panel`] draws, as data.
pub(crate) fn panel_of(game: &Game, position: &Position, marks: &Marks) -> Panel {
    Panel::of(&Scene::new(game, position, marks))
}

/// The colour of a player's pieces in an SVG, as `#rrggbb`.
pub(crate) fn player_colour(game: &Game, player: PlayerId) -> &'static str {
    Palette::new(&game.rules).player(player).fill
}

/// The colour of a player's pieces, for their name in other text.
pub(crate) fn player_style(game: &Game, player: PlayerId) -> anstyle::Style {
    Ink::Strong(Palette::new(&game.rules).player(player)).style()
}
