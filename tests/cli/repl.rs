//! Tests of the REPL with piped input.

mod files;
mod positions;
mod records;
mod seats;
#[cfg(unix)]
mod terminal;

use crate::harness::{Sandbox, project};

/// What the REPL prints for these lines.
#[track_caller]
fn talk(sandbox: &Sandbox, args: &str, input: &str) -> String {
    let output = sandbox.run_with_input(&args.split_whitespace().collect::<Vec<_>>(), input);
    assert!(output.code == 0 && output.stderr.is_empty() && !output.stdout.contains('\u{1b}'), "{output:?}");
    output.stdout
}

fn play(args: &str, input: &str) -> String {
    talk(&Sandbox::new(), &format!("play {args}"), input)
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in its place in:\n{text}")).1
    });
}

#[test]
fn the_end_is_announced_with_its_rule() {
    let text = play("tic-tac-toe --human all", "a1\nb1\r\nA2\nb2\nc3\nb3\nc1\nhistory");
    assert_in_order(&text, &["O plays b3", "O wins: three in a row.", "game is over", "3. c3 b3\n"]);
    assert!(play("tic-tac-toe --ai all", "").contains("Draw: the board is full."));
}

#[test]
fn the_source_of_a_rule_is_shown_only_on_request() {
    let sandbox = Sandbox::new();
    let rules = "game \"T\"\nplayers X, O\nboard grid(3, 1)\nplace on empty when moves > 0 or to != b1\nwin when mine has line(2)\ndraw when stuck";
    let text = talk(sandbox.write("t.tat", rules), "play t.tat --human all", "why\nb1\nwhy\na1 c1 b1\nwhy\nabout\n");
    let parts = [
        "No one rule",
        "allowed only when",
        "line 4\nplace on empty when",
        "X wins: two in a row.",
        "line 5\nwin when",
        "You win when",
    ];
    assert_in_order(&text, &parts);
    assert_eq!([text.matches("moves > 0").count(), text.matches("mine has").count()], [1, 1]);
}

#[test]
fn a_child_is_understood() {
    let text = play(
        "two-part --human all",
        "a 1\nO on b1\nplay c1\na,2\nc2 b3\nmove a1 to b2\nb1 a1\nhistory\noops\ni give up\nplay again\n",
    );
    assert_in_order(
        &text,
        &["as in `a1-b2`", "1. a1 b1\n2. c1 a2\n3. c2 b3\n4. a1-b2 b1-a1\n", "`undo`?", "`resign`?", "X to move"],
    );
    assert!(play("magic-square", "15\n").contains("`15` is not legal: no such cell"));
    assert!(play("connect-four --human all", "d 1\nhistory\n").ends_with("\n1. d1\n"));
    assert!(play("tit-tat-toe", "roll\n").ends_with("Press Enter to try your luck.\n"));
}

#[test]
fn the_position_is_solved_and_played_out_at_the_prompt() {
    let text = play("tic-tac-toe --human all --moves b2,b1", "solve\nmatch 3\nmatch x\nhistory\n");
    assert_in_order(&text, &["X wins in", "3 games", "not a number of games", "\n1. b2 b1\n"]);
}

#[test]
fn a_large_board_is_analysed_by_its_best_few() {
    let text = play("gomoku --human all --nodes 300", "analyse\n");
    assert_in_order(&text, &["What the best 8 of 225 moves give"]);
    assert!(text.matches('~').count() <= 9, "{text}");
}

#[test]
fn the_magic_square_can_be_hidden() {
    let text = play("magic-square --human all --no-picture", "picture\n");
    let rows: Vec<String> = text.lines().map(|line| line.chars().filter(char::is_ascii_digit).collect()).collect();
    assert_in_order(&rows.join("\n"), &["\n123456789\n", "\n276\n951\n438\n"]);
}

#[test]
fn a_turn_of_each_traditional_game_fits_a_small_terminal() {
    let games = "tic-tac-toe noughts-and-crosses misere magic-square jam two-part two-part-jumps three-d tit-tat-toe";
    for game in games.split(' ').chain(["tit-tat-toe --set seats=4"]) {
        let text = play(&format!("{game} --seed 1 --level easy --nodes 50"), &"position\ngo\n".repeat(12));
        // Each turn stands between two lines that give a position, and the prompt takes one more.
        let lines: Vec<&str> = text.lines().collect();
        for turn in lines.split(|line| line.contains("turn ") && !line.ends_with('.')).skip(1) {
            let rows: usize = turn.iter().map(|line| line.chars().count().div_ceil(80).max(1)).sum();
            assert!(rows < 24, "{game}:\n{}", turn.join("\n"));
        }
    }
}

#[test]
fn the_prompt_starts_without_a_game() {
    let text = talk(
        &Sandbox::new(),
        "",
        "undo\ngames\njam\nplay mnk width = 2, height=1\nmoves\nnew height=2\nmoves\nquit\nhelp\n",
    );
    assert_in_order(&text, &["No game", "connect-four", "`play jam`", "\na1 b1\n", "\na1 b1 a2 b2\n"]);
    assert!(!text.contains("Tab completes"));
}

