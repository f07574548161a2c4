//! The tree of a game of lines.

use std::sync::Arc;

use super::pairing::Answering;
use super::{Cells, LONGEST_LINE, LineGame, LineSet, State, each_cell, each_line};
use crate::model::bits::{Wide, with_fast_instructions};
use crate::model::typed::PlayerId;
use crate::search::Meter;
use crate::search::solver::Reached;
use crate::search::solver::halt::Halt;
use crate::search::solver::prover::{Child, Tree};
use crate::search::solver::table::{Bounds, Entries, Key};

/// With more pieces than this, two lines of play seldom reach mirror images of each other.
const MOST_PIECES_TO_TURN: u32 = 8;

pub(in super::super) struct LineTree {
    game: Arc<LineGame>,
    /// Keeps this game's keys apart from others in the table.
    salt: u64,
    attacker: usize,
    path: Vec<State>,
}

impl LineTree {
    pub(in super::super) fn new(game: Arc<LineGame>, salt: u64) -> Self {
        Self { game, salt, attacker: 0, path: Vec::new() }
    }

    #[inline(always)]
    fn state(&self) -> &State {
        &self.path[self.path.len() - 1]
    }

    /// The moves after which the other player does not win at once.
    #[inline(always)]
    fn safe_moves(&self, state: &State) -> Cells {
        let (open, threats) = (self.game.open(state.empty), state.threats[1 - state.mover] & state.empty);
        let forced = open & threats;
        let sensible = if forced == 0 { open } else { forced * u64::from(forced.is_power_of_two()) };
        sensible & !((threats & !self.game.bottoms) >> 1)
    }

    /// What can be seen without search. It looks no further once the question about `limit` is answered.
    #[inline(always)]
    fn bounds(&self, state: &State, limit: u32) -> Bounds {
        let (game, attacks) = (&*self.game, state.mover == self.attacker);
        let decided = |by_mover: bool, moves| if by_mover == attacks { Bounds::exactly(moves) } else { Bounds::NO_WIN };
        let (lines, left) = (state.alive[self.attacker], state.empty.count_ones());
        if lines == 0 {
            return Bounds::NO_WIN;
        } else if state.threats[state.mover] & game.open(state.empty) != 0 {
            return decided(true, 1);
        } else if self.safe_moves(state) == 0 {
            return decided(false, 2);
        }
        let pieces = (2..LONGEST_LINE as u32).find(|gaps| lines & (state.lacking(1) | state.lacking(*gaps)) != 0);
        let least = 2 * pieces.unwrap_or(LONGEST_LINE as u32) - u32::from(attacks);
        if least > left {
            return Bounds::NO_WIN;
        } else if least > limit {
            return Bounds::at_least(least);
        } else if game.is_free {
            return if game.is_spoiled(state, self.attacker) { Bounds::NO_WIN } else { Bounds::at_least(least) };
        }
        match game.answering(state) {
            Answering::Holds | Answering::Wins if attacks => Bounds::NO_WIN,
            Answering::Wins => Bounds { least, most: left },
            _ => Bounds::at_least(least),
        }
    }

    /// Late in a game, positions count as one if the same cells are empty and the same lines alive.
    #[inline(always)]
    fn key(&self, state: &State) -> Key {
        let (game, salt) = (&*self.game, self.salt << 8 | (self.attacker as u64) << 1);
        let filled = game.start.empty & !state.empty;
        if game.mirrors.count() == 1 || filled.count_ones() > MOST_PIECES_TO_TURN {
            let [a, b] = state.alive;
            return Key::of(salt, &[state.empty, a as u64, (a >> 64) as u64, b as u64, (b >> 64) as u64]);
        }
        Key::of(salt | 1, game.mirrors.least([Wide([filled]), Wide([state.firsts])]).as_flattened())
    }

