//! `tittat match`: is the game fair, how long is it, and how often is it drawn?

mod report;

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::args::{Common, ForPlayer, PositionArgs, Swap, by_seat, count, level_for, nodes_for, seconds};
use super::{Exit, Failure, output};
use crate::analysis::matches::{Match, Record, Strength};
use crate::language::diagnostic::Diagnostic;
use crate::language::wording::{abridged, counted};
use crate::model::typed::{PlayerId, Rules};
use crate::play::session::{Seating, Session};
use crate::search::Budget;
use crate::search::player::Level;
use report::Report;

const DEFAULT_NODES: u64 = 2000;
const DEFAULT_LONGEST: usize = 2000;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tittat match connect-four --games 200 --seed 1
  tittat match connect-four --nodes X=500 --nodes O=2000
  tittat match hex --set size=7 --time 0.05 --random O")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = count)]
    games: usize,
    /// Think for at most so many seconds a move
    #[arg(long, value_name = "S", value_parser = seconds)]
    time: Vec<Duration>,
    /// Do this much work a move instead, so that the match repeats under --seed (repeatable) [default: 2000]
    #[arg(long, value_name = "[PLAYER=]N", value_parser = nodes_for)]
    nodes: Vec<ForPlayer<u64>>,
    /// Let this player, or `all`, move at random (repeatable)
    #[arg(long, value_name = "PLAYER")]
    random: Vec<String>,
    /// How well the computer plays: easy, medium or hard (repeatable) [default: hard]
    #[arg(long, value_name = "[PLAYER=]LEVEL", value_parser = level_for)]
    level: Vec<ForPlayer<Level>>,
    /// Leave a game unfinished after so many moves
    #[arg(long, value_name = "N", default_value_t = DEFAULT_LONGEST, value_parser = count)]
    longest: usize,
    #[command(flatten)]
    swap: Swap,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let mut session = args.position.open()?;
    session.ask_for_pie_rule(args.swap.asked(session.rules())?.or(session.pie_rule_asked()));
    let contest = Match {
        root: session.root(),
        games: args.games,
        seats: args.strengths(session.rules())?,
        time_per_move: args.time.first().copied(),
        budget: common.budget(None, None),
        longest: args.longest,
        seed: common.seed(),
        may_swap: session.can_still_swap(),
    };
    let mut records = Vec::new();
    let keep =
        |record: &Record, swapped| records.extend(common.json.then(|| report::record(&contest, record, swapped)));
    let report = play(&contest, keep)?;
    if common.json {
        output::print_json(&report.as_json(records));
    } else if report.results.games > 0 {
        output::print(report.as_text());
    }
    if report.results.games < contest.games as u64 {
        output::eprintln(format!("Stopped after {} of {}.", report.results.games, counted(contest.games, "game")));
        return Ok(Exit::Stopped);
    }
    Ok(Exit::Done)
}

/// What `match` says at the prompt, of games from the present position.
pub(crate) fn at_prompt(
    session: &Session,
    games: u64,
    level: Level,
    budget: &Budget,
    seed: u64,
    may_swap: bool,
) -> Result<String, Box<Diagnostic>> {
    let contest = Match {
        root: session.root(),
        games: usize::try_from(games).unwrap_or(usize::MAX),
        seats: vec![Strength::Computer { level, effort: Some(DEFAULT_NODES) }; session.rules().seats],
        time_per_move: None,
        budget: Budget { deadline: None, nodes: None, ..budget.clone() },
        longest: DEFAULT_LONGEST,
        seed,
        may_swap,
    };
    let report = play(&contest, |_, _| {})?;
    Ok(if report.results.games > 0 { report.as_text() } else { "Stopped before a game was over.\n".to_owned() })
}

fn play<'a>(contest: &'a Match, mut on_game: impl FnMut(&Record, bool) + Send) -> Result<Report<'a>, Box<Diagnostic>> {
    let style = ProgressStyle::with_template("{bar:30} {pos} of {len} games, {eta} to go");
    let bar = ProgressBar::new(contest.games as u64).with_style(style.expect("the template is sound"));
    let best_play = contest.quick_solve();
    let played = contest.play(|record, swapped| {
        bar.inc(1);
        on_game(record, swapped);
    });
    bar.finish_and_clear();
    let (results, swaps) = played.map_err(|faulted| faulted.diagnostic(contest.root.game))?;
    Ok(Report { contest, results, swaps: contest.may_swap.then_some(swaps), best_play })
}

impl Args {
    fn strengths(&self, rules: &Rules) -> Result<Vec<Strength>, Failure> {
        let seating = Seating::default();
        let random: Result<Vec<_>, _> = self.random.iter().map(|name| seating.find(name, rules)).collect();
        let random = random?.concat();
        if self.time.iter().any(|time| *time != self.time[0]) {
            let help = "it is the same for all; `--nodes PLAYER=N` gives one player more work than another";
            return Err(Failure::usage("`--time` is given twice, with different values", help));
        }
        refuse_clashes("--level", &self.level, ["hard", "medium"], &random, rules)?;
        refuse_clashes("--nodes", &self.nodes, ["8000", "2000"], &random, rules)?;
        let (levels, nodes) = (by_seat(&self.level, &seating, rules)?, by_seat(&self.nodes, &seating, rules)?);
        let computer = |seat: PlayerId| Strength::Computer {
            level: levels[seat].unwrap_or_default(),
            effort: nodes[seat].or(self.time.is_empty().then_some(DEFAULT_NODES)),
        };
        Ok((0..rules.seats)
            .map(|seat| if random.contains(&seat) { Strength::Random } else { computer(seat) })
            .collect())
    }
}

/// Whoever gives two strengths means a contest between them, so neither may be dropped in silence.
fn refuse_clashes<T: PartialEq>(
    flag: &str,
    values: &[ForPlayer<T>],
    [high, low]: [&str; 2],
    random: &[PlayerId],
    rules: &Rules,
) -> Result<(), Failure> {
    let name = |seat: PlayerId| abridged(&rules.players[seat].name);
    let help = || format!("give each player one, as in `{flag} {}={high} {flag} {}={low}`", name(0), name(1));
    let mut given: Vec<(Option<PlayerId>, &T)> = Vec::new();
    for ForPlayer { player, value } in values {
        match player {
            Some(player) => {
                given.extend(Seating::default().find(player, rules)?.into_iter().map(|it| (Some(it), value)))
            }
            None => given.push((None, value)),
        }
    }
    for (player, value) in &given {
        if given.iter().any(|(other, other_value)| other == player && other_value != value) {
            let whose = player.map(|seat| format!(" for {}", name(seat))).unwrap_or_default();
            return Err(Failure::usage(format!("`{flag}` is given twice{whose}, with different values"), help()));
        } else if let Some(seat) = player.filter(|seat| random.contains(seat)) {
            let message = format!("{} is to move at random, and so has no `{flag}`", name(seat));
            return Err(Failure::usage(message, "leave out one or the other"));
        }
    }
    Ok(())
}
