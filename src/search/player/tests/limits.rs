//! Budgets, and rules that misbehave.

use std::cell::RefCell;
use std::sync::atomic::Ordering;

use super::*;

#[test]
fn a_node_limit_is_kept_and_repeats_on_any_number_of_threads() {
    for name in ["hex", "gomoku", "draughts", "three-player"] {
        let game = Game::shipped(name, &[]);
        let [one, four] = [1, 4].map(|threads| decide(&game, &[], &Budget { threads, ..nodes(300) }, seeded(9)));
        assert_eq!((one.chosen, one.nodes, &one.moves), (four.chosen, four.nodes, &four.moves), "{name}");
        assert!((150..=300).contains(&one.nodes), "{name}: {}", one.nodes);
    }
}

#[test]
fn a_search_without_limits_reports_progress_until_it_is_stopped() {
    for name in ["hex", "gomoku"] {
        let game = Game::shipped(name, &[]);
        let (budget, reports) = (Budget { threads: 2, ..Budget::default() }, RefCell::new(Vec::new()));
        let progress = |so_far: &Decision| {
            reports.borrow_mut().push(so_far.nodes);
            budget.stop.store(true, Ordering::Relaxed);
        };
        let decision = decide(&game, &[], &budget, Request { progress: Some(&progress), ..seeded(1) });
        assert!(!decision.proven && reports.borrow()[0] <= decision.nodes, "{name}");
    }
}

#[test]
fn a_depth_alone_ends_the_search() {
    for name in ["gomoku", "reversi"] {
        let decision =
            decide(&Game::shipped(name, &[]), &[], &Budget::default(), Request { depth: Some(2), ..seeded(1) });
        assert!(decision.depth >= 2 && decision.nodes < 2000, "{name}: {decision:?}");
    }
}

#[test]
fn it_plays_on_when_memory_is_full() {
    let game = Game::shipped("hex", &[("size", 5)]);
    let decision = decide(&game, &[], &Budget { memory_bytes: 0, ..nodes(2000) }, seeded(1));
    assert!(decision.nodes > 1900);
    // An acute corner is the worst place to begin.
    assert!(!["a1", "e5"].contains(&decision.chosen.written(&game.rules).as_str()));
}

#[test]
fn it_answers_in_a_game_that_never_ends() {
    let game = Game::of_text("game \"For Ever\"\nplayers A, B\nboard cells(c)\nchoose 1..2 then add chosen to score");
    assert!(!decide(&game, &[], &nodes(20), seeded(1)).proven);
}

#[test]
fn it_plays_round_a_fault() {
    let game = Game::of_text(
        r#"
        game "Thin Ice"
        players X, O
        board grid(3, 3)
        place on empty then add 1 / (x(to) - 1) to score
        win when mine has line(3)
        draw when no empty
        "#,
    );
    for seed in 0..5 {
        assert!(!best(&game, "", &nodes(50), seed).starts_with('a'));
    }
}

#[test]
fn past_its_deadline_it_tries_only_a_few_of_very_many_moves() {
    let game = Game::of_text(
        "game \"Wide\"\nplayers A, B\nboard cells(c)\nchoose 1..30000 then add chosen to score\nlose when score > 0",
    );
    let budget = Budget { deadline: Some(Instant::now()), ..Budget::default() };
    let tried =
        decide(&game, &[], &budget, seeded(1)).moves.iter().filter(|(_, prospect)| prospect.is_proven()).count();
    assert!((1..10_000).contains(&tried), "{tried}");
}
