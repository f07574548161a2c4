//! Plays whole games at random, to measure the engine or to see how a game tends to go.

use std::time::Duration;

use web_time::Instant;

use super::{Budget, Faulted, Meter, Root, Shortfall};
use crate::engine::game::Game;
use crate::model::position::{Fault, Machine, Move, Position};
use crate::model::rng::Rng;
use crate::model::typed::PlayerId;

/// A game that lasts this long is given up, as it may have no end.
const MOST_MOVES: usize = 100_000;
/// The clock is read after about this much work.
const WORK_BETWEEN_LOOKS: u64 = 200_000;

#[derive(Debug, Default)]
pub(crate) struct Playouts {
    pub(crate) games: u64,
    pub(crate) moves: u64,
    pub(crate) wins: Vec<u64>,
    pub(crate) draws: u64,
    pub(crate) unfinished: u64,
    pub(crate) time: Duration,
    pub(crate) was_interrupted: bool,
}

/// Plays from the root, at least once, until it has played so many `games` or the budget is spent.
pub(crate) fn playouts(root: Root, games: Option<u64>, budget: &Budget, seed: u64) -> Result<Playouts, Faulted> {
    let (mut machine, meter) = (root.machine()?, Meter::new(budget));
    let (position, history) = (machine.position().to_vec(), machine.history().len());
    let mut played = Playouts { wins: vec![0; root.game.rules.seats], ..Playouts::default() };
    let (mut rng, started, mut next_look) = (Rng::new(seed), Instant::now(), 0);
    // Rules with costly loops are played a few moves at a time, so that the clock is not out of sight for long.
    let (mut stretch, mut work) = (1, machine.work());
    loop {
        let (mut before, work_before) = (rng.clone(), work);
        let made = play(&mut *machine, &position, &mut rng, stretch, &meter, None).map_err(|fault| {
            // The game is played once more, to learn its moves.
            let (mut trail, unlimited) = (Vec::new(), Meter::new(&Budget::default()));
            machine.history().truncate(history);
            let again = play(&mut *machine, &position, &mut before, stretch, &unlimited, Some(&mut trail)).err();
            let moves = root.moves.iter().copied().chain(trail.into_iter().map(|(_, made)| made));
            Faulted { fault: again.unwrap_or(fault), moves: moves.collect() }
        })?;
        played.games += 1;
        played.moves += made as u64;
        match machine.status().outcome().map(|outcome| outcome.winner()) {
            Some(Some(winner)) => played.wins[winner] += 1,
            Some(None) => played.draws += 1,
            None => played.unfinished += 1,
        }
        if history > 0 {
            machine.history().truncate(history);
        }
        work = machine.work();
        if work >= next_look || made == 0 || games == Some(played.games) {
            let shortfall = meter.check().err();
            if shortfall.is_some() || games == Some(played.games) {
                let was_interrupted = shortfall == Some(Shortfall::Interrupted);
                return Ok(Playouts { time: started.elapsed(), was_interrupted, ..played });
            }
            next_look = work + WORK_BETWEEN_LOOKS;
            stretch =
                (50 * WORK_BETWEEN_LOOKS * made as u64 / (work - work_before + 1)).clamp(1, MOST_MOVES as u64) as usize;
        }
    }
}

/// Plays one game, so many moves at a time, and says how many it made.
#[inline(always)]
fn play(
    machine: &mut dyn Machine,
    position: &Position,
    rng: &mut Rng,
    stretch: usize,
    meter: &Meter,
    mut trail: Option<&mut Vec<(PlayerId, Move)>>,
) -> Result<usize, Fault> {
    let mut made = machine.playout_from(position, rng, stretch, trail.as_deref_mut())?;
    while made >= stretch && machine.move_count() > 0 && made < MOST_MOVES && meter.check().is_ok() {
        made += machine.playout(rng, stretch, trail.as_deref_mut())?;
    }
    Ok(made)
}

/// Shows `visit` every position of so many games from the start, the same ones on every call. A game is left if it is long or
/// the rules fail, and all are when the meter is spent.
pub(crate) fn glimpse(game: &Game, games: usize, meter: &Meter, mut visit: impl FnMut(&dyn Machine)) {
    const LONGEST_GAME: usize = 400;
    let (mut machine, mut rng) = (game.machine(), Rng::new(0));
    for _ in 0..games {
        let mut is_sound = machine.start().is_ok();
        for _ in 0..=LONGEST_GAME {
            if meter.is_spent() {
                return;
            } else if is_sound {
                visit(&*machine);
            }
            if !is_sound || machine.move_count() == 0 {
                break;
            }
            is_sound = meter.run(&mut *machine, |machine| machine.playout(&mut rng, 1, None)).is_ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_stop_flag_counts_as_an_interruption() {
        let (game, budget) = (Game::shipped("tic-tac-toe", &[]), Budget::default());
        let play = |games| playouts(Root { game: &game, moves: &[] }, games, &budget, 1).unwrap();
        assert!(matches!(play(Some(7)), Playouts { games: 7, was_interrupted: false, .. }));
        budget.stop.store(true, std::sync::atomic::Ordering::Relaxed);
        assert!(matches!(play(None), Playouts { games: 1, was_interrupted: true, .. }));
    }
}
