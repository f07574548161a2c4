//! Where each cell lies on the page, and the empty board with its coordinates.

use super::super::canvas::width;
use super::super::face::Scene;
use super::super::landmarks::tile_size;
use super::super::lattice::{WRAPS, hexagon_coordinates, level_letter};
use super::super::tracks::{passes_a_point, stretches};
use super::sheet::{ADVANCE, Anchor, Sheet, Xy};
use super::{BOARD, FAINT, HIGHLIGHT, INK, LAST, WINNING, network};
use crate::model::bits::Cell;
use crate::model::board::{Board, Point, Shape};
use crate::model::position::Choice;

const COORDINATE: f64 = 0.3;
/// From one row of hexagons to the next: half the square root of 3.
const RISE: f64 = 0.866_025_4;
const BETWEEN_LEVELS: f64 = 1.1;
/// Levels and loose cells wrap at about this many cells.
const PAGE: usize = 20;

/// The centre of each cell.
pub(super) struct Plan(Vec<Xy>);

impl Plan {
    pub(super) fn centre(&self, cell: Cell) -> Xy {
        self.0[cell.index()]
    }

    pub(super) fn draw(sheet: &mut Sheet, scene: &Scene) -> Self {
        let board = scene.board();
        let by_point = |place: &dyn Fn(Point) -> Xy| {
            Self((0..board.span()).map(|cell| place(board.point(Cell::new(cell)).unwrap_or_default())).collect())
        };
        let plan = match board.shape {
            Shape::Hexagons => by_point(&|point| hexagon_centre(point.x as i64, point.y as i64)),
            Shape::Loose => Self(in_rows(board)),
            Shape::Tracks if board.width == 0 => Self(network::arrange(board, name_room(board) + 0.6)),
            Shape::Tracks => by_point(&|point| square_centre(board, point) * track_spacing(board)),
            Shape::Grid | Shape::Stack | Shape::Torus => by_point(&|point| square_centre(board, point)),
        };
        match board.shape {
            Shape::Hexagons => plan.hexagons(sheet, scene),
            Shape::Loose | Shape::Tracks => plan.points(sheet, scene),
            Shape::Grid | Shape::Stack | Shape::Torus => plan.squares(sheet, scene),
        }
        plan
    }

    fn squares(&self, sheet: &mut Sheet, scene: &Scene) {
        let board = scene.board();
        for cell in board.all.iter() {
            let corners = rectangle(self.centre(cell), self.centre(cell), 0.5);
            sheet.polygon(&corners[..4], tint(scene, cell).unwrap_or(BOARD), Some(FAINT));
        }
        let (across, down) = tile_size(&scene.game.rules).unwrap_or((board.width, board.height));
        for z in 0..board.levels {
            let at = |x, y| square_centre(board, Point { x, y, z });
            let corners =
                (0..board.width).step_by(across).flat_map(|x| (0..board.height).step_by(down).map(move |y| (x, y)));
            for (x, y) in corners.filter(|_| board.holes.is_empty() && board.shape != Shape::Torus) {
                sheet.line(&rectangle(at(x, y + down - 1), at(x + across - 1, y), 0.5), INK, 0.06);
            }
            let (top_left, bottom_right) = (at(0, board.height - 1), at(board.width - 1, 0));
            let middle = (top_left.0 + bottom_right.0) / 2.0;
            coordinates(sheet, board, &at, 0.82);
            if board.shape == Shape::Stack {
                sheet.text(Xy(middle, top_left.1 - 0.85), &level_letter(z), 0.38, INK, Anchor::Emblem);
            } else if board.shape == Shape::Torus {
                sheet.dashed_line(&rectangle(top_left, bottom_right, 0.58), INK, 0.04);
                sheet.text(Xy(middle, top_left.1 - 0.9), WRAPS, COORDINATE, FAINT, Anchor::Middle);
            }
        }
    }

    fn hexagons(&self, sheet: &mut Sheet, scene: &Scene) {
        let (third, board) = (RISE / 3.0, scene.board());
        let corners = [(0.0, -2.0), (0.5, -1.0), (0.5, 1.0), (0.0, 2.0), (-0.5, 1.0), (-0.5, -1.0)];
        for cell in board.all.iter() {
            let corners = corners.map(|(x, y)| self.centre(cell) + Xy(x, y * third));
            sheet.polygon(&corners, tint(scene, cell).unwrap_or(BOARD), Some(FAINT));
        }
        for (x, y, name) in hexagon_coordinates(board) {
            sheet.text(hexagon_centre(x, y), &name, COORDINATE, FAINT, Anchor::Middle);
        }
    }

