//! What valid text means.

use std::collections::BTreeSet;

use super::parsed;
use crate::language::syntax::parse_expression;
use crate::language::syntax::tree::{
    Action, EffectKind, Expr, ExprKind, Let, LetBody, Phrase, StatementKind, TestStepKind, Verdict,
};
use crate::language::syntax::words::{CORNERS, EFFECTS, OTHERS, RESERVED, SHIFT, STATEMENTS, STEPS};
use crate::language::text::Source;

fn only(text: &str) -> StatementKind {
    let (mut statements, errors) = parsed(text);
    assert!(errors.is_empty(), "{text}: {}", errors[0].message);
    assert_eq!(statements.len(), 1, "{text}");
    statements.remove(0)
}

/// The value with `‹ ›` round each operator and its operands.
fn grouped(text: &str, value: &Expr) -> String {
    let parts: Vec<&Expr> = match &value.kind {
        ExprKind::Prefix(_, operand) => vec![operand],
        ExprKind::Chain(first, links) => [&**first].into_iter().chain(links.iter().map(|link| &link.operand)).collect(),
        ExprKind::Where { set, condition, .. } => vec![set, condition],
        _ => return text[value.span.start..value.span.end].to_owned(),
    };
    let (mut shown, mut done) = (String::new(), value.span.start);
    for part in parts {
        shown += &(text[done..part.span.start].to_owned() + &grouped(text, part));
        done = part.span.end;
    }
    format!("‹{shown}›")
}

#[test]
fn operators_bind_by_their_strength() {
    for expected in [
        "‹a otherwise ‹b or ‹c and ‹not ‹d = e›››››",
        "‹‹some a› = ‹no ‹b | ‹c & ‹d + ‹e * ‹-f› % g› - h›››››",
        "‹mine has ‹f where ‹value(it) = 15›››",
        "‹‹‹f within ‹a | b› through c› as m where ‹‹x > 1› and ‹y > 1››› otherwise z›",
        "‹‹some ‹a where (b and c)›› otherwise d›",
        "‹‹not a› and ‹b in c››",
        "‹‹theirs - mills(next)› OTHERWISE theirs›",
        "‹to – ‹−1››",
    ] {
        let text = expected.replace(['‹', '›'], "");
        assert_eq!(grouped(&text, &parse_expression(&Source::new("", None, &text)).unwrap()), expected);
    }
}

#[test]
fn each_of_these_is_one_statement() {
    for text in [
        "start White king on e1",
        "start 5 on {10, 20,}",
        "hand 1 of 1, 3, 5..7 for Odd",
        "hand hand of hand for hand",
        "shared pieces 1..n, arrow \"#\"",
        "players seats of board facing up,\n  hand, play",
        "board tracks(\n a1-d1-g1, # the edge\n 1-2-3, lone,\n) without {}",
        "option n = -9223372036854775808 in -9223372036854775808..-1",
        "place 1..9, king on\n  empty",
        "chance choose -1..1\n\n  # why\n  when chosen != 0\n  weight 2\n  then again",
        "move to to to\n  | from\n  & mine\n  where a\n  otherwise b",
        "move mine\n  to step(from) -\n  mine",
        "take a |\n  stage | {a1}",
        "test: take\u{a0}größe | 名前 | किला",
        "PASS WHEN EVERYONE STUCK AND a OR b",
        "var each = each each",
        "stage s\n{\n  a: must take {a1}\n  pass }",
        "test \"t\" with a = 1,\n  b = true { expect X = {a1} }",
    ] {
        only(text);
    }
}

#[test]
fn labels_and_winners_come_before_keywords() {
    for word in ["hand", "board", "stage", "test", "place", "draw", "highest", "let", "must"] {
        let StatementKind::Ending(ending) = only(&format!("{word}: {word} wins when {word} > 0")) else {
            panic!("{word}")
        };
        assert_eq!(ending.label.unwrap().text, word);
        assert!(matches!(ending.verdict, Verdict::PlayerWins(winner) if winner.text == word));
    }
}

#[test]
fn if_ends_an_effect_unless_a_value_is_due() {
    let StatementKind::Move(rule) = only("pass then remove x if (a) and b, remove if(a, b, c)") else { panic!() };
    assert!(matches!(rule.action, Action::Pass));
    assert!(matches!(rule.effects[0].condition.as_ref().unwrap().kind, ExprKind::Chain(..)));
    assert!(matches!(&rule.effects[1].kind, EffectKind::Remove(Expr { kind: ExprKind::Call { .. }, .. })));
}

#[test]
fn a_let_names_effects_only_if_it_must() {
    let names_effects = |text| matches!(only(text), StatementKind::Let(Let { body: LetBody::Effects(_), .. }));
    for text in ["let a = again", "let a = remove (b)", "let a = b, c", "let a = b(1) if c", "let a = add -n to b"] {
        assert!(names_effects(text), "{text}");
    }
    for text in ["let a = b", "let a = b(1)", "let a(set) = set & empty", "let a(add) = add - 1"] {
        assert!(!names_effects(text), "{text}");
    }
}

