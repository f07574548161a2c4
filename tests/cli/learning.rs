//! `tittat learn`, and the commands that play with what it keeps.

use std::path::PathBuf;

use crate::harness::Sandbox;

/// Larger numbers are simply better here, which is soon learnt, while random games drown it in the dice.
const RACE: &str = "game \"Race\"\nplayers A, B\nboard grid(1, 1)\noption goal = 400\nvar die = 0\n\
    chance choose 1..40 then set die = chosen, continue pick\n\
    stage pick { choose 0..30 then add (die + chosen) / 2 to score }\n\
    win when score >= goal / 3\n";

/// Gives the file, and whether the lesson won its trial.
fn learn(sandbox: &Sandbox, seconds: f64) -> (PathBuf, bool) {
    let output = sandbox.run(&["learn", "race.tat", "--time", &seconds.to_string(), "--threads", "1", "--json"]);
    assert_eq!((output.code, &*output.stderr), (0, ""));
    (output.json()["path"].as_str().unwrap().into(), output.json()["kept"] == true)
}

/// A sandbox in which the race has been learnt. How long a lesson that takes depends on the machine.
fn taught() -> (Sandbox, PathBuf) {
    let sandbox = Sandbox::new();
    sandbox.write("race.tat", RACE);
    let mut lessons = (0..8).map(|doublings| learn(&sandbox, 2_f64.powi(doublings)));
    let (path, _) = lessons.find(|(_, is_kept)| *is_kept).expect("it never learnt to win");
    (sandbox, path)
}

fn who_has_learnt(sandbox: &Sandbox, args: &str) -> [bool; 2] {
    let line = format!("match race.tat --games 1 --longest 4 --json {args}");
    let answer = sandbox.run(&line.split_whitespace().collect::<Vec<_>>()).json();
    ["A", "B"].map(|player| answer["learnt"][player] == true)
}

#[test]
fn what_is_learnt_is_used_against_the_clock_and_otherwise_only_if_asked() {
    let (sandbox, path) = taught();
    assert!(path.starts_with(sandbox.path(".cache/tittat")), "{path:?}");
    for (args, who) in [
        ("", [false, false]),
        ("--time 0.01", [true, true]),
        ("--time 0.01 --no-learnt", [false, false]),
        ("--time 0.01 --level B=7", [true, false]),
        ("--time 0.01 --set goal=500", [false, false]),
        ("--nodes 50 --learnt", [true, true]),
        ("--nodes 50 --learnt=B", [false, true]),
    ] {
        assert_eq!(who_has_learnt(&sandbox, args), who, "{args}");
    }
    let told = sandbox.run(&["match", "race.tat", "--games", "1", "--longest", "4", "--learnt=A"]).stdout;
    assert!(told.contains("A: hard at 2,000 nodes a move, with what it has learnt\n"), "{told}");
    let report = |more: &[&str]| sandbox.run(&[&["report", "race.tat", "--nodes", "4", "--games", "2"], more].concat());
    assert!(report(&["--learnt"]).stdout.contains("has learnt") && !report(&[]).stdout.contains("has learnt"));

    let best = |sandbox: &Sandbox, more: &[&str]| {
        sandbox.run(&[&["best", "race.tat", "--moves", "7", "--nodes", "100", "--json"], more].concat()).json()
    };
    assert_eq!(best(&sandbox, &[]), best(Sandbox::new().write("race.tat", RACE), &[]));
    assert_eq!(best(&sandbox, &["--learnt"]), best(&sandbox, &["--learnt"]));
    assert_ne!(best(&sandbox, &["--learnt"])["score"], best(&sandbox, &[])["score"]);

    let score = |flags: &[&str]| {
        let input = "position startpos moves 7\ngo nodes 100\n";
        let said = sandbox.run_with_input(&[&["engine", "race.tat", "--seed", "1"], flags].concat(), input).stdout;
        said.split(" nodes").next().unwrap().to_owned()
    };
    assert_eq!(score(&[]), score(&["--no-learnt"]));
    assert_ne!(score(&[]), score(&["--learnt"]));

    sandbox.write("race.tat", format!("# Renamed.\n{}", RACE.replace("Race", "Dash").replace("die", "roll")));
    assert_eq!(who_has_learnt(&sandbox, "--learnt"), [true; 2]);
    assert_eq!(sandbox.run(&["learn", "race.tat", "--forget"]).stdout, "Dash: what was learnt is forgotten.\n");
    assert!(!path.exists());
    assert_eq!(sandbox.run(&["learn", "race.tat", "--forget"]).stdout, "Dash: nothing had been learnt.\n");
    assert!(sandbox.run(&["best", "race.tat", "--nodes", "1", "--learnt"]).stderr.contains("tittat learn"));
}

#[test]
fn a_cache_that_is_damaged_or_cannot_be_written_is_no_error() {
    let (sandbox, path) = taught();
    let whole = std::fs::read(&path).unwrap();
    for damaged in [&whole[..whole.len() / 2], b"", b"tittat learnt, format 1\n"] {
        std::fs::write(&path, damaged).unwrap();
        assert_eq!(who_has_learnt(&sandbox, "--time 0.01"), [false; 2]);
    }
    assert_eq!(learn(&sandbox, 0.1).0, path);
    assert!(std::fs::read(&path).unwrap().starts_with(b"tittat learnt, format 2\n"));

    std::fs::remove_dir_all(sandbox.path(".cache")).unwrap();
    let output = sandbox.write(".cache", "not a folder").run(&["learn", "race.tat", "--time", "0.1", "--json"]);
    assert!(
        output.code == 0 && output.json()["path"].is_null() && output.stderr.contains("nothing was kept"),
        "{output:?}"
    );
}

#[test]
fn flags_that_cannot_be_obeyed_are_refused() {
    for (args, cause) in [
        ("match hex --learnt=Z", "no player `Z`"),
        ("match hex --learnt --no-learnt", "cannot be used with"),
        ("report hex --learnt=X", "cannot name a player"),
        ("learn hex --forget --time 1", "cannot be used with"),
        ("best hex --level 11", "1 to 10"),
    ] {
        let output = crate::harness::run(&args.split(' ').collect::<Vec<_>>());
        assert!(output.code == 2 && output.stderr.contains(cause), "{args}: {output:?}");
    }
}

#[test]
fn at_the_prompt_a_number_alone_is_still_seconds() {
    let said = Sandbox::new()
        .run_with_input(&["play", "tic-tac-toe", "--level", "7"], "level 3\nlevel all=3\nlevel O=10\n")
        .stdout;
    for line in ["level is 7, with up to 3 s", "type `level all=3`", "level is 3, with", "for O it is hard"] {
        assert!(said.contains(line), "{line} is not in {said}");
    }
}
