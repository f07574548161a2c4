//! What a check found.

use super::explore::{Coverage, Event, Exploration, PATIENCE};
use crate::language::diagnostic::Diagnostic;
use crate::language::wording::{abridged, counted, grouped, listed};
use crate::model::position::Outcome;
use crate::model::typed::Rules;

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
    /// The number of moves in the shortest game that was seen to have a result.
    pub(crate) shortest: Option<usize>,
    /// And in the longest: of all games, or of those seen if it was only sampled. Otherwise it is not known.
    pub(crate) longest: Option<usize>,
    is_shortest_proved: bool,
    coverage: Coverage,
    has_fault: bool,
    has_cycle: bool,
    /// Whether a fault, and whether a result, is neither shown nor ruled out.
    doubts_a_fault: bool,
    doubts_a_result: bool,
    unfinished: usize,
    results: Vec<String>,
    endings: Vec<String>,
}

impl Explored {
    pub(super) fn new(rules: &Rules, exploration: &Exploration) -> Self {
        let is_sampled = exploration.coverage == Coverage::Part;
        let is_shown = |event: Event| exploration.game_showing(event).is_some();
        let outcomes =
            (0..rules.seats).map(Outcome::Win).chain([Outcome::Draw]).filter(|it| is_shown(Event::Ends(*it)));
        let endings = (0..rules.endings.len()).filter(|ending| is_shown(Event::DecidedBy(*ending)));
        let shortest =
            exploration.events.iter().filter(|(event, _)| event.is_result()).map(|(_, game)| game.len()).min();
        Self {
            positions: exploration.positions,
            games: exploration.games,
            shortest,
            longest: if is_sampled { exploration.longest_seen } else { exploration.longest },
            is_shortest_proved: shortest.is_some_and(|moves| moves <= exploration.known_moves.saturating_add(1)),
            coverage: exploration.coverage,
            has_fault: exploration.has_fault(),
            has_cycle: exploration.has_cycle,
            doubts_a_fault: exploration.doubts().any(|event| !event.is_result()),
            doubts_a_result: is_sampled || exploration.doubts().any(Event::is_result),
            unfinished: exploration.unfinished,
            results: outcomes.map(|outcome| result(rules, outcome.winner())).collect(),
            endings: endings.map(|ending| rules.endings[ending].origin.quoted()).collect(),
        }
    }

    /// Whether every position was visited, so that no fault was missed.
    pub(crate) fn is_complete(&self) -> bool {
        self.coverage == Coverage::All && !self.doubts_a_fault
    }

    /// Whether no game is shorter than [`Self::shortest`], nor longer than [`Self::longest`] where that is given.
    pub(crate) fn are_lengths_proved(&self) -> bool {
        self.coverage != Coverage::Part
            && if self.shortest.is_some() { self.is_shortest_proved } else { !self.doubts_a_result }
    }

    fn reach(&self) -> String {
        let positions = counted(self.positions, "position");
        match self.coverage {
            Coverage::All if self.has_fault => format!("explored the {positions} before the rules fail"),
            Coverage::All if self.doubts_a_fault => format!("explored {positions}, but not every way to them"),
            Coverage::All => format!("explored every position ({})", grouped(self.positions)),
            Coverage::AllButCounts => format!("explored {positions}, which is all but for the count of `moves`"),
            Coverage::Part if self.games == 0 => format!("explored only the first {positions}"),
            Coverage::Part => format!("only sampled: the first {positions} and {}", counted(self.games, "random game")),
        }
    }

    fn lengths(&self) -> String {
        let is_proved = self.are_lengths_proved();
        let games = if is_proved { "games last" } else { "games seen took" };
        let lengths = match (self.shortest, self.longest) {
            (None, _) if is_proved => "no game ends with a result".to_owned(),
            (None, _) => "no game was seen to end".to_owned(),
            (Some(shortest), Some(longest)) if shortest == longest => format!("{games} {}", counted(shortest, "move")),
            (Some(shortest), Some(longest)) => format!("{games} {} to {} moves", grouped(shortest), grouped(longest)),
            (Some(shortest), None) if !is_proved => format!("the shortest game seen has {}", counted(shortest, "move")),
            (Some(shortest), None) => {
                let reason = if self.has_cycle { ", as play can go round" } else { "" };
                format!("{games} {} or more{reason}", counted(shortest, "move"))
            }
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
                let seen = if explored.doubts_a_result { "results seen" } else { "results" };
                // A game that begins at a position may have its result from there.
                let by = if explored.endings.is_empty() {
                    String::new()
                } else {
                    format!(", by {}", listed(&explored.endings, 4))
                };
                lines.push(format!("{seen}: {}{by}", listed(&explored.results, 9)));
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
