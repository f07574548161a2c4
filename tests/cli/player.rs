//! `best`, `match`, and the prompt's `analyse` and `review`.

use serde_json::{Value, json as value};

use crate::harness::{Sandbox, json, run};

const DIVIDES_BY_ZERO: &str = "game \"Faulty\"\nplayers X, O\nboard grid(2, 2)\n\
    place on empty then add 1 / count(empty) to score\ndraw when no empty\n";

/// What the prompt prints when people play both sides and type this.
fn at_the_prompt(game: &str, input: &str) -> String {
    let output = Sandbox::new().run_with_input(&["play", game, "--human", "all", "--time", "0.05"], input);
    assert_eq!((output.code, output.stderr.as_str()), (0, ""), "{output:?}");
    output.stdout
}

/// Whether a line has exactly these words.
fn has_line(text: &str, words: &str) -> bool {
    text.lines().any(|line| line.split_whitespace().eq(words.split_whitespace()))
}

#[test]
fn best_gives_the_move_and_says_whether_it_is_proven() {
    let answer = json(&["best", "tic-tac-toe", "--moves", "a1 b2 a2"]);
    assert_eq!((&answer["move"], &answer["proven"]), (&value!("a3"), &value!(true)));
    assert_eq!(run(&["best", "tic-tac-toe", "--moves", "a1 b1 a2 b2"]).stdout, "a3\nProven: win in 1 for X.\n");
    let answer = json(&["best", "hex", "--nodes", "200"]);
    assert_eq!((&answer["proven"], &answer["nodes"]), (&value!(false), &value!(200)));
}

#[test]
fn best_repeats_under_nodes_whatever_the_threads() {
    let ask = |threads| json(&["best", "reversi", "--moves", "d3", "--nodes", "300", "--threads", threads]);
    assert_eq!(ask("1"), ask("3"));
}

#[test]
fn best_answers_with_no_time_at_all() {
    assert_eq!(json(&["best", "connect-four", "--moves", "a b a b a", "--time", "0"])["move"], "a4");
}

#[test]
fn best_has_no_move_when_the_game_is_over() {
    let arguments = ["best", "tic-tac-toe", "--moves", "a1 b1 a2 b2 a3"];
    assert_eq!(json(&arguments)["move"], Value::Null);
    assert_eq!(run(&arguments).stdout, "No move: X has won.\n");
}

#[test]
fn a_fault_that_cannot_be_avoided_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("faulty.tat", DIVIDES_BY_ZERO);
    for arguments in [&["best", "faulty.tat", "--moves", "a1 a2 b1", "--json"][..], &["match", "faulty.tat", "--json"]]
    {
        let output = sandbox.run(arguments);
        let diagnostic = &output.json()["diagnostics"][0];
        assert_eq!((output.code, &diagnostic["code"]), (1, &value!("arithmetic")));
        assert_eq!(diagnostic["moves"].as_array().unwrap().len(), 4);
    }
}

#[test]
fn perfect_players_draw_every_game_of_tic_tac_toe() {
    let report = json(&["match", "tic-tac-toe", "--games", "6"]);
    for (field, wanted) in [("games", 6.0), ("draws", 6.0), ("unfinished", 0.0), ("mean_length", 9.0)] {
        assert_eq!(report[field].as_f64(), Some(wanted), "{field}");
    }
    assert_eq!(report["wins"], value!({ "X": 0, "O": 0 }));
}

#[test]
fn a_match_repeats_under_a_seed_whatever_the_threads() {
    let play = |seed, threads| {
        json(&[
            "match",
            "hex",
            "--set",
            "size=6",
            "--games",
            "5",
            "--nodes",
            "20",
            "--seed",
            seed,
            "--threads",
            threads,
        ])
    };
    assert_eq!(play("1", "1"), play("1", "3"));
    assert_ne!(play("1", "1"), play("2", "1"));
}

#[test]
fn the_games_of_a_match_differ() {
    let report = json(&["match", "connect-four", "--games", "12", "--nodes", "500", "--seed", "1"]);
    assert!(report["lengths"].as_object().unwrap().values().all(|games| games.as_u64() < Some(6)), "{report}");
}

