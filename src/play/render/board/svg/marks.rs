//! What is pointed out on a board. Tints alone would be lost in black and white, so each mark has a shape too.

use super::super::Label;
use super::super::landmarks::goals;
use super::super::palette::{GREEN, RED};
use super::super::scene::Scene;
use super::pieces::{RADIUS, cross};
use super::sheet::{Paint, Sheet};
use super::site::Site;
use super::{FAINT, INK, PAPER, legible};
use crate::model::bits::CellSet;
use crate::model::board::Shape;
use crate::model::drawing::{Drawing, Outline, Xy};
use crate::model::position::Choice;

const PLAYABLE: &str = "#5fae76";

fn among(sites: &[Site], cells: CellSet) -> impl Iterator<Item = &Site> {
    sites.iter().filter(move |site| cells.contains(site.cell))
}

fn centres(sites: &[Site], cells: CellSet) -> Vec<Xy> {
    among(sites, cells).map(|site| site.centre).collect()
}

fn has_own_figures(scene: &Scene) -> bool {
    matches!(scene.drawing(), Some(Drawing::Parts(_)))
}

pub(super) fn under_the_pieces(sheet: &mut Sheet, scene: &Scene, sites: &[Site]) {
    if scene.shading.players().next().is_none() {
        sides_to_join(sheet, scene, sites);
    }
    let has_order = scene.board().shape != Shape::Loose && !has_own_figures(scene);
    if let Some((from, to)) = ends_of_line(&centres(sites, scene.marks.winning)).filter(|_| has_order) {
        let overshoot = (to - from).unit() * 0.44;
        sheet.line(from - overshoot, to + overshoot, Paint::pen(INK, 0.13).faded());
    } else {
        among(sites, scene.marks.winning).for_each(|site| ring(sheet, site, Paint::pen(INK, 0.045)));
    }
}

pub(super) fn over_the_pieces(sheet: &mut Sheet, scene: &Scene, sites: &[Site]) {
    for site in sites {
        let is_empty = scene.piece(site.cell).is_none();
        change(sheet, scene, site, is_empty);
        if let Some(Label { text, tone, .. }) = scene.label(site.cell) {
            sheet.emblem(site.centre, text, 0.4 * site.scale, 0.85 * site.scale, legible(tone.hue()));
        } else if !scene.marks.playable.contains(site.cell) || scene.changes.captured.contains(site.cell) && is_empty {
        } else if is_empty && (site.spine.is_some() || !has_own_figures(scene)) {
            sheet.circle(site.centre, 0.07, Paint::filled(PLAYABLE));
        } else if site.spine.is_none() {
            // A dot would hide the piece, or the cell's name.
            ring(sheet, site, Paint::pen(GREEN.fill, 0.04));
        }
    }
    let (from, to) = (centres(sites, scene.changes.from), centres(sites, scene.changes.to));
    if !from.is_empty() && !to.is_empty() && !matches!(scene.marks.last, Some(Choice::Sow { .. })) {
        arrow(sheet, Xy::mean(&from), Xy::mean(&to), if to.len() == 1 { RADIUS } else { 0.0 });
    }
}

/// What the last move did here, besides going from one cell to another.
fn change(sheet: &mut Sheet, scene: &Scene, site: &Site, is_empty: bool) {
    let (changes, cell, scale) = (&scene.changes, site.cell, site.scale);
    let corner = site.centre + Xy(0.33, -0.33) * scale;
    let before = scene.marks.before.as_deref().map(|before| scene.game.layout.height(before, cell));
    let gain = before.and_then(|before| scene.height(cell).checked_sub(before)).filter(|gain| *gain > 0);
    if changes.captured.contains(cell) {
        let (centre, scale) = if is_empty && !has_own_figures(scene) { (site.centre, scale) } else { (corner, 0.5) };
        sheet.circle(centre, 0.28 * scale, Paint::filled(PAPER).edged(FAINT));
        cross(sheet, centre, 0.11 * scale, Paint::pen(RED.fill, 0.045));
    } else if let Some(gain) = gain.filter(|_| scene.has_seeds()) {
        sheet.emblem(site.centre + Xy(0.0, -0.36) * scale, &format!("+{gain}"), 0.24, scale, RED.fill);
    } else if (changes.altered.contains(cell) || changes.vacated.contains(cell)) && site.spine.is_none() {
        ring(sheet, site, Paint::pen(FAINT, 0.03).dashed());
    }
}

fn ring(sheet: &mut Sheet, site: &Site, pen: Paint) {
    sheet.circle(site.centre, RADIUS * site.scale + 0.07, pen);
}

/// A bar in a player's colour along each side of the board that they have to reach.
fn sides_to_join(sheet: &mut Sheet, scene: &Scene, sites: &[Site]) {
    for (player, goal) in goals(&scene.game.rules) {
        let Some((from, to)) = ends_of_line(&centres(sites, goal)) else { continue };
        let across = (to - from).unit().normal();
        let is_outward = |way: &Xy| sites.iter().all(|site| (site.centre - from).dot(*way) < 0.01);
        if let Some(way) = [across, across * -1.0].into_iter().find(is_outward) {
            sheet.line(from + way * 0.62, to + way * 0.62, Paint::pen(legible(scene.palette.player(player)), 0.09));
        }
    }
}

/// Stops `short` of its end. A pale edge keeps it in sight on dark pieces.
fn arrow(sheet: &mut Sheet, from: Xy, to: Xy, short: f64) {
    if (to - from).length() < 0.8 {
        return;
    }
    let way = (to - from).unit();
    let tip = to - way * short;
    let (base, wing, shaft) = (tip - way * 0.26, way.normal() * 0.15, way.normal() * 0.036);
    let corners = vec![tip, base + wing, base + shaft, from + shaft, from - shaft, base - shaft, base - wing];
    sheet.shape(&Outline::Polygon(corners), Paint::filled(INK).edged(PAPER));
}

/// The two ends, if there are several places and they lie evenly along one straight line.
fn ends_of_line(places: &[Xy]) -> Option<(Xy, Xy)> {
    let mut places = places.to_vec();
    places.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let step = *places.get(1)? - places[0];
    let is_even = places.windows(2).all(|pair| (pair[1] - pair[0] - step).length() < 0.01);
    is_even.then(|| (places[0], places[places.len() - 1]))
}
