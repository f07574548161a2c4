//! Retrograde analysis: works back from the finished games to every position in which a win can be forced.

use super::Value;
use super::game_graph::Turn;
use crate::search::graph::{Arrivals, Node};
use crate::search::{Meter, Shortfall};

/// What a step back along a move costs, in a machine's units of work.
const WORK_PER_STEP: u64 = 8;

#[derive(Clone, Copy)]
enum Standing {
    /// `left` of the moves are not yet known to lose to `rival`, the first other player seen to win after one.
    Open {
        mover: u8,
        rival: Option<u8>,
        left: u32,
    },
    Won {
        player: u8,
        moves: u32,
    },
    Drawn,
}

/// For each position, the player who can force a win and in how many moves. What is left over is a
/// draw, endless play included.
pub(super) struct Wins(Vec<Standing>);

impl Wins {
    /// What a position takes while this is worked out, besides its moves.
    pub(super) const BYTES_PER_POSITION: usize = 22;

    /// Takes the turn of each position and its number of moves. With `changes_sides`, the first player after any
    /// move is the second before it, and the second the first.
    pub(super) fn of(
        positions: impl Iterator<Item = (Turn, u32)>,
        arrivals: &Arrivals,
        changes_sides: bool,
        meter: &Meter,
    ) -> Result<Self, Shortfall> {
        let standing = |(turn, left)| match turn {
            Turn::Player(mover) => Standing::Open { mover, rival: None, left },
            Turn::Won(player) => Standing::Won { player, moves: 0 },
            Turn::Chance | Turn::Drawn => Standing::Drawn,
        };
        let mut standings: Vec<Standing> = positions.map(standing).collect();
        let is_won = |at: &Node| matches!(standings[*at as usize], Standing::Won { .. });
        // In the order of their distance from the end.
        let (mut won, mut done) = ((0..standings.len() as Node).filter(is_won).collect::<Vec<_>>(), 0);
        while let Some(&Standing::Won { player, moves }) = won.get(done).map(|at| &standings[*at as usize]) {
            let (player, sources) = (player ^ u8::from(changes_sides), arrivals.at(won[done]));
            meter.add_work(WORK_PER_STEP * (1 + sources.len() as u64));
            meter.spend(0)?;
            for &source in sources {
                let Standing::Open { mover, rival, left } = &mut standings[source as usize] else { continue };
                *left -= u32::from(player != *mover && player == *rival.get_or_insert(player));
                if player == *mover || *left == 0 {
                    standings[source as usize] = Standing::Won { player, moves: moves + 1 };
                    won.push(source);
                }
            }
            done += 1;
        }
        Ok(Self(standings))
    }

    pub(super) fn value(&self, position: usize) -> Value {
        match self.0[position] {
            Standing::Won { player, moves } => Value::Win { player: player.into(), moves: Some(moves) },
            Standing::Open { .. } | Standing::Drawn => Value::Draw,
        }
    }
}
