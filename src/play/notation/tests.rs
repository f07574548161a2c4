//! Tests of the move reader.

use super::MoveReader;
use super::fuzz::{AWKWARD_GAME, small};
use crate::engine::game::Game;
use crate::play::session::Session;

fn shipped(name: &str) -> Game {
    Game::shipped(name, &[])
}

/// The moves of a text as the game writes them, or the message for the first that fails.
fn read(game: &Game, text: &str) -> String {
    let mut session = Session::new(game.clone()).unwrap();
    match session.play_text(text) {
        Ok(()) => session.written_moves().join(" "),
        Err(mistake) => mistake.diagnostic.message,
    }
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
        let message = read(game, text);
        assert!(message.contains("is not legal") && message.contains(reason), "{text:?}: {message}");
    }
}

#[test]
fn case_separators_and_move_numbers_do_not_matter() {
    let texts = [
        "B2 A1 C3",
        "b2,a1,c3",
        " b2 ,\ta1;\r\nc3, ",
        "1. b2 a1 2. c3",
        "1.b2 1...a1 2) c3 2…",
        "b2\u{a0}a1\u{2009}c3\u{200b}",
        "\u{feff}ｂ２　a1 c3.",
        "[\"b2\", \"a1\", \"c3\"]",
        "“b2 a1! c3?!”",
    ];
    assert_read(&shipped("tic-tac-toe"), &texts, "b2 a1 c3");
}

#[test]
fn a_step_has_many_spellings() {
    let texts =
        ["c3d4", "c3 - d4", "c3xd4", "C3–D4", "c3 — d4", "c3−d4", "c3- d4", "c3 -d4", "c3 x d4", "c3 -> d4", "c3×d4"];
    assert_read(&shipped("draughts"), &texts, "c3-d4");
}

#[test]
fn a_chain_is_several_moves() {
    let game = small("board grid(26, 12)\nstart X on a3\nmove mine to all then again");
    assert_read(&game, &["a3-c5-e7", "a3xc5xe7", "a3c5e7", "a3 - c5 - e7", "a3–c5xe7"], "a3-c5 c5-e7");
    assert_read(&game, &["a3x1x12", "a3xx1xx12", "a3-x1-x12"], "a3-x1 x1-x12");
    assert_read(&game, &["a3-a1-a10-a11", "a3a1a10a11"], "a3-a1 a1-a10 a10-a11");
    assert_refused(&game, &[("a3-c5-c5", "`c5-c5` is not legal"), ("a3-c5-c13", "no such cell as c13")]);
}

#[test]
fn a_capture_may_be_joined_to_its_move() {
    let game = small(
        "board grid(3, 3)\nstart X on a1\nstart O on c3\nmove mine to empty then continue hit\nstage hit { take theirs }",
    );
    assert_read(&game, &["a1-a2xc3", "a1-a2 xc3", "a1a2 x"], "a1-a2 xc3");
}

#[test]
fn a_beginning_must_fit_one_move_and_split_no_number() {
    assert_read(&shipped("connect-four"), &["d d E"], "d1 d2 e1");
    assert_read(&shipped("draughts"), &["a3", "a", "a3-", "a3b", "a3xb"], "a3-b4");
    assert_refused(&shipped("draughts"), &[("c3", "ambiguous, as it begins c3-b4 c3-d4")]);
    let game = small("board grid(1, 10)\nplace on empty & {a1, a10}");
    assert_read(&game, &["a1 a"], "a1 a10");
    assert_refused(&game, &[("a1 a1", "a1 is taken")]);
}

#[test]
fn whole_moves_can_be_asked_for() {
    let session = Session::new(shipped("connect-four")).unwrap();
    let mut reader = MoveReader::of_whole_moves("d d2 z9 D1");
    let read: Vec<_> = std::iter::from_fn(|| reader.next(&session.situation())).collect();
    let read = read.iter().map(|read| {
        read.as_ref().map(|found| found.written(session.rules())).map_err(|mistake| mistake.is_well_formed)
    });
    assert_eq!(read.collect::<Vec<_>>(), [Err(false), Err(true), Err(false), Ok("d1".to_owned())]);
}

