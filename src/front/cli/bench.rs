//! `tittat bench`.

use std::time::Duration;

use serde_json::json;

use super::args::{self, Common, PositionArgs};
use super::{Exit, Failure, output};
use crate::play::render::report::safe;
use crate::search::playouts::playouts;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Play for this many seconds
    #[arg(long, value_name = "S", default_value = "1", value_parser = args::seconds)]
    time: Duration,
    /// Play this many games instead, for counts that repeat under --seed
    #[arg(long, value_name = "N", value_parser = args::count, conflicts_with = "time")]
    games: Option<usize>,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let session = args.position.open()?;
    let root = session.root();
    // Makes the plan, which is no part of the time.
    root.game.machine();
    let budget = common.budget(args.games.is_none().then_some(args.time), None);
    let tally = playouts(root, args.games.map(|games| games as u64), &budget, common.seed())
        .map_err(|faulted| faulted.diagnostic(root.game))?;
    let (games, seconds) = (tally.games as f64, tally.time.as_secs_f64().max(1e-9));
    let (rate, mean_length) = (games / seconds, tally.moves as f64 / games);
    let exit = if tally.was_interrupted { Exit::Stopped } else { Exit::Done };
    if common.json {
        output::print_json(&json!({
            "playouts": tally.games,
            "moves": tally.moves,
            "seconds": seconds,
            "playouts_per_second": rate,
            "mean_length": mean_length,
            "wins": tally.wins,
            "draws": tally.draws,
            "unfinished": tally.unfinished,
        }));
        return Ok(exit);
    }
    let share = |count: u64| format!("{:.1}%", 100.0 * count as f64 / games);
    let wins = root
        .game
        .rules
        .players
        .iter()
        .zip(&tally.wins)
        .map(|(player, wins)| format!("{} wins {}", safe(&player.name), share(*wins)));
    let unfinished = (tally.unfinished > 0).then(|| format!("unfinished {}", share(tally.unfinished)));
    let results: Vec<String> = wins.chain([format!("draws {}", share(tally.draws))]).chain(unfinished).collect();
    let nanoseconds = 1e9 * seconds / tally.moves.max(1) as f64;
    output::println(format!(
        "{} random games in {seconds:.2} s: {rate:.0} a second, {nanoseconds:.1} ns a move",
        tally.games
    ));
    output::println(format!("{mean_length:.1} moves a game; {}", results.join(", ")));
    Ok(exit)
}
