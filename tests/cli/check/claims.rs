//! What `check` says of a game as a whole has to be so under the whole rules.

use serde_json::{Value, json};

use super::{BRIEFLY, VARIANT};
use crate::harness::Sandbox;

/// The report as JSON and for people.
fn checked(text: &str, more: &[&str]) -> (Value, String) {
    let sandbox = Sandbox::new();
    let arguments = [&["check", "game.tat", BRIEFLY], more].concat();
    let report = sandbox.write("game.tat", text).run(&[&arguments[..], &["--json"]].concat()).json();
    (report["files"][0].clone(), sandbox.run(&arguments).stdout)
}

fn codes(report: &Value) -> Vec<&str> {
    report["diagnostics"].as_array().unwrap().iter().map(|found| found["code"].as_str().unwrap()).collect()
}

const TABLE: &str = "game \"Sample\"\nplayers X, O\nboard cells(table)\n";

#[test]
fn the_longest_game_is_never_a_sampled_one() {
    let rules = "var k = 0\nchoose 1..50 when k < 4 then set k = if(chosen = 7, k + 1, 9)\npass when k = 4\n\
                 draw when k = 9\ndraw when repeated(2)\nX wins when repeated(3)";
    let (report, text) = checked(&format!("{TABLE}{rules}"), &[]);
    assert_eq!((&report["explored"]["shortest"], &report["explored"]["longest"]), (&json!(1), &json!(6)));
    assert!(text.contains("games last 1 to 6 moves") && text.contains("results: draw, by"), "{text}");
    assert!(!text.lines().any(|line| line.contains("results") && line.contains("X wins")), "{text}");
    let (report, text) = checked("game \"Sample\" extends \"two-part\"", &[]);
    assert!(report["explored"]["longest"].is_null() && text.contains("5 moves or more"), "{text}");
}

#[test]
fn a_rule_that_only_puts_a_player_out_decides_no_game() {
    let (_, text) = checked(
        "game \"Sample\"\nplayers A, B, C\nboard grid(3, 1)\nplace on empty\nlose when moves = 1\ndraw when no empty",
        &[],
    );
    assert!(text.contains("results: draw, by `draw when no empty`\n"), "{text}");
}

#[test]
fn a_rule_that_never_applied_in_sampling_gets_a_note() {
    let text = "game \"Sample\"\nplayers X, O\nboard grid(7, 7)\nplace on empty then add 1 to score if to in edge(up)\n\
                win when score = 2\nlose when score(next) = 3\ndraw when no empty";
    let (report, text) = checked(text, &["--strict"]);
    let note = report["notes"][0].as_str().unwrap();
    assert!(report["ok"] == true && note.starts_with("`lose when score(next) = 3`"), "{text}");
    assert!(note.contains("never applied in the") && !note.contains("win when"), "{text}");
}

#[test]
fn a_must_leave_that_rules_nothing_out_never_applies() {
    for (rules, dead_lines) in [
        ("must leave count(mine) <= 5", &[2][..]),
        ("must leave not repeated(2)", &[2]),
        ("must leave highest count(mine)", &[2]),
        ("must leave highest count(mine & b2)", &[]),
        ("must leave moves > 1 or no mine & b2\nmust leave moves > 1 or to != b2", &[3]),
    ] {
        let (report, text) = checked(&format!("{VARIANT}{rules}"), &[]);
        let found = report["diagnostics"].as_array().unwrap().iter();
        assert!(found.map(|it| it["line"].as_u64().unwrap()).eq(dead_lines.iter().copied()), "{text}");
        assert!(codes(&report).iter().all(|code| *code == "never-applies"), "{text}");
    }
}

#[test]
fn a_rule_with_for_never_applies_only_if_no_copy_does() {
    for (range, expected) in [("3..4", &[][..]), ("4..5", &["never-applies"])] {
        let (report, text) = checked(&format!("{VARIANT}place on empty & row(n) for n in {range}"), &[]);
        assert_eq!(codes(&report), expected, "{text}");
    }
}

#[test]
fn only_legal_moves_of_one_priority_can_conflict() {
    for (rules, expected) in [
        ("must place on empty & b2 then again\nmust leave moves > 1 or no mine & b2", &[][..]),
        ("place on empty & b2 when moves = 0 then again\nmust leave moves > 1 or no mine & b2", &["never-applies"]),
        (
            "place on empty & a1 then again\nmust place on empty & b2\nmust leave no mine & b2\ndraw when stuck",
            &["conflict", "never-applies"],
        ),
    ] {
        let (report, text) = checked(&format!("{VARIANT}{rules}"), &[]);
        assert_eq!(codes(&report), expected, "{text}");
    }
}

#[test]
fn play_is_endless_only_if_no_repeated_stops_it() {
    let sliding = "game \"Sample\"\nplayers X, O\nboard grid(3, 2)\nstart X on a1\nstart O on c2\n\
                   move mine to step(from, left | right)";
    for (rules, expected) in [
        ("\nmust leave not repeated(2)\nlose when stuck", &[][..]),
        ("\nmust leave not repeated(2) or no mine & {c1, a2}", &["endless"]),
        (" then add 1 to score\ndraw when repeated(3, score)", &[]),
        (" then add 1 to score\nmust leave not repeated(3, score)\nlose when stuck", &[]),
        (" then add 1 to score\ndraw when repeated(3)", &["endless"]),
    ] {
        let (report, text) = checked(&format!("{sliding}{rules}"), &[]);
        assert_eq!(codes(&report), expected, "{text}");
    }
}

#[test]
fn a_test_can_start_afresh_from_a_position() {
    let tests = "test \"a fork\" {\n  play c3\n  position \"X: a1 b2 a3; O: b1 c3; turn O\"\n  expect solved X wins\n  \
                 expect never O wins\n  position \"O: a1 a2 a3; turn X\"\n  expect O wins\n  expect never X wins\n}";
    let (report, text) = checked(&format!("{VARIANT}{tests}"), &[]);
    // Only the claim that O cannot win from the first position is false.
    assert_eq!((codes(&report), &report["diagnostics"][0]["line"]), (vec!["test-failed"], &json!(6)), "{text}");
}

#[test]
fn exploring_can_start_from_a_position_that_play_cannot_reach() {
    let (report, text) =
        checked(&format!("{VARIANT}pass when count(mine) = 9"), &["--position", "XOX/XOO/OX.; turn O"]);
    assert_eq!((&report["explored"]["positions"], codes(&report)), (&json!(2), vec![]), "{text}");
    assert_eq!(codes(&checked(VARIANT, &["--position", "X: d4"]).0), ["bad-position"]);
}
