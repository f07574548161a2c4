//! What is said of mistakes.

use super::parsed;
use crate::language::diagnostic::Code;
use crate::language::syntax::parse;
use crate::language::syntax::tree::StatementKind;
use crate::play::render::report;
use crate::testing::mutation;

#[test]
fn guesses_cure_the_line() {
    for (faulty, cured) in [
        ("plase on empty", "place on empty"),
        ("place empty when hand > 0", "place on empty when hand > 0"),
        ("place no empty", "place on empty"),
        ("place on empty again", "place on empty then again"),
        ("place on empty if hand > 0", "place on empty when hand > 0"),
        ("pass then score = 1", "pass then set score = 1"),
        ("pass then change to to me", "pass then change to into me"),
        ("move from mine to step(from)", "move mine to step(from)"),
        ("start home(2)", "start on home(2)"),
        ("three win when a", "three: win when a"),
        ("X win when a", "X wins when a"),
        ("win mine has line(3)", "win when mine has line(3)"),
        ("win when mine has has line 3", "win when mine has line(3)"),
        ("win when a == 3 && !(b <> 0) || c;", "win when a = 3 and not (b != 0) or c"),
        ("win when count(mine > 3", "win when count(mine) > 3"),
        ("win when count(mine] > 3", "win when count(mine) > 3"),
        ("win when 1 < n < 4", "win when 1 < n and n < 4"),
        ("take a1 // why", "take a1 # why"),
        ("size = 3", "let size = 3"),
        ("let my-cells = {a1 b2 c3}", "let my_cells = {a1, b2, c3}"),
        ("game 'A B' extends 'c'", "game \"A B\" extends \"c\""),
        ("about It's fun, really.", "about \"It's fun, really.\""),
        ("game \"A", "game \"A\""),
        ("players: X, O", "players X, O"),
        ("players \"X\", \"O\"", "players X, O"),
        ("board 3x3", "board grid(3, 3)"),
        ("option n = 3 in 1 to 5", "option n = 3 in 1..5"),
        ("test \"t\" { a1 b2 }", "test \"t\" { play a1 b2 }"),
        ("sow mine towards up", "sow mine along up"),
        ("pass then shift row(1) down", "pass then shift row(1) along down"),
        ("win when a \"a row\"", "win when a called \"a row\""),
        ("must leeve some mine", "must leave some mine"),
        ("take a for n of 1..3", "take a for n in 1..3"),
        ("stag s { take a1 }", "stage s { take a1 }"),
    ] {
        let (_, errors) = parsed(faulty);
        assert_eq!(errors.len(), 1, "{faulty}");
        let (location, text) = errors[0].fix.as_ref().unwrap_or_else(|| panic!("no cure for {faulty}"));
        assert_eq!([&faulty[..location.span.start], text, &faulty[location.span.end..]].concat(), cured);
    }
}

/// The lines that start with `!` here must be the ones that errors point at.
#[test]
fn each_faulty_statement_gets_one_error() {
    for marked in [
        "!board grid(3, 3\nplace on empty\n!win when\ndraw when no empty",
        "!let f = [\n  {a1},\n  {b2}\nlet g = 1\n!take (g\nthree: win when g",
        "!players X, O,\nboard grid(3, 3)\n!take a |\nX wins when a",
        "!about \"one\ntwo\"\nplayers X, O\n!game \"A",
        "!about \"\"\"\n  words\nplayers X, O\npicture \"\"\"\n  {a1}\n  \"\"\"",
        "stage s {\n!  take\n  pass\n!  place (a\n}\n!take",
        "!stage s {\n  pass\nwin when a\n!test \"t\" {\n  play a1\ntest \"u\" {\n!  expect\n  play b2\n}",
        "!test \"t\"\n  play a1\n}\nwin when a",
        "!tset \"t\" {\n  play a1\n!  expect (\n}",
        "!test \"t {\n  play a1\n}\npass",
        "place\n!  on empty\ntake a\n!  - b\npass",
        "!place on\npass\n!win when\n!plase on empty",
        "!take a |\n!test \"t\"",
        "win when a\n!  && b\n!// note\npass",
    ] {
        let expected: Vec<usize> =
            (1..).zip(marked.lines()).filter(|(_, line)| line.starts_with('!')).map(|(number, _)| number).collect();
        let (_, errors) = parsed(&marked.replace('!', ""));
        let lines: Vec<usize> =
            errors.iter().map(|error| error.location.as_ref().unwrap().line_and_column().0).collect();
        assert_eq!(lines, expected, "{marked}");
    }
}

#[test]
fn a_broken_statement_still_declares_its_names() {
    for (text, meant, declared) in [("lett a = 1", "let", "a"), ("a = (", "let", "a"), ("player X Y", "players", "X Y")]
    {
        let (statements, _) = parsed(text);
        let [StatementKind::Broken { keyword, names }] = &statements[..] else { panic!("{text}") };
        let names: Vec<&str> = names.iter().map(|name| name.text.as_str()).collect();
        assert_eq!((keyword.as_deref(), names.join(" ").as_str()), (Some(meant), declared));
    }
}

#[test]
fn a_where_that_reads_two_ways_is_refused() {
    for text in ["some a where b or c", "a has f where b and c", "a where no b as m where c and d"] {
        assert!(parsed(&format!("win when {text}")).1[0].message.contains("two ways"), "{text}");
    }
    for text in ["(some a where b) or c", "some (a where b or c)", "count(a where b or c) > 1"] {
        assert!(parsed(&format!("win when {text}")).1.is_empty(), "{text}");
    }
}

#[test]
fn nesting_stops_at_the_limit() {
    for (before, after) in
        [("(", ")"), ("f(", ")"), ("[", "]"), ("not ", ""), ("- ", ""), ("a where ", ""), ("not (", ")")]
    {
        let codes = |levels: usize| {
            let (_, errors) = parsed(&format!("win when {}a{}", before.repeat(levels), after.repeat(levels)));
            errors.iter().map(|error| error.code).collect::<Vec<_>>()
        };
        assert_eq!((codes(64), codes(65)), (vec![], vec![Code::Limit]), "{before}");
    }
}

#[test]
fn a_text_is_held_to_the_limits_of_a_file() {
    assert_eq!(parsed(&"#".repeat(2 << 20)).1[0].code, Code::Limit);
    let (_, errors) = parsed(&"?\n".repeat(5000));
    assert_eq!((errors.len(), errors[1000].code), (1001, Code::Limit));
}

#[test]
fn fuzzed_files_give_errors_that_can_be_drawn() {
    mutation::for_each_mutant(1500, |source, _| {
        let (file, errors) = parse(source);
        let is_broken = file.statements.iter().any(|statement| matches!(statement.kind, StatementKind::Broken { .. }));
        assert!(!is_broken || !errors.is_empty());
        for error in &errors {
            assert!(error.help.is_some() && !error.message.contains("something else"), "{}", error.message);
            assert!(error.fix.as_ref().is_none_or(|(location, text)| location.text() != text));
            let drawn = report::draw(error, false);
            assert!(
                drawn.contains("╭─[mutant.tat:") && !drawn.contains(|next: char| next.is_control() && next != '\n')
            );
        }
    });
}
