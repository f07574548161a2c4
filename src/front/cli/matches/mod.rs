//! `tittat match`: is the game fair, how long is it, and how often is it drawn?

mod report;

use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::args::{
    Common, ForPlayer, Learnt, PositionArgs, Swap, by_seat, count, level_for, nodes_for, recalled, seconds,
};
use super::{Exit, Failure, output};
use crate::analysis::matches::{Match, Record, Strength};
use crate::engine::game::Game;
use crate::language::diagnostic::Diagnostic;
use crate::language::wording::{abridged, counted};
use crate::model::typed::{PlayerId, Rules};
use crate::play::session::{Seating, Session};
use crate::search::Budget;
use crate::search::learning::Knowledge;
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
    /// How well the computer plays: 1 to 10, or easy, medium or hard (repeatable) [default: hard]
    #[arg(long, value_name = "[PLAYER=]LEVEL", value_parser = level_for)]
    level: Vec<ForPlayer<Level>>,
    #[command(flatten)]
    learnt: Learnt,
    /// Leave a game unfinished after so many moves
    #[arg(long, value_name = "N", default_value_t = DEFAULT_LONGEST, value_parser = count)]
    longest: usize,
    #[command(flatten)]
    swap: Swap,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let mut session = args.position.open()?;
    session.ask_for_pie_rule(args.swap.asked(session.rules())?.or(session.pie_rule_asked()));
    let (seats, knowledge) = args.strengths(session.game())?;
    let contest = Match {
        root: session.root(),
        games: args.games,
        seats,
        knowledge,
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
        seats: vec![
            Strength::Computer { level, effort: Some(usual_nodes(level)), learnt: false };
            session.rules().seats
        ],
        knowledge: None,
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
    /// How each seat plays, and what was learnt, if any uses that.
    fn strengths(&self, game: &Game) -> Result<(Vec<Strength>, Option<Arc<Knowledge>>), Failure> {
        let (rules, seating) = (&game.rules, Seating::default());
        let random: Result<Vec<_>, _> = self.random.iter().map(|name| seating.find(name, rules)).collect();
        let random = random?.concat();
        if self.time.iter().any(|time| *time != self.time[0]) {
            let help = "it is the same for all; `--nodes PLAYER=N` gives one player more work than another";
            return Err(Failure::usage("`--time` is given twice, with different values", help));
        }
        refuse_clashes("--level", &self.level, ["hard", "medium"], &random, rules)?;
        refuse_clashes("--nodes", &self.nodes, ["8000", "2000"], &random, rules)?;
        let (levels, nodes) = (by_seat(&self.level, &seating, rules)?, by_seat(&self.nodes, &seating, rules)?);
        let recall = self.learnt.by_seat(&seating, rules)?;
        let level = |seat: PlayerId| levels[seat].unwrap_or_default();
        let effort = |seat: PlayerId| nodes[seat].or(self.time.is_empty().then(|| usual_nodes(level(seat))));
        let recalls =
            |seat: &PlayerId| !random.contains(seat) && recall[*seat].applies(level(*seat).is_timed(effort(*seat)));
        let knowledge = (0..rules.seats).find(recalls).and_then(|seat| recalled(recall[seat], game, true));
        let strength = |seat: PlayerId| {
            let learnt = knowledge.is_some() && recalls(&seat);
            let computer = Strength::Computer { level: level(seat), effort: effort(seat), learnt };
            if random.contains(&seat) { Strength::Random } else { computer }
        };
        Ok(((0..rules.seats).map(strength).collect(), knowledge))
    }
}

/// The higher of the numbered levels need more work than is usual to be themselves.
fn usual_nodes(level: Level) -> u64 {
    level.effort().unwrap_or(0).max(DEFAULT_NODES)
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
