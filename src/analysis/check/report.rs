//! What a check found.

use super::explore::{Coverage, Event, Exploration, PATIENCE};
use crate::language::diagnostic::Diagnostic;
use crate::language::wording::abridged;
use crate::language::wording::{counted, grouped, listed, quoted};
use crate::model::position::Outcome;
use crate::model::typed::{Rules, Verdict};

#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    /// Errors and warnings, in file order.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// `None` if the file does not compile.
    pub(crate) explored: Option<Explored>,
    pub(crate) tests: TestCounts,
    /// What was taken on trust, such as an `expect never` that was only sampled.
    pub(crate) notes: Vec<String>,
    /// Whether the stop flag cut the check short.
    pub(crate) stopped: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TestCounts {
    pub(crate) passed: usize,
    pub(crate) failed: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Explored {
    /// How many different positions were listed.
    pub(crate) positions: usize,
    /// How many random games were played besides.
    pub(crate) games: usize,
    /// The number of moves in the shortest and the longest game that was seen to end.
    pub(crate) shortest: Option<usize>,
    pub(crate) longest: Option<usize>,
    coverage: Coverage,
    has_fault: bool,
    unfinished: usize,
    results: Vec<String>,
    endings: Vec<String>,
}

impl Explored {
    pub(super) fn new(rules: &Rules, exploration: &Exploration) -> Self {
        let outcomes = (0..rules.seats).map(Outcome::Win).chain([Outcome::Draw]);
        let ends: Vec<_> =
            outcomes.filter_map(|it| Some((it, exploration.game_showing(Event::Ends(it))?.len()))).collect();
        let endings = rules
            .endings
            .iter()
            .zip(&exploration.usage.endings)
            .filter(|(ending, applied)| **applied && ending.verdict != Verdict::Pass);
        Self {
            positions: exploration.positions,
            games: exploration.games,
            shortest: ends.iter().map(|(_, length)| *length).min(),
            longest: exploration.longest,
            coverage: exploration.coverage,
            has_fault: exploration.has_fault(),
            unfinished: exploration.unfinished,
            results: ends.iter().map(|(outcome, _)| result(rules, outcome.winner())).collect(),
            endings: endings.map(|(ending, _)| quoted(&ending.origin.location)).collect(),
        }
    }

    /// Whether every position was visited.
    pub(crate) fn is_complete(&self) -> bool {
        self.coverage == Coverage::All
    }

    fn reach(&self) -> String {
        let positions = counted(self.positions, "position");
        match self.coverage {
            Coverage::All if self.has_fault => format!("explored the {positions} before the rules fail"),
            Coverage::All => format!("explored every position ({})", grouped(self.positions)),
            Coverage::AllButCounts => format!("explored {positions}, which is all but for the count of `moves`"),
            Coverage::Part if self.games == 0 => format!("explored only the first {positions}"),
            Coverage::Part => format!("only sampled: the first {positions} and {}", counted(self.games, "random game")),
        }
    }

    fn lengths(&self) -> String {
        let is_sampled = self.coverage == Coverage::Part;
        let games = if is_sampled { "games seen took" } else { "games last" };
        let lengths = match (self.shortest, self.longest) {
            (None, _) if is_sampled => "no game was seen to end".to_owned(),
            (None, _) => "no game ends with a result".to_owned(),
            (Some(shortest), Some(longest)) if shortest >= longest => format!("{games} {}", counted(shortest, "move")),
            (Some(shortest), Some(longest)) => format!("{games} {} to {} moves", grouped(shortest), grouped(longest)),
            (Some(shortest), None) if is_sampled => format!("the shortest game seen has {}", counted(shortest, "move")),
            (Some(shortest), None) => format!("{games} {} or more, as play can go round", counted(shortest, "move")),
        };
        match self.unfinished {
            0 => lengths,
            some => format!("{lengths}, and {} went on past {} moves", grouped(some), grouped(PATIENCE)),
        }
    }
}

impl Report {
    /// Whether the file passes. Under `strict`, a warning fails it too.
    pub(crate) fn is_ok(&self, strict: bool) -> bool {
        !self.stopped && !self.has_fault(strict)
    }

    pub(crate) fn has_fault(&self, strict: bool) -> bool {
        self.diagnostics.iter().any(|found| strict || !found.code.is_warning())
    }

    /// What was learned, in a few lines of plain text to show after the diagnostics.
    pub(crate) fn summary(&self) -> Vec<String> {
        let mut lines = vec![self.verdict()];
        if let Some(explored) = &self.explored {
            lines[0] += &format!("; {}; {}", explored.reach(), explored.lengths());
            if !explored.results.is_empty() {
                let seen = if explored.coverage == Coverage::Part { "results seen" } else { "results" };
                lines.push(format!("{seen}: {}, by {}", listed(&explored.results, 9), listed(&explored.endings, 4)));
            }
        }
        lines.extend(self.notes.iter().map(|note| format!("note: {note}")));
        lines
    }

    fn verdict(&self) -> String {
        let warnings = self.diagnostics.iter().filter(|found| found.code.is_warning()).count();
        let counts = [(self.diagnostics.len() - warnings, "error"), (warnings, "warning")];
        let mut parts: Vec<_> = counts.iter().filter(|(count, _)| *count > 0).map(|it| counted(it.0, it.1)).collect();
        if self.stopped {
            parts.insert(0, "stopped early".to_owned());
        } else if parts.is_empty() {
            parts.push("ok".to_owned());
        }
        parts.extend(match self.tests {
            TestCounts { passed: 0, failed: 0 } => None,
            TestCounts { passed, failed: 0 } => Some(format!("{} passed", counted(passed, "test"))),
            TestCounts { passed, failed } => Some(format!("{failed} of {} failed", counted(passed + failed, "test"))),
        });
        parts.join(", ")
    }
}

/// `X wins` or `draw`, as a test would write it.
pub(super) fn result(rules: &Rules, winner: Option<usize>) -> String {
    winner.map_or("draw".to_owned(), |winner| format!("{} wins", abridged(&rules.players[winner].name)))
}
