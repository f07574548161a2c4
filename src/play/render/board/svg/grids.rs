//! Empty boards of squares and hexagons, with their coordinates.

use super::super::grooves::Grooves;
use super::super::landmarks::tile_size;
use super::super::lattice::{WRAPS, hexagon_coordinates, level_letter};
use super::super::scene::Scene;
use super::sheet::{Anchor, Paint, Sheet};
use super::site::{Site, ground};
use super::{BOARD, FAINT, INK};
use crate::model::bits::Cell;
use crate::model::board::{Board, Point, Shape};
use crate::model::drawing::{Outline, Xy};

pub(super) const COORDINATE: f64 = 0.3;
/// Levels and loose cells wrap at about this many cells.
pub(super) const PAGE: usize = 20;
/// From one row of hexagons to the next: half the square root of 3.
const RISE: f64 = 0.866_025_4;
const BETWEEN_LEVELS: f64 = 1.1;
const HALF_A_CELL: Xy = Xy(0.5, 0.5);
const GROOVE: f64 = 0.3;
const WOOD: &str = "#ecd9ac";
const WALL: &str = "#5b3d22";

pub(super) fn sites(board: &Board, place: impl Fn(Point) -> Xy) -> Vec<Site> {
    board.all.iter().map(|cell| Site::at(cell, place(board.point(cell).unwrap_or_default()))).collect()
}

pub(super) fn squares(sheet: &mut Sheet, scene: &Scene) -> Vec<Site> {
    let board = scene.board();
    let sites = sites(board, |point| square_centre(board, point));
    for site in &sites {
        let square = Outline::rectangle(site.centre, HALF_A_CELL);
        if scene.has_seeds() {
            sheet.shape(&square, Paint::filled(WOOD).edged(WOOD));
            ground(sheet, scene, site.cell, &Outline::Circle(site.centre, 0.45), Paint::filled(BOARD).edged(FAINT));
        } else {
            ground(sheet, scene, site.cell, &square, Paint::filled(BOARD).edged(FAINT));
        }
    }
    for (index, cells) in scene.game.rules.numbered.iter().enumerate() {
        if let Some(point) = cells.single().and_then(|cell| board.point(cell)) {
            let corner = square_centre(board, point) - Xy(0.47, 0.39);
            sheet.text(corner, &(index + 1).to_string(), 0.17, INK, Anchor::Start);
        }
    }
    let (across, down) = tile_size(&scene.game.rules).unwrap_or((board.width, board.height));
    for z in (0..board.levels).filter(|_| board.holes.is_empty() && board.shape != Shape::Torus) {
        for x in (0..board.width).step_by(across) {
            for y in (0..board.height).step_by(down) {
                let [a, b] =
                    [(x, y), (x + across - 1, y + down - 1)].map(|(x, y)| square_centre(board, Point { x, y, z }));
                sheet.shape(&around(a, b, 0.5), Paint::pen(INK, 0.06));
            }
        }
    }
    surroundings(sheet, board);
    sites
}

/// Lines through the cells, as on a board for stones.
pub(super) fn crossings(sheet: &mut Sheet, scene: &Scene) -> Vec<Site> {
    let board = scene.board();
    let sites = sites(board, |point| square_centre(board, point));
    for site in &sites {
        let square = Outline::rectangle(site.centre, HALF_A_CELL);
        ground(sheet, scene, site.cell, &square, Paint::filled(WOOD).edged(WOOD));
    }
    for site in &sites {
        let Point { x, y, z } = board.point(site.cell).unwrap_or_default();
        for (dx, dy) in [(1, 0), (0, 1)].into_iter().filter(|(dx, dy)| at(board, x + dx, y + dy, z).is_some()) {
            sheet.line(site.centre, site.centre + Xy(dx as f64, -(dy as f64)), Paint::default().edged(INK));
        }
    }
    surroundings(sheet, board);
    sites
}

fn at(board: &Board, x: usize, y: usize, z: usize) -> Option<Cell> {
    board.at(x as i64, y as i64, z as i64)
}

