//! Straight lines and groups through given cells.

use super::{Board, Direction, Directions};
use crate::model::bits::{Cell, CellSet};

impl Board {
    /// The cells strictly between two on their one shortest straight line.
    pub(crate) fn between(&self, a: Cell, b: Cell, around: &Directions) -> CellSet {
        let mut paths: Vec<(usize, CellSet)> = around
            .iter()
            .filter_map(|way| {
                let length = self.ray(a, way).position(|cell| cell == b)?;
                Some((length, self.ray(a, way).take(length).collect()))
            })
            .collect();
        paths.sort_unstable();
        paths.dedup();
        match paths[..] {
            [(_, only)] => only,
            [(shortest, path), (next, _), ..] if shortest < next => path,
            _ => CellSet::EMPTY,
        }
    }

    /// The cell past each end of `line`, if it is a straight line of two cells or more.
    pub(crate) fn beyond(&self, line: &CellSet, around: &Directions) -> CellSet {
        let length = line.len();
        if length < 2 {
            return CellSet::EMPTY;
        }
        let ends = |ways: &Directions| -> Option<CellSet> {
            let runs = line.iter().flat_map(|start| ways.iter().map(move |way| (start, way)));
            let mut whole = runs
                .filter(|&(start, way)| {
                    self.ray(start, way).take_while(|cell| line.contains(*cell)).count() == length - 1
                })
                .peekable();
            whole.peek()?;
            Some(whole.filter_map(|(start, way)| self.ray(start, way).nth(length - 1)).collect())
        };
        ends(around).or_else(|| ends(&self.stretched_steps(line))).unwrap_or_default()
    }

    /// The step between the first two cells of a line, both ways, for lines made of leaps.
    fn stretched_steps(&self, line: &CellSet) -> Directions {
        let mut points = line.iter().filter_map(|cell| self.point(cell)).filter(|_| self.tracks.is_empty());
        let (Some(a), Some(b)) = (points.next(), points.next()) else {
            return Directions::default();
        };
        let step = Direction::Offset([(a.x, b.x), (a.y, b.y), (a.z, b.z)].map(|(a, b)| b as i64 - a as i64));
        [step.times(-1), step].into_iter().collect()
    }

    /// The cells of `within` that steps through `within` reach from a cell of `seeds` in it.
    pub(crate) fn group(&self, seeds: &CellSet, within: &CellSet, directions: &Directions) -> CellSet {
        let mut group = *seeds & *within;
        let mut fresh = group;
        while !fresh.is_empty() {
            fresh = (self.step(&fresh, directions) & *within) - group;
            group |= fresh;
        }
        group
    }
}
