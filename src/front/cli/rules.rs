//! `tittat rules`: prints a rule file.

use std::path::PathBuf;

use serde_json::json;

use super::args::{Common, Settings};
use super::{Exit, Failure, lab, output};
use crate::engine::game::Game;
use crate::front::format::flattened;
use crate::front::paper;
use crate::language::source;
use crate::play::render::report::safe;
use crate::play::session::Session;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A .tat file, or the name of a shipped game (see `tittat list`)
    #[arg(value_hint = clap::ValueHint::FilePath)]
    game: String,
    /// Join a variant and its bases into one file
    #[arg(long)]
    flat: bool,
    /// Write the rules in words, and a board to play on, as a page to print
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    html: Option<PathBuf>,
    #[command(flatten)]
    set: Settings,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let source = source::open(&args.game)?;
    let text = if args.flat { flattened(&source)? } else { source.text.clone() };
    if let Some(path) = &args.html {
        lab::check_page_name(path)?;
        source::write_text(path, &paper::rules(&Session::new(Game::compile(&source, &args.set.settings)?)?))?;
    } else if !args.set.settings.is_empty() {
        return Err(Failure::usage("`--set` changes nothing in the text of a rule file", "it goes with `--html`"));
    }
    if common.json {
        output::print_json(&json!({ "text": text }));
    } else if let Some(path) = args.html.filter(|_| !args.flat) {
        output::println(safe(&format!("Wrote {}.", path.display())));
    } else {
        output::println(safe(&text));
    }
    Ok(Exit::Done)
}
