//! Games of lines: two players fill cells in turn, and the first to hold a whole line wins.
//!
//! Where the rules come to that, however they are worded, a position is a few bit sets of cells and of
//! lines. Wins in one, forced blocks, dead lines and pairing strategies are then read off those sets.

mod pairing;
mod tree;

pub(super) use tree::LineTree;

use std::sync::Arc;

use super::filling::{Aims, Filling, Mirrors};
use crate::model::bits::{Cell, CellSet};
use crate::model::position::{Position, Status};
use crate::search::symmetry::Symmetries;

/// One bit for each cell that was empty at the root. A pile's cells are neighbours, the lowest first.
type Cells = u64;
/// One bit for each line.
type LineSet = u128;

const LONGEST_LINE: usize = 7;

pub(super) struct LineGame {
    filling: Arc<Filling>,
    lines: [Cells; LineSet::BITS as usize],
    /// The lines through each cell.
    through: [LineSet; 64],
    /// For each byte of a set of cells and each value of it, the lines through those cells.
    meeting: Vec<[LineSet; 256]>,
    /// The pile of each cell.
    piles: [Cells; 64],
    bottoms: Cells,
    /// The cells with an even number of cells above them.
    evens: Cells,
    is_free: bool,
    mirrors: Mirrors<1>,
    start: State,
}

#[derive(Clone, Copy, Default)]
struct State {
    empty: Cells,
    /// The first player's cells.
    firsts: Cells,
    /// For each player, the cells that would complete a line, and filled cells that once would have.
    threats: [Cells; 2],
    /// For each player, their lines in which the other has no piece.
    alive: [LineSet; 2],
    /// The binary digits of the number of empty cells in each line.
    gaps: [LineSet; 3],
    mover: usize,
}

impl State {
    /// The lines with exactly this many empty cells.
    #[inline(always)]
    fn lacking(&self, gaps: u32) -> LineSet {
        let digit = |at: usize| if gaps >> at & 1 == 1 { self.gaps[at] } else { !self.gaps[at] };
        digit(0) & digit(1) & digit(2)
    }
}

#[inline(always)]
fn each_cell(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| cells.trailing_zeros() as usize % 64);
        cells &= cells.wrapping_sub(1);
        cell
    })
}

#[inline(always)]
fn each_line(mut lines: LineSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let line = (lines != 0).then(|| lines.trailing_zeros() as usize % 128);
        lines &= lines.wrapping_sub(1);
        line
    })
}

impl LineGame {
    /// `None` unless it is a game of lines with at most 64 empty cells and 128 open lines.
    pub(super) fn new(filling: &Arc<Filling>, symmetries: &Symmetries) -> Option<Self> {
        let Filling { root, piles, cells, aims: Aims::Lines(lines), draws_when_full: true, .. } = &**filling else {
            return None;
        };
        (cells.len() <= Cells::BITS as usize).then_some(())?;
        let mut distinct = lines.concat();
        distinct.sort_unstable();
        distinct.dedup();
        (distinct.len() <= LineSet::BITS as usize && distinct.iter().all(|line| line.len() <= LONGEST_LINE))
            .then_some(())?;
        let mut made = Self {
            filling: Arc::clone(filling),
            lines: [0; _],
            through: [0; _],
            meeting: Vec::new(),
            piles: [0; _],
            bottoms: 0,
            evens: 0,
            is_free: filling.is_free(),
            mirrors: Mirrors::new(filling, symmetries),
            start: State { mover: Status::of(root).to_move(), ..State::default() },
        };
        piles.iter().for_each(|pile| made.add_pile(pile));
        for (at, line) in distinct.iter().enumerate() {
            made.add_line(at, line, [0, 1].map(|player| lines[player].contains(line)));
        }
        made.meeting = made.through[..cells.len()].chunks(8).map(unions).collect();
        Some(made)
    }

    fn bits(&self, cells: &CellSet) -> Cells {
        self.filling.numbers(*cells).map(|at| 1 << at).sum()
    }

    fn add_pile(&mut self, pile: &[Cell]) {
        let cells = self.bits(&pile.iter().copied().collect());
        each_cell(cells).for_each(|cell| self.piles[cell] = cells);
        self.start.empty |= cells;
        self.bottoms |= cells & cells.wrapping_neg();
        self.evens |= self.bits(&pile.iter().rev().step_by(2).copied().collect());
    }

    fn add_line(&mut self, at: usize, line: &CellSet, wins_for: [bool; 2]) {
        self.lines[at] = self.bits(line);
        each_cell(self.lines[at]).for_each(|cell| self.through[cell] |= 1 << at);
        (0..3).for_each(|digit| self.start.gaps[digit] |= (line.len() as LineSet >> digit & 1) << at);
        for player in (0..2).filter(|player| wins_for[*player]) {
            self.start.alive[player] |= 1 << at;
            self.start.threats[player] |= if line.len() == 1 { self.lines[at] } else { 0 };
        }
    }

    fn state_of(&self, position: &Position) -> State {
        let (layout, mut state) = (&self.filling.game.layout, self.start);
        for player in 0..2 {
            for cell in each_cell(self.bits(&layout.set(position, layout.player_at(player)))) {
                state = self.after(&State { mover: player, ..state }, cell);
            }
        }
        State { mover: Status::of(position).to_move(), ..state }
    }

    /// The cells that can be played now.
    #[inline(always)]
    fn open(&self, empty: Cells) -> Cells {
        (!empty << 1 | self.bottoms) & empty
    }

    #[inline(always)]
    fn meeting(&self, cells: Cells) -> LineSet {
        self.meeting.iter().zip(cells.to_le_bytes()).fold(0, |lines, (table, byte)| lines | table[usize::from(byte)])
    }

    #[inline(always)]
    fn after(&self, state: &State, cell: usize) -> State {
        let (mover, through) = (state.mover & 1, self.through[cell]);
        let mut next = State { empty: state.empty & !(1 << cell), mover: 1 - mover, ..*state };
        next.firsts |= (1 - mover as u64) << cell;
        next.alive[1 - mover] &= !through;
        for line in each_line(through & state.alive[mover] & state.lacking(2)) {
            next.threats[mover] |= self.lines[line];
        }
        let [ones, twos, fours] = state.gaps;
        next.gaps = [ones ^ through, twos ^ through & !ones, fours ^ through & !ones & !twos];
        next
    }
}

/// The union of each choice of these sets, by the choice's bits.
fn unions(sets: &[LineSet]) -> [LineSet; 256] {
    let mut table = [0; 256];
    for choice in 1..256_usize {
        table[choice] = table[choice & (choice - 1)] | sets.get(choice.trailing_zeros() as usize).unwrap_or(&0);
    }
    table
}
