use super::minimax::Minimax;
use super::{position_after, samples};
use crate::engine::game::Game;
use crate::model::position::{Outcome, Status};
use crate::model::rng::Rng;
use crate::search::Budget;
use crate::search::solver::{Goal, Odds, Shortfall, Solver, Value};
use crate::testing::seeds;

fn odds(rules: &str) -> Odds {
    let game = Game::of_text(&format!("game \"Dice\"\nplayers A, B\nboard cells(table)\n{rules}"));
    match Solver::new(&game).solve(&[], Goal::EveryMove, &Budget::default()).unwrap().value {
        Some(Value::Odds(odds)) => odds,
        other => panic!("{other:?}"),
    }
}

/// The best odds that `player` can get from the start while the others make the choices of `chosen`.
fn best_reply(plain: &Minimax, player: usize, chosen: &[usize]) -> f64 {
    let won = |position: &Vec<u64>| f64::from(Status::of(position).outcome() == Some(Outcome::Win(player)));
    let mut odds: Vec<f64> = plain.positions.iter().map(won).collect();
    loop {
        let before: f64 = odds.iter().sum();
        for at in (0..odds.len()).rev().filter(|at| !plain.moves[*at].is_empty()) {
            let (next, weights) = (plain.moves[at].iter().map(|(_, to)| odds[*to]), &plain.weights[at]);
            odds[at] = if !weights.is_empty() {
                next.zip(weights).map(|(odds, weight)| odds * *weight as f64).sum::<f64>()
                    / weights.iter().sum::<u64>() as f64
            } else if Status::of(&plain.positions[at]).to_move() == player {
                next.fold(0.0, f64::max)
            } else {
                odds[chosen[at]]
            };
        }
        if odds.iter().sum::<f64>() - before < 1e-13 {
            return odds[0];
        }
    }
}

#[test]
fn nobody_gains_by_leaving_the_solvers_choices() {
    let mut settled = 0;
    for seed in seeds(25) {
        let text = samples::dice_game(&mut Rng::new(seed));
        let game = Game::of_text(&text);
        let plain = Minimax::from(&game, &position_after(&game, &[]), 10_000).unwrap();
        let mut solver = Solver::new(&game);
        let solution = solver.solve(&[], Goal::Winner, &Budget::default()).unwrap();
        let Some(Value::Odds(odds)) = solution.value else {
            assert_eq!(solution.shortfall, Some(Shortfall::Unsettled), "{text}");
            continue;
        };
        settled += 1;
        let mut ways = vec![Vec::new()];
        let mut chosen = Vec::new();
        for (at, moves) in plain.moves.iter().enumerate() {
            for (made, to) in moves {
                if *to == ways.len() {
                    ways.push([&ways[at][..], &[*made]].concat());
                }
            }
            let line = solver.solve(&ways[at], Goal::BestMove, &Budget::default()).unwrap().line;
            chosen.push(line.first().map_or(0, |best| plain.after(at, *best)));
        }
        for player in 0..game.rules.seats {
            let best = best_reply(&plain, player, &chosen);
            assert!((best - odds.wins[player]).abs() < 1e-8, "{best} but {odds:?} for {player} in\n{text}");
        }
    }
    assert!(settled >= 20, "{settled}");
}

#[test]
fn a_turn_that_nearly_always_comes_round_is_exact() {
    let rare =
        odds("var hit = false\nchance choose \"hit\" then set hit = true\nchance pass weight 999999999\nwin when hit");
    assert!((rare.wins[0] - 1.0 / (2.0 - 1e-9)).abs() < 1e-13, "{rare:?}");
    // The same with too many positions in the round to take them out one by one at once.
    let long = odds(
        "var n = 0\nvar hit = false\nchance choose \"hit\" when n = 0 then set hit = true\n\
         chance pass weight 99999 then set n = (n + 1) % 51\nwin when hit",
    );
    assert!((long.wins[0] - 1.0 / (2.0 - 1e-5)).abs() < 1e-12, "{long:?}");
}

#[test]
fn endless_play_is_a_draw_that_beats_a_loss() {
    let waiting = odds(
        "var coin = 0\nvar resigned = false\nchance choose 1..2 when coin = 0 then set coin = chosen\n\
         choose \"resign\" then set resigned = true\npass\nlose when resigned\nA wins when coin = 1",
    );
    assert_eq!((waiting.wins[0], waiting.wins[1], waiting.draw()), (0.5, 0.0, 0.5));
}
