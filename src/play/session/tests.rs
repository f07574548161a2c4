//! Tests of a game in progress.

use super::{Seating, Session};
use crate::engine::game::Game;
use crate::language::diagnostic::Code;
use crate::language::text::Source;
use crate::model::position::Outcome;
use crate::model::rng::Rng;
use crate::play::notation::fuzz::mangled;
use crate::play::notation::unmistakable;
use crate::play::record;
use crate::play::telling::{Narrator, about};
use crate::testing::random_rules::{ALL_BOARDS, random_rules};
use crate::testing::seeds;

fn after(game: Game, moves: &str) -> Session {
    let mut session = Session::new(game).unwrap();
    session.play_text(moves).unwrap();
    session
}

fn small(players: &str, rules: &str) -> Game {
    Game::of_text(&format!("game \"Small\"\nplayers {players}\nboard grid(3, 3)\n{rules}"))
}

#[test]
fn undo_forgets_repetitions() {
    let round = "a1-b2 b3-a3 b2-a1 a3-b3";
    let mut session = after(Game::shipped("two-part", &[]), &format!("a1 b1 c1 a2 c2 b3 {round} {round}"));
    assert_eq!(session.outcome(), Some(Outcome::Draw));
    for _ in 0..8 {
        session.undo();
    }
    session.play_text(round).unwrap();
    assert_eq!(session.outcome(), None);
}

#[test]
fn moves_can_be_redone_until_another_is_played() {
    let mut session = after(Game::shipped("tic-tac-toe", &[]), "b2 a1");
    let (second, first) = (session.undo(), session.undo());
    assert!(session.trying(|it| it.play_text("c3 c3")).is_err() && session.moves().is_empty());
    assert_eq!(session.next_to_redo(), first);
    session.play_text("b2").unwrap();
    assert_eq!(session.next_to_redo(), second);
    session.play_text("c1").unwrap();
    assert_eq!(session.next_to_redo(), None);
}

#[test]
fn questions_see_the_last_move_and_the_count_though_the_rules_do_not() {
    let session = after(Game::shipped("tic-tac-toe", &[]), "b2 a1 c3");
    let context = session.context();
    assert_eq!((context.me, context.last.single(), context.moves), (1, session.rules().board.find("c3"), 3));
}

#[test]
fn a_fault_names_its_moves_and_loses_nothing() {
    let mut session = after(small("X, O", "place on empty then add 1 / (x(to) - 1) to score"), "b2");
    let error = session.play_text("a1").unwrap_err().diagnostic;
    assert_eq!((error.code, error.moves.unwrap()), (Code::Arithmetic, vec!["b2".to_owned(), "a1".to_owned()]));
    session.play_text("c3").unwrap();
    assert_eq!(session.written_moves(), ["b2", "c3"]);
}

#[test]
fn a_stuck_player_is_an_error() {
    let session = after(small("X, O", "place on empty & row(1)"), "a1 b1 c1");
    assert!(session.stuck().unwrap().message.starts_with("O has no move") && session.deciding_rule().is_none());
}

#[test]
fn drop_outs_come_with_their_rules() {
    let game = small("A, B, C, D", "place on empty when me != B\nmiddle: lose when to = b2\nidle: lose when stuck");
    let session = after(game, "b2");
    let outs: Vec<_> = session
        .drop_outs()
        .iter()
        .map(|(player, rule)| (*player, session.rules().endings[*rule].origin.label.clone().unwrap()))
        .collect();
    assert_eq!(outs, [(0, "middle".to_owned()), (1, "idle".to_owned())]);
}

#[test]
fn a_round_holds_every_move_of_each_turn() {
    let session = after(small("X, O", "place on empty then again if to in row(1)"), "a1 a2 b1 b2 c2");
    assert_eq!(session.numbered_moves(session.rules()), ["1. a1 a2 b1 b2", "2. c2"]);
}

#[test]
fn in_any_game_moves_and_positions_are_read_back_and_can_be_told() {
    for seed in seeds(120) {
        let mut rng = Rng::new(seed);
        let text = random_rules(&mut rng, &ALL_BOARDS[..ALL_BOARDS.len() / 2]);
        let game = Game::compile(&Source::new("random.tat", None, &text), &[]).ok();
        let Some((game, mut session)) = game.and_then(|game| Some((game.clone(), Session::new(game).ok()?))) else {
            continue;
        };
        assert!(
            about::sections(&game, false).iter().flat_map(|section| &section.paragraphs).all(|line| line.len() > 1)
        );
        while session.moves().len() < 8 && session.outcome().is_none() {
            let chosen = session.random_move(&mut rng);
            let written = unmistakable(&game.rules, chosen);
            let refusal = session.trying(|session| record::play(session, &mangled(&written, &mut rng))).err();
            assert!(refusal.is_none_or(|mistake| mistake.diagnostic.message.len() < 1000), "seed {seed}");
            match record::play(&mut session, &written) {
                Ok(_) => assert_eq!(session.moves().last(), Some(&chosen), "seed {seed}: {written}\n{text}"),
                Err(mistake) if mistake.diagnostic.code == Code::IllegalMove => {
                    panic!("seed {seed}: {mistake:?}\n{text}")
                }
                Err(_) => break,
            }
            let narrator = Narrator { session: &session, seating: &Seating::default(), has_styles: false };
            assert!(narrator.latest_move().is_some() && narrator.standing().ends_with('.'), "seed {seed}");
            let position = session.position_text();
            let given = Session::at(&game, &position)
                .unwrap_or_else(|error| panic!("seed {seed}: {position}: {}\n{text}", error.message));
            assert_eq!(given.position(), session.position(), "seed {seed}: {position}\n{text}");
        }
    }
}

#[test]
fn a_session_can_be_shared_between_threads() {
    let session = after(Game::shipped("tic-tac-toe", &[]), "b2");
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| session.legal().len()).join().unwrap()), 8);
}
