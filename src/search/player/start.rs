//! The position that a move is wanted for.

use crate::engine::game::Game;
use crate::model::position::{Fault, Machine, Move, Outcome, Status};
use crate::model::typed::{Op, PlayerId, Rules, Uses, Value, Verdict};
use crate::search::{Faulted, Root};

/// What the rules make of a position that comes round again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repetition {
    Nothing,
    /// The game is drawn, at the earliest, when a position stands for this time.
    DrawsAt(i64),
    Other,
}

impl Repetition {
    fn of(rules: &Rules) -> Self {
        let mut repetition = Self::Nothing;
        for ending in rules.endings.iter().filter(|ending| rules.terms[ending.condition].uses.contains(Uses::REPEATED))
        {
            let condition = &rules.terms[ending.condition];
            let is_plain = matches!(condition.op, Op::Repeated(_)) && ending.verdict == Verdict::Draw;
            let times = is_plain.then(|| &rules.terms[condition.args[0]].op);
            repetition = match (repetition, times) {
                (Self::Nothing, Some(Op::Constant(times))) => {
                    Value::as_number(times).map_or(Self::Other, Self::DrawsAt)
                }
                _ => Self::Other,
            };
        }
        if repetition == Self::Nothing && rules.uses.contains(Uses::REPEATED) { Self::Other } else { repetition }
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
    pub(super) repetition: Repetition,
    /// The positions of the game so far, this one included, if the rules mention `repeated`.
    past: Vec<Vec<u64>>,
}

impl<'a> Start<'a> {
    /// Also gives a machine at the position.
    pub(super) fn new(root: Root<'a>) -> Result<(Self, Box<dyn Machine>), Faulted> {
        let Root { game, moves } = root;
        let mut machine = root.machine()?;
        let (position, status) = (machine.position().to_vec(), machine.status());
        let repetition = Repetition::of(&game.rules);
        let mut past = Vec::new();
        if repetition != Repetition::Nothing {
            machine = Root { game, moves: &[] }.machine()?;
            past.push(machine.position().to_vec());
            for made in moves {
                machine.play(*made).map_err(|fault| Faulted { fault, moves: moves.to_vec() })?;
                past.push(machine.position().to_vec());
            }
        }
        let is_duel = status.players_after(0, game.rules.seats).count() == 2;
        Ok((Self { game, moves, position, me: status.to_move(), is_duel, repetition, past }, machine))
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

    /// Whether the game is lost for the player who is to move here.
    pub(super) fn is_lost(&self, status: Status) -> bool {
        status.is_out(self.me) || matches!(status.outcome(), Some(Outcome::Win(winner)) if winner != self.me)
    }

    /// Whether a quickest win could run into `repeated`. It passes no position twice, so that takes
    /// one that has already stood all but once too often.
    pub(super) fn may_repeat(&self) -> bool {
        let times = match self.repetition {
            Repetition::Nothing => return false,
            Repetition::DrawsAt(times) => usize::try_from(times).unwrap_or(0),
            Repetition::Other => 2,
        };
        let mut past = self.past.clone();
        if let Some(at) = self.game.layout.moves_at {
            past.iter_mut().for_each(|position| position[at] = 0);
        }
        past.sort_unstable();
        past.len() > 1 && past.chunk_by(|a, b| a == b).any(|same| same.len() + 1 >= times)
    }
}
