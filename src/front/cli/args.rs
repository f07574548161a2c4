//! The arguments that several commands share.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use super::Failure;
use crate::engine::game::Game;
use crate::front::terminal;
use crate::language::source;
use crate::model::resolve::Setting;
pub(super) use crate::play::session::read_seconds as seconds;
use crate::play::session::{self, Seating, Session};
use crate::search::Budget;

const MOST_THREADS: usize = 256;

// Every command takes these, so that a script can pass them without asking.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Common options")]
pub(super) struct Common {
    /// Print one JSON value and nothing else
    #[arg(long, global = true, overrides_with = "json")]
    pub(super) json: bool,
    /// Make chance and the computer's choices repeat
    #[arg(long, global = true, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// Search on this many threads [default: every core]
    #[arg(long, global = true, value_name = "N", value_parser = count)]
    pub(super) threads: Option<usize>,
}

impl Common {
    /// The seed that was given, or a new one at each call.
    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()))
    }

    pub(super) fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        self.threads.unwrap_or_else(cores).min(MOST_THREADS)
    }

    /// A budget that starts now, and that Ctrl-C stops.
    pub(super) fn budget(&self, time: Option<Duration>, nodes: Option<u64>) -> Budget {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Budget { deadline, nodes, threads: self.threads(), stop: terminal::stop_flag(), ..Budget::default() }
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct Settings {
    /// Give an option of the game a value (repeatable)
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = session::read_setting)]
    pub(super) settings: Vec<Setting>,
}

// `GAME [--set …]`
#[derive(Debug, clap::Args)]
pub(super) struct GameArgs {
    /// A .tat file, or the name of a shipped game (see `tittat list`)
    #[arg(value_hint = clap::ValueHint::FilePath)]
    pub(super) game: String,
    #[command(flatten)]
    pub(super) set: Settings,
}

impl GameArgs {
    pub(super) fn open(&self) -> Result<Game, Failure> {
        Ok(Game::open(&self.game, &self.set.settings)?)
    }
}

// `GAME [--set …] [--moves …]`
#[derive(Debug, clap::Args)]
pub(super) struct PositionArgs {
    #[command(flatten)]
    pub(super) game: GameArgs,
    /// Start after these moves, such as "b2 a1"
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    pub(super) moves: Vec<String>,
}

impl PositionArgs {
    /// The game with the moves made.
    pub(super) fn open(&self) -> Result<Session, Failure> {
        Ok(self.open_with(&self.game.set.settings)?.0)
    }

    /// Also gives who plays, which a saved game remembers.
    pub(super) fn open_with(&self, settings: &[Setting]) -> Result<(Session, Seating), Failure> {
        let (mut session, seating) = session::open(&source::open(&self.game.game)?, settings)?;
        session.play_text(&self.moves.join("\n")).map_err(|mistake| mistake.diagnostic)?;
        Ok((session, seating))
    }
}

/// Reads a whole number of at least 1: `#[arg(value_parser = count)]`.
pub(super) fn count(text: &str) -> Result<usize, String> {
    let number = text.trim().replace('_', "").parse::<NonZeroUsize>();
    number.map(NonZeroUsize::get).map_err(|_| "give a whole number of at least 1".to_owned())
}
