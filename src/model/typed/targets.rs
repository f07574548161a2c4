//! Numbers for the sets of cells that moves name, so that a move stays one word.

use std::sync::{Arc, PoisonError, RwLock};

use foldhash::HashMap;

use crate::model::bits::{Cell, CellSet, MOST_CELLS};

/// What a move has as `from` or `to`: a cell by its own number, or a set of several by its number in [`Targets`].
///
/// Sets are numbered as they are met, so the order of two targets means nothing and need not repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Target(u32);

impl Target {
    pub(crate) const BITS: u32 = 21;

    pub(crate) const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub(crate) const fn of(cell: Cell) -> Self {
        Self::new(cell.index())
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// `None` for a set of several.
    pub(crate) fn cell(self) -> Option<Cell> {
        (self.index() < MOST_CELLS).then(|| Cell::new(self.index()))
    }
}

/// Interns the sets of one game, for all its machines and threads.
#[derive(Debug, Default)]
pub(crate) struct Targets(RwLock<Interned>);

/// Sets are kept without the empty words at their end.
#[derive(Debug, Default)]
struct Interned {
    sets: Vec<Arc<[u64]>>,
    numbers: HashMap<Arc<[u64]>, Target>,
}

impl Targets {
    pub(crate) const MOST: usize = 2_000_000;

    /// The target for a set that is not empty. `None` if it would pass the limit.
    pub(crate) fn intern(&self, cells: &CellSet) -> Option<Target> {
        if let Some(cell) = cells.single() {
            return Some(Target::of(cell));
        }
        let words = &cells.words()[..cells.words().iter().rposition(|word| *word != 0).map_or(0, |last| last + 1)];
        if let Some(known) = self.0.read().unwrap_or_else(PoisonError::into_inner).numbers.get(words) {
            return Some(*known);
        }
        let Interned { sets, numbers } = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
        (sets.len() < Self::MOST).then(|| {
            *numbers.entry(words.into()).or_insert_with_key(|set| {
                sets.push(Arc::clone(set));
                Target::new(MOST_CELLS + sets.len() - 1)
            })
        })
    }

    pub(crate) fn cells(&self, target: Target) -> CellSet {
        let interned = || self.0.read().unwrap_or_else(PoisonError::into_inner);
        target.cell().map_or_else(|| CellSet::from_words(&interned().sets[target.index() - MOST_CELLS]), CellSet::of)
    }
}
