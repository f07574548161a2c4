use super::{Truth, WholeGames};
use crate::engine::game::Game;
use crate::model::position::Cause;
use crate::search::solver::{Goal, Solver, Value};
use crate::search::{Budget, Root, Shortfall};

fn variant(base: &str, rules: &str) -> Game {
    Game::of_text(&format!("game \"Variant\" extends \"{base}\"\n{rules}"))
}

#[test]
fn what_a_stopped_search_says_is_true() {
    for game in [Game::shipped("misere", &[]), variant("achi", "drop repetition"), Game::shipped("hex", &[("size", 3)])]
    {
        let plain = WholeGames::after(&game, &[], 10_000).unwrap();
        for nodes in (0..16).map(|power| 1 << power) {
            let budget = Budget { nodes: Some(nodes), ..Budget::default() };
            let solution = Solver::new(&game).solve(&[], Goal::EveryDistance, &budget).unwrap();
            assert!(nodes > 100 || solution.shortfall == Some(Shortfall::Work));
            Truth::of(&game, &plain).assert_solution(0, &solution, &game.rules.title);
        }
    }
}

#[test]
fn a_game_with_too_many_histories_gets_no_proof() {
    let game = variant("teeko", "repetition: lose when repeated(3)");
    let budget = Budget { memory_bytes: 1 << 18, ..Budget::default() };
    let solution = Solver::new(&game).solve(&[], Goal::Winner, &budget).unwrap();
    assert_eq!((solution.value, solution.shortfall), (None, Some(Shortfall::Repetition)));
}

#[test]
fn a_long_win_is_proved_though_a_repetition_might_have_drawn_it() {
    for rules in [
        "draw when repeated(2)",
        "draw when repeated(3)\ndraw when moves = 30",
        "draw when repeated(2)\nlose when to = from",
    ] {
        let game = variant("achi", &format!("repetition: {rules}"));
        let solution = Solver::new(&game).solve(&[], Goal::EveryMove, &Budget::default()).unwrap();
        let win = Value::Win { player: 0, moves: Some(11) };
        assert_eq!((solution.value, solution.shortfall), (Some(win), None), "{rules}");
    }
}

#[test]
fn the_budget_holds_in_the_middle_of_a_position_with_very_many_moves() {
    let kinds: Vec<String> = (0..64).map(|kind| format!("k{kind}q")).collect();
    let game = Game::of_text(&format!(
        "game \"Wide\"\nplayers A, B\nboard grid(26, 26)\npieces {}\nplace any on empty\nlose when stuck",
        kinds.join(", ")
    ));
    let budget = Budget { nodes: Some(20_000), memory_bytes: 1 << 20, ..Budget::default() };
    let solution = Solver::new(&game).solve(&[], Goal::EveryMove, &budget).unwrap();
    assert!(solution.shortfall == Some(Shortfall::Work) && solution.nodes < 20_100, "{}", solution.nodes);
}

#[test]
fn a_fault_comes_with_a_game_that_shows_it() {
    for base in ["misere", "two-part"] {
        let game = variant(base, "draw when 1 / (3 - count(mine & {a1, c1, a3, c3})) > 5");
        let budget = Budget::default();
        let counted = Solver::new(&game).count(&[], &budget).unwrap_err();
        for faulted in [counted, Solver::new(&game).solve(&[], Goal::EveryDistance, &budget).unwrap_err()] {
            let replayed = Root { game: &game, moves: &faulted.moves }.machine().err().expect("a fault");
            assert_eq!((replayed.fault.cause, replayed.moves), (Cause::Divisor, faulted.moves));
        }
    }
}

#[test]
fn games_longer_than_any_search_are_solved_by_listing() {
    let game = Game::of_text(
        "game \"Count\"\nplayers A, B\nboard cells(table)\nvar n = 0\nchoose 1..2 then add -chosen to n\nwin when n <= -9001",
    );
    let solution = Solver::new(&game).solve(&[], Goal::BestMove, &Budget::default()).unwrap();
    assert_eq!(solution.value, Some(Value::Win { player: 0, moves: Some(6001) }));
}

#[test]
fn only_small_games_are_within_reach() {
    let budget = Budget { nodes: Some(100_000), ..Budget::default() };
    for (name, is_small) in [("tic-tac-toe", true), ("two-part", true), ("gomoku", false), ("draughts", false)] {
        assert_eq!(Solver::new(&Game::shipped(name, &[])).has_prospect(&[], &budget), is_small, "{name}");
    }
    for (size, is_small) in [(5, true), (8, false)] {
        assert_eq!(
            Solver::new(&Game::shipped("hex", &[("size", size)])).has_prospect(&[], &budget),
            is_small,
            "{size}"
        );
    }
}
