//! Boards: their cells, names and neighbours.

mod direction;
mod families;
mod lines;
mod route;
mod shapes;

use std::collections::HashMap;

use crate::model::bits::{Cell, CellSet};
pub(crate) use direction::{Direction, Directions, Facing};
pub(crate) use route::Route;
pub(crate) use shapes::LONGEST_SIDE;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    Grid,
    /// A grid with levels, even if only one.
    Stack,
    Torus,
    /// `hex`, `hexagon` and `triangle`.
    Hexagons,
    Tracks,
    #[default]
    Loose,
}

/// Column, row and level, each from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Point {
    pub(crate) x: usize,
    pub(crate) y: usize,
    pub(crate) z: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Track {
    /// A ring lists its first point once.
    pub(crate) points: Vec<Cell>,
    pub(crate) is_ring: bool,
}

impl Track {
    /// The point so many steps on from the one at index `here`.
    fn point_after(&self, here: usize, steps: i64) -> Option<Cell> {
        let (here, length) = (here as i64, self.points.len() as i64);
        let there = if self.is_ring { (here + steps.rem_euclid(length)) % length } else { here.saturating_add(steps) };
        self.points.get(usize::try_from(there).ok()?).copied()
    }
}

/// On all but `Tracks` and `Loose` boards, cells are numbered along rows, then levels, holes included.
#[derive(Clone, Debug, Default)]
pub(crate) struct Board {
    pub(crate) shape: Shape,
    /// The size of the box round the cells; all 0 if they have no coordinates.
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) levels: usize,
    /// Every cell, without the holes.
    pub(crate) all: CellSet,
    /// The cells cut out by `without`.
    pub(crate) holes: CellSet,
    pub(crate) tracks: Vec<Track>,
    /// Whether columns are shown without the letter I. [`Self::find`] still takes the true names.
    skips_i: bool,
    names: Vec<String>,
    by_lower_case_name: HashMap<String, Cell>,
    points: Vec<Point>,
    by_point: Vec<Option<Cell>>,
}

impl Board {
    /// One more than the highest cell number.
    pub(crate) fn span(&self) -> usize {
        self.names.len()
    }

    pub(crate) fn name(&self, cell: Cell) -> &str {
        &self.names[cell.index()]
    }

    /// The cell or hole of that name, in any letter case.
    pub(crate) fn find(&self, name: &str) -> Option<Cell> {
        self.by_lower_case_name.get(&name.to_lowercase()).copied()
    }

    pub(crate) fn point(&self, cell: Cell) -> Option<Point> {
        self.points.get(cell.index()).copied()
    }

    /// The cell at these coordinates from 0, unless they are off the board or a hole.
    pub(crate) fn at(&self, x: i64, y: i64, z: i64) -> Option<Cell> {
        let inside = |value: i64, size: usize| usize::try_from(value).ok().filter(|value| *value < size);
        let (x, y, z) = (inside(x, self.width)?, inside(y, self.height)?, inside(z, self.levels)?);
        self.by_point[x + self.width * (y + self.height * z)].filter(|cell| self.all.contains(*cell))
    }

    /// The cells whose coordinates pass a test.
    pub(crate) fn cells_where(&self, test: impl Fn(Point) -> bool) -> CellSet {
        self.all.iter().filter(|cell| self.point(*cell).is_some_and(&test)).collect()
    }

    pub(crate) fn cut_out(&mut self, holes: CellSet) {
        self.holes = holes & self.all;
        self.all = self.all - holes;
    }
}
