//! What the engine keeps besides its memory, and how turns and results change it.

use std::sync::Arc;

use foldhash::HashMap;

use super::directions::KnownDirections;
use super::members::{Lists, TargetCache};
use super::memory::Registers;
use super::offers::Offers;
use super::piles::PileKeeper;
use crate::engine::plan::{Plan, Register};
use crate::model::bits::{Cell, CellSet, Stack, Wide};
use crate::model::board::Directions;
use crate::model::position::{Cause, History, Layout, Move, Outcome, Status};
use crate::model::rng::Rng;
use crate::model::typed::{MAIN_STAGE, PlayerId, Rules};

/// The work that the loops of one move may take: well under a second's worth.
const MOST_WORK: u64 = 100_000_000;
const NEVER: usize = usize::MAX;
const MOST_LINES_REMEMBERED: usize = 4096;
const WORK_PER_LINE: u64 = 300;

/// Where a run is, and the random moves that it may still make.
pub(super) struct Run {
    pub(super) at: usize,
    /// It counts down, and so names the present move.
    pub(super) left: usize,
    pub(super) rng: Rng,
    /// What the latest `Draw` gave, and where that is among the offers.
    pub(super) drawn: Move,
    pub(super) drawn_at: (usize, usize),
    /// If set, each random move goes on the trail, after the status in which it was made.
    pub(super) is_traced: bool,
    pub(super) trail: Stack<[u64; 2]>,
}

pub(super) struct State<const W: usize> {
    pub(super) run: Run,
    pub(super) rules: Arc<Rules>,
    pub(super) seats: usize,
    pub(super) position_len: usize,
    /// The number that stands for no cell.
    pub(super) no_cell: usize,
    pub(super) offers: Offers<W>,
    pub(super) history: History,
    pub(super) directions: KnownDirections,
    pub(super) lists: Lists<W>,
    pub(super) targets: TargetCache<W>,
    pub(super) piles: PileKeeper<W>,
    /// Whether the move being made is only tried, for `must leave`.
    pub(super) is_trying: bool,
    /// Whether the code has stopped at a report.
    pub(super) has_reported: bool,
    pub(super) applied: Vec<usize>,
    applied_at: usize,
    /// The move before which the position was loaded, or [`NEVER`].
    pub(super) loaded_at: usize,
    pub(super) work: u64,
    /// When the work passes this without a move, the rule is stopped.
    pub(super) work_limit: u64,
    limit_set_at: usize,
    around: Directions,
    /// What `beyond` has given for each line.
    ends: HashMap<[u64; W], Wide<W>>,
}

impl<const W: usize> State<W> {
    pub(super) fn new(rules: &Arc<Rules>, layout: &Layout, plan: &Plan) -> Self {
        Self {
            run: Run {
                at: 0,
                left: 0,
                rng: Rng::UNUSED,
                drawn: Move::FORCED_PASS,
                drawn_at: (0, 0),
                is_traced: false,
                trail: Stack::default(),
            },
            rules: Arc::clone(rules),
            seats: rules.seats,
            position_len: layout.len,
            no_cell: rules.board.span(),
            offers: Offers::default(),
            history: History::new(rules, layout),
            directions: KnownDirections::new(&plan.directions),
            lists: Lists::default(),
            targets: TargetCache::default(),
            piles: PileKeeper::new(rules, layout),
            is_trying: false,
            has_reported: false,
            applied: Vec::new(),
            applied_at: 0,
            loaded_at: NEVER,
            work: 0,
            work_limit: 0,
            limit_set_at: NEVER,
            around: rules.board.around(),
            ends: HashMap::default(),
        }
    }

    #[inline]
    pub(super) fn begin_run(&mut self, limit: usize, is_loaded: bool) {
        self.offers.clear();
        self.applied.clear();
        self.directions.tidy();
        self.loaded_at = if is_loaded { limit } else { NEVER };
        (self.run.left, self.limit_set_at, self.work_limit) = (limit, limit, self.work + MOST_WORK);
    }

    #[inline]
    pub(super) fn end_run(&mut self, work: u64) {
        if self.applied_at != self.run.left {
            self.applied.clear();
        }
        self.work += work;
    }

    #[inline]
    pub(super) fn is_loaded(&self, left: usize) -> bool {
        self.loaded_at == left
    }

