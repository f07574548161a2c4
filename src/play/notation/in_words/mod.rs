//! Rules as players are told them: in their `called` words, or else in plain words made from their source.

mod builtins;
mod expression;
mod rule;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::engine::game::Game;
use crate::language::syntax::tree::{self, StatementKind};
use crate::language::text::Location;
use crate::model::typed::{Origin, Priority, Trigger, Verdict};
use expression::Teller;
pub(crate) use expression::{plural, with_article};

/// The most characters of made words that a one-line message takes.
const LONGEST_BRIEF: usize = 120;

/// The words, unless they are too many for a passing remark.
pub(crate) fn brief(words: String) -> Option<String> {
    Some(words).filter(|words| (1..=LONGEST_BRIEF).contains(&words.chars().count()))
}

/// An author's words, fit to stand inside a sentence.
pub(crate) fn one_line(text: &str) -> String {
    const LONGEST: usize = 300;
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    words.trim_end_matches('.').chars().take(LONGEST).collect()
}

pub(crate) fn called(origin: &Origin) -> Option<String> {
    origin.called.as_deref().map(one_line).filter(|called| !called.is_empty())
}

fn statement<'a>(game: &'a Game, location: &Location) -> Option<&'a StatementKind> {
    let (_, file) = game.program.files.iter().find(|(source, _)| Arc::ptr_eq(source, &location.source))?;
    file.statements.iter().find(|statement| statement.span.holds(location.span)).map(|statement| &statement.kind)
}

fn written_rule(game: &Game, index: usize) -> Option<&tree::MoveRule> {
    let location = &game.rules.moves[index].origin.location;
    match statement(game, location)? {
        StatementKind::Move(rule) => Some(rule),
        StatementKind::Stage { rules, .. } => rules.iter().find(|rule| rule.span.holds(location.span)),
        _ => None,
    }
}

/// What a move rule lets the player do, as in `put a piece on an empty cell`.
pub(crate) fn action(game: &Game, index: usize) -> String {
    written_rule(game, index).map(|rule| Teller::new(game, None).action(rule, index)).unwrap_or_default()
}

/// The `when` of a move rule, as in `you have no pieces in hand`; empty if it has none.
pub(crate) fn condition(game: &Game, index: usize) -> String {
    let when = written_rule(game, index).and_then(|rule| Some((rule, rule.when.as_ref()?)));
    when.map(|(rule, when)| Teller::new(game, None).within(rule).tell(when).one).unwrap_or_default()
}

/// What follows from a move, as in `remove the cells between them`.
pub(crate) fn effects(game: &Game, index: usize) -> Vec<String> {
    let told = |rule: &tree::MoveRule| Teller::new(game, None).within(rule).effects(&rule.effects);
    written_rule(game, index).map(told).unwrap_or_default()
}

/// What a move rule is called, or else its action.
pub(crate) fn move_rule(game: &Game, index: usize) -> String {
    called(&game.rules.moves[index].origin).unwrap_or_else(|| action(game, index))
}

/// That the moves of a `must` rule come first.
pub(crate) fn compulsion(game: &Game, index: usize) -> String {
    debug_assert!(game.rules.moves[index].priority == Priority::Must);
    match (called(&game.rules.moves[index].origin), brief(action(game, index))) {
        (Some(called), _) => format!("{called} is compulsory"),
        (None, Some(words)) => format!("it is compulsory to {words}"),
        (None, None) => "another move is compulsory".to_owned(),
    }
}

/// What a `must leave` asks.
pub(crate) fn demand(game: &Game, index: usize) -> String {
    let Some(StatementKind::Leave(leave)) = statement(game, &game.rules.leaves[index].origin.location) else {
        return String::new();
    };
    let value = Teller::new(game, None).tell(&leave.value).one;
    match leave.extreme {
        None => format!("your turn must end so that {value}"),
        Some(tree::Extreme::Highest) => format!("your turn must make {value} as high as it can"),
        Some(tree::Extreme::Lowest) => format!("your turn must make {value} as low as it can"),
    }
}

/// Why a move that breaks a `must leave` is refused.
pub(crate) fn leave(game: &Game, index: usize) -> String {
    let origin = &game.rules.leaves[index].origin;
    called(origin).or_else(|| brief(demand(game, index))).unwrap_or_else(|| format!("it breaks {}", by_label(origin)))
}

/// For a rule that takes too many words.
fn by_label(origin: &Origin) -> String {
    match &origin.label {
        Some(label) => format!("the rule called {}", one_line(&label.replace('_', " "))),
        None => format!("the rule on line {}", origin.location.line_and_column().0),
    }
}

fn written_ending(game: &Game, index: usize) -> Option<&tree::Ending> {
    match statement(game, &game.rules.endings[index].origin.location)? {
        StatementKind::Ending(ending) => Some(ending),
        _ => None,
    }
}

/// Why an ending took effect, as in `three in a row`. `me` is the name of the player whom it was asked about.
pub(crate) fn ending(game: &Game, index: usize, me: &str) -> String {
    let (typed, teller) = (&game.rules.endings[index], Teller::new(game, Some(me)));
    let made = |ending: &tree::Ending| {
        let cause = teller.cause(ending);
        let held = cause.strip_prefix(&format!("{me} has ")).filter(|_| typed.trigger == Trigger::AfterMove);
        match (&ending.verdict, held) {
            (tree::Verdict::Win, Some(held)) if !held.contains([',', ';']) && !held.starts_with("no ") => {
                held.to_owned()
            }
            (tree::Verdict::Highest(number) | tree::Verdict::Lowest(number), _) => {
                let extreme = if matches!(typed.verdict, Verdict::Highest(_)) { "highest" } else { "lowest" };
                format!("{cause}, and the {extreme} {} decides", Teller::new(game, None).measure(number))
            }
            _ => cause,
        }
    };
    let made = || written_ending(game, index).map(made).and_then(brief);
    called(&typed.origin).or_else(made).unwrap_or_else(|| format!("by {}", by_label(&typed.origin)))
}

/// An ending as a rulebook would give it, as in `you win when you have three in a row`.
pub(crate) fn ending_rule(game: &Game, index: usize) -> String {
    let (Some(ending), teller) = (written_ending(game, index), Teller::new(game, None)) else {
        return String::new();
    };
    let verdict = match &ending.verdict {
        tree::Verdict::Win => "you win".to_owned(),
        tree::Verdict::Lose if game.rules.seats > 2 => "you are out".to_owned(),
        tree::Verdict::Lose => "you lose".to_owned(),
        tree::Verdict::Draw => "it is a draw".to_owned(),
        tree::Verdict::PlayerWins(player) => match teller.name(&player.text).one {
            you if you == "you" => "you win".to_owned(),
            other => format!("{other} wins"),
        },
        tree::Verdict::Highest(number) => format!("the highest {} wins", teller.measure(number)),
        tree::Verdict::Lowest(number) => format!("the lowest {} wins", teller.measure(number)),
        tree::Verdict::Pass => "you pass".to_owned(),
    };
    match (called(&game.rules.endings[index].origin), teller.cause(ending)) {
        (Some(called), _) => format!("{verdict}: {called}"),
        (None, cause) => format!("{verdict} when {cause}"),
    }
}
