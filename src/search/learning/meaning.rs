//! A number for what a game's rules mean. Names, comments, layout, drawings and tests do not change it.
//!
//! Two games that share one by accident would only share what was learnt, on which no proof rests.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use foldhash::HashMap;

use crate::model::typed::{Action, Effect, Rules, TermId};

pub(super) fn of(rules: &Rules) -> u64 {
    let mut reader = Reader { rules, digests: HashMap::default(), hasher: DefaultHasher::new() };
    let board = &rules.board;
    reader.take((board.shape as u8, board.width, board.height, board.all, &board.tracks, &rules.values));
    reader.take((rules.seats, rules.players.len(), rules.piles));
    rules.players.iter().for_each(|player| reader.take(player.facing as u8));
    rules.kinds.iter().for_each(|kind| reader.take((kind.shared, kind.worth, &kind.hands)));
    for var in &rules.vars {
        reader.take((var.ty, var.each));
        reader.term(var.initial);
    }
    for start in &rules.starts {
        reader.take((start.player, start.kind));
        start.count.into_iter().chain([start.cells]).for_each(|term| reader.term(term));
    }
    rules.stages.iter().for_each(|stage| reader.take((&stage.rules, stage.keeps_last)));
    for rule in &rules.moves {
        reader.take((rule.priority as u8, discriminant(&rule.action), rule.when.is_some(), rule.weight.is_some()));
        if let Action::ChooseWord(words) = &rule.action {
            reader.take(words);
        }
        rule.all_effects().for_each(|effect| reader.effect(effect));
    }
    rules.leaves.iter().for_each(|leave| reader.take(discriminant(&leave.demand)));
    rules.endings.iter().for_each(|ending| reader.take((ending.trigger as u8, discriminant(&ending.verdict))));
    rules.terms_in_play().for_each(|term| reader.term(term));
    reader.hasher.finish()
}

struct Reader<'a> {
    rules: &'a Rules,
    /// A term's own number depends on what else the file has, so it stands for a digest of what it does.
    digests: HashMap<TermId, u64>,
    hasher: DefaultHasher,
}

impl Reader<'_> {
    fn take(&mut self, part: impl Hash) {
        part.hash(&mut self.hasher);
    }

    fn effect(&mut self, effect: &Effect) {
        let detail = match effect {
            Effect::Set { var: index, .. } | Effect::Continue(index) => *index,
            Effect::If(_, inner) => inner.len(),
            _ => 0,
        };
        self.take((discriminant(effect), detail));
    }

    fn term(&mut self, outermost: TermId) {
        let mut waiting = vec![outermost];
        while let Some(&id) = waiting.last() {
            let (term, before) = (&self.rules.terms[id], waiting.len());
            waiting.extend(term.args.iter().filter(|arg| !self.digests.contains_key(arg)));
            if waiting.len() == before {
                waiting.pop();
                let mut hasher = DefaultHasher::new();
                term.op.hash(&mut hasher);
                term.args.iter().for_each(|arg| hasher.write_u64(self.digests[arg]));
                self.digests.insert(id, hasher.finish());
            }
        }
        self.take(self.digests[&outermost]);
    }
}