    #[inline]
    pub(super) fn spend(&mut self, work: u64, left: usize) -> Result<(), Cause> {
        self.work += work;
        if self.work <= self.work_limit {
            return Ok(());
        }
        std::hint::cold_path();
        self.work_limit = self.work + MOST_WORK;
        if std::mem::replace(&mut self.limit_set_at, left) == left { Err(Cause::TooMuchWork) } else { Ok(()) }
    }

    /// Counts the work that went into new directions and their tables.
    #[inline]
    pub(super) fn count_directions(&mut self, left: usize) -> Result<(), Cause> {
        match self.directions.take_work() {
            0 => Ok(()),
            work => self.spend(work, left),
        }
    }

    #[inline]
    pub(super) fn apply(&mut self, ending: u32, left: usize) {
        if std::mem::replace(&mut self.applied_at, left) != left {
            self.applied.clear();
        }
        self.applied.push(ending as usize);
    }

    #[inline]
    pub(super) fn status(&self, memory: &Registers) -> Status {
        Status(memory.number((self.position_len - 1) as Register) as u64)
    }

    #[inline]
    pub(super) fn set_status(&self, memory: &mut Registers, status: Status) {
        memory.set_number((self.position_len - 1) as Register, status.0 as i64);
    }

    /// Leaves the position complete, with the status in this register.
    #[inline]
    pub(super) fn stop(&self, memory: &mut Registers, status: Register) {
        self.set_status(memory, Status(memory.number(status) as u64));
    }

    #[inline]
    pub(super) fn turn(&self, memory: &mut Registers, player: PlayerId, stage: usize, last: Register) {
        let last = Some(memory.index(last)).filter(|last| *last != self.no_cell).map(Cell::new);
        self.set_status(memory, self.status(memory).with_turn(player, stage).with_last(last));
    }

    #[inline(always)]
    pub(super) fn finish(
        &mut self,
        memory: &mut Registers,
        ending: Option<u32>,
        left: usize,
        status: Status,
        outcome: Outcome,
    ) {
        if let Some(ending) = ending {
            self.apply(ending, left);
        }
        self.set_status(memory, status.with_outcome(outcome));
        self.offers.clear();
        if self.history.is_active() {
            self.record(memory);
        }
    }

    #[inline(never)]
    fn record(&mut self, memory: &Registers) {
        self.history.push(memory.position(self.position_len));
    }

    /// Puts a player out, and says whether that has ended the game.
    #[inline(never)]
    pub(super) fn lose(
        &mut self,
        mut memory: Registers,
        player: PlayerId,
        last: Register,
        ending: u32,
        left: usize,
    ) -> bool {
        let (status, next) = (self.status(&memory), self.status(&memory).next(player, self.seats));
        let is_over = status.next(next, self.seats) == player;
        if is_over {
            self.finish(&mut memory, Some(ending), left, status, Outcome::Win(next));
        } else {
            self.apply(ending, left);
            self.offers.clear();
            self.set_status(&mut memory, status.with_out(player));
            self.turn(&mut memory, next, MAIN_STAGE, last);
        }
        is_over
    }

    #[inline(never)]
    pub(super) fn best_of(&self, memory: &Registers, status: Status, numbers: &[Register], highest: bool) -> Outcome {
        let players = || (0..self.seats).filter(|player| !status.is_out(*player));
        let number = |player: PlayerId| memory.number(numbers[player]);
        let best = if highest { players().map(number).max() } else { players().map(number).min() };
        let mut leaders = players().filter(|player| Some(number(*player)) == best);
        leaders.next().filter(|_| leaders.next().is_none()).map_or(Outcome::Draw, Outcome::Win)
    }

    #[inline(never)]
    pub(super) fn beyond(&mut self, line: Wide<W>) -> Wide<W> {
        if self.ends.len() > MOST_LINES_REMEMBERED {
            self.ends.clear();
        }
        *self.ends.entry(line.0).or_insert_with(|| {
            self.work += WORK_PER_LINE;
            Wide::read(self.rules.board.beyond(&CellSet::from_words(&line.0), &self.around).words())
        })
    }

    #[inline(never)]
    pub(super) fn cell_at(&self, [x, y, z]: [i64; 3]) -> usize {
        self.rules
            .board
            .at(x.saturating_sub(1), y.saturating_sub(1), z.saturating_sub(1))
            .map_or(self.no_cell, Cell::index)
    }
}
