//! Tests of what players are told.

use super::review::Review;
use super::{Narrator, about};
use crate::engine::game::Game;
use crate::model::rng::Rng;
use crate::play::notation::fuzz::small;
use crate::play::session::{Seating, Session};
use crate::search::Budget;
use crate::search::player::{Player, Request};

fn told<T>(game: &Game, moves: &str, tell: impl Fn(&Narrator) -> T) -> T {
    let mut session = Session::new(game.clone()).unwrap();
    session.play_text(moves).unwrap();
    tell(&Narrator { session: &session, seating: &Seating::default(), has_styles: false })
}

#[test]
fn a_move_is_told_with_what_it_did() {
    let row = "board grid(5, 1)\nstart X on a1\nstart O on {b1, c1}\n";
    let cases = [
        ("move mine to all", "a1-d1", "X plays a1-d1."),
        ("move mine to all then remove theirs", "a1-b1", "X plays a1-b1 and captures b1, c1."),
        (
            "place on empty then change flanked(to) into me, add 2 to score",
            "d1",
            "X plays d1, turns over b1, c1 and scores 2.",
        ),
        ("place on empty then remove a1, add -1 to score(next)", "e1", "X plays e1, loses a1 and costs O 1 point."),
        (
            "pieces man, king\nmove mine to all then change to into king",
            "a1-c1",
            "X plays a1-c1, captures the man on c1 and makes a king on c1.",
        ),
        ("choose mine then shift filled along right", "a1", "X plays a1 and pushes pieces along."),
        ("choose mine then shift filled along 3 * right", "a1", "X plays a1 and pushes 1 piece off the board."),
        ("piles\nmove mine to all", "a1-b1", "X plays a1-b1."),
        ("chance pass", "pass", "X gets nothing this time."),
        ("chance choose 1..6 then add chosen to score", "4", "X gets 4 by chance and scores 4."),
        ("chance place on empty then say \"A hit!\", add 1 to score", "e1", "X: A hit! X scores 1."),
    ];
    for (rule, moves, news) in cases {
        assert_eq!(told(&small(&format!("{row}{rule}")), moves, |it| it.latest_move()).unwrap(), news);
    }
    let pits = small(
        "board grid(5, 1)\nshared pieces seed\npiles\nstart 2 of seed on all\nsow filled along right then remove to",
    );
    assert_eq!(
        told(&pits, "a1", |it| it.latest_move()).unwrap(),
        "X plays a1, sows 2 seeds as far as c1 and captures from c1."
    );
}

#[test]
fn the_standing_names_the_duty_or_the_cause() {
    let game = small(
        "board grid(3, 1)\nplace on empty\nmust take theirs then continue more called \"a capture\"\nstage more { place on empty }\n\
        win when mine has line(2) called \"a pair\"\nlose when to = c1",
    );
    let cases = [
        ("a1", "O to move: a capture is compulsory."),
        ("a1 xa1", "O to move: put a piece on an empty cell."),
        ("c1", "O wins: the cell played is c1."),
    ];
    for (moves, standing) in cases {
        assert_eq!(told(&game, moves, |it| it.standing()), standing);
    }
}

#[test]
fn a_hint_says_why() {
    let game = Game::shipped("tic-tac-toe", &[]);
    let hint = |narrator: &Narrator| {
        let advice = narrator.session.advice(&mut Player::new(&game), Budget::default, Request::default());
        narrator.hint(&advice.unwrap().unwrap())
    };
    assert_eq!(told(&game, "a1 b1 a2 b2", hint), "Try a3: it wins at once.");
    assert!(told(&game, "a1 b2 b1", hint).starts_with("Try c1: it blocks c1, where X would win"));
    let fork = "Try a3: it blocks a3, where O would win, and it makes a double threat: a2 and b3. It wins within 2 of your own turns.";
    assert_eq!(told(&game, "a1 b2 c3 c1", hint), fork);
}

#[test]
fn a_review_numbers_moves_as_the_history_does() {
    let review = |narrator: &Narrator| {
        let review = Review::of(narrator.session, &Budget::default(), Request::default()).unwrap();
        (review.mistakes(narrator).concat(), review.verdict(narrator))
    };
    let (mistakes, verdict) = told(&Game::shipped("tic-tac-toe", &[]), "a1 b2 c3 c1 a3 a2 b3", review);
    assert!(mistakes.starts_with("   2. O played c1 (loss after 2 turns); better was "), "{mistakes}");
    assert_eq!(verdict, "Move 2, O's c1, threw the draw away.");
}

#[test]
fn a_review_with_no_time_left_judges_nothing_and_says_so() {
    let mut session = Session::new(small("board grid(9, 9)\nplace on empty")).unwrap();
    let mut rng = Rng::new(1);
    (0..60).for_each(|_| session.play(session.random_move(&mut rng)).unwrap());
    let spent = Budget { deadline: Some(web_time::Instant::now()), ..Budget::default() };
    let review = Review::of(&session, &spent, Request::default()).unwrap();
    let verdict = review.verdict(&Narrator { session: &session, seating: &Seating::default(), has_styles: false });
    assert!(review.judged.is_empty() && verdict.contains("only the last 0 of 60 choices"), "{verdict}");
}

#[test]
fn the_whole_game_is_told_in_words() {
    let game = small(
        "board grid(3, 3)\nhand 3\nplace on empty\nmove mine to step(from) & empty when hand = 0\nwin when mine has line(3)",
    );
    let sections = about::sections(&game, false);
    let expected = [
        "X and O take turns, in that order, on a board of 3 × 3.",
        "Each player starts with 3 pieces in hand.",
        "You may put a piece on an empty cell.",
        "You may move one of your pieces to an empty cell next to it, when your hand is empty.",
        "You win when you have three in a row.",
        "It is a draw when you have no move.",
    ];
    assert_eq!(sections.iter().flat_map(|section| &section.paragraphs).collect::<Vec<_>>(), expected);
}
