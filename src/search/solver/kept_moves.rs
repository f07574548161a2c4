//! What a listing keeps of the moves between its positions.

use super::game_graph::{GameGraph, Turn, Values, has_chance};
use super::retrograde::Wins;
use crate::model::typed::Rules;
use crate::search::graph::{Inbound, Node, Parents};
use crate::search::{Meter, Shortfall};

pub(super) enum KeptMoves {
    /// Odds need to know where each move leads.
    Forward(GameGraph),
    /// Wins need only the number of a position's moves and where those to it come from, which takes half the room.
    Backward { turns: Vec<Turn>, choices: Vec<u32>, inbound: Inbound },
}

impl KeptMoves {
    pub(super) fn new(rules: &Rules) -> Self {
        match has_chance(rules) {
            true => Self::Forward(GameGraph::default()),
            false => Self::Backward { turns: Vec::new(), choices: Vec::new(), inbound: Inbound::default() },
        }
    }

    /// With what solving will take.
    pub(super) fn bytes(&self, positions: usize, seats: usize) -> usize {
        match self {
            Self::Forward(graph) => graph.bytes(positions, seats),
            Self::Backward { inbound, .. } => inbound.bytes() + positions * Wins::BYTES_PER_POSITION,
        }
    }

    /// Adds the next positions, each with its turn and its number of moves. Those lead to `targets`.
    pub(super) fn add(&mut self, added: &[(Turn, u32)], targets: &[Node], odds: &[f64]) -> Result<(), Shortfall> {
        match self {
            Self::Forward(graph) => {
                u32::try_from(graph.moves.targets.len() + targets.len()).map_err(|_| Shortfall::Memory)?;
                graph.moves.targets.try_reserve(targets.len()).map_err(|_| Shortfall::Memory)?;
                graph.moves.targets.extend_from_slice(targets);
                graph.likelihoods.extend_from_slice(odds);
                for (turn, moves) in added {
                    graph.turns.push(*turn);
                    graph.moves.close_node_with(*moves);
                }
            }
            Self::Backward { turns, choices, inbound } => {
                let mut targets = targets.iter();
                for (turn, moves) in added {
                    let source = turns.len() as Node;
                    targets.by_ref().take(*moves as usize).try_for_each(|target| inbound.push(source, *target))?;
                    turns.push(*turn);
                    choices.push(*moves);
                }
            }
        }
        Ok(())
    }

    pub(super) fn parents(&self, positions: usize) -> Parents {
        match self {
            Self::Forward(graph) => graph.moves.parents(),
            Self::Backward { inbound, .. } => inbound.parents(positions),
        }
    }

    /// Every position must have its moves. Only in rules without chance may each move change sides.
    pub(super) fn solve(self, seats: usize, changes_sides: bool, meter: &Meter) -> Result<Values, Shortfall> {
        match self {
            Self::Forward(graph) => Values::of(&graph, seats, meter),
            Self::Backward { turns, choices, inbound } => {
                let arrivals = inbound.sorted(turns.len(), meter)?;
                Wins::of(turns.into_iter().zip(choices), &arrivals, changes_sides, meter).map(Values::Wins)
            }
        }
    }
}
