//! Every way of solving against a plain search of whole games.

mod chance;
mod claims;
mod limits;
mod pie;
mod whole_rules;

use std::sync::Arc;

use super::line_game::LineGame;
use super::pruning::Pruning;
use super::table::NEVER;
use super::*;
use crate::model::rng::Rng;
use crate::search::symmetry::Symmetries;
use crate::testing::random_rules::{SMALL_BOARDS, random_rules};
use crate::testing::seeds;
use crate::testing::small_games::{line_game, moving_game};
use crate::testing::whole_games::WholeGames;
use whole_rules::Truth;

/// A random game that puts off its end, cut back to where at most so many states are left.
fn late_position(game: &Game, rng: &mut Rng, most: usize) -> Option<WholeGames> {
    let (mut machine, mut moves) = (Root { game, moves: &[] }.machine().ok()?, Vec::new());
    while machine.move_count() > 0 && moves.len() < 40 {
        let (position, history, mut legal) = (machine.position().to_vec(), machine.history().len(), Vec::new());
        machine.moves(&mut legal);
        for tries in 0..6 {
            let chosen = legal[rng.below(legal.len())];
            machine.history().truncate(history);
            machine.play_from(&position, chosen).ok()?;
            if machine.move_count() > 0 || tries == 5 {
                moves.push(chosen);
                break;
            }
        }
    }
    let listed = |made: usize| WholeGames::after(game, &moves[..made], most);
    listed(0).or_else(|| (0..moves.len()).rev().map_while(listed).last())
}

/// Solves a position and some after it with one solver, as a game would.
fn assert_agrees(game: &Game, text: &str, rng: &mut Rng, plain: &WholeGames) {
    let (mut solver, truth) = (Solver::new(game), Truth::of(game, plain));
    let budget = Budget { threads: [1, 1, 3][rng.below(3)], ..Budget::default() };
    let (mut at, mut moves) = (0, plain.states[0].way.clone());
    for _ in 0..3 {
        let solution = solver.solve(&moves, Goal::EveryDistance, &budget).unwrap();
        let written: Vec<_> = moves.iter().map(|made| made.written(&game.rules)).collect();
        let context = format!("after {} in\n{text}\n{solution:?}", written.join(" "));
        assert!(matches!(solution.shortfall, None | Some(Shortfall::Unsettled)), "{context}");
        truth.assert_solution(at, &solution, &context);
        let legal = &plain.states[at].moves;
        let Some(&(chosen, to)) = legal.get(rng.below(legal.len().max(1))) else { break };
        moves.push(chosen);
        at = to;
    }
}

fn is_game_of_lines(game: &Game, position: &[u64]) -> bool {
    let filling = filling::recognise(game, position, &Budget::default()).map(Arc::new);
    filling.is_some_and(|filling| LineGame::new(&filling, &Symmetries::none(game)).is_some())
}

#[test]
fn games_of_lines_agree_with_minimax() {
    let (mut recognised, mut others) = (0, 0);
    for seed in seeds(150) {
        let mut rng = Rng::new(seed);
        let text = line_game(&mut rng);
        let game = Game::of_text(&text);
        let Some(plain) = late_position(&game, &mut rng, 800) else { continue };
        *if is_game_of_lines(&game, &plain.states[0].position) { &mut recognised } else { &mut others } += 1;
        assert_agrees(&game, &text, &mut rng, &plain);
    }
    assert!(recognised > 20 && others > 30, "{recognised} games of lines and {others} others");
}

#[test]
fn games_that_go_round_agree_with_minimax() {
    for seed in seeds(60) {
        let mut rng = Rng::new(seed);
        let text = moving_game(&mut rng);
        let game = Game::of_text(&text);
        if let Some(plain) = WholeGames::after(&game, &[], 4000) {
            assert_agrees(&game, &text, &mut rng, &plain);
            let count = Solver::new(&game).count(&[], &Budget { threads: 2, ..Budget::default() }).unwrap();
            assert_eq!(count.positions, plain.states.len() as u64, "{text}");
        }
    }
}

