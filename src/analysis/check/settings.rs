//! The other values that a game's options can take.

use std::iter::repeat;

use foldhash::{HashMap, HashSet};

use crate::engine::game::Game;
use crate::language::diagnostic::Diagnostic;
use crate::language::syntax::tree::StatementKind;
use crate::language::text::Location;
use crate::language::wording::abridged;
use crate::model::resolve::Setting;
use crate::model::typed::{GameOption, Literal, Rules};
use crate::play::session::{changed_settings, overridden};

fn setting(option: &GameOption, value: Literal) -> Setting {
    Setting { name: option.name.clone(), value, location: None }
}

/// The options that are not at their defaults, with one of them given another value.
fn changing(rules: &Rules, changed: &GameOption, value: Literal) -> Vec<Setting> {
    overridden(&changed_settings(rules), &[setting(changed, value)])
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

/// Every combination of these options but the present one and the extremes, unless there are too many.
pub(super) fn combinations(options: &[&GameOption], most: usize) -> Option<Vec<Vec<Setting>>> {
    let mut combinations: Vec<Vec<Setting>> = vec![Vec::new()];
    for option in options {
        let values: Vec<Literal> = match option.value {
            Literal::Truth(_) => [false, true].map(Literal::Truth).into(),
            Literal::Number(_) => (option.bounds?.0..=option.bounds?.1).take(most + 1).map(Literal::Number).collect(),
        };
        if combinations.len() * values.len() > most {
            return None;
        }
        let longer = |settings: &Vec<Setting>| {
            values.iter().map(|value| [&settings[..], &[setting(option, *value)]].concat()).collect::<Vec<_>>()
        };
        combinations = combinations.iter().flat_map(longer).collect();
    }
    let is_tried = |settings: &Vec<Setting>| {
        let mut changed = options.iter().zip(settings).filter(|(option, given)| option.value != given.value);
        let first = changed.next();
        changed.next().is_none() && first.is_none_or(|(option, given)| limits_of(option).contains(&given.value))
    };
    combinations.retain(|settings| !is_tried(settings));
    Some(combinations)
}

/// The options that these rules may mention, or the statements other than endings, through any `let`.
pub(super) fn bearing_on<'a>(game: &'a Game, rules: impl Iterator<Item = &'a Location>) -> Vec<&'a GameOption> {
    let (mut texts, mut lets) = (rules.map(Location::text).collect::<Vec<_>>(), HashMap::<&str, Vec<&str>>::default());
    for (source, statement) in game.program.files.iter().flat_map(|(it, file)| repeat(it).zip(&file.statements)) {
        let text = &source.text[statement.span.start..statement.span.end];
        match &statement.kind {
            StatementKind::Let(named) => {
                lets.entry(words(&named.name.text).next().unwrap_or_default()).or_default().push(text)
            }
            StatementKind::Ending(_) | StatementKind::Test(_) | StatementKind::Option { .. } => {}
            StatementKind::Game { .. } | StatementKind::About(_) | StatementKind::Picture(_) => {}
            _ => texts.push(text),
        }
    }
    let mut mentioned = HashSet::default();
    while let Some(text) = texts.pop() {
        for word in words(text) {
            texts.extend(lets.remove(word).unwrap_or_default());
            mentioned.insert(word);
        }
    }
    game.rules.options.iter().filter(|option| words(&option.name).all(|word| mentioned.contains(word))).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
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
