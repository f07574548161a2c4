//! Lays out each player's circle of code: offer, make, hand the turn on, try the endings.

use std::collections::BTreeMap;

use super::Emitter;
use super::effects::continuations;
use super::endings::Shortcuts;
use crate::engine::lower::graph::Sort;
use crate::engine::lower::translate::Viewpoint;
use crate::engine::plan::{Change, Compute, Instruction, Label, Register};
use crate::model::position::{Site, Status};
use crate::model::typed::{Action, MAIN_STAGE, PlayerId, Trigger, Uses, Verdict};

/// What all the blocks that follow a move share.
struct AfterMove {
    /// What the end rules mention.
    uses: Uses,
    /// Whether every move has a `to`, and leaves it as a set in its register.
    has_to_set: bool,
    /// Holds `last` as the end rules see it.
    last: Register,
    /// Holds the stage in which the player moves again, or -1.
    note: Register,
    shortcuts: Shortcuts,
}

impl Emitter<'_> {
    pub(super) fn game(&mut self) -> Option<()> {
        let (rules, seats) = (self.rules, self.rules.seats);
        self.offering = (0..rules.stages.len() * seats).map(|_| self.label()).collect();
        self.making = (0..(rules.moves.len() + 1) * seats).map(|_| self.label()).collect();
        let mut uses = Uses::empty();
        for ending in rules.endings.iter().filter(|ending| ending.trigger == Trigger::AfterMove) {
            uses |= rules.terms[ending.condition].uses;
            if let Verdict::Wins(term) | Verdict::Highest(term) | Verdict::Lowest(term) = ending.verdict {
                uses |= rules.terms[term].uses;
            }
        }
        let lands = |action: &Action| matches!(action, Action::Place { .. } | Action::Move { .. });
        let has_to_set = !self.may_force_pass() && rules.moves.iter().all(|rule| lands(&rule.action));
        let [last, note] = [self.lasting(Sort::Number), self.lasting(Sort::Number)];
        self.bindings.extend([
            (self.made.from, self.registers.from),
            (self.made.to, self.registers.to),
            (self.made.last, last),
        ]);
        let after = AfterMove { uses, has_to_set, last, note, shortcuts: self.shortcuts()? };

        let mut aside = Vec::new();
        for me in 0..seats {
            let [stuck, turn_over] = [self.label(), self.label()];
            self.begin_block(self.offering[me]);
            self.status = self.status_of(me, MAIN_STAGE);
            self.offer_and_choose(me, MAIN_STAGE, stuck)?;
            let continued = self.make_moves(me, turn_over, &after)?;
            self.begin_block(turn_over);
            self.end_move(me, None, &after)?;
            aside.push((stuck, turn_over, continued));
        }
        for (me, (stuck, turn_over, continued)) in aside.into_iter().enumerate() {
            for (stage, label) in continued {
                self.begin_block(label);
                if stage != MAIN_STAGE {
                    let last = self.cell_in(self.made.to);
                    self.offer(me, stage, last, turn_over)?;
                }
                self.end_move(me, Some(stage), &after)?;
            }
            self.begin_block(self.making[rules.moves.len() * seats + me]);
            self.keep_last(&after);
            self.complete_move(&Action::Pass, &after);
            self.push(Instruction::Jump { goto: turn_over });
            self.begin_block(stuck);
            self.stuck(me, &after.shortcuts)?;
            for stage in 1..rules.stages.len() {
                self.begin_block(self.offering[stage * seats + me]);
                self.status = self.status_of(me, stage);
                self.offer_and_choose(me, stage, stuck)?;
            }
        }
        Some(())
    }

    pub(super) fn may_force_pass(&self) -> bool {
        self.rules.endings.iter().any(|ending| ending.verdict == Verdict::Pass)
    }

    /// Unless some rule reads the status, the place in the code says what it is, and it is stored only at the end.
    fn keeps_status(&self) -> bool {
        self.lower.has_drop_outs || self.rules.uses.intersects(Uses::REPEATED | Uses::LAST)
    }

    /// A register with the status when this player is to move.
    pub(super) fn status_of(&mut self, player: PlayerId, stage: usize) -> Register {
        if self.keeps_status() {
            (self.layout.len - 1) as Register
        } else {
            self.constant(&[Status::default().with_turn(player, stage).0])
        }
    }

    /// Writes the action and effects of each rule, and gives a label for each stage that they can go on to.
    fn make_moves(&mut self, me: PlayerId, turn_over: Label, after: &AfterMove) -> Option<BTreeMap<usize, Label>> {
        let rules = self.rules;
        let mut continued = BTreeMap::new();
        let mut previous: Option<(&Action, Label)> = None;
        for (index, rule) in rules.moves.iter().enumerate() {
            let label = self.making[index * rules.seats + me];
            // Rules that move the same pieces and do no more share their code, so that the choice is no branch.
            if let (Action::Move { from, .. }, Some((Action::Move { from: same, .. }, first))) =
                (&rule.action, previous)
                && from == same
                && rule.effects.is_empty()
            {
                self.labels[label as usize] = self.labels[first as usize];
                continue;
            }
            previous = rule.effects.is_empty().then_some((&rule.action, label));
            self.begin_block(label);
            self.blame(Site::Move(index as u32));
            self.lower.view.me = me;
            self.action(rule)?;
            self.keep_last(after);
            let mut stages = Vec::new();
            continuations(&rule.effects, &mut stages);
            if !stages.is_empty() {
                let none = self.number(-1);
                self.push(Instruction::Copy { to: after.note, from: none });
            }
            self.effects(&rule.effects, after.note)?;
            self.complete_move(&rule.action, after);
            for stage in stages {
                let (b, goto) = (self.number(stage as i64), *continued.entry(stage).or_insert_with(|| self.label()));
                self.push(Instruction::IfEqual { a: after.note, b, when: true, goto });
            }
            self.push(Instruction::Jump { goto: turn_over });
        }
        Some(continued)
    }

    fn keep_last(&mut self, after: &AfterMove) {
        if after.uses.contains(Uses::LAST) {
            self.push(Compute::Last { to: after.last });
        }
    }

    /// Counts the move, and empties the parts that it does not have, if anything will read them.
    fn complete_move(&mut self, action: &Action, after: &AfterMove) {
        if let Some(at) = self.layout.moves_at {
            let (moves, one) = (at as Register, self.number(1));
            self.push(Instruction::Add { to: moves, a: moves, b: one });
        }
        let no_cell = self.no_cell();
        if after.uses.contains(Uses::FROM) && !matches!(action, Action::Move { .. }) {
            self.push(Instruction::Copy { to: self.registers.from, from: no_cell });
        }
        let has_to =
            matches!(action, Action::Place { .. } | Action::Move { .. } | Action::Take(_) | Action::ChooseCell(_));
        if !has_to && (after.uses.contains(Uses::TO) || self.rules.uses.contains(Uses::LAST)) {
            self.push(Instruction::Copy { to: self.registers.to, from: no_cell });
        }
    }

    /// A register with the cell that is to be `last` in a stage, just after a move.
    pub(super) fn last_for(&mut self, stage: usize) -> Register {
        if self.rules.stages[stage].keeps_last { self.registers.to } else { self.no_cell() }
    }

    /// Hands the turn on, or back for a stage whose moves are on offer already, and tries the end rules.
    fn end_move(&mut self, me: PlayerId, again: Option<usize>, after: &AfterMove) -> Option<()> {
        let (player, stage) = again.map_or(((me + 1) % self.rules.seats, MAIN_STAGE), |stage| (me, stage));
        let (last, is_next_unknown) = (self.last_for(stage), again.is_none() && self.lower.has_drop_outs);
        if is_next_unknown {
            self.push(Change::PassTurn { from: me as u8, last });
        } else if self.keeps_status() {
            self.push(Change::Turn { player: player as u8, stage: stage as u32, last });
        }
        self.forget(Sort::Number);
        self.status = self.status_of(player, stage);
        let [from, to, last] = [self.made.from, self.made.to, self.made.last].map(|variable| self.cell_in(variable));
        self.lower.view = Viewpoint { me, from, to, last, ..self.lower.view };
        if after.has_to_set {
            self.learn(to, self.registers.to_set);
        }
        self.end_rules(&after.shortcuts, stage, |emitter| match stage {
            _ if is_next_unknown => emitter.push(Instruction::Dispatch),
            MAIN_STAGE => emitter.push(Instruction::Jump { goto: emitter.offering[player] }),
            _ => emitter.choose(),
        })
    }
}
