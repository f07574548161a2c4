//! The symmetries that keep the root of a game that only fills cells.

use super::Filling;
use crate::model::bits::{Cell, CellSet, Wide};
use crate::search::symmetry::Symmetries;

/// So many symmetries are applied side by side.
const LANES: usize = 8;

/// For each run of symmetries and each cell's number, its images. The last run is filled up with repeats.
pub(in super::super) struct Mirrors<const W: usize> {
    count: usize,
    images: Vec<Vec<[Wide<W>; LANES]>>,
}

impl<const W: usize> Mirrors<W> {
    pub(in super::super) fn new(filling: &Filling, symmetries: &Symmetries) -> Self {
        let Filling { game, root, cells, .. } = filling;
        let numbered = |map: &Vec<Cell>| -> Option<Vec<usize>> {
            let is_kept = |set: CellSet| set.iter().all(|cell| set.contains(map[cell.index()]));
            (0..game.layout.sets).all(|set| is_kept(game.layout.set(root, set * game.layout.width))).then_some(())?;
            cells.iter().map(|cell| cells.iter().position(|other| *other == map[cell.index()])).collect()
        };
        let maps: Vec<_> = symmetries.maps().iter().filter_map(numbered).collect();
        let of_run = |run: &[Vec<usize>]| {
            (0..cells.len()).map(|cell| std::array::from_fn(|at| Wide::of(run[at % run.len()][cell]))).collect()
        };
        Self { count: maps.len(), images: maps.chunks(LANES).map(of_run).collect() }
    }

    /// Counts the one that moves nothing.
    pub(in super::super) fn count(&self) -> usize {
        self.count
    }

    /// The least image of two sets of numbers, which stands for them all.
    pub(in super::super) fn least(&self, sets: [Wide<W>; 2]) -> [[u64; W]; 2] {
        let mut least = sets.map(|set| set.0);
        for run in &self.images {
            let [firsts, seconds] = sets.map(|set| {
                set.fold([Wide::EMPTY; LANES], |all, cell| std::array::from_fn(|at| all[at] | run[cell][at]))
            });
            for (first, second) in firsts.iter().zip(seconds) {
                if first.0 <= least[0] {
                    least = least.min([first.0, second.0]);
                }
            }
        }
        least
    }
}
