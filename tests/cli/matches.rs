//! `tittat match`: strengths, verdicts, records and the pie rule.

use serde_json::{Value, json as value};

use crate::harness::{json, run};

/// A report for people, on one line.
fn told(arguments: &[&str]) -> String {
    run(arguments).stdout.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn moves_of(record: &Value) -> String {
    record["moves"].as_array().unwrap().iter().map(|made| made.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_verdict_names_its_strength_and_gives_way_to_a_proof() {
    let arguments = ["match", "tic-tac-toe", "--games", "400", "--random", "all", "--seed", "1"];
    let text = told(&arguments);
    assert!(text.contains("With best play, the game is a draw.") && !text.contains("favours"), "{text}");
    assert!(text.contains("More games went to X than luck would explain, in random play."), "{text}");
    assert_eq!((&json(&arguments)["solved"], &json(&arguments)["winner"]), (&value!(true), &Value::Null));
    let text = told(&["match", "three-d", "--games", "12", "--nodes", "300", "--seed", "1"]);
    assert!(text.contains("favours X at this strength (hard at 300 nodes a move)"), "{text}");
    assert_eq!(json(&["match", "gomoku", "--games", "1", "--random", "all"])["solved"], false);
}

#[test]
fn each_player_can_have_a_strength() {
    for (strong, weak) in [("X", "O"), ("O", "X")] {
        let (nodes, level) = (format!("{strong}=600"), format!("{weak}=easy"));
        let arguments =
            ["match", "connect-four", "--games=6", "--seed=1", "--nodes", &nodes, "--nodes=1", "--level", &level];
        assert!(json(&arguments)["wins"][strong].as_u64() >= Some(5), "{strong}");
        let text = told(&arguments);
        assert!(text.contains(&format!("{strong}: hard at 600 nodes a move")) && !text.contains("luck"), "{text}");
    }
}

#[test]
fn a_strength_is_never_dropped_in_silence() {
    for (flags, words) in [
        (["--level=hard", "--level=medium"], "--level X=hard --level O=medium"),
        (["--nodes=10", "--nodes=20"], "`--nodes` is given twice"),
        (["--nodes=x=10", "--nodes=all=20"], "twice for X"),
        (["--time=1", "--time=2"], "`--time` is given twice"),
        (["--level=O=easy", "--random=O"], "O is to move at random"),
        (["--level=Z=easy", "--games=1"], "`Z`"),
    ] {
        let output = run(&[&["match", "tic-tac-toe"], &flags[..]].concat());
        assert!(output.code == 2 && output.stderr.contains(words), "{output:?}");
    }
}

#[test]
fn the_records_are_the_games_that_were_counted() {
    let report = json(&["match", "tic-tac-toe", "--games=8", "--random=all", "--moves=b2", "--seed=1"]);
    let records = report["records"].as_array().unwrap();
    for record in records {
        let shown = json(&["show", "tic-tac-toe", "--moves", &moves_of(record)]);
        assert_eq!((&shown["over"], &shown["winner"]), (&value!(true), &record["winner"]));
    }
    let won = records.iter().filter(|record| record["winner"] == "X").count();
    assert_eq!((records.len(), &value!(won)), (8, &report["wins"]["X"]));
}

#[test]
fn the_pie_rule_gives_a_solved_game_to_the_second_seat() {
    let hex = ["match", "hex", "--set=size=3", "--games=6", "--seed=1"];
    let (plain, swapping) = (json(&[&hex[..], &["--no-swap"]].concat()), json(&[&hex[..], &["--swap"]].concat()));
    assert_eq!((&plain["wins"]["X"], &plain["wins_by_seat"]), (&value!(6), &Value::Null));
    assert_eq!(swapping["wins_by_seat"], value!([0, 6]));
    for record in swapping["records"].as_array().unwrap() {
        assert_eq!(record["winner"], if record["swapped"] == true { "X" } else { "O" });
    }
    assert!(told(&[&hex[..], &["--swap"]].concat()).contains("and with it the second seat wins"));
    assert_eq!(json(&[&hex[..], &["--swap", "--moves=b2"]].concat())["swaps"], 6);
    assert_eq!(json(&[&hex[..], &["--swap", "--moves=b2 a1"]].concat())["swaps"], Value::Null);
    assert_eq!(run(&["match", "three-player", "--swap"]).code, 2);
}

#[test]
fn a_strength_goes_with_the_person_who_changes_sides() {
    let report = json(&["match", "hex", "--set=size=3", "--swap", "--moves=b2", "--random=X", "--games=6", "--seed=1"]);
    assert_eq!((&report["wins"]["X"], &report["wins_by_seat"]), (&value!(6), &value!([0, 6])));
}
