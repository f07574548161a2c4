//! Saving and loading.

use std::fs;

use serde_json::json;

use super::{assert_in_order, talk};
use crate::harness::Sandbox;

const RULES: &str = "game \"Mine\" extends \"tic-tac-toe\"\noption size = 3 in 3..5\nboard grid(size, size)\n";

#[test]
fn a_saved_game_comes_back_with_its_options_and_players() {
    let sandbox = Sandbox::new();
    talk(
        sandbox.write("mine.tat", RULES),
        "play mine.tat --set size=4 --human all --names Ann,Bo",
        "d4 a1 b2\nsave my game\n",
    );
    let text = talk(&sandbox, "", "load \"my game\"\nhistory\nundo\n");
    assert_in_order(&text, &["size=4", "You play Ann and Bo.", "Bo to move", "1. d4 a1\n2. b2\n", "Took back b2"]);
    assert_eq!(sandbox.run(&["perft", "my game", "1", "--json"]).json(), json!({ "counts": [13] }));
}

#[test]
fn the_rule_file_is_found_from_any_folder_and_after_a_move() {
    let sandbox = Sandbox::new();
    for folder in ["old/rules", "old/saves"] {
        fs::create_dir_all(sandbox.path(folder)).unwrap();
    }
    talk(sandbox.write("old/rules/mine.tat", RULES), "play old/rules/mine.tat --human all", "b2\nsave old/saves/one\n");
    fs::copy(sandbox.path("old/saves/one"), sandbox.path("alone")).unwrap();
    assert!(talk(&sandbox, "", "load alone").contains("Loaded 1 move "));
    fs::rename(sandbox.path("old"), sandbox.path("new")).unwrap();
    assert!(talk(&sandbox, "", "load new/saves/one").contains("Loaded 1 move "));
    assert!(talk(&sandbox, "", "load alone").contains("cannot find the rule file"));
}

#[test]
fn a_game_that_no_longer_fits_names_the_move_and_keeps_the_present_one() {
    let sandbox = Sandbox::new();
    talk(sandbox.write("mine.tat", RULES), "play mine.tat --human all", "a1 c3 b2 a2\nsave one\n");
    sandbox.write("mine.tat", RULES.replace("size, size)", "size, size) without b2"));
    let text = talk(&sandbox, "play jam --human all", "r1\nload one\nhistory\n");
    assert_in_order(&text, &["move 3 does not fit the rules: `b2`", "\n1. r1\n"]);
}

#[test]
fn save_replaces_only_saved_games() {
    let sandbox = Sandbox::new();
    let text = talk(
        sandbox.write("mine.tat", RULES),
        "play mine.tat --human all",
        "save mine.tat\nsave a\nb2\nsave a\nsave no/a\nload mine.tat",
    );
    assert_in_order(&text, &["left as it is", "Saved 0 moves", "Saved 1 move", "cannot be written", "`play mine.tat`"]);
    assert_eq!((sandbox.read("mine.tat").as_str(), sandbox.path("").read_dir().unwrap().count()), (RULES, 2));
}

#[test]
fn a_game_saved_by_another_editor_loads() {
    let sandbox = Sandbox::new();
    let text = "\u{feff}tittat saved game, format 1\r\ngame: draughts\r\nmoves:\r\n1. C3–D4 f6 – e5\r\n2. d4xf6";
    sandbox.write("wide", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(sandbox.run(&["show", "wide", "--json"]).json()["history"][2]["move"], "d4-f6");
}
