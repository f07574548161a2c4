//! `report`, `sweep` and `puzzles`, and the pages that they print.

use serde_json::{Value, json};

use crate::harness::{Sandbox, json, run};

/// Markup wherever a rule file can have text of its own.
const HOSTILE: &str = "game \"<script>alert(1)</script> & \u{1b}[2J\" extends \"tic-tac-toe\"\n\
    about \"<img src=x onerror=alert(1)>\"\noption n = 1 in 1..2\n\
    three: win when mine has line(3) called \"</style><script>x</script>\"\n\
    word: choose \"<script>\" when moves < n";

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

fn joined(moves: &Value) -> String {
    moves.as_array().unwrap().iter().map(|made| made.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_report_has_its_fields_and_games_that_can_be_pasted() {
    let report = json(&words("report tic-tac-toe --nodes 64 --games 20"));
    assert_eq!((&report["solved"], &report["winner"]), (&json!(true), &Value::Null));
    let openings = report["openings"].as_array().unwrap();
    let mut alike: Vec<String> = openings.iter().map(|opening| joined(&opening["moves"])).collect();
    alike.sort();
    assert_eq!(alike, ["a1 c1 a3 c3", "b1 a2 c2 b3", "b2"]);
    assert!(openings.iter().all(|opening| opening["solved"] == true && opening["score"] == 0.5));
    for seats in report["seats"].as_array().unwrap() {
        let counts = [&seats["wins"]["X"], &seats["wins"]["O"], &seats["draws"]];
        assert_eq!(seats["games"], counts.iter().map(|count| count.as_u64().unwrap()).sum::<u64>());
    }
    assert_eq!(report["rules"][0], json!({ "rule": "mark: place on empty", "games": 40, "ever_used": true }));
    assert_eq!((&report["skill"][1]["nodes"], &report["skill"][1]["against"]), (&json!(64), &json!(16)));
    for game in [&report["typical"], &report["odd"]] {
        let shown = json(&["show", "tic-tac-toe", "--moves", &joined(&game["moves"])]);
        assert_eq!((&shown["over"], &shown["winner"]), (&json!(true), &game["winner"]));
    }
}

#[test]
fn fixed_work_gives_the_same_answer_on_any_number_of_threads() {
    for command in
        ["report connect-four --games 6", "sweep hex --set size=3,9 --games 3", "puzzles connect-four --count 1"]
    {
        let answer = |seed, threads| json(&words(&format!("{command} --nodes 8 --seed {seed} --threads {threads}")));
        let (alone, mut other) = (answer(1, 1), answer(2, 2));
        assert_eq!(alone, answer(1, 3), "{command}");
        other["seed"] = 1.into();
        assert_ne!(alone, other, "{command}");
    }
}

#[test]
fn a_sweep_of_two_options_is_a_grid() {
    let command = "sweep mnk --set width=3..4 --set height=3,4 --set length=3 --nodes 4 --games 2";
    let text = run(&words(command)).stdout;
    let lines: Vec<Vec<&str>> = text.lines().filter(|line| line.starts_with("width=")).map(words).collect();
    assert_eq!(lines, [words("width=3 draw X wins"), words("width=4 X wins X wins")]);
    let fairest = &json(&words(command))["rows"][0];
    assert_eq!(fairest["options"], json!({ "width": 3, "height": 3, "length": 3 }));
    assert_eq!((&fairest["solved"], &fairest["winner"], &fairest["games"]), (&json!(true), &Value::Null, &json!(2)));
}

#[test]
fn the_solver_confirms_each_puzzle() {
    let found = json(&words("puzzles mnk --set length=3 --set height=3 --win-in 3 --count 3 --nodes 4"));
    for puzzle in found["puzzles"].as_array().unwrap() {
        let ask = |more: &[&str]| json(&[&words("solve mnk --set length=3 --set height=3")[..], more].concat());
        let position = puzzle["position"].as_str().unwrap();
        let solved = ask(&["--position", position]);
        assert_eq!((&solved["winner"], &solved["moves_to_end"]), (&puzzle["to_move"], &json!(5)));
        for winning in solved["winning_moves"].as_array().unwrap() {
            let after = ask(&["--moves", &format!("{} {}", joined(&puzzle["moves"]), winning.as_str().unwrap())]);
            assert_eq!(after["moves_to_end"] == 4, *winning == puzzle["answer"], "{puzzle}");
        }
    }
}

#[test]
fn what_there_is_no_time_for_or_none_of_ends_with_code_3() {
    for (command, list) in [("report go --time 0", "seats"), ("puzzles tic-tac-toe --win-in 6 --nodes 1", "puzzles")] {
        let output = run(&words(&format!("{command} --json")));
        assert_eq!((output.code, &output.json()[list]), (3, &json!([])), "{output:?}");
    }
    let sandbox = Sandbox::new();
    for command in ["report", "sweep", "puzzles"] {
        assert_eq!(sandbox.run(&[command, "hex", "--time=0", "--html=page.html"]).code, 3, "{command}");
    }
}

#[test]
fn wrong_usage_is_refused_before_any_work() {
    for (command, says) in [
        ("sweep mnk --set width=6..3", "3..6"),
        ("sweep mnk --set width=1..26 --set height=1..26 --set length=1..26", "17,576"),
        ("puzzles hex --win-in 0", "from 1 to"),
        ("report three-player --swap", "two players"),
        ("report hex --html mine.tat", "rule file"),
        ("report hex --html nowhere/page.html", "no folder"),
        ("rules hex --set size=5", "--html"),
        ("show hex --values", "--svg"),
    ] {
        let output = run(&words(command));
        assert!(output.code == 2 && output.stderr.contains(says), "{command}: {output:?}");
    }
}

#[test]
fn a_fault_in_the_rules_comes_with_the_moves_that_reach_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bad.tat",
        "game \"Bad\" extends \"tic-tac-toe\"\nmark: place on empty then add 6 / (3 - moves) to score",
    );
    for command in ["report", "sweep", "puzzles"] {
        let output = sandbox.run(&[command, "bad.tat", "--nodes=4", "--json"]);
        let moves = output.json()["diagnostics"][0]["moves"].as_array().map(Vec::len);
        assert_eq!((output.code, moves), (1, Some(4)), "{command}");
    }
}

