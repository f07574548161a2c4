//! Tests of saved games.

use std::path::Path;

use super::load;
use super::rule_file::references;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::Source;
use crate::model::rng::Rng;
use crate::play::notation::fuzz::{games, mangled, random_game};
use crate::play::session::{Seating, Session};
use crate::search::player::Level;
use crate::testing::seeds;

/// Written by the first release. It must load for ever, so never edit it.
const FORMAT_1: &str = include_str!("../../../../tests/saved/format-1.txt");

/// Likewise.
const FORMAT_2: &str = include_str!("../../../../tests/saved/format-2.txt");

fn text(session: &Session, seating: &Seating) -> String {
    super::text(session, seating, references(session.game().source(), Path::new("saved.txt")))
}

fn read(text: &str) -> Result<(Session, Seating), Vec<Diagnostic>> {
    load(&Source::new("saved.txt", None, text), &[])
}

#[test]
fn format_1_loads_and_is_written_back_the_same() {
    let (session, seating) = read(FORMAT_1).unwrap();
    assert_eq!(session.written_moves(), ["c1", "c2", "d1", "b1", "c3"]);
    assert_eq!((session.rules().board.width, session.rules().board.height), (5, 4));
    assert_eq!(seating.names, ["Zoë", "Bo"]);
    assert_eq!(seating.is_computer[..2], [true, false]);
    assert_eq!(text(&session, &seating), FORMAT_1);
}

#[test]
fn format_2_loads_and_is_written_back_the_same() {
    let (session, seating) = read(FORMAT_2).unwrap();
    assert_eq!(session.position_text(), "X: c1 d1 c3; O: a1 c2; turn O");
    assert_eq!((session.has_pie_rule(), session.swapped_after(), seating.resigned), (true, Some(1), Some(1)));
    assert_eq!(seating.names, ["Bo", "Zoë"]);
    assert_eq!(seating.is_computer[..2], [true, false]);
    assert_eq!(seating.levels[..2], [Some(Level::EASY), Some(Level::MEDIUM)]);
    assert_eq!(text(&session, &seating), FORMAT_2);
    for (old, new, code) in
        [("X: c1", "X: c9", Code::BadPosition), ("=easy", "=soft", Code::Syntax), ("pie: yes", "pie: 3", Code::Syntax)]
    {
        let error = read(&FORMAT_2.replace(old, new)).err().unwrap().remove(0);
        assert!(
            error.code == code && error.location.unwrap().text().contains(new.trim_start_matches("pie: ")),
            "{new}"
        );
    }
}

#[test]
fn format_1_keeps_its_reading_of_moves() {
    let braced = FORMAT_1.replace("2. d1 b1", "2. {d1} b1");
    assert_eq!(read(&braced).unwrap().0.moves().len(), 5);
    assert!(read(&FORMAT_1.replace("2. d1 b1", "2. d1b1")).is_err());
}

#[test]
fn a_game_edited_by_hand_is_the_same_game() {
    let edited = "\n# From Tuesday\n  TITTAT Saved Game – Format 1 (round 2)\n\nComputer = x\nNames: “Zoë”; Bo\n\
        Options :\twidth = 5, height=4\nGame: \"Connect-Four\"\nMoves: C, c # the middle\n\n2. d\u{a0}b 3.c3";
    let (session, seating) = read(edited).unwrap();
    assert_eq!(text(&session, &seating), FORMAT_1);
}

#[test]
fn each_fault_is_named_at_its_line() {
    let cases = [
        ("2. d1 b1", "2. d1 d1", Code::IllegalMove, 8, "move 4 does not fit the rules: `d1` is not legal: d1 is taken"),
        ("format 1", "format 3", Code::Syntax, 1, "saved in format 3"),
        (", format 1", "", Code::Syntax, 1, "does not give its format"),
        ("tittat saved", "chess", Code::Syntax, 1, "not a saved game"),
        ("options:", "optoins:", Code::Syntax, 3, "`optoins` is not a field"),
        ("names:", "game:", Code::Duplicate, 4, "stands twice"),
        ("width=5", "width", Code::BadOption, 3, "`width` does not set an option"),
        ("width=5", "width=500", Code::BadOption, 3, "width"),
        ("connect-four", "gone.tat", Code::File, 2, "cannot find the rule file `gone.tat`"),
        ("game: connect-four", "", Code::Missing, 1, "no `game:`"),
    ];
    for (old, new, code, line, words) in cases {
        let errors = read(&FORMAT_1.replace(old, new)).err().unwrap();
        let found = (errors[0].code, errors[0].location.as_ref().unwrap().line_and_column().0);
        assert!(found == (code, line) && errors[0].message.contains(words), "{new}: {found:?} {}", errors[0].message);
    }
    let cut_short = read(FORMAT_1.split("moves:").next().unwrap()).err().unwrap();
    assert_eq!(cut_short[0].code, Code::Missing);
}

#[test]
fn the_loader_survives_any_text_and_reads_back_what_is_saved() {
    let games: Vec<_> = games().into_iter().filter(|game| game.source().name != "sample.tat").collect();
    for seed in seeds(40) {
        let mut rng = Rng::new(seed);
        let session = random_game(&games[rng.below(games.len())], &mut rng);
        let saved = text(&session, &Seating::default());
        assert_eq!(read(&saved).unwrap().0.moves(), session.moves(), "seed {seed}");
        for _ in 0..8 {
            let text = mangled(if rng.below(2) == 0 { &saved } else { FORMAT_2 }, &mut rng);
            for error in read(&text).err().into_iter().flatten() {
                let drawn = crate::play::render::report::draw(&error, false);
                assert!(drawn.len() < 10_000 && !drawn.contains('\u{1b}'), "seed {seed}: {text:?}");
            }
        }
    }
}
