//! What must hold of formatting any file.

use std::sync::Arc;

use super::format;
use crate::engine::game::Game;
use crate::language::source::SHIPPED;
use crate::language::syntax::{self, Role, TokenKind, Tokens};
use crate::language::text::Source;
use crate::language::wording::is_dash;
use crate::model::rng::Rng;
use crate::testing::mutation::{for_each_mutant, pick};

/// The tree without its places, and without what formatting may change within names and moves.
fn shape(source: &Arc<Source>) -> String {
    let tree = format!("{:?}", syntax::parse(source).0);
    let without_spans = tree.split("Span {").map(|part| part.split_once('}').map_or(part, |(_, rest)| rest));
    let without_ends = without_spans.map(|part| match part.split_once("rule_end: ") {
        Some((before, after)) => [before, after.trim_start_matches(char::is_numeric)],
        None => [part, ""],
    });
    let kept = without_ends.flatten().flat_map(str::chars).filter(|&character| character != ' ');
    kept.flat_map(|character| if is_dash(character) { '-' } else { character }.to_lowercase()).collect()
}

fn comments_and_texts(source: &Source) -> Vec<String> {
    let tokens = Tokens::new(&source.text);
    let comments = tokens.comments.iter().map(|span| source.text[span.start..span.end].trim_end().to_owned());
    let texts = (0..tokens.len()).filter(|&index| tokens.kind(index) == Some(TokenKind::Text));
    comments.chain(texts.map(|index| syntax::straightened(tokens.written(index)))).collect()
}

/// The typed rules, in which every name has been looked up.
fn meaning(source: &Arc<Source>) -> Option<String> {
    let rules = Game::compile(source, &[]).ok()?.rules;
    let moves = rules
        .moves
        .iter()
        .map(|rule| (&rule.action, rule.when.as_ref().map(|(when, _)| when), rule.weight, &rule.effects));
    let endings = rules.endings.iter().map(|ending| (ending.condition, ending.verdict));
    Some(format!("{} {:?} {:?}", rules.terms.len(), moves.collect::<Vec<_>>(), endings.collect::<Vec<_>>()))
}

fn assert_faithful(source: &Arc<Source>, text: &str) {
    let formatted = Source::new("formatted.tat", None, text);
    assert_eq!(format(&formatted).ok().as_deref(), Some(text), "a second formatting");
    assert_eq!(shape(&formatted), shape(source));
    assert_eq!(comments_and_texts(&formatted), comments_and_texts(source));
    assert_eq!(meaning(&formatted), meaning(source));
}

/// The same file with other spaces and dashes, keywords in capitals, and breaks where a rule may run on.
fn untidied(text: &str, breaks: &[&str], rng: &mut Rng) -> String {
    let tokens = Tokens::new(text);
    let roles = syntax::roles(&tokens);
    let (mut untidy, mut done) = (String::new(), 0);
    for (index, token) in tokens.list.iter().enumerate() {
        untidy += &text[done..token.span.start];
        let may_break = roles[index] == Role::Clause || index > 0 && roles[index - 1] == Role::Operator;
        if may_break && !token.starts_line {
            untidy += pick(breaks, rng);
        } else if roles[index] != Role::Move {
            untidy += pick(&["", "", " ", "\t", "\u{a0}"], rng);
        }
        untidy += &match (roles[index], rng.below(2)) {
            (Role::Keyword | Role::Clause | Role::Operator | Role::Link, 0) => {
                tokens.written(index).to_uppercase().replace('-', "–")
            }
            _ => tokens.written(index).to_owned(),
        };
        done = token.span.end;
    }
    untidy + &text[done..]
}

#[test]
fn every_layout_of_a_game_formats_alike() {
    let mut rng = Rng::new(1);
    for (name, text) in SHIPPED {
        let expected = format(&Source::new(*name, None, text)).unwrap();
        for _ in 0..5 {
            let untidy = untidied(text, &["", " ", "\n", "\r\n\t"], &mut rng);
            assert_eq!(format(&Source::new(*name, None, &untidy)).unwrap(), expected, "{untidy}");
        }
    }
}

#[test]
fn comments_survive_wherever_they_stand() {
    let mut rng = Rng::new(2);
    for (name, text) in SHIPPED.iter().cycle().take(3 * SHIPPED.len()) {
        let source = Source::new(*name, None, &untidied(text, &["", "", " # a\n", "\n\n", "\n# b\n\n# c\n"], &mut rng));
        assert_faithful(&source, &format(&source).unwrap());
    }
}

#[test]
fn fuzzed_files_keep_their_meaning() {
    for_each_mutant(1000, |source, _| {
        if let Ok(text) = format(source) {
            assert_faithful(source, &text);
        }
    });
}
