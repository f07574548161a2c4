use std::collections::HashSet;

use insta::assert_snapshot;

use super::*;
use crate::language::diagnostic::Diagnostic;
use crate::language::text::{Location, Source, Span};
use crate::model::resolve::{Program, resolve};
use crate::model::rng::Rng;
use crate::model::typed::Rules;

fn rules(lines: &str) -> Rules {
    let text = format!("game \"Sample\"\n{lines}\npass\ndraw when stuck");
    resolve(&Program::load(&Source::new("sample.tat", None, &text)), &[]).unwrap_or_else(|errors| panic!("{errors:#?}"))
}

fn read_on(rules: &Rules, lines: &str) -> Result<Drawing, Box<Diagnostic>> {
    let source = Source::new("sample.tat", None, &format!("\"\"\"\n{lines}\n\"\"\""));
    read(&Location::new(&source, Span { start: 0, end: source.text.len() }), &rules.board)
}

fn sample() -> Rules {
    rules("players X, O\nboard cells(hub, west, east, 1..4)")
}

/// Each cell that is drawn, with its middle as the file would write it.
fn middles(lines: &str) -> String {
    let rules = sample();
    let Drawing::Parts(parts) = read_on(&rules, lines).unwrap() else { panic!("no parts") };
    let middle = |part: &Part| {
        let Part::Figure(figure) = part else { return None };
        let Xy(x, y) = figure.marked_at.unwrap_or(figure.outline.middle());
        let [x, y] = [x, -y].map(|it| (it * 10.0).round() / 10.0 + 0.0);
        Some(format!("{} {x},{y}", rules.board.name(figure.cell?)))
    };
    parts.iter().filter_map(middle).collect::<Vec<_>>().join("; ")
}

const SOUND: &[(&str, &str)] = &[
    ("hub: point at (1.5, -2)  # a comment", "hub 1.5,-2"),
    ("1..3: circles from (0, 0) to (4, 1) size .8 named below", "1 0,0; 2 2,0.5; 3 4,1"),
    ("4..1: POINTS round (0, 0) radius 2 from 90", "4 2,0; 3 0,-2; 2 -2,0; 1 0,2"),
    ("1..4: sectors round (0, 0) radius 2..4 colour red", "1 0,3; 2 3,0; 3 0,-3; 4 -3,0"),
    ("hub: sector round (0, 0) radius 2..4 from 315 to 45", "hub 0,3"),
    ("let A, B = (0, 0),\n (6, 0)\nhub: line A-B-\n(6, 2) size 0.3", "hub 4,0"),
    ("hub: polygon (0, 0)-(3, 0)-(0, 3)\nwest: box at hub size 1 by 2 called \"# W\"", "hub 1,1; west 1,1"),
    ("hub: triangle at (0, 0) size 1 by 3 pointing down", "hub 0,-1"),
    ("hub: line (0, 0)-(4, 0) marked at (1, 0)\n3 points round hub radius 1\nlabel “Go” left of hub", "hub 1,0"),
];

#[test]
fn cells_stand_where_the_lines_say() {
    for (lines, expected) in SOUND {
        assert_eq!(middles(lines), *expected, "{lines}");
    }
}

#[test]
fn mistakes_point_into_the_text() {
    let faulty = [
        "hob: point at (0, 0)",
        "hub point at (0, 0)",
        "hub: pont at (0, 0)",
        "hub: <rect x=\"1\"/>",
        "hub: point (0, 0)",
        "hub: point at 0, 0",
        "hub: point at (0 0)",
        "hub: point at (0, 1e9)",
        "hub: point at (0, -101)",
        "hub, west: points at (0, 0)",
        "hub, west: line (0, 0)-(1, 1)",
        "hub: point at (0, 0)\nhub: point at (1, 0)",
        "1..5: points round (0, 0) radius 2",
        "west..east: points round (0, 0) radius 2",
        "points round (0, 0) radius 2",
        "let top = (0, 1)\nline top-tpo",
        "let top = (0, 1)\nlet top = (0, 2)",
        "hub: polygon (0, 0)-(1, 1)",
        "hub: sector round (0, 0) radius 3..1",
        "hub: circle at (0, 0) colour gren",
        "hub: circle at (0, 0) size 1 by 2",
        "3 circles from (0, 0) to (2, 0) called \"a\", \"b\"",
        "label \"open at (0, 0)",
        "hub: label \"x\" at (0, 0)",
        "tracks",
        "crossings",
        "hub: point at (0, 0)\ncrossings",
        &"1000 points round (0, 0) radius 9\n".repeat(5),
    ];
    let rules = sample();
    let told = |lines: &str| {
        let error = read_on(&rules, lines).unwrap_err();
        let (place, help) = (error.location.unwrap(), error.help.unwrap_or_default());
        let (line, column) = place.line_and_column();
        let (code, text) = (error.code.name(), place.source.text.lines().nth(line - 1).unwrap());
        let marks = " ".repeat(column - 1) + &"^".repeat(place.text().chars().count().max(1));
        format!("{text}\n{marks} {code}: {}\n  {help}\n", error.message)
    };
    assert_snapshot!(faulty.map(told).join("\n"));
}

#[test]
fn shuffled_words_are_read_or_refused() {
    let words: Vec<&str> = SOUND.iter().flat_map(|(lines, _)| lines.split_inclusive([' ', '(', ',', '.'])).collect();
    let (rules, mut rng) = (sample(), Rng::new(1));
    let mut read = 0;
    for round in 0..3000 {
        let mut line: Vec<&str> = SOUND[round % SOUND.len()].0.split_inclusive([' ', '(', ',', '.']).collect();
        let at = rng.below(line.len());
        line[at] = words[rng.below(words.len())];
        match read_on(&rules, &line.concat()) {
            Ok(drawing) => read += usize::from(!format!("{drawing:?}").contains("NaN")),
            Err(error) => assert!(error.location.unwrap().text().len() <= line.concat().len()),
        }
    }
    assert!(read > 100, "{read}");
}

#[test]
fn every_piece_of_eight_players_and_64_kinds_has_its_own_symbol() {
    let kinds = |name: &str| (1..=32).map(|number| format!("{name}{number}")).collect::<Vec<_>>().join(", ");
    let players = "players A, Ak, Aa, Ab, Abc, Abd, k, s";
    let rules =
        rules(&format!("board grid(2, 2)\n{players}\npieces {}\nshared pieces {} \"A\"", kinds("k"), kinds("s")));
    let distinct: HashSet<String> = piece_symbols(&rules).into_iter().map(|(_, symbol)| symbol).collect();
    assert_eq!(distinct.len(), 8 * 32 + 32);
}

#[test]
fn a_symbol_that_cannot_be_typed_has_a_second_spelling() {
    let mut rules = rules("board grid(2, 2)\nplayers White, Black\npieces man, king");
    rules.players[0].symbol = Some("○".to_owned());
    rules.kinds[1].own_symbols = vec!["♔".to_owned(), "♚".to_owned()];
    let spellings: Vec<_> = piece_symbols(&rules).into_iter().map(|(it, text)| (it.owner.unwrap(), text)).collect();
    let expected = [(0, "○"), (1, "B"), (0, "♔"), (1, "♚"), (0, "W"), (0, "K"), (1, "k")];
    assert_eq!(spellings, expected.map(|(owner, text)| (owner, text.to_owned())));
}
