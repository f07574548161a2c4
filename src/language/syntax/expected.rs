//! Puts what the grammar wanted into words.

use super::grammar::Rule;

const MOST_LISTED: usize = 6;

/// "`on`, `,` or an operator".
pub(super) fn listed(expected: &[Rule]) -> String {
    let wants = |rule| expected.contains(&rule);
    let (wants_value, goes_on) = (wants(Rule::expression) || wants(Rule::prefix), wants(Rule::operator));
    let is_implied = |rule: &&Rule| match rule {
        Rule::name | Rule::number | Rule::truth | Rule::kw_if | Rule::minus | Rule::text => wants_value,
        Rule::result | Rule::winner => wants_value,
        Rule::call_open | Rule::arguments | Rule::parameters | Rule::dots | Rule::kw_weight => {
            goes_on || expected.len() > 2
        }
        // Seldom what was meant, and they would crowd out what was.
        Rule::kw_called | Rule::kw_for | Rule::kw_of => goes_on,
        _ => false,
    };
    let mut phrases: Vec<String> = Vec::new();
    for phrase in expected.iter().filter(|rule| !is_implied(rule)).filter_map(|&rule| phrase(rule)) {
        if !phrases.contains(&phrase) {
            phrases.push(phrase);
        }
    }
    phrases.sort_by_key(|phrase| {
        (phrase.starts_with("the end"), phrase == "an operator", phrase.starts_with('`') == wants_value)
    });
    phrases.truncate(MOST_LISTED);
    match phrases.pop() {
        None => "something else".to_owned(),
        Some(last) if phrases.is_empty() => last,
        Some(last) => format!("{} or {last}", phrases.join(", ")),
    }
}

/// `None` for rules that another in the same list speaks for.
fn phrase(rule: Rule) -> Option<String> {
    let words = match rule {
        Rule::EOI => "the end of the line",
        Rule::expression | Rule::prefix => "a value",
        Rule::operator => "an operator",
        Rule::name | Rule::target => "a name",
        Rule::number | Rule::integer | Rule::counts => "a number",
        Rule::truth => "`true`, `false`",
        Rule::text => "text in double quotes",
        Rule::player | Rule::winner => "a player's name",
        Rule::result => "`draw` or a player's name with `wins`",
        Rule::kind => "the name of a kind of piece",
        Rule::track => "the name of a point",
        Rule::sized => "the shape of a board",
        Rule::assignment => "the name of an option",
        Rule::effects | Rule::effect => "an effect",
        Rule::moves => "some moves",
        Rule::move_rule => "a move rule",
        Rule::ending => "an ending",
        Rule::stuck => "`stuck`",
        Rule::call_open | Rule::arguments | Rule::parameters => "`(`",
        Rule::close => "`)`",
        Rule::close_square => "`]`",
        Rule::close_brace => "`}`",
        Rule::comma => "`,`",
        Rule::colon => "`:`",
        Rule::equals => "`=`",
        Rule::dots => "`..`",
        Rule::dash => "`-`",
        Rule::kw_tracks | Rule::kw_cells => return None,
        _ => return rule.keyword().map(|keyword| format!("`{keyword}`")),
    };
    Some(words.to_owned())
}
