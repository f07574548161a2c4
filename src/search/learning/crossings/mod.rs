//! Where lines win: reads each empty cell by what a piece there would make of the lines that cross in it.
//!
//! A sum of patterns along single lines cannot see a fork. So the lines through a cell are gathered into arms (on a grid, one
//! for each direction), and the best arms give the cell a class for each player. The network has an *entry* for each player
//! and class, which counts once for each such cell, and one for which menaces the two players have anywhere.

mod arms;
mod class;

use super::sharing::Factor;
use crate::model::position::Position;
pub(super) use arms::{Arms, GRADES};
pub(super) use class::{CLASSES, Class};
use class::{MENACES, Tally, tally_of};

/// The sets of menaces that one player can have.
const SETS: usize = 1 << MENACES;
pub(super) const ENTRIES: usize = 2 * CLASSES + SETS * SETS;
pub(super) const WEIGHTS: usize = CLASSES + GRADES + 2 * SETS * SETS;

/// For two grades in one byte, each player's tally of that arm.
const TALLIES: [[Tally; 2]; 256] = {
    let (mut tallies, mut both) = ([[0; 2]; 256], 0);
    while both < tallies.len() {
        tallies[both] = [tally_of(both % 16), tally_of(both / 16)];
        both += 1;
    }
    tallies
};

/// A player's cells of each menace are counted in so many bits of one word. This is what each class adds to it.
const COUNT_BITS: usize = 10;
const COUNTS: [u64; 256] = {
    let (mut counts, mut class) = ([0; 256], 0);
    while class < CLASSES {
        if let Some(menace) = Class::numbered(class).menace() {
            counts[class] = 1 << (COUNT_BITS * menace);
        }
        class += 1;
    }
    counts
};

/// The factors of each entry, with weights that are numbered from `first`. Both players share them all.
pub(super) fn factors(first: usize) -> impl Iterator<Item = [Factor; 2]> {
    let factor = move |weight: usize, swaps: bool, times: f32| Factor {
        id: (2 * (first + weight) + usize::from(swaps)) as u32,
        times,
    };
    let of_class = move |entry: usize| {
        let (class, swaps) = (Class::numbered(entry % CLASSES), entry >= CLASSES);
        // High grades are rare and worth much, so they have to learn in larger steps.
        let times = if class == Class::default() { 0.0 } else { 0.25 * 1.32_f32.powi(class.best_grade() as i32) };
        [factor(class.index(), swaps, times / 2.0), factor(CLASSES + class.best_grade(), swaps, times)]
    };
    let of_menaces = move |entry: usize| {
        let of_pair = |first: usize, [one, other]: [usize; 2], times: f32| {
            factor(CLASSES + GRADES + first + one.max(other) * SETS + one.min(other), one < other, times)
        };
        let sets = [entry / SETS, entry % SETS];
        let worst = sets.map(|set| (2 * set + 1).ilog2() as usize);
        [of_pair(0, sets, 2.0), of_pair(SETS * SETS, worst, 6.0)]
    };
    (0..2 * CLASSES).map(of_class).chain((0..SETS * SETS).map(of_menaces))
}

/// The classes of all cells in one position.
pub(super) struct Crossings<'a> {
    arms: &'a Arms,
    /// For each word of the board, the cells that are barred to each player.
    barred: Vec<[u64; 2]>,
    /// For each arm.
    entries: Vec<u32>,
    /// For each cell and player, and one bit for each cell whose classes are out of date.
    tallies: Vec<[Tally; 2]>,
    pub(super) classes: Vec<[Class; 2]>,
    stale: Vec<u64>,
    menaces: [u64; 2],
}

impl<'a> Crossings<'a> {
    pub(super) fn new(arms: &'a Arms) -> Self {
        let (cells, words) = (arms.parts.len(), arms.all_cells.len());
        Self {
            arms,
            barred: vec![[0; 2]; words],
            entries: arms.first_entries.clone(),
            tallies: vec![[0; 2]; cells],
            classes: vec![Default::default(); cells],
            stale: vec![0; words],
            menaces: [0; 2],
        }
    }

