//! One thread's alpha-beta search. The player at the root is one side, and all the others are the other.

mod guessing;

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;

use super::order::{Order, Rated};
use super::score::{self, LARGEST_GUESS, LIKELY, MOST_PLIES, PLY, PROVEN, Score};
use super::table::{Entry, ScoreTable};
use super::team::Team;
use crate::model::position::{Machine, Move, Outcome};
use crate::model::typed::{PlayerId, Priority};
use crate::search::player::insight::{Guide, Urgency};
use crate::search::player::start::Start;
use crate::search::{Budget, Meter, WORK_PER_NODE};

/// How far past its depth the search follows captures, threats and unfinished turns.
const MOST_OVERRUN: i32 = 8 * PLY;
/// How many moves are tried where the guide can rank them.
const WIDTH: usize = 12;
/// A shallower search is over too soon to be worth sharing out.
const LEAST_SHARED_DEPTH: i32 = 3 * PLY;

/// The budget ran out.
pub(super) struct Stopped;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Breadth {
    /// Every move to the same depth, and no guessing: the first win found is the quickest.
    Full,
    /// Only promising moves.
    Selective,
    /// Selective, but a side that is losing tries every move, so that the loss is proven.
    Thorough,
}

/// The scores between which the exact one matters.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) low: Score,
    pub(super) high: Score,
}

impl Window {
    const WIDEST: Self = Self { low: -score::INFINITE, high: score::INFINITE };
}

pub(super) struct Searcher<'a> {
    start: &'a Start<'a>,
    pub(super) team: &'a Team,
    pub(super) meter: Meter,
    machine: Box<dyn Machine>,
    guide: Option<Guide<'a>>,
    order: Order<'a>,
    /// A stack of the moves that wait for another thread, each with its rank.
    put_off: Vec<(usize, Rated)>,
    /// The position at each ply of the present line.
    line: Vec<u64>,
    /// The move that led to the machine's position.
    previous: Option<Move>,
    /// Whether the guide is.
    is_learnt: bool,
    has_forced_moves: bool,
    /// Varies the guesses a little, and with them the play.
    seed: u64,
    pub(super) breadth: Breadth,
    /// How often a score has rested on anything but the end of the game.
    pub(super) guesses: u64,
}

impl<'a> Searcher<'a> {
    pub(super) fn new(start: &'a Start, guide: Option<Guide<'a>>, team: &'a Team, budget: &Budget, seed: u64) -> Self {
        Self {
            start,
            team,
            meter: Meter::new(budget),
            machine: start.machine(),
            is_learnt: guide.as_ref().is_some_and(Guide::is_learnt),
            previous: None,
            guide,
            order: Order::new(&start.game.rules),
            put_off: Vec::new(),
            line: vec![0; start.position.len() * MOST_PLIES],
            has_forced_moves: start.game.rules.moves.iter().any(|rule| rule.priority == Priority::Must),
            seed,
            breadth: Breadth::Full,
            guesses: 0,
        }
    }

    /// The score of a move from the root, looking ahead to this depth in all.
    pub(super) fn first_move(&mut self, chosen: Move, depth: i32, window: Window) -> Result<Score, Stopped> {
        self.count_move()?;
        self.order.stack.clear();
        self.put_off.clear();
        self.previous = Some(chosen);
        match self.start.play(&mut *self.machine, chosen) {
            Ok(()) => self.after_move(self.start.me, depth - PLY, 1, window),
            Err(_) => Ok(self.unknown()),
        }
    }

    fn count_move(&mut self) -> Result<(), Stopped> {
        if self.meter.is_spent() || self.team.is_called_off.load(Ordering::Relaxed) {
            return Err(Stopped);
        }
        self.meter.add_work(WORK_PER_NODE);
        Ok(())
    }

    fn unknown(&mut self) -> Score {
        self.guesses += 1;
        0
    }

    /// The score for the side of `mover`, who has just moved.
    fn after_move(&mut self, mover: PlayerId, depth: i32, ply: usize, window: Window) -> Result<Score, Stopped> {
        let (status, me) = (self.machine.status(), self.start.me);
        let win = if mover == me { PROVEN - ply as Score } else { ply as Score - PROVEN };
        match status.outcome() {
            _ if self.start.is_lost(status) => Ok(-win),
            Some(Outcome::Win(_)) => Ok(win),
            Some(_) => Ok(0),
            None if ply == MOST_PLIES => Ok(self.unknown()),
            None if !self.machine.weights().is_empty() => self.expect(mover, depth, ply),
            None if (status.to_move() == me) == (mover == me) => {
                self.visit(depth, ply, window, status.to_move() == mover)
            }
            None => Ok(-self.visit(depth, ply, Window { low: -window.high, high: -window.low }, false)?),
        }
    }

    /// Keeps the machine's position for the moves from it, and gives the length of its history.
    fn keep_position(&mut self, ply: usize) -> usize {
        let words = self.start.position.len();
        self.line[ply * words..][..words].copy_from_slice(self.machine.position());
        self.machine.history().len()
    }

    /// The score of a move from the position that was kept at this ply, for the side of `mover`.
    #[inline(always)]
    fn attempt(
        &mut self,
        (ply, history): (usize, usize),
        mover: PlayerId,
        chosen: Move,
        depth: i32,
        window: Window,
    ) -> Result<Score, Stopped> {
        self.count_move()?;
        self.machine.history().truncate(history);
        self.previous = Some(chosen);
        let words = self.start.position.len();
        match self.machine.play_from(&self.line[ply * words..][..words], chosen) {
            Ok(()) => self.after_move(mover, depth, ply + 1, window),
            Err(_) => Ok(self.unknown()),
        }
    }

