//! `tittat list`: the shipped games.

use serde_json::{Map, Value, json};

use super::args::Common;
use super::{Exit, Failure, output};
use crate::engine::game::Game;
use crate::front::repl::shelf;
use crate::language::source::{FAMILIES, GameFamily};
use crate::model::typed::{GameOption, Literal};

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args, common: &Common) -> Result<Exit, Failure> {
    let games = shelf::shipped_games()?;
    if common.json {
        output::print_json(&games.iter().map(as_json).collect());
    } else {
        output::println(shelf::table(&games));
    }
    Ok(Exit::Done)
}

fn as_json((name, game): &(&str, Game)) -> Value {
    let default = |option: &GameOption| match option.default {
        Literal::Number(number) => (option.name.clone(), json!(number)),
        Literal::Truth(truth) => (option.name.clone(), json!(truth)),
    };
    let described = |family: &GameFamily| Some((family.title, family.games.iter().find(|(it, _)| it == name)?.1));
    let (family, summary) = FAMILIES.iter().find_map(described).unwrap_or_default();
    json!({
        "name": name,
        "title": game.rules.title,
        "players": game.rules.players.iter().map(|player| &player.name).collect::<Vec<_>>(),
        "options": game.rules.options.iter().map(default).collect::<Map<_, _>>(),
        "family": family,
        "summary": summary,
    })
}
