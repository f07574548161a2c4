//! Among moves that are proven to draw, leans to those after which the opponent can most easily go wrong.

use super::Prospect;
use super::candidates::Candidates;
use super::start::Start;
use crate::model::position::Outcome;
use crate::model::rng::Rng;
use crate::search::{Budget, Meter};

/// Random games for each move: so few that any of them can come out on top, and play stays varied.
const GAMES: usize = 12;
const LONGEST_GAME: usize = 60;

/// Gives the work done.
pub(super) fn weigh_draws(start: &Start, budget: &Budget, rng: &mut Rng, candidates: &mut Candidates) -> u64 {
    let (mut machine, meter) = (start.machine(), Meter::new(budget));
    for candidate in candidates.all.iter_mut().filter(|candidate| candidate.prospect == Prospect::Draw) {
        let mut wins = 0;
        for _ in 0..GAMES {
            if meter.is_spent() {
                return meter.spent();
            }
            let mut is_sound = start.play(&mut *machine, candidate.choice).is_ok();
            for _ in 0..LONGEST_GAME {
                if !is_sound || meter.spend(1).is_err() || machine.move_count() == 0 {
                    break;
                }
                is_sound = machine.playout(rng, 1, None).is_ok();
            }
            wins += u32::from(is_sound && machine.status().outcome() == Some(Outcome::Win(start.me)));
        }
        candidate.favour(wins);
    }
    meter.spent()
}