#[test]
fn steps_are_told_apart() {
    let steps = "play 1. X@b2, # first\n a1 in\nexpect legal\nexpect legal = 1\nexpect draw\nexpect draw = 1\n\
        expect never wins\nexpect never never wins\nexpect solved draw\nexpect perft 1,\n 2";
    let StatementKind::Test(test) = only(&format!("test \"t\" {{\n{steps}\n}}")) else { panic!() };
    use TestStepKind::*;
    let steps: Vec<_> = test.steps.into_iter().map(|step| step.kind).collect();
    let [
        Play(moves),
        Legal(none),
        Holds(_),
        Result(None),
        Holds(_),
        Result(Some(_)),
        Never(Some(_)),
        Solved(None),
        Perft(counts),
    ] = &steps[..]
    else {
        panic!("{steps:?}")
    };
    assert_eq!((moves.text.as_str(), none.text.as_str(), &counts[..]), ("1. X@b2,          a1 in", "", &[1, 2][..]));
}

#[test]
fn texts_lose_their_quotes_and_indentation() {
    for (written, meant) in [
        ("\"a # b\"", "a # b"),
        ("\"\"", ""),
        ("“a “b” c”", "a “b” c"),
        ("\"a “b” – c\"", "a “b” – c"),
        ("„a“", "a"),
        ("\"a”", "a"),
        ("\"\"\"say \"hi\"\"\"\"", "say \"hi\""),
        ("\"\"\"\n    a\n\n      b\n  \"\"\"", "a\n\n  b"),
        ("“““\n\ta\n\t b\n”””", "a\n b"),
        ("\"\"\"a\n  b\"\"\"", "a\nb"),
    ] {
        let StatementKind::About(text) = only(&format!("about {written}")) else { panic!() };
        assert_eq!(text.text, meant);
    }
}

#[test]
fn say_holds_values_with_their_places() {
    let text = "pass then say \"\"\"\n  a {value({10})}}\n  b\n  \"\"\"";
    let StatementKind::Move(rule) = only(text) else { panic!() };
    let EffectKind::Say(phrases) = &rule.effects[0].kind else { panic!() };
    let [Phrase::Words(before), Phrase::Value(value), Phrase::Words(after)] = &phrases[..] else {
        panic!("{phrases:?}")
    };
    assert_eq!(
        (before.as_str(), &text[value.span.start..value.span.end], after.as_str()),
        ("a ", "value({10})", "}\nb")
    );
}

#[test]
fn the_grammar_and_the_lists_have_the_same_words() {
    let listed: BTreeSet<&str> = [RESERVED, EFFECTS, OTHERS, CORNERS, STATEMENTS, STEPS].concat().into_iter().collect();
    let in_grammar = include_str!("../grammar.pest").split("^\"").skip(1).filter_map(|rest| rest.split('"').next());
    assert_eq!(in_grammar.collect::<BTreeSet<_>>(), listed);
    for word in listed {
        assert_eq!(parsed(&format!("players {word}, {word}_2")).1.is_empty(), !RESERVED.contains(&word), "{word}");
        let is_free = !RESERVED.contains(&word) && (word == SHIFT || !EFFECTS.contains(&word));
        assert_eq!(parsed(&format!("let {word} = {word}")).1.is_empty(), is_free, "{word}");
    }
}

#[test]
fn a_line_goes_on_only_where_the_word_is_a_keyword() {
    for (text, statements) in [
        (
            "sow mine along
  up over
  from",
            1,
        ),
        (
            "pass then shift to along
  up",
            1,
        ),
        (
            "take step(mine, way)
for way in around
called \"a bite\"",
            1,
        ),
        (
            "must leave
  some mine",
            1,
        ),
        (
            "take over
  pass",
            2,
        ),
        (
            "take shift then remove along
  pass",
            2,
        ),
        (
            "shift: choose over
  pass",
            2,
        ),
        (
            "let a = sow | over
  let b = leave
  pass",
            3,
        ),
        (
            "pass
called wins when a
over wins when b
along: pass",
            4,
        ),
        (
            "test \"t\" {
  play a1,
  position
}",
            1,
        ),
    ] {
        let (found, errors) = parsed(text);
        assert_eq!((found.len(), errors.len()), (statements, 0), "{text}");
    }
}

#[test]
fn shift_is_the_effect_only_before_cells_and_along() {
    let is_shift = |effect: &str| match only(&format!("pass then {effect}")) {
        StatementKind::Move(rule) => matches!(rule.effects[0].kind, EffectKind::Shift { .. }),
        other => panic!("{other:?}"),
    };
    assert_eq!(
        ["shift (a) along b", "shift a along b if c", "shift(a)", "shift if along"].map(is_shift),
        [true, true, false, false]
    );
}
