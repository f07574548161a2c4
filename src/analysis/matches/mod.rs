//! Plays the computer against itself, or against random play.

mod results;

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::Duration;

use web_time::Instant;

use crate::model::position::Outcome;
use crate::model::rng::Rng;
use crate::model::typed::PlayerId;
use crate::search::player::{Level, Player, Request};
use crate::search::{Budget, Faulted, Root, threads};
pub(crate) use results::{Results, Share};

/// For so many moves the computer is adventurous. Otherwise it could play one game over and over,
/// and the match would tell no more than that game.
const OPENING: usize = 10;

pub(crate) struct Match<'a> {
    /// Where each game starts.
    pub(crate) root: Root<'a>,
    pub(crate) games: u64,
    pub(crate) time_per_move: Option<Duration>,
    /// Its nodes are for each move; its threads and memory are shared among the games.
    pub(crate) budget: Budget,
    pub(crate) level: Level,
    /// The players who move at random.
    pub(crate) random: Vec<PlayerId>,
    /// A game is left unfinished after this many moves.
    pub(crate) longest: usize,
    pub(crate) seed: u64,
}

/// How one game went.
struct Record {
    outcome: Option<Outcome>,
    /// An index into `Rules::endings`.
    ending: Option<usize>,
    length: usize,
}

impl Match<'_> {
    /// Calls `on_game` after each game. If it is stopped, the tally has the games that were played out.
    /// A fault in the rules ends it, and the error is that of the earliest game.
    pub(crate) fn play(&self, on_game: &(dyn Fn() + Sync)) -> Result<Results, Faulted> {
        let threads = self.budget.threads.clamp(1, usize::try_from(self.games).unwrap_or(usize::MAX).max(1));
        let budget = Budget { threads: 1, memory_bytes: self.budget.memory_bytes / threads, ..self.budget.clone() };
        let (first, mut results) = (Mutex::new(Player::new(self.root.game)), Results::new(&self.root.game.rules));
        // What a player remembered from another game would depend on which thread had played it.
        let fresh_player = || first.lock().expect("no thread panics").afresh();
        let play = |number: usize| self.play_one(number as u64, fresh_player(), &budget);
        let ended = threads::in_order(self.games as usize, threads, play, |played| match played {
            Ok(Some(record)) => {
                results.add(&record);
                on_game();
                ControlFlow::Continue(())
            }
            stopped => ControlFlow::Break(stopped.err()),
        });
        ended.break_value().flatten().map_or(Ok(results), Err)
    }

    /// `None` if it was stopped.
    fn play_one(&self, number: u64, mut player: Player, budget: &Budget) -> Result<Option<Record>, Faulted> {
        let mut rng = Rng::new(Rng::new(self.seed).next().wrapping_add(number));
        let request = Request { level: self.level, seed: rng.next(), ..Request::default() };
        let (mut machine, mut moves) = (self.root.machine()?, self.root.moves.to_vec());
        while machine.move_count() > 0 && moves.len() - self.root.moves.len() < self.longest {
            let is_chosen = machine.move_count() > 1 && machine.weights().is_empty();
            let decision = if is_chosen && !self.random.contains(&machine.status().to_move()) {
                let deadline = self.time_per_move.and_then(|time| Instant::now().checked_add(time));
                let adventurous = moves.len() < self.root.moves.len() + OPENING;
                player.choose(&moves, &Budget { deadline, ..budget.clone() }, &Request { adventurous, ..request })?
            } else {
                None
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
        Ok(Some(Record { outcome, ending, length: moves.len() }))
    }
}
