//! Uses the library as another crate does.

use std::path::Path;

use tittat::{Game, Limits, Outcome, State};

use crate::harness::project;

/// The names of all that is declared public in the Rust files of a folder, outside `skipped`.
fn public_names(folder: &Path, skipped: &Path, names: &mut Vec<String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path != skipped) {
        if path.is_dir() {
            public_names(&path, skipped, names);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            assert!(!text.contains("#[macro_export]"), "{}", path.display());
            for item in text.lines().filter_map(|line| line.trim().strip_prefix("pub ")) {
                let words: Vec<&str> = item.split([' ', '(', '<', ';']).collect();
                names.push(words[..2].join(" "));
            }
        }
    }
}

#[test]
fn nothing_is_public_outside_the_api() {
    let mut names = Vec::new();
    public_names(&project("src"), &project("src/api"), &mut names);
    assert_eq!(names, ["use api::*"]);
}

#[test]
fn the_manual_names_every_public_item() {
    let (manual, mut names) = (std::fs::read_to_string(project("docs/library.md")).unwrap(), Vec::new());
    public_names(&project("src/api"), Path::new(""), &mut names);
    for name in names.iter().filter(|name| !name.starts_with("use ")).map(|name| name.split(' ').nth(1).unwrap()) {
        assert!([format!("`{name}`"), format!("`{name}(")].iter().any(|it| manual.contains(it)), "{name}");
    }
}

#[test]
fn games_and_states_can_go_to_other_threads() {
    let game = Game::shipped("connect-four").unwrap();
    let mut state: State = std::thread::scope(|scope| scope.spawn(|| game.start().unwrap()).join().unwrap());
    state.play("d d").unwrap();
    let copy = state.clone();
    assert_eq!((state.undo().as_deref(), state.to_move()), (Some("d2"), Some(1)));
    assert_eq!(copy.moves(), ["d1", "d2"]);
    assert_eq!(["d2", "d3", "z9"].map(|cell| copy.piece_on(cell).map(|(owner, _)| owner)), [Some(Some(1)), None, None]);
}

#[test]
fn a_move_that_fails_loses_nothing() {
    let mut state = Game::from_text("game \"Short\" extends \"tic-tac-toe\"\nhand 2").unwrap().start().unwrap();
    state.play("a1").unwrap();
    for (moves, code) in [("b1 a1", "illegal-move"), ("b1 c1 a2", "stuck")] {
        assert_eq!(state.play(moves).unwrap_err().diagnostics()[0].code(), code);
        assert_eq!(state.moves(), ["a1"]);
    }
}

#[test]
fn errors_name_their_cause_and_place() {
    let error = Game::from_text("game \"Typo\" extends \"tic-tac-toe\"\nwin when no emtpy").unwrap_err();
    let first = &error.diagnostics()[0];
    assert_eq!((first.code(), first.line_and_column()), ("unknown-name", Some((2, 13))));
    assert!(error.to_string().contains("`empty`"), "{error}");
    let mnk = Game::shipped("mnk").unwrap();
    let failures = [Game::shipped("croquet"), Game::from_file("absent.tat"), mnk.with_option("width", 99)];
    let codes = failures.map(|failure| failure.unwrap_err().diagnostics()[0].code().to_owned());
    assert_eq!(codes, ["unknown-name", "file", "bad-option"]);
}

#[test]
fn options_add_up() {
    let game = Game::shipped("mnk").unwrap().with_option("width", 2).unwrap().with_option("height", 3).unwrap();
    assert_eq!(game.start().unwrap().legal_moves().len(), 6);
}

#[test]
fn a_solution_gives_odds_under_chance_and_nothing_beyond_its_limits() {
    let coin = "game \"Coin\"\nplayers A, B\nboard cells(c)\nchance choose 1..4 then set score = chosen\n\
                win when score = 1\nlose when true";
    let solve = |game: Result<Game, _>| game.unwrap().start().unwrap().solve(&Limits::nodes(10_000)).unwrap();
    let solution = solve(Game::from_text(coin)).unwrap();
    assert_eq!((solution.outcome(), solution.probability(Outcome::Win(1))), (None, 0.75));
    assert!(solve(Game::shipped("gomoku")).is_none());
}
