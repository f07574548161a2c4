//! Loading a game.

use std::fmt;

use super::{Error, Report, State};
use crate::analysis::check;
use crate::engine::game as inner;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source;
use crate::language::text::Source;
use crate::play::session::{Session, changed_settings, overridden, read_setting};

/// The compiled rules of a game. It is cheap to clone, and can be shared between threads.
///
/// ```
/// use tittat::{Game, Outcome};
///
/// let game = Game::shipped("mnk")?.with_option("width", 4)?;
/// assert_eq!(game.players(), ["X", "O"]);
///
/// let mut state = Game::shipped("tic-tac-toe")?.start()?;
/// state.play("a1 a2 b1 b2")?;
/// assert_eq!(state.legal_moves(), ["c1", "c2", "a3", "b3", "c3"]);
/// state.play("c1")?;
/// assert_eq!(state.outcome(), Some(Outcome::Win(0)));
/// # Ok::<(), tittat::Error>(())
/// ```
#[derive(Clone)]
pub struct Game(inner::Game);

impl Game {
    /// Loads one of the games that are built in, by the name that `tittat list` gives it.
    pub fn shipped(name: &str) -> Result<Self, Error> {
        let missing = || {
            let names: Vec<&str> = Self::shipped_names().collect();
            let message = format!("there is no shipped game `{}`", crate::language::wording::abridged(name));
            Error::one(Diagnostic::new(Code::UnknownName, message).help(format!("there are {}", names.join(", "))))
        };
        Self::compile(&source::shipped(name).ok_or_else(missing)?)
    }

    /// The names of the games that are built in.
    pub fn shipped_names() -> impl Iterator<Item = &'static str> {
        source::SHIPPED.iter().map(|(name, _)| *name)
    }

    /// Loads a rule file. Its base, if it has one, is a file beside it or a shipped game.
    #[cfg(feature = "system")]
    pub fn from_file(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::compile(&source::open_file(path.as_ref()).map_err(Error::one)?)
    }

    /// Compiles the text of a rule file. It can extend only a shipped game, and no file is read.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        Self::compile(&Source::new("rules", None, text))
    }

    fn compile(source: &std::sync::Arc<Source>) -> Result<Self, Error> {
        inner::Game::compile(source, &[]).map(Self).map_err(Error::of)
    }

    /// The same game with one option changed to a number, `true` or `false`.
    pub fn with_option(&self, name: &str, value: impl fmt::Display) -> Result<Self, Error> {
        let setting = read_setting(&format!("{name}={value}"));
        let setting = setting.map_err(|message| Error::one(Diagnostic::new(Code::BadOption, message)))?;
        self.0.with_settings(&overridden(&changed_settings(&self.0.rules), &[setting])).map(Self).map_err(Error::of)
    }

    /// The title in its `game` statement.
    pub fn title(&self) -> &str {
        &self.0.rules.title
    }

    /// The names of the seated players, in turn order. Elsewhere a player is an index into this list.
    pub fn players(&self) -> Vec<&str> {
        self.0.rules.players[..self.0.rules.seats].iter().map(|player| player.name.as_str()).collect()
    }

    /// A new game, with no move made.
    pub fn start(&self) -> Result<State, Error> {
        Session::new(self.0.clone()).map(State).map_err(Error::one)
    }

    /// Does what `tittat check` does: explores the game for faults, and runs the file's tests.
    ///
    /// ```
    /// let game = tittat::Game::from_text("game \"Short of pieces\" extends \"tic-tac-toe\"\nhand 4")?;
    /// let report = game.check();
    /// assert!(!report.is_ok() && report.is_complete());
    /// let stuck = &report.diagnostics()[0];
    /// assert_eq!((stuck.code(), stuck.moves().map(|moves| moves.len())), ("stuck", Some(8)));
    /// # Ok::<(), tittat::Error>(())
    /// ```
    pub fn check(&self) -> Report {
        Report::new(check::check_game(&self.0, &check::Options::default()))
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Game").field(&self.title()).finish()
    }
}
