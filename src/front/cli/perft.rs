//! `tittat perft`: counts move sequences.

use std::time::Duration;

use serde_json::json;

use super::args::{Common, PositionArgs, seconds};
use super::{Exit, Failure, output};
use crate::search::perft::{Unit, count};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tittat perft tic-tac-toe 9
  tittat perft draughts 7 --turns")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The longest sequences to count
    #[arg(value_parser = clap::value_parser!(u16).range(..=10_000))]
    depth: u16,
    /// Count whole turns, as published tables do
    #[arg(long)]
    turns: bool,
    /// Stop after so many seconds, with the counts so far
    #[arg(long, value_name = "S", value_parser = seconds)]
    time: Option<Duration>,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let (session, depth) = (args.position.open()?, usize::from(args.depth));
    let budget = common.budget(args.time, None);
    let unit = if args.turns { Unit::Turn } else { Unit::Move };
    // Going one move deeper at a time costs a little more, but leaves something to show for a run that is stopped.
    let first = if common.json && args.time.is_none() { depth.max(1) } else { 1 };
    let mut counts: Vec<u64> = Vec::new();
    for length in first..=depth {
        if counts.last() == Some(&0) {
            counts.push(0);
        } else {
            match count(session.root(), length, unit, &budget).map_err(|faulted| faulted.diagnostic(session.game()))? {
                Some(deeper) if !output::is_closed() => counts = deeper,
                _ => break,
            }
        }
        if !common.json {
            output::println(format!("{length:>3}  {}", counts[length - 1]));
        }
    }
    if common.json {
        output::print_json(&json!({ "counts": counts }));
    }
    if counts.len() == depth || output::is_closed() {
        return Ok(Exit::Done);
    }
    output::eprintln(format!("Stopped before depth {}.", counts.len() + 1));
    Ok(Exit::Stopped)
}
