//! Policy iteration: the odds in every position of a graph with chance, when each player makes their
//! own as high as they can.
//!
//! Groups of positions that can come round again are settled one at a time, from the end of the game
//! back. Within a group the players' choices are fixed, the odds under those choices worked out, and
//! the choices improved, until nobody gains by another.

use super::Odds;
use super::game_graph::{GameGraph, Turn};
use crate::model::typed::MOST_PLAYERS;
use crate::search::{Meter, Shortfall};

/// Odds this close are taken as equal.
const TOLERANCE: f64 = 1e-12;
/// Groups up to these sizes are solved as equations: at once, or when sweeps are slow to settle.
const SMALL_GROUP: usize = 24;
const LARGE_GROUP: usize = 1000;
const PATIENT_SWEEPS: usize = 500;
const MOST_IMPROVEMENTS: usize = 200;
const OUTSIDE: u32 = u32::MAX;

pub(super) struct AllOdds {
    seats: usize,
    wins: Vec<f64>,
}

impl AllOdds {
    pub(super) fn of(graph: &GameGraph, seats: usize, meter: &Meter) -> Result<Self, Shortfall> {
        let odds = Self { seats, wins: vec![0.0; seats * graph.turns.len()] };
        let places = vec![OUTSIDE; graph.turns.len()];
        let mut iteration = PolicyIteration { graph, odds, places, choices: Vec::new(), rows: Vec::new(), meter };
        graph.moves.each_component(meter, |group| iteration.settle(group))?;
        Ok(iteration.odds)
    }

    pub(super) fn get(&self, position: usize) -> Odds {
        let mut odds = Odds::default();
        odds.wins.iter_mut().zip(self.wins(position)).for_each(|(to, from)| *to = from.clamp(0.0, 1.0));
        odds
    }

    fn wins(&self, position: usize) -> &[f64] {
        &self.wins[position * self.seats..][..self.seats]
    }

    fn set(&mut self, position: usize, wins: &[f64]) {
        self.wins[position * self.seats..][..self.seats].copy_from_slice(&wins[..self.seats]);
    }
}

/// Whether `player` would give up the odds `old` for `new`. At equal odds of winning, a draw beats a loss.
pub(super) fn prefers(player: usize, new: &[f64], old: &[f64]) -> bool {
    let gain = new[player] - old[player];
    gain > TOLERANCE || gain >= 0.0 && new.iter().sum::<f64>() + 1000.0 * TOLERANCE < old.iter().sum()
}

struct PolicyIteration<'a> {
    graph: &'a GameGraph,
    odds: AllOdds,
    /// Each position's place in the present group.
    places: Vec<u32>,
    /// For each member at which a player moves, the position that they choose.
    choices: Vec<u32>,
    rows: Vec<f64>,
    meter: &'a Meter,
}

impl<'a> PolicyIteration<'a> {
    fn settle(&mut self, group: &[u32]) -> Result<(), Shortfall> {
        let graph = self.graph;
        if let Turn::Won(winner) = graph.turns[group[0] as usize] {
            self.odds.wins[group[0] as usize * self.odds.seats + usize::from(winner)] = 1.0;
            return Ok(());
        }
        group.iter().zip(0..).for_each(|(member, place)| self.places[*member as usize] = place);
        self.choices.clear();
        self.choices.extend(group.iter().map(|member| graph.targets(*member as usize).next().unwrap_or(0) as u32));
        // Odds that rise from nothing lead each player to a choice that makes progress, or safely makes none.
        if group.iter().any(|member| matches!(graph.turns[*member as usize], Turn::Player(_))) {
            for _ in 0..PATIENT_SWEEPS {
                if self.sweep(group, true)? < 1e-6 || group.len() == 1 {
                    break;
                }
            }
        }
        for _ in 0..MOST_IMPROVEMENTS {
            self.evaluate(group)?;
            if (0..group.len()).filter(|place| self.improve(group, *place)).count() == 0 {
                group.iter().for_each(|member| self.places[*member as usize] = OUTSIDE);
                return Ok(());
            }
        }
        Err(Shortfall::Unsettled)
    }

    /// Says whether the choice changed.
    fn improve(&mut self, group: &[u32], place: usize) -> bool {
        let (position, before) = (group[place] as usize, self.choices[place]);
        if let Turn::Player(player) = self.graph.turns[position] {
            for target in self.graph.targets(position) {
                if prefers(player.into(), self.odds.wins(target), self.odds.wins(self.choices[place] as usize)) {
                    self.choices[place] = target as u32;
                }
            }
        }
        self.choices[place] != before
    }

