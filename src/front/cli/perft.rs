//! `tittat perft`: counts move sequences.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;

use super::args::{Common, PositionArgs, seconds};
use super::{Exit, Failure, output};
use crate::play::session::Session;
use crate::search::perft::perft;
use crate::search::{Budget, Faulted, Root};

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  tittat perft tic-tac-toe 9")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The longest sequences to count
    #[arg(value_parser = clap::value_parser!(u16).range(..=10_000))]
    depth: u16,
    /// Stop after so many seconds, with the counts so far
    #[arg(long, value_name = "S", value_parser = seconds)]
    time: Option<Duration>,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let (session, depth) = (args.position.open()?, usize::from(args.depth));
    let budget = common.budget(args.time, None);
    // Going one move deeper at a time costs a little more, but leaves something to show for a run that is stopped.
    let first = if common.json && args.time.is_none() { depth.max(1) } else { 1 };
    let mut counts: Vec<u64> = Vec::new();
    for length in first..=depth {
        if counts.last() == Some(&0) {
            counts.push(0);
        } else {
            match count(&session, length, &budget).map_err(|faulted| faulted.diagnostic(session.game()))? {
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

/// Shares the first moves out among the threads. `None` if the budget ran out.
fn count(session: &Session, depth: usize, budget: &Budget) -> Result<Option<Vec<u64>>, Faulted> {
    let (game, made, legal) = (session.game(), session.moves(), session.legal());
    if depth < 4 || budget.threads == 1 {
        return perft(session.root(), depth, budget);
    }
    let next = AtomicUsize::new(0);
    let count_some = || {
        let mut parts = Vec::new();
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for (index, first) in claimed.map_while(|index| Some((index, legal.get(index)?))) {
            let part = perft(Root { game, moves: &[made, &[*first]].concat() }, depth - 1, budget);
            if !matches!(part, Ok(Some(_))) {
                next.store(legal.len(), Ordering::Relaxed);
            }
            parts.push((index, part));
        }
        parts
    };
    let mut parts: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..budget.threads.min(legal.len())).map(|_| scope.spawn(count_some)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("counting does not panic")).collect()
    });
    // In the order of the moves, so that the same fault is reported each time.
    parts.sort_by_key(|(index, _)| *index);
    let mut counts = vec![0; depth];
    counts[0] = legal.len() as u64;
    for (_, part) in parts {
        let Some(part) = part? else { return Ok(None) };
        counts[1..].iter_mut().zip(part).for_each(|(count, more)| *count += more);
    }
    Ok(Some(counts))
}