    fn points(&self, sheet: &mut Sheet, scene: &Scene) {
        let board = scene.board();
        for cell in board.all.iter() {
            match (tint(scene, cell), board.shape) {
                (tint, Shape::Loose) => sheet.circle(self.centre(cell), 0.48, tint.unwrap_or(BOARD), Some(FAINT)),
                (Some(tint), _) => sheet.circle(self.centre(cell), 0.49, tint, None),
                (None, _) => {}
            }
        }
        for (a, b) in board.tracks.iter().flat_map(|track| stretches(board, track)) {
            let (from, to) = (self.centre(a), self.centre(b));
            // A stretch bows round the points that it does not stop at.
            let bow = (to - from).unit().normal() * if passes_a_point(board, a, b) { 2.4 } else { 0.0 };
            let steps = if bow == Xy::default() { 1 } else { 16 };
            let along = (0..=steps).map(|step| f64::from(step) / f64::from(steps));
            sheet.line(&along.map(|t| from + (to - from) * t + bow * (t * (1.0 - t))).collect::<Vec<_>>(), INK, 0.045);
        }
        for cell in board.all.iter() {
            if board.shape == Shape::Tracks {
                sheet.circle(self.centre(cell), 0.1, INK, None);
            }
            if board.width == 0 {
                let place = self.centre(cell) + self.clear_side(board, cell);
                sheet.text(place, board.name(cell), COORDINATE, FAINT, Anchor::Middle);
            }
        }
        coordinates(sheet, board, &|x, y| square_centre(board, Point { x, y, z: 0 }) * track_spacing(board), 0.8);
    }

    /// Where a point's name stands, seen from the point: as far as can be from the tracks that leave it.
    fn clear_side(&self, board: &Board, cell: Cell) -> Xy {
        let through = board.tracks.iter().filter(|track| track.points.contains(&cell));
        let ends = through.flat_map(|track| stretches(board, track)).flat_map(|(a, b)| [(a, b), (b, a)]);
        let ways: Vec<Xy> =
            ends.filter(|(a, _)| *a == cell).map(|(a, b)| (self.centre(b) - self.centre(a)).unit()).collect();
        let crowding =
            |side: &Xy| (ways.iter().map(|way| 2.0 - (*way - *side).length()).fold(0.0, f64::max) * 20.0) as i64;
        let sides = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)];
        let side =
            sides.map(|(x, y)| Xy(x.into(), y.into()).unit()).into_iter().min_by_key(crowding).unwrap_or_default();
        Xy(side.0 * (0.55 + width(board.name(cell)) as f64 * COORDINATE * ADVANCE / 2.0), side.1 * 0.7)
    }
}

/// The colour behind a marked cell.
fn tint(scene: &Scene, cell: Cell) -> Option<&'static str> {
    let marks = scene.marks;
    let moved = [Choice::from, Choice::to].map(|end| marks.last.and_then(end));
    [
        (marks.highlighted.contains(cell), HIGHLIGHT),
        (moved.contains(&Some(cell)), LAST),
        (marks.winning.contains(cell), WINNING),
    ]
    .into_iter()
    .find_map(|(applies, colour)| applies.then_some(colour))
}

fn coordinates(sheet: &mut Sheet, board: &Board, at: &dyn Fn(usize, usize) -> Xy, distance: f64) {
    for x in 0..board.width {
        sheet.text(
            at(x, 0) + Xy(0.0, distance),
            &board.column_letter(x).to_string(),
            COORDINATE,
            FAINT,
            Anchor::Middle,
        );
    }
    for y in 0..board.height {
        sheet.text(at(0, y) - Xy(distance, 0.0), &(y + 1).to_string(), COORDINATE, FAINT, Anchor::Middle);
    }
}

/// The closed outline that lies `reach` outside two corners.
fn rectangle(top_left: Xy, bottom_right: Xy, reach: f64) -> [Xy; 5] {
    let (a, b) = (top_left - Xy(reach, reach), bottom_right + Xy(reach, reach));
    [a, Xy(b.0, a.1), b, Xy(a.0, b.1), a]
}

fn square_centre(board: &Board, point: Point) -> Xy {
    let square = (board.levels * board.height / board.width).isqrt();
    let bands = board.levels.div_ceil((PAGE / (board.width + 1)).max(square).max(1));
    let in_a_band = board.levels.div_ceil(bands);
    let (place, band) = ((point.z % in_a_band) as f64, (point.z / in_a_band) as f64);
    let corner = Xy(place * (board.width as f64 + BETWEEN_LEVELS), band * (board.height as f64 + BETWEEN_LEVELS + 0.4));
    corner + Xy(point.x as f64, (board.height - 1 - point.y) as f64)
}

fn hexagon_centre(x: i64, y: i64) -> Xy {
    Xy(x as f64 + y as f64 / 2.0, -y as f64 * RISE)
}

/// Far enough apart for the lines to show between two pieces.
fn track_spacing(board: &Board) -> f64 {
    if board.width.max(board.height) <= 5 { 1.6 } else { 1.15 }
}

/// The room that a cell needs with its name under it.
fn name_room(board: &Board) -> f64 {
    let longest = board.all.iter().map(|cell| width(board.name(cell))).max().unwrap_or(0);
    (longest as f64 * COORDINATE * ADVANCE + 0.2).max(1.2)
}

fn in_rows(board: &Board) -> Vec<Xy> {
    let (room, count) = (name_room(board), board.span().max(1));
    let in_a_row = count.div_ceil(count.div_ceil((PAGE / 2).max(count.isqrt())));
    (0..count).map(|at| Xy((at % in_a_row) as f64 * room, (at / in_a_row) as f64 * 1.55)).collect()
}
