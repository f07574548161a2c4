//! The other values that a game's options can take.

use crate::diagnostic::{Diagnostic, abridged};
use crate::game::Game;
use crate::resolve::Setting;
use crate::typed::{GameOption, Literal, Rules};

fn setting(option: &GameOption, value: Literal) -> Setting {
    Setting { name: option.name.clone(), value, place: None }
}

/// The options that are not at their defaults, with one of them given another value.
fn changing(rules: &Rules, changed: &GameOption, value: Literal) -> Vec<Setting> {
    let kept = rules.options.iter().filter(|option| option.name != changed.name && option.value != option.default);
    kept.map(|option| setting(option, option.value)).chain([setting(changed, value)]).collect()
}

fn limits_of(option: &GameOption) -> Vec<Literal> {
    let mut limits = match (option.value, option.bounds) {
        (Literal::Truth(truth), _) => vec![Literal::Truth(!truth)],
        (_, Some((lowest, highest))) => vec![Literal::Number(lowest), Literal::Number(highest)],
        (_, None) => Vec::new(),
    };
    limits.retain(|value| *value != option.value);
    limits.dedup();
    limits
}

/// Each option in turn at its lowest and highest value, or at the other truth value.
pub(super) fn extremes(rules: &Rules) -> impl Iterator<Item = Vec<Setting>> {
    let options = rules.options.iter();
    options.flat_map(move |option| limits_of(option).into_iter().map(move |value| changing(rules, option, value)))
}

/// The extremes, then every other combination if there are at most so many; and whether there are.
pub(super) fn others(rules: &Rules, most: usize) -> (Vec<Vec<Setting>>, bool) {
    let mut others: Vec<_> = extremes(rules).take(most).collect();
    let mut combinations: Vec<Vec<Setting>> = vec![Vec::new()];
    for option in &rules.options {
        let values: Vec<Literal> = match (option.value, option.bounds) {
            (Literal::Truth(_), _) => [false, true].map(Literal::Truth).into(),
            (_, Some((lowest, highest))) => (lowest..=highest).take(most + 1).map(Literal::Number).collect(),
            (_, None) => return (others, false),
        };
        if combinations.len() * values.len() > most {
            return (others, false);
        }
        let longer = |settings: &Vec<Setting>| {
            values.iter().map(|value| [&settings[..], &[setting(option, *value)]].concat()).collect::<Vec<_>>()
        };
        combinations = combinations.iter().flat_map(longer).collect();
    }
    let is_tried = |settings: &Vec<Setting>| {
        let mut changed = rules.options.iter().zip(settings).filter(|(option, given)| option.value != given.value);
        let first = changed.next();
        changed.next().is_none() && first.is_none_or(|(option, given)| limits_of(option).contains(&given.value))
    };
    combinations.retain(|settings| !is_tried(settings));
    others.append(&mut combinations);
    (others, true)
}

/// About what it costs to compile a game once more, in the units of a `Meter`.
pub(super) fn compiling_work(game: &Game) -> u64 {
    game.program.files.iter().map(|(source, _)| 200_000 + 100 * source.text.len() as u64).sum()
}

/// Says in a diagnostic which settings it needs.
pub(super) fn found_with(mut diagnostic: Diagnostic, settings: &[Setting]) -> Diagnostic {
    if !settings.is_empty() {
        let each: Vec<_> = settings.iter().map(|it| format!("`{} = {}`", abridged(&it.name), it.value)).collect();
        diagnostic.message = format!("with {}, {}", each.join(" and "), diagnostic.message);
    }
    diagnostic
}
