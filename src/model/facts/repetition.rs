//! What `repeated` can do to a game.
//!
//! It is told against the *first-visit game*, in which every position is taken to stand for the first
//! time. That game has no history, so a search can share what it finds among all the ways to a position.

use std::sync::Arc;

use foldhash::HashSet;

use super::ranges::{Ranges, Supply};
use crate::model::bits::CellSet;
use crate::model::plain::{arrive, set_up};
use crate::model::position::Layout;
use crate::model::typed::{Effect, Ending, MAIN_STAGE, Op, Rules, TermId, Trigger, Uses, Value, Verdict};

/// How the game can differ from the first-visit game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Consequence {
    /// Not at all: no rule asks, or no position can stand twice.
    #[default]
    Nothing,
    /// It can end in a draw where that goes on or is won. So nobody wins more often, or sooner.
    Draws,
    Anything,
}

/// Why a quickest win of the first-visit game holds: it passes no position twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leeway {
    /// No repetition draws before a position stands for this time.
    pub(crate) draws_at: i64,
    /// Whether the move that wins, or puts a player out, may itself come back to a position and be drawn for it.
    pub(crate) last_move_counts: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Repetition {
    pub(crate) consequence: Consequence,
    /// The distinct numbers that `repeated` asks about, from the least. `None` is one that play decides.
    pub(crate) counts: Vec<Option<i64>>,
    /// No rule can tell a position that has stood so often from one that has stood more often.
    pub(crate) largest_count: i64,
    /// The distinct lists of vars that are left aside, the empty one too.
    pub(crate) asides: Vec<Arc<[usize]>>,
    /// Whether a `must leave` asks, so that the legal moves depend on the game so far.
    pub(crate) limits_moves: bool,
    /// Whether a position is gone for good once a hand has changed.
    pub(crate) hands_only_shrink: bool,
    /// Only where it draws, and neither `moves` nor a var left aside can make it pay to come back to a position.
    pub(crate) leeway: Option<Leeway>,
}

impl Repetition {
    pub(crate) fn of(rules: &Arc<Rules>, layout: &Layout) -> Self {
        let mut found = Self::default();
        let asked = occurrences(rules);
        // A game that cannot be set up is never played.
        let Some(supply) = (!asked.is_empty()).then(|| Supply::of(rules, layout)).flatten() else { return found };
        let mut least_count = i64::MAX;
        for me in 0..rules.seats {
            let mut ranges = Ranges::new(rules, &supply, me);
            for (count, _) in &asked {
                let interval = (rules.terms[*count].locals == 0).then(|| ranges.interval(*count));
                least_count = least_count.min(interval.map_or(i64::MIN, |it| it.least));
                found.largest_count = found.largest_count.max(interval.map_or(i64::MAX, |it| it.greatest));
                found.counts.push(rules.terms.value_for(*count, me).and_then(Value::as_number));
            }
        }
        found.counts.sort_unstable_by_key(|count| count.unwrap_or(i64::MAX));
        found.counts.dedup();
        found.asides = asked.into_iter().map(|(_, aside)| aside).collect();
        found.asides.sort_unstable();
        found.asides.dedup();
        found.limits_moves = rules.leaves.iter().any(|leave| mentions(rules, leave.demand.term()));
        found.hands_only_shrink = !supply.hands_can_grow;
        found.consequence = if !supply.may_go_round || found.largest_count <= 1 {
            Consequence::Nothing
        } else if !found.limits_moves && rules.endings.iter().all(|ending| only_draws(rules, ending)) {
            Consequence::Draws
        } else {
            Consequence::Anything
        };
        let compares_all = found.asides.iter().all(|aside| aside.is_empty());
        found.leeway = (found.consequence == Consequence::Draws && compares_all && delay_never_pays(rules))
            .then(|| Leeway { draws_at: least_count, last_move_counts: last_move_counts(rules, layout) });
        found
    }
}

fn mentions(rules: &Rules, term: TermId) -> bool {
    rules.terms[term].uses.contains(Uses::REPEATED)
}

/// The count and the vars left aside of each `repeated` in the rules.
fn occurrences(rules: &Rules) -> Vec<(TermId, Arc<[usize]>)> {
    let (mut waiting, mut seen, mut found) = (Vec::from_iter(rules.terms_in_play()), HashSet::default(), Vec::new());
    while let Some(id) = waiting.pop() {
        let term = &rules.terms[id];
        if mentions(rules, id) && seen.insert(id) {
            waiting.extend(&term.args);
            if let Op::Repeated(aside) = &term.op {
                found.push((term.args[0], Arc::clone(aside)));
            }
        }
    }
    found
}

