//! One setting of the options, and what is known of it.

use std::sync::Arc;

use serde_json::{Map, Value as Json, json};

use crate::analysis::lab::{Arena, Balance, Lab, Mean, NEARLY_EVEN, Sides, odds_as_json, results_as_json, unevenness};
use crate::analysis::matches::{Results, Share};
use crate::engine::game::Game;
use crate::language::diagnostic::Diagnostic;
use crate::model::resolve::Setting;
use crate::model::typed::Literal;
use crate::search::Faulted;
use crate::search::solver::{Seat, Value};

pub(crate) struct Row {
    /// Every option of the game, varied or not.
    pub(crate) settings: Vec<Setting>,
    /// The errors, if the rules do not compile with it or fail in play.
    pub(crate) trial: Result<Trial, Vec<Diagnostic>>,
}

pub(crate) struct Trial {
    pub(super) arena: Arc<Arena>,
    pub(crate) sides: Sides,
    /// What best play gives if nobody changes sides.
    pub(crate) proved: Option<Value>,
    /// Who wins under the pie rule, if that is in use.
    pub(super) seat: Option<Seat>,
    pub(crate) results: Results,
    /// It allows for the number of rows that rest on samples.
    balance: Balance,
}

impl Row {
    pub(super) fn new(game: &Game, given: Vec<Setting>, lab: &Lab) -> Self {
        let trial = game.with_settings(&given).map(|game| {
            let (arena, results) = (Arc::new(Arena::new(&game, lab.swap, lab)), Results::new(&game.rules));
            Trial { sides: Sides::of(&arena), arena, proved: None, seat: None, results, balance: Balance::Unclear }
        });
        let settings = game.rules.options.iter().map(|option| {
            let value = given.iter().find(|setting| setting.name == option.name).map_or(option.default, |it| it.value);
            Setting { name: option.name.clone(), value, location: None }
        });
        Self { settings: settings.collect(), trial }
    }

    /// Takes in what a search has found. The first fault is the end of the row.
    pub(super) fn update<T>(&mut self, found: Result<T, Faulted>, take: impl FnOnce(&mut Trial, T)) {
        match (&mut self.trial, found) {
            (Ok(trial), Ok(found)) => take(trial, found),
            (Ok(trial), Err(faulted)) => self.trial = Err(vec![faulted.diagnostic(&trial.arena.game)]),
            (Err(_), _) => {}
        }
    }

    /// The key by which rows are sorted. A sample counts as the least fair that it may be, so that luck and
    /// small samples do not come first.
    pub(super) fn unfairness(&self) -> (u8, f64, f64) {
        let Ok(trial) = &self.trial else { return (4, 0.0, 0.0) };
        let (results, seats) = (&trial.results, trial.results.wins.len());
        let gap = |seat| {
            let (score, even) = (Mean::of_seat(results, seat).interval(), 1.0 / seats as f64);
            (score.high - even).max(even - score.low)
        };
        let group = match trial.is_fair() {
            Some(true) => u8::from(trial.is_drawish()),
            None => 2,
            Some(false) => 3,
        };
        let sampled = (0..seats).map(gap).fold(0.0, f64::max);
        (group, trial.proved_unevenness().unwrap_or(sampled), sampled)
    }

    pub(super) fn to_json(&self) -> Json {
        let value = |value| match value {
            Literal::Number(number) => json!(number),
            Literal::Truth(truth) => json!(truth),
        };
        let options: Map<_, _> = self.settings.iter().map(|it| (it.name.clone(), value(it.value))).collect();
        let trial = match &self.trial {
            Ok(trial) => trial,
            Err(errors) => {
                return json!({
                    "options": options, "solved": false, "winner": null, "fair": null, "error": errors[0].message,
                    "games": 0, "wins": {}, "draws": 0, "unfinished": 0, "mean_length": null,
                });
            }
        };
        let rules = &trial.arena.game.rules;
        let mut row = json!({
            "options": options,
            "solved": trial.proved.is_some(),
            "winner": trial.proved.and_then(Value::winner).map(|winner| &rules.players[winner].name),
            "odds": odds_as_json(rules, trial.proved),
            "swap": trial.arena.swap,
            "learnt": trial.arena.knowledge.is_some(),
            "fair": trial.is_fair(),
            "error": null,
        });
        results_as_json(rules, &trial.results).into_iter().for_each(|(field, value)| row[field] = value);
        row
    }
}

impl Trial {
    pub(crate) fn game(&self) -> &Game {
        &self.arena.game
    }

    pub(super) fn weigh(&mut self, sampled_rows: usize) {
        self.balance = Balance::of(&self.results, sampled_rows);
    }

    /// How far best play leaves a seat's score from an equal share, if the proofs say.
    fn proved_unevenness(&self) -> Option<f64> {
        match (self.proved?, self.arena.swap) {
            (Value::Draw, _) => (self.results.wins.len() == 2).then_some(0.0),
            (Value::Odds(odds), false) => Some(unevenness(odds, self.results.wins.len())),
            (Value::Odds(_), true) => None,
            (Value::Win { .. }, false) => Some(1.0),
            (Value::Win { .. }, true) => self.seat.map(|seat| f64::from(seat != Seat::Neither)),
        }
    }

    /// Whether a proof says how fair it is.
    pub(crate) fn is_settled(&self) -> bool {
        self.proved_unevenness().is_some()
    }

    /// `None` if there are too few games to say.
    pub(crate) fn is_fair(&self) -> Option<bool> {
        self.proved_unevenness().map(|gap| gap <= NEARLY_EVEN).or(self.balance.is_fair())
    }

    pub(super) fn is_drawish(&self) -> bool {
        match self.proved.filter(|_| self.is_settled()) {
            Some(Value::Odds(odds)) => odds.draw() > 0.5,
            Some(_) => self.is_fair() == Some(true),
            None => Share::of(self.results.draws + self.results.unfinished, self.results.games).low > 0.5,
        }
    }

    /// The seat that surely has the better of it.
    pub(crate) fn favourite(&self) -> Option<usize> {
        match (self.proved.filter(|_| self.is_settled()), self.seat, self.balance) {
            _ if self.is_fair() != Some(false) => None,
            (Some(_), Some(seat), _) => Some(usize::from(seat == Seat::Second)),
            (Some(Value::Odds(odds)), ..) => {
                (0..odds.wins.len()).max_by(|a, b| odds.wins[*a].total_cmp(&odds.wins[*b]))
            }
            (Some(value), ..) => value.winner(),
            (None, _, Balance::Favours(seat)) => Some(seat),
            (None, ..) => None,
        }
    }

    /// The result in a few words: `X wins` if it is proved, and `favours X` if it is not.
    pub(crate) fn summary(&self) -> String {
        match (self.proved.filter(|_| self.is_settled()), self.seat, self.favourite()) {
            (Some(_), Some(_), Some(seat)) => format!("{} wins", self.sides.seats[seat]),
            (Some(_), Some(_), None) => "draw".to_owned(),
            (Some(value), None, _) => self.sides.proved(value),
            (None, ..) if self.results.games == 0 => "not tried".to_owned(),
            (None, ..) => self.sides.balance(self.balance),
        }
    }
}
