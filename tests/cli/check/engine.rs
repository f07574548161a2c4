//! Talks to `tittat engine` as a match runner does.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::harness::{Sandbox, project_text, run};

struct Engine {
    child: Child,
    lines: Receiver<String>,
    sandbox: Sandbox,
}

impl Engine {
    /// `game` is the name of a shipped game, or the text of a rule file.
    fn start(game: &str) -> Self {
        let sandbox = Sandbox::new();
        let name = if game.contains('"') { "game.tat" } else { game };
        let mut command = sandbox.write("game.tat", game).command(&["engine", name, "--seed=1"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines, sandbox }
    }

    /// Sends some lines, and returns the answers up to the first that starts with `last`.
    fn ask(&mut self, lines: &str, last: &str) -> Vec<String> {
        writeln!(self.child.stdin.as_ref().unwrap(), "{lines}").unwrap();
        let mut answers: Vec<String> = Vec::new();
        while !answers.last().is_some_and(|line| line.starts_with(last)) {
            let line = self.lines.recv_timeout(Duration::from_secs(120));
            answers.push(line.unwrap_or_else(|_| panic!("no `{last}` after {lines:?}: {answers:?}")));
        }
        answers
    }

    fn query(&mut self, moves: &str) -> String {
        self.query_at(&format!("startpos moves {moves}"))
    }

    fn query_at(&mut self, position: &str) -> String {
        self.ask(&format!("position {position}\nisready"), "readyok");
        let answers = ["p1turn", "gameover", "result"].map(|it| self.ask(&format!("query {it}"), "response").concat());
        answers.join(" ").replace("response ", "")
    }

    fn best(&mut self, moves: &str, limits: &str) -> String {
        let answers = self.ask(&format!("position startpos moves {moves}\ngo {limits}"), "bestmove");
        let (last, before) = answers.split_last().unwrap();
        assert!(!before.is_empty() && before.iter().all(|line| line.starts_with("info ")), "{answers:?}");
        assert_eq!(last.split(' ').count(), 2, "{last}");
        last["bestmove ".len()..].to_owned()
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn it_introduces_itself_with_the_options_of_the_game() {
    let answers = Engine::start("mnk").ask("ugi", "ugiok");
    assert!(answers[0].starts_with("id name tittat") && answers[1].starts_with("id author "), "{answers:?}");
    assert!(answers[2..answers.len() - 1].iter().all(|line| line.starts_with("option name ")), "{answers:?}");
    assert!(answers.contains(&"option name width type spin default 4 min 1 max 26".to_owned()), "{answers:?}");
}

#[test]
fn queries_follow_the_position() {
    let mut engine = Engine::start("tic-tac-toe");
    assert_eq!(engine.query("b2"), "false false none");
    assert_eq!(engine.query("a1 a2 b1 b2 c1"), "false true p1win");
    assert_eq!(engine.query("a1 a2 b1 b2 c3 c2"), "true true p2win");
    assert_eq!(engine.query("a1 b1 c1 a2 b2 a3 c2 c3 b3"), "false true draw");
    assert_eq!(engine.ask("uginewgame\nquery gameover", "response"), ["response false"]);
}

#[test]
fn every_sort_of_limit_gives_the_winning_move() {
    let mut engine = Engine::start("tic-tac-toe");
    for limits in ["p1time 900 p2time 900 p1inc 9 p2inc 9", "p1time -5", "movetime 0", "depth 1", "nodes 1", ""] {
        assert_eq!(engine.best("a1 a2 b1 b2", limits), "c1", "{limits}");
    }
    assert_eq!(engine.best("a1 a2 b1 b2 c1", "nodes 1"), "0000");
}

#[test]
fn an_infinite_search_answers_isready_and_waits_for_stop() {
    for game in ["tic-tac-toe", "gomoku"] {
        let mut engine = Engine::start(game);
        let mut early = engine.ask("position startpos\ngo infinite", "info");
        early.extend(engine.ask("isready", "readyok"));
        assert!(early.iter().all(|line| !line.starts_with("bestmove")), "{early:?}");
        engine.ask("stop", "bestmove");
        writeln!(engine.child.stdin.as_ref().unwrap(), "go infinite\nquit").unwrap();
        assert!(engine.child.wait().unwrap().success());
    }
}

#[test]
fn it_plays_whole_games_with_turns_of_several_moves_and_chance() {
    for game in ["nine-mens-morris", "tit-tat-toe"] {
        let (mut engine, mut moves) = (Engine::start(game), String::new());
        while engine.query(&moves).ends_with("none") {
            moves += &format!(" {}", engine.best(&moves, "nodes 20"));
        }
        assert_eq!(run(&["show", game, "--json", "--moves", &moves]).json()["over"], true, "{moves}");
    }
}

#[test]
fn it_ends_the_loops_that_runners_do_not() {
    let (opening, lap) = ("a1 b1 c1 a2 b2 c2", " b2-a3 a2-b3 a3-b2 b3-a2");
    let after = |laps| format!("{opening}{}", lap.repeat(laps));
    let mut engine = Engine::start("two-part");
    assert_eq!([1, 2].map(|laps| engine.query(&after(laps))), ["true false none", "true true draw"]);
    let mut engine = Engine::start("game \"No End\" extends \"two-part\"\ndrop stalemate");
    assert_eq!([8, 9].map(|laps| engine.query(&after(laps))), ["true false none", "true true draw"]);
    engine.ask("setoption name MoveLimit value 10\nisready", "readyok");
    assert_eq!(engine.query(&after(1)), "true true draw");
}

#[test]
fn an_opening_may_be_a_position_a_fen_or_moves() {
    let mut engine = Engine::start("game \"Named\" extends \"tic-tac-toe\"\nplayers Red, Blue");
    let openings = [
        "Red: a1 b1 c3; Blue: a2 b2; turn Blue",
        "Red: a1 b1 c3; moves 5; Blue: a2 b2; turn Blue; last c3",
        "turn Blue; 2R/BB1/RR1; moves 5",
        "2R/BB1/RR1 b - - 0 3",
        "2x/oo1/xx1 o 0 1",
        "a1 a2 b1 b2 c3",
        "startpos moves a1 a2 b1 b2 c3",
    ];
    for line in openings {
        assert_eq!(engine.query_at(&format!("fen {line}")), "false false none", "{line}");
        assert_eq!(engine.ask("go nodes 50", "bestmove").last().unwrap(), "bestmove c2", "{line}");
        assert_eq!(engine.query_at(&format!("fen {line} moves a3")), "true false none", "{line}");
        assert_eq!(engine.query_at(&format!("fen {line} moves a3 c1")), "false true p1win", "{line}");
        assert_eq!(engine.query_at(&format!("fen {line} moves c2")), "true true p2win", "{line}");
    }
    assert_eq!(engine.query("c2"), "false false none");
}

#[test]
fn a_chess_fen_is_read_as_it_stands() {
    let mut engine = Engine::start("chess");
    let fen = "fen rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq g3 0 2";
    assert_eq!(engine.query_at(fen), "false false none");
    assert_eq!(engine.query_at(&format!("{fen} moves d8h4")), "true true p2win");
}

#[test]
fn after_an_opening_that_cannot_be_read_nothing_is_searched() {
    let mut engine = Engine::start("tic-tac-toe");
    let faults = [
        ("fen 3/3 x", "2 rows"),
        ("fen X: z9", "z9"),
        ("fen a1 a1", "illegal move a1"),
        ("fen", "write"),
        ("8", "write"),
    ];
    for (words, complaint) in faults {
        assert_eq!(engine.query("a1"), "false false none");
        let said = engine.ask(&format!("position {words} moves b2\ngo nodes 9"), "bestmove");
        assert!(said[0].contains(complaint) && said.last().unwrap() == "bestmove 0000", "{said:?}");
        assert_eq!(engine.query_at(words), "true true none");
    }
}

#[test]
fn it_plays_moves_of_sets_pairs_and_sowing() {
    let head = "game \"New\"\nplayers X, O\nboard grid(3, 2)\nlose when stuck\ndraw when moves = 6\n";
    let games = [
        ("place on line(2, orthogonal) within empty", '+'),
        ("start on home(1) - column(3)\nmove [mine] to line(2, orthogonal) within empty | mine", '-'),
        ("start on home(1)\nchoose mine to theirs then remove to", '-'),
        ("piles\nstart 2 of piece on home(1)\nsow filled along route(a1-b1-c1-c2-b2-a2-a1)", '1'),
    ];
    for (rules, sign) in games {
        let (mut engine, mut moves) = (Engine::start(&format!("{head}{rules}")), String::new());
        while engine.query(&moves).ends_with("none") {
            moves += &format!(" {}", engine.best(&moves, "nodes 20"));
        }
        let shown = engine.sandbox.run(&["show", "game.tat", "--json", "--moves", &moves]).json();
        assert!(shown["over"] == true && moves.contains(sign), "{rules}: {moves}");
    }
}

#[test]
fn a_game_ends_where_its_rules_fail() {
    let head = "game \"Faulty\"\nplayers X, O\nboard grid(3, 3)\nhighest score wins when no empty";
    for count in ["theirs", "empty - row(1)"] {
        let mut engine = Engine::start(&format!("{head}\nplace on empty then add 10 / count({count}) to score"));
        let mut moves = String::new();
        while engine.query(&moves).ends_with("none") {
            moves += &format!(" {}", engine.best(&moves, "nodes 20"));
            assert!(!moves.contains("0000") && moves.len() <= 9 * " a1".len(), "{moves}");
        }
        assert!(engine.query(&moves).ends_with("true draw"));
        assert_eq!(engine.best(&moves, "nodes 20"), "0000");
        assert_eq!(engine.query(""), "true false none");
    }
}

#[test]
fn a_game_ends_if_the_runner_goes_on_past_an_illegal_move() {
    let mut engine = Engine::start("tic-tac-toe");
    let after = |more| format!("a1 a1{}", " b2".repeat(more));
    assert_eq!([8, 9].map(|more| engine.query(&after(more))), ["false false none", "false true draw"]);
}

#[test]
fn options_change_the_game() {
    let mut engine = Engine::start("mnk");
    let set = "setoption name width value 2\nsetoption name Length value 2\nsetoption name threads value 2\nisready";
    assert_eq!(engine.ask(set, "readyok"), ["readyok"]);
    assert_eq!(engine.query("a1 a2 b1"), "false true p1win");
    assert_eq!(engine.query("c1"), "true false none");
}

#[test]
fn a_move_of_several_words_is_sent_as_one() {
    let mut engine = Engine::start("game \"Words\"\nplayers A, B\nboard cells(c)\nchoose \"give up\"\nlose when true");
    assert_eq!(engine.best("", "nodes 9"), "give_up");
    assert_eq!(engine.query("give_up"), "false true p2win");
}

#[test]
fn each_mistake_gets_an_info_string() {
    let mut engine = Engine::start("tit-tat-toe");
    let mistakes = ["dance\u{1b}", "position fen 8", "position startpos moves 10 10", "query", "setoption name Hash"];
    let settings = ["seats value 3", "seats value 9", "Threads value 0", "colour value red"];
    for line in mistakes.map(str::to_owned).into_iter().chain(settings.map(|it| format!("setoption name {it}"))) {
        let answers = engine.ask(&format!("{line}\nisready"), "readyok");
        assert!(matches!(&answers[..], [said, _] if said.starts_with("info string ")), "{line}: {answers:?}");
        assert!(!answers[0].contains(char::is_control));
    }
    assert_eq!(engine.ask("query p1turn", "response"), ["response false"]);
}

#[test]
fn the_end_of_the_input_lets_searches_finish() {
    let input = "go nodes 50\r\nposition startpos moves a1 a2 b1 b2\r\ngo infinite";
    let output = Sandbox::new().run_with_input(&["engine", "tic-tac-toe"], input);
    assert_eq!((output.code, output.stdout.matches("bestmove").count()), (0, 2), "{output:?}");
    assert!(output.stdout.ends_with("bestmove c1\n"), "{output:?}");
}

#[test]
fn a_game_for_three_is_refused() {
    let output = run(&["engine", "three-player"]);
    assert!(output.code == 2 && output.stderr.contains("two players"), "{output:?}");
}

#[test]
fn the_manuals_settings_for_cutegames_start_both_engines() {
    let manual = project_text("docs/engine-protocol.md");
    let block = manual.split("```").find_map(|block| block.strip_prefix("json\n")).unwrap();
    let settings: serde_json::Value = serde_json::from_str(block).unwrap();
    assert!(settings["protocol"]["askturn"] == true && settings["openings"]["path"].is_string());
    for engine in [&settings["engines"][0], &settings["engines"][1]] {
        let options = engine["options"].as_object().into_iter().flatten();
        let set = options.map(|(name, value)| format!("setoption name {name} value {}\n", value.as_str().unwrap()));
        let parameters: Vec<&str> = engine["parameters"].as_str().unwrap().split(' ').collect();
        let output = Sandbox::new().run_with_input(&parameters, &(set.collect::<String>() + "isready\n"));
        assert_eq!(output.stdout, "readyok\n");
    }
}
