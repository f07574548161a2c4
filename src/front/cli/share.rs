//! `tittat share`: writes the page as one file.

use std::path::PathBuf;

use serde_json::json;

use super::args::Common;
use super::web::Opening;
use super::{Exit, Failure, output};
use crate::front::format::flattened;
use crate::front::web::document::{Boot, document};
use crate::front::web::module;
use crate::language::source;
use crate::play::render::report::safe;

#[derive(clap::Args)]
#[command(
    allow_missing_positional = true,
    after_help = "\
The file opens in a browser, with no server and no network. With no GAME it is a playground of all the shipped games.
It needs Rust's target for WebAssembly: rustup target add wasm32-unknown-unknown

Examples:
  tittat share mine.tat mine.html
  tittat share index.html"
)]
pub(super) struct Args {
    /// A .tat file, a saved game or the name of a shipped game
    #[arg(value_hint = clap::ValueHint::FilePath)]
    game: Option<String>,
    /// The page to write, whose name ends in .html
    #[arg(value_hint = clap::ValueHint::FilePath)]
    file: PathBuf,
    #[command(flatten)]
    opening: Opening,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    // Otherwise `tittat share mine.tat` would write the playground over the rules.
    if !args.file.extension().is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm")) {
        let message = format!("`{}` is no name for a page: it must end in `.html`", args.file.display());
        return Err(Failure::usage(message, "give the game and then the page: `tittat share hex hex.html`"));
    }
    let mut boot = Boot { seed: common.seed, ..Boot::default() };
    if let Some(game) = &args.game {
        let (mut table, session) = args.opening.table(&source::open(game)?)?;
        let files = &session.game().program.files;
        if files[1..].iter().any(|(base, _)| base.path.is_some()) {
            table.rules.text = flattened(&files[0].0)?;
        }
        table.rules.is_file = false;
        (boot.identity, boot.game) = (json!(table).to_string(), Some((table, session.rules().title.clone())));
    }
    boot.module = Some(module::build(|note| output::eprintln(note))?);
    let html = document(&boot).html;
    source::write_text(&args.file, &html)?;
    if common.json {
        output::print_json(&json!({ "path": args.file.to_string_lossy() }));
    } else {
        let (path, megabytes) = (args.file.display(), html.len() as f64 / 1e6);
        output::println(safe(&format!(
            "Wrote {path} ({megabytes:.1} MB). It opens in a browser, with nothing installed."
        )));
    }
    Ok(Exit::Done)
}
