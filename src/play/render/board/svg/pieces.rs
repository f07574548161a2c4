//! The pieces on a board, and the marks over them.

use super::super::Label;
use super::super::canvas::width;
use super::super::face::Scene;
use super::super::landmarks::goals;
use super::super::palette::GREEN;
use super::plan::Plan;
use super::sheet::{Anchor, Sheet, Xy};
use super::{INK, legible};
use crate::model::bits::CellSet;
use crate::model::board::Shape;
use crate::model::position::{Choice, Piece};

const RADIUS: f64 = 0.37;
const PLAYABLE: &str = "#5fae76";

pub(super) fn draw(sheet: &mut Sheet, scene: &Scene, plan: &Plan) {
    let winning: Vec<Xy> = scene.marks.winning.iter().map(|cell| plan.centre(cell)).collect();
    if let Some((from, to)) = ends_of_line(&winning).filter(|_| scene.board().shape != Shape::Loose) {
        let overshoot = (to - from).unit() * 0.44;
        sheet.faded_line(&[from - overshoot, to + overshoot], INK, 0.13);
    } else {
        // Tints alone would be lost in black and white.
        winning.iter().for_each(|centre| sheet.ring(*centre, RADIUS + 0.06, INK, 0.045));
    }
    for cell in scene.board().all.iter() {
        let (centre, piece, name) = (plan.centre(cell), scene.piece(cell), scene.board().name(cell));
        match piece {
            Some(piece) if scene.is_struck(piece) => {
                sheet.text(centre, name, fitting(name), INK, Anchor::Middle);
                cross(sheet, centre, 0.26, legible(scene.symbols.hue(piece)), 0.04);
            }
            Some(piece) => draw_piece(sheet, scene, piece, centre, 1.0),
            None => {}
        }
        match (scene.label(cell), scene.marks.playable.contains(cell), piece) {
            (Some(Label { text, tone, .. }), ..) => {
                sheet.text(centre, text, fitting(text), legible(tone.hue()), Anchor::Emblem);
            }
            (None, true, Some(_)) => sheet.ring(centre, RADIUS + 0.07, GREEN.fill, 0.04),
            (None, true, None) => sheet.circle(centre, 0.07, PLAYABLE, None),
            (None, false, _) => {}
        }
    }
    if let Some(Choice::Move { from, to }) = scene.marks.last {
        arrow(sheet, plan.centre(from), plan.centre(to));
    }
}

/// Draws a piece at `scale` times its size on the board.
pub(super) fn draw_piece(sheet: &mut Sheet, scene: &Scene, piece: Piece, centre: Xy, scale: f64) {
    let (symbol, hue) = (scene.symbols.piece(piece), scene.symbols.hue(piece));
    let is_pencilled = !matches!(scene.board().shape, Shape::Tracks | Shape::Hexagons);
    if is_pencilled && symbol == "X" {
        cross(sheet, centre, 0.26 * scale, legible(hue), 0.11 * scale);
    } else if is_pencilled && symbol == "O" {
        sheet.ring(centre, 0.28 * scale, legible(hue), 0.11 * scale);
    } else {
        sheet.circle(centre, RADIUS * scale, hue.fill, Some(INK));
        // Black and white speak for themselves, even in print.
        let is_plain = |owner: usize| {
            let name = &scene.game.rules.players[owner].name;
            hue.is_called(name) && (hue.is_called("black") || hue.is_called("white"))
        };
        let emblem = if piece.owner.is_some_and(is_plain) { scene.symbols.kind(piece.kind) } else { symbol };
        if !emblem.is_empty() {
            let colour = if hue.is_light { INK } else { "#ffffff" };
            sheet.text(centre, emblem, fitting(emblem) * scale, colour, Anchor::Emblem);
        }
    }
}

fn cross(sheet: &mut Sheet, centre: Xy, reach: f64, colour: &str, thickness: f64) {
    for arm in [Xy(reach, reach), Xy(reach, -reach)] {
        sheet.line(&[centre - arm, centre + arm], colour, thickness);
    }
}

/// A bar in a player's colour along each side of the board that they have to reach.
pub(super) fn draw_goals(sheet: &mut Sheet, scene: &Scene, plan: &Plan) {
    let centres = |cells: CellSet| cells.iter().map(|cell| plan.centre(cell)).collect::<Vec<_>>();
    let board = centres(scene.board().all);
    for (player, goal) in goals(&scene.game.rules) {
        let Some((from, to)) = ends_of_line(&centres(goal)) else { continue };
        let across = (to - from).unit().normal();
        let is_outward = |way: &Xy| board.iter().all(|centre| (*centre - from).dot(*way) < 0.01);
        if let Some(way) = [across, across * -1.0].into_iter().find(is_outward) {
            sheet.line(&[from + way * 0.62, to + way * 0.62], legible(scene.symbols.player_hue(player)), 0.09);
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
