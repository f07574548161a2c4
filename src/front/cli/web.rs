//! `tittat web`: serves the page.

use std::io::IsTerminal;
use std::sync::Arc;

use serde_json::json;

use super::args::{Common, Learnt, Settings, Start, Swap};
use super::{Exit, Failure, output};
use crate::engine::game::Game;
use crate::front::web::document::Boot;
use crate::front::web::server::Server;
use crate::front::web::{RuleFile, Table};
use crate::language::source;
use crate::language::text::Source;
use crate::play::session::{self, Session, saved};

#[derive(clap::Args)]
#[command(after_help = "\
The page is served to this computer alone, at an address that holds a secret.
Given a rule file, the page follows its changes on disk, and saves to it when asked.

Examples:
  tittat web
  tittat web hex --set size=7
  tittat web mine.tat")]
pub(super) struct Args {
    /// A .tat file, a saved game or the name of a shipped game [default: the gallery]
    #[arg(value_hint = clap::ValueHint::FilePath)]
    game: Option<String>,
    #[command(flatten)]
    opening: Opening,
    #[command(flatten)]
    learnt: Learnt,
    /// Listen on this port, or 0 for any that is free
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
}

// How the page's game begins.
#[derive(clap::Args)]
#[group(requires = "game", multiple = true, args = ["settings", "position", "record", "moves", "swap", "no_swap"])]
pub(super) struct Opening {
    #[command(flatten)]
    set: Settings,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    swap: Swap,
}

impl Opening {
    pub(super) fn table(&self, source: &Arc<Source>) -> Result<(Table, Session), Failure> {
        let (session, mut seating) = session::open(source, &self.set.settings)?;
        let mut session = self.start.apply(session)?;
        session.ask_for_pie_rule(self.swap.asked(session.rules())?.or(session.pie_rule_asked()));
        seating.follow(&session);
        Ok((Table::of(&session, saved::is_saved_game(source).then_some(&seating)), session))
    }
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    if common.json {
        return Err(Failure::usage("the page does not speak JSON", "its address is the first line that it prints"));
    }
    let (mut boot, mut file) = (Boot { seed: common.seed, ..Boot::default() }, None);
    if let Some(game) = &args.game {
        let source = source::open(game)?;
        // A file with mistakes in it opens in the editor.
        let (mut table, title, source) = if !saved::is_saved_game(&source) && Game::compile(&source, &[]).is_err() {
            (Table::new(RuleFile::of(&source)), source.name.clone(), source)
        } else {
            let (table, session) = args.opening.table(&source)?;
            (table, session.rules().title.clone(), Arc::clone(session.game().source()))
        };
        file = source.path.clone().filter(|path| path.is_file());

        table.rules.is_file = file.is_some();
        // An edit that was not saved is found again however the file has changed since.
        let mut lasting = table.clone();
        if let Some(path) = &file {
            lasting.rules.text = source::real_path(path).display().to_string();
        }
        (boot.identity, boot.game) = (json!(lasting).to_string(), Some((table, title)));
    }
    let server = Server::bind(args.port, boot, file, common.threads(), args.learnt.for_all()?).map_err(|error| {
        Failure::usage(format!("the page cannot be served: {error}"), "give another port, or `--port 0` for any")
    })?;
    output::println(server.address());
    if std::io::stderr().is_terminal() {
        output::eprintln("The page is served at that address until you press Ctrl-C.");
    }
    if !args.no_open && open::that_detached(server.address()).is_err() {
        output::eprintln("No browser could be started: open the address in one.");
    }
    server.run();
    Ok(Exit::Done)
}
