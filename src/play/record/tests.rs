//! Tests of the record reader. `tests/cli/records.rs` has whole records of the shipped games.

use super::play;
use crate::engine::game::Game;
use crate::model::rng::Rng;
use crate::play::notation::fuzz::{games, mangled, random_game, small};
use crate::play::notation::{self, Mistake};
use crate::play::session::Session;
use crate::testing::seeds;

/// Men that jump in chains, on numbered squares.
const JUMPERS: &str = r#"
game "Jumpers"
players White, Black
board grid(7, 7)
pieces man, king "K"
number all
start White on d1
start Black on {c2, e2, c4, e4}
let hops = jump(from, theirs, diagonal) & empty
must move mine to hops then remove between(from, to), continue chain
move mine to step(from) & empty
stage chain { move last to hops then remove between(from, to), continue chain }
lose when stuck
"#;

fn shipped(name: &str) -> Game {
    Game::shipped(name, &[])
}

fn read_in(mut session: Session, text: &str) -> Result<Session, Mistake> {
    play(&mut session, text).map(|_| session)
}

/// The moves of a text as the game writes them, or the message for the first that fails.
fn read(game: &Game, text: &str) -> String {
    let read = read_in(Session::new(game.clone()).unwrap(), text);
    read.map_or_else(|mistake| mistake.diagnostic.message, |session| session.written_moves().join(" "))
}

#[track_caller]
fn assert_read(game: &Game, texts: &[&str], moves: &str) {
    for text in texts {
        assert_eq!(read(game, text), moves, "{text:?}");
    }
}

#[track_caller]
fn assert_refused(game: &Game, cases: &[(&str, &str)]) {
    for (text, reason) in cases {
        let refused =
            read_in(Session::new(game.clone()).unwrap(), text).err().unwrap_or_else(|| panic!("{text:?} was read"));
        assert!(refused.diagnostic.message.contains(reason), "{text:?}: {}", refused.diagnostic.message);
    }
}

#[test]
fn a_comment_is_never_played() {
    let texts = [
        "b2 {c3} a1",
        "{c3} b2 a1 {a2\nc1 (}",
        "1. b2 ; c3 is worse\n1... a1",
        "; from the club\nb2 a1 # c3",
        "[Event \"a ] \\\" {\"]\n[White \"c3\"]\n% c3\n1. b2 $1 a1!? +- ; c3\n1-0",
        "b2 (c3) a1 (1... c1 {a2} (1... a3 c3) 2. c2) *",
        "b2(1. c3 a1)a1+ = ½-½",
        "(b2 {c3} a1)",
        "{b2} {a1}",
        "{{b2}, {a1}}",
        "1) b2; a1",
        "[b2 \"a1\"]",
    ];
    assert_read(&shipped("tic-tac-toe"), &texts, "b2 a1");
    assert_read(&shipped("tic-tac-toe"), &["[Event \"None\"] {b2} (1. c3) *"], "");
}

#[test]
fn text_that_could_mean_two_games_is_refused() {
    let cases = [
        ("b2 {a1", "comment is never closed"),
        ("b2 (1... a1 c3", "side line is never closed"),
        ("b2 a1 1-0 c3", "more than one game"),
        ("[Round \"1\"] b2 [Round \"2\"] a1", "more than one game"),
        ("(;B[b2])(;B[a1])", "more than one game"),
        ("(;B[b2];W[a1]", "cut short"),
        ("b2; a1 z9", "`z9` is not legal"),
    ];
    assert_refused(&shipped("tic-tac-toe"), &cases);
    let game = small("board cells(1..12)\nplace on empty");
    assert_read(&game, &["345"], "3 4 5");
    assert_refused(&game, &[("112", "ambiguous"), ("12 12", "12 is taken"), ("13", "no such cell")]);
    assert_refused(&small("board cells(a)\nchoose 1..3"), &[("12", "`12` is not legal")]);
}

#[test]
fn a_chain_is_found_from_its_ends_if_only_one_fits() {
    let game = Game::of_text(JUMPERS);
    assert_refused(&game, &[("d1xd5", "ambiguous")]);
    assert_read(&game, &["d1xb3xd5xf3xd1", "46x30x18x34x46", "d1:b3:d1", "d1-b3 b3xd1"], "d1-b3 b3-d5 d5-f3 f3-d1");
    let one_way = Session::at(&game, "White: d1; Black: c2 c4 g7").unwrap();
    assert_eq!(read_in(one_way, "46x18 07-06").unwrap().written_moves(), ["d1-b3", "b3-d5", "g7-f7"]);
}

#[test]
fn a_chain_may_end_where_its_first_step_does() {
    let rules = "board grid(3, 2)\nstart X on a1\nstart O on c2\nmove mine to step(from, right) & empty then continue round if me = X\n\
        move mine to step(from, left)\nstage round { move last to step(from, if(moves = 1, up, down)) when moves < 3 then continue round }";
    assert_read(&small(rules), &["a1-b1 c2-b2"], "a1-b1 b1-b2 b2-b1 c2-b2");
}

#[test]
fn the_parts_of_a_turn_may_be_joined() {
    assert_read(
        &shipped("amazons"),
        &["d1-d7/g7", "d1d7g7", "d1-d7 (g7)", "d1-d7(g7) (1. d1-d2/d3)", "d1-d7-g7"],
        "d1-d7 g7",
    );
    assert_read(&shipped("nine-mens-morris"), &["a1d6d1d2g1xd2", "a1 d6 d1 d2 g1 (g4) xd2"], "a1 d6 d1 d2 g1 xd2");
    let game = small(
        "board grid(2, 2)\npieces pawn, knight \"N\", queen\nstart X on a1\nmove mine to empty then continue crown\n\
        stage crown { choose knight, queen then change last into chosen }",
    );
    assert_read(&game, &["a1-a2=N", "a1a2n+", "Pa1-a2(knight)"], "a1-a2 knight");
    assert_read(&shipped("chess"), &["1. Ng1-f3 ♞b8c6"], "g1-f3 b8-c6");
    assert_refused(&shipped("tic-tac-toe"), &[("a1-b2", "no rule lets X move a piece"), ("a1/b2", "is not legal")]);
}