    /// The score of the machine's position for the side to move.
    fn visit(&mut self, depth: i32, ply: usize, mut window: Window, is_mid_turn: bool) -> Result<Score, Stopped> {
        let quickest_win = PROVEN - 1 - ply as Score;
        if window.low >= quickest_win {
            return Ok(quickest_win);
        } else if window.high <= -quickest_win {
            return Ok(-quickest_win);
        }
        let overrun = if self.breadth == Breadth::Full { 2 * PLY } else { MOST_OVERRUN };
        if depth <= 0 && !(is_mid_turn && depth > -overrun) {
            return self.quiesce(depth, ply, window);
        }
        let hash = ScoreTable::hash(self.machine.position());
        let entry = self.team.table.get(hash);
        if let Some(score) = entry.and_then(|entry| self.recall(entry, depth, ply, window)) {
            return Ok(score);
        }
        let reach = match self.prejudge(depth, window, is_mid_turn) {
            ControlFlow::Break(score) => return Ok(score),
            ControlFlow::Continue(reach) => reach,
        };
        let (guesses, first, best) = (self.guesses, self.order.stack.len(), entry.map(|entry| entry.best));
        let wants_all = self.breadth != Breadth::Selective;
        let urgency = self.order.push(&*self.machine, self.guide.as_mut(), (ply, self.previous), best, wants_all);
        let width = self.width(first, urgency, reach);
        let low = window.low;
        let (score, best) = self.try_moves(first, width, depth, ply, &mut window)?;
        let depth = if self.guesses == guesses { Entry::TO_THE_END } else { depth.max(0) as u16 };
        let (is_floor, is_ceiling, best) = (score > low, score < window.high, self.order.keys.of(best));
        let entry = Entry { score: score::rebased(score, ply as Score), is_floor, is_ceiling, depth, best };
        self.team.table.put(hash, entry);
        Ok(score)
    }

    /// The score that an earlier search found, if it answers this one.
    fn recall(&mut self, entry: Entry, depth: i32, ply: usize, window: Window) -> Option<Score> {
        let score = score::rebased(entry.score, -(ply as Score));
        let is_proof = score::is_proven(score) && if score > 0 { entry.is_floor } else { entry.is_ceiling };
        let is_doubted = self.breadth == Breadth::Thorough && score::is_decided(score) && !score::is_proven(score);
        let is_deep_enough = i32::from(entry.depth) >= depth && !is_doubted;
        let is_cut = entry.is_floor && score >= window.high || entry.is_ceiling && score <= window.low;
        let answers = is_deep_enough && (is_cut || entry.is_floor && entry.is_ceiling)
            || is_proof && is_cut && (score > 0) == (score >= window.high);
        // The table does not know the way to a position, so under `repeated` it serves only for guesses.
        let minds_history = self.start.minds_history();
        let answers = answers && !(minds_history && score::is_decided(score));
        self.guesses += u64::from(answers && (entry.depth != Entry::TO_THE_END || minds_history));
        answers.then_some(score)
    }

    /// The best of the first `width` moves on the stack from `first`, which it pops, with its score.
    fn try_moves(
        &mut self,
        first: usize,
        width: usize,
        depth: i32,
        ply: usize,
        window: &mut Window,
    ) -> Result<(Score, Move), Stopped> {
        let (mover, kept) = (self.machine.status().to_move(), (ply, self.keep_position(ply)));
        let (count, listed) = (self.machine.move_count(), self.order.stack.len() - first);
        let is_shared = self.team.has_helpers() && depth >= LEAST_SHARED_DEPTH;
        let (team, hash) = (self.team, is_shared.then(|| ScoreTable::hash(self.machine.position())));
        let (mut best, mut picked, waiting) =
            ((-score::INFINITE, self.order.stack[first].choice), 0, self.put_off.len());
        while best.0 < window.high {
            let is_lost = best.0 < -LARGEST_GUESS;
            let goes_on = is_lost && (self.breadth == Breadth::Thorough || depth > 0 && picked < WIDTH);
            let mut task = None;
            let (rank, rated) = if picked < listed && (picked < width || goes_on) {
                let next = (picked, self.order.pick(first, picked));
                picked += 1;
                // Every thread needs the first move's score, to search the others with a narrow window.
                if let Some(hash) = hash.filter(|_| next.0 > 0) {
                    task = team.take(hash, next.1.choice);
                    if task.is_none() {
                        self.put_off.push(next);
                        continue;
                    }
                }
                next
            } else if self.put_off.len() > waiting {
                self.put_off.remove(waiting)
            } else {
                if picked < count {
                    self.guesses += 1;
                    best.0 += if is_lost && score::is_proven(best.0) { PROVEN - LIKELY } else { 0 };
                }
                break;
            };
            let cost = self.cost(rated, rank, depth, count == 1, is_lost);
            // Most moves are no better than the first, which a narrow and shallow search shows cheaply.
            let (deeper, narrow) = (depth - cost.min(PLY), Window { low: window.low, high: window.low + 1 });
            let mut score = score::INFINITE;
            if rank > 0 && deeper > 0 && (cost > PLY || window.high > narrow.high) {
                score = self.attempt(kept, mover, rated.choice, depth - cost, narrow)?;
            }
            if score > window.low {
                score = self.attempt(kept, mover, rated.choice, deeper, *window)?;
            }
            drop(task);
            if score > best.0 {
                best = (score, rated.choice);
                window.low = window.low.max(score);
            }
            if score >= window.high && rated.urgency == Urgency::Quiet {
                self.order.reward(mover, rated.choice, ply, depth);
            }
        }
        self.order.stack.truncate(first);
        self.put_off.truncate(waiting);
        Ok(best)
    }
}
