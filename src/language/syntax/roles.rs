//! The part that each token plays, for laying a file out and for colouring it.

use super::grammar::{Pair, Rule, Spelling};
use super::outline::{Item, Line, outline};
use super::token::{TokenKind, Tokens};
use super::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Keyword,
    /// A keyword that starts a later part of a rule.
    Clause,
    /// Stands between two values.
    Operator,
    /// The minus before a value.
    Sign,
    /// The `-` of a track or a route, or the `..` of a range.
    Link,
    /// The bracket after a name.
    Call,
    /// Part of the moves in a test.
    Move,
    Other,
}

/// One role for each token. In a faulty line, only the words that are surely keywords have one.
pub(crate) fn roles(tokens: &Tokens) -> Vec<Role> {
    let mut roles = vec![Role::Other; tokens.len()];
    for item in outline(tokens) {
        match item {
            Item::Line(line) => assign(tokens, &line, Rule::whole_statement, &mut roles),
            Item::Block(block) => {
                assign(tokens, &block.heading, Rule::whole_heading, &mut roles);
                let rule = if block.is_test { Rule::whole_step } else { Rule::whole_move_rule };
                block.lines.iter().for_each(|line| assign(tokens, line, rule, &mut roles));
            }
        }
    }
    roles
}

fn assign(tokens: &Tokens, line: &Line, rule: Rule, roles: &mut [Role]) {
    let spelling = Spelling::new(tokens, line.tokens.clone());
    let Some(pairs) = line.flaw.is_none().then(|| spelling.parse(rule).ok()).flatten() else {
        for index in line.tokens.clone() {
            let opens = index == line.tokens.start
                && (tokens.is_any(index, words::STATEMENTS) || tokens.is_any(index, words::STEPS));
            if opens || tokens.is_any(index, words::RESERVED) {
                roles[index] = Role::Keyword;
            }
        }
        return;
    };
    // A match comes before its parts, so the first role that a token gets is the more telling one.
    let mut give = |pair: &Pair, role| {
        roles[spelling.tokens(pair)].iter_mut().filter(|known| **known == Role::Other).for_each(|known| *known = role);
    };
    for pair in pairs.flatten() {
        match pair.as_rule() {
            Rule::called => pair.into_inner().take(1).for_each(|keyword| give(&keyword, Role::Clause)),
            Rule::arguments if tokens.is(spelling.tokens(&pair).start - 1, "route") => {
                let is_dash = |part: &Pair| part.as_rule() == Rule::operator && part.as_str() == "-";
                pair.into_inner().flat_map(Pair::into_inner).filter(is_dash).for_each(|dash| give(&dash, Role::Link));
            }
            Rule::move_rule | Rule::movement | Rule::choose => {
                let is_clause = |part: &Pair| {
                    matches!(part.as_rule(), Rule::kw_when | Rule::kw_weight | Rule::kw_then | Rule::kw_to)
                };
                let heads = pair.into_inner().filter_map(|part| match part.as_rule() {
                    Rule::for_each => part.into_inner().next(),
                    _ => Some(part).filter(is_clause),
                });
                heads.for_each(|part| give(&part, Role::Clause));
            }
            Rule::operator | Rule::kw_where => give(&pair, Role::Operator),
            Rule::minus => give(&pair, Role::Sign),
            Rule::dash | Rule::dots => give(&pair, Role::Link),
            Rule::call_open => give(&pair, Role::Call),
            Rule::moves => give(&pair, Role::Move),
            Rule::name | Rule::EOI => {}
            _ if tokens.kind(spelling.tokens(&pair).start) == Some(TokenKind::Word)
                && pair.clone().into_inner().is_empty() =>
            {
                give(&pair, Role::Keyword);
            }
            _ => {}
        }
    }
}
