//! Starting from a position, on the command line and at the prompt.

use serde_json::json;

use super::{assert_in_order, play, talk};
use crate::harness::{Sandbox, json, run};

#[test]
fn every_command_that_takes_moves_starts_from_a_position() {
    let given = ["tic-tac-toe", "--position", "X.O/.X./3; turn O", "--moves", "a1"];
    let answer = |command: &[&str]| json(&[&command[..1], &given, &command[1..]].concat());
    assert_eq!(answer(&["show"])["position"], "X: b2 a3; O: a1 c3; turn X");
    assert_eq!(answer(&["perft", "1"])["counts"], json!([5]));
    assert_eq!(answer(&["solve"])["moves_to_end"], 1);
    assert_eq!(answer(&["best", "--nodes", "99"])["move"], "c1");
    assert_eq!(answer(&["match", "--games", "2"])["wins"]["X"], 2);
}

#[test]
fn a_bad_position_exits_with_1() {
    let output = run(&["show", "tic-tac-toe", "--position", "X: a1; O: d4", "--json"]);
    assert_eq!((output.code, &output.json()["diagnostics"][0]["code"]), (1, &json!("bad-position")));
}

#[test]
fn piles_are_shown_as_runs_from_the_bottom() {
    let sandbox = Sandbox::new();
    sandbox.write("p.tat", "game \"P\"\nplayers X, O\nboard grid(2, 1)\npiles\nplace on all");
    let shown = sandbox.run(&["show", "p.tat", "--position", "O: 2*a1; X: a1 b1", "--moves", "a1", "--json"]).json();
    let run = |owner: &str| json!({ "owner": owner, "kind": "piece", "count": 2 });
    assert_eq!(shown["cells"]["a1"], json!({ "owner": "X", "kind": "piece", "pile": [run("O"), run("X")] }));
    assert_eq!(shown["position"], "X: b1; O: 2*a1; X: 2*a1; turn O");
    assert_eq!(json(&["show", "tic-tac-toe", "--moves", "a1"])["cells"]["a1"]["pile"], json!(null));
}

#[test]
fn setup_changes_a_piece_at_a_time_and_undo_takes_each_back() {
    let input = "b2\nsetup O a1\nsetup clear b2\nsetup turn X\nsetup X z9\nposition\nc3\nundo\nundo\nundo\nposition\nundo\nhistory\n";
    let parts =
        ["no cell `z9`", "\nO: a1; turn X\n", "Took back c3", "\nX: b2; O: a1; turn O\n", "Went back", "\n1. b2\n"];
    assert_in_order(&play("tic-tac-toe --human all", input), &parts);
}

#[test]
fn the_computer_waits_while_a_position_is_set_up() {
    let text = play("tic-tac-toe", "position OO./3/XX.; turn O\nsetup X b2\n\nnew\nposition\n");
    assert_in_order(&text, &["Press Enter", "Press Enter", "O plays c3", "O wins", "\nturn X\n"]);
}

#[test]
fn a_position_outlasts_saving_and_reloading() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.tat", "game \"Mine\" extends \"tic-tac-toe\"");
    let text = talk(&sandbox, "play mine.tat --human all", "save plain\nsetup O a1\nb2\nreload\nsave set\n");
    assert!(
        text.contains("replayed 1 move")
            && sandbox.read("plain").contains("format 1")
            && sandbox.read("set").contains("format 2")
    );
    assert_eq!(sandbox.run(&["show", "set", "--json"]).json()["position"], "X: b2; O: a1; turn O");
}