#[test]
fn numbered_cells_are_not_move_numbers() {
    assert_read(&shipped("magic-square"), &["5 3 7", "1. 5 3 2. 7", "1.5 3 2.7 3.", "5, 3, 7."], "5 3 7");
    assert_read(&shipped("numerical"), &["1. 1@A1 2 @ b2"], "1@a1 2@b2");
    assert_read(&small("board cells(a)\nchoose -3..3"), &["3 -2 −1", "1. 3, -2 2. -1"], "3 -2 -1");
    let game = small("board cells(1..12)\nstart X on {1}\nmove mine to empty then again");
    assert_read(&game, &["1-2-10", "1 - 2 2 -10", "1x2 2x10"], "1-2 2-10");
}

#[test]
fn chosen_words_may_have_spaces_and_marks() {
    let game = Game::of_text(AWKWARD_GAME);
    let count = |text: &str| {
        Session::new(game.clone()).unwrap().trying(|it| it.play_text(text).map(|()| it.moves().len())).unwrap()
    };
    assert_eq!(["take it", "take  it it", "take, it", "\"take\" it", "Yes, please! don’t"].map(count), [1, 2, 2, 2, 2]);
    assert_read(&game, &["Take It"], "Take It");
    assert_read(&game, &["take it"], "take it");
    let game = small("board cells(a)\nchoose \"take all\"\nchoose \"take one\" when moves > 0");
    assert_refused(
        &game,
        &[("take one", "`take one` is not legal: that is allowed only when the number of moves so far is more than 0")],
    );
}

#[test]
fn an_illegal_placement_is_told_why() {
    let cases = [
        ("b2 b2", "b2 is taken"),
        ("d4", "no such cell (the board runs from a1 to c3)"),
        ("2b", "the column comes before the row, as in `b2`"),
        ("hello", "no such move"),
        ("pass", "no rule lets X pass"),
        ("a1 b1 a2 b2 a3 c3", "the game is over, and X has won"),
    ];
    assert_refused(&shipped("tic-tac-toe"), &cases);
    assert_refused(&shipped("reversi"), &[("a1", "a1 cannot be played")]);
    assert_refused(
        &shipped("wild"),
        &[("b2", "written with its kind"), ("y@b2", "no such kind"), ("x@b9", "no such cell")],
    );
    assert_refused(&shipped("numerical"), &[("2@a1", "has no `2` in hand")]);
    assert_refused(&small("board grid(3, 3) without b2\nplace on empty"), &[("b2", "a hole")]);
}

#[test]
fn an_illegal_step_is_told_why() {
    let cases = [
        ("a1 c3 a1-a2", "allowed only when your hand is empty"),
        ("a1 b1 c1 a2 c2 b3 b2", "X has no pieces left in hand"),
        ("a1 b1 c1 a2 c2 b3 b1-b2", "the piece on b1 is O's"),
        ("a1 b1 c1 a2 c2 b3 b2-c3", "there is no piece on b2"),
        ("a1 b1 c1 a2 c2 b3 a1-b1", "b1 is taken"),
        ("a1 b1 c1 a2 c2 b3 a1-c3", "no move from a1 to c3"),
        ("a1 b1 c1 a2 c2 b3 a1d4", "no such cell as d4"),
    ];
    assert_refused(&shipped("two-part"), &cases);
    assert_refused(&shipped("draughts"), &[("c3-d4 f6-e5 a3-b4", "compulsory"), ("a1", "has no move")]);
    assert_refused(&shipped("nine-mens-morris"), &[("a1 b2 d1 d2 g1 g7", "must first finish the turn")]);
    assert_refused(
        &small("board cells(a)\nchance choose 1..6 weight chosen - 1\npass"),
        &[("1", "no chance"), ("pass", "chance is to move")],
    );
}

