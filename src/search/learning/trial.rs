//! A match between what has just been learnt and what was there before. It can be left at any move, and taken up again.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::Knowledge;
use crate::engine::game::Game;
use crate::model::position::{Machine, Move, Outcome};
use crate::model::rng::Rng;
use crate::search::player::{Player, Request};
use crate::search::{Budget, Faulted, Root};

/// The time for a move is chosen to allow about so many games, and lies between these two.
const GAMES: f64 = 40.0;
const LEAST_TIME: Duration = Duration::from_micros(500);
const MOST_TIME: Duration = Duration::from_millis(40);
/// If the sides are still too close to tell after so many games, more would hardly be worth it.
const MOST_GAMES: usize = 200;
/// Each round begins with so many random moves, the same in each of its games.
const OPENING: usize = 2;
/// A game that lasts longer is drawn.
const LONGEST_GAME: usize = 400;

/// What each move may take.
#[derive(Clone, Copy)]
pub(super) enum Pace {
    /// The only fair way, as what is learnt makes each node dearer.
    Time(Duration),
    #[cfg(test)]
    Effort(u64),
}

impl Pace {
    /// For a trial of this length, in a game of about so many moves.
    pub(super) fn within(time: Duration, moves: f64) -> Self {
        Self::Time(time.div_f64(GAMES * moves.max(1.0)).clamp(LEAST_TIME, MOST_TIME))
    }
}

/// How the challenger did in the rounds that were finished. In a round it takes each seat once.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) games: usize,
    /// 1 for a win, and an equal share of a draw.
    pub(crate) points: f64,
    /// Whether the other side had learnt something too.
    pub(crate) met_knowledge: bool,
    seats: usize,
}

impl Tally {
    /// How far it is above an equal share, in standard deviations of equal players' scores.
    fn lead(&self) -> f64 {
        let (games, share) = (self.games as f64, 1.0 / self.seats as f64);
        (self.points - games * share) / (games * share * (1.0 - share)).sqrt().max(1.0)
    }

    /// More of the same learning mostly helps, so any lead will do there. A first attempt has to show more.
    pub(crate) fn is_won(&self) -> bool {
        self.lead() > if self.met_knowledge { 0.0 } else { 0.5 }
    }

    fn is_clear(&self) -> bool {
        self.lead().abs() >= 3.0 || self.games >= MOST_GAMES
    }
}

pub(super) struct Trial {
    game: Game,
    pub(super) challenger: Arc<Knowledge>,
    holder: Option<Arc<Knowledge>>,
    pace: Pace,
    time_left: Duration,
    /// Knows what can be read from the rules, for each game's players to start from.
    first: Player,
    pub(super) tally: Tally,
    /// The challenger's points in the games of this round so far.
    round: Vec<f64>,
    bout: Option<Bout>,
}

struct Bout {
    machine: Box<dyn Machine>,
    moves: Vec<Move>,
    /// The holder's, and the challenger's.
    players: [Player; 2],
    luck: Rng,
}

impl Trial {
    pub(super) fn new(challenger: Arc<Knowledge>, holder: Option<Arc<Knowledge>>, pace: Pace, time: Duration) -> Self {
        let game = challenger.features.game.clone();
        let tally = Tally { seats: game.rules.seats, met_knowledge: holder.is_some(), ..Tally::default() };
        let first = Player::new(&game);
        Self { game, challenger, holder, pace, time_left: time, first, tally, round: Vec::new(), bout: None }
    }

    /// Plays until the budget is spent or the trial is over, and says whether it is.
    pub(super) fn go_on(&mut self, budget: &Budget) -> bool {
        self.first.read_the_rules(budget);
        while !(self.tally.is_clear() || self.time_left.is_zero() && self.round.is_empty() && self.bout.is_none()) {
            if budget.is_spent(0) {
                return false;
            }
            let began = Instant::now();
            // A game on which the rules fail is drawn.
            if let Some(winner) = self.step(budget).unwrap_or(Some(None)) {
                self.score(winner);
            }
            self.time_left = self.time_left.saturating_sub(began.elapsed());
        }
        true
    }

    fn score(&mut self, winner: Option<usize>) {
        let (seat, seats) = (self.round.len(), self.tally.seats);
        self.bout = None;
        self.round.push(winner.map_or(1.0 / seats as f64, |winner| f64::from(winner == seat)));
        if self.round.len() == seats {
            self.tally.games += seats;
            self.tally.points += self.round.drain(..).sum::<f64>();
        }
    }

    /// Makes a move. If the game is then over, gives its winner.
    fn step(&mut self, budget: &Budget) -> Result<Option<Option<usize>>, Faulted> {
        let seed = self.challenger.games ^ self.tally.games as u64;
        let Bout { machine, moves, players, luck } = match &mut self.bout {
            Some(bout) => bout,
            none => {
                let machine = Root { game: &self.game, moves: &[] }.machine()?;
                let players = [self.first.afresh(), self.first.afresh()];
                none.insert(Bout { machine, moves: Vec::new(), players, luck: Rng::new(seed) })
            }
        };
        if machine.move_count() == 0 || moves.len() >= LONGEST_GAME {
            return Ok(Some(machine.status().outcome().and_then(Outcome::winner)));
        }
        let mut decision = None;
        if moves.len() >= OPENING && machine.move_count() > 1 && machine.weights().is_empty() {
            let is_challenger = machine.status().to_move() == self.round.len();
            let knowledge = if is_challenger { Some(&*self.challenger) } else { self.holder.as_deref() };
            let (deadline, effort) = match self.pace {
                Pace::Time(time) => (Some(Instant::now() + time), None),
                #[cfg(test)]
                Pace::Effort(effort) => (None, Some(effort)),
            };
            let request = Request { knowledge, effort, seed, frugal: true, ..Request::default() };
            let budget = Budget { deadline, memory_bytes: budget.memory_bytes / 2, ..Budget::default() };
            decision = players[usize::from(is_challenger)].choose(moves, &budget, &request)?;
        }
        let is_by_luck = moves.len() < OPENING || !machine.weights().is_empty();
        let mut no_luck = Rng::UNUSED;
        let at_random = || machine.random_move(if is_by_luck { luck } else { &mut no_luck });
        let chosen = decision.map_or_else(at_random, |decision| decision.chosen);
        moves.push(chosen);
        machine.play(chosen).map_err(|fault| Faulted { fault, moves: moves.clone() })?;
        Ok(None)
    }
}
