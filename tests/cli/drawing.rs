//! The page of games, and its pictures, against the program.

use crate::docs::{files_in, rows};
use crate::harness::{Sandbox, json, project, project_text};

#[test]
fn the_table_of_games_agrees_with_the_list() {
    let page = project_text("docs/games.md");
    let table: Vec<Vec<String>> = rows(&page).filter(|row| row[0].contains("](../rules/")).collect();
    let listed = json(&["list"]);
    assert_eq!(table.len(), listed.as_array().unwrap().len());
    for (row, game) in table.iter().zip(listed.as_array().unwrap()) {
        let name = game["name"].as_str().unwrap();
        assert_eq!(row[0], format!("[`{name}`](../rules/{name}.tat)"));
        assert_eq!(row[1], game["summary"]);
        let file = project_text(&format!("rules/{name}.tat"));
        let options = file.lines().filter_map(|line| Some(format!("`{}`", line.strip_prefix("option ")?)));
        assert_eq!(row[2], options.collect::<Vec<_>>().join("<br>"), "{name}");
    }
}

/// The words, numbers, texts and signs of a rule file, without its comments, its tests and what is only for show.
fn tokens(file: &str) -> usize {
    let rules = file.split("\ntest ").next().unwrap().split("\"\"\"").step_by(2).collect::<String>();
    let is_for_show =
        |line: &&str| ["#", "about ", "drawing ", "shade ", "number "].iter().any(|it| line.starts_with(it));
    let lines = rules.lines().filter(|line| !is_for_show(line));
    let in_code = |code: &str| {
        let is_wordy = |c: char| c.is_alphanumeric() || c == '_';
        let words = code.split(|c| !is_wordy(c)).filter(|word| !word.is_empty()).count();
        words + code.replace("..", ".").chars().filter(|c| !is_wordy(*c) && !c.is_whitespace()).count()
    };
    lines
        .flat_map(|line| line.split('"').enumerate())
        .map(|(at, part)| if at % 2 == 1 { 1 } else { in_code(part) })
        .sum::<usize>()
        - 2 * rules.matches(" called \"").count()
}

#[test]
fn the_lengths_of_rule_files_are_as_stated() {
    let page = project_text("docs/games.md");
    let lengths: Vec<Vec<String>> = rows(page.split_once("## Length").unwrap().1).skip(1).collect();
    assert_eq!(lengths.len(), 8);
    for row in lengths {
        let ours = tokens(&project_text(&format!("rules/{}.tat", row[0].trim_matches('`'))));
        assert_eq!(row[1], ours.to_string(), "{}", row[0]);
        assert!(ours < row[2].parse().unwrap(), "{}", row[0]);
    }
}

/// Each picture's game, options and moves.
const PICTURES: &[(&str, &[&str], &str)] = &[
    ("tic-tac-toe", &[], "b2 b1 a1 c3 a3 a2 c1"),
    ("connect-four", &[], "d1 d2 c1 e1 c2 e2 d3 b1"),
    ("three-d", &[], "Bb2 Ab1 Aa1 Ac1 Cc3"),
    ("ultimate", &[], "b1 d3 b9 f9 h9 e8 d6 c7 h1 f2 g6 c8 g4 b2 f6 g7 b3 d7 a3 a7 c3 h7"),
    ("hex", &["--set=size=6"], "c4 d2 c3 c2 b2 b3 d3 e2 a3 c5 b5 b4 d4 d5 e4 e5 f4 f5 e3 a4 f2 f1"),
    ("nine-mens-morris", &[], "d2 f4 d6 b4 b2 f2 f6 b6 d5 d7 c5 e5 c3 c4"),
    ("draughts", &[], "c3-d4 f6-e5 d4-f6 g7-e5 g3-f4 e5-g3"),
    ("chess", &[], "e2-e4 e7-e5 g1-f3 b8-c6 f1-b5 a7-a6 b5-c6"),
    ("go", &["--set=size=7"], "d4 d5 e5 c4 c5 e4 f3 b3 d6"),
    ("quoridor", &["--set=size=5", "--set=walls=3"], "e1-e3 c4+d4+e4 f5+f6+f7 e9-c9 a8+b8+c8"),
    ("kalah", &[], "d1 g1 c2"),
    ("backgammon", &[], "3 1 e1-h1 g1-h1 6 5 l1-f1"),
    ("jam", &[], "r5 r2 r1 r4"),
    ("sim", &[], "ab de ac cf be"),
    ("tit-tat-toe", &["--set=seats=3"], "70 100 pass 20 pass 40"),
];

/// Set `INSTA_UPDATE=always` to draw them anew, as for snapshots.
#[test]
fn pictures_are_current() {
    let folder = Sandbox::new();
    for (game, options, moves) in PICTURES {
        let output = folder.run(&[&["show", game, "--moves", moves, "--svg", "drawn.svg"], *options].concat());
        assert_eq!(output.code, 0, "{output:?}");
        let path = format!("docs/pictures/{game}.svg");
        if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
            std::fs::write(project(&path), folder.read("drawn.svg")).unwrap();
        }
        assert!(project_text(&path) == folder.read("drawn.svg"), "{path} is out of date");
    }
    assert_eq!(files_in("docs/pictures", ".svg").len(), PICTURES.len());
}