    /// In a free game, a cell is no better than another that lies on all of its living lines.
    #[inline(always)]
    fn undominated(&self, state: &State, mut moves: Cells) -> Cells {
        let (game, alive) = (&*self.game, state.alive[0] | state.alive[1]);
        for cell in each_cell(moves) {
            let mut rivals = moves & !(1 << cell);
            for line in each_line(game.through[cell] & alive) {
                rivals &= game.lines[line];
                if rivals == 0 {
                    break;
                }
            }
            moves &= !(u64::from(rivals != 0) << cell);
        }
        moves
    }

    /// A guess at how good a move is. It only orders the search; the weights are those that made it smallest.
    #[inline(always)]
    fn promise(&self, state: &State, cell: usize, next: &State) -> i32 {
        let (game, mover) = (&*self.game, state.mover & 1);
        let (lines, cells) = (|set: LineSet| set.count_ones() as i32, |set: Cells| set.count_ones() as i32);
        let (own, blocked) = (game.through[cell] & state.alive[mover], game.through[cell] & state.alive[1 - mover]);
        let (twos, threes) = (state.lacking(2), state.lacking(3));
        let (threats, open) = (next.threats[mover] & next.empty, game.open(next.empty));
        // The cells that fall to the mover if the piles fill up in turn.
        let due = if state.empty.count_ones() % 2 == 1 { game.evens } else { !game.evens };
        let above = (2 << cell) & !game.bottoms & next.empty;
        let opened = if above == 0 { 0 } else { game.through[(cell + 1) % 64] };
        let (own_opened, others_opened) = (opened & next.alive[mover], opened & next.alive[1 - mover]);
        let building = lines(own) + 6 * lines(own & threes) + 6 * lines(own & twos) + 3 * cells(due & 1 << cell);
        let blocking = 2 * lines(blocked) + 2 * lines(blocked & threes) + lines(blocked & twos);
        let threatening = 24 * cells(threats & open) + 8 * cells(threats & !open) + 12 * cells(threats & !open & due);
        let opening = lines(others_opened) - lines(own_opened) + 3 * lines(own_opened & next.lacking(2));
        building + blocking + threatening + opening - 36 * cells(state.threats[mover] & above)
    }

    #[inline(always)]
    fn add_children(&self, limit: u32, table: Entries, children: &mut Vec<Child>) -> u64 {
        let (state, first) = (self.state(), children.len());
        let (wanted, safe) = (state.mover == self.attacker, self.safe_moves(state));
        for cell in each_cell(if self.game.is_free { self.undominated(state, safe) } else { safe }) {
            let next = self.game.after(state, cell);
            let mut child =
                Child { key: Key::default(), bounds: self.bounds(&next, limit), promise: 0, step: cell as u64 };
            let answer = child.bounds.within(limit);
            if answer.is_none() {
                child.key = self.key(&next);
                table.prefetch(child.key);
                child.promise = self.promise(state, cell, &next);
            }
            children.push(child);
            if answer == Some(wanted) {
                break;
            }
        }
        (children.len() - first) as u64
    }
}

impl Tree for LineTree {
    fn begin(&mut self, reached: &Reached, attacker: PlayerId) -> Result<Child, Halt> {
        let state = self.game.state_of(&reached.position);
        (self.attacker, self.path) = (attacker, vec![state]);
        Ok(Child { key: self.key(&state), bounds: self.bounds(&state, u32::MAX), promise: 0, step: 0 })
    }

    #[inline(always)]
    fn attacker_moves(&self) -> bool {
        self.state().mover == self.attacker
    }

    #[inline(always)]
    fn expand(&mut self, limit: u32, table: Entries, children: &mut Vec<Child>, meter: &Meter) -> Result<u64, Halt> {
        let made = with_fast_instructions(
            #[inline(always)]
            || self.add_children(limit, table, children),
        );
        meter.spend(made)?;
        Ok(made)
    }

    /// Its proofs that a player cannot win do not say who does.
    fn has_met_draw(&self) -> bool {
        true
    }

    #[inline(always)]
    fn enter(&mut self, child: &Child) -> Result<(), Halt> {
        self.path.push(self.game.after(self.state(), child.step as usize % 64));
        Ok(())
    }

    #[inline(always)]
    fn leave(&mut self, _: &Child, _: bool, _: u64) {
        self.path.pop();
    }
}
