//! Proofs without search that a player never completes a line.

use super::{Cells, LONGEST_LINE, LineGame, LineSet, State, each_cell, each_line};

/// What the player who has just moved can make sure of by answering each move with its partner.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Answering {
    Nothing,
    Holds,
    Wins,
}

impl LineGame {
    /// In a free game, whether the player who is not `attacker` can spoil all of the attacker's lines.
    #[inline(always)]
    pub(super) fn is_spoiled(&self, state: &State, attacker: usize) -> bool {
        // Erdős and Selfridge: the spoiler succeeds if random filling would complete under one line on
        // average, or under half a line when the attacker moves first.
        let lines = state.alive[attacker];
        let mut expected = 0;
        for gaps in 1..=LONGEST_LINE as u32 {
            expected += (lines & state.lacking(gaps)).count_ones() << (LONGEST_LINE as u32 - gaps);
        }
        let is_hopeless = expected << u32::from(state.mover == attacker) < 1 << LONGEST_LINE;
        is_hopeless || state.mover == attacker && self.can_pair(lines, state, state.empty)
    }

    /// Tries the strategy of always answering in the same pile, right above the mover's piece.
    ///
    /// That claims every second cell. In piles with an odd number left the open cells are paired with
    /// each other instead. A pile ends early at a claimed cell that completes a line of the answerer's,
    /// and ending one at a cell that would not have been claimed makes up for an odd number in all.
    #[inline(always)]
    pub(super) fn answering(&self, state: &State) -> Answering {
        let (open, threats) = (self.open(state.empty), state.threats[1 - state.mover] & state.empty);
        if threats & open != 0 {
            return Answering::Nothing;
        }
        let above = |cell: usize| self.piles[cell] & (!1 << cell);
        let reached = each_cell(threats & self.evens).fold(state.empty, |reached, cell| reached & !above(cell));
        if state.empty.count_ones().is_multiple_of(2) {
            let claimed = reached & self.evens & !open;
            return match self.holds(state, reached, self.evens, open) {
                false => Answering::Nothing,
                true if state.alive[1 - state.mover] & !self.meeting(state.empty & !claimed) != 0 => Answering::Wins,
                true => Answering::Holds,
            };
        }
        for cell in each_cell(threats & !self.evens & reached) {
            if self.holds(state, reached & !above(cell), self.evens ^ self.piles[cell], open) {
                return Answering::Wins;
            }
        }
        Answering::Nothing
    }

    /// Whether the mover completes no line when the `seconds` of `reached` are claimed or, if open, paired.
    #[inline(always)]
    fn holds(&self, state: &State, reached: Cells, seconds: Cells, open: Cells) -> bool {
        let denied = state.empty & !reached | reached & seconds & !open;
        let left = state.alive[state.mover] & !self.meeting(denied);
        left == 0 || self.can_pair(left, state, seconds & open)
    }

    /// Whether it finds pairs of `cells`, no two overlapping, such that each line has a whole pair.
    #[inline(always)]
    fn can_pair(&self, mut lines: LineSet, state: &State, mut cells: Cells) -> bool {
        if cells == 0 || lines & state.lacking(1) != 0 {
            return lines == 0;
        }
        while lines != 0 {
            // The line with the least choice goes first.
            let mut tightest = (u32::MAX, 0);
            for line in each_line(lines) {
                let choice = self.lines[line] & cells;
                tightest = tightest.min((choice.count_ones(), choice));
                if tightest.0 < 2 {
                    return false;
                }
            }
            let mut best = (i32::MIN, 0, 0);
            for first in each_cell(tightest.1) {
                for second in each_cell(tightest.1 & (!1 << first)) {
                    let (a, b) = (self.through[first] & lines, self.through[second] & lines);
                    let worth = 2 * (a & b).count_ones() as i32 - (a ^ b).count_ones() as i32;
                    best = if worth > best.0 { (worth, first, second) } else { best };
                }
            }
            lines &= !(self.through[best.1] & self.through[best.2]);
            cells &= !(1 << best.1 | 1 << best.2);
        }
        true
    }
}
