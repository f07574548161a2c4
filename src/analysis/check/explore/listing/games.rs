//! Turns what the listing came upon into games that may show it.

use super::{Lead, Listing, Transition};
use crate::analysis::check::explore::{Event, cycles};
use crate::model::position::Move;
use crate::search::Meter;
use crate::search::graph::{NOWHERE, Node};

/// Games with more laps than this are not written out.
const MOST_LAPS: i64 = 1000;

impl Listing<'_, '_> {
    /// Each event that was seen, with games from the root that may show it.
    pub(in crate::analysis::check::explore) fn games(&mut self, meter: &Meter) -> Vec<(Event, Vec<Vec<Move>>)> {
        self.machine.history().pretend(1);
        let mut found = Vec::new();
        for ((event, _), leads) in std::mem::take(&mut self.leads) {
            let mut games = Vec::new();
            for (tried, lead) in leads.into_iter().enumerate() {
                games.extend(match lead {
                    _ if tried > 0 && meter.is_spent() => break,
                    Lead::At(node) => self.game_to(node, meter),
                    Lead::After(step) => self.game_through(Transition { repeating: None, ..step }, meter),
                });
                // The way there may already hold the repetition; if not, laps are added.
                if let Lead::After(step @ Transition { repeating: Some(_), .. }) = lead {
                    games.extend(self.game_through(step, meter));
                }
            }
            found.push((event, games));
        }
        found
    }

    fn game_to(&mut self, node: Node, meter: &Meter) -> Option<Vec<Move>> {
        let nodes = self.parents.path_to(node);
        let mut game = match self.by_repetition.get(&nodes[0]) {
            Some(step) => self.game_through(*step, meter)?,
            None => Vec::new(),
        };
        game.extend(self.moves_along(&nodes, meter)?);
        Some(game)
    }

    fn game_through(&mut self, step: Transition, meter: &Meter) -> Option<Vec<Move>> {
        let Some((target, count)) = step.repeating else {
            return Some([self.game_to(step.from, meter)?, vec![step.made]].concat());
        };
        let is_open = |edge: usize| self.graph.targets[edge] != NOWHERE;
        let round = match target == step.from {
            _ if count > MOST_LAPS || target == NOWHERE => return None,
            true => vec![target],
            false => self.graph.route((target, step.from), usize::MAX, is_open, meter)?,
        };
        let lap = [self.moves_along(&round, meter)?, vec![step.made]].concat();
        Some([self.game_to(target, meter)?, lap.repeat(count as usize - 1)].concat())
    }

    fn moves_along(&mut self, nodes: &[Node], meter: &Meter) -> Option<Vec<Move>> {
        let (mut position, mut moves) = (Vec::new(), Vec::new());
        let step = |pair: &[Node]| {
            self.visit(pair[0], &mut position, &mut moves, meter);
            moves.get(self.graph.move_between(pair[0], pair[1])?).copied()
        };
        nodes.windows(2).map(step).collect()
    }

    /// A shortest game that comes back to a position from which play can go round for ever.
    pub(in crate::analysis::check::explore) fn endless_game(&mut self, meter: &Meter) -> Option<Vec<Move>> {
        let mut endless = std::mem::take(&mut self.lasting);
        if !endless.contains(&true) {
            return None;
        }
        endless.resize(self.graph.targets.len(), false);
        cycles::keep_endless(&self.graph, &self.by_chance, &mut endless, meter)?;
        let mut best = cycles::any_cycle(&self.graph, &endless)?;
        let mut depths: Vec<usize> = Vec::new();
        for parent in &self.parents.0 {
            depths.push(depths.get(*parent as usize).map_or(0, |depth| depth + 1));
        }
        for node in 0..self.graph.expanded() {
            let shorter = (depths[best[0] as usize] + best.len() - 2).saturating_sub(depths[node as usize]);
            if shorter > 0 && !meter.is_spent() && endless[self.graph.edges(node)].contains(&true) {
                best = self.graph.route((node, node), shorter, |edge| endless[edge], meter).unwrap_or(best);
            }
        }
        Some([self.game_to(best[0], meter)?, self.moves_along(&best, meter)?].concat())
    }
}
