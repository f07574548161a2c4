//! Counts how near each player is to filling each of the sets of cells that win.

use std::collections::BTreeMap;

use super::{CLEAR_LEAD, Urgency};
use crate::engine::game::Game;
use crate::model::bits::{Cell, CellSet};
use crate::model::facts::winning::Goals;
use crate::model::position::{Outcome, Position};
use crate::model::typed::{PlayerId, Trigger, Verdict};
use crate::search::playouts::glimpse;
use crate::search::{Budget, Meter};

/// A line's state for one player is the number of cells missing, plus this for each that the other holds.
const BLOCKED: u8 = 16;
const LONGEST_LINE: usize = BLOCKED as usize - 2;
/// With more lines through a cell, keeping count costs more than it tells.
const MOST_LINES_PER_CELL: usize = 200;
/// Lines that lack one cell are counted in the bits from here up.
const THREAT: i64 = 1 << 40;
pub(super) const MOST_PROMISE: i32 = 1 << 20;

/// What a line in each state is worth.
const WORTH: [i64; 256] = {
    let mut worth = [0; 256];
    let by_missing = [0, THREAT + 1600, 400, 80, 16, 4, 2, 1, 1, 1, 1, 1, 1, 1, 1];
    worth.split_at_mut(by_missing.len()).0.copy_from_slice(&by_missing);
    worth
};

pub(in crate::search::player) struct Lines {
    cells: Vec<Vec<u16>>,
    /// For each cell, indexes into `cells`.
    through: Vec<Vec<u32>>,
    /// The states on an empty board. A line that wins for only one player starts blocked for the other.
    empty: Vec<[u8; 2]>,
    /// Where each player's pieces are in a position, and in how many words.
    pieces_at: [usize; 2],
    width: usize,
    /// Where each player's counters that win are in a position, and at what number they do.
    counters: [Vec<(usize, i64)>; 2],
}

impl Lines {
    pub(super) fn of(game: &Game, budget: &Budget) -> Option<Self> {
        let goals = [0, 1].map(|player| Goals::of(&game.rules, player));
        let mut states: BTreeMap<&CellSet, [u8; 2]> = BTreeMap::new();
        for (player, goals) in goals.iter().enumerate() {
            for line in goals.lines.iter().filter(|line| line.len() <= LONGEST_LINE) {
                let length = line.len() as u8;
                states.entry(line).or_insert([length + BLOCKED; 2])[player] = length;
            }
        }
        let cells: Vec<Vec<u16>> =
            states.keys().map(|line| line.iter().map(|cell| cell.index() as u16).collect()).collect();
        let mut through = vec![Vec::new(); game.layout.width * 64];
        for (line, cells) in cells.iter().enumerate() {
            cells.iter().for_each(|cell| through[usize::from(*cell)].push(line as u32));
        }
        let counters = [0, 1].map(|player| {
            goals[player].counters.iter().map(|(var, goal)| (game.layout.var_at(*var, player), *goal)).collect()
        });
        let is_of_use = !cells.is_empty() && through.iter().all(|lines| lines.len() <= MOST_LINES_PER_CELL);
        (is_of_use && decide_games(game, &goals, budget)).then(|| Self {
            cells,
            through,
            empty: states.into_values().collect(),
            pieces_at: [0, 1].map(|player| game.layout.player_at(player)),
            width: game.layout.width,
            counters,
        })
    }
}

/// Whether the goals decide a fair share of some random games, or are only a side issue.
fn decide_games(game: &Game, goals: &[Goals; 2], budget: &Budget) -> bool {
    const GAMES: usize = 16;
    let (mut by_goals, mut by_others) = (0, 0);
    glimpse(game, GAMES, &Meter::of_clock(budget), |machine| {
        let is_won = matches!(machine.status().outcome(), Some(Outcome::Win(_)));
        if let Some(index) = machine.endings_applied().last().filter(|_| is_won) {
            // A loss by one's own move is a blunder that any search avoids.
            let ending = &game.rules.endings[*index];
            let is_blunder = ending.verdict == Verdict::Lose && ending.trigger == Trigger::AfterMove;
            let is_goal = goals.iter().any(|goals| goals.endings.contains(index));
            by_goals += usize::from(is_goal);
            by_others += usize::from(!is_goal && !is_blunder);
        }
    });
    by_others <= 3 * by_goals
}

