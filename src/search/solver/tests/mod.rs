//! Every way of solving against plain minimax.

mod chance;
mod limits;
mod minimax;
mod samples;

use std::sync::Arc;

use super::line_game::LineGame;
use super::pruning::Pruning;
use super::table::NEVER;
use super::*;
use crate::model::rng::Rng;
use crate::model::typed::Uses;
use crate::testing::random_rules::{SMALL_BOARDS, random_rules};
use crate::testing::seeds;
use minimax::Minimax;
pub(crate) use samples::moving_game;

fn position_after(game: &Game, moves: &[Move]) -> Vec<u64> {
    let mut machine = game.machine();
    machine.start().unwrap();
    moves.iter().for_each(|made| machine.play(*made).unwrap());
    machine.position().to_vec()
}

/// A random game that puts off its end, cut back to where at most so many positions are left.
fn late_position(game: &Game, rng: &mut Rng, most: usize) -> Option<(Vec<Move>, Minimax)> {
    let (mut machine, mut moves) = (game.machine(), Vec::new());
    machine.start().ok()?;
    while machine.move_count() > 0 && moves.len() < 40 {
        let (position, mut legal) = (machine.position().to_vec(), Vec::new());
        machine.moves(&mut legal);
        for tries in 0..6 {
            let chosen = legal[rng.below(legal.len())];
            machine.play_from(&position, chosen).ok()?;
            if machine.move_count() > 0 || tries == 5 {
                moves.push(chosen);
                break;
            }
        }
    }
    let listed =
        |made: usize| Some((moves[..made].to_vec(), Minimax::from(game, &position_after(game, &moves[..made]), most)?));
    listed(0).or_else(|| (0..moves.len()).rev().map_while(listed).last())
}

fn assert_solves(solver: &mut Solver, moves: &[Move], plain: &Minimax, budget: &Budget, text: &str) {
    let mut at = plain.number(&position_after(&solver.game, moves));
    let written: Vec<_> = moves.iter().map(|made| made.written(&solver.game.rules)).collect();
    let context = format!("after {} in\n{text}", written.join(" "));
    let solution = solver.solve(moves, Goal::EveryDistance, budget).unwrap();
    assert_eq!((solution.shortfall, solution.value), (None, Some(plain.value(at, 0))), "{context}");
    let expected: Vec<_> = plain.moves[at].iter().map(|(legal, to)| (*legal, Some(plain.value(*to, 1)))).collect();
    assert_eq!(solution.moves, expected, "{context}");
    let value = plain.value(at, 0);
    for (chosen, made) in solution.line.iter().zip(1..) {
        let can_keep = plain.moves[at].iter().any(|(_, to)| plain.value(*to, made) == value);
        at = plain.after(at, *chosen);
        assert!(plain.value(at, made) == value || !can_keep, "move {made} of the line {context}");
    }
    assert!(value.moves_to_end().is_none_or(|length| solution.line.len() == length as usize), "{context}");
}

/// Solves a position and some after it with one solver, as a game would.
fn assert_agrees(game: &Game, text: &str, rng: &mut Rng, mut moves: Vec<Move>, plain: &Minimax) {
    let (mut solver, mut at) = (Solver::new(game), 0);
    let budget = Budget { threads: [1, 1, 3][rng.below(3)], ..Budget::default() };
    for _ in 0..3 {
        assert_solves(&mut solver, &moves, plain, &budget, text);
        let Some(&(chosen, to)) = plain.moves[at].get(rng.below(plain.moves[at].len())) else { break };
        moves.push(chosen);
        at = to;
    }
}

#[test]
fn games_of_lines_agree_with_minimax() {
    let (mut recognised, mut others) = (0, 0);
    for seed in seeds(150) {
        let mut rng = Rng::new(seed);
        let text = samples::line_game(&mut rng);
        let game = Game::of_text(&text);
        let Some((moves, plain)) = late_position(&game, &mut rng, 3000) else { continue };
        let is_lines = LineGame::new(&game, &plain.positions[0], &Symmetries::none(&game)).is_some();
        *if is_lines { &mut recognised } else { &mut others } += 1;
        assert_agrees(&game, &text, &mut rng, moves, &plain);
    }
    assert!(recognised > 30 && others > 30, "{recognised} games of lines and {others} others");
}

