//! The limits that `go` sets.

use std::time::{Duration, Instant};

use crate::language::wording::abridged;
use crate::model::typed::PlayerId;
use crate::search::Budget;

/// Times are in milliseconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Go {
    clocks: [Option<u64>; 2],
    increments: [Option<u64>; 2],
    moves_to_go: Option<u64>,
    move_time: Option<u64>,
    nodes: Option<u64>,
    depth: Option<u64>,
    pub(super) infinite: bool,
}

impl Go {
    /// The limits that can be read, and a complaint about the first that cannot.
    pub(super) fn read(words: &[&str]) -> (Self, Option<String>) {
        let (mut go, mut complaint) = (Self::default(), None);
        let mut words = words.iter().copied().peekable();
        while let Some(word) = words.next() {
            let limit = match word {
                "p1time" => &mut go.clocks[0],
                "p2time" => &mut go.clocks[1],
                "p1inc" => &mut go.increments[0],
                "p2inc" => &mut go.increments[1],
                "movestogo" => &mut go.moves_to_go,
                "movetime" => &mut go.move_time,
                "nodes" => &mut go.nodes,
                "depth" => &mut go.depth,
                "infinite" => {
                    go.infinite = true;
                    continue;
                }
                _ => {
                    complaint.get_or_insert_with(|| format!("`go` has no limit `{}`", abridged(word)));
                    continue;
                }
            };
            // A clock that has run out is negative, and counts as 0.
            *limit = words.peek().and_then(|number| number.parse::<f64>().ok()).map(|number| number as u64);
            match limit {
                Some(_) => drop(words.next()),
                None => drop(complaint.get_or_insert_with(|| format!("`{word}` needs a number"))),
            }
        }
        (go, complaint)
    }

    pub(super) fn depth(&self) -> Option<u32> {
        self.depth.filter(|_| !self.infinite).map(|depth| depth.clamp(1, u32::MAX.into()) as u32)
    }

    pub(super) fn effort(&self) -> Option<u64> {
        self.nodes.filter(|_| !self.infinite)
    }

    /// Whether the answer is left to the clock, and so need not repeat.
    pub(super) fn is_timed(&self) -> bool {
        self.effort().is_none() && self.depth().is_none()
    }

    /// How long `player` may think.
    pub(super) fn time(&self, player: PlayerId) -> Option<Duration> {
        /// Kept back for the answer to reach the runner.
        const MARGIN: u64 = 20;
        /// Kept back for the many answers of a long game, each of which takes a moment even with no thought.
        const RESERVE: u64 = 60;
        const WITHOUT_LIMITS: u64 = 1000;
        let share = self.clocks[player].map(|clock| {
            let fair = clock.saturating_sub(RESERVE) / self.moves_to_go.unwrap_or(30).max(1);
            let spare = self.increments[player].unwrap_or(0) / 4 * 3;
            fair.saturating_add(spare).min(clock.saturating_sub(MARGIN) / 2)
        });
        let fixed = self.move_time.map(|time| time - MARGIN.min(time / 10));
        let unlimited = (self.nodes.is_none() && self.depth.is_none()).then_some(WITHOUT_LIMITS);
        share.into_iter().chain(fixed).min().or(unlimited).filter(|_| !self.infinite).map(Duration::from_millis)
    }

    /// A budget that starts now.
    pub(super) fn budget(&self, player: PlayerId) -> Budget {
        let deadline = self.time(player).and_then(|time| Instant::now().checked_add(time));
        Budget { deadline, ..Budget::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::Go;

    fn milliseconds(line: &str, player: usize) -> Option<u128> {
        Go::read(&line.split(' ').collect::<Vec<_>>()).0.time(player).map(|time| time.as_millis())
    }

    #[test]
    fn each_player_spends_a_share_of_their_own_clock() {
        let line = "p1time 30060 p2time 3060 p1inc 400 p2inc 0";
        assert_eq!((milliseconds(line, 0), milliseconds(line, 1)), (Some(1300), Some(100)));
    }

    #[test]
    fn an_increment_is_not_spent_before_it_is_earned() {
        assert_eq!(milliseconds("p1time 100 p1inc 5000", 0), Some(40));
        assert_eq!(milliseconds("p1time -7 p1inc 5000", 0), Some(0));
    }

    #[test]
    fn other_limits_leave_the_time_open() {
        for line in ["depth 3", "nodes 100", "infinite", "movetime 5 infinite"] {
            assert_eq!(milliseconds(line, 0), None, "{line}");
        }
        assert_eq!(milliseconds("nodes 100 movetime 1000", 0), Some(980));
    }
}
