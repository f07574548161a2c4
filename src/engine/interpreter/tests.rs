//! The engine against the plain evaluator.

use std::sync::Arc;

use crate::engine::game::Game;
use crate::engine::lower;
use crate::language::diagnostic::Code;
use crate::language::source::SHIPPED;
use crate::language::text::Source;
use crate::model::bits::Modern;
use crate::model::plain::Referee;
use crate::model::position::{Cause, Duplicates, Fault, Machine, Move};
use crate::model::rng::Rng;
use crate::testing::random_rules::{ALL_BOARDS, random_rules};

/// All that a caller can see of a machine.
fn view(machine: &mut dyn Machine) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut moves = Vec::new();
    machine.moves(&mut moves);
    assert_eq!(moves.len(), machine.move_count());
    let mut weighted: Vec<(Move, Option<u64>)> =
        moves.iter().enumerate().map(|(at, made)| (*made, machine.weights().get(at).copied())).collect();
    weighted.sort_unstable();
    (machine.position().to_vec(), machine.endings_applied().to_vec(), machine.history().len(), weighted)
}

/// Whether play can go on. The two may reach a limit on work at different points.
fn agree(plain: Result<(), Fault>, fast: Result<(), Fault>, context: &dyn Fn() -> String) -> bool {
    let is_limit = |result: Result<(), Fault>| {
        result.is_err_and(|fault| matches!(fault.cause, Cause::TooMuchWork | Cause::TooManyMoves))
    };
    if !is_limit(plain) && !is_limit(fast) {
        assert_eq!(plain.map_err(|fault| fault.site), fast.map_err(|fault| fault.site), "{}", context());
    }
    plain.is_ok() && fast.is_ok()
}

/// Plays random games on both, by each way into the engine. False if the game has no plan.
fn compare(game: &Game, duplicates: Duplicates, modern: Option<Modern>, rng: &mut Rng, most_work: u64) -> bool {
    let Some(plan) = lower::plan(&game.rules, &game.layout, duplicates) else { return false };
    let mut fast = super::machine(&game.rules, &game.layout, &Arc::new(plan), modern);
    let mut plain = Referee::new(&game.rules, duplicates);
    for _ in 0..6 {
        let mut made: Vec<Move> = Vec::new();
        let describe = |made: &[Move]| {
            format!(
                "{}\nafter {:?}",
                game.source().text,
                made.iter().map(|made| made.written(&game.rules)).collect::<Vec<_>>()
            )
        };
        plain.history().begin();
        fast.history().begin();
        let mut goes_on = agree(plain.start(), fast.start(), &|| describe(&made));
        while goes_on {
            assert_eq!(view(&mut plain), view(&mut *fast), "{}", describe(&made));
            if plain.move_count() == 0 || made.len() > 400 || plain.work() > most_work {
                break;
            }
            let (position, mut trail) = (plain.position().to_vec(), Vec::new());
            let limit = 1 + rng.below(4);
            let result = match rng.below(4) {
                0 => fast.playout(rng, limit, Some(&mut trail)).map(drop),
                1 => fast.playout_from(&position, rng, limit, Some(&mut trail)).map(drop),
                way => {
                    trail.push((plain.status().to_move(), plain.random_move(rng)));
                    if way == 2 {
                        fast.play_from(&position, trail[0].1)
                    } else {
                        fast.load(&position).and_then(|()| fast.play(trail[0].1))
                    }
                }
            };
            let expected = trail.iter().try_for_each(|(player, chosen)| {
                let mut legal = Vec::new();
                plain.moves(&mut legal);
                assert!(
                    legal.contains(chosen) && *player == plain.status().to_move(),
                    "{chosen:?} in {}",
                    describe(&made)
                );
                made.push(*chosen);
                plain.play(*chosen)
            });
            goes_on = agree(expected, result, &|| describe(&made));
        }
    }
    true
}

#[test]
fn every_shipped_game_has_a_plan_that_agrees() {
    for (name, _) in SHIPPED {
        for (duplicates, modern) in [(Duplicates::Merge, Modern::detect()), (Duplicates::Keep, None)] {
            assert!(
                compare(&Game::shipped(name, &[]), duplicates, modern, &mut Rng::new(1), 1_000_000),
                "{name} has no plan"
            );
        }
    }
}

#[test]
fn shipped_games_agree_on_boards_of_every_width() {
    for size in [5, 8, 9, 12, 17, 20] {
        let (square, oblong) = ([("size", size)], [("width", size), ("height", size - 1)]);
        for (name, options) in [
            ("hex", &square[..]),
            ("reversi", &square),
            ("pente", &square),
            ("breakthrough", &oblong),
            ("connect-four", &oblong),
        ] {
            assert!(compare(
                &Game::shipped(name, options),
                Duplicates::Merge,
                Modern::detect(),
                &mut Rng::new(2),
                500_000
            ));
        }
    }
}

#[test]
fn random_rule_files_agree() {
    let (mut files, mut planned) = (0, 0);
    for seed in crate::testing::seeds(400) {
        let mut rng = Rng::new(seed);
        let text = random_rules(&mut rng, ALL_BOARDS);
        let game = match Game::compile(&Source::new("random.tat", None, &text), &[]) {
            Err(errors) if errors[0].code == Code::Limit => continue,
            compiled => compiled.unwrap_or_else(|errors| panic!("{text}\n{}", errors[0].message)),
        };
        let modern = Modern::detect().filter(|_| seed % 3 != 0);
        files += 1;
        planned += usize::from(compare(&game, Duplicates::Merge, modern, &mut rng, 150_000));
    }
    assert!(planned * 10 >= files * 9, "only {planned} of {files} files have a plan");
}

#[test]
fn random_moves_are_uniform() {
    for (name, moves) in [("gomoku", 225), ("breakthrough", 22), ("amazons", 80), ("numerical", 45)] {
        let (mut machine, mut rng, mut trail) = (Game::shipped(name, &[]).machine(), Rng::new(3), Vec::new());
        machine.start().unwrap();
        let start = machine.position().to_vec();
        for _ in 0..400 * moves {
            machine.playout_from(&start, &mut rng, 1, Some(&mut trail)).unwrap();
        }
        trail.sort_unstable();
        let counts: Vec<usize> = trail.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
        assert_eq!(counts.len(), moves, "{name}");
        assert!(counts.iter().all(|count| (310..490).contains(count)), "{name}: {counts:?}");
    }
}
