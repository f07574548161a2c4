//! The moves on offer, kept as sets of cells.

use foldhash::HashMap;

use super::memory::Registers;
use crate::engine::plan::{Label, StepOffer};
use crate::model::bits::{Cell, Cpu, Wide};
use crate::model::position::{Cause, Choice, Move};
use crate::model::rng::Rng;
use crate::model::typed::MOST_MOVES;

/// Adds a cell to a move's `to`.
pub(super) const TO_ONLY: u64 = 1;
/// Adds it to its `from` as well.
const FROM_AND_TO: u64 = 1 << Move::FROM_SHIFT | 1;

/// The move `base + cell * stride` for each of `cells`.
#[derive(Clone, Copy)]
pub(super) struct Offer<const W: usize> {
    pub(super) cells: Wide<W>,
    pub(super) base: u64,
    pub(super) stride: u64,
    pub(super) make: Label,
}

impl<const W: usize> Offer<W> {
    #[inline(always)]
    pub(super) fn of_step(step: &StepOffer, cells: Wide<W>) -> Self {
        Self { cells, base: step.base, stride: FROM_AND_TO, make: step.make }
    }

    #[inline(always)]
    pub(super) fn to(&self, cell: usize) -> Move {
        Move(self.base.wrapping_add(cell as u64 * self.stride))
    }
}

#[derive(Default)]
pub(super) struct Offers<const W: usize> {
    /// Each offer, none empty, with the number of moves before it.
    list: Vec<(Offer<W>, usize)>,
    count: usize,
    /// For chance, whose offers are one move each.
    weights: Vec<u64>,
    /// While merging: for moves that are written alike but for their cell, the first offer and the cells so far.
    seen: HashMap<Choice, (usize, Wide<W>)>,
}

impl<const W: usize> Offers<W> {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.weights.clear();
        self.count = 0;
    }

    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn weights(&self) -> &[u64] {
        &self.weights
    }

    #[inline(always)]
    pub(super) fn add(&mut self, offer: Offer<W>) {
        // Whether an offer is empty is hard to predict, so it is taken back without a branch.
        let (moves, before) = (offer.cells.len(), self.list.len());
        self.list.push((offer, self.count));
        self.list.truncate(before + usize::from(moves > 0));
        self.count += moves;
    }

    #[inline(always)]
    pub(super) fn add_steps(&mut self, steps: &[StepOffer], memory: &Registers) {
        for step in steps {
            self.add(Offer::of_step(step, memory.step(&step.targets)));
        }
    }

    /// `weight` is above 0 only for chance.
    #[inline(always)]
    pub(super) fn add_checked(&mut self, offer: Offer<W>, weight: i64) -> Result<(), Cause> {
        self.add(offer);
        if weight > 0 {
            self.weights.push(weight as u64);
        }
        if self.count > MOST_MOVES { Err(Cause::TooManyMoves) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn list(&self, out: &mut Vec<Move>) {
        out.reserve(self.count);
        for (offer, _) in &self.list {
            for (at, mut word) in offer.cells.0.into_iter().enumerate() {
                while word != 0 {
                    out.push(offer.to(64 * at + word.trailing_zeros() as usize));
                    word &= word - 1;
                }
            }
        }
    }

    /// A random move, and where it is made.
    #[inline(always)]
    pub(super) fn pick(&self, cpu: impl Cpu, rng: &mut Rng) -> (Move, Label) {
        let rank = if self.weights.is_empty() { rng.below(self.count) } else { rng.weighted(&self.weights) };
        let (offer, before) = &self.list[self.list.partition_point(|(_, before)| *before <= rank) - 1];
        (offer.to(offer.cells.nth(cpu, rank - before).0), offer.make)
    }

    /// Leaves each move only in the first offer that has it, with all its weight.
    #[inline(never)]
    pub(super) fn merge(&mut self, writes_kinds: bool) {
        if self.list.len() < 2 {
            return;
        }
        let is_chance = !self.weights.is_empty();
        self.seen.clear();
        let (mut kept, mut count) = (0, 0);
        for at in 0..self.list.len() {
            let mut offer = self.list[at].0;
            let (first, taken) =
                self.seen.entry(likeness(&offer, is_chance, writes_kinds)).or_insert((kept, Wide::EMPTY));
            (offer.cells, *taken) = (offer.cells - *taken, offer.cells | *taken);
            if is_chance {
                let earlier = if offer.cells.is_empty() { self.weights[*first] } else { 0 };
                self.weights[*first] = earlier.saturating_add(self.weights[at]);
            }
            if !offer.cells.is_empty() {
                self.list[kept] = (offer, count);
                (kept, count) = (kept + 1, count + offer.cells.len());
            }
        }
        self.list.truncate(kept);
        self.weights.truncate(kept);
        self.count = count;
    }
}

/// What the offers that can hold the same moves have in common.
fn likeness<const W: usize>(offer: &Offer<W>, with_cell: bool, writes_kinds: bool) -> Choice {
    let cell = |cell: Cell| if with_cell { cell } else { Cell::new(0) };
    match offer.to(offer.cells.first()).choice() {
        Choice::Place { kind, to } if writes_kinds => Choice::Place { kind, to: cell(to) },
        Choice::Place { to, .. } | Choice::Cell(to) => Choice::Cell(cell(to)),
        Choice::Take(to) => Choice::Take(cell(to)),
        Choice::Move { from, to } if offer.stride == TO_ONLY => Choice::Move { from, to: cell(to) },
        Choice::Move { from, to } => {
            let lower = from.min(to).index();
            Choice::Move { from: Cell::new(from.index() - lower), to: Cell::new(to.index() - lower) }
        }
        other => other,
    }
}
