//! The arguments that several commands share.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Failure;
use crate::engine::game::Game;
use crate::front::terminal;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source;
use crate::model::resolve::Setting;
use crate::model::typed::{MOST_PLAYERS, Rules};
use crate::play::notation::Draft;
use crate::play::record;
pub(super) use crate::play::session::read_seconds as seconds;
use crate::play::session::{self, Seating, Session, saved};
use crate::search::Budget;
use crate::search::learning::{Knowledge, Recall};
use crate::search::player::Level;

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

// `[--position …] [--record …] [--moves …] [--skip-i]`
#[derive(Clone, Debug, Default, clap::Args)]
pub(super) struct Start {
    /// Start from this position, such as "X: a1 b2; O: c3; turn O"
    #[arg(long = "position", id = "position", value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,
    /// Start after the moves in this file, which may be PGN, PDN or SGF
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    record: Option<PathBuf>,
    /// Start after these moves, such as "b2 a1"
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    moves: Vec<String>,
    /// Name the columns without the letter I, as Go players do
    #[arg(long)]
    skip_i: bool,
    #[arg(from_global)]
    json: bool,
}

impl Start {
    /// Takes a game to the position, and then through the record and the moves.
    pub(super) fn apply(&self, mut session: Session) -> Result<Session, Failure> {
        if self.skip_i {
            session.skip_i()?;
        }
        if let Some(position) = &self.position {
            session = session.afresh(Draft::read(session.rules(), position)?)?;
        }
        let played = self.play(&mut session);
        if self.json {
            session.use_true_names();
        }
        played.map_err(|mut error| {
            if let (Some(moves), Code::IllegalMove) = (&mut error.moves, error.code) {
                *moves = session.written_moves();
            }
            error
        })?;
        Ok(session)
    }

    fn play(&self, session: &mut Session) -> Result<(), Box<Diagnostic>> {
        let mut notes = Vec::new();
        if let Some(path) = &self.record {
            let file = source::open_file(path)?;
            if saved::is_saved_game(&file) {
                let message = format!("`{}` is a saved game, not a record", file.name);
                return Err(Diagnostic::new(Code::Usage, message).help("give it in place of the game's name").into());
            }
            notes.extend(record::play_file(session, &file)?);
        }
        for moves in &self.moves {
            notes.extend(record::play(session, moves).map_err(|mistake| mistake.diagnostic)?);
        }
        notes.iter().for_each(|note| terminal::eprintln(format!("note: {note}")));
        Ok(())
    }
}

// `GAME [--set …]`, and where to start
#[derive(Debug, clap::Args)]
pub(super) struct PositionArgs {
    #[command(flatten)]
    pub(super) game: GameArgs,
    #[command(flatten)]
    pub(super) start: Start,
}

impl PositionArgs {
    /// The game with the moves made.
    pub(super) fn open(&self) -> Result<Session, Failure> {
        self.start.apply(self.open_game(&self.game.set.settings)?.0)
    }

    /// The game before [`Self::start`] is applied, and who plays, which a saved game remembers.
    pub(super) fn open_game(&self, settings: &[Setting]) -> Result<(Session, Seating), Failure> {
        Ok(session::open(&source::open(&self.game.game)?, settings)?)
    }
}

// `[--swap | --no-swap]`
#[derive(Debug, clap::Args)]
pub(super) struct Swap {
    /// Play with the pie rule: the second player may change sides in place of their first move
    #[arg(long, overrides_with = "no_swap")]
    swap: bool,
    /// Play without the pie rule, even if the rules have `may swap`
    #[arg(long)]
    no_swap: bool,
}

impl Swap {
    /// `None` if it is left to the rules.
    pub(super) fn asked(&self, rules: &Rules) -> Result<Option<bool>, Failure> {
        if self.swap && rules.seats != 2 {
            let message = format!("the pie rule is for two players, and this game has {}", rules.seats);
            return Err(Failure::usage(message, "leave out `--swap`"));
        }
        Ok((self.swap || self.no_swap).then_some(self.swap))
    }
}

