//! Learning one game over time: spells of study, each followed by a trial that decides what the computer plays with.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::features::Features;
use super::record::Record;
use super::trial::{Pace, Tally, Trial};
use super::{Knowledge, Recall, cache, meaning};
use crate::engine::game::Game;
use crate::language::diagnostic::Diagnostic;
use crate::search::Budget;
use crate::search::solver::Solver;

/// The share of the time that goes to trials.
const TRIAL_SHARE: f64 = 0.15;
/// Unasked, the first spell is this long, each further one as long as all before it, and there are no more after so long.
const FIRST_SPELL: Duration = Duration::from_secs(2);
const ENOUGH: Duration = Duration::from_secs(250);
/// A game that the solver has a prospect of settling with this work is played perfectly without learning.
const SOLVING_NODES: u64 = 2_000_000;

pub(crate) struct Course {
    meaning: u64,
    features: Arc<Features>,
    record: Record,
    /// The file that the record was read from or last written to, and how long had been studied then.
    kept: (Option<cache::Stamp>, Duration),
    trial: Option<Trial>,
    is_solvable: Option<bool>,
}

/// What came of [`Course::learn`].
pub(crate) struct Lesson {
    pub(crate) games: u64,
    /// With those of earlier lessons.
    pub(crate) games_in_all: u64,
    pub(crate) trial: Tally,
}

impl Course {
    /// Goes on from what the cache has.
    pub(crate) fn of(game: &Game) -> Self {
        let (meaning, features) = (meaning::of(&game.rules), Arc::new(Features::of(game)));
        let record = Record::blank(Arc::clone(&features));
        let mut course =
            Self { meaning, features, record, kept: (None, Duration::ZERO), trial: None, is_solvable: None };
        course.catch_up();
        course
    }

    /// The course in `slot`, which is first replaced if it is of another game.
    pub(crate) fn in_place<'a>(slot: &'a mut Option<Self>, game: &Game) -> &'a mut Self {
        if let Some(mut other) = slot.take_if(|course| !course.is_of(game)) {
            other.put_away();
        }
        slot.get_or_insert_with(|| Self::of(game))
    }

    fn is_of(&self, game: &Game) -> bool {
        Arc::ptr_eq(&self.features.game.rules, &game.rules) || self.meaning == meaning::of(&game.rules)
    }

    /// What a search is to use: that of a course, which may have had nowhere to keep it, or else the cache's.
    pub(crate) fn knowledge(
        course: Option<&Self>,
        game: &Game,
        recall: Recall,
        is_timed: bool,
    ) -> Option<Arc<Knowledge>> {
        let course = course.filter(|course| recall.applies(is_timed) && course.is_of(game));
        course.and_then(|course| course.record.champion.clone()).or_else(|| recall.knowledge(game, is_timed))
    }

    /// Takes over what another process has kept meanwhile, if that has come further.
    fn catch_up(&mut self) {
        let stamp = cache::stamp(self.meaning);
        if std::mem::replace(&mut self.kept.0, stamp) != stamp
            && let Some(bytes) = cache::read(self.meaning)
            && let Some(record) = Record::from_bytes(&bytes, || Arc::clone(&self.features))
            && record.studied >= self.record.studied
        {
            (self.kept.1, self.record, self.trial) = (record.studied, record, None);
        }
    }

    pub(crate) fn save(&mut self) -> Result<PathBuf, Box<Diagnostic>> {
        self.catch_up();
        let path = cache::write(self.meaning, &self.record.to_bytes())?;
        self.kept = (cache::stamp(self.meaning), self.record.studied);
        Ok(path)
    }

    /// Keeps what has been studied since the last trial, if that is much and the cache allows it.
    pub(crate) fn put_away(&mut self) {
        if self.record.studied >= self.kept.1 + FIRST_SPELL / 4 {
            let _ = self.save();
        }
    }

    /// One spell of study and its trial, by the budget's deadline.
    pub(crate) fn learn(&mut self, budget: &Budget, seed: u64) -> Lesson {
        let (time, games) = (budget.time_left().unwrap_or(ENOUGH), self.record.student.knowledge().games);
        self.record.student.reseed(seed);
        self.study(budget, time.mul_f64(1.0 - TRIAL_SHARE));
        let mut trial = self.begin_trial(budget.time_left().unwrap_or(ENOUGH));
        trial.go_on(budget);
        let games_in_all = trial.challenger.games;
        Lesson { games: games_in_all - games, games_in_all, trial: self.judge(trial) }
    }

    /// Learns unasked, until the budget is spent. Says whether there is more to learn.
    pub(crate) fn go_on(&mut self, budget: &Budget) -> bool {
        let (game, solving) = (&self.features.game, Budget { nodes: Some(SOLVING_NODES), ..Budget::default() });
        if *self.is_solvable.get_or_insert_with(|| Solver::new(game).has_prospect(&[], &solving)) {
            return false;
        }
        self.catch_up();
        while self.record.tried_at < ENOUGH && !budget.is_spent(0) {
            let spell = self.record.tried_at.max(FIRST_SPELL);
            let time_left = (self.record.tried_at + spell).saturating_sub(self.record.studied);
            if !time_left.is_zero() {
                self.study(budget, time_left);
                continue;
            }
            let mut trial = self.trial.take().unwrap_or_else(|| self.begin_trial(spell.mul_f64(2.0 * TRIAL_SHARE)));
            if trial.go_on(budget) {
                self.judge(trial);
                // Play goes on without a cache.
                let _ = self.save();
            } else {
                self.trial = Some(trial);
            }
        }
        self.record.tried_at < ENOUGH
    }

    fn study(&mut self, budget: &Budget, time: Duration) {
        let began = Instant::now();
        let deadline = budget.deadline.into_iter().chain(began.checked_add(time)).min();
        self.record.student.study(&Budget { deadline, ..budget.clone() });
        self.record.studied += began.elapsed();
    }

    fn begin_trial(&self, time: Duration) -> Trial {
        let student = &self.record.student;
        let pace = Pace::within(time, student.positions() as f64 / student.knowledge().games.max(1) as f64);
        Trial::new(Arc::new(student.knowledge().clone()), self.record.champion.clone(), pace, time)
    }

    fn judge(&mut self, trial: Trial) -> Tally {
        if trial.tally.games > 0 {
            self.record.tried_at = self.record.studied;
        }
        if trial.tally.is_won() {
            self.record.champion = Some(trial.challenger);
        }
        trial.tally
    }
}
