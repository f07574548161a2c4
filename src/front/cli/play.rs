//! `tittat play`, and `tittat` alone: the prompt.

use std::time::Duration;

use super::args::{self, Common, ForPlayer, Learnt, PositionArgs, Swap, seconds};
use super::{Exit, Failure};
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
  tittat play tit-tat-toe --people Ann,Bo,Cy
  tittat play connect-four --ai all --level X=easy")]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Let the computer play this player (repeatable, or `all`)
    #[arg(long, value_name = "PLAYER")]
    ai: Vec<String>,
    /// Let a person play this player (repeatable, or `all`)
    #[arg(long, value_name = "PLAYER")]
    human: Vec<String>,
    /// Name the players, in turn order, and seat a person for each
    #[arg(long, value_name = "Ann,Bo,Cy", conflicts_with = "names")]
    people: Option<String>,
    /// Only name the players: the computer still plays all but the first
    #[arg(long, value_name = "Ann,Bo")]
    names: Option<String>,
    /// How well the computer plays, for all or for one player: 1 to 10, or easy, medium or hard [default: hard]
    #[arg(long, value_name = "[PLAYER=]LEVEL", value_parser = args::level_for)]
    level: Vec<ForPlayer<Level>>,
    /// The computer's seconds for a move [default: 1]
    #[arg(long, value_name = "S", value_parser = seconds)]
    time: Option<Duration>,
    /// Limit the computer's work instead of its time, so that a game repeats under --seed
    #[arg(long, value_name = "[PLAYER=]N", value_parser = args::nodes_for)]
    nodes: Vec<ForPlayer<u64>>,
    #[command(flatten)]
    learnt: Learnt,
    #[command(flatten)]
    swap: Swap,
    /// Draw the bare cells, without the rule file's own picture of them
    #[arg(long)]
    no_picture: bool,
}

pub(super) fn prompt(common: &Common) -> Result<Exit, Failure> {
    let (level, nodes, recall) = Default::default();
    let computer = Computer { level, time: Computer::USUAL_TIME, nodes, recall, threads: common.threads() };
    talk(None, computer, common)
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let mut settings = args.position.game.set.settings.clone();
    let names = args.people.as_ref().or(args.names.as_ref());
    let named = names.map_or(0, |names| Seating::split_names(names).len());
    if named > 0
        && let Ok(game) = args.position.game.open()
    {
        settings.extend(more_seats(&game, named, &settings));
    }
    let (mut session, mut seating) = args.position.open_game(&settings)?;
    session.ask_for_pie_rule(args.swap.asked(session.rules())?.or(session.pie_rule_asked()));
    let session = args.position.start.apply(session)?;
    let rules = session.rules();
    if let Some(names) = names {
        seating.set_names(names, rules)?;
    }
    if args.people.is_some() {
        seating.is_computer[..named].fill(false);
    }
    seat(&mut seating, &args, rules)?;
    let levels = args::by_seat(&args.level, &seating, rules)?;
    seating.levels = std::array::from_fn(|player| levels[player].or(seating.levels[player]));
    seating.nodes = args::by_seat(&args.nodes, &seating, rules)?;
    seating.recall = args.learnt.by_seat(&seating, rules)?.map(Some);
    let (level, nodes) = (args::for_all(&args.level).unwrap_or_default(), args::for_all(&args.nodes));
    if nodes.is_some() && args.time.is_some() {
        return Err(Failure::usage("`--nodes` cannot be used with `--time`", "leave one of them out"));
    }
    let is_left_alone = args.names.is_some() && args.ai.is_empty() && args.human.is_empty();
    let remark = (is_left_alone && (1..named).any(|player| seating.is_computer[player])).then(|| {
        format!("To seat a person for each, use `--people {}`, or type `human all`.", seating.names.join(","))
    });
    let (time, recall) = (args.time.unwrap_or(Computer::USUAL_TIME), args.learnt.for_the_rest());
    let computer = Computer { level, time, nodes, recall, threads: common.threads() };
    let mut table = Table::new(session, seating, &settings);
    (table.hides_picture, table.remark) = (args.no_picture, remark);
    talk(Some(table), computer, common)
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