// `[--learnt[=PLAYER] | --no-learnt]`
#[derive(Debug, Default, clap::Args)]
pub(super) struct Learnt {
    /// Let the computer, or only this player, use what was learnt even where its work is fixed (see `tittat learn`)
    #[arg(long, value_name = "PLAYER", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    learnt: Vec<String>,
    /// Neither use what was learnt nor learn more
    #[arg(long, conflicts_with = "learnt")]
    no_learnt: bool,
}

impl Learnt {
    fn names_a_player(&self) -> bool {
        self.learnt.iter().any(|name| !name.eq_ignore_ascii_case("all"))
    }

    /// For those who are not named.
    pub(super) fn for_the_rest(&self) -> Recall {
        match self.learnt[..] {
            _ if self.no_learnt || self.names_a_player() => Recall::Never,
            [] => Recall::IfTimed,
            _ => Recall::Always,
        }
    }

    /// For a command in which all play alike.
    pub(super) fn for_all(&self) -> Result<Recall, Failure> {
        if self.names_a_player() {
            return Err(Failure::usage("`--learnt` cannot name a player here", "give it alone, for all the players"));
        }
        Ok(self.for_the_rest())
    }

    pub(super) fn by_seat(&self, seating: &Seating, rules: &Rules) -> Result<[Recall; MOST_PLAYERS], Failure> {
        let named = seating.find(&self.learnt.join(","), rules)?;
        Ok(std::array::from_fn(|seat| if named.contains(&seat) { Recall::Always } else { self.for_the_rest() }))
    }
}

/// What a search is to use. Whoever asked for that is told if there is nothing.
pub(super) fn recalled(recall: Recall, game: &Game, is_timed: bool) -> Option<Arc<Knowledge>> {
    let knowledge = recall.knowledge(game, is_timed);
    if knowledge.is_none() && recall == Recall::Always {
        terminal::eprintln("note: nothing has been learnt that plays this game better; see `tittat learn --help`");
    }
    knowledge
}

/// A value for one player, as in `X=hard`, or for everyone who is not named.
#[derive(Clone, Debug)]
pub(super) struct ForPlayer<T> {
    pub(super) player: Option<String>,
    pub(super) value: T,
}

fn for_player<T>(text: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<ForPlayer<T>, String> {
    match text.rsplit_once('=') {
        Some((player, _)) if player.trim().is_empty() => Err("name a player before the `=`".to_owned()),
        Some((player, value)) => Ok(ForPlayer { player: Some(player.to_owned()), value: read(value)? }),
        None => Ok(ForPlayer { player: None, value: read(text)? }),
    }
}

/// Reads `[PLAYER=]N`: `#[arg(value_parser = nodes_for)]`.
pub(super) fn nodes_for(text: &str) -> Result<ForPlayer<u64>, String> {
    for_player(text, |nodes| count(nodes).map(|nodes| nodes as u64))
}

/// Reads `[PLAYER=]LEVEL`: `#[arg(value_parser = level_for)]`.
pub(super) fn level_for(text: &str) -> Result<ForPlayer<Level>, String> {
    for_player(text, level)
}

/// `#[arg(value_parser = level)]`.
pub(super) fn level(text: &str) -> Result<Level, String> {
    Level::named(text.trim()).ok_or_else(|| Level::CHOICE.to_owned())
}

/// The last value that names no player.
pub(super) fn for_all<T: Copy>(values: &[ForPlayer<T>]) -> Option<T> {
    values.iter().rfind(|given| given.player.is_none()).map(|given| given.value)
}

/// Each seat's value. One that names the player beats one that does not; otherwise the later wins.
pub(super) fn by_seat<T: Copy>(
    values: &[ForPlayer<T>],
    seating: &Seating,
    rules: &Rules,
) -> Result<[Option<T>; MOST_PLAYERS], Failure> {
    let mut seats = [for_all(values); MOST_PLAYERS];
    for given in values {
        for player in seating.find(given.player.as_deref().unwrap_or_default(), rules)? {
            seats[player] = Some(given.value);
        }
    }
    Ok(seats)
}

/// Reads a whole number of at least 1: `#[arg(value_parser = count)]`.
pub(super) fn count(text: &str) -> Result<usize, String> {
    let number = text.trim().replace('_', "").parse::<NonZeroUsize>();
    number.map(NonZeroUsize::get).map_err(|_| "give a whole number of at least 1".to_owned())
}