#[test]
fn pages_stand_alone_and_keep_text_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("game.tat", HOSTILE);
    for (command, has) in [
        ("report game.tat --nodes 4 --games 4", "Who wins"),
        ("sweep game.tat --nodes 4 --games 2", "Openings with n="),
        ("puzzles game.tat --nodes 4 --count 1", "to move and win in 2 turns"),
        ("rules game.tat --set n=2", "&lt;img src=x"),
    ] {
        let output = sandbox.run(&words(&format!("{command} --html page.html")));
        assert!(output.code == 0 && !output.stdout.contains('\u{1b}'), "{output:?}");
        let page = sandbox.read("page.html");
        assert!(page.contains(has) && page.contains("<h1>&lt;script&gt;alert(1)") && page.contains("<svg"), "{page}");
        assert!(
            !["<script", "<img", "<link", "http:", "https:", "\u{1b}"].iter().any(|it| page.contains(it)),
            "{page}"
        );
        assert_eq!(page.matches("</style>").count(), 1);
    }
}

#[test]
fn a_picture_takes_a_caption_and_values_and_can_do_without_marks() {
    let sandbox = Sandbox::new();
    let picture = |game: &str, more: &[&str]| {
        let output = sandbox.run(&[&["show", game, "--svg", "out.svg"], more].concat());
        assert_eq!(output.code, 0, "{output:?}");
        sandbox.read("out.svg")
    };
    assert!(picture("tic-tac-toe", &["--caption", "a<b"]).contains(">a&lt;b<"));
    assert!(picture("tic-tac-toe", &["--moves=b2", "--caption"]).contains(">O to move.<"));
    let (first, second) = (["--moves=a1 b2 c3", "--no-marks"], ["--moves=c3 b2 a1", "--no-marks"]);
    assert_eq!(picture("tic-tac-toe", &first), picture("tic-tac-toe", &second));
    assert_ne!(picture("tic-tac-toe", &first[..1]), picture("tic-tac-toe", &second[..1]));
    let values = picture("tic-tac-toe", &["--moves=b2", "--values", "--nodes=100"]);
    assert_eq!((values.matches(">D<").count(), values.matches(">L3<").count()), (4, 4));
    assert!(picture("tit-tat-toe", &["--values", "--nodes=10"]).contains("pass "));
}

#[test]
fn the_prompt_sets_a_puzzle_and_judges_the_answers() {
    let talk = |input: &str| {
        let output = Sandbox::new().run_with_input(&words("play connect-four --nodes 4 --seed 1"), input);
        assert_eq!(output.code, 0, "{output:?}");
        output.stdout
    };
    let revealed = talk("puzzle\nposition\npuzzle answer");
    let after =
        |text: &str, start: &str| text.split_once(start).unwrap().1.split(['.', '\n']).next().unwrap().to_owned();
    let answer = after(&revealed, "The answer is ");
    let position = revealed.lines().find(|line| line.contains("; turn ")).unwrap();
    let legal = &json(&["show", "connect-four", "--position", position])["legal"];
    let wrong =
        legal.as_array().unwrap().iter().map(|made| made.as_str().unwrap()).find(|made| *made != answer).unwrap();
    let tried = talk(&format!("puzzle\n{wrong}\n{answer}\npuzzle answer"));
    assert!(
        tried.contains(&format!("No, {wrong} does not win in 2 turns")) && tried.contains("win in 1 turn."),
        "{tried}"
    );
    let solved = talk(&format!("puzzle\n{answer}\n{}\nnew", after(&tried, "The answer is ")));
    assert!(solved.contains("Solved!") && solved.matches("You play X").count() == 2, "{solved}");
    let back = talk("d1\npuzzle\nundo\nhistory\npuzzle answer\npuzzle soon");
    assert!(
        back.contains("1. d1") && back.contains("No puzzle is waiting") && back.contains("no puzzle `soon`"),
        "{back}"
    );
}

#[cfg(unix)]
#[test]
fn progress_is_shown_and_ctrl_c_gives_what_there_is() {
    use rexpect::process::WaitStatus;
    for (command, progress, answer) in [
        ("report hex --set size=9 --games 1000000 --nodes 4", "playing", "Equals"),
        ("sweep hex --set size=9 --games 1000000 --nodes 4", "playing", "result"),
        ("puzzles connect-four --count 1000000 --nodes 4", "puzzles found", "Answers"),
    ] {
        let sandbox = Sandbox::new();
        let mut process = sandbox.command(&words(&format!("{command} --threads 1")));
        process.env("TERM", "xterm").env("NO_COLOR", "1");
        let mut terminal = rexpect::session::spawn_command(process, Some(120_000)).unwrap();
        terminal.exp_string(progress).unwrap();
        terminal.send_control('c').unwrap();
        terminal.exp_string(answer).unwrap();
        terminal.exp_string("Stopped by Ctrl-C").unwrap();
        terminal.exp_eof().unwrap();
        assert!(matches!(terminal.process().wait().unwrap(), WaitStatus::Exited(_, 3)), "{command}");
    }
}