/// Draws the walls too, so only the squares are left as sites for pieces.
pub(super) fn grooved(sheet: &mut Sheet, scene: &Scene, grooves: Grooves) -> Vec<Site> {
    let board = scene.board();
    let pitch = (1.0 + GROOVE) / 2.0;
    let place = |x: usize, y: usize| Xy(x as f64, -(y as f64)) * pitch;
    let reach = |index: usize| if grooves.is_narrow(index) { GROOVE / 2.0 } else { 0.5 };
    let rim = around(place(0, 0), place(board.width - 1, board.height - 1), reach(0) + 0.12);
    sheet.shape(&rim, Paint::filled(WOOD).stroked(INK, 0.04));
    let mut squares = Vec::new();
    for (x, y) in (0..board.height).flat_map(|y| (0..board.width).map(move |x| (x, y))) {
        let (centre, outline) = (place(x, y), Outline::rectangle(place(x, y), Xy(reach(x), reach(y))));
        match (at(board, x, y, 0), grooves.is_narrow(x), grooves.is_narrow(y)) {
            (Some(cell), false, false) => {
                ground(sheet, scene, cell, &outline, Paint::filled(BOARD).edged(FAINT));
                squares.push(Site::at(cell, centre));
            }
            (Some(cell), ..) => ground(sheet, scene, cell, &outline, Paint::default()),
            (None, true, true) => sheet.circle(centre, 0.1, Paint::filled(INK)),
            (None, ..) => {}
        }
    }
    let is_wall = |point: &Point| at(board, point.x, point.y, 0).is_some_and(|cell| scene.piece(cell).is_some());
    for cell in board.all.iter() {
        let Some(Point { x, y, .. }) = board.point(cell) else { continue };
        // The wall that was just laid is thinner, so that its tint shows round it.
        let thickness = if scene.changes.to.contains(cell) { 0.13 } else { 0.22 };
        let way = match (grooves.is_narrow(x), grooves.is_narrow(y)) {
            (false, false) => continue,
            (false, true) => Xy(0.42, 0.0),
            (true, false) => Xy(0.0, 0.42),
            (true, true) if [x.wrapping_sub(1), x + 1].iter().all(|&x| is_wall(&Point { x, y, z: 0 })) => Xy(0.3, 0.0),
            (true, true) if [y.wrapping_sub(1), y + 1].iter().all(|&y| is_wall(&Point { x, y, z: 0 })) => Xy(0.0, 0.3),
            (true, true) => Xy::default(),
        };
        let (centre, pen) = (place(x, y), Paint::pen(WALL, thickness));
        sheet.pile(board.name(cell), centre, |sheet| {
            if scene.piece(cell).is_some() {
                sheet.line(centre - way, centre + way, pen);
            }
        });
    }
    coordinates(sheet, board, &place, reach(0) + 0.45);
    squares
}

pub(super) fn hexagons(sheet: &mut Sheet, scene: &Scene) -> Vec<Site> {
    let board = scene.board();
    let centre = |x: i64, y: i64| Xy(x as f64 + y as f64 / 2.0, -y as f64 * RISE);
    let sites = sites(board, |point| centre(point.x as i64, point.y as i64));
    for site in &sites {
        let corners = (0..6).map(|corner| site.centre + Xy::bearing(60.0 * f64::from(corner)) * (RISE * 2.0 / 3.0));
        ground(sheet, scene, site.cell, &Outline::Polygon(corners.collect()), Paint::filled(BOARD).edged(FAINT));
    }
    for (x, y, name) in hexagon_coordinates(board) {
        sheet.text(centre(x, y), &name, COORDINATE, FAINT, Anchor::Middle);
    }
    sites
}

/// The coordinates of each level of squares, and its letter or the sign that it wraps.
fn surroundings(sheet: &mut Sheet, board: &Board) {
    for z in 0..board.levels {
        let at = |x, y| square_centre(board, Point { x, y, z });
        let (top_left, bottom_right) = (at(0, board.height - 1), at(board.width - 1, 0));
        let heading = Xy((top_left.0 + bottom_right.0) / 2.0, top_left.1 - 0.87);
        coordinates(sheet, board, &at, 0.82);
        if board.shape == Shape::Stack {
            sheet.text(heading, &level_letter(z), 0.38, INK, Anchor::Emblem);
        } else if board.shape == Shape::Torus {
            sheet.shape(&around(top_left, bottom_right, 0.58), Paint::pen(INK, 0.04).dashed());
            sheet.text(heading, WRAPS, COORDINATE, FAINT, Anchor::Middle);
        }
    }
}

pub(super) fn coordinates(sheet: &mut Sheet, board: &Board, at: &dyn Fn(usize, usize) -> Xy, distance: f64) {
    for x in 0..board.width {
        let letter = board.column_letter(x).to_string();
        sheet.text(at(x, 0) + Xy(0.0, distance), &letter, COORDINATE, FAINT, Anchor::Middle);
    }
    for y in 0..board.height {
        sheet.text(at(0, y) - Xy(distance, 0.0), &(y + 1).to_string(), COORDINATE, FAINT, Anchor::Middle);
    }
}

/// The rectangle that lies `reach` outside two opposite corners.
fn around(a: Xy, b: Xy, reach: f64) -> Outline {
    Outline::rectangle(a.towards(b, 0.5), Xy((a.0 - b.0).abs() / 2.0 + reach, (a.1 - b.1).abs() / 2.0 + reach))
}

pub(super) fn square_centre(board: &Board, point: Point) -> Xy {
    let square = (board.levels * board.height / board.width).isqrt();
    let bands = board.levels.div_ceil((PAGE / (board.width + 1)).max(square).max(1));
    let in_a_band = board.levels.div_ceil(bands);
    let (place, band) = ((point.z % in_a_band) as f64, (point.z / in_a_band) as f64);
    let corner = Xy(place * (board.width as f64 + BETWEEN_LEVELS), band * (board.height as f64 + BETWEEN_LEVELS + 0.4));
    corner + Xy(point.x as f64, (board.height - 1 - point.y) as f64)
}