#[test]
fn a_rule_is_quoted_without_its_comments_and_effects() {
    let game = small("board cells(a)\npass\nchoose \"now # then\" # a note\n  when moves > 0 then again");
    assert_eq!(super::quoted_rule(&game.rules.moves[1].origin.location), "choose \"now # then\" when moves > 0");
}

#[test]
fn the_members_of_a_set_are_typed_in_any_order_and_listed_in_the_boards() {
    let game = small(
        "board grid(3, 2)\nlet pairs = line(2, orthogonal)\nplace on pairs within empty\n\
        move [mine] to pairs within empty | mine\ntake pairs within filled",
    );
    let texts = ["b1+a1 c2+c1 b1+a1-b2+a2 xc2+c1", "A1 + B1, c1 +c2 a1+b1a2+b2 xc1+ c2"];
    assert_read(&game, &texts, "a1+b1 c1+c2 a1+b1-a2+b2 xc1+c2");
    let start = Session::new(game.clone()).unwrap();
    let listed = super::in_order(start.rules(), start.legal());
    assert_eq!(listed, ["a1+b1", "a1+a2", "b1+c1", "b1+b2", "c1+c2", "a2+b2", "b2+c2"]);
    let cases = [
        ("a1+b2", "a1+b2 cannot be played"),
        ("c2", "it needs several cells"),
        ("a1+b1+c1", "no move takes in 3 cells"),
        ("a1+a1", "names a cell twice"),
        ("a1+d1", "no such cell as d1"),
        ("a1+b1 b1+c1", "b1 is taken"),
        ("a1+b1 c1+c2 a1+b1-c1", "as many pieces as it lifts"),
        ("a1+b1 xb1+c1", "no piece on c1"),
    ];
    assert_refused(&game, &cases);
}

#[test]
fn pairs_and_sowing_are_typed_and_refused() {
    let pairs = small("board grid(3, 1)\nchoose {a1, b1} to step(from, right)");
    assert_read(&pairs, &["a1-b1 b1c1", "a1-b1-c1"], "a1-b1 b1-c1");
    assert_refused(&pairs, &[("c1-b1", "no move starts from c1"), ("a1-c1", "no move from a1 to c1")]);
    let pits = small("board grid(4, 1)\nshared pieces seed\npiles\nstart 2 of seed on all\nsow all - b1 along right");
    assert_read(&pits, &["A1"], "a1");
    assert_refused(&pits, &[("a1-c1", "no rule"), ("d1", "nowhere to fall"), ("b1", "b1 cannot be played")]);
}

#[test]
fn a_move_is_told_which_must_leave_it_breaks() {
    let game = small(
        "board grid(4, 1)\nplace on empty\nmust take theirs & d1\ntake mine\nmust leave no mine & a1 called \"the corner is barred\"\n\
        must leave some filled\nmust leave highest count(mine & {c1, d1})",
    );
    let cases = [
        ("a1", "`a1` is not legal: the corner is barred"),
        ("b1", "make the number of your pieces that are one of c1 and d1 as high as it can"),
        ("d1 xd1", "your turn must end so that there is a piece"),
    ];
    assert_refused(&game, &cases);
    let again = small("board grid(2, 1)\nplace on empty\ntake theirs\nmust leave not repeated(2) called \"ko\"");
    assert_refused(&again, &[("a1 xa1", "is not legal: ko")]);
}

#[test]
fn a_huge_text_gets_a_short_answer() {
    for text in ["a".repeat(500_000), "a1-".repeat(200_000), "a1 - ".repeat(100_000), "\"x".repeat(200_000)] {
        assert!(read(&shipped("two-part"), &text).len() < 200);
    }
    assert_eq!(read(&shipped("two-part"), &"\" 1. ".repeat(100_000)), "");
}
