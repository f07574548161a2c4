//! Instructions that offer a player's moves.

use super::Emitter;
use super::offerings::{Form, Offering, Tier};
use crate::engine::lower::families::Items;
use crate::engine::lower::graph::{Kind, NodeId, Over, Sort};
use crate::engine::plan::{Change, Compute, Instruction, Label, MOST_STEPS_AT_ONCE, Reach, Register, StepOffer};
use crate::model::bits::{Cell, CellSet};
use crate::model::position::{Choice, Move, Site};
use crate::model::typed::{Action, MAIN_STAGE, PlayerId, Priority, Uses};

impl Emitter<'_> {
    /// Offers a player's moves in a stage, and goes to `stuck` if there are none.
    pub(super) fn offer(&mut self, me: PlayerId, stage: usize, last: NodeId, stuck: Label) -> Option<()> {
        if self.looks_ahead() {
            self.ask_for_moves(me, stage, false, stuck);
        } else {
            let tiers = self.tiers(me, stage, last)?;
            self.offer_tiers(&tiers, stuck);
        }
        Some(())
    }

    /// Does what `offer` does, and goes on to make one of the moves.
    pub(super) fn offer_and_choose(&mut self, me: PlayerId, stage: usize, stuck: Label) -> Option<()> {
        if self.looks_ahead() {
            if stage == MAIN_STAGE {
                self.prefer_trials(me, stuck);
            }
            self.ask_for_moves(me, stage, true, stuck);
            self.choose();
            return Some(());
        }
        self.choose_among_tiers(me, stage, None, stuck)
    }

    /// Makes a move of the first priority that has one, where nothing looks ahead.
    /// `moved_to` is `last` while the registers of the move before are still needed.
    pub(super) fn choose_among_tiers(
        &mut self,
        me: PlayerId,
        stage: usize,
        moved_to: Option<NodeId>,
        stuck: Label,
    ) -> Option<()> {
        let last = moved_to.unwrap_or_else(|| self.last_in_position());
        let (tiers, records) = (self.tiers(me, stage, last)?, self.rules.uses.contains(Uses::REPEATED));
        if records {
            self.push(Instruction::Record);
        }
        for (after, tier) in tiers.iter().rev().enumerate().rev() {
            let is_last = after == 0 && !records;
            let none = if is_last { stuck } else { self.label() };
            if moved_to.is_none() {
                self.draw_and_ask(tier, none)?;
            }
            self.maybe(|emitter| {
                match tier.merge.is_none().then(|| emitter.choose_at_once(&tier.offerings, none)).flatten() {
                    Some(choice) => emitter.push(choice),
                    None => {
                        emitter.offer_tier(tier);
                        emitter.push(Instruction::IfOffers { when: false, goto: none });
                        emitter.push(Instruction::Choose { status: emitter.status });
                    }
                }
            });
            if is_last {
                return Some(());
            }
            self.place(none);
        }
        if records {
            self.push(Change::Unrecord);
        }
        self.push(Instruction::Jump { goto: stuck });
        Some(())
    }

    pub(super) fn choose(&mut self) {
        if self.rules.uses.contains(Uses::REPEATED) {
            self.push(Instruction::Record);
        }
        self.push(Instruction::Choose { status: self.status });
    }

    pub(super) fn last_in_position(&mut self) -> NodeId {
        if let Some(at) = self.layout.last_at {
            return self.lower.stored_set(at);
        }
        let cell = self.lower.graph.make(Kind::Last, &[]);
        self.lower.graph.single(cell)
    }

    pub(super) fn rules_of(&self, stage: usize, priority: Priority) -> Vec<usize> {
        let rules = self.rules.stages[stage].rules.iter().copied();
        rules.filter(|rule| self.rules.moves[*rule].priority == priority).collect()
    }

    /// The offerings of each priority that has any.
    fn tiers(&mut self, me: PlayerId, stage: usize, last: NodeId) -> Option<Vec<Tier>> {
        (self.lower.view.me, self.lower.view.last) = (me, last);
        let mut tiers = Vec::new();
        for priority in [Priority::Chance, Priority::Must, Priority::Ordinary] {
            tiers.push(self.tier(&self.rules_of(stage, priority))?);
        }
        tiers.retain(|tier| !tier.offerings.is_empty());
        (!self.overflowed).then_some(tiers)
    }

    fn offer_tiers(&mut self, tiers: &[Tier], stuck: Label) {
        let found = self.label();
        self.maybe(|emitter| {
            for (index, tier) in tiers.iter().enumerate() {
                if index > 0 {
                    emitter.push(Instruction::IfOffers { when: true, goto: found });
                }
                emitter.offer_tier(tier);
            }
        });
        self.push(Instruction::IfOffers { when: false, goto: stuck });
        self.place(found);
    }

    pub(super) fn offer_tier(&mut self, tier: &Tier) {
        for (offering, count) in tier.offerings.iter().zip(1..) {
            self.blame(Site::Move(offering.rule as u32));
            self.provided(offering.guard, |emitter| emitter.offer_form(offering));
            if let Some((how, _)) = tier.merge.filter(|(_, after)| *after == count) {
                self.push(Change::MergeOffers(how));
            }
        }
    }

    /// The pattern of a rule's moves from one cell to another.
    fn movement(&self, rule: usize) -> Choice {
        let (from, to) = (Cell::new(0), Cell::new(0));
        match self.rules.moves[rule].action {
            Action::ChoosePair { .. } => Choice::Pair { from, to },
            Action::Sow { .. } => Choice::Sow { from, to },
            _ => Choice::Move { from, to },
        }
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
        if let [Offering { rule, form: Form::Sowings { cells, ref paths }, .. }] = *offerings
            && paths.iter().all(|path| path.is_ring || path.cells.is_empty())
        {
            self.blame(Site::Move(rule as u32));
            let (cells, base, make) =
                (self.value(cells), Move::new(rule, self.movement(rule)).0, self.make_label(rule));
            return Some(Instruction::ChooseSowing {
                cells,
                status: self.status,
                stuck,
                make,
                base,
                paths: paths.clone(),
            });
        }
        let steps = offerings.iter().map(|offering| {
            if let Form::Movements { steps: Some(steps), .. } = &offering.form {
                Some((offering.rule, steps))
            } else {
                None
            }
        });
        let steps = steps
            .collect::<Option<Vec<_>>>()
            .filter(|rules| rules.iter().map(|(_, steps)| steps.len()).sum::<usize>() <= MOST_STEPS_AT_ONCE)?;
        self.branch(guard, false, stuck);
        let offers: Vec<StepOffer> =
            steps.into_iter().flat_map(|(rule, steps)| self.step_offers(rule, steps)).collect();
        Some(Instruction::ChooseStep { status: self.status, stuck, offers: offers.into() })
    }

    fn step_offers(&mut self, rule: usize, steps: &[(i32, NodeId)]) -> Vec<StepOffer> {
        self.blame(Site::Move(rule as u32));
        let pattern = Move::new(rule, self.movement(rule));
        let base = |by: i32| pattern.0.wrapping_sub((i64::from(by) << Move::FROM_SHIFT) as u64);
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
            Form::Movements { steps: Some(ref steps), .. } => {
                let offers = self.step_offers(offering.rule, steps).into();
                self.push(Instruction::OfferSteps { offers });
            }
            Form::Sets(ref moves) => self.offer_sets(offering.rule, moves),
            Form::Sowings { cells, ref paths } => {
                let (base, make) =
                    (Move::new(offering.rule, self.movement(offering.rule)).0, self.make_label(offering.rule));
                let cells = self.value(cells);
                self.push(Instruction::OfferSowings { cells, make, base, paths: paths.clone() });
            }
            Form::Movements { origins, targets, .. }
                if let Some(offer) = self.offer_each(offering, origins, targets) =>
            {
                self.push(offer)
            }
            Form::Movements { origins, targets, steps: None } => {
                let from = self.considered.from;
                self.each(Items { variable: from, over: Over::Cells, range: origins }, &[targets], |emitter, _| {
                    emitter.offer_cells(
                        offering,
                        emitter.movement(offering.rule),
                        emitter.bindings[&from],
                        Some(targets),
                    )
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

    /// One instruction for the moves of all pieces, if each goes to those cells of one set that a table or a slide gives.
    fn offer_each(&mut self, offering: &Offering, origins: NodeId, targets: NodeId) -> Option<Instruction> {
        let (from, origin) = (self.considered.from, self.cell_in(self.considered.from));
        (offering.weight.is_none() && !self.lower.graph[targets].may_fault).then_some(())?;
        let (reach, through, keep) = match self.as_sight(targets) {
            Some((ways, [start, through, keep])) => {
                (Reach::Sight(self.sight_lines(ways).filter(|_| start == origin)?), through, keep)
            }
            None => {
                let graph = &mut self.lower.graph;
                let mut factors = graph.factors(targets);
                let (at, table) =
                    factors.iter().enumerate().find_map(|(at, factor)| Some((at, graph.table_by(*factor, from)?)))?;
                factors.remove(at);
                let keep = factors.into_iter().fold(graph.all(), |keep, factor| graph.and(keep, factor));
                (Reach::Rows(self.rows(table)), origins, keep)
            }
        };
        [through, keep].iter().all(|node| !self.lower.graph.reads(*node, from)).then_some(())?;
        let (origins, through, (keep, flip)) = (self.value(origins), self.value(through), self.set_or_complement(keep));
        let (base, make) = (Move::new(offering.rule, self.movement(offering.rule)).0, self.make_label(offering.rule));
        Some(Instruction::OfferEach { origins, through, keep, flip: -i8::from(flip), make, base, reach })
    }

    /// Offers the pattern `choice`, with `extra` added, at each of `cells` or just once.
    fn offer_cells(&mut self, offering: &Offering, choice: Choice, extra: Register, cells: Option<NodeId>) {
        let shift = if matches!(choice, Choice::Number(_)) { 0 } else { Move::FROM_SHIFT as u8 };
        let pattern = Move::new(offering.rule, choice);
        let offer = |emitter: &mut Self, cells: Option<NodeId>| {
            emitter.offer_pattern(pattern, extra, shift, cells, offering.weight)
        };
        match (cells, offering.weight) {
            (Some(cells), Some(weight)) => {
                let to = self.cell_in(self.considered.to);
                self.each(
                    Items { variable: self.considered.to, over: Over::Cells, range: cells },
                    &[weight],
                    |emitter, _| offer(emitter, Some(to)),
                );
            }
            _ => offer(self, cells),
        }
    }

    /// Offers `pattern + (extra << shift)` plus each of `cells`, or just once, unless the weight is below 1.
    pub(super) fn offer_pattern(
        &mut self,
        pattern: Move,
        extra: Register,
        shift: u8,
        cells: Option<NodeId>,
        weight: Option<NodeId>,
    ) {
        let cells = match cells {
            Some(cells) => self.value(cells),
            None => self.cells(CellSet::of(Cell::new(0))),
        };
        let (zero, past, make) = (self.number(0), self.label(), self.make_label(pattern.rule().unwrap_or_default()));
        let may_vanish = weight.is_some_and(|weight| self.lower.graph[weight].range.0 < 1);
        let weight = weight.map_or(zero, |weight| self.value(weight));
        if may_vanish {
            self.push(Instruction::IfLess { a: zero, b: weight, when: false, goto: past });
        }
        self.push(Instruction::Offer { cells, extra, shift, weight, make, base: pattern.0 });
        self.place(past);
    }

    pub(super) fn make_label(&self, rule: usize) -> Label {
        let check = self.postponed.checks.iter().find(|(checked, _)| *checked == rule);
        check.map_or(self.making[rule * self.rules.seats + self.lower.view.me], |(_, label)| *label)
    }
}