#[test]
fn games_that_go_round_agree_with_minimax() {
    for seed in seeds(60) {
        let mut rng = Rng::new(seed);
        let text = moving_game(&mut rng);
        let game = Game::of_text(&text);
        if let Some(plain) = Minimax::from(&game, &position_after(&game, &[]), 6000) {
            assert_agrees(&game, &text, &mut rng, Vec::new(), &plain);
            let budget = Budget { threads: 2, ..Budget::default() };
            assert_eq!(
                Solver::new(&game).count(&[], &budget).unwrap().positions,
                plain.positions.len() as u64,
                "{text}"
            );
        }
    }
}

#[test]
fn random_rule_files_agree_with_minimax() {
    let mut solved = 0;
    for seed in seeds(200) {
        let mut rng = Rng::new(seed);
        let text = random_rules(&mut rng, SMALL_BOARDS);
        let game = Game::of_text(&text);
        let is_plain = |(_, plain): &(_, Minimax)| !plain.has_chance() && !game.rules.uses.contains(Uses::REPEATED);
        if let Some((moves, plain)) = late_position(&game, &mut rng, 1000).filter(is_plain) {
            assert_agrees(&game, &text, &mut rng, moves, &plain);
            solved += 1;
        }
    }
    assert!(solved > 30, "{solved}");
}

/// The solver would list most of these games, so the pruning search is asked directly, with one table for all.
#[test]
fn pruning_proves_only_true_bounds_even_in_a_tiny_table() {
    for seed in seeds(60) {
        let mut rng = Rng::new(1 << 32 | seed);
        let text = if seed % 2 == 0 { moving_game(&mut rng) } else { samples::line_game(&mut rng) };
        let game = Game::of_text(&text);
        let Some((moves, plain)) = late_position(&game, &mut rng, 2000) else { continue };
        let budget = Budget { threads: 1 + seed as usize % 3, ..Budget::default() };
        let mut pruning = Pruning::new(&game, Arc::new(Symmetries::of(&game)));
        pruning.prepare(&plain.positions[0]);
        for _ in 0..60 {
            let (at, attacker) = (rng.below(plain.positions.len()), rng.below(game.rules.seats));
            if plain.moves[at].is_empty() {
                continue;
            }
            let spot = Spot { position: plain.positions[at].clone(), moves: moves.clone() };
            let question = Question { spot: &spot, attacker, limit: 1 + rng.below(14) as u32 };
            let bounds = pruning.search(question, 20_000, 0, &crate::search::Meter::new(&budget)).unwrap();
            let value = plain.value(at, 0);
            let truth = value.moves_to_end().filter(|_| value.winner() == Some(attacker)).unwrap_or(NEVER);
            assert!(
                bounds.least <= truth && truth <= bounds.most,
                "{bounds:?} but {value:?} for {attacker} in\n{text}"
            );
        }
    }
}

#[test]
fn connect_four_is_a_game_of_lines_in_any_wording() {
    for (place, end) in [
        ("place on empty - step(empty, up)", "win when some line(4) within mine\ndraw when stuck"),
        (
            "place on all - filled where y(it) = 1 or step(it, down) in filled",
            "X wins when X has line(4)\nO wins when O has line(4)",
        ),
        (
            "place on empty when no slide(to, down)",
            "let has_four(p) = p has line(4)\nwin when has_four(me)\ndraw when moves = 42",
        ),
    ] {
        let game = Game::of_text(&format!("game \"Four\"\nplayers X, O\nboard grid(7, 6)\n{place}\n{end}"));
        assert!(LineGame::new(&game, &position_after(&game, &[]), &Symmetries::none(&game)).is_some(), "{place}");
    }
}
