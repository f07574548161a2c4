//! Instructions that offer a player's moves.

use super::Emitter;
use super::offerings::{Form, Offering};
use crate::engine::lower::graph::{Kind, NodeId, Sort};
use crate::engine::plan::{Change, Compute, Instruction, Label, MOST_STEPS_AT_ONCE, Register, StepOffer};
use crate::model::bits::{Cell, CellSet};
use crate::model::position::{Choice, Duplicates, Move, Site};
use crate::model::typed::{PlayerId, Priority, Uses};

const ANY_MOVEMENT: Choice = Choice::Move { from: Cell::new(0), to: Cell::new(0) };

impl Emitter<'_> {
    /// Offers a player's moves in a stage, and goes to `stuck` if there are none.
    pub(super) fn offer(&mut self, me: PlayerId, stage: usize, last: NodeId, stuck: Label) -> Option<()> {
        let tiers = self.tiers(me, stage, last)?;
        self.offer_tiers(&tiers, stuck);
        Some(())
    }

    /// Does what `offer` does, and goes on to make one of the moves.
    pub(super) fn offer_and_choose(&mut self, me: PlayerId, stage: usize, stuck: Label) -> Option<()> {
        let last = self.last_in_status();
        let tiers = self.tiers(me, stage, last)?;
        let at_once = match &tiers[..] {
            [(offerings, false)] if !self.rules.uses.contains(Uses::REPEATED) => self.choose_at_once(offerings, stuck),
            _ => None,
        };
        match at_once {
            Some(op) => self.push(op),
            None => {
                self.offer_tiers(&tiers, stuck);
                self.choose();
            }
        }
        Some(())
    }

    pub(super) fn choose(&mut self) {
        if self.rules.uses.contains(Uses::REPEATED) {
            self.push(Change::Record);
        }
        self.push(Instruction::Choose { status: self.status });
    }

    pub(super) fn last_in_status(&mut self) -> NodeId {
        let cell = self.lower.graph.make(Kind::Last, &[]);
        self.lower.graph.single(cell)
    }

    /// The offerings of each priority that has any, and whether they need merging.
    fn tiers(&mut self, me: PlayerId, stage: usize, last: NodeId) -> Option<Vec<(Vec<Offering>, bool)>> {
        (self.lower.view.me, self.lower.view.last) = (me, last);
        let mut tiers = Vec::new();
        for priority in [Priority::Chance, Priority::Must, Priority::Ordinary] {
            let rules = self.rules.stages[stage]
                .rules
                .iter()
                .copied()
                .filter(|rule| self.rules.moves[*rule].priority == priority);
            let (offerings, may_overlap) = self.offerings(&rules.collect::<Vec<_>>())?;
            if !offerings.is_empty() {
                tiers.push((offerings, may_overlap && self.duplicates == Duplicates::Merge));
            }
        }
        (!self.overflowed).then_some(tiers)
    }

    fn offer_tiers(&mut self, tiers: &[(Vec<Offering>, bool)], stuck: Label) {
        let found = self.label();
        self.maybe(|emitter| {
            for (index, (offerings, needs_merging)) in tiers.iter().enumerate() {
                if index > 0 {
                    emitter.push(Instruction::IfOffers { when: true, goto: found });
                }
                for offering in offerings {
                    emitter.blame(Site::Move(offering.rule as u32));
                    emitter.provided(offering.guard, |emitter| emitter.offer_form(offering));
                }
                if *needs_merging {
                    emitter.push(Change::MergeOffers);
                }
            }
        });
        self.push(Instruction::IfOffers { when: false, goto: stuck });
        self.place(found);
    }

    /// One instruction that offers and chooses, if the moves are one set or a few steps.
    fn choose_at_once(&mut self, offerings: &[Offering], stuck: Label) -> Option<Instruction> {
        let graph = &self.lower.graph;
        let guard = offerings[0].guard;
        if offerings.iter().any(|offering| offering.weight.is_some() || offering.guard != guard) {
            return None;
        }
        if let [Offering { rule, form: Form::Choices { choice, kind, cells: Some(cells) }, .. }] = *offerings {
            let base = Move::new(rule, choice).0 + ((graph.as_number(kind)? as u64) << Move::FROM_SHIFT);
            self.blame(Site::Move(rule as u32));
            self.branch(guard, false, stuck);
            return Some(Instruction::ChooseCell {
                cells: self.value(cells),
                status: self.status,
                stuck,
                make: self.make_label(rule),
                base,
            });
        }
        let steps = offerings
            .iter()
            .map(|offering| if let Form::Steps(steps) = &offering.form { Some((offering.rule, steps)) } else { None });
        let steps = steps
            .collect::<Option<Vec<_>>>()
            .filter(|rules| rules.iter().map(|(_, steps)| steps.len()).sum::<usize>() <= MOST_STEPS_AT_ONCE)?;
        self.branch(guard, false, stuck);
        let offers: Vec<StepOffer> =
            steps.into_iter().flat_map(|(rule, steps)| self.step_offers(rule, steps)).collect();
        Some(Instruction::ChooseStep { status: self.status, sides: None, stuck, offers: offers.into() })
    }

    fn step_offers(&mut self, rule: usize, steps: &[(i32, NodeId)]) -> Vec<StepOffer> {
        self.blame(Site::Move(rule as u32));
        let base = |by: i32| Move::new(rule, ANY_MOVEMENT).0.wrapping_sub((i64::from(by) << Move::FROM_SHIFT) as u64);
        steps
            .iter()
            .map(|(by, targets)| StepOffer {
                targets: self.step(*targets),
                by: *by as i16,
                base: base(*by),
                make: self.make_label(rule),
            })
            .collect()
    }

    fn offer_form(&mut self, offering: &Offering) {
        match offering.form {
            Form::Choices { choice, kind, cells } => {
                let kind = self.value(kind);
                self.offer_cells(offering, choice, kind, cells);
            }
            Form::Steps(ref steps) => {
                let offers = self.step_offers(offering.rule, steps).into();
                self.push(Instruction::OfferSteps { offers });
            }
            Form::ByOrigin { origins, targets } => {
                let from = self.considered.from;
                self.each(origins, from, None, &[targets], |emitter, _| {
                    emitter.offer_cells(offering, ANY_MOVEMENT, emitter.bindings[&from], Some(targets))
                });
            }
            Form::Numbers { first, last, when } => {
                let (number, first, last, one) =
                    (self.temporary(Sort::Number), self.value(first), self.value(last), self.number(-1));
                self.push(Compute::CheckRange { first, last });
                let past = self.label();
                self.push(Instruction::IfLess { a: last, b: first, when: true, goto: past });
                self.push(Instruction::Add { to: number, a: first, b: one });
                let (goto, cost) = self.loop_body(self.considered.chosen, number, |emitter, next| {
                    emitter.branch(when, false, next);
                    emitter.offer_cells(offering, Choice::Number(0), number, None);
                });
                self.push(Instruction::NextNumber { number, last, cost, goto });
                self.place(past);
            }
        }
    }

    /// Offers the pattern `choice`, with `extra` added, at each of `cells` or just once.
    fn offer_cells(&mut self, offering: &Offering, choice: Choice, extra: Register, cells: Option<NodeId>) {
        let shift = if matches!(choice, Choice::Number(_)) { 0 } else { Move::FROM_SHIFT as u8 };
        let (base, make) = (Move::new(offering.rule, choice).0, self.make_label(offering.rule));
        let offer = |emitter: &mut Self, cells: Option<NodeId>| {
            let cells = match cells {
                Some(cells) => emitter.value(cells),
                None => emitter.cells(CellSet::of(Cell::new(0))),
            };
            let (zero, past) = (emitter.number(0), emitter.label());
            let weight = offering.weight.map_or(zero, |weight| emitter.value(weight));
            if offering.weight.is_some_and(|weight| emitter.lower.graph[weight].range.0 < 1) {
                emitter.push(Instruction::IfLess { a: zero, b: weight, when: false, goto: past });
            }
            emitter.push(Instruction::Offer { cells, extra, shift, weight, make, base });
            emitter.place(past);
        };
        match (cells, offering.weight) {
            (Some(cells), Some(weight)) => {
                let to = self.cell_in(self.considered.to);
                self.each(cells, self.considered.to, None, &[weight], |emitter, _| offer(emitter, Some(to)));
            }
            _ => offer(self, cells),
        }
    }

    fn make_label(&self, rule: usize) -> Label {
        self.making[rule * self.rules.seats + self.lower.view.me]
    }
}