#[test]
fn the_computer_beats_random_play() {
    for (game, random, computer) in
        [("connect-four", "x", "O"), ("breakthrough", "Black", "White"), ("reversi", "White", "Black")]
    {
        let report = json(&["match", game, "--games", "4", "--nodes", "200", "--random", random, "--seed", "1"]);
        assert_eq!(report["wins"][computer], 4, "{game}");
    }
}

#[test]
fn random_play_comes_near_its_true_odds() {
    let arguments = ["match", "tic-tac-toe", "--games", "2000", "--random", "all", "--seed", "1"];
    let report = json(&arguments);
    for (player, odds) in [("X", 737.0 / 1260.0), ("O", 121.0 / 420.0)] {
        let [low, high] = [0, 1].map(|end| report["intervals"][player][end].as_f64().unwrap());
        assert!((0.035..0.05).contains(&(high - low)) && (low.midpoint(high) - odds).abs() < high - low, "{report}");
    }
    let text = run(&arguments).stdout;
    assert!(text.contains("More games went to X"), "{text}");
    assert_eq!(text.lines().filter(|line| line.ends_with('#')).count(), 5, "{text}");
    let draws = report["draws"].as_f64().unwrap();
    assert!(has_line(&text, &format!("{draws} {:.0}% full: draw when no empty", draws / 20.0)), "{text}");
}

#[test]
fn a_match_lists_seated_players_and_gives_up_on_endless_games() {
    let report = json(&["match", "tit-tat-toe", "--set", "seats=3", "--games", "10"]);
    assert!(report["wins"].as_object().unwrap().keys().eq(["A", "B", "C"]));
    let sandbox = Sandbox::new();
    sandbox.write("idle.tat", "game \"Idle\"\nplayers A, B\nboard cells(c)\npass\n");
    let report = sandbox.run(&["match", "idle.tat", "--games", "3", "--longest", "50", "--json"]).json();
    assert_eq!((&report["unfinished"], &report["draws"]), (&value!(3), &value!(0)));
}

#[test]
fn a_match_refuses_a_player_who_is_not_there() {
    let output = run(&["match", "tic-tac-toe", "--random", "Z"]);
    assert!(output.code == 2 && output.stderr.contains("`Z`"), "{output:?}");
}

#[test]
fn analyse_gives_every_move_its_result_and_distance() {
    let text = at_the_prompt("tic-tac-toe", "b2 b1 a1 c3\nanalyse\n");
    for line in ["win in 2 turns a2 a3", "draw c1 c2 b3", "a3 makes a double threat: c1 and a2."] {
        assert!(has_line(&text, line), "no `{line}` in\n{text}");
    }
    assert_eq!(text.matches("W2").count(), 2, "{text}");
}

#[test]
fn analyse_warns_of_a_double_threat_and_shows_estimates_as_such() {
    let text = at_the_prompt("tic-tac-toe", "b2 b1 a1 c3 a3\nanalyse\n");
    assert!(has_line(&text, "X has a double threat: c1 and a2.") && text.contains("loss after 1 turn"), "{text}");
    let text = at_the_prompt("reversi", "analyse\n");
    assert!(text.contains("about ") && text.contains("estimates") && !text.contains("win in"), "{text}");
}

#[test]
fn review_names_the_move_that_threw_the_game_away() {
    let text = at_the_prompt("tic-tac-toe", "b2 b1 a1 c3 a3 a2 c1\nreview\n");
    assert!(has_line(&text, "Move 1, O's b1, threw the draw away."), "{text}");
    let text = at_the_prompt("tic-tac-toe", "b2 b1 a1 c3 c1 a3 b3 a2 c2\nreview\n");
    assert!(has_line(&text, "Move 3, X's c1, threw the win away."), "{text}");
    let text = at_the_prompt("tic-tac-toe", "b2 a1 c3 a3 a2 c2 b1 b3 c1\nreview\n");
    assert!(has_line(&text, "No move threw the game away."), "{text}");
}
