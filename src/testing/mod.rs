//! Generators and fuzzers, built only for tests.

pub(crate) mod claiming_games;
mod floors;
pub(crate) mod mutation;
pub(crate) mod random_rules;
pub(crate) mod small_games;
pub(crate) mod whole_games;

use std::time::{Duration, Instant};

/// The first few seeds, and then more for as long as the environment asks.
pub(crate) fn seeds(quick: u64) -> impl Iterator<Item = u64> {
    let seconds = std::env::var("TITTAT_FUZZ_SECONDS").map_or(0, |text| text.parse().expect("a number of seconds"));
    let end = Instant::now() + Duration::from_secs(seconds);
    (0..).take_while(move |seed| *seed < quick || Instant::now() < end)
}
