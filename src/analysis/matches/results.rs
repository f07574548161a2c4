//! The results of a match, and how far they can be trusted.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Record;
use crate::model::position::Outcome;
use crate::model::typed::Rules;

#[derive(Debug, PartialEq)]
pub(crate) struct Results {
    pub(crate) games: u64,
    /// By seat.
    pub(crate) wins: Vec<u64>,
    /// These include the games that were `stuck`.
    pub(crate) draws: u64,
    /// Games in which a player had no move and no rule spoke.
    pub(crate) stuck: u64,
    pub(crate) unfinished: u64,
    /// How many games each of `Rules::endings` decided.
    pub(crate) endings: Vec<u64>,
    /// How many games had each number of moves.
    pub(crate) lengths: BTreeMap<usize, u64>,
}

impl Results {
    pub(crate) fn new(rules: &Rules) -> Self {
        let (wins, endings) = (vec![0; rules.seats], vec![0; rules.endings.len()]);
        Self { games: 0, wins, draws: 0, stuck: 0, unfinished: 0, endings, lengths: BTreeMap::new() }
    }

    pub(crate) fn add(&mut self, record: &Record) {
        self.games += 1;
        match record.outcome {
            Some(Outcome::Win(winner)) => self.wins[winner] += 1,
            Some(Outcome::Draw | Outcome::Stuck) => self.draws += 1,
            None => self.unfinished += 1,
        }
        self.stuck += u64::from(record.outcome == Some(Outcome::Stuck));
        if let Some(ending) = record.ending {
            self.endings[ending] += 1;
        }
        *self.lengths.entry(record.moves.len()).or_default() += 1;
    }

    /// `None` if no game was played.
    pub(crate) fn mean_length(&self) -> Option<f64> {
        let moves: f64 = self.lengths.iter().map(|(length, games)| *length as f64 * *games as f64).sum();
        (self.games > 0).then(|| moves / self.games as f64)
    }

    /// The number of games in each of at most `bars` equal ranges of lengths.
    pub(crate) fn histogram(&self, bars: usize) -> Vec<(RangeInclusive<usize>, u64)> {
        let (Some(shortest), Some(longest)) = (self.lengths.keys().next(), self.lengths.keys().next_back()) else {
            return Vec::new();
        };
        let width = (longest - shortest + 1).div_ceil(bars);
        let bar = |first: usize| {
            let range = first..=first + width - 1;
            (range.clone(), self.lengths.range(range).map(|(_, games)| games).sum())
        };
        (*shortest..=*longest).step_by(width).map(bar).collect()
    }
}

/// A fraction of some games, with Wilson's 95% confidence interval for it.
pub(crate) struct Share {
    pub(crate) seen: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Share {
    pub(crate) fn of(count: u64, games: u64) -> Self {
        const Z: f64 = 1.959_964;
        if games == 0 {
            return Self { seen: 0.0, low: 0.0, high: 1.0 };
        }
        let (hits, trials) = (count as f64, games as f64);
        let centre = (hits + Z * Z / 2.0) / (trials + Z * Z);
        let spread = Z * (hits * (trials - hits) / trials + Z * Z / 4.0).sqrt() / (trials + Z * Z);
        let low = if count == 0 { 0.0 } else { centre - spread };
        Self { seen: hits / trials, low, high: if count == games { 1.0 } else { centre + spread } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::position::Move;

    #[test]
    fn intervals_are_wilsons() {
        let rounded = |share: Share| [share.low, share.high].map(|bound| (bound * 1000.0).round());
        assert_eq!(rounded(Share::of(50, 100)), [404.0, 596.0]);
        assert_eq!(rounded(Share::of(0, 10)), [0.0, 278.0]);
        assert_eq!(rounded(Share::of(10, 10)), [722.0, 1000.0]);
    }

    #[test]
    fn a_histogram_counts_every_game_once() {
        let mut results = Results::new(&Rules::default());
        for length in [5, 5, 9, 14, 15] {
            results.add(&Record { moves: vec![Move::FORCED_PASS; length], outcome: None, ending: None });
        }
        assert_eq!(results.histogram(4), [(5..=7, 2), (8..=10, 1), (11..=13, 0), (14..=16, 2)]);
        assert_eq!(results.mean_length(), Some(9.6));
    }
}
