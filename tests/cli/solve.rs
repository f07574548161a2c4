//! `tittat solve`.

use serde_json::{Value, json};

use crate::harness::{Sandbox, json, project, run};

fn sorted(value: &Value) -> Value {
    let Some(mut list) = value.as_array().cloned() else { return value.clone() };
    list.sort_by_key(Value::to_string);
    list.into()
}

/// Counting is left out above the first size, and solving above the second: `TITTAT_SOLVE_ALL` lifts both.
#[test]
fn finds_the_conformance_values() {
    let (most_counted, most_solved) =
        if std::env::var_os("TITTAT_SOLVE_ALL").is_some() { (u64::MAX, u64::MAX) } else { (300_000, 8_000_000) };
    let mut checked = 0;
    for file in std::fs::read_dir(project("tests/data/conformance")).unwrap() {
        let data: Value = serde_json::from_str(&std::fs::read_to_string(file.unwrap().path()).unwrap()).unwrap();
        for case in data["cases"].as_array().unwrap() {
            let options = case["options"].as_object().unwrap();
            let settings: Vec<_> = options.iter().map(|(name, value)| format!("--set={name}={value}")).collect();
            let mut args = vec!["solve", data["game"].as_str().unwrap()];
            args.extend(settings.iter().map(String::as_str));
            let positions = case["solved"]["positions"].as_u64();
            if let Some(odds) = case["odds"].as_object().filter(|odds| odds.len() == 3 || most_solved == u64::MAX) {
                let found = json(&args);
                assert_eq!((found["odds"].as_object().unwrap().len(), &found["winner"]), (odds.len(), &Value::Null));
                for (who, share) in odds {
                    assert!((found["odds"][who].as_f64().unwrap() - share.as_f64().unwrap()).abs() < 1e-8, "{found}");
                }
            } else if let Some(expected) = case["solved"].as_object().filter(|_| positions <= Some(most_solved)) {
                let counts = positions.is_some_and(|positions| positions <= most_counted);
                args.extend(counts.then_some("--count"));
                let found = json(&args);
                for (field, value) in expected.iter().filter(|(field, _)| counts || *field != "positions") {
                    assert_eq!(sorted(&found[field]), sorted(value), "{field} of {args:?}");
                }
                checked += 1;
            }
        }
    }
    assert!(checked > 20);
}

#[test]
fn quick_gives_only_the_winner_of_games_too_large_to_list() {
    for (game, width, height, winner) in
        [("connect-four", 6, 4, json!("O")), ("connect-four", 7, 4, json!(null)), ("mnk", 5, 5, json!(null))]
    {
        let found =
            json(&["solve", game, "--quick", &format!("--set=width={width}"), &format!("--set=height={height}")]);
        assert_eq!((&found["solved"], &found["winner"]), (&json!(true), &winner));
        assert!(["moves_to_end", "winning_moves", "positions", "odds"].iter().all(|field| found[field].is_null()));
    }
}

/// The winners are those of the published solutions.
#[test]
fn quick_finds_the_published_winners_of_larger_games() {
    let slow = [("hex --set=size=7", json!("X")), ("qubic", json!("X")), ("teeko", json!(null))];
    let slow = slow.into_iter().chain([("breakthrough --set=width=5 --set=height=5", json!("Black"))]);
    let quick = [("hex --set=size=6", json!("X")), ("hex --set=size=5 --moves=a3", json!("O"))];
    for (game, winner) in slow.filter(|_| std::env::var_os("TITTAT_SOLVE_ALL").is_some()).chain(quick) {
        let found = json(&["solve", "--quick"].into_iter().chain(game.split(' ')).collect::<Vec<_>>());
        assert_eq!((&found["solved"], &found["winner"]), (&json!(true), &winner), "{game}");
    }
}

#[test]
fn the_line_of_best_play_can_be_played() {
    let found = json(&["solve", "tic-tac-toe", "--moves", "b2 b1"]);
    assert_eq!(
        (&found["winner"], &found["moves_to_end"], &found["drawing_moves"]),
        (&json!("X"), &json!(5), &json!(["b3"]))
    );
    let line: Vec<_> = found["line"].as_array().unwrap().iter().map(|made| made.as_str().unwrap()).collect();
    let end = json(&["solve", "tic-tac-toe", "--moves", &format!("b2 b1 {}", line.join(" "))]);
    assert_eq!((line.len(), &end["winner"], &end["moves_to_end"]), (5, &json!("X"), &json!(0)));
    let text = run(&["solve", "tic-tac-toe", "--moves", "b2 b1", "--count"]).stdout;
    assert!(
        text.contains("X wins in 5 moves.\n") && text.contains("X draws with: b3\n") && text.contains("reached: 627\n"),
        "{text}"
    );
}