    /// Where play goes from a member under the present choices, and how likely that is.
    fn steps(&self, group: &[u32], place: usize) -> impl Iterator<Item = (usize, f64)> + use<'a> {
        let (graph, position) = (self.graph, group[place] as usize);
        let turn = graph.turns[position];
        let chosen = matches!(turn, Turn::Player(_)).then_some((self.choices[place] as usize, 1.0));
        let by_chance = if turn == Turn::Chance { graph.moves.edges(position as u32) } else { 0..0 };
        by_chance.map(|at| (graph.moves.targets[at] as usize, graph.likelihoods[at])).chain(chosen)
    }

    /// Works out each member's odds from those of the next positions, and gives the largest change.
    fn sweep(&mut self, group: &[u32], improving: bool) -> Result<f64, Shortfall> {
        let mut change = 0.0_f64;
        for (place, member) in group.iter().enumerate() {
            if improving {
                self.improve(group, place);
            }
            let mut wins = [0.0; MOST_PLAYERS];
            for (target, likelihood) in self.steps(group, place) {
                wins.iter_mut().zip(self.odds.wins(target)).for_each(|(sum, part)| *sum += likelihood * part);
            }
            change =
                wins.iter().zip(self.odds.wins(*member as usize)).fold(change, |most, (a, b)| most.max((a - b).abs()));
            self.odds.set(*member as usize, &wins);
        }
        self.meter.spend((group.len() / 2) as u64)?;
        Ok(change)
    }

    /// Works out the odds under the present choices.
    fn evaluate(&mut self, group: &[u32]) -> Result<(), Shortfall> {
        if group.len() > SMALL_GROUP && self.approach(group)? { Ok(()) } else { self.eliminate(group) }
    }

    /// Sweeps until the play that is not yet accounted for is too unlikely to matter, if that is soon enough.
    fn approach(&mut self, group: &[u32]) -> Result<bool, Shortfall> {
        // Play that can never leave the group is a draw, and so is accounted for from the start.
        let mut unaccounted = vec![0.0; group.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for place in 0..group.len() {
                let leaves = |(to, _): (usize, f64)| unaccounted.get(self.places[to] as usize) != Some(&0.0);
                if unaccounted[place] == 0.0 && self.steps(group, place).any(leaves) {
                    (unaccounted[place], changed) = (1.0, true);
                }
            }
            self.meter.spend((group.len() / 4) as u64)?;
        }
        group.iter().for_each(|member| self.odds.set(*member as usize, &[0.0; MOST_PLAYERS]));
        for _ in 0..if group.len() > LARGE_GROUP { usize::MAX } else { PATIENT_SWEEPS } {
            self.sweep(group, false)?;
            for place in 0..group.len() {
                let part = |(to, likelihood)| likelihood * unaccounted.get(self.places[to] as usize).unwrap_or(&0.0);
                unaccounted[place] = self.steps(group, place).map::<f64, _>(|step: (usize, f64)| part(step)).sum();
            }
            if unaccounted.iter().all(|part| *part < TOLERANCE / 100.0) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Takes the members out one by one, sharing the steps into each among the steps out of it. As
    /// nothing is subtracted, rounding stays small however rarely play leaves the group.
    fn eliminate(&mut self, group: &[u32]) -> Result<(), Shortfall> {
        // A row: the likelihood of going to each member, that of leaving, and the wins that leaving brings.
        let (size, width) = (group.len(), group.len() + 1 + self.odds.seats);
        let mut rows = std::mem::take(&mut self.rows);
        rows.clear();
        rows.resize(size * width, 0.0);
        for (place, row) in rows.chunks_exact_mut(width).enumerate() {
            for (target, likelihood) in self.steps(group, place) {
                row[size.min(self.places[target] as usize)] += likelihood;
                if self.places[target] == OUTSIDE {
                    row[size + 1..]
                        .iter_mut()
                        .zip(self.odds.wins(target))
                        .for_each(|(sum, part)| *sum += likelihood * part);
                }
            }
        }
        for place in 0..size {
            let (before, rest) = rows.split_at_mut(place * width);
            let (row, after) = rest.split_at_mut(width);
            row[place] = 0.0;
            match row[..=size].iter().sum::<f64>() {
                0.0 => row[size] = 1.0,
                onward => row.iter_mut().for_each(|part| *part /= onward),
            }
            for other in before.chunks_exact_mut(width).chain(after.chunks_exact_mut(width)) {
                let inward = std::mem::take(&mut other[place]);
                if inward > 0.0 {
                    other.iter_mut().zip(&*row).skip(place).for_each(|(sum, part)| *sum += inward * part);
                }
            }
            self.meter.spend((1 + size * size / 256) as u64)?;
        }
        group
            .iter()
            .zip(rows.chunks_exact(width))
            .for_each(|(member, row)| self.odds.set(*member as usize, &row[size + 1..]));
        self.rows = rows;
        Ok(())
    }
}
