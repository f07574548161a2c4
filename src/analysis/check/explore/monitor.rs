//! Notes which rules are at work, wherever a game is explored.

use super::audit::{Audit, Overlap};
use crate::engine::game::Game;
use crate::model::position::{Fault, Machine, Move, Position};
use crate::model::typed::{Demand, Rules};
use crate::search::Meter;

/// Each that is watched takes games of its own, so the rest are taken to apply.
const MOST_LEAVES_WATCHED: usize = 8;

/// Which rules were seen at work, by their indexes.
#[derive(Clone, Debug, Default)]
pub(in crate::analysis::check) struct Usage {
    pub(in crate::analysis::check) moves: Vec<bool>,
    pub(in crate::analysis::check) leaves: Vec<bool>,
    pub(in crate::analysis::check) endings: Vec<bool>,
}

impl Usage {
    pub(super) fn add(&mut self, other: &Self) {
        let lists =
            [(&mut self.moves, &other.moves), (&mut self.leaves, &other.leaves), (&mut self.endings, &other.endings)];
        for (own, others) in lists {
            own.iter_mut().zip(others).for_each(|(own, other)| *own |= other);
        }
    }
}

/// The game with and without one `must leave` rule. Where they differ, it has ruled out a move.
struct Probe {
    rule: usize,
    /// `None` for the game itself.
    with: Option<Box<dyn Machine>>,
    without: Box<dyn Machine>,
}

pub(super) struct Monitor<'a> {
    pub(super) usage: Usage,
    pub(super) audit: Audit<'a>,
    probes: Vec<Probe>,
}

impl<'a> Monitor<'a> {
    /// `machine` has just started the game, if `must leave` rules are to be watched.
    pub(super) fn new(game: &'a Game, machine: &mut dyn Machine, watches_leaves: bool, meter: &Meter) -> Self {
        let rules = &*game.rules;
        let mut usage = Usage {
            moves: vec![false; rules.moves.len()],
            leaves: vec![true; rules.leaves.len()],
            endings: vec![false; rules.endings.len()],
        };
        // In the order in which they are asked.
        let mut all: Vec<usize> = (0..rules.leaves.len()).collect();
        all.sort_by_key(|rule| !matches!(rules.leaves[*rule].demand, Demand::Holds(_)));
        let keeping = |kept: &[usize]| {
            let leaves = kept.iter().map(|rule| rules.leaves[*rule].clone()).collect();
            game.with_rules(Rules { leaves, ..rules.clone() }).machine()
        };
        let own = all.iter().enumerate().filter(|(_, rule)| watches_leaves && !rules.leaves[**rule].origin.inherited);
        let mut probes = Vec::new();
        for (at, &rule) in own.take(MOST_LEAVES_WATCHED) {
            usage.leaves[rule] = false;
            probes.push(Probe { rule, with: None, without: keeping(&[&all[..at], &all[at + 1..]].concat()) });
            // It also counts if a later rule would have ruled out the same moves.
            if at + 1 < all.len() {
                probes.push(Probe { rule, with: Some(keeping(&all[..=at])), without: keeping(&all[..at]) });
            }
        }
        let mut monitor = Self { usage, audit: Audit::new(game), probes };
        monitor.note_arrival(machine, |other| other.start(), meter);
        monitor
    }

    /// Whether [`Self::note_offers`] can still learn anything in this position.
    pub(super) fn wants_offers(&self, position: &Position) -> bool {
        self.audit.may_find(position) || self.usage.moves.contains(&false)
    }

    /// Gives the offers that these legal moves hide.
    pub(super) fn note_offers(&mut self, position: &Position, legal: &[Move], meter: &Meter) -> Vec<Overlap> {
        let overlaps = self.audit.overlaps(position, legal, meter);
        let offers = legal.iter().chain(overlaps.iter().map(|overlap| &overlap.hidden));
        offers.filter_map(|offer| offer.rule()).for_each(|rule| self.usage.moves[rule] = true);
        overlaps
    }

    /// `machine` has just done `step`, without fault.
    #[inline]
    pub(super) fn note_arrival(
        &mut self,
        machine: &mut dyn Machine,
        step: impl Fn(&mut dyn Machine) -> Result<(), Fault>,
        meter: &Meter,
    ) {
        machine.endings_applied().iter().for_each(|ending| self.usage.endings[*ending] = true);
        for Probe { rule, with, without } in &mut self.probes {
            if !self.usage.leaves[*rule] {
                let with = match with {
                    Some(with) => redo(machine, &mut **with, &step, meter),
                    None => Some(state_of(machine, meter)),
                };
                self.usage.leaves[*rule] = with != redo(machine, &mut **without, &step, meter);
            }
        }
    }
}

fn state_of(machine: &dyn Machine, meter: &Meter) -> (Vec<u64>, Vec<Move>) {
    let mut legal = Vec::new();
    machine.moves(&mut legal);
    legal.sort_unstable();
    meter.add_work(16 + 4 * legal.len() as u64);
    (machine.position().to_vec(), legal)
}

/// Has `other` take the step that `machine` has just taken, after the same game.
fn redo(
    machine: &mut dyn Machine,
    other: &mut dyn Machine,
    step: impl Fn(&mut dyn Machine) -> Result<(), Fault>,
    meter: &Meter,
) -> Option<(Vec<u64>, Vec<Move>)> {
    let earlier = machine.history().len().saturating_sub(1);
    std::mem::swap(machine.history(), other.history());
    other.history().truncate(earlier);
    let state = meter.run(other, step).ok().map(|()| state_of(other, meter));
    other.history().truncate(earlier);
    other.history().push(machine.position());
    std::mem::swap(machine.history(), other.history());
    state
}
