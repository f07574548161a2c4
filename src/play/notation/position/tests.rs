//! Tests of positions as text.

use crate::engine::game::Game;
use crate::language::diagnostic::Code;
use crate::model::position::Outcome;
use crate::model::rng::Rng;
use crate::play::notation::fuzz::{games, mangled, random_game};
use crate::play::session::Session;
use crate::testing::seeds;

const MANY_PARTS: &str = r##"
game "Many parts"
players Ann, Bo, Cy
board grid(3, 3) without b2
pieces man, king "K"
shared pieces wall "#"
hand 2 of man
hand 1 of king
start Ann man on a1
var seat = mine each
var quiet = count(filled)
var turn = false
var boss = Bo
place man, king on empty then add moves to quiet, continue extra if to = c3
stage extra { place wall on step(last) & empty }
lose when count(mine) > 3
draw when no empty
pass when stuck
"##;

fn written(game: &Game, text: &str) -> String {
    Session::at(game, text).unwrap_or_else(|error| panic!("{text}: {}", error.message)).position_text()
}

#[test]
fn spacing_and_letter_case_are_free() {
    let game = Game::shipped("tic-tac-toe", &[]);
    let texts = [
        "x:B2,a3;o : c3\r\nTURN o;",
        "X.O/.X./3; turn: O",
        " x . o / 1x1 / ... ;turn O",
        "Ｘ：ｂ２\nO: c3；X: {a3}; turn O",
    ];
    for text in texts {
        assert_eq!(written(&game, text), "X: b2 a3; O: c3; turn O", "{text}");
    }
    assert_eq!(written(&game, ""), "turn X");
}

#[test]
fn every_part_is_read_and_written_back() {
    let game = Game::of_text(MANY_PARTS);
    let text = "Ann man: a1; Bo king: c3; wall: a3; turn Bo; hand Bo man = 7; seat(Ann) = {b1, c1}; quiet = -4; \
        turn = true; boss = Cy; stage extra; last c3; moves 12; out Cy";
    assert_eq!(written(&game, text), text);
    assert_eq!(written(&game, "#.BK/../A2"), "Ann man: a1; Bo king: c3; wall: a3; turn Ann");
}

#[test]
fn what_is_left_out_follows_from_the_pieces() {
    let game = Game::of_text(MANY_PARTS);
    let session = Session::at(&game, "Ann: a1 b1; Bo: a3 b3 c3; Bo king: c2; wall: c1; result none").unwrap();
    let hand = |player, kind| session.position()[game.layout.hand_at(player, kind).unwrap()];
    assert_eq!([hand(0, 0), hand(0, 1), hand(1, 0), hand(1, 1), hand(2, 0)], [1, 1, 0, 0, 2]);
    let var = |name: &str, player| {
        let index = game.rules.vars.iter().position(|var| var.name == name).unwrap();
        game.layout.var(session.position(), index, player).written(&game.rules)
    };
    assert_eq!([var("seat", 0), var("quiet", 0)], ["{a1, b1}", "7"]);
}

#[test]
fn the_endings_are_tried_for_the_previous_player_unless_a_result_is_given() {
    let game = Game::shipped("tic-tac-toe", &[]);
    let outcome = |text| Session::at(&game, text).unwrap().outcome();
    assert_eq!(outcome("XXX/OO./3; turn O"), Some(Outcome::Win(0)));
    assert_eq!(outcome("XXX/OO./3; turn O; result none"), None);
    assert_eq!(outcome("result O wins"), Some(Outcome::Win(1)));
    assert_eq!(written(&game, "XXX/3/3; turn O; result none"), "X: a3 b3 c3; turn O; result none");
    assert_eq!(Session::at(&game, "XXX/OO./3; turn O").unwrap().deciding_cells().len(), 3);
}

#[test]
fn a_bad_position_names_its_part() {
    let game = Game::of_text(MANY_PARTS);
    let cases = [
        ("Ann: a1 d4", "no cell `d4`"),
        ("Ann: b2", "a hole"),
        ("Ann: a1 a1", "two pieces on a1"),
        ("Ann: 2*c1", "two pieces on c1"),
        ("Di: a1", "no player or shared kind `Di`"),
        ("king: a1", "whose"),
        ("Ann wall: a1", "is shared"),
        ("Ann a1", "neither pieces"),
        ("Ann: a1 Bo: c1", "second `:`"),
        ("3/3/3", "row 2 has 2"),
        ("3/2", "2 rows"),
        ("3/2/Z2", "`Z`"),
        ("turn Di", "no player `Di`"),
        ("turn Cy", "is out"),
        ("out Bo", "fewer than two"),
        ("result Cy wins", "is out"),
        ("result maybe", "no result"),
        ("moves 2", "given already"),
        ("hand Ann = 1", "several kinds"),
        ("hand Ann wall = 1", "never runs out"),
        ("hand Ann man = -1", "from 0"),
        ("seat = a1", "their own"),
        ("quiet(Ann) = 1", "for all the players"),
        ("quiet = a1", "not a whole number"),
        ("quite = 1", "no var"),
        ("last a1+b1", "several cells"),
        ("stage extra", "no legal move"),
        ("stage other", "no stage"),
    ];
    for (part, reason) in cases {
        let error = Session::at(&game, &format!("out Cy; moves 1; {part}")).err().unwrap_or_else(|| panic!("{part}"));
        let names_it = error.message.contains(&format!("`{part}`")) && error.message.contains(reason);
        assert!(error.code == Code::BadPosition && names_it, "{part}: {}", error.message);
    }
}

#[test]
fn a_position_is_changed_a_part_at_a_time() {
    let game = Game::of_text(MANY_PARTS);
    let mut draft = Session::new(game.clone()).unwrap().draft();
    for change in ["Bo a1 c1", "cy KING on c1", "wall: a3 b3", "clear a3", "turn Cy; turn Bo"] {
        draft.amend(&game.rules, change).unwrap();
    }
    assert_eq!(draft.written(&game.rules), "Bo man: a1; Cy king: c1; wall: b3; turn Bo");
    draft.amend(&game.rules, "clear").unwrap();
    assert_eq!(draft.written(&game.rules), "");
}

#[test]
fn the_position_reader_survives_any_text_and_reads_back_what_is_written() {
    let games = [games(), vec![Game::of_text(MANY_PARTS); 8]].concat();
    for seed in seeds(120) {
        let mut rng = Rng::new(seed);
        let game = &games[rng.below(games.len())];
        let played = random_game(game, &mut rng);
        let text = played.position_text();
        let given = Session::at(game, &text).unwrap_or_else(|error| panic!("seed {seed}: {text}: {}", error.message));
        assert_eq!(given.position(), played.position(), "seed {seed}: {text}");
        for sound in [&text, &text, "X.O/.X./3", "#.BK/../A2; hand Bo man = 1; seat(Bo) = {a1}"] {
            let (text, mut draft) = (mangled(sound, &mut rng), played.draft());
            let amended = draft.amend(&game.rules, &text).and_then(|()| draft.arrive(game).map(drop));
            for error in amended.err().into_iter().chain(super::Draft::read(&game.rules, &text).err()) {
                assert!(error.message.len() < 1000, "seed {seed}: {text:?}");
            }
        }
    }
}
