//! Pieces that cover one another.
//!
//! A pile is one word: its pieces as the digits of a bijective numeral, with a digit for each sort of piece and the top
//! piece last. So an empty cell is 0, and with one sort the word is the count. The top piece is also in the sets.

use super::{Cause, Layout, Piece, Position};
use crate::model::bits::{Cell, CellSet};
use crate::model::typed::Rules;

const HIGHEST_OF_ONE_SORT: u64 = 1_000_000;

/// Runs of like pieces, from the bottom.
pub(crate) type Pile = Vec<(Piece, u64)>;

#[derive(Clone, Debug)]
pub(crate) struct Piles {
    /// The word of the first cell. There is one for each cell and hole.
    pub(crate) at: usize,
    /// The piece that each digit stands for, from 1.
    pub(crate) sorts: Vec<Piece>,
    /// The largest word of a pile that is not too high.
    pub(crate) largest: u64,
}

impl Piles {
    pub(super) fn new(rules: &Rules, at: usize) -> Self {
        let sorts = rules.kinds.iter().enumerate().flat_map(|(kind, declared)| {
            let owners = 0..if declared.shared { 1 } else { rules.seats };
            owners.map(move |owner| Piece { owner: (!declared.shared).then_some(owner), kind })
        });
        let sorts: Vec<Piece> = sorts.collect();
        let largest = match sorts.len() as u64 {
            1 => HIGHEST_OF_ONE_SORT,
            base => {
                let heights = std::iter::successors(Some(0u64), |word| word.checked_mul(base)?.checked_add(base));
                heights.last().unwrap_or_default()
            }
        };
        Self { at, sorts, largest }
    }

    /// The top piece of a pile, and the word for the rest.
    fn top(&self, word: u64) -> Option<(Piece, u64)> {
        let (rest, base) = (word.checked_sub(1)?, self.sorts.len() as u64);
        Some((self.sorts[(rest % base) as usize], rest / base))
    }

    /// A piece of a player who has no seat is no sort, and adds nothing.
    fn with(&self, word: u64, piece: Piece, count: u64) -> Option<u64> {
        let Some(sort) = self.sorts.iter().position(|sort| *sort == piece) else {
            return Some(word);
        };
        let higher = match self.sorts.len() as u64 {
            1 => word.checked_add(count),
            base => (0..count).try_fold(word, |word, _| word.checked_mul(base)?.checked_add(sort as u64 + 1)),
        };
        higher.filter(|word| *word <= self.largest)
    }
}

/// These work in every game. Without `piles`, a pile is one piece at most.
impl Layout {
    pub(crate) fn pile(&self, position: &Position, cell: Cell) -> Pile {
        let Some(piles) = &self.piles else {
            return self.piece(position, cell).map(|piece| (piece, 1)).into_iter().collect();
        };
        let mut word = position[piles.at + cell.index()];
        if let ([only], 1..) = (&piles.sorts[..], word) {
            return vec![(*only, word)];
        }
        let mut runs = Pile::new();
        while let Some((piece, rest)) = piles.top(word) {
            match runs.last_mut() {
                Some((above, count)) if *above == piece => *count += 1,
                _ => runs.push((piece, 1)),
            }
            word = rest;
        }
        runs.reverse();
        runs
    }

    pub(crate) fn height(&self, position: &Position, cell: Cell) -> u64 {
        self.pile(position, cell).iter().map(|(_, count)| count).sum()
    }

    /// Puts pieces on top of a cell's pile or, without `piles`, one in place of what is there.
    pub(crate) fn put(&self, position: &mut Position, cell: Cell, piece: Piece, count: u64) -> Result<(), Cause> {
        match &self.piles {
            Some(piles) => {
                let word = piles.with(position[piles.at + cell.index()], piece, count).ok_or(Cause::PileTooHigh)?;
                self.write_pile(piles, position, cell, word);
            }
            None if count > 0 => self.show(position, &CellSet::of(cell), Some(piece)),
            None => {}
        }
        Ok(())
    }

    /// Takes the top piece off a cell.
    pub(crate) fn lift(&self, position: &mut Position, cell: Cell) -> Option<Piece> {
        let piece = self.piece(position, cell)?;
        match &self.piles {
            Some(piles) => self.write_pile(piles, position, cell, piles.top(position[piles.at + cell.index()])?.1),
            None => self.show(position, &CellSet::of(cell), None),
        }
        Some(piece)
    }

    /// Takes everything off these cells.
    pub(crate) fn clear(&self, position: &mut Position, cells: &CellSet) {
        self.show(position, cells, None);
        if let Some(piles) = &self.piles {
            cells.iter().for_each(|cell| position[piles.at + cell.index()] = 0);
        }
    }

    fn write_pile(&self, piles: &Piles, position: &mut Position, cell: Cell, word: u64) {
        position[piles.at + cell.index()] = word;
        self.show(position, &CellSet::of(cell), piles.top(word).map(|(top, _)| top));
    }
}
