//! Is it a good game? Proves what it can, measures the rest in games of the computer against itself,
//! and says what follows.

mod course;
mod findings;
mod json;
mod openings;
mod schedule;
#[cfg(test)]
mod tests;
mod usage;

use super::lab::{Arena, Finding, Lab, Mean, Sides};
use super::matches::Results;
use crate::engine::game::Game;
use crate::search::Faulted;
use crate::search::solver::{Goal, Seat, Solution, Solver, Value};
pub(crate) use course::{Course, Specimen};
pub(crate) use findings::Verdict;
pub(crate) use openings::{Opening, Openings, Pie};
use schedule::Schedule;
pub(crate) use usage::Usage;

/// The fractions of the time left that go to proving who wins, and then to proving each opening.
const SOLVING: f64 = 0.25;
const SOLVING_OPENINGS: f64 = 0.15;

/// Games between equals.
pub(crate) struct Seats {
    pub(crate) nodes: u64,
    pub(crate) results: Results,
}

/// Games of one player against weaker ones, in each seat equally often.
pub(crate) struct Rung {
    pub(crate) nodes: u64,
    /// 0 for random play.
    pub(crate) against: u64,
    pub(crate) games: usize,
    /// The stronger player's. A turn in every seat is one sample, so an advantage of the seat or the dice cancels out.
    pub(crate) score: Mean,
}

pub(crate) struct Report {
    pub(crate) game: Game,
    pub(crate) sides: Sides,
    pub(crate) seed: u64,
    /// Whether the games were played with the pie rule.
    pub(crate) swap: bool,
    /// Whether the players used what they had learnt.
    pub(crate) learnt: bool,
    /// What best play gives, without the pie rule, if that is proved.
    pub(crate) proved: Option<Value>,
    /// The weakest first, as in `ladder`. A strength at which no game was finished is left out.
    pub(crate) seats: Vec<Seats>,
    pub(crate) ladder: Vec<Rung>,
    /// The strongest player against random play.
    pub(crate) against_random: Option<Rung>,
    pub(crate) course: Course,
    pub(crate) openings: Openings,
    pub(crate) pie: Pie,
    pub(crate) usage: Usage,
    pub(crate) verdict: Verdict,
    /// The most important first.
    pub(crate) findings: Vec<Finding>,
    /// Whether it has less than was asked for: it was interrupted, or there was no time to learn anything.
    pub(crate) is_cut_short: bool,
}

/// It fails only if the rules do.
pub(crate) fn report(game: &Game, lab: &Lab) -> Result<Report, Faulted> {
    let (arena, (solution, seat)) = (Arena::new(game, lab.swap, lab), prove(game, lab)?);
    let mut schedule = Schedule::new(&arena, lab, Openings::of(game, &solution)?);
    schedule.run()?;
    let mut report = schedule.into_report(solution.value, seat);
    (report.verdict, report.findings) = findings::of(&report);
    Ok(report)
}

/// That part of a report alone.
pub(crate) fn openings(game: &Game, lab: &Lab) -> Result<Openings, Faulted> {
    let mut openings = Openings::of(game, &prove(game, lab)?.0)?;
    openings.play(&Arena::new(game, lab.swap, lab), lab)?;
    Ok(openings)
}

/// Who wins, after each opening too; and if one of two players does, which seat would under the pie rule.
fn prove(game: &Game, lab: &Lab) -> Result<(Solution, Option<Seat>), Faulted> {
    (lab.watch)("solving", 0.0);
    let mut solver = Solver::new(game);
    let solution = lab.solve(&mut solver, &lab.for_solving(lab.after(SOLVING), lab.budget.threads))?;
    let Some(value) = solution.value else { return Ok((solution, None)) };
    let budget = lab.for_solving(lab.after(SOLVING_OPENINGS), lab.budget.threads);
    let fuller = solver.solve(&[], Goal::EveryMove, &budget)?;
    let is_won_duel = value.winner().is_some() && game.rules.seats == 2;
    let seat = if is_won_duel { solver.seat_that_wins(&[], &budget)?.ok() } else { None };
    Ok((if fuller.value.is_some() { fuller } else { solution }, seat))
}

impl Report {
    /// The games between the strongest equals.
    pub(crate) fn strongest(&self) -> Option<&Seats> {
        self.seats.last()
    }

    /// The score of a player who is no better than the others.
    pub(crate) fn even(&self) -> f64 {
        1.0 / self.game.rules.seats as f64
    }
}
