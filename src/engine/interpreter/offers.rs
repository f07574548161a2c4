//! The moves on offer, kept as sets of cells.

#![deny(clippy::wildcard_enum_match_arm)]

use std::collections::hash_map::Entry;
use std::mem::offset_of;

use foldhash::HashMap;

use super::memory::Registers;
use crate::engine::plan::{FROM_AND_TO, Label, Merge, StepOffer, TO_ONLY};
use crate::model::bits::{Cpu, Stack, StackFields, Wide};
use crate::model::position::{Cause, Choice, Move, Verb};
use crate::model::rng::Rng;
use crate::model::typed::{MOST_MOVES, Rules};

/// The move `base + cell * stride` for each of `cells`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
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

    /// Moves from one cell, where `base` is the move from the first cell to itself.
    #[inline(always)]
    pub(super) fn from_cell(base: u64, from: usize, cells: Wide<W>, make: Label) -> Self {
        Self { cells, base: base + ((from as u64) << Move::FROM_SHIFT), stride: TO_ONLY, make }
    }

    #[inline(always)]
    pub(super) fn to(&self, cell: usize) -> Move {
        Move(self.base.wrapping_add(cell as u64 * self.stride))
    }
}

/// Machine code writes these word by word.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Listed<const W: usize>(Offer<W>, usize);

#[derive(Default)]
pub(super) struct Offers<const W: usize> {
    /// Each offer, none empty, with the number of moves before it.
    list: Stack<Listed<W>>,
    count: usize,
    /// For chance, whose offers are one move each.
    weights: Vec<u64>,
    /// While merging: for moves that are written alike but for their cell, the first offer and the cells so far.
    seen: HashMap<Typed, (usize, Wide<W>)>,
}

impl<const W: usize> Offers<W> {
    /// Where the list and the count are, for offers that start at this byte.
    pub(super) fn fields(at: usize) -> (StackFields, usize) {
        (Stack::<Listed<W>>::fields(at + offset_of!(Self, list)), at + offset_of!(Self, count))
    }

