//! The families that a board's shape decides. `None` means that one would pass the limit on members.

use std::collections::HashSet;

use super::{Board, Directions, Point, Shape};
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