    /// Goes to a position, at a cost in proportion to what differs. `change` is given cells' entries before and after.
    #[inline(always)]
    pub(super) fn follow(&mut self, position: &Position, mut change: impl FnMut(usize, usize)) {
        self.follow_arms(position);
        let (tallies, classes, mut menaces) = (&self.tallies[..], &mut self.classes[..], self.menaces);
        for (word, (stale, [first, second])) in self.stale.iter_mut().zip(&self.barred).enumerate() {
            let mut stale = std::mem::take(stale);
            while stale != 0 {
                let bit = stale.trailing_zeros() as usize;
                stale &= stale - 1;
                let (cell, if_empty) = (word * 64 + bit, ((first | second) >> bit & 1).wrapping_sub(1));
                for player in 0..2 {
                    let new = Class::of(tallies[cell][player] & if_empty);
                    let old = std::mem::replace(&mut classes[cell][player], new);
                    menaces[player] = menaces[player] + COUNTS[new.index()] - COUNTS[old.index()];
                    change(player * CLASSES + old.index(), player * CLASSES + new.index());
                }
            }
        }
        self.menaces = menaces;
    }

    #[inline(always)]
    fn follow_arms(&mut self, position: &Position) {
        let Arms { parts, grades, sets_at: [empty_at, pieces_at @ ..], all_cells, .. } = self.arms;
        let (entries, tallies, stale) = (&mut self.entries[..], &mut self.tallies[..], &mut self.stale[..]);
        let grades = &grades[..];
        for (word, barred) in self.barred.iter_mut().enumerate() {
            let filled = all_cells[word] & !position[empty_at + word];
            let now = [filled & !position[pieces_at[0] + word], filled & !position[pieces_at[1] + word]];
            let before = std::mem::replace(barred, now);
            let mut changed = (before[0] ^ now[0]) | (before[1] ^ now[1]);
            stale[word] |= changed;
            while changed != 0 {
                let bit = changed.trailing_zeros() as usize;
                changed &= changed - 1;
                let digit = |[first, second]: [u64; 2]| ((first >> bit & 1) + 2 * (second >> bit & 1)) as u32;
                let rise = digit(now).wrapping_sub(digit(before));
                for part in &parts[word * 64 + bit] {
                    let (entry, centre) = (&mut entries[part.arm as usize], usize::from(part.centre));
                    let old = usize::from(grades[*entry as usize]);
                    *entry = entry.wrapping_add(rise.wrapping_mul(part.stride.into()));
                    let (new, tally) = (usize::from(grades[*entry as usize]), &mut tallies[centre]);
                    *tally = std::array::from_fn(|player| tally[player] + TALLIES[new][player] - TALLIES[old][player]);
                    stale[centre / 64] |= u64::from(new != old) << (centre % 64);
                }
            }
        }
    }

    /// Whether either player has a line that lacks just one cell.
    pub(super) fn has_threats(&self) -> bool {
        (self.menaces[0] | self.menaces[1]) >> (COUNT_BITS * (MENACES - 1)) != 0
    }

    #[inline(always)]
    pub(super) fn entry_of_menaces(&self) -> usize {
        let has = |counts: u64, menace: usize| counts >> (COUNT_BITS * menace) & ((1 << COUNT_BITS) - 1) != 0;
        let set = |counts: u64| (0..MENACES).map(|menace| usize::from(has(counts, menace)) << menace).sum::<usize>();
        2 * CLASSES + set(self.menaces[0]) * SETS + set(self.menaces[1])
    }

    /// All that count in the position.
    pub(super) fn each_entry(&self, mut take: impl FnMut(usize)) {
        for classes in self.classes.iter().filter(|classes| **classes != [Class::default(); 2]) {
            let counting = classes.iter().enumerate().filter(|(_, class)| **class != Class::default());
            counting.for_each(|(player, class)| take(player * CLASSES + class.index()));
        }
        take(self.entry_of_menaces());
    }
}
