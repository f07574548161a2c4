//! A cell's place on the page, and the ground that is painted there.

use super::super::scene::Scene;
use super::sheet::{Paint, Sheet};
use super::{ALTERED, HIGHLIGHT, LAST, SHADED, WINNING, legible};
use crate::model::bits::Cell;
use crate::model::drawing::{Outline, Xy};
use crate::model::typed::PlayerId;

/// Where a cell's pieces and marks go.
pub(super) struct Site {
    pub(super) cell: Cell,
    pub(super) centre: Xy,
    /// The size of its pieces, as a share of the usual one.
    pub(super) scale: f64,
    /// The two ends of a line along which a pile is laid out.
    pub(super) spine: Option<(Xy, Xy)>,
}

impl Site {
    pub(super) fn at(cell: Cell, centre: Xy) -> Self {
        Self { cell, centre, scale: 1.0, spine: None }
    }
}

/// Draws a cell's own shape. Its shading and marks take the place of the fill that `paint` has.
pub(super) fn ground(sheet: &mut Sheet, scene: &Scene, cell: Cell, outline: &Outline, paint: Paint) {
    let shade = scene.shading.plain.contains(cell).then_some(SHADED);
    sheet.cell(scene.board().name(cell), outline, paint.refilled(tint(scene, cell).or(shade)));
    scene.shading.owners(cell).for_each(|player| hatch(sheet, scene, outline, player));
}

/// Each player's lines slant their own way, so that they can be told apart in black and white.
pub(super) fn hatch(sheet: &mut Sheet, scene: &Scene, outline: &Outline, player: PlayerId) {
    let (hue, degrees) = (scene.palette.player(player), [45, 135, 0, 90][player % 4]);
    let colour = if hue.is_called("white") { legible(hue) } else { hue.fill };
    let hatching = sheet.hatching(colour, degrees, if player < 4 { 7 } else { 4 });
    sheet.shape(outline, Paint::filled(&*hatching));
}

/// The colour behind a marked cell.
pub(super) fn tint(scene: &Scene, cell: Cell) -> Option<&'static str> {
    let (marks, changes) = (scene.marks, &scene.changes);
    let in_order = [
        (&marks.highlighted, HIGHLIGHT),
        (&changes.from, LAST),
        (&changes.to, LAST),
        (&marks.winning, WINNING),
        (&changes.altered, ALTERED),
        (&changes.vacated, ALTERED),
        (&changes.captured, ALTERED),
    ];
    in_order.into_iter().find_map(|(cells, colour)| cells.contains(cell).then_some(colour))
}
