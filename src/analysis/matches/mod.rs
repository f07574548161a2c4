//! Plays the computer against itself, or against random play.

mod results;

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use crate::model::position::{Move, Outcome};
use crate::model::rng::Rng;
use crate::search::learning::Knowledge;
use crate::search::player::{Level, Player, Request};
use crate::search::solver::{Goal, Seat, Solver, Value};
use crate::search::{Budget, Faulted, Root, threads};
pub(crate) use results::{Results, Share};

/// For so many moves the computer is adventurous. Otherwise it could play one game over and over,
/// and the match would tell no more than that game.
const OPENING: usize = 10;
/// What a quick solve may take where it has a fair prospect, and where only a short forced win could be found.
const SOLVING_NODES: u64 = 6_000_000;
const HOPELESS_NODES: u64 = 100_000;
/// A shorter match hardly gives a verdict that a solve could correct, and gets only its share of those nodes.
const GAMES_FOR_A_VERDICT: usize = 20;
/// The most that goes to reading the rules beforehand, for which a short move would leave no time.
const READING_TIME: Duration = Duration::from_millis(100);

/// How somebody plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strength {
    Random,
    /// `effort` is the work for each move, as in [`Request::effort`].
    Computer {
        level: Level,
        effort: Option<u64>,
        /// Whether it plays with [`Match::knowledge`].
        learnt: bool,
    },
}

pub(crate) struct Match<'a> {
    /// Where each game starts.
    pub(crate) root: Root<'a>,
    pub(crate) games: usize,
    /// Who sits in each seat.
    pub(crate) seats: Vec<Strength>,
    pub(crate) knowledge: Option<Arc<Knowledge>>,
    pub(crate) time_per_move: Option<Duration>,
    /// Its threads and memory are shared among the games.
    pub(crate) budget: Budget,
    /// A game is left unfinished after this many moves.
    pub(crate) longest: usize,
    pub(crate) seed: u64,
    /// Whether the second player, who has not moved yet, may change sides by the pie rule.
    pub(crate) may_swap: bool,
}

/// How one game went.
pub(crate) struct Record {
    /// From the very start.
    pub(crate) moves: Vec<Move>,
    pub(crate) outcome: Option<Outcome>,
    /// An index into `Rules::endings`.
    pub(crate) ending: Option<usize>,
}

/// What became of the pie rule in a match.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Swaps {
    pub(crate) games: u64,
    /// By where the winner sat at the start.
    pub(crate) seat_wins: [u64; 2],
}

/// What is proved about best play.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BestPlay {
    /// If nobody changes sides.
    pub(crate) value: Option<Value>,
    /// Who wins under the pie rule.
    pub(crate) seat: Option<Seat>,
}

