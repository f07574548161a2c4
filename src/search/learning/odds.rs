//! Quick arithmetic on probabilities.

use std::sync::LazyLock;

use crate::model::position::{Machine, Move};
use crate::model::rng::Rng;

/// Adding this leaves the nearest whole number in the lowest bits.
pub(super) const ROUNDER: f32 = (3 << 22) as f32;

/// e to a power, to four places. Several can be worked out side by side, which the library's `exp` does not allow.
#[inline(always)]
pub(super) fn power(exponent: f32) -> f32 {
    let of_two = exponent.clamp(-60.0, 60.0) * std::f32::consts::LOG2_E;
    let rounded = of_two + ROUNDER;
    let rest = (of_two - (rounded - ROUNDER)) * std::f32::consts::LN_2;
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest / 24.0)));
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

/// The probability that has these log-odds.
#[inline(always)]
pub(crate) fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + power(-log_odds))
}

/// The sum of e to each exponent less `shift`.
#[inline(always)]
pub(super) fn sum_of_powers(exponents: &[f32], shift: f32) -> f32 {
    let (chunks, rest) = exponents.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for chunk in chunks {
        sums = std::array::from_fn(|lane| sums[lane] + power(chunk[lane] - shift));
    }
    sums.iter().sum::<f32>() + rest.iter().map(|exponent| power(exponent - shift)).sum::<f32>()
}

/// Noise such that, added to log-probabilities, each is the greatest as often as its probability says.
#[inline(always)]
pub(super) fn gumbel(rng: &mut Rng) -> f32 {
    const QUANTILES: usize = 2048;
    static TABLE: LazyLock<[f32; QUANTILES]> =
        LazyLock::new(|| std::array::from_fn(|at| -(-((at as f32 + 0.5) / QUANTILES as f32).ln()).ln()));
    TABLE[rng.below(QUANTILES)]
}

/// Chance's picks with their probabilities or, if there are more than `most`, a sample of that many.
pub(crate) fn picks(machine: &dyn Machine, most: usize, rng: &mut Rng) -> Vec<(Move, f32)> {
    if machine.move_count() > most {
        return (0..most).map(|_| (machine.random_move(rng), 1.0 / most as f32)).collect();
    }
    let (mut moves, weights) = (Vec::new(), machine.weights().iter().map(|weight| *weight as f32));
    machine.moves(&mut moves);
    let total: f32 = weights.clone().sum();
    moves.into_iter().zip(weights.map(|weight| weight / total)).collect()
}
