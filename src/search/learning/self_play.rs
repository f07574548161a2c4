//! Plays games that look one move ahead, and notes what each position turned out to be worth.

use std::ops::Range;

use super::features::Manner;
use super::odds::{gumbel, logistic, picks, power};
use super::value::Setting;
use super::{Adviser, Knowledge};
use crate::model::position::{Fault, Machine, Move};
use crate::model::rng::Rng;
use crate::model::typed::{MOST_PLAYERS, PlayerId};
use crate::search::Meter;

/// A game that goes on for longer is left there.
const LONGEST_GAME: usize = 600;
/// The log-odds of a result that is certain.
const CERTAIN: f32 = 12.0;
/// So that the games differ, each begins with up to so many random moves, and later moves are random once in so many.
const LONGEST_OPENING: usize = 10;
const STRAYS_ONCE_IN: usize = 25;
/// The noise on the choice of a move, in log-odds.
const WHIM: f32 = 0.05;
/// The moves to try are drawn by their priors to this power.
const FLATTENING: f32 = 0.7;
const LESSON_ONCE_IN: usize = 6;
const MOST_PICKS: usize = 8;

type Scores = [f32; MOST_PLAYERS];

/// A position, as its entries in [`Lessons::entries`], and the scores that it should be judged to have.
pub(super) struct Valued {
    pub(super) entries: Range<usize>,
    pub(super) setting: Setting,
    pub(super) scores: Scores,
}

/// A position's moves, and how far each deserves to be called the best.
pub(super) struct Ranked {
    pub(super) position: Vec<u64>,
    pub(super) previous: Option<Move>,
    pub(super) moves: Vec<Move>,
    pub(super) shares: Vec<f32>,
}

#[derive(Default)]
pub(super) struct Lessons {
    pub(super) games: u64,
    pub(super) entries: Vec<u32>,
    pub(super) valued: Vec<Valued>,
    pub(super) ranked: Vec<Ranked>,
}

pub(super) struct SelfPlay<'a> {
    knowledge: &'a Knowledge,
    machine: &'a mut dyn Machine,
    meter: &'a Meter,
    rng: Rng,
    seats: usize,
    adviser: Adviser<'a>,
    /// The work of the machine that the meter has counted.
    charged: u64,
    position: Vec<u64>,
    moves: Vec<Move>,
    priors: Vec<f32>,
    /// Indexes into `moves`, each with its prior and then its log-odds.
    tried: Vec<(usize, f32)>,
    /// For each position of the present game, its scores at first sight.
    guesses: Vec<Scores>,
    pub(super) lessons: Lessons,
}

impl<'a> SelfPlay<'a> {
    pub(super) fn new(knowledge: &'a Knowledge, machine: &'a mut dyn Machine, meter: &'a Meter, seed: u64) -> Self {
        Self {
            knowledge,
            charged: machine.work(),
            machine,
            meter,
            rng: Rng::new(seed),
            seats: knowledge.features.game.rules.seats,
            adviser: knowledge.adviser(),
            position: Vec::new(),
            moves: Vec::new(),
            priors: Vec::new(),
            tried: Vec::new(),
            guesses: Vec::new(),
            lessons: Lessons::default(),
        }
    }

    fn manner(&self) -> &Manner {
        &self.knowledge.features.manner
    }

    /// A game on which the rules fail, or for which there is no more time, teaches as far as it got.
    pub(super) fn play_game(&mut self) {
        let first = self.lessons.valued.len();
        self.guesses.clear();
        self.lessons.games += u64::from(self.play_moves().is_ok_and(|is_finished| is_finished));
        // The λ-return: what came as a surprise at the next position was partly to be foreseen at this one.
        let (mut surprise, trace) = ([0.0; MOST_PLAYERS], self.manner().trace);
        for (valued, guess) in self.lessons.valued[first..].iter_mut().zip(&self.guesses).rev() {
            for player in 0..self.seats {
                valued.scores[player] = (valued.scores[player] + trace * surprise[player]).clamp(0.0, 1.0);
                surprise[player] = valued.scores[player] - guess[player];
            }
        }
    }

    fn play_moves(&mut self) -> Result<bool, Fault> {
        let _ = self.meter.spend(1);
        self.machine.history().begin();
        self.machine.start()?;
        let (opening, mut previous) = (self.rng.below(LONGEST_OPENING), None);
        for made in 0..LONGEST_GAME {
            if self.machine.move_count() == 0 {
                break;
            } else if self.meter.is_spent() {
                return Ok(false);
            }
            self.position.clear();
            self.position.extend_from_slice(self.machine.position());
            self.moves.clear();
            self.machine.moves(&mut self.moves);
            let (guess, first_entry) = (self.scores(), self.lessons.entries.len());
            self.adviser.judge.list_entries(&mut self.lessons.entries);
            self.meter.add_work((self.lessons.entries.len() - first_entry) as u64);
            let (history, is_by_chance) = (self.machine.history().len(), !self.machine.weights().is_empty());
            let at_random = self.machine.random_move(&mut self.rng);
            let (scores, best) =
                if is_by_chance { (self.expect(history)?, at_random) } else { self.choose(history, previous)? };
            let is_straying = made < opening || self.rng.below(STRAYS_ONCE_IN) == 0;
            let chosen = if is_straying { at_random } else { best };
            self.guesses.push(guess);
            let setting = Setting::of(&self.knowledge.features, &self.position);
            self.lessons.valued.push(Valued { entries: first_entry..self.lessons.entries.len(), setting, scores });
            self.play(history, chosen)?;
            previous = Some(chosen);
        }
        Ok(true)
    }

