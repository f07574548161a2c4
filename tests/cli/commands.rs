//! Tests of `list`, `rules`, `new`, `show`, `perft`, and of what all commands share.

use std::process::Stdio;

use serde_json::json;

use crate::harness::{Sandbox, json, project, run};

#[test]
fn list_gives_every_file_in_rules() {
    let games = json(&["list"]);
    let games = games.as_array().unwrap();
    assert_eq!(games.len(), project("rules").read_dir().unwrap().count());
    let pencil = games.iter().find(|game| game["name"] == "tit-tat-toe").unwrap();
    assert_eq!((&pencil["players"], &pencil["options"]), (&json!(["A", "B", "C", "D"]), &json!({ "seats": 2 })));
    assert!(run(&["list"]).stdout.contains("width=7 height=6"));
}

#[test]
fn rules_prints_the_file() {
    assert_eq!(run(&["rules", "jam"]).stdout, std::fs::read_to_string(project("rules/jam.tat")).unwrap());
}

#[test]
fn new_writes_a_sound_game_and_never_overwrites() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["new", "blank"]).code, 0);
    assert_eq!(sandbox.run(&["new", "big-board.tat", "--from", "tic-tac-toe"]).code, 0);
    let edited = sandbox.read("big-board.tat").replace("grid(3, 3)", "grid(4, 2)").replace("line(3)", "line(4)");
    assert!(edited.contains("game \"Big Board\""));
    sandbox.write("big-board.tat", &edited);
    let checked = sandbox.run(&["check", "--strict", "blank.tat", "big-board.tat"]);
    assert_eq!(checked.code, 0, "{checked:?}");
    assert_eq!(sandbox.run(&["perft", "big-board.tat", "1", "--json"]).json()["counts"], json!([8]));
    assert_eq!(sandbox.run(&["new", "big-board"]).code, 2);
    assert_eq!(sandbox.read("big-board.tat"), edited);
}

#[test]
fn a_copy_of_any_shipped_game_plays_like_it() {
    let sandbox = Sandbox::new();
    for game in json(&["list"]).as_array().unwrap() {
        let name = game["name"].as_str().unwrap();
        assert_eq!(sandbox.run(&["new", &format!("my-{name}"), "--from", name]).code, 0);
        assert_eq!(sandbox.run(&["show", &format!("my-{name}.tat"), "--json"]).json(), json(&["show", name]));
    }
}

#[test]
fn show_gives_the_position_as_json() {
    let expected = json!({
        "to_move": "X", "chance": false, "legal": ["b1", "c1", "a2", "c2", "a3", "b3", "c3"], "over": false, "winner": null,
        "cells": { "a1": { "owner": "O", "kind": "piece", "pile": null }, "b2": { "owner": "X", "kind": "piece", "pile": null } },
        "scores": null,
        "history": [{ "move": "b2", "player": "X", "choices": 9 }, { "move": "a1", "player": "O", "choices": 8 }],
        "position": "X: b2; O: a1; turn X",
    });
    assert_eq!(json(&["show", "tic-tac-toe", "--moves", "1. B2, a1"]), expected);
    let pencil = json(&["show", "tit-tat-toe", "--set", "seats=3", "--moves", "100 pass"]);
    assert_eq!((&pencil["chance"], &pencil["scores"]), (&json!(true), &json!({ "A": 100, "B": 0, "C": 0 })));
    let won = json(&["show", "wild", "--moves", "o@a1 o@a2", "--moves", "o@a3"]);
    assert_eq!(
        [&won["to_move"], &won["winner"], &won["cells"]["a1"]["owner"]],
        [&json!(null), &json!("First"), &json!(null)]
    );
}

#[test]
fn show_draws_text_and_pictures() {
    let sandbox = Sandbox::new();
    let shown = sandbox.run(&["show", "misere", "--moves", "a1 b1 a2 b2 a3", "--svg", "end.svg"]);
    assert!(shown.stdout.contains("O wins: three in a row loses."), "{shown:?}");
    assert!(sandbox.read("end.svg").contains("<svg"));
    assert_eq!(sandbox.run(&["show", "misere", "--svg", "mine.tat"]).code, 2);
    assert_eq!(sandbox.run(&["show", "misere", "--svg", "no/such/folder.svg"]).code, 2);
}

#[test]
fn perft_counts_alike_on_any_number_of_threads() {
    for threads in ["1", "3"] {
        let counts = json(&["perft", "tic-tac-toe", "10", "--moves", "b2 a1", "--threads", threads]);
        assert_eq!(counts["counts"], json!([7, 42, 210, 720, 1944, 2304, 1584, 0, 0, 0]));
    }
}

