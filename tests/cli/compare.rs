//! `tittat compare`.

use serde_json::{Value, json};

use crate::harness::{Sandbox, json, run};

fn words(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect()
}

#[test]
fn the_map_of_cells_carries_a_game_over() {
    for (first, second, game) in
        [("tic-tac-toe", "jam", "a1 b1 b2 c1 c3"), ("magic-square", "tic-tac-toe", "2 1 9 3 4")]
    {
        let found = json(&["compare", first, second]);
        assert_eq!((&found["same"], &found["moves"]), (&json!(true), &Value::Null));
        let carried: Vec<_> = game.split(' ').map(|cell| found["cells"][cell].as_str().unwrap()).collect();
        assert_eq!(json(&["show", second, "--moves", &carried.join(" ")])["winner"], "X");
    }
    assert!(run(&["compare", "magic-square", "tic-tac-toe"]).stdout.contains("5 = b2"));
}

#[test]
fn different_games_get_a_short_game_on_which_they_part() {
    for (first, second, length) in
        [("misere", "tic-tac-toe", 5), ("two-part", "two-part-jumps", 6), ("two-part-jumps", "two-part", 7)]
    {
        let output = run(&["compare", first, second, "--json"]);
        let found = output.json();
        assert_eq!((output.code, &found["same"], &found["cells"]), (1, &json!(false), &Value::Null));
        let moves = words(&found["moves"]);
        let [ours, theirs] = [first, second].map(|game| run(&["show", game, "--json", "--moves", &moves.join(" ")]));
        assert_eq!((moves.len(), ours.code), (length, 0));
        assert!(["legal", "winner"].iter().any(|field| ours.json()[field] != theirs.json()[field]));
    }
}

#[test]
fn a_setting_goes_to_each_game_that_has_the_option() {
    let same = json(&["compare", "jam", "mnk", "--set", "width=3", "--set", "height=3", "--set", "length=3"]);
    assert_eq!(same["same"], true);
    let unknown = run(&["compare", "jam", "mnk", "--set", "depth=3"]);
    assert!(unknown.code != 0 && unknown.stderr.contains("depth"), "{unknown:?}");
}

#[test]
fn large_games_are_the_same_only_by_proof() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "falling-up.tat",
        "game \"Up\" extends \"connect-four\"\nlet supported = row(height) | step(filled, down)",
    );
    sandbox.write("reworded.tat", "game \"Reworded\" extends \"connect-four\"\nfall: place on empty - step(empty, up)");
    let mirrored = sandbox.run(&["compare", "connect-four", "falling-up.tat", "--json"]);
    assert_eq!((mirrored.code, &mirrored.json()["cells"]["d1"]), (0, &json!("d6")));
    let unsure = sandbox.run(&["compare", "connect-four", "reworded.tat", "--json", "--time", "0.3"]);
    assert_eq!((unsure.code, &unsure.json()["same"]), (3, &Value::Null));
}

#[test]
fn a_game_is_never_said_to_lack_a_move_that_it_has() {
    let sandbox = Sandbox::new();
    for (name, board) in [("wide.tat", "4, 3"), ("tall.tat", "3, 5")] {
        sandbox.write(name, format!("game \"Other\" extends \"tic-tac-toe\"\nboard grid({board})"));
    }
    let reason = |first, second| sandbox.run(&["compare", first, second, "--json"]).json()["reason"].clone();
    assert_eq!(reason("wide.tat", "tic-tac-toe"), "wide.tat allows d1, and tic-tac-toe has no such move.");
    let reason = reason("tall.tat", "wide.tat");
    let named = reason.as_str().unwrap().split([' ', ',']).nth(2).unwrap();
    let is_on_both = sandbox.run(&["show", "wide.tat", "--moves", named]).code == 0;
    assert_eq!(reason.as_str().unwrap().contains("no such move"), !is_on_both, "{reason}");
}
