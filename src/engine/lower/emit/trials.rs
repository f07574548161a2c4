//! Rejection sampling for playouts under `must leave`: draws a move, makes it, and takes it back if it breaks a rule.
//!
//! It runs the code that the engine's search of a turn does, and a register tells that code not to report. A drawn move
//! that goes on to a stage is left to that search.

use super::Emitter;
use crate::engine::lower::graph::Sort;
use crate::engine::plan::{Change, Drawing, Instruction, Label, Report, Test};
use crate::model::position::{Duplicates, Status};
use crate::model::typed::{Demand, Effect, MAIN_STAGE, PlayerId, Priority, Uses};

/// The parts of one player's code.
#[derive(Clone, Copy)]
pub(super) struct Trials {
    begin: Label,
    draw: Label,
    refuse: Label,
    give_up: Label,
    /// Where the search of the turn is asked for the moves.
    search: Label,
    stuck: Label,
}

impl Emitter<'_> {
    /// Writes the way in, just before a player's main moves are searched for, if the rules suit.
    pub(super) fn prefer_trials(&mut self, me: PlayerId, stuck: Label) {
        let (rules, ordinary) = (self.rules, self.rules_of(MAIN_STAGE, Priority::Ordinary));
        let ends_turn = |rule: &usize| !rules.moves[*rule].all_effects().any(|it| matches!(it, Effect::Continue(_)));
        if self.duplicates == Duplicates::Merge
            && rules.leaves.iter().all(|leave| matches!(leave.demand, Demand::Holds(_)))
            && ordinary.len() == rules.stages[MAIN_STAGE].rules.len()
            && ordinary.iter().any(ends_turn)
        {
            let [begin, draw, refuse, give_up, search] = [(); 5].map(|()| self.label());
            self.lookahead.drawing = self.lookahead.drawing.or_else(|| Some(self.lasting(Sort::Number)));
            self.trials.insert(me, Trials { begin, draw, refuse, give_up, search, stuck });
            self.push(Instruction::If { test: Test::Stops, when: false, goto: begin });
            self.place(search);
        }
    }

    /// Goes to a label if the move being made has been drawn for a trial.
    pub(super) fn if_drawn(&mut self, goto: Label) {
        if let Some(a) = self.lookahead.drawing {
            let b = self.number(Drawing::Trying as i64);
            self.push(Instruction::IfEqual { a, b, when: true, goto });
        }
    }

    pub(super) fn give_up_if_drawn(&mut self, me: PlayerId) {
        self.trials.get(&me).copied().into_iter().for_each(|trials| self.if_drawn(trials.give_up));
    }

    /// Ends the code that asks the rules about a turn, which has gone to `breaks` if one fails. `made` is to follow.
    pub(super) fn report_verdict(&mut self, stays: Instruction, breaks: Label, made: Label) {
        let (me, accept) = (self.lower.view.me, self.label());
        let trials = self.trials.get(&me).copied();
        self.if_drawn(accept);
        self.push(stays);
        self.push(Instruction::Jump { goto: made });
        self.place(breaks);
        trials.into_iter().for_each(|trials| self.if_drawn(trials.refuse));
        self.push(Instruction::Report(Report::Breaks));
        if trials.is_some() {
            self.place(accept);
            self.set_drawing(Drawing::Nothing);
            let status = self.constant(&[Status::default().with_turn(me, MAIN_STAGE).0]);
            self.push(Instruction::Accept { status });
        }
    }

    /// Writes the rest, given the code that lists the player's main moves, which ends in [`Self::draw_if_wanted`].
    pub(super) fn write_trials(&mut self, me: PlayerId, listing: Option<Label>) {
        let Some(Trials { begin, draw, refuse, give_up, search, stuck }) = self.trials.get(&me).copied() else {
            return;
        };
        let (words, records) = (self.layout.len as u16, self.rules.uses.contains(Uses::REPEATED));
        let (saved, none) = (self.lasting_words(self.layout.len), self.label());
        let restore = Change::CopyWords { to: 0, from: saved, words };
        let leave = |emitter: &mut Self, drawing: Drawing, goto: Label| {
            records.then(|| emitter.push(Change::Unrecord));
            emitter.set_drawing(drawing);
            emitter.push(Instruction::Jump { goto });
        };
        self.begin_block(begin);
        records.then(|| self.push(Instruction::Record));
        self.push(Change::CopyWords { to: saved, from: 0, words });
        self.set_drawing(Drawing::Trying);
        self.push(Instruction::Jump { goto: listing.unwrap_or(none) });

        self.place(refuse);
        self.push(restore.clone());
        self.push(Change::Withdraw);
        self.place(draw);
        self.push(Instruction::IfOffers { when: false, goto: none });
        let cost = self.lookahead.trial_cost + self.lookahead.listing_cost;
        self.push(Instruction::Draw { cost: cost.try_into().unwrap_or(u32::MAX) });
        self.place(none);
        leave(self, Drawing::Nothing, stuck);

        self.place(give_up);
        self.push(restore);
        self.push(Change::ClearOffers);
        leave(self, Drawing::Unjudged, search);
    }

    pub(super) fn draw_if_wanted(&mut self, me: PlayerId) {
        self.trials.get(&me).copied().into_iter().for_each(|trials| self.if_drawn(trials.draw));
    }

    fn set_drawing(&mut self, drawing: Drawing) {
        let (to, from) = (self.lookahead.drawing.unwrap_or(self.spare), self.number(drawing as i64));
        self.push(Instruction::Copy { to, from });
    }
}
