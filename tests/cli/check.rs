//! Tests of `tittat check`, of `tittat engine` and of the library.

mod claims;
mod engine;
mod library;
mod manual;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::harness::{Sandbox, project, run};

const WARNINGS: [&str; 4] = ["endless", "never-applies", "conflict", "unused"];
/// Enough to list 30,000 positions, and so every small game.
const BRIEFLY: &str = "--effort=0.05";

fn check(folder: &str) -> (i32, Vec<Value>) {
    let output = run(&["check", "--strict", "--json", BRIEFLY, project(folder).to_str().unwrap()]);
    (output.code, output.json()["files"].as_array().unwrap().clone())
}

fn path_of(file: &Value) -> PathBuf {
    file["path"].as_str().unwrap().into()
}

/// Whether a diagnostic is the one meant by `CODE[|CODE] [line=N] [says=WORD] [moves=LENGTH]`.
fn fits(diagnostic: &Value, expected: &str) -> bool {
    let (code, details) = expected.split_once(' ').unwrap_or((expected, ""));
    let Some(code) = code.split('|').find(|code| diagnostic["code"] == *code) else { return false };
    let severity = if WARNINGS.contains(&code) { "warning" } else { "error" };
    let holds = |detail: &str| match detail.split_once('=').unwrap() {
        ("line", line) => diagnostic["line"].as_u64() == line.parse().ok(),
        ("says", word) => format!("{} {}", diagnostic["message"], diagnostic["help"]).contains(word),
        ("moves", length) => diagnostic["moves"].as_array().map(Vec::len) == length.parse().ok(),
        unknown => panic!("{unknown:?}"),
    };
    diagnostic["severity"] == severity && details.split_whitespace().all(holds)
}

/// The moves of a finding must be playable, and lead to the same error in play.
fn assert_replays(path: &Path, diagnostic: &Value) {
    let Some(moves) = diagnostic["moves"].as_array() else { return };
    if diagnostic["message"].as_str().unwrap().starts_with("with `") || diagnostic["code"] == "limit" {
        return;
    }
    let moves: Vec<&str> = moves.iter().map(|made| made.as_str().unwrap()).collect();
    let shown = run(&["show", path.to_str().unwrap(), "--json", "--moves", &moves.join(" ")]).json();
    let is_error_in_play = ["stuck", "arithmetic"].iter().any(|code| diagnostic["code"] == *code);
    let expected = if is_error_in_play { &diagnostic["code"] } else { &Value::Null };
    assert_eq!(&shown["diagnostics"][0]["code"], expected, "{}: {shown}", path.display());
}

#[test]
fn each_faulty_file_gets_the_diagnostics_that_it_expects_and_no_others() {
    let (code, files) = check("tests/data/faults");
    assert_eq!((code, files.len()), (1, std::fs::read_dir(project("tests/data/faults")).unwrap().count()));
    for file in files {
        let text = std::fs::read_to_string(path_of(&file)).unwrap();
        let expected: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("# expect ")).collect();
        let found = file["diagnostics"].as_array().unwrap();
        let agree = found.len() == expected.len() && found.iter().zip(expected).all(|(found, it)| fits(found, it));
        assert!(agree && file["ok"] == false, "{file:#}");
        found.iter().for_each(|diagnostic| assert_replays(&path_of(&file), diagnostic));
    }
}

fn assert_clean(folder: &str) {
    let (code, files) = check(folder);
    for file in &files {
        let text = std::fs::read_to_string(path_of(file)).unwrap();
        let tests = text.lines().filter(|line| line.starts_with("test ")).count();
        assert_eq!((&file["diagnostics"], &file["ok"]), (&json!([]), &json!(true)), "{file:#}");
        assert_eq!(file["tests"], json!({ "passed": tests, "failed": 0 }), "{file:#}");
    }
    assert!(code == 0 && !files.is_empty());
}

#[test]
fn sound_games_raise_no_alarm() {
    assert_clean("tests/data/sound");
}

#[test]
fn the_feature_files_pass_their_tests() {
    assert_clean("tests/data/features");
}

#[test]
fn the_shipped_games_are_clean() {
    assert_clean("rules");
}

#[test]
fn the_examples_are_clean() {
    assert_clean("examples");
}

fn explored(text: &str, more: &[&str]) -> Value {
    let output = Sandbox::new().write("game.tat", text).run(&[&["check", "game.tat", "--json"], more].concat());
    output.json()["files"][0]["explored"].clone()
}

const VARIANT: &str = "game \"Sample\" extends \"tic-tac-toe\"\n";