    pub(super) fn reserve(&mut self, offers: usize) {
        self.list.reserve(offers);
    }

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
        self.list.push(Listed(offer, self.count));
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
        self.check_count()
    }

    #[inline(always)]
    pub(super) fn check_count(&self) -> Result<(), Cause> {
        if self.count > MOST_MOVES { Err(Cause::TooManyMoves) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn list(&self, out: &mut Vec<Move>) {
        out.reserve(self.count);
        self.list.iter().for_each(|Listed(offer, _)| offer.cells.for_each_cell(|cell| out.push(offer.to(cell))));
    }

    #[inline(never)]
    pub(super) fn list_with_labels(&self, out: &mut Vec<(Move, Label)>) {
        out.reserve(self.count);
        self.list
            .iter()
            .for_each(|Listed(offer, _)| offer.cells.for_each_cell(|cell| out.push((offer.to(cell), offer.make))));
    }

    /// Offers these moves and no others.
    #[inline]
    pub(super) fn replace(&mut self, moves: &[(Move, Label)]) {
        self.clear();
        let offer = |&(Move(base), make)| Offer { cells: Wide::of(0), base, stride: TO_ONLY, make };
        for (before, (listed, made)) in self.list.extend_by(moves.len()).iter_mut().zip(moves).enumerate() {
            *listed = Listed(offer(made), before);
        }
        self.count = moves.len();
    }

    /// A random move, and where it is made.
    #[inline(always)]
    pub(super) fn pick(&self, cpu: impl Cpu, rng: &mut Rng) -> (Move, Label) {
        self.at(self.draw(cpu, rng))
    }

    /// The index of a random move's offer, and its cell.
    #[inline(always)]
    pub(super) fn draw(&self, cpu: impl Cpu, rng: &mut Rng) -> (usize, usize) {
        let rank = if self.weights.is_empty() { rng.below(self.count) } else { rng.weighted(&self.weights) };
        let index = self.list.partition_point(|Listed(_, before)| *before <= rank) - 1;
        let Listed(offer, before) = &self.list[index];
        (index, offer.cells.nth(cpu, rank - before).0)
    }

    #[inline(always)]
    pub(super) fn at(&self, (index, cell): (usize, usize)) -> (Move, Label) {
        let Listed(offer, _) = &self.list[index];
        (offer.to(cell), offer.make)
    }

    /// Takes a move that is not chance's off offer.
    #[inline(never)]
    pub(super) fn withdraw(&mut self, (index, cell): (usize, usize)) {
        self.count -= 1;
        self.list[index + 1..].iter_mut().for_each(|Listed(_, before)| *before -= 1);
        let cells = &mut self.list[index].0.cells;
        *cells = *cells - Wide::of(cell);
        if cells.is_empty() {
            self.list.copy_within(index + 1.., index);
            self.list.truncate(self.list.len() - 1);
        }
    }

    /// Leaves each move only in the first offer that has it, with all its weight. Says how much work that was.
    #[inline(never)]
    pub(super) fn merge(&mut self, rules: &Rules, how: Merge) -> u64 {
        if self.list.len() < 2 {
            return 0;
        }
        let is_chance = !self.weights.is_empty();
        let work = match how {
            Merge::Sets => 4 * self.list.len(),
            Merge::Moves => 5 * self.count,
            Merge::Text => 100 * self.count,
        };
        if how == Merge::Sets && self.are_few_and_unlike(rules) {
            return work as u64;
        }
        self.seen.clear();
        let (mut kept, mut count) = (0, 0);
        for at in 0..self.list.len() {
            let (mut offer, mut first) = (self.list[at].0, kept);
            if how == Merge::Sets && !is_chance {
                let (_, taken) = self.seen.entry(Typed::but_for_cell(&offer, rules)).or_insert((kept, Wide::EMPTY));
                (offer.cells, *taken) = (offer.cells - *taken, offer.cells | *taken);
            } else {
                offer.cells.for_each_cell(|cell| match self.seen.entry(Typed::of(offer.to(cell), rules, how)) {
                    Entry::Occupied(earlier) => (offer.cells, first) = (offer.cells - Wide::of(cell), earlier.get().0),
                    Entry::Vacant(unseen) => _ = unseen.insert((kept, Wide::EMPTY)),
                });
            }
            if is_chance {
                let earlier = if offer.cells.is_empty() { self.weights[first] } else { 0 };
                self.weights[first] = earlier.saturating_add(self.weights[at]);
            }
            if !offer.cells.is_empty() {
                self.list[kept] = Listed(offer, count);
                (kept, count) = (kept + 1, count + offer.cells.len());
            }
        }
        self.list.truncate(kept);
        self.weights.truncate(kept);
        self.count = count;
        work as u64
    }

    /// Whether a look at each pair of a few offers shows that there is nothing to merge.
    fn are_few_and_unlike(&self, rules: &Rules) -> bool {
        let may_share = |a: &Offer<W>, b: &Offer<W>| {
            !(a.cells & b.cells).is_empty() && Typed::but_for_cell(a, rules) == Typed::but_for_cell(b, rules)
        };
        let is_new = |(at, Listed(offer, _)): (usize, &Listed<W>)| {
            !self.list[..at].iter().any(|earlier| may_share(&earlier.0, offer))
        };
        self.list.len() <= 12 && self.weights.is_empty() && self.list.iter().enumerate().all(is_new)
    }
}

/// Equal for two moves exactly if they are written alike.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Typed {
    /// The one move that stands for all those written like it.
    Like(Move),
    Text(String),
}

impl Typed {
    #[inline]
    pub(super) fn of(made: Move, rules: &Rules, how: Merge) -> Self {
        if how == Merge::Text {
            return Self::Text(made.written(rules));
        }
        let choice = match made.choice() {
            Choice::Place { to, .. } if !rules.writes_kinds => Choice::Cell(to),
            Choice::Sets { verb: Verb::Place(_), to } if !rules.writes_kinds => Choice::Sets { verb: Verb::Choose, to },
            Choice::Sow { from, .. } => Choice::Cell(from),
            Choice::Pair { from, to } => Choice::Move { from, to },
            Choice::Sets { verb: Verb::Pair { from }, to } => Choice::Sets { verb: Verb::Move { from }, to },
            same @ (Choice::Place { .. }
            | Choice::Move { .. }
            | Choice::Take(_)
            | Choice::Cell(_)
            | Choice::Sets { .. }
            | Choice::Pass
            | Choice::Number(_)
            | Choice::Kind(_)
            | Choice::Word(_)) => same,
        };
        Self::Like(Move::new(0, choice))
    }

    /// What the offers that can hold the same moves have in common.
    #[inline]
    fn but_for_cell<const W: usize>(offer: &Offer<W>, rules: &Rules) -> Self {
        let cell = offer.cells.first();
        match Self::of(offer.to(cell), rules, Merge::Sets) {
            // The bits of the rule are free, and keep the two strides apart.
            Self::Like(Move(like)) => Self::Like(Move(
                like.wrapping_sub(cell as u64 * offer.stride) | u64::from(offer.stride != TO_ONLY) << 63,
            )),
            text @ Self::Text(_) => text,
        }
    }
}
