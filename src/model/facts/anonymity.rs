//! Whether the rules can tell one player from another.

use foldhash::HashSet;

use crate::model::typed::{Op, Rules, Type, Uses};

impl Rules {
    /// Whether play knows the players only by whose turn it is. The set-up may still favour one.
    pub(crate) fn are_anonymous(&self) -> bool {
        let (mut waiting, mut seen): (Vec<_>, HashSet<_>) = (self.terms_in_play().collect(), HashSet::default());
        while let Some(id) = waiting.pop() {
            let term = &self.terms[id];
            let is_relative = matches!(term.op, Op::Me | Op::Next | Op::Previous | Op::Theirs | Op::Flanked);
            // Any other term that is a player, or asks who moves, may name one or look up what is special to one.
            if !is_relative && (term.op.reads().contains(Uses::ME) || term.ty == Type::Player && term.args.is_empty()) {
                return false;
            }
            waiting.extend(term.args.iter().filter(|arg| seen.insert(**arg)));
        }
        self.vars.iter().all(|var| var.ty != Type::Player)
    }
}