/// The state of every line in one position. With `BY_CELL`, also what the lines through each cell are worth.
pub(in crate::search::player) struct LineCounts<'a, const BY_CELL: bool> {
    lines: &'a Lines,
    pieces: [Vec<u64>; 2],
    states: Vec<[u8; 2]>,
    totals: [i64; 2],
    by_cell: Vec<[i64; 2]>,
}

impl<'a, const BY_CELL: bool> LineCounts<'a, BY_CELL> {
    pub(super) fn new(lines: &'a Lines) -> Self {
        let mut tally = Self {
            lines,
            pieces: [vec![0; lines.width], vec![0; lines.width]],
            states: vec![[BLOCKED; 2]; lines.empty.len()],
            totals: [0; 2],
            by_cell: vec![[0; 2]; if BY_CELL { lines.through.len() } else { 0 }],
        };
        lines.empty.iter().enumerate().for_each(|(line, state)| tally.set(line, *state));
        tally
    }

    /// Goes to another position, at a cost in proportion to the cells that differ.
    pub(super) fn follow(&mut self, position: &Position) {
        for player in 0..2 {
            for word in 0..self.lines.width {
                let now = position[self.lines.pieces_at[player] + word];
                let mut changed = now ^ std::mem::replace(&mut self.pieces[player][word], now);
                while changed != 0 {
                    let bit = changed.trailing_zeros() as usize;
                    changed &= changed - 1;
                    let mut change = [BLOCKED; 2];
                    change[player] = u8::MAX;
                    if now >> bit & 1 == 0 {
                        change = change.map(u8::wrapping_neg);
                    }
                    for line in &self.lines.through[word * 64 + bit] {
                        let state = self.states[*line as usize];
                        self.set(*line as usize, [state[0].wrapping_add(change[0]), state[1].wrapping_add(change[1])]);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn set(&mut self, line: usize, state: [u8; 2]) {
        let old = std::mem::replace(&mut self.states[line], state);
        let gain = |player: usize| WORTH[usize::from(state[player])] - WORTH[usize::from(old[player])];
        let add = |sums: &mut [i64; 2]| *sums = [sums[0] + gain(0), sums[1] + gain(1)];
        if !BY_CELL {
            add(&mut self.totals);
        } else if gain(0) != 0 || gain(1) != 0 {
            self.lines.cells[line].iter().for_each(|cell| add(&mut self.by_cell[usize::from(*cell)]));
        }
    }
}

impl LineCounts<'_, false> {
    pub(super) fn has_threats(&self) -> bool {
        self.totals[0] + self.totals[1] >= THREAT
    }

    /// The mover's lines count for more, being a move nearer.
    pub(super) fn advantage(&self, position: &Position, mover: PlayerId) -> i32 {
        let worth = |player: usize| {
            let progress = |(at, goal): &(usize, i64)| (position[*at] as i64 as f64 / *goal as f64).clamp(0.0, 1.0);
            let counted: f64 = self.lines.counters[player].iter().map(progress).map(|part| part + part * part).sum();
            self.totals[player] % THREAT / 4 + (counted * f64::from(2 * CLEAR_LEAD)) as i64
        };
        (worth(mover) * 5 / 4 - worth(1 - mover)) as i32
    }
}

impl LineCounts<'_, true> {
    #[inline]
    pub(super) fn rate(&self, mover: PlayerId, cell: Cell) -> (Urgency, i32) {
        let sums = self.by_cell[cell.index()];
        let (mine, theirs) = (sums[mover], sums[1 - mover]);
        let urgency = match () {
            () if mine >= THREAT => Urgency::Win,
            () if theirs >= THREAT => Urgency::Block,
            () => Urgency::Quiet,
        };
        (urgency, (((mine & (THREAT - 1)) * 5 / 4 + (theirs & (THREAT - 1))) as i32).min(MOST_PROMISE))
    }
}
