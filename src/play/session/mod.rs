//! A game in progress: its moves, how it ended, undo, and saved games.

mod decision;
pub(crate) mod saved;
mod seating;
mod settings;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use seating::Seating;
pub(crate) use settings::{changed_settings, overridden, read_seconds, read_setting, setting_words, written_options};

use crate::engine::game::Game;
use crate::language::diagnostic::Diagnostic;
use crate::language::text::Source;
use crate::model::plain::{Context, Referee};
use crate::model::position::{Machine, Move, Outcome, Position, Status};
use crate::model::resolve::Setting;
use crate::model::rng::Rng;
use crate::model::typed::{PlayerId, Rules};
use crate::play::notation::{self, Mistake, Reader, Situation};
use crate::search::{Faulted, Root};

/// Starts the game of a rule file, or takes up a saved game.
pub(crate) fn open(source: &Arc<Source>, settings: &[Setting]) -> Result<(Session, Seating), Vec<Diagnostic>> {
    if saved::is_saved_game(source) {
        return saved::load(source, settings);
    }
    let session = Session::new(Game::compile(source, settings)?).map_err(|error| vec![*error])?;
    Ok((session, Seating::default()))
}

/// What is known of a move that was made.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub(crate) player: PlayerId,
    /// How many legal moves there were.
    pub(crate) choices: usize,
    pub(crate) by_chance: bool,
    pub(crate) sayings: Vec<String>,
}

/// A position of the game, and the endings that took effect in reaching it.
struct Moment {
    position: Vec<u64>,
    endings: Vec<usize>,
}

pub(crate) struct Session {
    game: Game,
    referee: Referee,
    legal: Vec<Move>,
    moves: Vec<Move>,
    turns: Vec<Turn>,
    /// One more than there are moves.
    moments: Vec<Moment>,
    /// Moves taken back, the next to redo last.
    undone: Vec<Move>,
}

impl Session {
    pub(crate) fn new(game: Game) -> Result<Self, Box<Diagnostic>> {
        let mut referee = game.referee();
        referee.history().begin();
        referee.start().map_err(|fault| Faulted { fault, moves: Vec::new() }.diagnostic(&game))?;
        let (legal, moves, turns, moments, undone) = Default::default();
        let mut session = Self { game, referee, legal, moves, turns, moments, undone };
        session.record_moment();
        Ok(session)
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.game.rules
    }

    pub(crate) fn position(&self) -> &Position {
        self.referee.position()
    }

    pub(crate) fn status(&self) -> Status {
        self.referee.status()
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.status().outcome()
    }

    /// `None` once the game is over.
    pub(crate) fn to_move(&self) -> Option<PlayerId> {
        self.outcome().is_none().then(|| self.status().to_move())
    }

    pub(crate) fn legal(&self) -> &[Move] {
        &self.legal
    }

    /// Empty unless chance is to move; then the weight of each legal move.
    pub(crate) fn weights(&self) -> &[u64] {
        self.referee.weights()
    }

    pub(crate) fn is_chance(&self) -> bool {
        !self.weights().is_empty()
    }

    /// Chance's pick, or any legal move. The game must not be over.
    pub(crate) fn random_move(&self, rng: &mut Rng) -> Move {
        self.referee.random_move(rng)
    }

    pub(crate) fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// One for each of [`Self::moves`].
    pub(crate) fn turns(&self) -> &[Turn] {
        &self.turns
    }

    pub(crate) fn written_moves(&self) -> Vec<String> {
        self.moves.iter().map(|made| made.written(self.rules())).collect()
    }

    /// A line for each round of play: `1. b2 a1`.
    pub(crate) fn numbered_moves(&self) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        let mut previous = usize::MAX;
        for (made, turn) in self.moves.iter().zip(&self.turns) {
            let written = notation::unmistakable(self.rules(), *made);
            match lines.last_mut().filter(|_| turn.player >= previous) {
                Some(line) => *line += &format!(" {written}"),
                None => lines.push(format!("{}. {written}", lines.len() + 1)),
            }
            previous = turn.player;
        }
        lines
    }

    pub(crate) fn root(&self) -> Root<'_> {
        Root { game: &self.game, moves: &self.moves }
    }

    /// What a question about this position sees: `me` is the player to move.
    pub(crate) fn context(&self) -> Context {
        let last = self.moves.last().map(|made| made.choice().cells(self.rules()).1).unwrap_or_default();
        Context { last, moves: self.moves.len() as i64, ..Context::of(self.status().to_move()) }
    }

    /// What a [`Reader`] needs.
    pub(crate) fn situation(&self) -> Situation<'_> {
        Situation { game: &self.game, position: self.position(), context: self.context(), legal: &self.legal }
    }

    /// Makes a legal move. If the rules fail on it, the game stays as it was.
    pub(crate) fn play(&mut self, chosen: Move) -> Result<(), Box<Diagnostic>> {
        let (player, choices, by_chance) = (self.status().to_move(), self.legal.len(), self.is_chance());
        if let Err(fault) = self.referee.play(chosen) {
            self.restore();
            return Err(Faulted { fault, moves: [&self.moves[..], &[chosen]].concat() }.diagnostic(&self.game).into());
        }
        if self.undone.pop() != Some(chosen) {
            self.undone.clear();
        }
        self.moves.push(chosen);
        self.turns.push(Turn { player, choices, by_chance, sayings: self.referee.sayings().to_vec() });
        self.record_moment();
        Ok(())
    }

    /// Makes the moves of a text, up to the first that fails. Its error has the moves before it.
    pub(crate) fn play_text(&mut self, text: &str) -> Result<(), Mistake> {
        let mut reader = Reader::new(text);
        while let Some(read) = reader.next(&self.situation()) {
            let chosen = read.map_err(|mut mistake| {
                mistake.diagnostic.moves = Some(self.written_moves());
                mistake
            })?;
            self.play(chosen).map_err(|diagnostic| Mistake {
                span: reader.span(),
                diagnostic,
                is_well_formed: true,
            })?;
        }
        Ok(())
    }

    /// The moves of a text, if all of them can be made. The game stays as it is.
    pub(crate) fn try_text(&mut self, text: &str) -> Result<Vec<Move>, Mistake> {
        let (made, undone) = (self.moves.len(), self.undone.clone());
        let tried = self.play_text(text).map(|()| self.moves[made..].to_vec());
        while self.moves.len() > made {
            self.undo();
        }
        self.undone = undone;
        tried
    }

    /// Takes back the last move, if there is one.
    pub(crate) fn undo(&mut self) -> Option<Move> {
        let undone = self.moves.pop()?;
        self.undone.push(undone);
        self.turns.pop();
        self.moments.pop();
        self.restore();
        Some(undone)
    }

    /// The move that was taken back last, unless another has been played in its place.
    pub(crate) fn next_to_redo(&self) -> Option<Move> {
        self.undone.last().copied()
    }

    fn record_moment(&mut self) {
        let endings = self.referee.endings_applied().to_vec();
        self.moments.push(Moment { position: self.referee.position().to_vec(), endings });
        self.list_legal_moves();
    }

    /// Puts the referee back to the latest moment.
    fn restore(&mut self) {
        self.referee.history().truncate(self.moments.len());
        let loaded = self.referee.load(&self.moments[self.moves.len()].position);
        loaded.expect("the moves of this position were worked out when it was reached");
        self.list_legal_moves();
    }

    fn list_legal_moves(&mut self) {
        self.legal.clear();
        self.referee.moves(&mut self.legal);
    }
}
