//! Builds each shape of board.

use super::{Board, Point, Shape, Track};
use crate::model::bits::Cell;

/// Columns and levels are named by letters.
pub(crate) const LONGEST_SIDE: usize = 26;

impl Board {
    /// The cells of a box that `keep` lets through.
    pub(crate) fn lattice(shape: Shape, [width, height, levels]: [usize; 3], keep: impl Fn(Point) -> bool) -> Self {
        let mut board = Self { shape, width, height, levels, ..Self::default() };
        for index in 0..width * height * levels {
            let point = Point { x: index % width, y: index / width % height, z: index / (width * height) };
            let name = board.name_at(point);
            board.points.push(point);
            board.by_point.push(Some(Cell::new(index)));
            board.add(name, keep(point));
        }
        board
    }

    fn name_at(&self, point: Point) -> String {
        let level = (self.shape == Shape::Stack).then(|| char::from(b'A' + point.z as u8));
        level.into_iter().chain([self.column_letter(point.x)]).chain((point.y + 1).to_string().chars()).collect()
    }

    pub(crate) fn column_letter(&self, x: usize) -> char {
        let letter = b'a' + x as u8;
        char::from(letter + u8::from(self.skips_i && letter >= b'i'))
    }

    /// `None` if the columns have no letters, or need all 26.
    pub(crate) fn skipping_i(&self) -> Option<Self> {
        if matches!(self.shape, Shape::Tracks | Shape::Loose) || self.width == LONGEST_SIDE {
            return None;
        }
        let board = Self { skips_i: true, ..self.clone() };
        Some(Self { names: self.points.iter().map(|point| board.name_at(*point)).collect(), ..board })
    }

    /// Cells with no neighbours. The names must differ in more than letter case.
    pub(crate) fn loose(names: Vec<String>) -> Self {
        let mut board = Self::default();
        names.into_iter().for_each(|name| board.add(name, true));
        board
    }

    /// Points on tracks, which give each point as its index in `names`.
    pub(crate) fn of_tracks(names: Vec<String>, tracks: Vec<Track>) -> Self {
        let points: Option<Vec<Point>> = names.iter().map(|name| point_named(name)).collect();
        let mut board = Self { shape: Shape::Tracks, tracks, ..Self::loose(names) };
        if let Some(points) = points {
            board.width = points.iter().map(|point| point.x + 1).max().unwrap_or(0);
            board.height = points.iter().map(|point| point.y + 1).max().unwrap_or(0);
            board.levels = 1;
            board.by_point = vec![None; board.width * board.height];
            for (index, point) in points.iter().enumerate() {
                board.by_point[point.x + board.width * point.y] = Some(Cell::new(index));
            }
            board.points = points;
        }
        board
    }

    fn add(&mut self, name: String, on_board: bool) {
        let cell = Cell::new(self.names.len());
        if on_board {
            self.all.insert(cell);
            self.by_lower_case_name.insert(name.to_lowercase(), cell);
        }
        self.names.push(name);
    }
}

/// The coordinates that a name such as `c3` stands for.
fn point_named(name: &str) -> Option<Point> {
    let (letter, digits) = name.split_at_checked(1)?;
    let letter = letter.bytes().next().filter(u8::is_ascii_alphabetic)?.to_ascii_lowercase();
    let row =
        digits.parse::<usize>().ok().filter(|row| (1..=LONGEST_SIDE).contains(row) && !digits.starts_with('0'))?;
    Some(Point { x: usize::from(letter - b'a'), y: row - 1, z: 0 })
}
