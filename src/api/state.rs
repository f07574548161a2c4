//! A game in progress.

use std::fmt;

use super::{Error, Limits, Solution};
use crate::play::render::board::{self, Marks, Screen};
use crate::play::session::Session;
use crate::play::{notation, record};
use crate::search::Faulted;
use crate::search::learning::Recall;
use crate::search::player;
use crate::search::solver::{Goal, Solver};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// Won by this player, an index into [`Game::players`](super::Game::players).
    Win(usize),
    /// Drawn.
    Draw,
}

/// A game in progress. It displays as its board.
///
/// ```
/// use tittat::{Game, Limits, Outcome};
///
/// let mut state = Game::shipped("tic-tac-toe")?.start()?;
/// state.play("b2 b1")?;
/// let limits = Limits::nodes(1_000_000);
/// let solution = state.solve(&limits)?.expect("the game is small");
/// assert_eq!((solution.outcome(), solution.moves_to_end()), (Some(Outcome::Win(0)), Some(5)));
///
/// while let Some(best) = state.best_move(&limits)? {
///     state.play(&best)?;
/// }
/// assert_eq!((state.outcome(), state.moves().len()), (Some(Outcome::Win(0)), 7));
/// # Ok::<(), tittat::Error>(())
/// ```
#[derive(Clone)]
pub struct State(pub(super) Session);

impl State {
    /// The player to move, or on whose behalf chance moves; `None` once the game is over.
    pub fn to_move(&self) -> Option<usize> {
        self.0.to_move()
    }

    /// Whether chance picks the next move.
    pub fn is_chance(&self) -> bool {
        self.0.is_chance()
    }

    /// The legal moves as they are written, in the order of the board. There are none once the game is over.
    pub fn legal_moves(&self) -> Vec<String> {
        notation::in_order(self.0.rules(), self.0.legal())
    }

    /// Makes a move, or several, written in any way that `--moves` takes.
    ///
    /// If one is illegal, or the rules fail on it or leave a player stuck, none is made.
    pub fn play(&mut self, moves: &str) -> Result<(), Error> {
        // A whole record may replace the position at which the game began.
        let (made, backup) =
            (self.0.moves().len(), record::is_whole_game(moves, self.0.rules()).then(|| self.0.clone()));
        let played = record::play(&mut self.0, moves).map_err(|mistake| mistake.diagnostic);
        let Some(error) = played.err().or_else(|| self.0.stuck().map(Box::new)) else { return Ok(()) };
        match backup {
            Some(backup) => self.0 = backup,
            None => self.0.go_back_to(made),
        }
        Err(Error::one(error))
    }

    /// Takes back the last move and returns it, if there is one.
    pub fn undo(&mut self) -> Option<String> {
        self.0.undo().map(|undone| undone.written(self.0.rules()))
    }

    /// The moves so far.
    pub fn moves(&self) -> Vec<String> {
        self.0.written_moves()
    }

    /// The result, once the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.outcome().map(|outcome| outcome.winner().map_or(Outcome::Draw, Outcome::Win))
    }

    /// The top piece on the cell of this name: its owner, unless it is shared, and the name of its kind.
    pub fn piece_on(&self, cell: &str) -> Option<(Option<usize>, &str)> {
        let rules = self.0.rules();
        let cell = rules.board.find(cell).filter(|cell| rules.board.all.contains(*cell))?;
        let piece = self.0.game().layout.piece(self.0.position(), cell)?;
        Some((piece.owner, &rules.kinds[piece.kind].name))
    }

    /// The pieces on the cell of this name, from the bottom: the owner, the kind and the length of each run of like
    /// pieces. In a game without `piles` that is one piece at most.
    pub fn pile_on(&self, cell: &str) -> Vec<(Option<usize>, &str, u64)> {
        let rules = self.0.rules();
        let cell = rules.board.find(cell).filter(|cell| rules.board.all.contains(*cell));
        let runs = cell.into_iter().flat_map(|cell| self.0.game().layout.pile(self.0.position(), cell));
        runs.map(|(piece, count)| (piece.owner, rules.kinds[piece.kind].name.as_str(), count)).collect()
    }

    /// The position as one line of text, which [`Self::set_position`] reads back.
    pub fn position(&self) -> String {
        self.0.position_text()
    }

    /// Starts the game afresh from a position, written as `--position` takes it. One that does not fit the game, or
    /// that leaves a player stuck, changes nothing.
    ///
    /// ```
    /// let mut state = tittat::Game::shipped("tic-tac-toe")?.start()?;
    /// state.set_position("X.O/.X./3; turn O")?;
    /// assert_eq!(state.position(), "X: b2 a3; O: c3; turn O");
    /// assert_eq!(state.set_position("X: d4").unwrap_err().diagnostics()[0].code(), "bad-position");
    /// # Ok::<(), tittat::Error>(())
    /// ```
    pub fn set_position(&mut self, position: &str) -> Result<(), Error> {
        let session = Session::at(self.0.game(), position).map_err(Error::one)?;
        session.stuck().map_or(Ok(()), |stuck| Err(Error::one(stuck)))?;
        self.0 = session;
        Ok(())
    }

    /// The computer's move, or chance's pick if chance is to move; `None` once the game is over.
    pub fn best_move(&self, limits: &Limits) -> Result<Option<String>, Error> {
        let known = Recall::IfTimed.knowledge(self.0.game(), limits.request().effort.is_none());
        let request = player::Request { knowledge: known.as_deref(), ..limits.request() };
        let decision = player::choose(self.0.root(), &limits.clock(), &request).map_err(|it| self.failure(&it))?;
        Ok(decision.map(|decision| decision.chosen.written(self.0.rules())))
    }

    /// The value of this position under best play, or `None` if it cannot be proved within the limits.
    pub fn solve(&self, limits: &Limits) -> Result<Option<Solution>, Error> {
        let solved = Solver::new(self.0.game()).solve(self.0.moves(), Goal::BestMove, &limits.budget());
        Ok(solved.map_err(|faulted| self.failure(&faulted))?.value.map(Solution))
    }

    fn failure(&self, faulted: &Faulted) -> Error {
        Error::one(faulted.diagnostic(self.0.game()))
    }
}

impl fmt::Display for State {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let marks = Marks::of(&self.0);
        let parts =
            [board::text, board::panel].map(|draw| draw(self.0.game(), self.0.position(), &marks, Screen::PLAIN));
        out.write_str(parts.concat().trim_end())
    }
}

impl fmt::Debug for State {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("State").field("game", &self.0.rules().title).field("moves", &self.moves()).finish()
    }
}
