//! A position as an SVG picture, fit to print. Lengths are in cells until they are written.
//!
//! Each cell has one shape that takes clicks, and carries the cell's name in `data-cell`.

mod caption;
mod figures;
mod grids;
mod lettering;
mod marks;
mod network;
mod pieces;
mod piles;
mod points;
mod sheet;
mod site;

use super::grooves::Grooves;
use super::palette::Hue;
use super::picture;
use super::scene::Scene;
use crate::model::board::Shape;
use crate::model::drawing::{Drawing, Xy};
use crate::model::position::Piece;
use sheet::Sheet;

const INK: &str = "#22252a";
const FAINT: &str = "#6b6f76";
const PAPER: &str = "#ffffff";
const BOARD: &str = "#f6efdf";
const SHADED: &str = "#d9c49a";
const LAST: &str = "#f7d774";
const ALTERED: &str = "#fbe8ac";
const WINNING: &str = "#9fdca8";
const HIGHLIGHT: &str = "#a9d3f5";
/// The characters that fit on a line of a picture's leftover cells.
const COLUMNS: usize = 60;

pub(super) fn document(scene: &Scene) -> String {
    let mut sheet = Sheet::default();
    board(&mut sheet, scene);
    caption::draw(&mut sheet, scene, typed_picture(scene).is_some());
    sheet.document(&scene.game.rules.title)
}

pub(super) fn bare(scene: &Scene) -> String {
    let mut sheet = Sheet::for_a_page();
    board(&mut sheet, scene);
    sheet.inset()
}

pub(super) fn piece(scene: &Scene, piece: Piece) -> String {
    let mut sheet = Sheet::default();
    sheet.reserve(0.48);
    pieces::icon(&mut sheet, scene, piece, Xy::default(), 1.0);
    sheet.inset()
}

/// The file's `picture`, if there is nothing better than to set it in type.
fn typed_picture<'a>(scene: &Scene<'a>) -> Option<&'a str> {
    scene.picture().filter(|_| scene.drawing().is_none())
}

fn board(sheet: &mut Sheet, scene: &Scene) {
    let board = scene.board();
    let sites = match (scene.drawing(), board.shape) {
        (Some(Drawing::Parts(parts)), _) => figures::draw(sheet, scene, parts),
        (Some(Drawing::Crossings), _) => grids::crossings(sheet, scene),
        _ if let Some(picture) = typed_picture(scene) => {
            lettering::draw(sheet, board, &picture::draw(scene, picture, COLUMNS));
            Vec::new()
        }
        _ if scene.is_idle() => Vec::new(),
        _ if let Some(grooves) = Grooves::of(scene) => grids::grooved(sheet, scene, grooves),
        (None, Shape::Grid | Shape::Stack | Shape::Torus) => grids::squares(sheet, scene),
        (None, Shape::Hexagons) => grids::hexagons(sheet, scene),
        (None, Shape::Tracks) => points::tracks(sheet, scene),
        (None, Shape::Loose) => points::loose(sheet, scene, board.all),
    };
    marks::under_the_pieces(sheet, scene, &sites);
    for site in &sites {
        sheet.pile(board.name(site.cell), site.centre, |sheet| piles::draw(sheet, scene, site));
    }
    marks::over_the_pieces(sheet, scene, &sites);
}

/// The colour in which a hue can be written on white.
fn legible(hue: &'static Hue) -> &'static str {
    if hue.is_light { INK } else { hue.fill }
}
