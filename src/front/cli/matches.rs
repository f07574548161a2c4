//! `tittat match`: is the game fair, how long is it, and how often is it drawn?

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};
use unicode_width::UnicodeWidthStr;

use super::args::{Common, PositionArgs, count, seconds};
use super::{Exit, Failure, best, output};
use crate::analysis::matches::{Match, Results, Share};
use crate::model::typed::{PlayerId, Rules, Verdict};
use crate::play::notation::quoted_rule;
use crate::play::render::report::safe;
use crate::play::session::Seating;
use crate::search::player::Level;

const DEFAULT_NODES: u64 = 2000;
const BARS: usize = 10;
const LONGEST_BAR: u64 = 40;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tittat match connect-four --games 200 --seed 1
  tittat match hex --set size=7 --time 0.05 --random O")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = count)]
    games: usize,
    /// Think for at most so many seconds a move
    #[arg(long, value_name = "S", value_parser = seconds)]
    time: Option<Duration>,
    /// Do this much work a move instead, so that the match repeats under --seed [default: 2000]
    #[arg(long, value_name = "N", value_parser = count)]
    nodes: Option<usize>,
    /// Let this player, or `all`, move at random (repeatable)
    #[arg(long, value_name = "PLAYER")]
    random: Vec<String>,
    /// How well the computer plays
    #[arg(long, default_value = "hard", ignore_case = true, value_parser = best::level())]
    level: Level,
    /// Leave a game unfinished after so many moves
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = count)]
    longest: usize,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let session = args.position.open()?;
    let rules = session.rules();
    let random: Result<Vec<_>, _> = args.random.iter().map(|name| Seating::default().find(name, rules)).collect();
    let nodes = args.nodes.map(|nodes| nodes as u64).or(args.time.is_none().then_some(DEFAULT_NODES));
    let contest = Match {
        root: session.root(),
        games: args.games as u64,
        time_per_move: args.time,
        budget: common.budget(None, nodes),
        level: args.level,
        random: random?.concat(),
        longest: args.longest,
        seed: common.seed(),
    };
    let style = ProgressStyle::with_template("{bar:30} {pos} of {len} games, {eta} to go");
    let bar = ProgressBar::new(contest.games).with_style(style.expect("the template is sound"));
    let played = contest.play(&|| bar.inc(1));
    bar.finish_and_clear();
    let tally = played.map_err(|faulted| faulted.diagnostic(session.game()))?;
    if common.json {
        output::print_json(&as_json(rules, &tally));
    } else if tally.games > 0 {
        let parts = [heading(&contest, &tally), results(&contest, &tally), lengths(&tally), endings(rules, &tally)];
        output::print(parts.join("\n"));
    }
    if tally.games < contest.games {
        output::eprintln(format!("Stopped after {} of {} games.", tally.games, contest.games));
        return Ok(Exit::Stopped);
    }
    Ok(Exit::Done)
}

fn as_json(rules: &Rules, tally: &Results) -> Value {
    let by_seat = |value: &dyn Fn(u64) -> Value| -> Map<_, _> {
        rules.players.iter().zip(&tally.wins).map(|(player, wins)| (player.name.clone(), value(*wins))).collect()
    };
    let interval = |wins| {
        let share = Share::of(wins, tally.games);
        json!([share.low, share.high])
    };
    let endings = deciding_rules(rules, tally).into_iter().map(|(rule, games)| json!({ "rule": rule, "games": games }));
    json!({
        "games": tally.games,
        "wins": by_seat(&Value::from),
        "draws": tally.draws,
        "unfinished": tally.unfinished,
        "mean_length": tally.mean_length(),
        "intervals": by_seat(&interval),
        "lengths": tally.lengths,
        "endings": endings.collect::<Vec<_>>(),
    })
}