#[test]
fn a_limit_ends_it_with_what_is_known() {
    let timed = run(&["solve", "gomoku", "--time", "0.2", "--json"]);
    assert_eq!((timed.code, &timed.json()["solved"], &timed.json()["drawing_moves"]), (3, &json!(false), &json!(null)));
    let cramped = run(&["solve", "mnk", "--count", "--memory", "4", "--json"]);
    assert_eq!(
        (cramped.code, &cramped.json()["solved"], &cramped.json()["positions"]),
        (3, &json!(true), &json!(null))
    );
    assert!(cramped.stderr.contains("4 MB"), "{cramped:?}");
    assert_eq!(run(&["solve", "tit-tat-toe", "--set", "seats=4", "--memory", "4"]).code, 3);
}

/// The first line of each file reads `# expect PLAYER=ODDS … draw=ODDS`.
#[test]
fn repetition_and_chance_get_their_true_values() {
    for file in std::fs::read_dir(project("tests/data/proofs")).unwrap() {
        let path = file.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        for flags in [&[][..], &["--quick"]] {
            let found = json(&[&["solve", path.to_str().unwrap()], flags].concat());
            for (who, odds) in text.lines().next().unwrap().split(' ').filter_map(|word| word.split_once('=')) {
                let is_sure = found["solved"] == true && found["winner"].as_str().unwrap_or("draw") == who;
                let claimed = found["odds"][who].as_f64().unwrap_or(f64::from(is_sure));
                assert!((claimed - odds.parse::<f64>().unwrap()).abs() < 1e-6, "{path:?}: {found}");
            }
        }
    }
}

#[test]
fn too_many_histories_get_no_proof() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.tat", "game \"Mine\" extends \"teeko\"\nrepetition: lose when repeated(3)");
    let output = sandbox.run(&["solve", "mine.tat", "--memory", "1", "--json"]);
    assert_eq!((output.code, &output.json()["solved"]), (3, &json!(false)));
    assert!(output.stderr.contains("stood before"), "{output:?}");
}

#[test]
fn the_pie_rule_says_which_seat_wins() {
    let sandbox = Sandbox::new();
    sandbox.write("pie.tat", "game \"Pie\" extends \"hex\"\noption size = 3\nmay swap");
    for (flags, seat) in [
        (&[][..], json!(2)),
        (&["--no-swap"], json!(null)),
        (&["--moves", "b2"], json!(2)),
        (&["--moves", "b2 a1"], json!(1)),
    ] {
        let found = sandbox.run(&[&["solve", "pie.tat", "--json"], flags].concat()).json();
        assert_eq!((&found["winner"], &found["seat_wins"]), (&json!("X"), &seat), "{flags:?}");
    }
    sandbox.write("saved.txt", "tittat saved game, format 2\ngame: hex\noptions: size=3\npie: yes\nmoves:\n");
    for (flags, seat) in [(&[][..], json!(2)), (&["--no-swap"], json!(null))] {
        assert_eq!(sandbox.run(&[&["solve", "saved.txt", "--json"], flags].concat()).json()["seat_wins"], seat);
    }
    assert!(run(&["solve", "tic-tac-toe", "--swap"]).stdout.contains("neither seat can force a win"));
}

#[test]
fn perft_counts_whole_turns_as_published_tables_do() {
    let published = json!([7, 49, 302, 1469, 7361, 36768, 179740]);
    for threads in ["1", "2"] {
        assert_eq!(json(&["perft", "draughts", "7", "--turns", "--threads", threads])["counts"], published);
    }
    assert_ne!(json(&["perft", "draughts", "7"])["counts"], published);
}

#[cfg(unix)]
#[test]
fn best_exits_with_3_after_ctrl_c() {
    // The shell ignores the signal from the start, so one that comes too early is lost, and another follows.
    let script = "trap '' INT; \"$0\" best hex --time 60 & pid=$!; (sleep 0.5; while kill -INT $pid; do sleep 5; done) >/dev/null 2>&1 & wait $pid";
    let output = std::process::Command::new("sh").args(["-c", script, crate::harness::BINARY]).output().unwrap();
    assert_eq!(output.status.code(), Some(3), "{output:?}");
}

#[cfg(unix)]
#[test]
fn a_terminal_shows_progress_until_ctrl_c() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["solve", "hex", "--threads", "1"]);
    command.env("TERM", "xterm");
    let mut terminal = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
    terminal.exp_string("moves tried").unwrap();
    terminal.send_control('c').unwrap();
    terminal.exp_string("Not solved").unwrap();
    terminal.exp_string("Stopped by Ctrl-C").unwrap();
}
