//! Goes through the effects and terms of the rules.

use foldhash::HashSet;

use crate::model::typed::{Effect, MoveRule, Rules, TermId, Terms, Verdict};

/// These effects, and those that stand under their conditions.
pub(super) fn effects(outermost: &[Effect]) -> impl Iterator<Item = &Effect> {
    let mut waiting: Vec<&Effect> = outermost.iter().collect();
    std::iter::from_fn(move || {
        let effect = waiting.pop()?;
        if let Effect::If(_, inner) = effect {
            waiting.extend(inner);
        }
        Some(effect)
    })
}

/// The terms that decide what one effect does to the position.
pub(super) fn effect_terms(effect: &Effect) -> Vec<TermId> {
    if matches!(effect, Effect::Say(_)) { Vec::new() } else { effect.terms() }
}

/// The terms that decide which moves a rule offers.
pub(super) fn offer_terms(rule: &MoveRule) -> Vec<TermId> {
    let mut terms = rule.action.terms();
    terms.extend(rule.when.iter().map(|(when, _)| *when).chain(rule.weight));
    terms
}

/// The outermost terms of all that decides play.
pub(super) fn roots(rules: &Rules) -> Vec<TermId> {
    let mut roots = Vec::new();
    for rule in &rules.moves {
        roots.extend(offer_terms(rule).into_iter().chain(effects(&rule.effects).flat_map(effect_terms)));
    }
    for ending in &rules.endings {
        roots.push(ending.condition);
        if let Verdict::Wins(term) | Verdict::Highest(term) | Verdict::Lowest(term) = ending.verdict {
            roots.push(term);
        }
    }
    roots
}

/// These terms and all their parts, each once.
pub(super) fn beneath(terms: &Terms, mut waiting: Vec<TermId>) -> Vec<TermId> {
    let (mut found, mut seen) = (Vec::new(), HashSet::default());
    while let Some(id) = waiting.pop() {
        if seen.insert(id) {
            found.push(id);
            waiting.extend(&terms[id].args);
        }
    }
    found
}
