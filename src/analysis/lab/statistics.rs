//! How far a sample of games can be trusted.

use crate::analysis::matches::{Results, Share};
use crate::search::solver::Odds;

/// A score within this much of an equal share counts as even.
pub(crate) const NEARLY_EVEN: f64 = 0.1;
/// The chance of being wrong that a finding may have.
const RISK: f64 = 0.05;

/// A sample of numbers from 0 to 1, such as the scores of some games.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Mean {
    pub(crate) count: u64,
    sum: f64,
    squares: f64,
}

impl Mean {
    /// The scores of one seat. All the seats share a game that nobody won.
    pub(crate) fn of_seat(results: &Results, seat: usize) -> Self {
        let (wins, part) = (results.wins[seat] as f64, 1.0 / results.wins.len() as f64);
        let shared = (results.draws + results.unfinished) as f64;
        Self { count: results.games, sum: wins + shared * part, squares: wins + shared * part * part }
    }

    pub(crate) fn add(&mut self, number: f64) {
        *self = Self { count: self.count + 1, sum: self.sum + number, squares: self.squares + number * number };
    }

    pub(crate) fn seen(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }

    /// The 95% confidence interval of Agresti and Coull. It uses the sample's own variance, so draws narrow it.
    pub(crate) fn interval(self) -> Share {
        self.interval_among(1)
    }

    /// An interval so wide that this many of them all hold, 95 times in 100: Bonferroni's correction.
    pub(crate) fn interval_among(self, intervals: usize) -> Share {
        let z = normal_quantile(RISK / 2.0 / intervals.max(1) as f64);
        let count = self.count as f64 + z * z;
        let (centre, square) = ((self.sum + z * z / 2.0) / count, (self.squares + z * z / 2.0) / count);
        let spread = z * ((square - centre * centre) / count).sqrt();
        Share { seen: self.seen().unwrap_or(centre), low: (centre - spread).max(0.0), high: (centre + spread).min(1.0) }
    }
}

impl FromIterator<f64> for Mean {
    fn from_iter<T: IntoIterator<Item = f64>>(numbers: T) -> Self {
        let mut mean = Self::default();
        numbers.into_iter().for_each(|number| mean.add(number));
        mean
    }
}

/// How many standard deviations leave this small probability above them. Abramowitz and Stegun, 26.2.23.
fn normal_quantile(tail: f64) -> f64 {
    let t = (-2.0 * tail.ln()).sqrt();
    t - (2.515_517 + t * (0.802_853 + t * 0.010_328)) / (1.0 + t * (1.432_788 + t * (0.189_269 + t * 0.001_308)))
}

/// How far the score of any of so many players is from an equal share.
pub(crate) fn unevenness(odds: Odds, seats: usize) -> f64 {
    let equal = (1.0 - odds.draw()) / seats as f64;
    odds.wins[..seats].iter().map(|win| (win - equal).abs()).fold(0.0, f64::max)
}

/// What some games between equals show of the seats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Balance {
    /// Every seat's score is surely nearly even.
    Even,
    /// So it is, but this seat is surely ahead.
    Edge(usize),
    /// This seat is surely ahead, perhaps by much.
    Favours(usize),
    /// This seat is surely behind, perhaps by much, and no one seat is surely ahead.
    Against(usize),
    /// There are too few games to say.
    Unclear,
}

impl Balance {
    /// For one of so many samples, each of which has a chance of a fluke.
    pub(crate) fn of(results: &Results, samples: usize) -> Self {
        let seats = results.wins.len();
        let (even, intervals) = (1.0 / seats as f64, samples * if seats == 2 { 1 } else { seats });
        let scores: Vec<Share> =
            (0..seats).map(|seat| Mean::of_seat(results, seat).interval_among(intervals)).collect();
        let is_even = scores.iter().all(|score| score.low >= even - NEARLY_EVEN && score.high <= even + NEARLY_EVEN);
        let ahead = (0..seats).filter(|seat| scores[*seat].low > even).max_by_key(|seat| results.wins[*seat]);
        let behind = (0..seats).filter(|seat| scores[*seat].high < even).min_by_key(|seat| results.wins[*seat]);
        match (is_even, ahead) {
            (true, None) => Self::Even,
            (true, Some(seat)) => Self::Edge(seat),
            (false, Some(seat)) => Self::Favours(seat),
            (false, None) => behind.map_or(Self::Unclear, Self::Against),
        }
    }

    /// `None` if the sample does not show.
    pub(crate) fn is_fair(self) -> Option<bool> {
        match self {
            Self::Even | Self::Edge(_) => Some(true),
            Self::Favours(_) | Self::Against(_) => Some(false),
            Self::Unclear => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::rng::Rng;
    use crate::model::typed::Rules;

    fn results(wins: &[u64], draws: u64) -> Results {
        let games = wins.iter().sum::<u64>() + draws;
        Results { games, wins: wins.to_vec(), draws, ..Results::new(&Rules::default()) }
    }

    #[test]
    fn intervals_are_the_published_ones() {
        let rounded = |share: Share| [share.low, share.high].map(|bound| (bound * 1000.0).round());
        assert_eq!(rounded(Mean::of_seat(&results(&[50, 50], 0), 0).interval()), [404.0, 596.0]);
        assert_eq!(rounded(Mean::of_seat(&results(&[0, 0], 100), 0).interval()), [481.0, 519.0]);
        assert_eq!(rounded(Mean::default().interval()), [0.0, 1000.0]);
        assert!((normal_quantile(0.0005) - 3.2905).abs() < 0.001);
    }

    #[test]
    fn a_balance_is_only_what_the_sample_shows() {
        assert_eq!(Balance::of(&results(&[7, 3], 0), 1), Balance::Unclear);
        assert_eq!(Balance::of(&results(&[50, 50], 0), 1), Balance::Even);
        assert_eq!(Balance::of(&results(&[38, 62], 0), 1), Balance::Favours(1));
        assert_eq!(Balance::of(&results(&[38, 62], 0), 20), Balance::Unclear);
        assert_eq!(Balance::of(&results(&[540, 460], 0), 1), Balance::Edge(0));
        assert_eq!(Balance::of(&results(&[42, 42, 16], 0), 1), Balance::Against(2));
    }

    #[test]
    fn many_fair_samples_seldom_show_a_favourite() {
        let (mut rng, samples) = (Rng::new(1), 30);
        let mut has_fluke = || {
            (0..samples).any(|_| {
                let wins = (0..60).map(|_| rng.below(2) as u64).sum();
                matches!(Balance::of(&results(&[wins, 60 - wins], 0), samples), Balance::Favours(_))
            })
        };
        let flukes = (0..400).filter(|_| has_fluke()).count();
        assert!((1..=28).contains(&flukes), "{flukes}");
    }
}
