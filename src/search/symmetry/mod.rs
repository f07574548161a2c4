//! Renamings of the cells that the rules cannot tell from no renaming at all.
//!
//! They come from what the move rules and endings mention: sets, families, directions, values and
//! coordinates. The board's shape counts only through those. Players and kinds stay as they are,
//! except that all pieces go to the first player if no rule asks whose they are, and in an [`Exchange`].

mod exchange;
mod structure;
mod survey;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use exchange::{Exchange, Twin};
pub(crate) use structure::{class_count, mix, palette, singled_out, undecided};

use crate::engine::game::Game;
use crate::model::bits::{Cell, CellSet};
use crate::model::position::{Position, Status};
use crate::search::{Budget, Meter, WORK_PER_NODE};
use survey::Survey;

/// Steps allowed for finding renamings: some tens of milliseconds.
const MOST_WORK: u64 = 5_000_000;
/// Bounds the tables of a board of one word at 4 MB.
const MOST_TABLES: usize = 2048;
/// A wider board is turned cell by cell, which is too slow for a large group.
const MOST_ON_WIDE_BOARDS: usize = 16;

/// A group of symmetries of one game.
pub(crate) struct Symmetries {
    /// Where each symmetry sends each cell. The first leaves all in place.
    maps: Vec<Vec<Cell>>,
    width: usize,
    sets: usize,
    /// The word for the pile on the first cell.
    piles_at: Option<usize>,
    /// If no rule asks whose a piece is, the words of every player's pieces but the first's.
    ignored_owners: Range<usize>,
    /// For each byte of a one-word set and each value of it, its image under each symmetry.
    images: Vec<u64>,
}

/// Room for [`Symmetries::least`] to work in.
#[derive(Default)]
pub(crate) struct Scratch {
    images: Vec<u64>,
    tied: Vec<usize>,
}

impl Symmetries {
    pub(crate) fn none(game: &Game) -> Self {
        let identity = (0..game.rules.board.span()).map(Cell::new).collect();
        Self {
            maps: vec![identity],
            width: game.layout.width,
            sets: game.layout.sets,
            piles_at: game.layout.piles.as_ref().map(|piles| piles.at),
            ignored_owners: 0..0,
            images: Vec::new(),
        }
    }

    /// Settles for a subgroup if the clock or the stop flag cuts it short.
    pub(crate) fn of(game: &Game, clock: &Budget) -> Self {
        let (mut found, meter) = (Self::none(game), meter(clock));
        let Some(mut survey) = Survey::of(&game.rules, &meter) else {
            return found;
        };
        if !survey.minds_owners {
            found.ignored_owners = game.layout.player_at(1)..game.layout.player_at(game.rules.seats);
        }
        let bytes = game.rules.board.span().div_ceil(8).max(1);
        let most = if found.width == 1 { MOST_TABLES / bytes } else { MOST_ON_WIDE_BOARDS };
        for renaming in survey.structure().group(most, &meter).iter().skip(1) {
            let mut map = found.maps[0].clone();
            survey.cells.iter().zip(renaming).for_each(|(cell, to)| map[cell.index()] = survey.cells[usize::from(*to)]);
            found.maps.push(map);
        }
        if found.width == 1 && found.count() > 1 {
            found.tabulate(bytes);
        }
        found
    }

