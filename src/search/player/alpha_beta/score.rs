//! Scores, for the side to move. A decided score lies nearer to 0 by one for each move from the root to the end.

use crate::search::player::Prospect;
use crate::search::player::insight::CLEAR_LEAD;

pub(super) type Score = i32;

/// The search goes no further from the root.
pub(super) const MOST_PLIES: usize = 120;
/// One move's worth of depth. A likely move may cost less, and an unlikely one more.
pub(super) const PLY: i32 = 8;
/// A win against every defence.
pub(super) const PROVEN: Score = 30_000;
/// A win against every defence that was tried.
pub(super) const LIKELY: Score = 20_000;
/// The bound on a guess.
pub(super) const LARGEST_GUESS: Score = 15_000;
pub(super) const INFINITE: Score = PROVEN + 1;

pub(super) fn is_decided(score: Score) -> bool {
    score.abs() > LARGEST_GUESS
}

pub(super) fn is_proven(score: Score) -> bool {
    score.abs() > LIKELY + MOST_PLIES as Score
}

/// The score with its distance counted from a root that is `plies` moves later.
pub(super) fn rebased(score: Score, plies: Score) -> Score {
    if is_decided(score) { score + score.signum() * plies } else { score }
}

/// A guess with something added. A decided score stays as it is.
pub(super) fn shifted(score: Score, amount: Score) -> Score {
    if is_decided(score) { score } else { (score + amount).clamp(-LARGEST_GUESS, LARGEST_GUESS) }
}

pub(super) fn prospect(score: Score) -> Prospect {
    let moves = Some((PROVEN - score.abs()).unsigned_abs());
    match score {
        1.. if is_proven(score) => Prospect::Win(moves),
        _ if is_proven(score) => Prospect::Loss(moves),
        // A curve of arithmetic alone, which is the same on every machine.
        _ => Prospect::Estimate(0.5 + 0.5 * f64::from(score) / f64::from(score.abs() + CLEAR_LEAD)),
    }
}
