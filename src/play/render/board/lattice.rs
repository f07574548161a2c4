//! Boards of squares and of hexagons, as text.

use super::canvas::{Canvas, Ink};
use super::face::Vacancy;
use super::landmarks::tile_size;
use super::scene::Scene;
use crate::model::board::{Board, Directions, Point, Shape};

/// Larger boards are too tall with a box round every cell.
const MOST_BOXED: usize = 8;
const BETWEEN_LEVELS: usize = 2;
pub(super) const WRAPS: &str = "The edges wrap round.";

pub(super) fn level_letter(level: usize) -> String {
    char::from(b'A' + level as u8).to_string()
}

/// The columns taken by the row numbers and the space after them.
pub(super) fn margin(board: &Board) -> usize {
    board.height.to_string().len() + 1
}

/// How one level of squares is spaced.
#[derive(Clone, Copy)]
struct Spacing {
    /// Lines are ruled round every so many columns and rows.
    tile: (usize, usize),
    /// The columns of one cell with its marks.
    room: usize,
    /// From one cell to the next: less than `room` where neighbours share the place of a mark.
    pitch: usize,
}

impl Spacing {
    /// The line before a column, or the place where its cell begins less one.
    fn left_of(self, column: usize) -> usize {
        column * self.pitch + column / self.tile.0 * (1 + self.room - self.pitch)
    }

    /// The same for the rows, counted from the top.
    fn top_of(self, row: usize) -> usize {
        row + row / self.tile.1
    }

    fn is_boxed(self) -> bool {
        self.tile == (1, 1)
    }

    fn levels_in(self, board: &Board, columns: usize) -> usize {
        (columns + BETWEEN_LEVELS).saturating_sub(margin(board)) / (self.left_of(board.width) + 1 + BETWEEN_LEVELS)
    }
}

pub(super) fn squares(scene: &Scene, columns: usize) -> Canvas {
    let board = scene.board();
    let room = scene.widest(board.all) + 2;
    let tiles = tile_size(&scene.game.rules);
    let open = Spacing { tile: tiles.unwrap_or((board.width, board.height)), room, pitch: room };
    let boxed = Spacing { tile: (1, 1), ..open };
    let is_small = tiles.is_none() && board.height <= MOST_BOXED && board.width <= 2 * MOST_BOXED;
    let spacing = if is_small && !has_walled_hole(board) && boxed.levels_in(board, columns) >= board.levels {
        boxed
    } else if open.levels_in(board, columns) > 0 {
        open
    } else {
        Spacing { pitch: room - 1, ..open }
    };

    let bands = board.levels.div_ceil(spacing.levels_in(board, columns).max(1));
    let levels: Vec<usize> = (0..board.levels).collect();
    let mut canvas = Canvas::default();
    for band in levels.chunks(board.levels.div_ceil(bands)) {
        canvas.append(side_by_side(scene, spacing, band));
    }
    if board.shape == Shape::Torus {
        canvas.write(margin(board), canvas.height(), WRAPS, Ink::Faint);
    }
    canvas
}

/// Whether the boxes of its neighbours would make some hole look like a cell.
fn has_walled_hole(board: &Board) -> bool {
    let walls = Directions::offsets([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]]);
    board.holes.iter().any(|hole| walls.iter().all(|way| board.neighbour(hole, way).is_some()))
}

fn side_by_side(scene: &Scene, spacing: Spacing, levels: &[usize]) -> Canvas {
    let board = scene.board();
    let (across, down) = (spacing.left_of(board.width) + 1, spacing.top_of(board.height) + 1);
    let is_tall = board.height > MOST_BOXED;
    let top = usize::from(board.shape == Shape::Stack) + usize::from(is_tall);
    let row_at = |y: usize| top + spacing.top_of(board.height - 1 - y) + 1;
    let mut canvas = Canvas::default();
    for y in 0..board.height {
        canvas.write_before(margin(board) - 1, row_at(y), &(y + 1).to_string(), Ink::Faint);
    }
    for (place, &z) in levels.iter().enumerate() {
        let left = margin(board) + place * (across + BETWEEN_LEVELS);
        let column_at = |x: usize| left + spacing.left_of(x) + 1;
        if board.shape == Shape::Stack {
            canvas.centre(left, across, 0, &level_letter(z), Ink::Plain);
        }
        rule_tiles(&mut canvas, board, spacing, (left, top), z);
        for x in 0..board.width {
            for y in is_tall.then(|| top - 1).into_iter().chain([top + down]) {
                canvas.centre(column_at(x), spacing.room, y, &board.column_letter(x).to_string(), Ink::Faint);
            }
            for (y, cell) in (0..board.height).filter_map(|y| Some((y, board.at(x as i64, y as i64, z as i64)?))) {
                // Where there are holes, a dot tells an empty cell from the space beside it.
                let vacancy = if spacing.is_boxed() && board.holes.is_empty() { Vacancy::Blank } else { Vacancy::Dot };
                scene.face(cell, vacancy).draw(&mut canvas, column_at(x), spacing.room, row_at(y));
            }
        }
    }
    canvas
}

