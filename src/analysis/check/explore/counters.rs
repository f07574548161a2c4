//! Numbers that can grow for ever without changing what can happen next.

use foldhash::HashSet;

use crate::engine::game::Game;
use crate::model::position::Position;
use crate::model::typed::{Effect, Op, Rules, TermId, Terms, Type, Verdict};

/// From `first` on, the rules cannot tell a count of `moves` from the one `period` later.
#[derive(Clone, Copy)]
struct Horizon {
    at: usize,
    first: u64,
    period: u64,
}

pub(super) struct Counters {
    horizon: Option<Horizon>,
    /// The words of vars that are only added to, and at most decide who wins once the game is over.
    accumulators: Vec<usize>,
}

impl Counters {
    pub(super) fn of(game: &Game) -> Self {
        let rules = &*game.rules;
        let words = |var| (0..rules.seats).map(move |player| game.layout.var_at(var, player));
        Self {
            horizon: game.layout.moves_at.and_then(|at| horizon(rules, at)),
            accumulators: accumulators(rules).into_iter().flat_map(words).collect(),
        }
    }

    /// Winds `moves` back to the lowest count that plays the same, and says whether that changed it.
    #[inline]
    pub(super) fn fold_moves(&self, position: &mut Position) -> bool {
        let beyond = self.horizon.filter(|horizon| position[horizon.at] >= horizon.first + horizon.period);
        beyond
            .inspect(|Horizon { at, first, period }| position[*at] = first + (position[*at] - first) % period)
            .is_some()
    }

    /// Leaves only what decides the course of the game.
    pub(super) fn strip(&self, position: &mut Position) {
        self.fold_moves(position);
        self.accumulators.iter().for_each(|at| position[*at] = 0);
    }

    pub(super) fn has_accumulators(&self) -> bool {
        !self.accumulators.is_empty()
    }

    pub(super) fn accumulators_differ(&self, a: &Position, b: &Position) -> bool {
        self.accumulators.iter().any(|at| a[*at] != b[*at])
    }
}

/// There is one if `moves` is only compared with constants, or divided by them for the remainder.
fn horizon(rules: &Rules, at: usize) -> Option<Horizon> {
    const FARTHEST: u64 = 1 << 32;
    let terms = &rules.terms;
    let is_moves = |id: &TermId| terms[*id].op == Op::Moves;
    let constant = |id: TermId| match &terms[id].op {
        Op::Constant(value) => value.as_number().map(|number| number.max(0) as u64).filter(|number| *number < FARTHEST),
        _ => None,
    };
    let mut roots: Vec<TermId> = rules.terms_in_play().collect();
    // What is only said changes nothing.
    let sayings = rules.moves.iter().flat_map(|rule| rule.all_effects()).filter(|it| matches!(it, Effect::Say(_)));
    for said in sayings.flat_map(Effect::terms).filter(is_moves) {
        roots.iter().position(|root| *root == said).map(|at| roots.swap_remove(at));
    }
    if roots.iter().any(is_moves) {
        return None;
    }
    let mut horizon = Horizon { at, first: 0, period: 1 };
    for term in beneath(terms, roots).into_iter().map(|id| &terms[id]) {
        match (&term.op, term.args.iter().position(is_moves)) {
            (_, None) => {}
            (Op::Less | Op::Equal, Some(side)) => horizon.first = horizon.first.max(constant(term.args[1 - side])? + 1),
            (Op::Remainder, Some(0)) => {
                let divisor = constant(term.args[1])?.max(1);
                horizon.period *= if horizon.period.is_multiple_of(divisor) { 1 } else { divisor };
            }
            _ => return None,
        }
        if horizon.period > FARTHEST {
            return None;
        }
    }
    Some(horizon)
}

fn accumulators(rules: &Rules) -> Vec<usize> {
    let terms = &rules.terms;
    let (mut deciding, mut read) = (Vec::new(), HashSet::default());
    for rule in &rules.moves {
        deciding
            .extend(rule.action.terms().into_iter().chain(rule.when.iter().map(|(when, _)| *when)).chain(rule.weight));
        for effect in rule.all_effects().filter(|effect| !matches!(effect, Effect::Say(_))) {
            let Effect::Set { var, player, value } = effect else {
                deciding.extend(effect.terms());
                continue;
            };
            let is_own = |id: &TermId| terms[*id].op == Op::Var(*var) && terms[*id].args.first() == player.as_ref();
            deciding.extend(player);
            match (&terms[*value].op, &*terms[*value].args) {
                (Op::Add | Op::Subtract, [own, amount]) | (Op::Add, [amount, own]) if is_own(own) => {
                    deciding.push(*amount);
                }
                _ => {
                    read.insert(*var);
                    deciding.push(*value);
                }
            }
        }
    }
    deciding.extend(rules.leaves.iter().map(|leave| leave.demand.term()));
    for ending in &rules.endings {
        deciding.push(ending.condition);
        if let Verdict::Wins(player) = ending.verdict {
            deciding.push(player);
        }
    }
    read.extend(beneath(terms, deciding).into_iter().filter_map(|id| match terms[id].op {
        Op::Var(var) => Some(var),
        _ => None,
    }));
    (0..rules.vars.len()).filter(|var| rules.vars[*var].ty == Type::Number && !read.contains(var)).collect()
}

/// These terms and all their parts, each once.
fn beneath(terms: &Terms, mut waiting: Vec<TermId>) -> Vec<TermId> {
    let (mut found, mut seen) = (Vec::new(), HashSet::default());
    while let Some(id) = waiting.pop() {
        if seen.insert(id) {
            found.push(id);
            waiting.extend(&terms[id].args);
        }
    }
    found
}
