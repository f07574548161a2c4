//! Small games are played perfectly.

use std::collections::BTreeSet;

use super::*;
use crate::model::typed::PlayerId;

/// Plays every sequence of moves against the computer in `seat`, and counts the games that it loses.
fn losses(player: &mut Player, request: &Request, seat: PlayerId, moves: &mut Vec<Move>) -> usize {
    let machine = machine_after(&player.game, moves);
    let choices = match machine.status().outcome() {
        Some(outcome) => return usize::from(outcome == Outcome::Win(1 - seat)),
        None if machine.status().to_move() == seat => {
            vec![player.choose(moves, &nodes(1), request).unwrap().unwrap().chosen]
        }
        None => legal(&*machine),
    };
    let after = |choice| {
        moves.push(choice);
        let lost = losses(player, request, seat, moves);
        moves.pop();
        lost
    };
    choices.into_iter().map(after).sum()
}

#[test]
fn never_loses_tic_tac_toe_or_misere_against_any_moves_from_either_seat() {
    for name in ["tic-tac-toe", "misere"] {
        let mut player = Player::new(&Game::shipped(name, &[]));
        for (seat, seed) in [(0, 1), (0, 2), (1, 1), (1, 2)] {
            assert_eq!(losses(&mut player, &seeded(seed), seat, &mut Vec::new()), 0, "{name}, seat {seat}");
        }
    }
}

#[test]
fn easy_can_be_beaten_from_either_seat() {
    let mut player = Player::new(&Game::shipped("tic-tac-toe", &[]));
    for seat in 0..2 {
        assert!(losses(&mut player, &Request { level: Level::EASY, ..seeded(1) }, seat, &mut Vec::new()) > 10);
    }
}

#[test]
fn varies_among_equal_moves_and_only_among_them() {
    let game = Game::shipped("tic-tac-toe", &[]);
    let replies: BTreeSet<_> = (0..40).map(|seed| best(&game, "b2", &nodes(1000), seed)).collect();
    assert_eq!(Vec::from_iter(replies), ["a1", "a3", "c1", "c3"]);
}

#[test]
fn opens_three_d_in_the_centre() {
    let game = Game::shipped("three-d", &[]);
    let decision = decide(&game, &[], &nodes(50_000), seeded(1));
    assert_eq!((decision.chosen.written(&game.rules), decision.prospect), ("Bb2".to_owned(), Prospect::Win(Some(7))));
    for seed in 0..4 {
        assert_eq!(best(&game, "", &nodes(100), seed), "Bb2");
    }
}

#[test]
fn in_two_part_it_holds_the_draw_and_each_win_comes_as_announced() {
    let game = Game::shipped("two-part", &[]);
    let (mut player, mut rng, mut wins) = (Player::new(&game), Rng::new(7), 0);
    for round in 0..16 {
        let (seat, mut machine, mut moves) = (round % 2, machine_after(&game, &[]), Vec::new());
        let mut due = usize::MAX;
        while machine.move_count() > 0 {
            let mut chosen = machine.random_move(&mut rng);
            if machine.status().to_move() == seat {
                let decision = player.choose(&moves, &nodes(2000), &seeded(round as u64)).unwrap().unwrap();
                assert!(decision.prospect.score() >= 0.5, "{decision:?}");
                if let Prospect::Win(Some(distance)) = decision.prospect {
                    due = due.min(moves.len() + distance as usize);
                }
                chosen = decision.chosen;
            }
            machine.play(chosen).unwrap();
            moves.push(chosen);
        }
        let has_won = machine.status().outcome() == Some(Outcome::Win(seat));
        assert!(has_won && moves.len() <= due || due == usize::MAX, "{moves:?}");
        wins += usize::from(has_won);
    }
    assert!(wins >= 12, "{wins}");
}

/// One runner on a track, whose opponent can only wait. There are two ways from `depart` to `goal`.
const TWO_WAYS: &str = r#"
game "Two Ways"
players Runner, Idler
board tracks(depart-short-goal, depart-far-farther-goal, depart-side-short)
start Runner on depart
move mine to step(from) & empty
pass when stuck
win when to = goal
draw when repeated(3)
"#;

#[test]
fn takes_the_slower_win_when_the_quicker_would_repeat() {
    let game = Game::of_text(TWO_WAYS);
    assert_eq!(best(&game, "", &nodes(100), 1), "depart-short");
    // The runner has now stood on `short` twice.
    let moves = read(&game, "depart-short pass short-side pass side-short pass short-depart pass");
    let decision = decide(&game, &moves, &nodes(100), seeded(1));
    assert_eq!(decision.chosen.written(&game.rules), "depart-far");
    assert_eq!(decision.prospect, Prospect::Win(Some(5)));
}

#[test]
fn takes_the_best_odds_under_chance() {
    let game = Game::of_text(
        r#"
        game "Two Wagers"
        players A, B
        board cells(table)
        var won = false
        choose "coin" then continue coin
        choose "die" then continue die
        stage coin { chance choose 1..2 then set won = chosen = 1 }
        stage die { chance choose 1..6 then set won = chosen > 2 }
        win when won
        lose when moves = 2
        "#,
    );
    let decision = decide(&game, &[], &nodes(100), seeded(1));
    assert_eq!(decision.chosen.written(&game.rules), "die");
    assert!(decision.proven && (decision.prospect.score() - 2.0 / 3.0).abs() < 1e-9, "{decision:?}");
}