#[test]
fn perft_out_of_time_gives_the_counts_so_far() {
    let stopped = run(&["perft", "connect-four", "40", "--time", "0.3", "--json"]);
    let counts = stopped.json()["counts"].as_array().unwrap().clone();
    assert!(stopped.code == 3 && counts.len() < 40, "{stopped:?}");
    assert!(counts.iter().zip([7, 49, 343, 2401]).all(|(count, expected)| *count == expected));
}

#[test]
fn each_failure_has_its_exit_code_and_its_json() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.tat", "game \"Broken\"\nplayers X, O\nboard grid(3, 3)\nplace on emtpy\n");
    sandbox.write("stuck.tat", "game \"Stuck\"\nplayers X, O\nboard grid(1, 1)\nplace on empty\n");
    let cases: [(&[&str], i32, &str); 11] = [
        (&["show", "broken.tat"], 1, "unknown-name"),
        (&["show", "stuck.tat", "--moves", "a1"], 1, "stuck"),
        (&["perft", "jam", "2", "--moves", "r1 r1"], 1, "illegal-move"),
        (&["show", "hex", "--set", "size=99"], 1, "bad-option"),
        (&["rules", "absent.tat"], 2, "file"),
        (&["show", "hex", "--set", "size"], 2, "usage"),
        (&["perft", "hex", "1", "--time", "NaN"], 2, "usage"),
        (&["perft", "hex", "1", "--threads", "0"], 2, "usage"),
        (&["play", "jam", "--ai", "Z"], 2, "usage"),
        (&["shwo"], 2, "usage"),
        (&["jam"], 2, "usage"),
    ];
    for (args, exit, code) in cases {
        let plain = sandbox.run(args);
        assert!(plain.code == exit && plain.stderr.contains("error"), "{args:?}: {plain:?}");
        let output = sandbox.run(&[args, &["--json"]].concat());
        assert_eq!((output.code, &output.json()["diagnostics"][0]["code"]), (exit, &json!(code)), "{args:?}");
    }
}

#[test]
fn plan_shows_memory_and_code_without_their_tables() {
    let text = run(&["plan", "amazons"]).stdout;
    assert!(
        ["Position, to ", "TemporarySet", "Move(1)\n", "OfferEach {", "rays: […]"].iter().all(|it| text.contains(it))
    );
    assert_eq!(json(&["plan", "amazons"])["plan"], text);
}

#[test]
fn common_flags_are_taken_anywhere() {
    let output = run(&["--json", "--seed", "1", "perft", "--threads", "2", "jam", "--seed", "2", "1", "--json"]);
    assert_eq!(output.json(), json!({ "counts": [9] }));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    let rules = "game \"A\u{1b}[2J\u{9b}\"\nabout \"\u{1b}]0;x\u{7}\"\nplayers X, O\nboard cells(a)\n\
        choose \"go\u{1b}[5m\u{9b}\" then say \"\u{1b}[2J\"\n";
    sandbox.write("sly.tat", rules);
    let input = "rules\nmoves\nhint\n:go\nhistory\nundo\n\u{1b}[2J\nhelp \u{7}\nai \u{7}\nsave \u{7}\nload \u{8}\n";
    std::fs::write(sandbox.path("input"), input).unwrap();
    for args in [&["rules"][..], &["show"], &["show", "--json"], &["play", "--nodes", "10"]] {
        let mut command = sandbox.command(&[args, &["sly.tat"]].concat());
        // Only when colour is on is nothing stripped on the way out.
        command.env("CLICOLOR_FORCE", "1").stdin(std::fs::File::open(sandbox.path("input")).unwrap());
        let output = command.output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{text}");
        assert!(
            !text.contains(['\u{7}', '\u{8}', '\u{9b}']) && !text.contains("\u{1b}[2J") && !text.contains("\u{1b}[5m"),
            "{text:?}"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    for args in [
        &["list"][..],
        &["--help"],
        &["man"],
        &["completions", "zsh"],
        &["perft", "hex", "50"],
        &["play", "jam", "--ai", "all"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Sandbox::new().command(args).stdin(Stdio::null()).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{args:?}: {output:?}");
    }
}

#[test]
fn help_completions_manual_and_docs_cover_every_command_and_flag() {
    let help = run(&["--help"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(commands.len() > 15, "{help}");
    let (manual, script) = (run(&["man"]).stdout.replace("\\-", "-"), run(&["completions", "bash"]).stdout);
    let docs = std::fs::read_to_string(project("docs/commands.md")).unwrap();
    for command in commands {
        assert!(
            manual.contains(&format!(".SS {command}\n")) && docs.contains(&format!("tittat {command}")),
            "{command}"
        );
        let help = run(&[command, "--help"]).stdout;
        let first_words = help.lines().filter_map(|line| line.trim_start().split([' ', '[']).next());
        for flag in first_words.filter(|word| word.starts_with("--")) {
            assert!(manual.contains(flag) && script.contains(flag) && docs.contains(flag), "{command} {flag}");
        }
    }
    assert!(script.contains("connect-four"));
}