    fn tabulate(&mut self, bytes: usize) {
        let count = self.count();
        self.images = vec![0; bytes * 256 * count];
        for (byte, value) in (0..bytes).flat_map(|byte| (1..256_usize).map(move |value| (byte, value))) {
            let lowest = byte * 8 + value.trailing_zeros() as usize;
            for (at, map) in self.maps.iter().enumerate() {
                let rest = self.images[(byte * 256 + (value & (value - 1))) * count + at];
                self.images[(byte * 256 + value) * count + at] = rest | map.get(lowest).map_or(0, |to| 1 << to.index());
            }
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.maps.len()
    }

    pub(crate) fn maps(&self) -> &[Vec<Cell>] {
        &self.maps
    }

    /// Turns a position into the least of its images, which stands for them all.
    pub(crate) fn least(&self, position: &mut Position, scratch: &mut Scratch) {
        for at in self.ignored_owners.clone() {
            position[self.width + at % self.width] |= std::mem::take(&mut position[at]);
        }
        let is_plain = self.width == 1 && self.piles_at.is_none();
        match self.count() {
            1 => {}
            2 if is_plain => self.least_of_few::<2>(position),
            4 if is_plain => self.least_of_few::<4>(position),
            8 if is_plain => self.least_of_few::<8>(position),
            _ => self.least_of_many(position, scratch),
        }
    }

    /// For the commonest groups, on a board of one word, all the images fit in registers.
    #[inline(always)]
    fn least_of_few<const COUNT: usize>(&self, position: &mut Position) {
        let tables = self.images.as_chunks::<COUNT>().0.as_chunks::<256>().0;
        // All ones for each symmetry that has given more than the least of some set.
        let mut beaten = [0; COUNT];
        let mut sets = position[..self.sets].iter_mut();
        while let Some(set) = sets.next() {
            let mut images = beaten;
            for (table, byte) in tables.iter().zip(set.to_le_bytes()) {
                images = std::array::from_fn(|at| images[at] | table[usize::from(byte)][at]);
            }
            *set = images.into_iter().fold(u64::MAX, u64::min);
            beaten = std::array::from_fn(|at| beaten[at] | u64::from(images[at] != *set).wrapping_neg());
            let tied: u32 = (0..COUNT).map(|at| u32::from(beaten[at] == 0) << at).sum();
            if tied.is_power_of_two() {
                let image = |(table, byte): (&[[u64; COUNT]; 256], u8)| table[usize::from(byte)][tied.ilog2() as usize];
                sets.for_each(|set| *set = tables.iter().zip(set.to_le_bytes()).map(image).sum());
                break;
            }
        }
        self.turn_last(position, (0..COUNT).filter(|at| beaten[*at] == 0));
    }

    #[inline(always)]
    fn turn_last(&self, position: &mut Position, tied: impl Iterator<Item = usize>) {
        let status = Status::of(position);
        if let Some(last) = status.last() {
            status.with_last(tied.map(|at| self.maps[at][last.index()]).min()).store(position);
        }
    }

    fn least_of_many(&self, position: &mut Position, scratch: &mut Scratch) {
        let Scratch { images, tied } = scratch;
        tied.clear();
        tied.extend(0..self.count());
        for set in position[..self.sets * self.width].chunks_exact_mut(self.width) {
            if self.width == 1 {
                self.turn_word(set[0], tied, images);
                set[0] = images.iter().copied().min().unwrap_or_default();
                let mut each = images.iter();
                tied.retain(|_| each.next() == Some(&set[0]));
            } else {
                self.turn_words(set, tied, images);
                keep_least(set, tied, images);
            }
        }
        if let Some(at) = self.piles_at {
            let piles = &mut position[at..at + self.maps[0].len()];
            self.turn_piles(piles, tied, images);
            keep_least(piles, tied, images);
        }
        self.turn_last(position, tied.iter().copied());
    }

    fn turn_word(&self, set: u64, by: &[usize], images: &mut Vec<u64>) {
        let count = self.count();
        images.clear();
        images.resize(by.len(), 0);
        for byte in 0..(64 - set.leading_zeros() as usize).div_ceil(8) {
            let row = &self.images[(byte * 256 + (set >> (8 * byte) & 255) as usize) * count..][..count];
            if by.len() == count {
                images.iter_mut().zip(row).for_each(|(image, part)| *image |= part);
            } else {
                images.iter_mut().zip(by).for_each(|(image, at)| *image |= row[*at]);
            }
        }
    }

    fn turn_piles(&self, piles: &[u64], by: &[usize], images: &mut Vec<u64>) {
        images.clear();
        images.resize(by.len() * piles.len(), 0);
        for (image, at) in images.chunks_exact_mut(piles.len()).zip(by) {
            piles.iter().zip(&self.maps[*at]).for_each(|(pile, to)| image[to.index()] = *pile);
        }
    }

    fn turn_words(&self, set: &[u64], by: &[usize], images: &mut Vec<u64>) {
        images.clear();
        images.resize(by.len() * self.width, 0);
        for cell in CellSet::from_words(set).iter() {
            for (image, at) in images.chunks_exact_mut(self.width).zip(by) {
                let to = self.maps[*at][cell.index()].index();
                image[to / 64] |= 1 << (to % 64);
            }
        }
    }
}

/// Writes the least of the images into `words`, and keeps the symmetries that give it.
fn keep_least(words: &mut [u64], tied: &mut Vec<usize>, images: &[u64]) {
    let mut each = images.chunks_exact(words.len());
    words.copy_from_slice(each.clone().min().unwrap_or_default());
    tied.retain(|_| each.next() == Some(words));
}

fn meter(clock: &Budget) -> Meter {
    Meter::new(&Budget { nodes: Some(MOST_WORK / WORK_PER_NODE), ..clock.clone() })
}

/// A map of cells under which two games have the very same rules and these same positions. It
/// proves the games the same without playing them; `None` proves nothing.
pub(crate) fn same_rules(games: [(&Game, &Position); 2]) -> Option<Vec<(Cell, Cell)>> {
    let meter = meter(&Budget::default());
    let [first, second] = games.map(|(game, position)| {
        let mut survey = Survey::of(&game.rules, &meter)?;
        survey.keep_position(&game.layout, position).map(|()| survey)
    });
    let (mut first, mut second) = (first?, second?);
    let renaming =
        (first.outline == second.outline).then(|| first.structure().renaming_to(&second.structure(), &meter))??;
    Some(first.cells.iter().zip(renaming).map(|(cell, to)| (*cell, second.cells[usize::from(to)])).collect())
}
