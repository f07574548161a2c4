use crate::engine::game::Game;
use crate::model::rng::Rng;
use crate::search::solver::{Goal, Odds, Solver, Value};
use crate::search::{Budget, Shortfall};
use crate::testing::seeds;
use crate::testing::small_games::dice_game;
use crate::testing::whole_games::WholeGames;

fn odds(rules: &str) -> Odds {
    let game = Game::of_text(&format!("game \"Dice\"\nplayers A, B\nboard cells(table)\n{rules}"));
    match Solver::new(&game).solve(&[], Goal::EveryMove, &Budget::default()).unwrap().value {
        Some(Value::Odds(odds)) => odds,
        other => panic!("{other:?}"),
    }
}

#[test]
fn nobody_gains_by_leaving_the_solvers_choices() {
    let mut settled = 0;
    for seed in seeds(25) {
        let text = dice_game(&mut Rng::new(seed));
        let game = Game::of_text(&text);
        let plain = WholeGames::after(&game, &[], 10_000).unwrap();
        let mut solver = Solver::new(&game);
        let solution = solver.solve(&[], Goal::Winner, &Budget::default()).unwrap();
        let Some(Value::Odds(odds)) = solution.value else {
            assert_eq!(solution.shortfall, Some(Shortfall::Unsettled), "{text}");
            continue;
        };
        settled += 1;
        let mut chosen = Vec::new();
        for state in &plain.states {
            let line = solver.solve(&state.way, Goal::BestMove, &Budget::default()).unwrap().line;
            chosen.push(state.moves.iter().position(|(legal, _)| Some(legal) == line.first()));
        }
        for player in 0..game.rules.seats {
            let best = plain.best_odds(player, |at, next| next[chosen[at].expect("a best move")])[0];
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
