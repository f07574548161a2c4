//! The pieces on a board, and the marks over them.

use super::super::canvas::width;
use super::super::face::Scene;
use super::super::palette::GREEN;
use super::plan::Plan;
use super::sheet::{Anchor, Sheet, Xy};
use super::{INK, legible};
use crate::bits::Cell;
use crate::board::Shape;
use crate::position::{Choice, Piece};

const RADIUS: f64 = 0.37;

pub(super) fn draw(sheet: &mut Sheet, scene: &Scene, plan: &Plan) {
    for cell in scene.board().all.iter() {
        let (centre, piece) = (plan.centre(cell), scene.piece(cell));
        if let Some(piece) = piece {
            draw_piece(sheet, scene, cell, piece, centre);
        }
        if let Some(label) = scene.label(cell) {
            sheet.text(centre, &label.text, fitting(&label.text), legible(label.tone.hue()), Anchor::Emblem);
        } else if scene.marks.playable.contains(cell) {
            sheet.ring(centre, if piece.is_some() { RADIUS + 0.07 } else { 0.13 }, GREEN.fill, 0.04);
        }
    }
    if let Some(Choice::Move { from, to }) = scene.marks.last {
        arrow(sheet, plan.centre(from), plan.centre(to));
    }
    let winning: Vec<Xy> = scene.marks.winning.iter().map(|cell| plan.centre(cell)).collect();
    if let Some((from, to)) = ends_of_line(&winning).filter(|_| scene.board().shape != Shape::Loose) {
        let overshoot = (to - from).unit() * 0.3;
        sheet.faded_line(&[from - overshoot, to + overshoot], INK, 0.09);
    } else {
        // Tints alone would be lost in black and white.
        winning.iter().for_each(|centre| sheet.ring(*centre, RADIUS + 0.06, INK, 0.045));
    }
}

fn draw_piece(sheet: &mut Sheet, scene: &Scene, cell: Cell, piece: Piece, centre: Xy) {
    let (symbol, hue) = (scene.symbols.piece(piece), scene.symbols.hue(piece));
    let is_pencilled = !matches!(scene.board().shape, Shape::Tracks | Shape::Hexagons);
    let is_struck = scene.is_struck(piece);
    if is_struck {
        let name = scene.board().name(cell);
        sheet.text(centre, name, fitting(name), INK, Anchor::Middle);
    }
    if is_struck || is_pencilled && symbol == "X" {
        for arm in [Xy(0.26, 0.26), Xy(0.26, -0.26)] {
            sheet.line(&[centre - arm, centre + arm], legible(hue), if is_struck { 0.04 } else { 0.11 });
        }
    } else if is_pencilled && symbol == "O" {
        sheet.ring(centre, 0.28, legible(hue), 0.11);
    } else {
        sheet.circle(centre, RADIUS, hue.fill, Some(INK));
        // Black and white speak for themselves, even in print.
        let is_plain = |owner: usize| {
            let name = &scene.game.rules.players[owner].name;
            hue.is_called(name) && (hue.is_called("black") || hue.is_called("white"))
        };
        let emblem = if piece.owner.is_some_and(is_plain) { scene.symbols.kind(piece.kind) } else { symbol };
        if !emblem.is_empty() {
            sheet.text(centre, emblem, fitting(emblem), if hue.is_light { INK } else { "#ffffff" }, Anchor::Emblem);
        }
    }
}

/// The size at which text fits on a piece.
fn fitting(text: &str) -> f64 {
    (0.85 / width(text).max(1) as f64).min(0.4)
}

fn arrow(sheet: &mut Sheet, from: Xy, to: Xy) {
    let way = (to - from).unit();
    let tip = to - way * RADIUS;
    let (base, wing) = (tip - way * 0.24, way.normal() * 0.13);
    sheet.line(&[from, base], INK, 0.05);
    sheet.polygon(&[tip, base + wing, base - wing], INK, None);
}

/// The two ends, if there are several places and they lie evenly along one straight line.
fn ends_of_line(places: &[Xy]) -> Option<(Xy, Xy)> {
    let mut places = places.to_vec();
    places.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let step = *places.get(1)? - places[0];
    let is_even = places.windows(2).all(|pair| (pair[1] - pair[0] - step).length() < 0.01);
    is_even.then(|| (places[0], places[places.len() - 1]))
}