#[test]
fn a_refusal_quotes_only_what_was_typed() {
    let cases =
        [("F5D6C3D6C4", "`D6` is not legal: d6 is taken"), ("F4D6", "`F4` is not legal"), ("f5z9", "`z9` is not")];
    assert_refused(&shipped("reversi"), &cases);
    assert_refused(
        &shipped("nine-mens-morris"),
        &[("a1 d6 d1 d2 g1xd1", "`xd1` is not legal"), ("a1xd2", "`xd2` is not")],
    );
    assert_refused(&Game::of_text(JUMPERS), &[("46 x 30 x 16", "`30 x 16` is not legal"), ("46", "ambiguous")]);
}

#[test]
fn columns_go_by_their_numbers_or_letters() {
    let game = small("board grid(4, 2)\nnumber columns\nplace on empty - step(empty, up)");
    assert_read(&game, &["1124", "1. 1 1 2. 2 4", "aabd", "a1 1 b d1"], "a1 a2 b1 d1");
    assert_refused(
        &game,
        &[("11123", "`1` is not legal: column 1 is full"), ("15", "`5` is not legal: no such column")],
    );
}

#[test]
fn a_record_may_set_up_its_position() {
    let start = |game: &Game, text| read_in(Session::new(game.clone()).unwrap(), text).map(|it| it.position_text());
    let jumpers = Game::of_text(JUMPERS);
    let expected = "White man: a1 b1 c1; White king: g1; Black man: b7; turn White";
    assert_eq!(start(&jumpers, "[FEN \"B:W43-45,K49:B1\"] 1... 1-2").unwrap(), expected);
    assert!(start(&jumpers, "[FEN \"rnbqkbnr/8 w - - 0 1\"]").is_err());
    let stones = Game::of_text("game \"S\"\nplayers Black, White\nboard grid(3, 3)\nplace on empty\npass");
    assert_eq!(start(&stones, "(;SZ[3]AB[aa:ab][cc];W[bb];B[tt])").unwrap(), "Black: c1 a2 a3; White: b2; turn White");
    assert_refused(
        &stones,
        &[("(;B[aa];B[bb])", "out of turn"), ("(;B[aa];W[aa])", "`W[aa]` is not legal: a3 is taken")],
    );
    assert_refused(&stones, &[("(;B[aa];W[dd])", "not on this board"), ("(;B[aa];AW[bb])", "changes the board")]);
}

#[test]
fn a_long_record_without_column_i_gets_a_note() {
    let has_note = |text: &str| play(&mut Session::new(shipped("gomoku")).unwrap(), text).unwrap().is_some();
    let long = "h8 j8 g7 k7 h6 j6 g5 k5 h4 j4 g3 k3 h2 j2 g1 k1";
    assert_eq!([has_note(long), has_note("h8 j8"), has_note(&format!("{long} i9"))], [true, false, false]);
}

#[test]
fn a_huge_record_gets_a_short_answer() {
    let texts = [
        "(".repeat(200_000),
        "b2 {".repeat(50_000),
        "[a \"".repeat(50_000),
        "a1b2".repeat(50_000),
        "(;".repeat(99_000),
    ];
    for text in texts {
        assert!(read(&shipped("tic-tac-toe"), &text).len() < 200);
    }
}

#[test]
fn the_record_reader_survives_any_text_and_agrees_with_the_plain_one() {
    let games = [games(), vec![Game::of_text(JUMPERS); 4]].concat();
    for seed in seeds(80) {
        let mut rng = Rng::new(seed);
        let game = &games[rng.below(games.len())];
        let (played, start) = (random_game(game, &mut rng), Session::new(game.clone()).unwrap());
        let written: Vec<String> =
            played.moves().iter().map(|made| notation::unmistakable(&game.rules, *made)).collect();
        let annotated =
            format!("[Event \"a1\"]\n{} {{b2}} (1. c3 {{a1}}) *", played.numbered_moves(&game.rules).join(" {a1} $2 "));
        assert_eq!(read_in(start.clone(), &annotated).unwrap().moves(), played.moves(), "seed {seed}: {annotated}");

        let few = &written[..written.len().min(6)];
        let sgf =
            format!("(;SZ[3]AB[aa:bb]C[\\]]{})", few.iter().map(|made| format!(";B[{made}]")).collect::<String>());
        for sound in
            [few.join(" "), few.concat(), few.join("/"), sgf, format!("[FEN \"W:W1-3:BK5\"] {} {{}} ()", few.join(" "))]
        {
            let (text, mut plain) = (mangled(&sound, &mut rng), start.clone());
            let is_plain = plain.play_text(&text).is_ok() && !text.contains(['{', '[', '(']);
            match read_in(start.clone(), &text) {
                Ok(read) => assert!(!is_plain || read.moves() == plain.moves(), "seed {seed}: {text:?}"),
                Err(Mistake { span, diagnostic, .. }) => {
                    let is_sound = text.get(span.start..span.end).is_some() && diagnostic.message.len() < 1000;
                    assert!(is_sound && !is_plain, "seed {seed}: {text:?}");
                }
            }
        }
    }
}
