//! Sets that are made during play: the members of families, and the sets that moves name.

use crate::model::bits::{CellSet, Family, MOST_CELLS, Wide};
use crate::model::position::Cause;
use crate::model::typed::{Target, Targets};

/// The families that the plan builds, by their numbers.
#[derive(Default)]
pub(super) struct Lists<const W: usize>(Vec<Vec<Wide<W>>>);

impl<const W: usize> Lists<W> {
    pub(super) fn begin(&mut self, list: usize) {
        self.0.resize_with(self.0.len().max(list + 1), Vec::new);
        self.0[list].clear();
    }

    #[inline]
    pub(super) fn append(&mut self, list: usize, member: Wide<W>) {
        self.0[list].push(member);
    }

    /// Makes the members distinct, and says how much work that was.
    #[inline(never)]
    pub(super) fn end(&mut self, list: usize) -> Result<u64, Cause> {
        let members = &mut self.0[list];
        let work = members.len() * (members.len() + 1).ilog2() as usize;
        members.sort_unstable_by_key(|member| member.0);
        members.dedup();
        if members.len() > Family::MOST_MEMBERS { Err(Cause::TooManyMembers) } else { Ok(work as u64) }
    }

    #[inline]
    pub(super) fn members(&self, list: usize) -> &[Wide<W>] {
        &self.0[list]
    }
}

const CACHE_BITS: u32 = 12;

/// Direct-mapped caches in front of the game's [`Targets`], which all threads share behind a lock.
#[derive(Default)]
pub(super) struct TargetCache<const W: usize> {
    by_cells: Vec<(Wide<W>, usize)>,
    by_number: Vec<(Wide<W>, usize)>,
}

impl<const W: usize> TargetCache<W> {
    #[inline(always)]
    pub(super) fn number(&mut self, cells: Wide<W>, targets: &Targets) -> Result<usize, Cause> {
        if cells.len() < 2 {
            return Ok(if cells.is_empty() { 0 } else { cells.first() });
        }
        let hash =
            cells.0.iter().fold(0, |hash: u64, word| (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let slot = Self::slot(&mut self.by_cells, (hash >> (64 - CACHE_BITS)) as usize);
        if slot.0 != cells {
            *slot = (cells, targets.intern(&CellSet::from_words(&cells.0)).ok_or(Cause::TooManyTargets)?.index());
        }
        Ok(slot.1)
    }

    #[inline(always)]
    pub(super) fn cells(&mut self, number: usize, targets: &Targets) -> Wide<W> {
        if number < MOST_CELLS {
            return Wide::of(number);
        }
        let slot = Self::slot(&mut self.by_number, number % (1 << CACHE_BITS));
        if slot.1 != number {
            *slot = (Wide::read(targets.cells(Target::new(number)).words()), number);
        }
        slot.0
    }

    /// A cache takes no memory until it is used.
    #[inline]
    fn slot(cache: &mut Vec<(Wide<W>, usize)>, index: usize) -> &mut (Wide<W>, usize) {
        if cache.is_empty() {
            cache.resize(1 << CACHE_BITS, (Wide::EMPTY, 0));
        }
        &mut cache[index]
    }
}
