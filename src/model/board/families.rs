//! The families that a board's shape decides. `None` means that one would pass the limit on members.

use std::collections::HashSet;

use super::{Board, Direction, Directions, Point, Shape};
use crate::model::bits::{Cell, CellSet, Family};

impl Board {
    pub(crate) fn lines(&self, length: i64, directions: &Directions) -> Option<Family> {
        let length = usize::try_from(length).unwrap_or(0);
        if length <= 1 {
            return Some(self.all.iter().filter(|_| length == 1).map(CellSet::of).collect());
        }
        let mut lines = HashSet::new();
        for start in self.all.iter() {
            for way in directions.iter() {
                let rest = || self.ray(start, way).take(length - 1);
                if rest().count() == length - 1 {
                    lines.insert(rest().chain([start]).collect::<CellSet>());
                }
            }
            if lines.len() > Family::MOST_MEMBERS {
                return None;
            }
        }
        Some(lines.into_iter().collect())
    }

    /// The rows, the columns or the levels.
    pub(crate) fn slices(&self, coordinate: fn(Point) -> usize) -> Family {
        let longest = self.width.max(self.height).max(self.levels);
        (0..longest).map(|at| self.cells_where(|point| coordinate(point) == at)).collect()
    }

    /// Every whole rectangle of this size; on a torus, those that wrap too.
    pub(crate) fn blocks(&self, width: i64, height: i64) -> Family {
        let wraps = self.shape == Shape::Torus;
        self.all.iter().filter_map(|corner| self.rectangle(self.point(corner)?, width, height, wraps)).collect()
    }

    /// The whole rectangles among those that tile the board from its first cell.
    pub(crate) fn tiles(&self, width: i64, height: i64) -> Family {
        let aligned = |at: usize, size: i64| size > 0 && at as i64 % size == 0;
        let corners = self.all.iter().filter_map(|cell| self.point(cell));
        corners
            .filter(|corner| aligned(corner.x, width) && aligned(corner.y, height))
            .filter_map(|corner| self.rectangle(corner, width, height, false))
            .collect()
    }

    fn rectangle(&self, corner: Point, width: i64, height: i64, wraps: bool) -> Option<CellSet> {
        if !(1..=self.width as i64).contains(&width) || !(1..=self.height as i64).contains(&height) {
            return None;
        }
        let along =
            |start: usize, by: i64, size: usize| (start as i64 + by) % if wraps { size as i64 } else { i64::MAX };
        (0..width * height)
            .map(|at| {
                self.at(
                    along(corner.x, at % width, self.width),
                    along(corner.y, at / width, self.height),
                    corner.z as i64,
                )
            })
            .collect()
    }

    /// Every copy of a set that lies wholly on the board: moved, turned and mirrored.
    pub(crate) fn shapes(&self, set: &CellSet) -> Family {
        let coordinates =
            |cell: Cell| self.point(cell).map(|point| [point.x, point.y, point.z].map(|part| part as i64));
        let points: Vec<[i64; 3]> = set.iter().filter_map(coordinates).collect();
        let offsets = points.iter().map(|point| [0, 1, 2].map(|axis| point[axis] - points[0][axis]));
        let mut copies = HashSet::new();
        for turn in self.turns() {
            let turned: Vec<Direction> = offsets.clone().map(|offset| Direction::Offset(turn(offset))).collect();
            let copy_at =
                |cell: Cell| turned.iter().map(|offset| self.neighbour(cell, offset)).collect::<Option<CellSet>>();
            copies.extend(self.all.iter().filter_map(copy_at).filter(|copy| copy.len() == points.len()));
        }
        copies.into_iter().collect()
    }

    /// The ways to turn and mirror an offset on this sort of board.
    fn turns(&self) -> impl Iterator<Item = impl Fn([i64; 3]) -> [i64; 3] + use<>> + use<> {
        let shape = self.shape;
        let orders = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];
        let signs = (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { 1 } else { -1 }));
        let all = signs.flat_map(move |signs: [i64; 3]| orders.map(|order: [usize; 3]| (order, signs)));
        let fitting = all.filter(move |(order, signs)| match shape {
            Shape::Stack => true,
            Shape::Hexagons => *signs == [signs[0]; 3],
            Shape::Grid | Shape::Torus | Shape::Tracks | Shape::Loose => order[2] == 2 && signs[2] == 1,
        });
        fitting.map(move |(order, signs)| {
            move |[x, y, z]: [i64; 3]| {
                // Hexagons turn in cube coordinates, whose third is minus the sum of the other two.
                let is_cube = shape == Shape::Hexagons;
                let parts = [x, y, if is_cube { -x - y } else { z }];
                let [x, y, z] = [0, 1, 2].map(|axis| signs[axis] * parts[order[axis]]);
                [x, y, if is_cube { 0 } else { z }]
            }
        })
    }

    /// Every choice of `size` cells from `set`.
    pub(crate) fn subsets(set: &CellSet, size: i64) -> Option<Family> {
        let cells: Vec<Cell> = set.iter().collect();
        let Some(size) = usize::try_from(size).ok().filter(|size| (1..=cells.len()).contains(size)) else {
            return Some(Family::default());
        };
        // Choosing the few to leave out is the same work as choosing the few to keep.
        let few = size.min(cells.len() - size);
        let within_limit = |count: usize| (count <= Family::MOST_MEMBERS).then_some(count);
        (0..few).try_fold(1, |count, taken| within_limit(count * (cells.len() - taken) / (taken + 1)))?;
        let mut chosen = vec![(CellSet::EMPTY, 0)];
        for left in (0..few).rev() {
            let extend = |(so_far, next): (CellSet, usize)| {
                let cells = &cells;
                (next..cells.len() - left).map(move |at| (so_far | CellSet::of(cells[at]), at + 1))
            };
            chosen = chosen.into_iter().flat_map(extend).collect();
        }
        Some(chosen.into_iter().map(|(picked, _)| if few == size { picked } else { *set - picked }).collect())
    }
}
