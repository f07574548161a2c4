//! `tittat solve`: who wins with best play?

mod limits;
mod report;
mod watching;

use std::time::Instant;

pub(super) use limits::{Limits, why_stopped};
pub(super) use watching::watching;

use super::args::{Common, PositionArgs};
use super::{Exit, Failure, output};
use crate::play::session::Session;
use crate::search::solver::{Count, Goal, Shortfall, Solution, Solver};
use crate::search::{Budget, Faulted};

/// What solving may take before a count, so that there is something to show if the count is stopped.
const NODES_BEFORE_COUNTING: u64 = 3_000_000;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tittat solve tic-tac-toe --moves \"b2 b1\"
  tittat solve connect-four --set width=6 --set height=5 --quick
  tittat solve tit-tat-toe --set seats=3")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Stop at the winner: skip the length of the game and the value of each move
    #[arg(long)]
    quick: bool,
    /// Also count every position that can be reached
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    limits: Limits,
}

struct Findings {
    goal: Goal,
    solution: Solution,
    count: Option<Count>,
    symmetries: usize,
    seconds: f64,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let budget = args.limits.budget(common);
    let session = args.position.open()?;
    let goal = if args.quick { Goal::Winner } else { Goal::EveryMove };
    let findings = find(&session, goal, args.count, &budget).map_err(|faulted| faulted.diagnostic(session.game()))?;
    if common.json {
        output::print_json(&report::as_json(&session, &findings));
    } else {
        output::println(report::as_text(&session, &findings));
    }
    match findings.shortfall() {
        None => Ok(Exit::Done),
        Some(shortfall) => {
            output::eprintln(why_stopped(shortfall, &budget));
            Ok(Exit::Stopped)
        }
    }
}

fn find(session: &Session, goal: Goal, counts: bool, budget: &Budget) -> Result<Findings, Faulted> {
    let (started, moves) = (Instant::now(), session.moves());
    let solve = |budget: &Budget| {
        let mut solver = Solver::new(session.game());
        watching(&solver.progress(), || solver.solve(moves, goal, budget))
            .map(|solution| (solution, solver.symmetries()))
    };
    let (mut solution, symmetries) =
        solve(&Budget { nodes: counts.then_some(NODES_BEFORE_COUNTING), ..budget.clone() })?;
    let counter = Solver::new(session.game());
    let count = counts.then(|| watching(&counter.progress(), || counter.count(moves, budget))).transpose()?;
    if solution.shortfall.is_some() && count.is_some_and(|count| count.shortfall.is_none()) {
        let longer = solve(budget)?.0;
        solution = if longer.value.is_some() { longer } else { Solution { shortfall: longer.shortfall, ..solution } };
    }
    Ok(Findings { goal, solution, count, symmetries, seconds: started.elapsed().as_secs_f64() })
}

impl Findings {
    fn shortfall(&self) -> Option<Shortfall> {
        self.count.and_then(|count| count.shortfall).or(self.solution.shortfall)
    }
}
