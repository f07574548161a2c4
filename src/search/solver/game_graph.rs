//! A graph of positions that also says who chooses in each.

use super::Value;
use super::odds::AllOdds;
use super::retrograde::Wins;
use crate::model::position::{Machine, Outcome};
use crate::model::typed::{Priority, Rules};
use crate::search::graph::Graph;
use crate::search::{Meter, Shortfall};

/// Who decides what happens in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turn {
    Player(u8),
    Chance,
    Won(u8),
    Drawn,
}

impl Turn {
    pub(super) fn ended(outcome: Outcome) -> Self {
        outcome.winner().map_or(Self::Drawn, |winner| Self::Won(winner as u8))
    }

    pub(super) fn of(machine: &dyn Machine) -> Self {
        match machine.status().outcome() {
            Some(outcome) => Self::ended(outcome),
            None if machine.weights().is_empty() => Self::Player(machine.status().to_move() as u8),
            None => Self::Chance,
        }
    }
}

#[derive(Default)]
pub(super) struct GameGraph {
    pub(super) moves: Graph,
    pub(super) turns: Vec<Turn>,
    /// The likelihood of each move by chance. Empty if the rules have no chance.
    pub(super) likelihoods: Vec<f64>,
}

impl GameGraph {
    #[inline(always)]
    pub(super) fn targets(&self, position: usize) -> impl Iterator<Item = usize> + Clone {
        self.moves.targets[self.moves.edges(position as u32)].iter().map(|target| *target as usize)
    }

    /// With what solving it will take.
    pub(super) fn bytes(&self, positions: usize, seats: usize) -> usize {
        let for_odds = if self.likelihoods.is_empty() { 0 } else { 8 * seats + 24 };
        8 * (self.moves.targets.len() + self.likelihoods.len()) + positions * (Wins::BYTES_PER_POSITION + for_odds)
    }
}

/// The value of every node of a complete graph.
pub(super) enum Values {
    Wins(Wins),
    Odds(AllOdds),
}

impl Values {
    pub(super) fn of(graph: &GameGraph, seats: usize, meter: &Meter) -> Result<Self, Shortfall> {
        if graph.turns.contains(&Turn::Chance) {
            return AllOdds::of(graph, seats, meter).map(Self::Odds);
        }
        let positions = graph.turns.iter().zip(0..).map(|(turn, at)| (*turn, graph.moves.edges(at).len() as u32));
        Wins::of(positions, &graph.moves.arrivals(|_| true, meter)?, false, meter).map(Self::Wins)
    }

    pub(super) fn get(&self, node: usize) -> Value {
        match self {
            Self::Wins(wins) => wins.value(node),
            Self::Odds(odds) => Value::Odds(odds.get(node)),
        }
    }
}

pub(super) fn has_chance(rules: &Rules) -> bool {
    rules.moves.iter().any(|rule| rule.priority == Priority::Chance)
}

/// How likely chance is to pick each of the machine's moves: 0 where a player chooses.
pub(super) fn likelihoods(machine: &dyn Machine) -> impl Iterator<Item = f64> {
    let weights = machine.weights();
    let total: f64 = weights.iter().map(|weight| *weight as f64).sum();
    (0..machine.move_count()).map(move |at| weights.get(at).map_or(0.0, |weight| *weight as f64 / total))
}
