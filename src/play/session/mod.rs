//! A game in progress: its moves, how it ended, undo, and saved games.

mod changes;
mod decision;
mod evidence;
mod numbering;
mod opening;
mod pie;
mod questions;
mod reloading;
pub(crate) mod saved;
mod seating;
mod settings;
mod stuck;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, PoisonError};

pub(crate) use changes::Change;
pub(crate) use questions::Advice;
pub(crate) use reloading::Reloaded;
#[cfg(feature = "system")]
pub(crate) use saved::open;
pub(crate) use seating::Seating;
pub(crate) use settings::{changed_settings, overridden, read_seconds, read_setting, setting_words, written_options};
pub(crate) use stuck::stuck_error;

use crate::engine::game::Game;
use crate::language::diagnostic::Diagnostic;
use crate::model::plain::{self, Context};
use crate::model::position::{Choice, Machine, Move, Outcome, Position, Status};
use crate::model::rng::Rng;
use crate::model::typed::{PlayerId, Rules};
use crate::play::notation::{self, Draft, Mistake, MoveReader, Situation};
use crate::search::{Faulted, Root};

/// What is known of a move that was made.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub(crate) player: PlayerId,
    /// How many legal moves there were.
    pub(crate) choices: usize,
    pub(crate) by_chance: bool,
}

pub(crate) struct Session {
    game: Game,
    /// The same game with the true names of its cells, while `game` has columns that skip I.
    true_game: Option<Game>,
    /// Never locked: the `Mutex` only lets threads share a session.
    machine: Mutex<Box<dyn Machine>>,
    /// What was said of the first position, if it was given.
    opening: Option<Draft>,
    /// In the order of the board.
    legal: Vec<Move>,
    weights: Vec<u64>,
    moves: Vec<Move>,
    turns: Vec<Turn>,
    /// One more than there are moves.
    positions: Vec<Vec<u64>>,
    /// For each position, the endings that took effect in reaching it.
    endings: Vec<Vec<usize>>,
    /// Moves taken back, the next to redo last.
    undone: Vec<Move>,
    pie: pie::Pie,
}

impl Session {
    pub(crate) fn new(game: Game) -> Result<Self, Box<Diagnostic>> {
        let mut machine = game.machine();
        machine.history().begin();
        machine.start().map_err(|fault| Faulted { fault, moves: Vec::new() }.diagnostic(&game))?;
        let (true_game, opening, legal, weights, moves, turns) = Default::default();
        let (positions, endings, undone, pie) = Default::default();
        let machine = Mutex::new(machine);
        let mut session =
            Self { game, true_game, machine, opening, legal, weights, moves, turns, positions, endings, undone, pie };
        session.record_position();
        Ok(session)
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.game.rules
    }

    pub(crate) fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The position before the latest move.
    pub(crate) fn previous_position(&self) -> Option<&Position> {
        Some(&self.positions[self.moves.len().checked_sub(1)?])
    }

    pub(crate) fn status(&self) -> Status {
        Status::of(self.position())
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
        &self.weights
    }

    pub(crate) fn is_chance(&self) -> bool {
        !self.weights().is_empty()
    }

    /// The pass of a player who has no other move.
    pub(crate) fn only_pass(&self) -> Option<Move> {
        match self.legal[..] {
            [only] if only.choice() == Choice::Pass && !self.is_chance() => Some(only),
            _ => None,
        }
    }

    /// Chance's pick, or any legal move. The game must not be over.
    pub(crate) fn random_move(&self, rng: &mut Rng) -> Move {
        self.legal[if self.is_chance() { rng.weighted(&self.weights) } else { rng.below(self.legal.len()) }]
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

    pub(crate) fn root(&self) -> Root<'_> {
        Root { game: &self.game, moves: &self.moves }
    }

    /// What a question about this position sees: `me` is the player to move.
    pub(crate) fn context(&self) -> Context {
        let given = Context::between_moves(&self.game.layout, &self.positions[0], self.status().to_move());
        let (last, moves) =
            self.opening.as_ref().map_or((given.last, given.moves), |draft| (draft.last(), draft.moves()));
        let last = self.moves.last().map_or(last, |made| made.choice().cells(self.rules()).1);
        Context { last, moves: moves + self.moves.len() as i64, ..given }
    }

