//! The whole game in words.

use super::{in_paragraphs, sentence};
use crate::engine::game::Game;
use crate::language::wording::{counted, in_a_list};
use crate::model::board::Shape;
use crate::model::typed::{MAIN_STAGE, Priority, Rules};
use crate::play::notation::in_words::{self, plural};
use crate::play::render::report::safe;

pub(crate) struct Section {
    /// Empty for the file's own `about`, which comes first.
    pub(crate) heading: String,
    pub(crate) paragraphs: Vec<String>,
}

pub(crate) fn sections(game: &Game, has_pie_rule: bool) -> Vec<Section> {
    let rules = &*game.rules;
    let own =
        |about: &String| Section { heading: String::new(), paragraphs: vec![safe(&in_paragraphs(about)).into_owned()] };
    let mut sections: Vec<Section> = rules.about.iter().map(own).collect();
    let mut section = |heading: &str, lines: Vec<String>| {
        let paragraphs: Vec<String> = lines.iter().map(|line| sentence(line)).collect();
        sections.extend((!lines.is_empty()).then(|| Section { heading: heading.to_owned(), paragraphs }));
    };
    section("Setting up", set_up(rules, has_pie_rule));
    for (index, stage) in rules.stages.iter().enumerate() {
        let heading = match index {
            MAIN_STAGE => "On your turn".to_owned(),
            _ => format!("When a turn goes on to “{}”", stage.name.replace('_', " ")),
        };
        let first_copies = stage.rules.iter().filter(|rule| rules.moves[**rule].first_copy == **rule);
        section(&heading, first_copies.map(|rule| move_rule(game, *rule)).collect());
    }
    let leave =
        |index: usize| in_words::called(&rules.leaves[index].origin).unwrap_or_else(|| in_words::demand(game, index));
    section("Why a move may be refused", (0..rules.leaves.len()).map(leave).collect());
    section("The end", (0..rules.endings.len()).map(|index| in_words::ending_rule(game, index)).collect());
    sections
}

fn set_up(rules: &Rules, has_pie_rule: bool) -> Vec<String> {
    let players: Vec<String> = rules.players[..rules.seats].iter().map(|player| player.name.clone()).collect();
    let mut lines = vec![format!("{} take turns, in that order, on {}", in_a_list(&players), board(rules))];
    let kinds = |shared: bool| -> Vec<String> {
        rules.kinds.iter().filter(|kind| kind.shared == shared).map(|kind| plural(&kind.name)).collect()
    };
    lines.extend((kinds(false).len() > 1).then(|| format!("the players' pieces are {}", in_a_list(&kinds(false)))));
    lines.extend((!kinds(true).is_empty()).then(|| format!("the {} belong to nobody", in_a_list(&kinds(true)))));
    let hand = |player: usize| {
        let held = rules.kinds.iter().filter_map(|kind| Some((kind.hands.as_ref()?[player], &kind.name)));
        let held = held.filter(|(count, _)| *count > 0);
        let each =
            |(count, kind): (i64, &String)| format!("{count} {}", if count == 1 { kind.clone() } else { plural(kind) });
        in_a_list(&held.map(each).collect::<Vec<_>>())
    };
    let is_even = (0..rules.seats).all(|player| hand(player) == hand(0));
    for player in (0..if is_even { 1 } else { rules.seats }).filter(|player| !hand(*player).is_empty()) {
        lines.push(format!(
            "{} starts with {} in hand",
            if is_even { "each player" } else { &players[player] },
            hand(player)
        ));
    }
    lines.extend(rules.piles.then(|| "a piece that lands on others covers them".to_owned()));
    lines.extend(has_pie_rule.then(|| "in place of their first move, the second player may `swap` sides".to_owned()));
    lines
}

fn board(rules: &Rules) -> String {
    let (board, cells) = (&rules.board, rules.board.all.len());
    let size = format!("{} × {}", board.width, board.height);
    match board.shape {
        Shape::Grid if board.holes.is_empty() => format!("a board of {size}"),
        Shape::Grid => format!("a board of {size} with {}", counted(board.holes.len(), "hole")),
        Shape::Stack => format!("{} of {size}", counted(board.levels, "level")),
        Shape::Torus => format!("a board of {size} whose opposite edges are joined"),
        Shape::Hexagons => format!("a board of {}", counted(cells, "hexagon")),
        Shape::Tracks => format!("{} joined by lines", counted(cells, "point")),
        Shape::Loose => format!("a board of {}", counted(cells, "cell")),
    }
}

/// Where the author has said what a rule is, only what can be told briefly is added.
fn move_rule(game: &Game, index: usize) -> String {
    const LONGEST_ADDITION: usize = 100;
    let rule = &game.rules.moves[index];
    let called = in_words::called(&rule.origin);
    let is_worth_it = |words: &String| {
        let is_plain = words.len() <= LONGEST_ADDITION && (!words.contains('“') || words.starts_with("go on to"));
        !words.is_empty() && (called.is_none() || is_plain)
    };
    let action = Some(in_words::action(game, index)).filter(is_worth_it).map(|action| match rule.priority {
        Priority::Chance if action == "pass" => "by chance, you may make no move".to_owned(),
        Priority::Chance => format!("by chance, you may {action}"),
        Priority::Must => format!("if you can, you must {action}"),
        Priority::Ordinary => format!("you may {action}"),
    });
    let action = action.map(|action| match in_words::condition(game, index) {
        condition if is_worth_it(&condition) => format!("{action}, when {condition}"),
        _ if rule.when.is_some() => format!("{action}, where the rules allow"),
        _ => action,
    });
    let action = action.or_else(|| (rule.priority == Priority::Must).then(|| "it is compulsory".to_owned()));
    let effects: Vec<String> = in_words::effects(game, index).into_iter().filter(is_worth_it).collect();
    let text = called.iter().cloned().chain(action).collect::<Vec<_>>().join(": ");
    if effects.is_empty() { text } else { format!("{text}. Then {}", effects.join("; ")) }
}
