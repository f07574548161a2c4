//! Plays the computer against itself, or against random play.

mod results;

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::Duration;

use web_time::Instant;

use crate::model::position::{Move, Outcome};
use crate::model::rng::Rng;
use crate::search::player::{Level, Player, Request};
use crate::search::solver::{Goal, Solver, Value};
use crate::search::{Budget, Faulted, Root, threads};
pub(crate) use results::{Results, Share};

/// For so many moves the computer is adventurous. Otherwise it could play one game over and over,
/// and the match would tell no more than that game.
const OPENING: usize = 10;
/// What a quick solve may take where it has a fair prospect, and where only a short forced win could be found.
const SOLVING_NODES: u64 = 6_000_000;
const HOPELESS_NODES: u64 = 100_000;

/// How somebody plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strength {
    Random,
    /// `effort` is the work for each move, as in [`Request::effort`].
    Computer {
        level: Level,
        effort: Option<u64>,
    },
}

pub(crate) struct Match<'a> {
    /// Where each game starts.
    pub(crate) root: Root<'a>,
    pub(crate) games: usize,
    /// Who sits in each seat.
    pub(crate) seats: Vec<Strength>,
    pub(crate) time_per_move: Option<Duration>,
    /// Its threads and memory are shared among the games.
    pub(crate) budget: Budget,
    /// A game is left unfinished after this many moves.
    pub(crate) longest: usize,
    pub(crate) seed: u64,
}

/// How one game went.
pub(crate) struct Record {
    /// From the very start.
    pub(crate) moves: Vec<Move>,
    pub(crate) outcome: Option<Outcome>,
    /// An index into `Rules::endings`.
    pub(crate) ending: Option<usize>,
}

/// The result of best play, if a moment's work proves it. It repeats from run to run.
pub(crate) fn quick_solve(root: Root, budget: &Budget) -> Option<Value> {
    let mut solver = Solver::new(root.game);
    let nodes = if solver.is_within_reach(root.moves, 4 * SOLVING_NODES) { SOLVING_NODES } else { HOPELESS_NODES };
    let budget = Budget { nodes: Some(nodes), threads: 1, ..budget.clone() };
    // A fault that no game of the match runs into is for `check` to report.
    solver.solve(root.moves, Goal::Winner, &budget).ok()?.value
}

impl Match<'_> {
    /// Shows `on_game` each game in order. If it is stopped, the results have the games that were played out.
    /// A fault in the rules ends it, and the error is that of the earliest game.
    pub(crate) fn play(&self, mut on_game: impl FnMut(&Record) + Send) -> Result<Results, Faulted> {
        let threads = self.budget.threads.clamp(1, self.games.max(1));
        let minds = (0..self.seats.len()).filter(|seat| self.first_like(*seat) == *seat).count();
        let memory_bytes = self.budget.memory_bytes / threads / minds;
        let budget = Budget { threads: 1, memory_bytes, ..self.budget.clone() };
        let (first, mut results) = (Mutex::new(Player::new(self.root.game)), Results::new(&self.root.game.rules));
        // What a player remembered from another game would depend on which thread had played it.
        let fresh_player = |_| first.lock().expect("no thread panics").afresh();
        let play = |number: usize| self.play_one(number, self.seats.iter().map(fresh_player).collect(), &budget);
        let ended = threads::in_order(self.games, threads, play, |played| match played {
            Ok(Some(record)) => {
                results.add(&record);
                on_game(&record);
                ControlFlow::Continue(())
            }
            stopped => ControlFlow::Break(stopped.err()),
        });
        ended.break_value().flatten().map_or(Ok(results), Err)
    }

    /// Seats of one strength share what they have solved. A weaker one must not learn from a stronger.
    fn first_like(&self, seat: usize) -> usize {
        self.seats.iter().position(|other| *other == self.seats[seat]).unwrap_or(seat)
    }

    /// `None` if it was stopped.
    fn play_one(&self, number: usize, mut players: Vec<Player>, budget: &Budget) -> Result<Option<Record>, Faulted> {
        let mut rng = Rng::new(Rng::new(self.seed).next().wrapping_add(number as u64));
        let seed = rng.next();
        let (mut machine, mut moves) = (self.root.machine()?, self.root.moves.to_vec());
        while machine.move_count() > 0 && moves.len() - self.root.moves.len() < self.longest {
            let seat = machine.status().to_move();
            let decision = match self.seats[seat] {
                Strength::Computer { level, effort } if machine.move_count() > 1 && machine.weights().is_empty() => {
                    let deadline = self.time_per_move.and_then(|time| Instant::now().checked_add(time));
                    let adventurous = moves.len() < self.root.moves.len() + OPENING;
                    let request = Request { level, effort, seed, adventurous, ..Request::default() };
                    players[self.first_like(seat)].choose(&moves, &Budget { deadline, ..budget.clone() }, &request)?
                }
                _ => None,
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
        Ok(Some(Record { moves, outcome, ending }))
    }
}
