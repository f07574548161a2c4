//! The position that a move is wanted for.

use crate::engine::game::Game;
use crate::model::position::{Fault, Machine, Move, Outcome, Status};
use crate::model::typed::{PlayerId, Uses};
use crate::search::{Faulted, Root};

/// The last game that a move was wanted in, so that the next request need not play it all again.
#[derive(Default)]
pub(super) struct Played {
    moves: Vec<Move>,
    /// The first position, and the one after each move.
    positions: Vec<Vec<u64>>,
}

impl Played {
    /// Gives a machine at the root that obeys `repeated`.
    fn go_to(&mut self, Root { game, moves }: Root) -> Result<Box<dyn Machine>, Faulted> {
        let shared = self.moves.iter().zip(moves).take_while(|(a, b)| a == b).count();
        self.moves.truncate(shared);
        self.positions.truncate(shared + 1);
        let mut machine = game.machine();
        machine.history().begin();
        self.positions.iter().for_each(|position| machine.history().push(position));
        let arrived = match self.positions.last() {
            Some(position) => machine.load(position),
            None => machine.start().map(|()| self.positions.push(machine.position().to_vec())),
        };
        arrived.map_err(|fault| Faulted { fault, moves: self.moves.clone() })?;
        for (made, chosen) in moves.iter().enumerate().skip(shared) {
            machine.play(*chosen).map_err(|fault| Faulted { fault, moves: moves[..=made].to_vec() })?;
            self.moves.push(*chosen);
            self.positions.push(machine.position().to_vec());
        }
        Ok(machine)
    }
}

pub(super) struct Start<'a> {
    pub(super) game: &'a Game,
    pub(super) moves: &'a [Move],
    pub(super) position: Vec<u64>,
    /// The player to move.
    pub(super) me: PlayerId,
    /// Whether just two players are left.
    pub(super) is_duel: bool,
    /// The positions of the game so far, this one included, if the rules mention `repeated`.
    past: Vec<Vec<u64>>,
}

impl<'a> Start<'a> {
    /// Also gives a machine at the position.
    pub(super) fn new(root: Root<'a>, played: &mut Played) -> Result<(Self, Box<dyn Machine>), Faulted> {
        let Root { game, moves } = root;
        let machine = played.go_to(root)?;
        let past = if game.rules.uses.contains(Uses::REPEATED) { played.positions.clone() } else { Vec::new() };
        let (position, status) = (machine.position().to_vec(), machine.status());
        let is_duel = status.players_after(0, game.rules.seats).count() == 2;
        Ok((Self { game, moves, position, me: status.to_move(), is_duel, past }, machine))
    }

    /// A machine that knows the game so far, but holds no position: begin with [`Self::play`].
    pub(super) fn machine(&self) -> Box<dyn Machine> {
        let mut machine = self.game.machine();
        machine.history().begin();
        self.past.iter().for_each(|position| machine.history().push(position));
        machine
    }

    /// Makes a move from this position, wherever the machine has been since.
    pub(super) fn play(&self, machine: &mut dyn Machine, chosen: Move) -> Result<(), Fault> {
        machine.history().truncate(self.past.len());
        machine.play_from(&self.position, chosen)
    }

    /// Whether the value of a position may depend on the way to it.
    pub(super) fn minds_history(&self) -> bool {
        !self.past.is_empty()
    }

    /// Whether the game is lost for the player who is to move here.
    pub(super) fn is_lost(&self, status: Status) -> bool {
        status.is_out(self.me) || matches!(status.outcome(), Some(Outcome::Win(winner)) if winner != self.me)
    }
}