    /// What a [`MoveReader`] needs.
    pub(crate) fn situation(&self) -> Situation<'_> {
        let (game, position, context) = (&self.game, self.position(), self.context());
        Situation { game, position, context, legal: &self.legal, positions: &self.positions }
    }

    /// Makes a legal move. If the rules fail on it, the game stays as it was.
    pub(crate) fn play(&mut self, chosen: Move) -> Result<(), Box<Diagnostic>> {
        let (player, choices, by_chance) = (self.status().to_move(), self.legal.len(), self.is_chance());
        if let Err(fault) = self.machine().play(chosen) {
            self.restore();
            return Err(Faulted { fault, moves: [&self.moves[..], &[chosen]].concat() }.diagnostic(&self.game).into());
        }
        if self.undone.pop() != Some(chosen) {
            self.undone.clear();
        }
        self.moves.push(chosen);
        self.turns.push(Turn { player, choices, by_chance });
        self.record_position();
        Ok(())
    }

    /// Makes the moves of a plain list, up to the first that fails. Its error has the moves before it.
    pub(crate) fn play_text(&mut self, text: &str) -> Result<(), Mistake> {
        let mut reader = MoveReader::new(text);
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

    /// Does something that makes moves, and then takes them back.
    pub(crate) fn trying<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> T {
        let (made, undone, pie) = (self.moves.len(), self.undone.clone(), self.pie);
        let result = attempt(self);
        self.go_back_to(made);
        (self.undone, self.pie) = (undone, pie);
        result
    }

    /// Takes back all but the first so many moves.
    pub(crate) fn go_back_to(&mut self, kept: usize) {
        if kept < self.moves.len() {
            self.undone.extend(self.moves.drain(kept..).rev());
            self.turns.truncate(kept);
            self.positions.truncate(kept + 1);
            self.endings.truncate(kept + 1);
            self.pie.swapped_after = self.pie.swapped_after.filter(|after| *after <= kept);
            self.restore();
        }
    }

    pub(crate) fn forget_undone(&mut self) {
        self.undone.clear();
    }

    /// Takes back the last move, if there is one.
    pub(crate) fn undo(&mut self) -> Option<Move> {
        let undone = *self.moves.last()?;
        self.go_back_to(self.moves.len() - 1);
        Some(undone)
    }

    /// The move that was taken back last, unless another has been played in its place.
    pub(crate) fn next_to_redo(&self) -> Option<Move> {
        self.undone.last().copied()
    }

    /// What the latest move said to the players.
    pub(crate) fn sayings(&self) -> Vec<String> {
        let said =
            |(before, made): (&Position, &Move)| plain::sayings(self.rules(), &self.game.layout, before, *made).ok();
        self.previous_position().zip(self.moves.last()).and_then(said).unwrap_or_default()
    }

    fn machine(&mut self) -> &mut dyn Machine {
        &mut **self.machine.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn record_position(&mut self) {
        let (position, endings) = (self.machine().position().to_vec(), self.machine().endings_applied().to_vec());
        self.positions.push(position);
        self.endings.push(endings);
        self.list_legal_moves();
    }

    /// Puts the machine back to the latest position.
    fn restore(&mut self) {
        let (length, position) = (self.positions.len(), self.position().to_vec());
        self.machine().history().truncate(length);
        self.machine().load(&position).expect("the moves of this position were worked out when it was reached");
        self.list_legal_moves();
    }

    fn list_legal_moves(&mut self) {
        let mut moves = Vec::new();
        self.machine().moves(&mut moves);
        let weights = self.machine().weights().to_vec();
        let mut order: Vec<usize> = (0..moves.len()).collect();
        order.sort_by_cached_key(|at| notation::board_order(self.rules(), moves[*at]));
        self.legal = order.iter().map(|at| moves[*at]).collect();
        self.weights = order.iter().filter_map(|at| weights.get(*at).copied()).collect();
    }
}

impl Clone for Session {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.game.clone()).expect("this game has started once");
        self.moves.iter().try_for_each(|made| copy.play(*made)).expect("these moves have been made once");
        let (true_game, opening, endings) = (self.true_game.clone(), self.opening.clone(), self.endings.clone());
        Self { true_game, opening, endings, undone: self.undone.clone(), pie: self.pie, ..copy }
    }
}
