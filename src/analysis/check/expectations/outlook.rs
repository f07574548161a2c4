//! Expectations about what lies ahead, which take a search.

use super::{Checked, Runner, failure, location, outset};
use crate::analysis::check::explore::{Event, Exploration};
use crate::analysis::check::findings::{self, faulted, with_game};
use crate::analysis::check::report::result;
use crate::analysis::check::settings;
use crate::language::syntax::tree::Test;
use crate::language::wording::{abridged, counted};
use crate::model::position::Outcome;
use crate::model::typed::PlayerId;
use crate::play::session::Session;
use crate::search::perft::perft;
use crate::search::solver::{Goal, Solver, Value};
use crate::search::{Budget, Shortfall};

/// What one expectation may spend at an effort of 1: some seconds' worth.
const PERFT_NODES: f64 = 40e6;
const SOLVER_NODES: f64 = 40e6;
const HOPELESS_NODES: f64 = 5e6;
const TRY_HARDER: &str = "`--effort` raises the budget; or test a later position, or a smaller board";

impl Runner<'_> {
    fn budget(&self, nodes: f64) -> Budget {
        let usual = Budget::default();
        let memory_bytes = usual.memory_bytes.max(self.allowance.bytes);
        Budget { nodes: Some((nodes * self.effort) as u64), memory_bytes, stop: self.allowance.stop.clone(), ..usual }
    }

    pub(super) fn perft(&self, session: &Session, expected: &[u64]) -> Checked {
        // Depth by depth, a wrong count is found before the dear ones are begun.
        for depth in (1..=expected.len()).filter(|depth| *depth <= 16 || *depth == expected.len()) {
            let counted =
                perft(session.root(), depth, &self.budget(PERFT_NODES)).map_err(|it| faulted(session.game(), &it))?;
            let too_many =
                || failure(format!("there are too many sequences of {depth} moves to count")).help(TRY_HARDER);
            let counts = counted.ok_or_else(too_many)?;
            if let Some(at) = (0..depth).find(|at| counts[*at] != expected[*at]) {
                let message = format!("the count for length {} is {}, not {}", at + 1, counts[at], expected[at]);
                let so_far: Vec<String> = counts[..=at].iter().map(u64::to_string).collect();
                return Err(failure(message).help(format!("the counts begin {}", abridged(&so_far.join(", ")))).into());
            }
        }
        Ok(())
    }

    pub(super) fn solved(&self, session: &Session, winner: Option<PlayerId>) -> Checked {
        const CERTAIN: f64 = 1.0 - 1e-9;
        let rules = session.rules();
        let mut solver = Solver::new(session.game());
        // Even a huge game may have a quick forced win, but only a promising one gets a long search.
        let nodes = if solver.has_prospect(session.moves(), &self.budget(SOLVER_NODES)) {
            SOLVER_NODES
        } else {
            HOPELESS_NODES
        };
        let solution = solver.solve(session.moves(), Goal::Winner, &self.budget(nodes));
        let solution = solution.map_err(|it| faulted(session.game(), &it))?;
        let wrong =
            |actual: String| failure(format!("expected `{}` with best play, but {actual}", result(rules, winner)));
        Err(Box::new(match (solution.value, solution.shortfall) {
            (Some(Value::Odds(odds)), _) => match winner.map_or(odds.draw(), |winner| odds.wins[winner]) {
                CERTAIN.. => return Ok(()),
                chance => wrong(format!("chance has a say, and makes that {:.1}% likely", 100.0 * chance)),
            },
            (Some(value), _) if value.winner() == winner => return Ok(()),
            (Some(value), _) => wrong(format!("the result is `{}`", result(rules, value.winner())))
                .help("`tittat solve` gives the value of every move, and a line of best play"),
            (None, Some(Shortfall::Repetition)) => {
                failure("who wins depends on `repeated`, and there are too many ways through the game to try each")
                    .help(TRY_HARDER)
            }
            (None, Some(Shortfall::Unsettled)) => {
                failure("the game cannot be solved, as the players' best choices chase each other in a circle")
            }
            (None, _) => failure("there are too many positions to be sure who wins").help(TRY_HARDER),
        }))
    }

    pub(super) fn never(&mut self, session: &Session, winner: Option<PlayerId>, test: &Test) -> Checked {
        let index = self.exploration(session, test);
        let (_, game, exploration) = &self.explorations[index];
        let events = match winner {
            Some(winner) => vec![Event::Ends(Outcome::Win(winner))],
            None => [Outcome::Draw, Outcome::Stuck].map(Event::Ends).into(),
        };
        let claim = result(&game.rules, winner);
        if let Some(moves) = events.iter().find_map(|event| exploration.game_showing(*event)) {
            let error = failure(format!("expected `never {claim}`, but this game ends so"));
            return Err(with_game(error, game, moves).into());
        }
        if !events.iter().all(|event| exploration.rules_out(*event)) {
            let (positions, games) =
                (counted(exploration.positions, "position"), counted(exploration.games, "random game"));
            let title = abridged(&test.title.text);
            let note =
                format!("test \"{title}\": `never {claim}` is not proved, only sampled: {positions} and {games}");
            self.report.notes.push(note);
        }
        Ok(())
    }

    /// The index of an exploration from this position. Errors that a new one meets are reported.
    fn exploration(&mut self, session: &Session, test: &Test) -> usize {
        let (game, outset) = (session.game(), outset(session.root()));
        self.explorations.iter().position(|(known, ..)| *known == outset).unwrap_or_else(|| {
            let exploration = Exploration::of(session.root(), &self.allowance);
            let settings = super::settings_of(game, test);
            for error in findings::of(game, &exploration).into_iter().filter(|found| !found.code.is_warning()) {
                let error = settings::found_with(error, &settings);
                self.report.diagnostics.push(match game.rules.opening {
                    Some(_) => error.also(location(game, test.title.span), "the moves start from this test's position"),
                    None => error,
                });
            }
            self.explorations.push((outset, game.clone(), exploration));
            self.explorations.len() - 1
        })
    }
}
