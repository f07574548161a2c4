//! A position as an SVG picture, fit to print. Lengths are in cells until they are written.

mod lettering;
mod network;
mod pieces;
mod plan;
mod sheet;

use super::face::Scene;
use super::palette::Hue;
use super::panel::Panel;
use super::picture;
use crate::model::position::Piece;
use plan::Plan;
use sheet::{Anchor, Sheet, Xy};

const INK: &str = "#22252a";
const FAINT: &str = "#6b6f76";
const BOARD: &str = "#f6efdf";
const LAST: &str = "#f7d774";
const WINNING: &str = "#9fdca8";
const HIGHLIGHT: &str = "#a9d3f5";
/// The characters that fit on a line of a picture's leftover cells.
const COLUMNS: usize = 60;

pub(super) fn draw(scene: &Scene) -> String {
    let mut sheet = Sheet::default();
    match &scene.game.rules.picture {
        Some(picture) => lettering::draw(&mut sheet, &picture::draw(scene, picture, COLUMNS)),
        None if scene.is_idle() => {}
        None => {
            let plan = Plan::draw(&mut sheet, scene);
            pieces::draw_goals(&mut sheet, scene, &plan);
            pieces::draw(&mut sheet, scene, &plan);
        }
    }
    caption(&mut sheet, scene);
    sheet.document(&scene.game.rules.title)
}

/// The colour in which a hue can be written on white.
fn legible(hue: &'static Hue) -> &'static str {
    if hue.is_light { INK } else { hue.fill }
}

/// The panel as lines of text, each after the pieces that it is about.
fn caption(sheet: &mut Sheet, scene: &Scene) {
    const SIZE: f64 = 0.32;
    const LEADING: f64 = 0.54;
    const SCALE: f64 = 0.6;
    let (panel, rules) = (Panel::of(scene), &scene.game.rules);
    let Xy(left, mut y) = sheet.bottom_left();
    let mut line = |pieces: &[Piece], text: &str| {
        y += LEADING;
        for (place, piece) in pieces.iter().enumerate() {
            pieces::draw_piece(sheet, scene, *piece, Xy(left + (place as f64 + 0.45) * LEADING, y), SCALE);
        }
        sheet.text(Xy(left + pieces.len() as f64 * LEADING + 0.05, y), text, SIZE, INK, Anchor::Start);
    };
    let is_typed = rules.picture.is_some();
    for player in 0..panel.headings.len() {
        let piece = scene.usual_kind().filter(|_| !is_typed).map(|kind| Piece { owner: Some(player), kind });
        let name = if is_typed { panel.headings[player].clone() } else { scene.name(player) };
        let summary = panel.summary(player);
        line(piece.as_slice(), &if summary.is_empty() { name } else { format!("{name}: {summary}") });
    }
    for (kind, key) in &panel.keys {
        let owners = 0..if rules.kinds[*kind].shared { 1 } else { rules.seats };
        let pieces: Vec<Piece> = owners.map(|player| scene.game.layout.new_piece(player, *kind)).collect();
        if is_typed { line(&[], key) } else { line(&pieces, &rules.kinds[*kind].name) }
    }
    panel.vars.iter().for_each(|var| line(&[], var));
}
