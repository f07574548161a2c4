//! What `setoption` can change: the game's options, and the engine's.

use std::ops::RangeInclusive;

use crate::engine::game::Game;
use crate::language::wording::abridged;
use crate::model::typed::{Literal, MOST_PLAYERS, Rules};
use crate::play::session::{changed_settings, overridden, read_setting};
use crate::search::learning::Recall;
use crate::search::player::Level;

const THREADS: RangeInclusive<usize> = 1..=256;
const MEGABYTES: RangeInclusive<usize> = 1..=65_536;
const MOVE_LIMIT: RangeInclusive<usize> = 0..=1_000_000;

pub(crate) struct Options {
    pub(super) threads: usize,
    pub(super) megabytes: usize,
    pub(super) level: Level,
    pub(super) move_limit: usize,
    pub(super) seed: u64,
    /// For each player.
    pub(super) recall: [Recall; MOST_PLAYERS],
}

impl Options {
    pub(crate) fn new(threads: usize, seed: u64, recall: [Recall; MOST_PLAYERS]) -> Self {
        let threads = threads.min(*THREADS.end());
        Self { threads, megabytes: 256, level: Level::default(), move_limit: 2000, seed, recall }
    }

    /// The `option` lines.
    pub(super) fn declarations(&self, rules: &Rules) -> Vec<String> {
        let spin =
            |value, range: RangeInclusive<_>| format!("spin default {value} min {} max {}", range.start(), range.end());
        let levels: String = Level::all().map(|level| format!(" var {}", level.name())).collect();
        let own = [
            ("Threads", spin(self.threads, THREADS)),
            ("Hash", spin(self.megabytes, MEGABYTES)),
            ("Level", format!("combo default {}{levels}", self.level.name())),
            ("MoveLimit", spin(self.move_limit, MOVE_LIMIT)),
        ];
        let of_the_game = rules.options.iter().map(|option| {
            let (lowest, highest) = option.bounds.unwrap_or((i64::MIN, i64::MAX));
            let form = match option.value {
                Literal::Truth(truth) => format!("check default {truth}"),
                Literal::Number(number) => format!("spin default {number} min {lowest} max {highest}"),
            };
            (option.name.as_str(), form)
        });
        let own = own.into_iter().filter(|(name, _)| rules.options.iter().all(|option| option.name != *name));
        own.chain(of_the_game).map(|(name, form)| format!("option name {name} type {form}")).collect()
    }

    /// Obeys the words after `setoption`. An option of the game gives a new game.
    pub(super) fn set(&mut self, words: &[&str], game: &Game) -> Result<Option<Game>, String> {
        let &["name", name, "value", value] = words else {
            return Err("write `setoption name NAME value VALUE`".to_owned());
        };
        let names = || game.rules.options.iter().map(|option| option.name.as_str());
        let within = |range: RangeInclusive<usize>| {
            let number = value.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| format!("`{name}` takes a number from {} to {}", range.start(), range.end()))
        };
        match name.to_lowercase().as_str() {
            _ if names().any(|known| known == name) => return with_option(game, name, value).map(Some),
            "threads" => self.threads = within(THREADS)?,
            "hash" => self.megabytes = within(MEGABYTES)?,
            "movelimit" => self.move_limit = within(MOVE_LIMIT)?,
            "level" => self.level = Level::named(value).ok_or(Level::CHOICE)?,
            lower => {
                let known = names().find(|known| known.to_lowercase() == lower);
                let known = known.ok_or_else(|| format!("there is no option `{}`", abridged(name)))?;
                return with_option(game, known, value).map(Some);
            }
        }
        Ok(None)
    }
}

fn with_option(game: &Game, name: &str, value: &str) -> Result<Game, String> {
    let settings = overridden(&changed_settings(&game.rules), &[read_setting(&format!("{name}={value}"))?]);
    game.with_settings(&settings).map_err(|errors| errors.into_iter().map(|error| error.message).take(1).collect())
}
