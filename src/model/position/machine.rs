//! The one interface through which games are played.

use super::{Fault, History, Move, Position, Status};
use crate::model::rng::Rng;
use crate::model::typed::PlayerId;

/// What to do with moves that are written alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Duplicates {
    /// They are one move, as the language says.
    Merge,
    /// Each rule's is listed, so that conflicts can be found.
    Keep,
}

/// Holds one position together with its legal moves. After a [`Fault`] it holds nothing until the
/// next `start`, `load` or `play_from`.
pub(crate) trait Machine: Send {
    /// Goes to the start of the game.
    fn start(&mut self) -> Result<(), Fault>;

    /// Goes to a position that this game has produced. It is not added to the history. Where a `must leave`
    /// uses `repeated`, the legal moves depend on the history, which should then end with this position.
    fn load(&mut self, position: &Position) -> Result<(), Fault>;

    /// Makes a legal move: its effects, the endings, the next player's moves and the stuck rules.
    fn play(&mut self, chosen: Move) -> Result<(), Fault>;

    /// Does what `load` and `play` do, without working out the moves of `position` again.
    fn play_from(&mut self, position: &Position, chosen: Move) -> Result<(), Fault>;

    fn position(&self) -> &Position;

    fn status(&self) -> Status {
        Status::of(self.position())
    }

    /// How many legal moves there are: none exactly when the game is over.
    fn move_count(&self) -> usize;

    /// Appends the legal moves, in an order that depends only on the position and the machine.
    fn moves(&self, out: &mut Vec<Move>);

    /// Empty unless chance is to move; then the weight of each move, in the order of `moves`.
    fn weights(&self) -> &[u64];

    /// A uniformly random legal move, or chance's pick. The game must not be over.
    fn random_move(&self, rng: &mut Rng) -> Move;

    /// Plays random moves until the game ends or `limit` are made, and says how many were.
    /// `trail` gets each move with its player, including one that faults.
    fn playout(
        &mut self,
        rng: &mut Rng,
        limit: usize,
        mut trail: Option<&mut Vec<(PlayerId, Move)>>,
    ) -> Result<usize, Fault> {
        let mut made = 0;
        while made < limit && self.move_count() > 0 {
            let chosen = self.random_move(rng);
            if let Some(trail) = &mut trail {
                trail.push((self.status().to_move(), chosen));
            }
            self.play(chosen)?;
            made += 1;
        }
        Ok(made)
    }

    /// Does what `load` and `playout` do.
    fn playout_from(
        &mut self,
        position: &Position,
        rng: &mut Rng,
        limit: usize,
        trail: Option<&mut Vec<(PlayerId, Move)>>,
    ) -> Result<usize, Fault> {
        self.load(position)?;
        self.playout(rng, limit, trail)
    }

    /// The endings that took effect in reaching this position by `start` or a move, as indexes into
    /// `Rules::endings`: drop-outs, then the one that ended the game or forced a pass.
    fn endings_applied(&self) -> &[usize];

    /// `repeated` never holds until [`History::begin`] is called. From then on, `start` and every
    /// move push their position, and a caller who goes back truncates.
    fn history(&mut self) -> &mut History;

    /// A running count of the work done, in units of a few nanoseconds. It repeats from run to run.
    fn work(&self) -> u64;
}
