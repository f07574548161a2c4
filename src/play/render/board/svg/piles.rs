//! All that stands on one cell: a piece, a pile of them, or seeds.

use std::iter::repeat_n;

use super::super::scene::Scene;
use super::pieces::{self, RADIUS, writing_on};
use super::sheet::{Paint, Sheet};
use super::site::Site;
use super::{INK, PAPER, legible};
use crate::model::drawing::Xy;
use crate::model::position::Piece;

const MOST_SEEDS: u64 = 48;
const SEED: &str = "#7a5230";
/// In degrees. Seeds that are each turned by this from the last lie evenly, as in a sunflower.
const GOLDEN_ANGLE: f64 = 137.507_764;
/// Of a stack, so many pieces are seen.
const MOST_STACKED: usize = 4;

pub(super) fn draw(sheet: &mut Sheet, scene: &Scene, site: &Site) {
    let Some(top) = scene.piece(site.cell) else { return };
    let Site { centre, scale, .. } = *site;
    match site.spine {
        _ if scene.is_struck(top) => {
            sheet.emblem(centre, &scene.cell_name(site.cell), 0.36 * scale, 0.7 * scale, INK);
            pieces::strike(sheet, centre, 0.36 * scale, legible(scene.palette.piece(top)));
        }
        _ if scene.has_seeds() => seeds(sheet, site, scene.height(site.cell)),
        Some(spine) if scene.game.rules.piles => in_a_row(sheet, scene, site, spine),
        _ if scene.height(site.cell) > 1 => stacked(sheet, scene, site),
        _ => pieces::draw(sheet, scene, top, centre, scale),
    }
}

fn seeds(sheet: &mut Sheet, site: &Site, count: u64) {
    let shown = count.min(MOST_SEEDS);
    // Many seeds are drawn smaller, to stay in their pit.
    let spacing = site.scale * f64::min(0.11, 0.34 / (shown as f64).sqrt());
    for seed in (0..shown).map(|seed| seed as f64) {
        let distance = if shown == 1 { 0.0 } else { spacing * (seed + 0.5).sqrt() };
        sheet.circle(site.centre + Xy::bearing(seed * GOLDEN_ANGLE) * distance, spacing * 0.7, Paint::filled(SEED));
    }
    badge(sheet, site, count);
}

/// The topmost pieces of a pile, from the lowest of them.
fn topmost(scene: &Scene, site: &Site, most: usize) -> Vec<Piece> {
    let runs = scene.pile(site.cell).into_iter().rev();
    let mut pieces: Vec<Piece> = runs.flat_map(|(piece, count)| repeat_n(piece, count as usize)).take(most).collect();
    pieces.reverse();
    pieces
}

fn in_a_row(sheet: &mut Sheet, scene: &Scene, site: &Site, (base, tip): (Xy, Xy)) {
    let step = (tip - base).unit() * (2.0 * RADIUS * site.scale + 0.02);
    let row = topmost(scene, site, ((tip - base).length() / step.length()).max(1.0) as usize);
    for (place, piece) in row.iter().enumerate() {
        let (centre, height) = (base + step * (place as f64 + 0.52), scene.height(site.cell));
        if place + 1 == row.len() && height > row.len() as u64 {
            let hue = scene.palette.piece(*piece);
            sheet.circle(centre, RADIUS * site.scale, Paint::filled(hue.fill).edged(INK));
            sheet.emblem(centre, &height.to_string(), 0.4 * site.scale, 0.65 * site.scale, writing_on(hue));
        } else {
            pieces::draw(sheet, scene, *piece, centre, site.scale);
        }
    }
}

/// Each piece a little above the one that it covers.
fn stacked(sheet: &mut Sheet, scene: &Scene, site: &Site) {
    let stack = topmost(scene, site, MOST_STACKED);
    let (scale, rise) = (site.scale * 0.88, Xy(0.0, -0.085 * site.scale));
    for (level, piece) in stack.iter().enumerate() {
        let centre = site.centre + rise * (level as f64 - (stack.len() - 1) as f64 / 2.0);
        let is_top = level + 1 == stack.len();
        let colour = if is_top { PAPER } else { scene.palette.piece(*piece).fill };
        sheet.circle(centre, RADIUS * scale, Paint::filled(colour).edged(INK));
        if is_top {
            pieces::draw(sheet, scene, *piece, centre, scale);
        }
    }
    badge(sheet, site, scene.height(site.cell));
}

/// A count, at the lower right of a cell.
fn badge(sheet: &mut Sheet, site: &Site, count: u64) {
    let (corner, scale) = (site.centre + Xy(0.32, 0.32) * site.scale, site.scale.min(1.3));
    sheet.circle(corner, 0.17 * scale, Paint::filled(PAPER).edged(INK));
    sheet.emblem(corner, &count.to_string(), 0.24 * scale, 0.3 * scale, INK);
}
