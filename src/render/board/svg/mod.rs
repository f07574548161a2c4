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
use plan::Plan;
use sheet::{Anchor, Sheet, Xy};

const INK: &str = "#22252a";
const FAINT: &str = "#6b6f76";
const BOARD: &str = "#f6efdf";
const LAST: &str = "#f7d774";
const WINNING: &str = "#9fdca8";
const HIGHLIGHT: &str = "#a9d3f5";
/// The characters that fit on a line of a picture's leftover cells, or of the notes.
const COLUMNS: usize = 60;

pub(super) fn draw(scene: &Scene) -> String {
    let mut sheet = Sheet::default();
    match &scene.game.rules.picture {
        Some(picture) => lettering::draw(&mut sheet, &picture::draw(scene, picture, COLUMNS)),
        None if scene.is_idle() => {}
        None => {
            let plan = Plan::draw(&mut sheet, scene);
            pieces::draw(&mut sheet, scene, &plan);
        }
    }
    caption(&mut sheet, &Panel::of(scene));
    sheet.document(&scene.game.rules.title)
}

/// The colour in which a hue can be written on white.
fn legible(hue: &'static Hue) -> &'static str {
    if hue.is_light { INK } else { hue.fill }
}

fn caption(sheet: &mut Sheet, panel: &Panel) {
    const SIZE: f64 = 0.32;
    const LEADING: f64 = 0.48;
    let Xy(left, mut y) = sheet.bottom_left();
    y += 0.15;
    let mut line = |sheet: &mut Sheet, indent: f64, text: &str| {
        y += LEADING;
        sheet.text(Xy(left + indent, y), text, SIZE, INK, Anchor::Start);
        y
    };
    for (player, (name, hue)) in panel.players.iter().enumerate() {
        let summary = panel.summary(player);
        let y = line(sheet, 0.45, &if summary.is_empty() { name.clone() } else { format!("{name}: {summary}") });
        sheet.circle(Xy(left + 0.17, y), 0.15, hue.fill, Some(INK));
    }
    for notes in panel.notes.chunks(3) {
        line(sheet, 0.0, &notes.join(", "));
    }
}