fn rule_tiles(canvas: &mut Canvas, board: &Board, spacing: Spacing, (left, top): (usize, usize), z: usize) {
    for x in (0..board.width).step_by(spacing.tile.0) {
        for row in (0..board.height).step_by(spacing.tile.1) {
            let [x0, x1] = [x, x + spacing.tile.0].map(|x| left + spacing.left_of(x));
            let [y0, y1] = [row, row + spacing.tile.1].map(|row| top + spacing.top_of(row));
            if spacing.is_boxed() && board.at(x as i64, (board.height - 1 - row) as i64, z as i64).is_none() {
                continue;
            }
            canvas.frame((x0, y0), (x1, y1));
        }
    }
}

/// Where the coordinates of a board of hexagons stand: each in the place of a cell just off the board.
pub(super) fn hexagon_coordinates(board: &Board) -> Vec<(i64, i64, String)> {
    let outline: Vec<Point> = (board.all | board.holes).iter().filter_map(|cell| board.point(cell)).collect();
    let has_flat_base = outline.iter().filter(|point| point.y == 0).count() == board.width;
    let rows = (0..board.height).filter_map(|y| {
        let first = outline.iter().filter(|point| point.y == y).map(|point| point.x).min()?;
        Some((first as i64 - 1, y as i64, (y + 1).to_string()))
    });
    let columns = (0..board.width).filter_map(|x| {
        let last = outline.iter().filter(|point| point.x == x).map(|point| point.y).max()?;
        Some((x as i64, if has_flat_base { -1 } else { last as i64 + 1 }, board.column_letter(x).to_string()))
    });
    rows.chain(columns).collect()
}

/// Each row stands half a cell to the right of the one below.
pub(super) fn hexagons(scene: &Scene, columns: usize) -> Canvas {
    let board = scene.board();
    let room = scene.widest(board.all) + 2;
    let coordinates = hexagon_coordinates(board);
    let cells = || board.all.iter().filter_map(|cell| Some((cell, board.point(cell)?)));
    let places =
        || coordinates.iter().map(|(x, y, _)| (*x, *y)).chain(cells().map(|(_, at)| (at.x as i64, at.y as i64)));
    let first = places().map(|(x, y)| 2 * x + y).min().unwrap_or(0);
    let top = places().map(|(_, y)| y).max().unwrap_or(0);
    let halves = |x: i64, y: i64| (2 * x + y - first) as usize;
    let widest = places().map(|(x, y)| halves(x, y)).max().unwrap_or(0);
    let half = if widest * room.div_ceil(2) + room <= columns { room.div_ceil(2) } else { room / 2 };

    let mut canvas = Canvas::default();
    for (x, y, name) in &coordinates {
        let end = halves(*x, *y) * half + room.div_ceil(2);
        canvas.write_before(end, (top - y) as usize, name, Ink::Faint);
        // A stroke beside each letter shows the way that its column leans.
        if half > 1 && name.starts_with(char::is_alphabetic) {
            canvas.write(if *y < 0 { end } else { end - 2 }, (top - y) as usize, "╱", Ink::Faint);
        }
    }
    for (cell, point) in cells() {
        let (x, y) = (point.x as i64, point.y as i64);
        scene.face(cell, Vacancy::Dot).draw(&mut canvas, halves(x, y) * half, room, (top - y) as usize);
    }
    canvas
}
