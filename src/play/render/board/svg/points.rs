//! Empty boards of tracks, and of cells that have no place of their own.

use super::super::scene::Scene;
use super::super::tracks::{passes_a_point, stretches};
use super::grids::{self, COORDINATE, PAGE, square_centre};
use super::sheet::{Anchor, Paint, Sheet};
use super::site::{Site, ground};
use super::{BOARD, FAINT, INK, network};
use crate::model::bits::CellSet;
use crate::model::board::{Board, Point};
use crate::model::drawing::{Outline, Xy};

pub(super) const TRACK: f64 = 0.045;
pub(super) const DOT: f64 = 0.1;
/// From the middle of a point to its name.
pub(super) const CLEARANCE: f64 = 0.52;

pub(super) fn tracks(sheet: &mut Sheet, scene: &Scene) -> Vec<Site> {
    let board = scene.board();
    // Far enough apart for the lines to show between two pieces.
    let spacing = if board.width.max(board.height) <= 5 { 1.6 } else { 1.15 };
    let place = |point: Point| square_centre(board, point) * spacing;
    let sites = if board.width > 0 {
        grids::sites(board, place)
    } else {
        let places = network::arrange(board, name_room(scene, board.all) + 0.6);
        board.all.iter().map(|cell| Site::at(cell, places[cell.index()])).collect()
    };
    sites.iter().for_each(|site| ground(sheet, scene, site.cell, &Outline::Point(site.centre), Paint::default()));
    let lines = track_lines(board, &sites, true);
    lines.iter().for_each(|line| sheet.shape(line, Paint::pen(INK, TRACK)));
    let edges: Vec<(Xy, Xy)> = lines.iter().flat_map(Outline::edges).collect();
    for site in &sites {
        sheet.circle(site.centre, DOT, Paint::filled(INK));
        if board.width == 0 {
            let side = clear_side(site.centre, &edges);
            sheet.beside(site.centre, side, CLEARANCE, &scene.cell_name(site.cell), COORDINATE, FAINT);
        }
    }
    grids::coordinates(sheet, board, &|x, y| place(Point { x, y, z: 0 }), 0.8);
    sites
}

/// A line for each stretch whose ends have sites. One that `bows` goes round the points that it does not stop at.
pub(super) fn track_lines(board: &Board, sites: &[Site], bows: bool) -> Vec<Outline> {
    let mut centres = vec![None; board.span()];
    sites.iter().for_each(|site| centres[site.cell.index()] = Some(site.centre));
    let stretches = board.tracks.iter().flat_map(|track| stretches(board, track));
    let lines = stretches.filter_map(|(a, b)| {
        let (from, to) = centres[a.index()].zip(centres[b.index()])?;
        let (bow, steps) = if bows && passes_a_point(board, a, b) { (2.4, 16) } else { (0.0, 1) };
        let place = |share: f64| from.towards(to, share) + (to - from).unit().normal() * (bow * share * (1.0 - share));
        Some(Outline::Line((0..=steps).map(|step| place(f64::from(step) / f64::from(steps))).collect()))
    });
    lines.collect()
}

/// The side of a point on which its name is farthest from every line.
pub(super) fn clear_side(point: Xy, edges: &[(Xy, Xy)]) -> Xy {
    let near: Vec<_> = edges.iter().filter(|edge| point.distance_to(**edge) < 1.5).collect();
    let crowding = |side: &Xy| {
        let clearance = near.iter().map(|edge| (point + *side * 0.7).distance_to(**edge)).fold(0.6, f64::min);
        (-20.0 * clearance) as i64
    };
    let sides = [180, 0, 90, 270, 135, 225, 45, 315].map(|degrees| Xy::bearing(degrees.into()));
    sides.into_iter().min_by_key(crowding).unwrap_or_default()
}

/// Rows of circles, each over its name, below all that is drawn so far.
pub(super) fn loose(sheet: &mut Sheet, scene: &Scene, cells: CellSet) -> Vec<Site> {
    let (room, count) = (name_room(scene, cells), cells.len().max(1));
    let in_a_row = count.div_ceil(count.div_ceil((PAGE / 2).max(count.isqrt())));
    let first = Xy(sheet.bounds().0.0 + 0.5, sheet.bounds().1.1 + 0.8);
    let site = |(at, cell)| Site::at(cell, first + Xy((at % in_a_row) as f64 * room, (at / in_a_row) as f64 * 1.55));
    let sites: Vec<Site> = cells.iter().enumerate().map(site).collect();
    for site in &sites {
        ground(sheet, scene, site.cell, &Outline::Circle(site.centre, 0.48), Paint::filled(BOARD).edged(FAINT));
        sheet.beside(site.centre, Xy(0.0, 1.0), CLEARANCE + 0.03, &scene.cell_name(site.cell), COORDINATE, FAINT);
    }
    sites
}

/// The room that a cell needs with its name under it.
fn name_room(scene: &Scene, cells: CellSet) -> f64 {
    cells.iter().map(|cell| Anchor::Middle.length(&scene.cell_name(cell), COORDINATE) + 0.2).fold(1.2, f64::max)
}
