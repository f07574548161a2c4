//! Games as people write them down, on the command line and at the prompt.

use serde_json::{Value, json};

use super::{assert_in_order, play, talk};
use crate::harness::{Sandbox, json, run};

const PGN: &str =
    "[Event \"Club night\"]\n[White \"Zoë\"]\n\n1. b2 {not c3,\nnew\n\nor c1} a1\n(1... b1\n2. a1) 2. c3 *\n";

#[test]
fn each_sample_record_is_read_or_refused_with_its_cause() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../../data/records.json")).unwrap();
    for case in cases {
        let text = |field: &str| case[field].as_str().unwrap_or_default();
        let options =
            case["options"].as_object().into_iter().flatten().map(|(name, value)| format!("--set={name}={value}"));
        let flags = case["flags"].as_array().into_iter().flatten().map(|flag| flag.as_str().unwrap().to_owned());
        let flags: Vec<String> = options.chain(flags).chain([format!("--moves={}", text("text"))]).collect();
        let args = ["show", text("game"), "--json"].into_iter().chain(flags.iter().map(String::as_str));
        let shown = run(&args.collect::<Vec<_>>()).json();
        if let Some(history) = shown["history"].as_array() {
            let moves: Vec<&str> = history.iter().map(|made| made["move"].as_str().unwrap()).collect();
            assert_eq!(moves.join(" "), text("moves"), "{case}");
        } else {
            let said = format!("{} {}", shown["diagnostics"][0]["message"], shown["diagnostics"][0]["help"]);
            assert!(
                !text("refused").is_empty() && text("refused").split('|').any(|cause| said.contains(cause)),
                "{case}: {said}"
            );
        }
    }
}

#[test]
fn a_record_file_is_read_in_any_encoding_and_its_error_has_a_line() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "wide.pgn",
        format!("\u{feff}{}", PGN.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    sandbox.write("bad.pgn", PGN.replace("2. c3", "2. b2"));
    let shown = |file| sandbox.run(&["show", "tic-tac-toe", "--record", file, "--moves", "c1", "--json"]).json();
    assert_eq!(shown("wide.pgn")["position"], "X: b2 c3; O: a1 c1; turn X");
    let error = &shown("bad.pgn")["diagnostics"][0];
    assert_eq!((&error["line"], &error["column"], &error["moves"]), (&json!(9), &json!(11), &json!(["b2", "a1"])));
}

#[test]
fn a_record_is_loaded_or_pasted_in_place_of_the_game() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", PGN);
    for given in ["load game.pgn\n", PGN, &PGN.replace('*', ""), "(;B[b2]\n;W[a1]\n;B[c3])\n"] {
        let text = talk(&sandbox, "play tic-tac-toe --human all", &format!("a2\n{given}history\n"));
        assert_in_order(&text, &["Read a game of 3 moves", "\n1. b2 a1\n2. c3\n"]);
    }
    assert_in_order(
        &play("tic-tac-toe --human all", "b2 {c3\nc1} a1\nc3 (\nhistory\n"),
        &["never closed", "\n1. b2 a1\n"],
    );
}

#[test]
fn someone_who_must_pass_does_not_move_for_the_other() {
    let text = play("reversi --set size=4 --moves b1c1d3a1 --human all", "c4\n--\nhistory\n");
    assert_in_order(&text, &["`c4` is not legal", "Black plays pass", "3. pass\n"]);
}

#[test]
fn people_see_columns_without_i_and_files_keep_the_true_names() {
    let sandbox = Sandbox::new();
    let text = talk(&sandbox, "play gomoku --skip-i --human all", "i8\nj8 p15\nposition\nsave game\nnew\nj1\n");
    assert_in_order(&text, &["columns skip I", "plays j8", "plays p15", ": j8; ", "plays j1"]);
    assert!(sandbox.read("game").ends_with("1. i8 o15\n"));
    let shown = json(&["show", "gomoku", "--skip-i", "--position", "X: j1", "--moves", "k1"]);
    assert_eq!((&shown["position"], &shown["history"][0]["move"]), (&json!("X: i1 j1; turn O"), &json!("j1")));
}
