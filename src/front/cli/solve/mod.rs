//! `tittat solve`: who wins with best play?

mod limits;
mod report;
mod watching;

use std::time::Instant;

pub(super) use limits::{Limits, why_stopped};
pub(super) use watching::watching;

use super::args::{Common, PositionArgs, Swap};
use super::{Exit, Failure, output};
use crate::language::diagnostic::Diagnostic;
use crate::play::notation;
use crate::play::session::Session;
use crate::search::solver::{Count, Goal, Seat, Solution, Solver};
use crate::search::{Budget, Faulted, Root, Shortfall};

/// What solving may take before a count, so that there is something to show if the count is stopped.
const NODES_BEFORE_COUNTING: u64 = 3_000_000;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tittat solve tic-tac-toe --moves \"b2 b1\"
  tittat solve connect-four --set width=6 --set height=5 --quick
  tittat solve hex --set size=4 --swap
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
    swap: Swap,
    #[command(flatten)]
    limits: Limits,
}

struct Findings {
    goal: Goal,
    solution: Solution,
    count: Option<Count>,
    /// Under the pie rule, once the game is solved.
    seat: Option<Result<Seat, Shortfall>>,
    symmetries: usize,
    seconds: f64,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let budget = args.limits.budget(common);
    let session = args.position.open()?;
    let goal = if args.quick { Goal::Winner } else { Goal::EveryMove };
    let swap = args.swap.asked(session.rules())?.unwrap_or(session.has_pie_rule());
    let findings =
        find(&session, goal, args.count, swap, &budget).map_err(|faulted| faulted.diagnostic(session.game()))?;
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

/// What `solve` prints, for the prompt.
pub(crate) fn at_prompt(session: &Session, budget: &Budget, swap: bool) -> Result<String, Box<Diagnostic>> {
    let findings = find(session, Goal::EveryMove, false, swap, budget).map_err(|it| it.diagnostic(session.game()))?;
    let why = findings.shortfall().map(|shortfall| format!("\n{}", why_stopped(shortfall, budget)));
    Ok(report::as_text(session, &findings) + &why.unwrap_or_default())
}

fn find(session: &Session, goal: Goal, counts: bool, swap: bool, budget: &Budget) -> Result<Findings, Faulted> {
    let (started, moves) = (Instant::now(), session.moves());
    let solve = |budget: &Budget| {
        let mut solver = Solver::new(session.game());
        watching(&solver.progress(), || {
            let mut solution = solver.solve(moves, goal, budget)?;
            solution.moves.sort_by_cached_key(|(legal, _)| notation::board_order(session.rules(), *legal));
            let seat = match solution.value.filter(|_| swap) {
                None => None,
                Some(_) if can_still_swap(session)? => Some(solver.seat_that_wins(moves, budget)?),
                Some(value) if session.swapped_after().is_some() => Some(Ok(Seat::of(value).swapped())),
                Some(value) => Some(Ok(Seat::of(value))),
            };
            Ok(Findings { goal, solution, count: None, seat, symmetries: solver.symmetries(), seconds: 0.0 })
        })
    };
    let mut findings =
        solve(&Budget { nodes: counts.then_some(NODES_BEFORE_COUNTING).or(budget.nodes), ..budget.clone() })?;
    let counter = Solver::new(session.game());
    let count = counts.then(|| watching(&counter.progress(), || counter.count(moves, budget))).transpose()?;
    if findings.shortfall().is_some() && count.is_some_and(|count| count.shortfall.is_none()) {
        let longer = solve(budget)?;
        findings.solution.shortfall = longer.solution.shortfall;
        findings = if longer.solution.value.is_some() { longer } else { findings };
    }
    Ok(Findings { count, seconds: started.elapsed().as_secs_f64(), ..findings })
}

fn can_still_swap(session: &Session) -> Result<bool, Faulted> {
    let mut machine = Root { game: session.game(), moves: &[] }.machine()?;
    let is_firsts = |made: &_| machine.status().to_move() == 0 && machine.play(*made).is_ok();
    Ok(session.outcome().is_none() && session.swapped_after().is_none() && session.moves().iter().all(is_firsts))
}

impl Findings {
    fn shortfall(&self) -> Option<Shortfall> {
        self.count.and_then(|count| count.shortfall).or(self.solution.shortfall).or(self.seat.and_then(Result::err))
    }
}