fn heading(contest: &Match, tally: &Results) -> String {
    let rules = &contest.root.game.rules;
    let time = contest.time_per_move.map(|time| format!("{} s", time.as_secs_f64()));
    let limits: Vec<_> = time.into_iter().chain(contest.budget.nodes.map(|nodes| format!("{nodes} nodes"))).collect();
    let effort = if (0..rules.seats).all(|seat| contest.random.contains(&seat)) {
        "random play".to_owned()
    } else {
        format!("{} at {} a move", contest.level.name(), limits.join(" or "))
    };
    let games = if tally.games == 1 { "game" } else { "games" };
    format!("{}: {} {games}, {effort}, seed {}\n", safe(&rules.title), tally.games, contest.seed)
}

fn results(contest: &Match, tally: &Results) -> String {
    let rules = &contest.root.game.rules;
    let name = |seat: PlayerId| safe(&rules.players[seat].name);
    let is_random = |seat: PlayerId| contest.random.contains(&seat);
    let is_level = (0..rules.seats).all(|seat| is_random(seat) == is_random(0));
    let label = |seat| format!("{}{} wins", name(seat), if is_random(seat) && !is_level { " (random)" } else { "" });
    let mut rows: Vec<_> = (0..rules.seats).map(|seat| (label(seat), tally.wins[seat])).collect();
    rows.push(("draws".to_owned(), tally.draws));
    rows.extend((tally.unfinished > 0).then(|| (format!("unfinished after {}", contest.longest), tally.unfinished)));
    let widest = rows.iter().map(|(label, _)| label.width()).max().unwrap_or(0);
    let mut text = format!("  {:widest$}  {:>7}  share  95% interval\n", "", "games");
    for (label, games) in rows {
        let Share { seen, low, high } = Share::of(games, tally.games);
        let [seen, low, high] = [seen, low, high].map(|share| share * 100.0);
        text += &format!("  {label}{:1$}", "", widest - label.width());
        text += &format!("  {games:>7}  {seen:>4.0}%  {low:>3.0}% to {high:.0}%\n");
    }
    let decided: u64 = tally.wins.iter().sum();
    if is_level && decided > 0 {
        let is_favoured = |seat: &PlayerId| Share::of(tally.wins[*seat], decided).low > 1.0 / rules.seats as f64;
        let favoured: Vec<_> = (0..rules.seats).filter(is_favoured).map(name).collect();
        text += &match favoured.is_empty() {
            true => "No seat is ahead by more than luck could explain.\n".to_owned(),
            false => format!("The game favours {}, by more than luck would explain.\n", favoured.join(" and ")),
        };
    }
    text
}

fn lengths(tally: &Results) -> String {
    let bars = tally.histogram(BARS);
    let tallest = bars.iter().map(|(_, games)| *games).max().unwrap_or(1);
    let mut text = format!("Length: {:.1} moves on average\n", tally.mean_length().unwrap_or(0.0));
    for (range, games) in bars {
        let (first, last) = range.into_inner();
        let range = if first == last { first.to_string() } else { format!("{first}-{last}") };
        let bar = "#".repeat((games * LONGEST_BAR).div_ceil(tallest) as usize);
        text += format!("  {range:>9}  {games:>6}  {bar}").trim_end();
        text.push('\n');
    }
    text
}

fn endings(rules: &Rules, tally: &Results) -> String {
    let line = |(rule, games): (String, u64)| {
        format!("  {games:>9}  {:>5.0}%  {}\n", Share::of(games, tally.games).seen * 100.0, safe(&rule))
    };
    let lines: String = deciding_rules(rules, tally).into_iter().map(line).collect();
    format!("Decided by\n{lines}")
}

/// Each rule that can end a game, as it is written, and how many it ended.
fn deciding_rules(rules: &Rules, tally: &Results) -> Vec<(String, u64)> {
    let ruled = rules.endings.iter().zip(&tally.endings).filter(|(ending, _)| ending.verdict != Verdict::Pass);
    let ruled = ruled.map(|(ending, games)| (quoted_rule(&ending.origin.location), *games));
    let stuck = (tally.stuck > 0).then(|| ("no rule: a player was stuck (see `tittat check`)".to_owned(), tally.stuck));
    ruled.chain(stuck).collect()
}
