//! Among moves that are proven to draw, leans to those after which the opponent can most easily go wrong.

use super::Prospect;
use super::allowance::Watch;
use super::candidates::Candidates;
use super::start::Start;
use crate::model::position::Outcome;
use crate::model::rng::Rng;
use crate::search::Budget;

/// Random games for each move: so few that any of them can come out on top, and play stays varied.
const GAMES: usize = 12;
const LONGEST_GAME: usize = 60;

/// Gives the work done, in moves.
pub(super) fn weigh_draws(start: &Start, budget: &Budget, rng: &mut Rng, candidates: &mut Candidates) -> u64 {
    let (mut machine, mut watch, mut moves) = (start.machine(), Watch::new(budget), 0);
    for candidate in candidates.all.iter_mut().filter(|candidate| candidate.prospect == Prospect::Draw) {
        let mut wins = 0;
        for _ in 0..GAMES {
            if watch.is_over() || budget.nodes.is_some_and(|most| moves >= most) {
                return moves;
            }
            let played =
                start.play(&mut *machine, candidate.choice).and_then(|()| machine.playout(rng, LONGEST_GAME, None));
            wins += u32::from(played.is_ok() && machine.status().outcome() == Some(Outcome::Win(start.me)));
            let made = 1 + played.unwrap_or(0);
            watch.count(made);
            moves += made as u64;
        }
        candidate.favour(wins);
    }
    moves
}
