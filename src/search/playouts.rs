//! Plays whole games at random, to measure the engine.

use std::time::{Duration, Instant};

use super::{Budget, Faulted, Root};
use crate::model::position::Machine;
use crate::model::rng::Rng;

/// A game that lasts this long is given up, as it may have no end.
const MOST_MOVES: usize = 100_000;
/// The clock is read after about this much work.
const WORK_BETWEEN_LOOKS: u64 = 200_000;

#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub(crate) playouts: u64,
    pub(crate) moves: u64,
    pub(crate) wins: Vec<u64>,
    pub(crate) draws: u64,
    pub(crate) unfinished: u64,
    pub(crate) time: Duration,
}

/// Plays from the root, at least once, until the budget is spent; its nodes are playouts.
pub(crate) fn playouts(root: Root, budget: &Budget, seed: u64) -> Result<Tally, Faulted> {
    let mut machine = root.machine()?;
    let (position, history) = (machine.position().to_vec(), machine.history().len());
    let mut tally = Tally { wins: vec![0; root.game.rules.seats], ..Tally::default() };
    let (mut rng, started, mut next_look) = (Rng::new(seed), Instant::now(), 0);
    // Rules with costly loops are played a few moves at a time, so that the clock is not out of sight for long.
    let (mut stretch, mut work) = (1, machine.work());
    loop {
        let (before, work_before) = (rng.clone(), work);
        let mut play = |machine: &mut dyn Machine| {
            let mut made = machine.playout_from(&position, &mut rng, stretch, None)?;
            while made >= stretch && machine.move_count() > 0 && made < MOST_MOVES && !budget.is_spent(0) {
                made += machine.playout(&mut rng, stretch, None)?;
            }
            Ok(made)
        };
        let made = play(&mut *machine).map_err(|fault| replay(root, before, fault))?;
        tally.playouts += 1;
        tally.moves += made as u64;
        match machine.status().outcome().map(|outcome| outcome.winner()) {
            Some(Some(winner)) => tally.wins[winner] += 1,
            Some(None) => tally.draws += 1,
            None => tally.unfinished += 1,
        }
        if history > 0 {
            machine.history().truncate(history);
        }
        work = machine.work();
        if work >= next_look || made == 0 || budget.nodes == Some(tally.playouts) {
            if budget.is_spent(tally.playouts) {
                return Ok(Tally { time: started.elapsed(), ..tally });
            }
            next_look = work + WORK_BETWEEN_LOOKS;
            stretch =
                (50 * WORK_BETWEEN_LOOKS * made as u64 / (work - work_before + 1)).clamp(1, MOST_MOVES as u64) as usize;
        }
    }
}

/// Plays a game that faulted once more, to learn its moves.
fn replay(root: Root, mut rng: Rng, fault: crate::model::position::Fault) -> Faulted {
    let mut trail = Vec::new();
    let again =
        root.machine().ok().and_then(|mut machine| machine.playout(&mut rng, 2 * MOST_MOVES, Some(&mut trail)).err());
    Faulted {
        fault: again.unwrap_or(fault),
        moves: root.moves.iter().copied().chain(trail.into_iter().map(|(_, made)| made)).collect(),
    }
}
