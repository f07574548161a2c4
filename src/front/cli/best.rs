//! `tittat best`: the computer's move.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use serde_json::json;

use super::args::{Common, Learnt, PositionArgs, count, level, recalled, seconds};
use super::{Exit, Failure, output};
use crate::language::wording::counted;
use crate::model::position::Outcome;
use crate::play::render::report::safe;
use crate::play::session::{Seating, Session};
use crate::search::player::{self, Decision, Level, Prospect, Request};

const DEFAULT_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tittat best tic-tac-toe --moves \"b2 b1\"
  tittat best hex --nodes 20000 --seed 1")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Think for at most so many seconds [default: 1]
    #[arg(long, value_name = "S", value_parser = seconds)]
    time: Option<Duration>,
    /// Do this much work instead, so that the answer repeats
    #[arg(long, value_name = "N", value_parser = count)]
    nodes: Option<usize>,
    /// How well to play: 1 to 10, or easy, medium or hard
    #[arg(long, default_value = "hard", value_parser = level)]
    level: Level,
    #[command(flatten)]
    learnt: Learnt,
}

/// Under `--nodes` the answer is to repeat, whether or not a seed is given.
pub(super) fn seed(common: &Common, nodes: Option<usize>) -> u64 {
    if nodes.is_some() { common.seed.unwrap_or(0) } else { common.seed() }
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let time = args.time.or(args.nodes.is_none().then_some(DEFAULT_TIME));
    let mut budget = common.budget(time, None);
    let mut session = args.position.open()?;
    if let Some(stuck) = session.stuck() {
        return Err(stuck.into());
    }
    let effort = args.nodes.map(|nodes| nodes as u64);
    let (recall, began) = (args.learnt.by_seat(&Seating::default(), session.rules())?, Instant::now());
    let known = recalled(recall[session.status().to_move()], session.game(), args.level.is_timed(effort));
    // Reading the cache is no part of thinking.
    budget.deadline = budget.deadline.and_then(|deadline| deadline.checked_add(began.elapsed()));
    let (level, knowledge) = (args.level, known.as_deref());
    let request = Request { level, knowledge, effort, seed: seed(common, args.nodes), ..Request::default() };
    let decision =
        player::choose(session.root(), &budget, &request).map_err(|fault| fault.diagnostic(session.game()))?;
    let text = decision.as_ref().map_or_else(|| result(&session), |decision| described(&session, decision));
    if let Some(decision) = &decision {
        // A move on which the rules fail is no answer.
        session.play(decision.chosen)?;
    }
    if common.json {
        output::print_json(&json!({
            "move": decision.as_ref().map(|decision| decision.chosen.written(session.rules())),
            "proven": decision.as_ref().is_none_or(|decision| decision.proven),
            "nodes": decision.as_ref().map_or(0, |decision| decision.nodes),
            "score": decision.as_ref().map(|decision| decision.prospect.score()),
        }));
    } else {
        output::println(text);
    }
    if budget.stop.load(Ordering::Relaxed) {
        output::eprintln("Stopped by Ctrl-C.");
        return Ok(Exit::Stopped);
    }
    Ok(Exit::Done)
}

fn result(session: &Session) -> String {
    match session.outcome().and_then(Outcome::winner) {
        Some(winner) => format!("No move: {} has won.", safe(&session.rules().players[winner].name)),
        None => "No move: the game is drawn.".to_owned(),
    }
}

/// The move on a line of its own, and what it leads to.
fn described(session: &Session, decision: &Decision) -> String {
    let name = safe(&session.rules().players[session.status().to_move()].name);
    let outlook = match decision.prospect {
        _ if session.is_chance() => format!("Chance picked this for {name}."),
        Prospect::Estimate(score) => {
            format!("Not proven: {name} scores about {:.0}%, judged from {} nodes.", score * 100.0, decision.nodes)
        }
        proof if decision.proven => format!("Proven: {proof} for {name}."),
        proof => format!("This is certain to give {name} a {proof}; another move might do better."),
    };
    let outlook = outlook + &own_turns(session, decision.prospect, &name).unwrap_or_default();
    format!("{}\n{outlook}", safe(&decision.chosen.written(session.rules())))
}

/// What the length of a win of several moves means for the winner.
fn own_turns(session: &Session, prospect: Prospect, name: &str) -> Option<String> {
    let Prospect::Win(Some(moves @ 2..)) = prospect else { return None };
    let own = session.own_turns(moves).map(|turns| format!(": {name} has {} among them", counted(turns, "turn")));
    Some(format!("\nThat counts every player's moves{}.", own.unwrap_or_default()))
}
