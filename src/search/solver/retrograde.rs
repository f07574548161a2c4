//! Retrograde analysis: works back from the finished games to every position in which a win can be forced.

use super::Value;
use super::game_graph::{GameGraph, Turn};
use crate::search::{Meter, Shortfall};

/// Steps back along a move are this much cheaper than making one.
const STEPS_PER_NODE: u64 = 16;

/// For each position, the player who can force a win and in how many moves. What is left over is a
/// draw, endless play included.
pub(super) struct Wins(Vec<Option<(u8, u32)>>);

impl Wins {
    pub(super) fn of(graph: &GameGraph, seats: usize, meter: &Meter) -> Result<Self, Shortfall> {
        let (arrivals, positions) = (graph.moves.arrivals(|_| true, meter)?, graph.turns.len());
        let mut wins = vec![None; positions];
        for player in 0..seats as u8 {
            // How many more of its moves must be found to win before a position is won.
            let needed = |at: usize| {
                if graph.turns[at] == Turn::Player(player) { 1 } else { graph.moves.edges(at as u32).len() }
            };
            let mut needed: Vec<u32> = (0..positions).map(|at| needed(at) as u32).collect();
            let mut won: Vec<u32> =
                (0..positions as u32).filter(|at| graph.turns[*at as usize] == Turn::Won(player)).collect();
            let (mut done, mut distance) = (0, 0);
            while done < won.len() {
                for at in std::mem::replace(&mut done, won.len())..done {
                    wins[won[at] as usize] = Some((player, distance));
                    for &source in arrivals.at(won[at]) {
                        let needed = &mut needed[source as usize];
                        if *needed == 1 {
                            won.push(source);
                        }
                        *needed = needed.saturating_sub(1);
                    }
                    if at % 4096 == 4095 {
                        meter.spend(4096 / STEPS_PER_NODE)?;
                    }
                }
                distance += 1;
            }
        }
        Ok(Self(wins))
    }

    pub(super) fn value(&self, position: usize) -> Value {
        self.0[position].map_or(Value::Draw, |(player, moves)| Value::Win { player: player.into(), moves: Some(moves) })
    }
}
