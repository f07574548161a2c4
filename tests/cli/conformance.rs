//! The shipped games against figures that other programs computed.

use std::collections::BTreeSet;
use std::fs::{read_dir, read_to_string};

use serde_json::{Value, json};

use crate::harness::{json, project};

/// Counts of move sequences are compared up to this size.
const MOST_SEQUENCES: u64 = 400_000;
/// Positions are counted in games with up to this many.
const MOST_POSITIONS: u64 = 200_000;

/// The names of the files in a folder, without their extensions.
fn stems(folder: &str) -> BTreeSet<String> {
    let files = read_dir(project(folder)).unwrap();
    files.map(|file| file.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned()).collect()
}

fn data(game: &str) -> Value {
    serde_json::from_str(&read_to_string(project(&format!("tests/data/conformance/{game}.json"))).unwrap()).unwrap()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// Each game with each setting of its options that there are figures for.
fn cases() -> impl Iterator<Item = (String, Value)> {
    let of_game =
        |game: String| items(&data(&game)["cases"]).to_vec().into_iter().map(move |case| (game.clone(), case));
    stems("tests/data/conformance").into_iter().flat_map(of_game)
}

fn ask(args: &[&str], options: &Value) -> Value {
    let settings = options.as_object().unwrap().iter().map(|(name, value)| format!("--set={name}={value}"));
    let settings: Vec<String> = settings.collect();
    json(&args.iter().copied().chain(settings.iter().map(String::as_str)).collect::<Vec<_>>())
}

#[test]
fn every_rule_file_is_shipped_and_has_figures() {
    let listed = json(&["list"]);
    let names: BTreeSet<String> = items(&listed).iter().map(|game| game["name"].as_str().unwrap().to_owned()).collect();
    assert_eq!(names, stems("rules"));
    assert_eq!(names, stems("tests/data/conformance"));
    for game in items(&listed) {
        assert_eq!(game["players"], data(game["name"].as_str().unwrap())["players"]);
    }
}

#[test]
fn recorded_games_replay() {
    for (game, case) in cases() {
        for record in items(&case["games"]) {
            let moves = record["moves"].as_str().unwrap();
            let shown = ask(&["show", &game, "--moves", moves], &case["options"]);
            let history =
                |field: &str| items(&shown["history"]).iter().map(|turn| turn[field].clone()).collect::<Value>();
            assert_eq!(history("move"), moves.split(' ').collect::<Value>(), "{game}");
            assert_eq!(history("choices"), record["legal_counts"], "{game}: {moves}");
            assert_eq!((&shown["over"], &shown["winner"]), (&json!(true), &record["winner"]), "{game}: {moves}");
            if let Some(scores) = record.get("scores") {
                assert_eq!(
                    shown["scores"].as_object().unwrap().values().cloned().collect::<Value>(),
                    *scores,
                    "{game}"
                );
            }
        }
    }
}

fn assert_counts(game: &str, case: &Value, start: &[&str]) {
    let within_budget = items(&case["perft"]).iter().take_while(|count| count.as_u64().unwrap() <= MOST_SEQUENCES);
    let counts: Vec<Value> = within_budget.cloned().collect();
    let counted = ask(&[&["perft", game, &counts.len().to_string()], start].concat(), &case["options"]);
    assert_eq!(items(&counted["counts"]), counts, "{game} {} {start:?}", case["options"]);
}

#[test]
fn move_sequences_are_counted_right() {
    cases().for_each(|(game, case)| assert_counts(&game, &case, &[]));
}

#[test]
fn move_sequences_from_given_positions_are_counted_right() {
    let mut positions = 0;
    for game in stems("tests/data/conformance") {
        for case in data(&game).get("positions").map_or(&[][..], items) {
            assert_counts(&game, case, &["--position", case["position"].as_str().unwrap()]);
            positions += 1;
        }
    }
    assert!(positions > 0);
}

/// A file that kept more in a position than its game needs would still replay and count sequences right.
#[test]
fn small_games_have_the_right_number_of_positions() {
    for (game, case) in cases() {
        let positions = &case["solved"]["positions"];
        if positions.as_u64().is_some_and(|positions| positions <= MOST_POSITIONS) {
            assert_eq!(
                ask(&["solve", &game, "--count", "--quick", "--time=60"], &case["options"])["positions"],
                *positions,
                "{game}"
            );
        }
    }
}

/// Each option of a shipped game that has a lowest and a highest value, with those.
fn option_ranges(game: &str) -> Vec<(String, [Value; 2])> {
    let range = |line: &str| {
        let words: Vec<&str> = line.strip_prefix("option ")?.split(' ').collect();
        let either = ["false", "true"].contains(&words[2]).then_some(("false", "true"));
        let bounds = either.or_else(|| words.get(4)?.split_once(".."))?;
        Some((words[0].to_owned(), [bounds.0, bounds.1].map(|bound| bound.parse().unwrap())))
    };
    read_to_string(project(&format!("rules/{game}.tat"))).unwrap().lines().filter_map(range).collect()
}

#[test]
fn options_play_at_both_ends_of_their_ranges() {
    for game in stems("rules") {
        let ranges = option_ranges(&game);
        // Every combination of ends, so that the narrowest board meets the tallest.
        for ends in (0..1 << ranges.len()).filter(|_| !ranges.is_empty()) {
            let options =
                ranges.iter().enumerate().map(|(at, (name, range))| (name.clone(), range[ends >> at & 1].clone()));
            let options = Value::Object(options.collect());
            let played = ask(&["match", &game, "--games=1", "--random=all", "--seed=1"], &options);
            assert_eq!((&played["games"], &played["unfinished"]), (&json!(1), &json!(0)), "{game} {options}");
            assert!(played["mean_length"].as_f64().unwrap() >= 1.0, "{game} {options}");
        }
    }
}
