//! N-tuples: each reads a few sites as one number, which picks an *entry* of its table.

use super::sharing::{Factor, Sharing, Turn};
use super::sites::{Freedom, Site, Sites};
use crate::model::bits::Cell;
use crate::model::board::Board;
use crate::model::position::Position;

pub(super) struct Tuple {
    /// All of one plane, or one number.
    pub(super) sites: Vec<Site>,
    /// The cell from which it is seen.
    pub(super) anchor: Option<Cell>,
    /// Whether it has weights for where it is, besides those that it shares with its shape anywhere on the board.
    pub(super) minds_place: bool,
}

impl Tuple {
    pub(super) fn in_place(sites: Vec<Site>) -> Self {
        Self { sites, anchor: None, minds_place: true }
    }
}

/// A site's part in a tuple: one more in its digit moves the entry on by `stride`.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) tuple: u32,
    stride: u32,
}

pub(super) struct Tuples {
    /// For each site.
    parts: Vec<Box<[Part]>>,
    /// For each site, one bit for each tuple that it is part of.
    members: Vec<u64>,
    /// For each tuple, the entry for digits that are all 0.
    pub(super) first_entries: Vec<u32>,
    /// For each entry.
    pub(super) factors: Vec<[Factor; 2]>,
    /// How many weights there are. The first stands for none.
    pub(super) weights: usize,
}

impl Tuples {
    pub(super) fn new(tuples: &[Tuple], board: &Board, sites: &Sites, turns: &[Turn]) -> Self {
        let (mut sharing, mut first_entries) = (Sharing::new(board, sites, turns), Vec::new());
        let mut parts = vec![Vec::new(); sites.count()];
        for (number, tuple) in tuples.iter().enumerate() {
            let mut stride = 1;
            let (first_entry, order) = sharing.table_for(tuple);
            first_entries.push(first_entry);
            for site in order {
                parts[sites.index(site)].push(Part { tuple: number as u32, stride });
                stride *= sites.radix(site) as u32;
            }
        }
        let words = tuples.len().div_ceil(64);
        let mut members = vec![0; sites.count() * words];
        for (site, parts) in parts.iter().enumerate() {
            parts.iter().for_each(|part| members[site * words + part.tuple as usize / 64] |= 1 << (part.tuple % 64));
        }
        let parts = parts.into_iter().map(Vec::into_boxed_slice).collect();
        Self { parts, members, first_entries, factors: sharing.factors, weights: sharing.weights }
    }

    #[inline(always)]
    pub(super) fn parts_of(&self, site: usize) -> &[Part] {
        &self.parts[site]
    }

    /// Sets the bit of each tuple that a site is part of.
    #[inline(always)]
    pub(super) fn mark(&self, site: usize, tuples: &mut [u64]) {
        let members = &self.members[site * tuples.len()..];
        tuples.iter_mut().zip(members).for_each(|(word, members)| *word |= members);
    }
}

/// The entry of every tuple in one position.
pub(super) struct Cursor {
    seen: Vec<u64>,
    pub(super) digits: Vec<u8>,
    pub(super) entries: Vec<u32>,
}

impl Cursor {
    pub(super) fn new(sites: &Sites, tuples: &Tuples) -> Self {
        Self { seen: sites.blank(), digits: vec![0; sites.count()], entries: tuples.first_entries.clone() }
    }

    /// Goes to a position, at a cost in proportion to what differs. `touch` is given each site
    /// whose digit has changed.
    #[inline(always)]
    pub(super) fn follow(
        &mut self,
        (sites, tuples): (&Sites, &Tuples),
        position: &Position,
        freedom: Freedom,
        mut touch: impl FnMut(usize),
    ) {
        let (digits, entries) = (&mut self.digits[..], &mut self.entries[..]);
        sites.follow(
            &mut self.seen,
            position,
            freedom,
            #[inline(always)]
            |site, digit| {
                let rise = u32::from(digit).wrapping_sub(std::mem::replace(&mut digits[site], digit).into());
                if rise != 0 {
                    for part in tuples.parts_of(site) {
                        let entry = &mut entries[part.tuple as usize];
                        *entry = entry.wrapping_add(rise.wrapping_mul(part.stride));
                    }
                    touch(site);
                }
            },
        );
    }
}
