use super::minimax::Minimax;
use super::position_after;
use crate::engine::game::Game;
use crate::model::position::Cause;
use crate::search::solver::{Goal, Shortfall, Solver, Value};
use crate::search::{Budget, Root};

fn variant(base: &str, rules: &str) -> Game {
    Game::of_text(&format!("game \"Variant\" extends \"{base}\"\n{rules}"))
}

#[test]
fn what_a_stopped_search_says_is_true() {
    for game in [Game::shipped("misere", &[]), Game::shipped("achi", &[]), Game::shipped("hex", &[("size", 3)])] {
        let plain = Minimax::from(&game, &position_after(&game, &[]), 10_000).unwrap();
        let fits = |said: Option<Value>, truth: Value| {
            said.is_none_or(|said| said == truth || said.winner() == truth.winner() && said.moves_to_end().is_none())
        };
        for nodes in (0..16).map(|power| 1 << power) {
            let budget = Budget { nodes: Some(nodes), ..Budget::default() };
            let solution = Solver::new(&game).solve(&[], Goal::EveryDistance, &budget).unwrap();
            assert!(nodes > 100 || solution.shortfall == Some(Shortfall::Work));
            assert!(fits(solution.value, plain.value(0, 0)));
            assert!(solution.moves.iter().all(|(made, value)| fits(*value, plain.value(plain.after(0, *made), 1))));
            assert!(solution.cannot_win.iter().all(|player| plain.value(0, 0).winner() != Some(*player)));
        }
    }
}

#[test]
fn no_proof_where_a_repetition_can_do_more_than_draw() {
    let shortfall = |game: Game| Solver::new(&game).solve(&[], Goal::Winner, &Budget::default()).unwrap().shortfall;
    for rule in [
        "lose when repeated(3)",
        "draw when some mine & b2 and not repeated(2)",
        "highest count(mine & b2) wins when repeated(2)",
    ] {
        assert_eq!(
            shortfall(variant("two-part", &format!("stalemate: {rule}"))),
            Some(Shortfall::Repetition),
            "{rule}"
        );
    }
    assert_eq!(shortfall(variant("two-part", "stalemate: draw when repeated(2) and some mine & b2")), None);
    // Here no position can stand twice.
    assert_eq!(shortfall(variant("tic-tac-toe", "lose when repeated(2)")), None);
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
    for (name, is_small) in [("tic-tac-toe", true), ("two-part", true), ("gomoku", false), ("draughts", false)] {
        assert_eq!(Solver::new(&Game::shipped(name, &[])).is_within_reach(&[], 100_000), is_small, "{name}");
    }
}
