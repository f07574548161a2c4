//! Tests of the computer player.

mod levels;
mod limits;
mod perfection;
mod proofs;
mod tactics;

use super::insight::Insight;
use super::*;
use crate::model::position::{Machine, Outcome};

/// What `--nodes` gives.
fn nodes(effort: u64) -> Budget {
    Budget { nodes: Some(effort * NODES_PER_EFFORT), ..Budget::default() }
}

fn legal(machine: &dyn Machine) -> Vec<Move> {
    let mut moves = Vec::new();
    machine.moves(&mut moves);
    moves
}

fn machine_after(game: &Game, moves: &[Move]) -> Box<dyn Machine> {
    Root { game, moves }.machine().unwrap()
}

/// Reads moves that are written out in full.
pub(in crate::search) fn read(game: &Game, text: &str) -> Vec<Move> {
    let mut machine = machine_after(game, &[]);
    let play = |word| {
        let chosen = legal(&*machine).into_iter().find(|legal| legal.written(&game.rules) == word).expect(word);
        machine.play(chosen).unwrap();
        chosen
    };
    text.split_whitespace().map(play).collect()
}

fn decide(game: &Game, moves: &[Move], budget: &Budget, request: Request) -> Decision {
    choose(Root { game, moves }, budget, &request).unwrap().unwrap()
}

fn seeded(seed: u64) -> Request<'static> {
    Request { seed, ..Request::default() }
}

/// The move that is chosen after these, as it is written.
fn best(game: &Game, moves: &str, budget: &Budget, seed: u64) -> String {
    decide(game, &read(game, moves), budget, seeded(seed)).chosen.written(&game.rules)
}

/// A random game, as far as `most` moves or a fault.
fn random_game(game: &Game, most: usize, rng: &mut Rng) -> Vec<Move> {
    let mut trail = Vec::new();
    if let Ok(mut machine) = (Root { game, moves: &[] }).machine() {
        let _ = machine.playout(rng, most, Some(&mut trail));
    }
    trail.into_iter().map(|(_, made)| made).collect()
}
