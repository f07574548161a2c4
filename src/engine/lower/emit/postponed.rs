//! Rejection sampling for playouts: a costly part of a `when` is asked only of the move that is drawn.

use std::collections::BTreeSet;

use super::Emitter;
use super::actions::Named;
use super::offerings::Tier;
use crate::engine::lower::graph::{Kind, Node, NodeId, Sort};
use crate::engine::plan::{Change, Instruction, Label, Test};
use crate::model::position::{Duplicates, Site};
use crate::model::typed::{Action, MOST_MOVES, Priority};

#[derive(Default)]
pub(super) struct Postponed {
    /// The rules whose `when` has been found to have a costly part.
    rules: BTreeSet<usize>,
    /// Set while moves are offered without those parts.
    is_active: bool,
    /// Meanwhile, for each rule, the code that asks about its moves and stands in for the code that makes them.
    pub(super) checks: Vec<(usize, Label)>,
}

impl Emitter<'_> {
    /// A rule's `when` for the move in view, less what is postponed.
    pub(super) fn when(&mut self, index: usize) -> Option<NodeId> {
        let Some((when, _)) = self.rules.moves[index].when else { return Some(self.lower.graph.truth(true)) };
        let when = self.lower.node(when)?;
        if self.lower.graph[when].may_fault || !self.may_postpone(index) {
            return Some(when);
        }
        let (costly, cheap): (Vec<_>, Vec<_>) =
            self.lower.graph.conjuncts(when).into_iter().partition(|part| self.is_costly(*part));
        self.postponed.rules.extend((!costly.is_empty()).then_some(index));
        Some(if self.postponed.is_active { self.lower.graph.all_of(&cheap) } else { when })
    }

    /// Without its `when`, a rule must not be able to pass the limits on moves and on sets that are named.
    fn may_postpone(&self, index: usize) -> bool {
        let (rule, is_listed) =
            (&self.rules.moves[index], matches!(self.lower.graph[self.lower.view.to].kind, Kind::Row(_)));
        let has_few_moves = match rule.action {
            Action::Move { .. } => {
                self.rules.board.span().pow(2) < MOST_MOVES && self.named_by(&rule.action) == [Named::Cell; 2]
            }
            Action::Place { .. } | Action::Take(_) | Action::ChooseCell(_) => true,
            Action::PlaceSet { .. } | Action::TakeSet(_) | Action::ChooseSet(_) => true,
            _ => false,
        };
        has_few_moves && is_listed && rule.priority != Priority::Chance && self.duplicates == Duplicates::Merge
    }

    /// Whether a condition floods or loops for each target, and cannot be turned into a set.
    fn is_costly(&mut self, condition: NodeId) -> bool {
        let graph = &mut self.lower.graph;
        let of_target = &graph[self.lower.view.to].variables;
        let is_repeated = |part: &Node| {
            !matches!(part.kind, Kind::Walk(..)) && part.variables.iter().any(|variable| of_target.contains(variable))
        };
        graph.has_long_part(condition, is_repeated)
            && !(graph.reads(condition, self.considered.to) && graph.lift(condition, self.considered.to).is_some())
    }

    /// If some of a tier's rules have a costly `when`, writes what a playout does in place of the code that follows.
    /// It goes to `none` if no move is legal.
    pub(super) fn draw_and_ask(&mut self, exact: &Tier, none: Label) -> Option<()> {
        if !exact.offerings.iter().any(|offering| self.postponed.rules.contains(&offering.rule)) {
            return Some(());
        }
        let rules = Vec::from_iter(exact.offerings.iter().map(|offering| offering.rule).collect::<BTreeSet<_>>());
        self.postponed.is_active = true;
        let offerings = self.offerings(&rules);
        self.postponed.is_active = false;
        let (offerings, postponed) = (offerings?, self.postponed.rules.clone());
        // A move that may yet be refused must not hide another that is written like it.
        if !self.stand_apart(&rules, &offerings, |rule| postponed.contains(&rule)) {
            return Some(());
        }
        let (tier, [listing, refuse, draw]) = (self.tier_of(&rules, offerings), [(); 3].map(|()| self.label()));
        self.push(Instruction::If { test: Test::Stops, when: true, goto: listing });
        self.postponed.checks = rules.iter().map(|rule| (*rule, self.label())).collect();
        self.maybe(|emitter| emitter.offer_tier(&tier));
        self.push(Instruction::Jump { goto: draw });
        let mut cost = 0;
        for (rule, check) in std::mem::take(&mut self.postponed.checks) {
            self.place(check);
            let start = self.code.len();
            if postponed.contains(&rule) {
                self.maybe(|emitter| emitter.ask_of_drawn(rule, refuse))?;
            }
            cost = cost.max(self.cost_since(start));
            self.push(Instruction::Accept { status: self.status });
            self.push(Instruction::Jump { goto: self.make_label(rule) });
        }
        self.place(refuse);
        self.push(Change::Withdraw);
        self.place(draw);
        self.push(Instruction::IfOffers { when: false, goto: none });
        self.push(Instruction::Draw { cost });
        self.place(listing);
        Some(())
    }

    fn ask_of_drawn(&mut self, index: usize, refused: Label) -> Option<()> {
        let rule = &self.rules.moves[index];
        self.blame(Site::Move(index as u32));
        self.view_move(&rule.action);
        self.lower.view.chosen = self.lower.graph.local(self.made.from, Sort::Number);
        let when = self.lower.node(rule.when.as_ref()?.0)?;
        self.branch(when, false, refused);
        Some(())
    }
}
