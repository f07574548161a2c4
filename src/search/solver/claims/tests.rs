//! A wrong zone seldom changes the result of a small game, so the zones themselves are put to the general search.

use super::*;
use crate::engine::game::Game;
use crate::model::position::{Choice, Move};
use crate::model::rng::Rng;
use crate::search::solver::filling::recognise;
use crate::search::solver::oracle::EVENTUALLY;
use crate::search::solver::prover::DEEPEST;
use crate::search::solver::pruning::Pruning;
use crate::search::solver::{Reached, Value};
use crate::search::{Budget, Root};
use crate::testing::claiming_games::{chain_game, strewn, threat_game};
use crate::testing::seeds;

/// The general search is not asked about more empty cells than this.
const MOST_EMPTY: usize = 13;

/// Puts the pieces down by the game's own moves, and stops if one ends it.
fn reached(filling: &Filling, pieces: impl Iterator<Item = (PlayerId, usize)>, mover: PlayerId) -> Reached {
    let (mut machine, mut position) = (filling.game.machine(), filling.root.clone());
    for (player, cell) in pieces {
        if Status::of(&position).outcome().is_none() {
            Status::default().with_turn(player, 0).store(&mut position);
            machine.play_from(&position, Move::new(0, Choice::Place { kind: 0, to: filling.cells[cell] })).unwrap();
            position.copy_from_slice(machine.position());
        }
    }
    Status::of(&position).with_turn(mover, 0).store(&mut position);
    Reached { position, moves: Vec::new() }
}

/// Searches after a few first moves, then gives the losers cells outside the zones. Says how many it tried.
fn assert_zones_hold<J: Judge<1>>(judge: J, filling: &Arc<Filling>, rng: &mut Rng, text: &str) -> usize {
    let (game, meter) = (&filling.game, &Meter::new(&Budget::default()));
    let mut search = Search::new(judge, filling, &Symmetries::of(game, &Budget::default()));
    let mover = Status::of(&filling.root).to_move();
    for first in 0..filling.cells.len().min(6) {
        let reached = &reached(filling, [(mover, first)].into_iter().take(first), (mover + first.min(1)) % 2);
        if reached.result().is_none() {
            search
                .search(Question { reached, attacker: first % 2, limit: EVENTUALLY }, (10_000, usize::MAX), meter)
                .unwrap();
        }
    }
    // It is not prepared, and so reads nothing in the rules.
    let (mut general, mut tried) = (Pruning::new(game, Arc::new(Symmetries::none(game))), 0);
    for (attacker, numbers) in search.numbers.iter().enumerate() {
        for (state, wins, zone) in numbers.settled().take(40) {
            let (outside, loser) = (search.field.all - state.filled() - zone, attacker ^ usize::from(wins));
            assert!((zone & state.filled()).is_empty(), "{text}");
            let skipped = if J::ZONES_ADD_UP { 0 } else { rng.below(outside.len()) };
            let gift: Vec<_> = outside.skip(skipped).take(if J::ZONES_ADD_UP { usize::MAX } else { 1 }).collect();
            if gift.is_empty() || filling.cells.len() - state.filled().len() - gift.len() > MOST_EMPTY {
                continue;
            }
            let held = (0..2).flat_map(|player| state.held[player].map(move |cell| (player, cell)));
            let reached = &reached(filling, held.chain(gift.iter().map(|cell| (loser, *cell))), state.mover);
            let truth = reached.result().map_or_else(
                || {
                    general
                        .search(Question { reached, attacker, limit: DEEPEST }, u64::MAX, 1 << 28, meter)
                        .unwrap()
                        .most
                        <= DEEPEST
                },
                |result: Value| result.winner() == Some(attacker),
            );
            assert_eq!(wins, truth, "for {attacker} in {:?} of\n{text}", reached.position);
            tried += 1;
        }
    }
    tried
}

#[test]
fn a_result_holds_though_the_loser_is_given_cells_outside_its_zone() {
    let mut tried = [0; 2];
    for seed in seeds(300) {
        let mut rng = Rng::new(2 << 32 | seed);
        let (text, empty) = if seed % 3 == 0 { (chain_game(&mut rng), 25) } else { (threat_game(&mut rng), 14) };
        let game = strewn(&Game::of_text(&text), empty, &mut rng);
        let root = Root { game: &game, moves: &[] }.machine().unwrap();
        let filling = recognise(&game, root.position(), &Budget::default()).map(Arc::new);
        // A gift must not depend on a hand, or end the game by filling the board.
        let is_plain = |it: &Arc<Filling>| it.is_free() && it.draws_when_full && game.layout.hand_at(0, 0).is_none();
        let Some(filling) = filling.filter(|it| is_plain(it) && root.move_count() > 0) else { continue };
        match &filling.aims {
            Aims::Chains(chains) => {
                tried[0] += assert_zones_hold(Chains::new(&filling, chains).unwrap(), &filling, &mut rng, &text);
            }
            Aims::Lines(lines) => {
                tried[1] += assert_zones_hold(Threats::new(&filling, lines).unwrap(), &filling, &mut rng, &text);
            }
        }
    }
    assert!(tried.iter().all(|tried| *tried > 200), "{tried:?}");
}