impl Match<'_> {
    /// What a moment's work proves. It repeats from run to run.
    pub(crate) fn quick_solve(&self) -> BestPlay {
        let (mut solver, moves) = (Solver::new(self.root.game), self.root.moves);
        let share = |nodes: u64| nodes * self.games.clamp(1, GAMES_FOR_A_VERDICT) as u64 / GAMES_FOR_A_VERDICT as u64;
        let allowing = |nodes| Budget { nodes: Some(share(nodes)), threads: 1, ..self.budget.clone() };
        let has_prospect = solver.has_prospect(moves, &allowing(4 * SOLVING_NODES));
        let budget = allowing(if has_prospect { SOLVING_NODES } else { HOPELESS_NODES });
        // A fault that no game of the match runs into is for `check` to report.
        let value = solver.solve(moves, Goal::Winner, &budget).ok().and_then(|solution| solution.value);
        let seat = value.filter(|_| self.may_swap).and_then(|_| solver.seat_that_wins(moves, &budget).ok()?.ok());
        BestPlay { value, seat }
    }

    /// Shows `on_game` each game in order, and whether the players changed sides in it. If it is stopped, the
    /// results have the games that were played out. A fault in the rules ends it, with the earliest game's error.
    pub(crate) fn play(&self, mut on_game: impl FnMut(&Record, bool) + Send) -> Result<(Results, Swaps), Faulted> {
        let threads = self.budget.threads.clamp(1, self.games.max(1));
        let minds = (0..self.seats.len()).filter(|seat| self.first_like(*seat) == *seat).count();
        let memory_bytes = self.budget.memory_bytes / threads / minds;
        let budget = Budget { threads: 1, memory_bytes, ..self.budget.clone() };
        let first = Player::new(self.root.game);
        if self.time_per_move.is_some() {
            first.read_the_rules(&Budget { deadline: Instant::now().checked_add(READING_TIME), ..budget.clone() });
        }
        let (first, mut results) = (Mutex::new(first), Results::new(&self.root.game.rules));
        // What a player remembered from another game would depend on which thread had played it.
        let fresh_player = |_| first.lock().expect("no thread panics").afresh();
        let play = |number: usize| self.play_one(number, self.seats.iter().map(fresh_player).collect(), &budget);
        let mut swaps = Swaps::default();
        let ended = threads::in_order(self.games, threads, play, |played| match played {
            Ok(Some((record, swapped))) => {
                results.add(&record);
                swaps.games += u64::from(swapped);
                if let Some(winner) = record.outcome.and_then(Outcome::winner).filter(|_| self.may_swap) {
                    swaps.seat_wins[winner ^ usize::from(swapped)] += 1;
                }
                on_game(&record, swapped);
                ControlFlow::Continue(())
            }
            stopped => ControlFlow::Break(stopped.err()),
        });
        ended.break_value().flatten().map_or(Ok((results, swaps)), Err)
    }

    /// Seats of one strength share what they have solved. A weaker one must not learn from a stronger.
    fn first_like(&self, seat: usize) -> usize {
        self.seats.iter().position(|other| *other == self.seats[seat]).unwrap_or(seat)
    }

    /// The game, and whether the players changed sides; `None` if it was stopped.
    fn play_one(
        &self,
        number: usize,
        mut players: Vec<Player>,
        budget: &Budget,
    ) -> Result<Option<(Record, bool)>, Faulted> {
        let mut rng = Rng::new(Rng::new(self.seed).next().wrapping_add(number as u64));
        let seed = rng.next();
        let (mut machine, mut moves) = (self.root.machine()?, self.root.moves.to_vec());
        let (mut may_swap, mut swapped) = (self.may_swap, false);
        while machine.move_count() > 0 && moves.len() - self.root.moves.len() < self.longest {
            let player = machine.status().to_move();
            let seat = player ^ usize::from(swapped);
            let deadline = self.time_per_move.and_then(|time| Instant::now().checked_add(time));
            let (computer, budget) = (&mut players[self.first_like(seat)], &Budget { deadline, ..budget.clone() });
            let adventurous = moves.len() < self.root.moves.len() + OPENING;
            let request = match self.seats[seat] {
                Strength::Random => None,
                Strength::Computer { level, effort, learnt } => {
                    let knowledge = self.knowledge.as_deref().filter(|_| learnt);
                    Some(Request {
                        level,
                        knowledge,
                        effort,
                        seed,
                        adventurous,
                        even_opening: may_swap,
                        ..Request::default()
                    })
                }
            };
            if may_swap && player == 1 {
                swapped =
                    request.map_or_else(|| Ok(rng.below(2) == 0), |it| computer.should_swap(&moves, budget, &it))?;
                may_swap = false;
                continue;
            }
            let decision = match request.filter(|_| machine.move_count() > 1 && machine.weights().is_empty()) {
                Some(request) => computer.choose(&moves, budget, &request)?,
                None => None,
            };
            if budget.stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let chosen = decision.map_or_else(|| machine.random_move(&mut rng), |decision| decision.chosen);
            moves.push(chosen);
            machine.play(chosen).map_err(|fault| Faulted { fault, moves: moves.clone() })?;
        }
        let outcome = machine.status().outcome();
        let is_ruled = outcome.is_some_and(|outcome| outcome != Outcome::Stuck);
        let ending = machine.endings_applied().last().copied().filter(|_| is_ruled);
        Ok(Some((Record { moves, outcome, ending }, swapped)))
    }
}