/// The rules name the players, so only trying each move from both sides can tell whether they may change places.
#[test]
fn a_listing_has_the_players_change_sides_only_if_they_fare_alike() {
    let (mut changed, mut kept) = (0, 0);
    for seed in seeds(120) {
        let mut rng = Rng::new(3 << 32 | seed);
        let named = [
            "lose when me = X and a1 in X and b1 in O\nlose when me = O and a1 in O and b1 in X",
            "X wins when me = X and {a1, b1} in X\nO wins when me = O and {a1, b1} in O",
            "X wins when me = X and {a1, b1} in X\nO wins when me = O and {a1, b2} in O",
            "draw when me = O and hand = 0 and to = odd and a2 in X",
            "pass when me = O and hand = 0 and odd in X",
            "pass when me = X and hand = 0 and odd in O",
        ][seed as usize % 6];
        let text = format!("{}\n{named}", moving_game(&mut rng));
        let (game, meter) = (Game::of_text(&text), &Meter::new(&Budget { threads: 2, ..Budget::default() }));
        let Some(plain) = WholeGames::after(&game, &[], 4000) else { continue };
        let root = Reached { position: plain.states[0].position.clone(), moves: Vec::new() };
        let symmetries = Arc::new(Symmetries::of(&game, &meter.budget));
        let mut listing = Listing::for_solving(&game, &root, symmetries).unwrap();
        assert!(listing.advance(u64::MAX, 1 << 28, meter).is_ok_and(|is_complete| is_complete), "{text}");
        let values = listing.solve(meter).unwrap();
        for state in plain.states.iter().filter(|state| !state.moves.is_empty()) {
            let win = match values.get(listing.find(&state.position).unwrap()) {
                Value::Win { player, moves } => {
                    moves.map(|moves| (player ^ usize::from(listing.changes_sides(&state.position)), moves))
                }
                _ => None,
            };
            assert_eq!(win, state.win, "after {:?} in\n{text}", state.way);
        }
        let has_changed = plain.states.iter().any(|state| listing.changes_sides(&state.position));
        *if has_changed { &mut changed } else { &mut kept } += 1;
    }
    assert!(changed > 10 && kept > 20, "{changed} with a change of sides and {kept} without");
}

#[test]
fn random_rule_files_agree_with_minimax() {
    let mut solved = 0;
    for seed in seeds(80) {
        let mut rng = Rng::new(seed);
        let text = random_rules(&mut rng, SMALL_BOARDS);
        let game = Game::of_text(&text);
        if let Some(plain) = late_position(&game, &mut rng, 150) {
            assert_agrees(&game, &text, &mut rng, &plain);
            solved += 1;
        }
    }
    assert!(solved > 15, "{solved}");
}

/// The solver would list most of these games, so the pruning search is asked directly, with one table for all.
#[test]
fn pruning_proves_only_true_bounds_even_in_a_tiny_table() {
    for seed in seeds(60) {
        let mut rng = Rng::new(1 << 32 | seed);
        let text = if seed % 2 == 0 { moving_game(&mut rng) } else { line_game(&mut rng) };
        let game = Game::of_text(&text);
        let Some(plain) = late_position(&game, &mut rng, 1000) else { continue };
        let budget = Budget { threads: 1 + seed as usize % 3, ..Budget::default() };
        let mut pruning = Pruning::new(&game, Arc::new(Symmetries::of(&game, &budget)));
        pruning.prepare(&plain.states[0].position, &budget);
        for _ in 0..60 {
            let (state, attacker) = (&plain.states[rng.below(plain.states.len())], rng.below(game.rules.seats));
            if state.moves.is_empty() {
                continue;
            }
            let reached = Reached { position: state.position.clone(), moves: state.way.clone() };
            let question = Question { reached: &reached, attacker, limit: 1 + rng.below(14) as u32 };
            let bounds = pruning.search(question, 20_000, 0, &Meter::new(&budget)).unwrap();
            let truth = state.win.filter(|(winner, _)| *winner == attacker).map_or(NEVER, |(_, moves)| moves);
            assert!(bounds.least <= truth && truth <= bounds.most, "{bounds:?}, not {truth} for {attacker} in\n{text}");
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
        assert!(is_game_of_lines(&game, Root { game: &game, moves: &[] }.machine().unwrap().position()), "{place}");
    }
}
