//! Plays the computer against itself, or against random play.

mod results;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::model::position::Outcome;
use crate::model::rng::Rng;
use crate::model::typed::PlayerId;
use crate::search::player::{Level, Player, Request};
use crate::search::{Budget, Faulted, Root};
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
        let (player, next) = (Player::new(self.root.game), AtomicU64::new(0));
        let fresh_players = Mutex::new(player);
        let tally = Mutex::new(Results::new(&self.root.game.rules));
        let play_some = || loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            if number >= self.games {
                return None;
            }
            // What a player remembered from another game would depend on which thread had played it.
            let player = fresh_players.lock().expect("no thread panics").afresh();
            match self.play_one(number, player, &budget) {
                Ok(Some(record)) => tally.lock().expect("no thread panics").add(&record),
                Ok(None) => return None,
                Err(faulted) => {
                    next.store(self.games, Ordering::Relaxed);
                    return Some((number, faulted));
                }
            }
            on_game();
        };
        let faults: Vec<_> = std::thread::scope(|scope| {
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, play_some).ok();
            let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
            let own = play_some();
            helpers.into_iter().filter_map(|helper| helper.join().expect("no thread panics")).chain(own).collect()
        });
        match faults.into_iter().min_by_key(|(number, _)| *number) {
            Some((_, faulted)) => Err(faulted),
            None => Ok(tally.into_inner().expect("no thread panics")),
        }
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