/// Whether all that a repetition can do through this ending is to draw the game.
fn only_draws(rules: &Rules, ending: &Ending) -> bool {
    if ending.verdict != Verdict::Draw {
        return !ending.terms().any(|term| mentions(rules, term));
    }
    // Each part must be one that a repetition can make hold, but never make fail.
    let (mut waiting, mut seen) = (vec![ending.condition], HashSet::default());
    while let Some(id) = waiting.pop() {
        let term = &rules.terms[id];
        if !mentions(rules, id) || !seen.insert(id) {
            continue;
        }
        let is_steered = matches!(term.op, Op::If | Op::Bind(_) | Op::Repeated(_)) && !mentions(rules, term.args[0]);
        if !is_steered && !matches!(term.op, Op::And | Op::Or | Op::ByPlayer) {
            return false;
        }
        waiting.extend(&term.args);
    }
    true
}

/// Whether `moves` serves only to draw a game that has grown too long.
fn delay_never_pays(rules: &Rules) -> bool {
    let terms = &rules.terms;
    let is_moves = |id: TermId| terms[id].op == Op::Moves;
    let is_constant = |id: TermId| matches!(terms[id].op, Op::Constant(_));
    let is_limit = |id: TermId| match *terms[id].args {
        [a, b] if terms[id].op == Op::Equal => is_moves(a) && is_constant(b) || is_constant(a) && is_moves(b),
        [limit, count] => terms[id].op == Op::Less && is_constant(limit) && is_moves(count),
        [less] if terms[id].op == Op::Not && terms[less].op == Op::Less => {
            is_moves(terms[less].args[0]) && is_constant(terms[less].args[1])
        }
        _ => false,
    };
    let limits = rules.endings.iter().filter(|ending| {
        ending.trigger == Trigger::AfterMove && ending.verdict == Verdict::Draw && is_limit(ending.condition)
    });
    rules.terms_in_play().filter(|term| terms[*term].uses.contains(Uses::MOVES)).count() == limits.count()
}

/// An ending that is tried after `repeated` cannot hold in a position that play has passed through,
/// provided that the position alone decides it.
fn last_move_counts(rules: &Arc<Rules>, layout: &Layout) -> bool {
    let after_move = rules.endings.iter().filter(|ending| ending.trigger == Trigger::AfterMove);
    let later = after_move.skip_while(|ending| !mentions(rules, ending.condition));
    let deciding: Vec<&Ending> = later.filter(|ending| ending.verdict != Verdict::Draw).collect();
    if deciding.is_empty() {
        return false;
    }
    let of_the_move = Uses::FROM | Uses::TO | Uses::LAST | Uses::CHOSEN | Uses::BEFORE;
    let reads_the_move = |ending: &&Ending| ending.terms().any(|term| rules.terms[term].uses.intersects(of_the_move));
    let goes_again = |effect: &Effect| matches!(effect, Effect::Again | Effect::Continue(MAIN_STAGE));
    let hides_the_mover = rules.seats > 2 || rules.moves.iter().any(|rule| rule.all_effects().any(goes_again));
    // No ending is tried on the position that play begins in.
    let begins_ended = || {
        let tried = set_up(rules, layout).and_then(|start| arrive(rules, &start, CellSet::EMPTY, true));
        !tried.is_ok_and(|(_, applied)| applied.iter().all(|ending| rules.endings[*ending].verdict == Verdict::Pass))
    };
    deciding.iter().any(reads_the_move) || hides_the_mover || begins_ended()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::game::Game;

    fn of(base: &str, rules: &str) -> Repetition {
        let game = Game::of_text(&format!("game \"Variant\" extends \"{base}\"\n{rules}"));
        Repetition::of(&game.rules, &game.layout)
    }

    #[test]
    fn only_a_draw_that_a_repetition_cannot_prevent_is_harmless() {
        for (rule, consequence, has_leeway) in [
            ("draw when repeated(2) and some mine & b2", Consequence::Draws, true),
            ("draw when repeated(3)\ndraw when moves >= 40", Consequence::Draws, true),
            ("draw when repeated(3)\nX wins when moves = 40", Consequence::Draws, false),
            ("draw when repeated(9 - moves)", Consequence::Draws, false),
            ("draw when some mine & b2 and not repeated(2)", Consequence::Anything, false),
            ("lose when repeated(3)", Consequence::Anything, false),
            ("lose when repeated(1)", Consequence::Nothing, false),
        ] {
            let found = of("two-part", &format!("stalemate: {rule}"));
            assert_eq!((found.consequence, found.leeway.is_some()), (consequence, has_leeway), "{rule}");
        }
        assert_eq!(of("tic-tac-toe", "lose when repeated(2)").consequence, Consequence::Nothing);
    }
}
