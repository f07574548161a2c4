//! Who wins under the pie rule, by which the second player may change sides in place of their first move.

use foldhash::HashSet;

use super::halt::Halt;
use super::inquiry::Inquiry;
use super::{Reached, Value};
use crate::model::position::Status;
use crate::model::typed::{PlayerId, Uses};
use crate::search::Shortfall;

/// A first turn that goes on for longer is not followed.
const LONGEST_TURN: usize = 1000;

/// Which of two people can force a win, by where they sat at the start. The first likes the greater better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Seat {
    Second,
    Neither,
    First,
}

impl Seat {
    /// If the sides stay as they are.
    pub(crate) fn of(value: Value) -> Self {
        let is_sure = |player: PlayerId| match value {
            Value::Odds(odds) => odds.wins[player] > 1.0 - 1e-12,
            Value::Win { .. } | Value::Draw => value.winner() == Some(player),
        };
        match (is_sure(0), is_sure(1)) {
            (true, _) => Self::First,
            (_, true) => Self::Second,
            _ => Self::Neither,
        }
    }

    pub(crate) fn swapped(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Neither => Self::Neither,
            Self::Second => Self::First,
        }
    }
}

impl Inquiry<'_> {
    /// For a game in which the second player has not moved yet. `turn` holds the positions on the way
    /// here, and `lost` those that are known to be the second seat's however they are reached.
    pub(super) fn seat(
        &mut self,
        reached: &Reached,
        turn: &mut Vec<Vec<u64>>,
        lost: &mut HashSet<Vec<u64>>,
    ) -> Result<Seat, Halt> {
        let value = reached.result().map_or_else(|| self.value(reached, &mut Vec::new()), Ok)?;
        let seat = Seat::of(value);
        let is_path_free = !self.game.rules.uses.contains(Uses::REPEATED);
        if reached.result().is_some() || seat == Seat::Second || value == Value::Draw {
            return Ok(seat);
        } else if Status::of(&reached.position).to_move() == 1 {
            return Ok(seat.min(seat.swapped()));
        } else if is_path_free && lost.contains(&reached.position) {
            return Ok(Seat::Second);
        }
        let (legal, is_chance) = self.oracle.legal(reached)?;
        if is_path_free && turn.contains(&reached.position) && !matches!(value, Value::Odds(_)) {
            // A turn without end is a draw.
            return Ok(Seat::Neither);
        } else if turn.len() > LONGEST_TURN || is_path_free && turn.contains(&reached.position) {
            return Err(Shortfall::Repetition.into());
        }
        turn.push(reached.position.clone());
        let mut seats = Vec::new();
        for chosen in legal {
            let after = self.oracle.after(reached, chosen, self.meter)?;
            seats.push(crate::language::deep(|| self.seat(&after, turn, lost))?);
        }
        turn.pop();
        let is_split = is_chance && seats.iter().any(|seat| *seat != seats[0]);
        let seat = seats.into_iter().max().filter(|_| !is_split).unwrap_or(Seat::Neither);
        lost.extend((seat == Seat::Second).then(|| reached.position.clone()));
        Ok(seat)
    }
}
