//! Lays out each player's circle of code: offer, make, hand the turn on, try the endings.

use std::collections::{BTreeMap, BTreeSet};

use super::Emitter;
use super::actions::Named;
use super::endings::Shortcuts;
use crate::engine::lower::graph::{NodeId, Sort};
use crate::engine::lower::translate::Viewpoint;
use crate::engine::plan::{Change, Instruction, Label, Register};
use crate::model::bits::Cell;
use crate::model::facts::Writes;
use crate::model::position::{Site, Status};
use crate::model::typed::{Action, Effect, MAIN_STAGE, Op, PlayerId, Trigger, Uses, Verdict};

/// What all the blocks that follow a move share.
struct AfterMove {
    /// What the end rules and the `must leave` rules mention.
    uses: Uses,
    /// Whether every move has a `to`, and leaves it as a set in its register.
    has_to_set: bool,
    /// Holds `last` as the end rules see it.
    last: Register,
    /// `from`, `to` and `last` as they see them.
    parts: [NodeId; 3],
    /// Holds the stage in which the player moves again, or -1.
    note: Register,
    shortcuts: Shortcuts,
}

impl Emitter<'_> {
    pub(super) fn game(&mut self) -> Option<()> {
        let (rules, seats) = (self.rules, self.rules.seats);
        self.offering = (0..rules.stages.len() * seats).map(|_| self.label()).collect();
        self.making = (0..(rules.moves.len() + 1) * seats).map(|_| self.label()).collect();
        let endings = rules.endings.iter().filter(|ending| ending.trigger == Trigger::AfterMove);
        let terms =
            endings.flat_map(|ending| ending.terms()).chain(rules.leaves.iter().map(|leave| leave.demand.term()));
        let uses = terms.map(|term| rules.terms[term].uses).collect();
        let lands = |action: &Action| matches!(action, Action::Place { .. } | Action::Move { .. }) && !rules.piles;
        let has_to_set = !self.may_force_pass() && rules.moves.iter().all(|rule| lands(&rule.action));
        let [last, note] =
            [self.lasting(if rules.set_targets { Sort::Set } else { Sort::Number }), self.lasting(Sort::Number)];
        self.lookahead.frame_len = self.memory.len();
        self.bindings.extend([
            (self.made.from, self.registers.from),
            (self.made.to, self.registers.to),
            (self.made.last, last),
        ]);
        let parts = if rules.set_targets {
            [self.registers.from_set, self.registers.to_set, last].map(|set| self.bound_to(set, Sort::Set))
        } else {
            [self.made.from, self.made.to, self.made.last].map(|variable| self.cell_in(variable))
        };
        let after = AfterMove { uses, has_to_set, last, parts, note, shortcuts: self.shortcuts()? };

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
                if stage != MAIN_STAGE && self.looks_ahead() {
                    self.hand_turn(me, Some(stage));
                    self.look_further(me, stage, turn_over);
                } else if stage != MAIN_STAGE
                    && !rules.endings.iter().any(|ending| ending.trigger == Trigger::AfterMove)
                {
                    self.hand_turn(me, Some(stage));
                    self.choose_among_tiers(me, stage, Some(after.parts[1]), turn_over)?;
                    continue;
                } else if stage != MAIN_STAGE {
                    self.offer(me, stage, after.parts[1], turn_over)?;
                }
                self.end_move(me, Some(stage), &after)?;
            }
            self.begin_block(self.making[rules.moves.len() * seats + me]);
            self.remember(after.uses);
            self.view_move(&Action::Pass);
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
        self.listings()
    }

    pub(super) fn may_force_pass(&self) -> bool {
        self.rules.endings.iter().any(|ending| ending.verdict == Verdict::Pass)
    }

    /// Unless some rule reads the status, the place in the code says what it is, and it is stored only at the end.
    fn keeps_status(&self) -> bool {
        self.lower.has_drop_outs || self.looks_ahead() || self.rules.uses.intersects(Uses::REPEATED | Uses::LAST)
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
            previous = (rule.effects.is_empty() && !rules.piles).then_some((&rule.action, label));
            self.begin_block(label);
            self.blame(Site::Move(index as u32));
            self.lower.view.me = me;
            let start = self.code.len();
            self.remember(rule.terms().fold(after.uses, |uses, term| uses | rules.terms[term].uses));
            self.action(rule)?;
            self.keep_last(after);
            // Where the last effect that has a say in the turn has no `if`, the next stage is known before play.
            let last_say = rule.effects.iter().rfind(|effect| effect.writes().contains(Writes::TURN));
            let (is_known, known) =
                (last_say.is_none_or(|effect| next_stage(effect).is_some()), last_say.and_then(next_stage));
            if !is_known {
                let none = self.number(-1);
                self.push(Instruction::Copy { to: after.note, from: none });
            }
            self.effects(&rule.effects, (!is_known).then_some(after.note))?;
            self.complete_move(&rule.action, after);
            let stages: BTreeSet<usize> = rule.all_effects().filter_map(next_stage).filter(|_| !is_known).collect();
            for stage in stages {
                let (b, goto) = (self.number(stage as i64), *continued.entry(stage).or_insert_with(|| self.label()));
                self.push(Instruction::IfEqual { a: after.note, b, when: true, goto });
            }
            let goto = known.map_or(turn_over, |stage| *continued.entry(stage).or_insert_with(|| self.label()));
            self.push(Instruction::Jump { goto });
            self.making_cost += u64::from(self.cost_since(start.min(self.code.len())));
        }
        Some(continued)
    }

    /// Keeps what `before` may read of the position, if terms with these uses mention it.
    fn remember(&mut self, uses: Uses) {
        if uses.contains(Uses::BEFORE) {
            let read: Uses =
                self.rules.terms.iter().filter(|term| term.op == Op::Before).map(|term| term.uses).collect();
            let only_pieces =
                (Uses::BEFORE | Uses::ME | Uses::PIECES | Uses::FROM | Uses::TO | Uses::CHOSEN).contains(read);
            let words =
                if only_pieces { (1 + usize::from(self.piece_sets())) * self.layout.width } else { self.layout.len };
            self.push(Change::CopyWords { to: self.layout.len as Register, from: 0, words: words as u16 });
        }
    }

    fn keep_last(&mut self, after: &AfterMove) {
        match self.layout.last_at {
            _ if !after.uses.contains(Uses::LAST) => {}
            Some(at) => self.push(Instruction::CopySet { to: after.last, from: at as Register }),
            None => self.push(Instruction::Last { to: after.last }),
        }
    }

    /// Counts the move, and empties the parts that it does not have, if anything will read them.
    fn complete_move(&mut self, action: &Action, after: &AfterMove) {
        if let Some(at) = self.layout.moves_at {
            let (moves, one) = (at as Register, self.number(1));
            self.push(Instruction::Add { to: moves, a: moves, b: one });
        }
        let reads_to = after.uses.contains(Uses::TO) || self.rules.uses.contains(Uses::LAST);
        let (registers, view, [from, to]) = (self.registers, self.lower.view, self.named_by(action));
        for (is_read, named, node, cell, set) in [
            (after.uses.contains(Uses::FROM), from, view.from, registers.from, registers.from_set),
            (reads_to, to, view.to, registers.to, registers.to_set),
        ] {
            if is_read && self.rules.set_targets {
                self.copy(set, node);
            } else if is_read && named == Named::Nothing {
                let no_cell = self.no_cell();
                self.push(Instruction::Copy { to: cell, from: no_cell });
            }
        }
    }

    /// A register with the cell that the status is to have as `last` in a stage, just after a move.
    pub(super) fn last_for(&mut self, stage: usize) -> Register {
        if self.rules.stages[stage].keeps_last && !self.rules.set_targets { self.registers.to } else { self.no_cell() }
    }

    /// Does the same for a game in which `last` is a set of the position.
    pub(super) fn store_last_for(&mut self, stage: usize) {
        if let Some(at) = self.layout.last_at {
            let from = if self.rules.stages[stage].keeps_last {
                self.registers.to_set
            } else {
                self.cells(Default::default())
            };
            self.push(Instruction::CopySet { to: at as Register, from });
            self.forget(Sort::Set);
        }
    }

    /// Hands the turn on, or back for a stage. Gives the stage, and the player unless that takes a look at who is out.
    fn hand_turn(&mut self, me: PlayerId, again: Option<usize>) -> (usize, Option<PlayerId>) {
        let (player, stage) = again.map_or(((me + 1) % self.rules.seats, MAIN_STAGE), |stage| (me, stage));
        let (last, is_next_unknown) = (self.last_for(stage), again.is_none() && self.lower.has_drop_outs);
        if is_next_unknown {
            self.push(Change::PassTurn { from: me as u8, last });
        } else if self.lower.has_drop_outs {
            self.push(Change::Turn { player: player as u8, stage: stage as u32, last });
        } else if self.keeps_status() {
            // With nobody out, only `last` is not known before play.
            let (to, status) = ((self.layout.len - 1) as Register, Status::default().with_turn(player, stage));
            let lasts = (0..self.rules.board.span()).map(|cell| Some(Cell::new(cell))).chain([None]);
            let store = if last == self.no_cell() {
                Instruction::Copy { to, from: self.constant(&[status.0]) }
            } else {
                Instruction::Entry {
                    to,
                    index: last,
                    entries: lasts.map(|last| status.with_last(last).0 as i64).collect(),
                }
            };
            self.push(store);
        }
        self.store_last_for(stage);
        self.forget(Sort::Number);
        self.status = self.status_of(player, stage);
        (stage, (!is_next_unknown).then_some(player))
    }

    /// Hands the turn on, or back for a stage whose moves are on offer already, and tries the end rules.
    fn end_move(&mut self, me: PlayerId, again: Option<usize>, after: &AfterMove) -> Option<()> {
        let ((stage, player), [from, to, last]) = (self.hand_turn(me, again), after.parts);
        self.lower.view = Viewpoint { me, from, to, last, ..self.lower.view };
        if after.has_to_set {
            self.learn(to, self.registers.to_set);
        }
        self.judge(stage)?;
        self.end_rules(&after.shortcuts, stage, |emitter| match player {
            None => emitter.push(Instruction::Dispatch),
            Some(player) if stage == MAIN_STAGE => emitter.push(Instruction::Jump { goto: emitter.offering[player] }),
            Some(_) => emitter.choose(),
        })
    }
}

/// The stage in which an effect has the player move again.
fn next_stage(effect: &Effect) -> Option<usize> {
    if let Effect::Continue(stage) = effect { Some(*stage) } else { (*effect == Effect::Again).then_some(MAIN_STAGE) }
}
