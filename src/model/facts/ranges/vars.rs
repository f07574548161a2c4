//! The numbers that vars can hold: the least fixed point of what the effects store in them, with widening.

use super::{Interval, Ranges, Supply};
use crate::model::position::{Layout, Position};
use crate::model::typed::{Action, Effect, Rules, Type};

/// A bound that still moves after so many rounds is given up, and after twice as many all are.
const PATIENCE: usize = 8;

/// For each var, its range in all the play from `start`. It is unlimited for those that are not numbers.
pub(crate) fn var_ranges(rules: &Rules, supply: &Supply, layout: &Layout, start: &Position) -> Vec<Interval> {
    let at_start = |var: usize| {
        let numbers = start[layout.var_words(var)].iter().map(|word| Interval::only(*word as i64));
        numbers.reduce(Interval::hull).filter(|_| rules.vars[var].ty == Type::Number).unwrap_or(Interval::ANY)
    };
    let mut known: Vec<Interval> = (0..rules.vars.len()).map(at_start).collect();
    for round in 0..2 * PATIENCE {
        let mut next = known.clone();
        for (rule, me) in rules.moves.iter().flat_map(|rule| (0..rules.seats).map(move |me| (rule, me))) {
            let ranges = |chosen| Ranges::new(rules, supply, me).assuming(&known, chosen);
            let mut ranges = ranges(chosen(&rule.action, ranges(None)));
            for effect in rule.all_effects() {
                if let Effect::Set { var, value, .. } = *effect
                    && rules.vars[var].ty == Type::Number
                {
                    next[var] = next[var].hull(ranges.interval(value));
                }
            }
        }
        if next == known {
            return known;
        }
        for (now, before) in next.iter_mut().zip(&known).filter(|_| round >= PATIENCE) {
            now.least = if now.least < before.least { i64::MIN } else { now.least };
            now.greatest = if now.greatest > before.greatest { i64::MAX } else { now.greatest };
        }
        known = next;
    }
    vec![Interval::ANY; rules.vars.len()]
}

fn chosen(action: &Action, mut ranges: Ranges) -> Option<Interval> {
    let Action::ChooseNumber(spans) = action else { return None };
    spans.iter().map(|(first, last)| ranges.interval(*first).hull(ranges.interval(*last))).reduce(Interval::hull)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::game::Game;
    use crate::model::plain::set_up;

    #[test]
    fn ranges_follow_what_is_stored() {
        let game = Game::of_text(
            "game \"Vars\"\nplayers X, O\nboard grid(2, 2)
            var die = 0\nvar copy = 3\nvar fuse = 2\nvar total = 0\nvar spot = {}
            choose 1..6 then set copy = die, set die = chosen, set fuse = max(0, fuse - 1), add 1 to total, set spot = all",
        );
        let (supply, start) =
            (Supply::of(&game.rules, &game.layout).unwrap(), set_up(&game.rules, &game.layout).unwrap());
        let found = var_ranges(&game.rules, &supply, &game.layout, &start);
        let bounds: Vec<_> = found.iter().map(|range| (range.least, range.greatest)).collect();
        assert_eq!(bounds[..3], [(0, 6), (0, 6), (0, 2)]);
        assert_eq!((bounds[3].1, found[4]), (i64::MAX, Interval::ANY));
    }
}
