//! Who plays: names, levels, the pie rule and resigning.

use super::{assert_in_order, play, talk};
use crate::harness::{Sandbox, run};

#[test]
fn people_are_named_and_seated_and_names_points_to_that() {
    assert!(play("tit-tat-toe --people Ann,Bo,Cy", "").contains("You play Ann, Bo and Cy."));
    assert_in_order(
        &play("tit-tat-toe --names Ann,Bo,Cy", ""),
        &["the computer plays Bo and Cy", "`--people Ann,Bo,Cy`"],
    );
    assert_in_order(&play("tic-tac-toe", "names Ann and Bo\nboard\n"), &["`human all`", "Ann to move"]);
    assert_eq!(run(&["play", "tic-tac-toe", "--people", "Ann,Bo,Cy"]).code, 2);
}

#[test]
fn each_player_can_have_a_level_and_a_saved_game_keeps_it() {
    let sandbox = Sandbox::new();
    let text = talk(
        &sandbox,
        "play tic-tac-toe --level O=easy --level medium --nodes X=70",
        "level\nsave each\nlevel easy\nsave all\n",
    );
    assert_in_order(&text, &["for X it is medium, with up to 70 nodes", "for O it is easy, with up to 1 s"]);
    assert_in_order(&talk(&sandbox, "", "load each\nlevel\nload all\nlevel\n"), &["for O it is easy", "level is easy"]);
    assert!(talk(&sandbox, "play all --level hard", "level\n").contains("level is hard"));
}

#[test]
fn the_second_player_may_swap_once_and_take_it_back() {
    let input = "swap\nb2\nswap\nswap\nundo\nswap\na1\nundo\nundo\nundo\n";
    let parts = [
        "only the second player",
        "or type `swap`",
        "Bo swaps sides, and now plays X; Ann plays O.",
        "Ann to move.\n",
        "Only the second player",
        "Took back the swap",
        "Ann plays a1",
        "Took back a1.",
        "Took back the swap",
        "Took back b2",
        "Ann to move",
    ];
    assert_in_order(&play("tic-tac-toe --people Ann,Bo --swap", input).replacen("Only", "only", 1), &parts);
    assert!(play("tic-tac-toe --human all", "b2\nswap\n").contains("without the pie rule"));
}

#[test]
fn the_computer_opens_evenly_and_swaps_when_that_pays() {
    // On this board a3, b2, c1, a2 and c2 win for X, and the other openings lose.
    let reply = |opening: &str| play("hex --set size=3 --swap", &format!("{opening}\n"));
    assert_in_order(&reply("b2"), &["The computer swaps sides, and now plays X; you play O.", "O to move."]);
    assert!(reply("a1").contains("O plays") && !reply("a1").contains("swaps"));
    let sandbox = Sandbox::new();
    let rules = "game \"Even\"\nplayers X, O\nboard cells(a)\nvar lead = 0\nchoose -1..1 when moves = 0 then set lead = chosen\n\
        pass when moves = 1\nX wins when moves = 2 and lead > 0\nO wins when moves = 2 and lead < 0\ndraw when moves = 2";
    sandbox.write("even.tat", rules);
    assert!(talk(&sandbox, "play even.tat --ai X", "").contains("X plays 1."));
    assert!(talk(&sandbox, "play even.tat --ai X --swap", "").contains("X plays 0."));
}

#[test]
fn a_swap_is_saved_and_may_stand_in_a_record() {
    let sandbox = Sandbox::new();
    sandbox.write("pie.tat", "game \"Pie\" extends \"tic-tac-toe\"\nmay swap");
    talk(&sandbox, "play pie.tat --people Ann,Bo", "b2 swap a1\nsave game\n");
    assert_in_order(
        &talk(&sandbox, "play game", "undo\nundo\n"),
        &["Ann plays a1", "Bo to move", "the swap", "Bo to move"],
    );
    assert!(talk(&sandbox, "play pie.tat --no-swap --human all", "b2 swap\n").contains("`swap` is not legal"));
}

#[test]
fn a_resignation_ends_a_game_of_two_and_leaves_three_to_play_on() {
    let sandbox = Sandbox::new();
    let text = talk(&sandbox, "play tic-tac-toe --human all", "b2\nresign\na1\nsave game\nundo\na1\n");
    assert_in_order(&text, &["O resigns. X wins.", "game is over", "Took back the resignation", "O plays a1"]);
    assert!(sandbox.run(&["show", "game"]).stdout.contains("O resigns."));
    let text = play("three-player --people Ann,Bo,Cy", "a1\nresign\nb1\nresign\n");
    assert_in_order(&text, &["Bo resigns, and the others play on", "Cy plays b1", "Ann resigns. Cy wins."]);
}
