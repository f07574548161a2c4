//! Works back from the finished games of a graph to every position from which a win can be forced.

use super::listing::{Graph, Turn};
use super::meter::Meter;
use super::{Shortfall, Value};

/// Steps back along a move are this much cheaper than making one.
const STEPS_PER_NODE: u64 = 16;

/// For each position, the player who can force a win and in how many moves. What is left over is a
/// draw, endless play included.
pub(super) struct Wins(Vec<Option<(u8, u32)>>);

/// The moves of a graph, turned round.
struct Sources {
    starts: Vec<u32>,
    sources: Vec<u32>,
}

impl Sources {
    fn of(graph: &Graph, meter: Meter) -> Result<Self, Shortfall> {
        let mut starts = vec![0; graph.turns.len() + 1];
        for chunk in graph.targets.chunks(1 << 20) {
            chunk.iter().for_each(|target| starts[*target as usize] += 1);
            meter.spend(0)?;
        }
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut sources = vec![0; graph.targets.len()];
        for source in 0..graph.turns.len() {
            for target in graph.targets(source) {
                starts[target] -= 1;
                sources[starts[target] as usize] = source as u32;
            }
            if source % 4096 == 0 {
                meter.spend(0)?;
            }
        }
        Ok(Self { starts, sources })
    }

    fn leading_to(&self, position: usize) -> &[u32] {
        &self.sources[self.starts[position] as usize..self.starts[position + 1] as usize]
    }
}

impl Wins {
    pub(super) fn of(graph: &Graph, seats: usize, meter: Meter) -> Result<Self, Shortfall> {
        let (sources, positions) = (Sources::of(graph, meter)?, graph.turns.len());
        let mut wins = vec![None; positions];
        for player in 0..seats as u8 {
            // How many more of its moves must be found to win before a position is won.
            let needed = |at: usize| if graph.turns[at] == Turn::Player(player) { 1 } else { graph.moves(at).len() };
            let mut needed: Vec<u32> = (0..positions).map(|at| needed(at) as u32).collect();
            let mut won: Vec<u32> =
                (0..positions as u32).filter(|at| graph.turns[*at as usize] == Turn::Won(player)).collect();
            let (mut done, mut distance) = (0, 0);
            while done < won.len() {
                for at in std::mem::replace(&mut done, won.len())..done {
                    wins[won[at] as usize] = Some((player, distance));
                    for &source in sources.leading_to(won[at] as usize) {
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