    fn play(&mut self, history: usize, chosen: Move) -> Result<(), Fault> {
        self.machine.history().truncate(history);
        let played = self.machine.play_from(&self.position, chosen);
        let _ = self.meter.spend_on_move(self.machine, &mut self.charged);
        played
    }

    fn log_odds(&mut self, player: PlayerId) -> f32 {
        let status = self.machine.status();
        match status.outcome().map(|outcome| outcome.winner()) {
            _ if status.is_out(player) => -CERTAIN,
            None => self.adviser.log_odds(self.machine, player),
            Some(Some(winner)) if winner == player => CERTAIN,
            Some(Some(_)) => -CERTAIN,
            // Those who are left share a draw.
            Some(None) => -((status.players_after(0, self.seats).count().max(2) - 1) as f32).ln(),
        }
    }

    fn scores(&mut self) -> Scores {
        let mut scores = [0.0; MOST_PLAYERS];
        for player in 0..self.seats {
            scores[player] =
                if self.seats == 2 && player == 1 { 1.0 - scores[0] } else { logistic(self.log_odds(player)) };
        }
        scores
    }

    /// The mean of the scores over chance's picks, or over a sample of many.
    fn expect(&mut self, history: usize) -> Result<Scores, Fault> {
        let mut mean = [0.0; MOST_PLAYERS];
        for (pick, probability) in picks(self.machine, MOST_PICKS, &mut self.rng) {
            self.play(history, pick)?;
            mean.iter_mut().zip(self.scores()).for_each(|(mean, score)| *mean += probability * score);
        }
        Ok(mean)
    }

    /// Tries the most promising moves, and gives the scores after the best with one that is nearly as good.
    fn choose(&mut self, history: usize, previous: Option<Move>) -> Result<(Scores, Move), Fault> {
        let mover = self.machine.status().to_move();
        // Moves are only learnt from positions in which all are tried, or a move that was never tried would never be.
        let is_lesson = self.moves.len() > 1 && self.rng.below(LESSON_ONCE_IN.max(self.moves.len() / 10)) == 0;
        self.shortlist(previous, is_lesson);
        let (mut best, mut chosen) = ((f32::MIN, [0.0; MOST_PLAYERS]), (f32::MIN, self.moves[0]));
        for at in 0..self.tried.len() {
            let legal = self.moves[self.tried[at].0];
            self.play(history, legal)?;
            let log_odds = self.log_odds(mover);
            self.tried[at].1 = log_odds;
            if log_odds > best.0 {
                best.0 = log_odds;
                if self.seats == 2 {
                    best.1[mover] = logistic(log_odds);
                    best.1[1 - mover] = 1.0 - best.1[mover];
                } else {
                    best.1 = self.scores();
                }
            }
            let merit = log_odds + WHIM * gumbel(&mut self.rng);
            if merit > chosen.0 {
                chosen = (merit, legal);
            }
        }
        if is_lesson {
            let (mut shares, softness) = (vec![0.0; self.moves.len()], self.manner().softness);
            self.tried.iter().for_each(|(at, log_odds)| shares[*at] = power((log_odds - best.0) / softness));
            let total: f32 = shares.iter().sum();
            shares.iter_mut().for_each(|share| *share /= total);
            let (position, moves) = (self.position.clone(), self.moves.clone());
            self.lessons.ranked.push(Ranked { position, previous, moves, shares });
        }
        Ok((best.1, chosen.1))
    }

    /// Draws the moves to try, by the Gumbel top-k trick.
    fn shortlist(&mut self, previous: Option<Move>, wants_all: bool) {
        if !wants_all {
            self.adviser.sift(&self.position, &mut self.moves);
        }
        let most = self.manner().shortlist.max(self.moves.len() / 16);
        self.tried.clear();
        if wants_all || self.moves.len() <= most + most / 2 {
            return self.tried.extend((0..self.moves.len()).map(|at| (at, 0.0)));
        }
        self.adviser.priors(&self.position, previous, &self.moves, &mut self.priors);
        self.tried.resize(most, (0, f32::MIN));
        for (at, prior) in self.priors.iter().enumerate() {
            let drawn = FLATTENING * prior + gumbel(&mut self.rng);
            if drawn > self.tried[most - 1].1 {
                self.tried.pop();
                self.tried.insert(self.tried.iter().take_while(|(_, other)| *other >= drawn).count(), (at, drawn));
            }
        }
        self.meter.add_work(8 * self.moves.len() as u64);
    }
}