#[test]
fn an_illegal_move_is_explained_and_loses_nothing() {
    let text = play("tic-tac-toe --human all", "b2 a1\nundo\nb2\nz9\nc3 c3\nudno\n\u{fffd}\nredo\nhistory\n");
    let parts =
        ["b2 is taken", "legal moves are a1 b1", "no such cell", "c3 is taken", "`undo`?", "O plays a1", "1. b2 a1\n"];
    assert_in_order(&text, &parts);
}

#[test]
fn undo_goes_back_to_a_persons_turn() {
    let text = play("tic-tac-toe --ai X --moves b2", "undo\na1\nundo\nhistory\nredo\nhistory\nredo\n");
    let parts = [
        "You play O",
        "no move of yours",
        "X plays",
        "Took back a1 ",
        "\n1. b2\n",
        "\n1. b2 a1\n2. ",
        "no move to play",
    ];
    assert_in_order(&text, &parts);
}

#[test]
fn a_legal_move_wins_over_a_command() {
    let sandbox = Sandbox::new();
    sandbox.write("words.tat", "game \"Words\"\nplayers X, O\nboard cells(a)\nchoose \"undo\"\nchoose \"gone\"\nchoose \"help\"\nchoose \"quitter\"");
    let text = talk(&sandbox, "play words.tat --human all", "undo\n:undo\ngon\nhelp reload\nquit\nundo\n");
    assert_in_order(&text, &["X plays undo", "Took back undo", "X plays gone", "read the rule file again"]);
    assert!(!text.contains("O plays"));
}

#[test]
fn the_computer_hints_moves_and_changes_seats() {
    let text = play(
        "tic-tac-toe --human all --moves a1,b1,a2,b2",
        "hint\ngo\nundo\nc3\nlevel medium 2\nai o\nhuman all\nlevel x\n",
    );
    let parts = [
        "Try a3: it wins at once",
        "X wins",
        "Took back a3",
        "medium, with up to 2 s",
        "O plays b3",
        "You play X and O",
        "no level",
    ];
    assert_in_order(&text, &parts);
}

#[test]
fn a_seed_repeats_a_game_and_another_varies_it() {
    let game = |seed: u32| play(&format!("tic-tac-toe --ai all --seed {seed}"), "");
    assert_eq!(game(1), game(1));
    assert!((2..6).any(|seed| game(seed) != game(1)));
}

#[test]
fn enter_stabs_with_the_pencil_for_named_players() {
    let text = play("tit-tat-toe --names Ann,Bo,Cy --human Bo --seed 1", &"\n".repeat(200));
    assert_in_order(
        &text,
        &[
            "You play Ann and Bo; the computer plays Cy",
            "Press Enter",
            "Ann: … crown!",
            "Bo to move",
            "Cy: … crown!",
            "totals",
        ],
    );
    assert!(!play("tit-tat-toe", "").contains("crown!"));
}

#[test]
fn a_forced_pass_and_a_drop_out_and_a_stuck_player_are_told() {
    let sandbox = Sandbox::new();
    let rules = "game \"T\"\nplayers A, B, C\nboard grid(4, 1)\nplace on empty when me != B\nlose when to = a1\npass when stuck and some empty";
    let text = talk(sandbox.write("t.tat", rules), "play t.tat --human all", "a1\n\nb1 pass c1 pass d1\n");
    assert_in_order(&text, &["A is out: the cell played is a1.", "Enter to pass", "B plays pass", "error[stuck]"]);
}

#[test]
fn eval_shows_values_and_marks_cells() {
    let text = play(
        "tic-tac-toe --moves a1,c3",
        "eval step(mine)\neval moves * 2\neval last = c3\neval line(3) through b1\neval mnie\neval 1 / (moves - 2)",
    );
    assert_in_order(&text, &["{ }", "3 cells: {b1, a2, b2}", "\n4\ntrue\n", "2 sets", "`mine`?", "error[arithmetic]"]);
}

#[test]
fn help_explains_commands_and_built_ins() {
    let text = talk(
        &Sandbox::new(),
        "",
        "help flanked\nhelp reload\nhelp MOVES\nhelp stage\nhelp flnked\nhelp language\nsave\n",
    );
    let parts = [
        "Example: place on empty then change flanked(to)",
        "replayed",
        "a1-b2",
        "stage bonus",
        "`help flanked`?",
        "players X, O",
        "`save FILE`",
    ];
    assert_in_order(&text, &parts);
}

#[test]
fn the_docs_list_every_command() {
    let docs = std::fs::read_to_string(project("docs/playing.md")).unwrap();
    let help = talk(&Sandbox::new(), "", "help");
    let commands: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(
        commands.len() > 20 && commands.iter().all(|command| docs.contains(&format!("| `{command}"))),
        "{commands:?}"
    );
}
