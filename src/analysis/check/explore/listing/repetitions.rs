//! What `repeated` would do to the listed moves.

use foldhash::HashMap;

use super::{Lead, Listing, Transition};
use crate::analysis::check::explore::{Event, hash};
use crate::analysis::repeats::someone_drops_out;
use crate::model::position::{Position, Status};
use crate::search::Meter;
use crate::search::graph::{NOWHERE, Node};

impl Listing<'_, '_> {
    /// Tries each move that can repeat a position, with each number of visits that the rules ask about,
    /// from the nodes expanded since the last call. `earlier` are the positions before the root.
    pub(super) fn try_repetitions(&mut self, components: &[u32], earlier: &[Vec<u64>], meter: &Meter) {
        let repeats = self.repeats;
        let twins = if repeats.matter() { self.twins(earlier) } else { Vec::new() };
        let has_drop_outs = repeats.matter() && self.game.rules.seats > 2;
        let (mut position, mut moves) = (Vec::new(), Vec::new());
        let first_edge = self.lasting.len();
        for node in 0..self.graph.expanded() {
            moves.clear();
            for (index, edge) in self.graph.edges(node).enumerate().filter(|(_, edge)| *edge >= first_edge) {
                let target = self.graph.targets[edge];
                let mut lasts = components.get(target as usize) == Some(&components[node as usize]);
                let may_repeat = lasts || twins.get(target as usize) == Some(&true);
                self.has_cycle |= lasts;
                self.may_repeat |= may_repeat;
                // The position may also have been a repetition just before the rules failed or a player dropped out.
                let needs_trying = may_repeat
                    || target == NOWHERE
                    || has_drop_outs && someone_drops_out(&self.position(node), &self.position(target));
                let mut was_changed = false;
                for &count in repeats.counts.iter().filter(|_| needs_trying) {
                    if meter.is_spent() || self.hit_limit {
                        return;
                    }
                    if moves.is_empty() {
                        self.machine.history().pretend(1);
                        self.visit(node, &mut position, &mut moves, meter);
                    }
                    let step = Transition { from: node, made: moves[index], repeating: Some((target, count)) };
                    let is_changed = !self.repeats_unchanged(&position, step, meter);
                    // If a later visit lets play go on, it may slip past the one that would not.
                    self.is_inexact |= !repeats.can_be_pretended || was_changed && !is_changed;
                    was_changed |= is_changed;
                }
                if was_changed {
                    self.first_changed.get_or_insert(node);
                    lasts = false;
                }
                self.lasting.push(lasts);
            }
        }
    }

    /// Makes a move that repeats a position, and says whether it does the same as on a first visit.
    fn repeats_unchanged(&mut self, position: &Position, step: Transition, meter: &Meter) -> bool {
        let Some((target, count)) = step.repeating else { return true };
        self.machine.history().pretend(count);
        if self.repeats.decides_moves {
            let mut legal = Vec::new();
            self.visit(step.from, &mut Vec::new(), &mut legal, meter);
            if !legal.contains(&step.made) {
                return false;
            }
        }
        if !self.play(position, step, meter) {
            return target == NOWHERE;
        } else if target != NOWHERE && self.scratch == self.position(target) {
            return true;
        }
        if let Some(outcome) = Status::of(&self.scratch).outcome() {
            self.note(Event::Ends(outcome), Lead::After(step));
            return false;
        }
        // The graph has no edge for this, so it would miss a cycle that came back by it.
        self.is_inexact |= !someone_drops_out(position, &self.scratch);
        if let (node, true) = self.discover(NOWHERE) {
            self.by_repetition.insert(node, step);
        }
        false
    }

    /// Which nodes differ from another only in what `repeated` leaves aside, and so may repeat off any cycle.
    fn twins(&self, earlier: &[Vec<u64>]) -> Vec<bool> {
        let key = |mut position: Vec<u64>| {
            self.repeats.strip(&mut position);
            hash(&position)
        };
        let keys: Vec<u64> = (0..self.len()).map(|node| key(self.position(node as Node))).collect();
        let mut is_shared = HashMap::<u64, bool>::default();
        for key in earlier.iter().cloned().map(key).chain(keys.iter().copied()) {
            is_shared.entry(key).and_modify(|is_shared| *is_shared = true).or_default();
        }
        keys.iter().map(|key| is_shared[key]).collect()
    }
}
