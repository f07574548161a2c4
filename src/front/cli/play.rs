//! `tittat play`, and `tittat` alone: the prompt.

use std::time::Duration;

use super::args::{Common, PositionArgs, count, seconds};
use super::{Exit, Failure, best};
use crate::engine::game::Game;
use crate::front::repl::{self, Computer, Table};
use crate::model::resolve::Setting;
use crate::model::typed::{Literal, Rules};
use crate::play::session::{Seating, overridden};
use crate::search::player::Level;

#[derive(clap::Args)]
#[command(after_help = "\
You are the first player that is not given to --ai, and the computer plays the others.
GAME may also be a saved game. At the prompt, `help` lists the commands.

Examples:
  tittat play tic-tac-toe --ai X --level easy
  tittat play hex --set size=7
  tittat play tit-tat-toe --names Ann,Bo,Cy --human all")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Let the computer play this player (repeatable, or `all`)
    #[arg(long, value_name = "PLAYER")]
    ai: Vec<String>,
    /// Let a person play this player (repeatable, or `all`)
    #[arg(long, value_name = "PLAYER")]
    human: Vec<String>,
    /// What to call the players, in turn order
    #[arg(long, value_name = "Ann,Bo")]
    names: Option<String>,
    /// How well the computer plays
    #[arg(long, default_value = "hard", ignore_case = true, value_parser = best::level())]
    level: Level,
    /// The computer's seconds for a move [default: 1]
    #[arg(long, value_name = "S", value_parser = seconds)]
    time: Option<Duration>,
    /// Limit the computer's work instead of its time, so that a game repeats under --seed
    #[arg(long, value_name = "N", value_parser = count, conflicts_with = "time")]
    nodes: Option<usize>,
}

pub(super) fn prompt(common: &Common) -> Result<Exit, Failure> {
    let computer =
        Computer { level: Level::default(), time: Computer::USUAL_TIME, nodes: None, threads: common.threads() };
    talk(None, computer, common)
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let mut settings = args.position.game.set.settings.clone();
    let named = args.names.as_ref().map_or(0, |names| Seating::split_names(names).len());
    if named > 0
        && let Ok(game) = args.position.game.open()
    {
        settings.extend(more_seats(&game, named, &settings));
    }
    let (session, mut seating) = args.position.open_with(&settings)?;
    if let Some(names) = &args.names {
        seating.set_names(names, session.rules())?;
    }
    seat(&mut seating, &args, session.rules())?;
    let (time, nodes) = (args.time.unwrap_or(Computer::USUAL_TIME), args.nodes.map(|nodes| nodes as u64));
    let computer = Computer { level: args.level, time, nodes, threads: common.threads() };
    talk(Some(Table::new(session, seating, &settings)), computer, common)
}

fn talk(table: Option<Table>, computer: Computer, common: &Common) -> Result<Exit, Failure> {
    if common.json {
        return Err(Failure::usage("the prompt does not speak JSON", "scripts can use `show`, `best` or `engine`"));
    }
    repl::run(table, computer, common.seed());
    Ok(Exit::Done)
}

/// The setting that makes room for so many players, if an option that was left alone does.
fn more_seats(game: &Game, wanted: usize, settings: &[Setting]) -> Option<Setting> {
    let unset = game.rules.options.iter().filter(|option| settings.iter().all(|setting| setting.name != option.name));
    let value = Literal::Number(wanted as i64);
    let mut tries = unset.map(|option| Setting { name: option.name.clone(), value, location: None });
    let makes_room = |setting: &Setting| {
        let game = game.with_settings(&overridden(settings, std::slice::from_ref(setting)));
        game.is_ok_and(|game| game.rules.seats == wanted)
    };
    (game.rules.seats + 1..=game.rules.players.len()).contains(&wanted).then(|| tries.find(makes_room))?
}

fn seat(seating: &mut Seating, args: &Args, rules: &Rules) -> Result<(), Failure> {
    let (computer, people) = (seating.find(&args.ai.join(","), rules)?, seating.find(&args.human.join(","), rules)?);
    let is_everyone = |players: &[usize]| (0..rules.seats).all(|player| players.contains(&player));
    if let Some(both) = computer.iter().find(|player| people.contains(player))
        && is_everyone(&computer) == is_everyone(&people)
    {
        let message = format!("`{}` is given to both `--ai` and `--human`", seating.name(*both, rules));
        return Err(Failure::usage(message, "leave one of them out"));
    }
    // `all` goes first, so that the other flag can make an exception.
    let mut orders = [(&computer, true), (&people, false)];
    orders.sort_by_key(|(players, _)| !is_everyone(players));
    for (players, is_computer) in orders {
        players.iter().for_each(|player| seating.is_computer[*player] = is_computer);
    }
    if let Some(free) = (0..rules.seats).find(|player| !computer.contains(player))
        && !computer.is_empty()
        && !seating.has_person(rules)
    {
        seating.is_computer[free] = false;
    }
    Ok(())
}
