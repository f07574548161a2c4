//! The code that `must leave` adds. The interpreter runs it piece by piece, each up to a report.

#![deny(clippy::wildcard_enum_match_arm)]

use super::Emitter;
use crate::engine::lower::graph::{NodeId, Sort};
use crate::engine::plan::{Instruction, Label, Report};
use crate::model::facts::ranges::{Interval, Ranges, Supply, var_ranges};
use crate::model::position::{Duplicates, Site};
use crate::model::typed::{Demand, MAIN_STAGE, PlayerId, Priority, TermId};

impl Emitter<'_> {
    pub(super) fn looks_ahead(&self) -> bool {
        !self.rules.leaves.is_empty()
    }

    /// Asks for the legal moves, and goes to `stuck` if there are none. `chooses` if one is made at once.
    pub(super) fn ask_for_moves(&mut self, player: PlayerId, stage: usize, chooses: bool, stuck: Label) {
        self.push(Instruction::Report(Report::Wanted { player: player as u8, stage: stage as u32, chooses }));
        self.start_afresh();
        self.push(Instruction::IfOffers { when: false, goto: stuck });
    }

    /// What follows a move that continues to a stage, whether it is made or only tried.
    pub(super) fn look_further(&mut self, me: PlayerId, stage: usize, stuck: Label) {
        let [made, chance] = [self.label(), self.label()];
        self.give_up_if_drawn(me);
        self.push(Instruction::IfTrying { when: false, goto: made });
        self.push(Instruction::Report(Report::Continues { stage: stage as u32, stuck, chance }));
        self.place(made);
        self.ask_for_moves(me, stage, false, stuck);
        self.place(chance);
    }

    /// Asks the rules about a move that is being tried and has led to this stage, if the turn can end there.
    pub(super) fn judge(&mut self, stage: usize) -> Option<()> {
        if !self.looks_ahead() || stage != MAIN_STAGE && self.rules_of(stage, Priority::Chance).is_empty() {
            return Some(());
        }
        let [ask, made, breaks] = [(); 3].map(|()| self.label());
        self.if_drawn(ask);
        let start = self.code.len();
        self.push(Instruction::IfTrying { when: false, goto: made });
        self.place(ask);
        let stays = self.maybe(|emitter| emitter.ask_leave_rules(breaks))?;
        let making = self.making_cost / (self.rules.moves.len() * (self.lower.view.me + 1)).max(1) as u64;
        let asking = u64::from(self.cost_since(start.min(self.code.len()))) + stays.cost(self.layout.width) as u64;
        self.lookahead.trial_cost = making + asking;
        self.report_verdict(stays, breaks, made);
        self.place(made);
        Some(())
    }

    /// Gives the report to make if they all hold.
    fn ask_leave_rules(&mut self, breaks: Label) -> Option<Instruction> {
        let mut leaves: Vec<_> = self.rules.leaves.iter().map(|leave| leave.demand).enumerate().collect();
        leaves.sort_by_key(|(_, demand)| !matches!(demand, Demand::Holds(_)));
        let (mut numbers, mut ideal) = (Vec::new(), Vec::new());
        for (index, demand) in leaves {
            self.blame(Site::Leave(index as u32));
            let node = self.lower.node(demand.term())?;
            let (highest, best) = match demand {
                Demand::Holds(_) => {
                    self.lookahead.has_conditions = true;
                    self.branch(node, false, breaks);
                    continue;
                }
                Demand::Highest(_) => (true, self.range_of(demand.term(), node).greatest),
                Demand::Lowest(_) => (false, !self.range_of(demand.term(), node).least),
            };
            let register = self.temporary(Sort::Number);
            self.copy(register, node);
            numbers.push((register, highest));
            ideal.push(best);
        }
        self.lookahead.ideals.resize(self.rules.seats, Vec::new());
        self.lookahead.ideals[self.lower.view.me] = ideal;
        Some(Instruction::Report(Report::Stays { numbers: numbers.into() }))
    }

    /// What a number can be, given what is ever stored in the vars. The tighter this is, the sooner a playout can stop
    /// looking for a better turn.
    fn range_of(&self, term: TermId, node: NodeId) -> Interval {
        let (rules, (least, greatest)) = (self.rules, self.lower.graph[node].range);
        let facts = self.var_ranges.get_or_init(|| {
            let supply = Supply::of(rules, self.layout)?;
            Some((var_ranges(rules, &supply, self.layout, self.lower.start), supply))
        });
        let Some((vars, supply)) = facts else { return Interval { least, greatest } };
        let known = Ranges::new(rules, supply, self.lower.view.me).assuming(vars, None).interval(term);
        Interval { least: least.max(known.least), greatest: greatest.min(known.greatest) }
    }

    /// Writes the code that offers the moves of each stage, player and priority.
    pub(super) fn listings(&mut self) -> Option<()> {
        let (seats, stages) = (self.rules.seats, if self.looks_ahead() { self.rules.stages.len() } else { 0 });
        self.lookahead.keeps_duplicates = self.duplicates == Duplicates::Keep;
        for (stage, me) in (0..stages).flat_map(|stage| (0..seats).map(move |me| (stage, me))) {
            (self.lower.view.me, self.lower.view.last) = (me, self.last_in_position());
            let [chance, forced, ordinary] =
                [Priority::Chance, Priority::Must, Priority::Ordinary].map(|priority| self.rules_of(stage, priority));
            // A `must` move that is ruled out still hides an ordinary one that is typed the same.
            let both = [&forced[..], &ordinary].concat();
            let may_hide = !forced.is_empty() && !ordinary.is_empty() && self.may_offer_alike(&both)?;
            let listing = [
                self.listing(stage, &chance)?,
                self.listing(stage, &forced)?,
                self.listing(stage, if may_hide { &both } else { &ordinary })?,
            ];
            self.lookahead.listing.push(listing);
            if stage == MAIN_STAGE {
                self.write_trials(me, listing[2]);
            }
        }
        Some(())
    }

    fn listing(&mut self, stage: usize, rules: &[usize]) -> Option<Option<Label>> {
        let tier = self.tier(rules)?;
        Some((!tier.offerings.is_empty()).then(|| {
            let (label, start) = (self.label(), self.code.len());
            self.begin_block(label);
            self.offer_tier(&tier);
            if stage == MAIN_STAGE {
                self.draw_if_wanted(self.lower.view.me);
            }
            self.push(Instruction::Report(Report::Listed));
            self.lookahead.listing_cost = self.lookahead.listing_cost.max(u64::from(self.cost_since(start)) / 2);
            label
        }))
    }
}