#[test]
fn a_clean_run_says_what_it_learned() {
    let output = run(&["check", "tic-tac-toe"]);
    assert_eq!(output.code, 0);
    for fact in ["tic-tac-toe: ok", "every position (5,478)", "5 to 9 moves", "X wins, O wins and draw", "line(3)"] {
        assert!(output.stdout.contains(fact), "{fact}: {}", output.stdout);
    }
    assert_eq!(output.stdout.lines().count(), 2);
}

#[test]
fn positions_are_counted_as_the_solver_counts_them() {
    let counts_moves = "game \"Sample\"\nplayers X, O\nboard grid(4, 1)\nplace on empty\npass when moves < 2\n\
                        place on empty & a1 when moves = 0\nchoose \"two\" when count(empty) > 2 \
                        then put on empty & {a1, b1, c1}\ndraw when no empty";
    for text in [counts_moves, "game \"Sample\" extends \"two-part\""] {
        let solved = Sandbox::new().write("game.tat", text).run(&["solve", "game.tat", "--count", "--json"]).json();
        let explored = explored(text, &[]);
        assert_eq!((&explored["positions"], &explored["complete"]), (&solved["positions"], &json!(true)));
    }
}

#[test]
fn effort_decides_how_much_is_explored_and_the_result_repeats() {
    let little = explored(VARIANT, &["--effort=0.002"]);
    assert!(little["complete"] == false && little["random_games"].as_u64() > Some(0), "{little}");
    assert_eq!(little, explored(VARIANT, &["--effort=0.002", "--threads=1"]));
    assert_eq!(explored(VARIANT, &["--effort=0.1"])["complete"], true);
}

#[test]
fn exploring_can_start_after_some_moves() {
    let explored = explored(VARIANT, &["--moves", "a1 b1 c1 a2 b2 a3 c2"]);
    assert_eq!((&explored["positions"], &explored["shortest"]), (&json!(5), &json!(9)));
}

#[test]
fn what_was_only_sampled_is_never_called_proved() {
    let text = "game \"Sample\"\nplayers X, O\nboard grid(6, 6)\nplace on empty\nX wins when no empty\n\
                test \"X always wins\" { expect never draw }";
    let sandbox = Sandbox::new();
    let output = sandbox.write("game.tat", text).run(&["check", "game.tat", "--effort=0.002"]);
    assert_eq!(output.code, 0);
    assert!(output.stdout.contains("`never draw` is not proved, only sampled"), "{}", output.stdout);
}

#[test]
fn a_player_who_is_stuck_only_with_another_setting_gets_a_note() {
    let text = format!("{VARIANT}option stones = 5 in 4..5\nhand stones");
    let output = Sandbox::new().write("game.tat", text).run(&["check", "--strict", "game.tat"]);
    assert!(output.code == 0 && output.stdout.contains("note: with `stones = 4`, X has no move"), "{output:?}");
}

#[test]
fn a_warning_fails_a_file_only_under_strict() {
    let sandbox = Sandbox::new();
    sandbox.write("game.tat", format!("{VARIANT}let corner = a1"));
    for (flags, code, ok) in [(&[][..], 0, true), (&["--strict"], 1, false)] {
        let output = sandbox.run(&[&["check", "game.tat", "--json"], flags].concat());
        assert_eq!((output.code, &output.json()["files"][0]["ok"]), (code, &json!(ok)));
    }
}

#[test]
fn a_file_that_cannot_be_read_does_not_hide_the_others() {
    let sandbox = Sandbox::new();
    for folder in ["games/inner", "nothing"] {
        std::fs::create_dir_all(sandbox.path(folder)).unwrap();
    }
    sandbox.write("games/inner/b.tat", VARIANT).write("games/a.TAT", "game").write("games/notes.txt", "");
    let output = sandbox.run(&["check", "absent.tat", "nothing", "games", "--json"]);
    let report = output.json();
    let codes: Vec<_> = report["files"].as_array().unwrap().iter().map(|it| &it["diagnostics"][0]["code"]).collect();
    assert_eq!((output.code, json!(codes)), (2, json!(["file", "file", "syntax", null])));
    assert_eq!(report["files"][2]["explored"], Value::Null);
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let text = format!("{VARIANT}test \"\u{1b}[2J\u{9b}\" {{ expect X wins }}");
    let output = Sandbox::new().write("\u{7}.tat", text).run(&["check", "\u{7}.tat"]);
    assert!(output.stdout.contains("test-failed"), "{output:?}");
    assert!(output.stdout.chars().all(|character| character == '\n' || !character.is_control()), "{output:?}");
}
