//! Whether solving may ignore `repeated`.

use crate::model::typed::{Op, Rules, TermId, Uses, Value, Verdict};

/// Whether all that a repetition can do is to draw the game, as endless play does anyway.
pub(super) fn only_draws(rules: &Rules) -> bool {
    let mentions = |term: TermId| rules.terms[term].uses.contains(Uses::REPEATED);
    rules.endings.iter().all(|ending| match ending.verdict {
        Verdict::Draw => only_helps(rules, ending.condition),
        Verdict::Wins(term) | Verdict::Highest(term) | Verdict::Lowest(term) if mentions(term) => false,
        _ => !mentions(ending.condition),
    })
}

/// Whether a repetition can make a condition hold, but never make it fail.
fn only_helps(rules: &Rules, condition: TermId) -> bool {
    let term = &rules.terms[condition];
    let helps = |part: &TermId| crate::language::deep(|| only_helps(rules, *part));
    let is_free = |part: TermId| !rules.terms[part].uses.contains(Uses::REPEATED);
    match term.op {
        _ if is_free(condition) => true,
        // `repeated(1)` holds with no repetition at all.
        Op::Repeated(_) => {
            (0..rules.seats).all(|me| !matches!(rules.terms.value_for(term.args[0], me), Some(Value::Number(..2))))
        }
        Op::And | Op::Or | Op::ByPlayer => term.args.iter().all(helps),
        Op::If | Op::Bind(_) => is_free(term.args[0]) && term.args[1..].iter().all(helps),
        _ => false,
    }
}
