//! `tittat new`: writes a rule file to start from.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::Common;
use super::{Exit, Failure, output};
use crate::engine::game::Game;
use crate::front::editing::starter;
use crate::language::source;
use crate::play::render::report::safe;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tittat new mine
  tittat new mine --from connect-four")]
pub(super) struct Args {
    /// The file to write, with or without its .tat
    name: PathBuf,
    /// Start from a copy of this game's rules
    #[arg(long, value_name = "GAME", value_hint = clap::ValueHint::FilePath)]
    from: Option<String>,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let path = file_for(&args.name)?;
    let original = args.from.as_ref().map(|game| Game::open(game, &[])).transpose()?;
    source::write_new(&path, &starter(&path.file_stem().unwrap_or_default().to_string_lossy(), original.as_ref()))?;
    let shown = path.to_string_lossy();
    if common.json {
        output::print_json(&json!({ "path": shown }));
        return Ok(Exit::Done);
    }
    let typed = if shown.contains(' ') { format!("\"{shown}\"") } else { shown.to_string() };
    output::println(safe(&format!("Wrote {shown}. Edit it, and then:\n  tittat check {typed}\n  tittat play {typed}")));
    let base = original.as_ref().and_then(|original| original.program.files.get(1)?.0.path.as_ref());
    if let Some(base) = base.filter(|base| !path.with_file_name(base.file_name().unwrap_or_default()).exists()) {
        output::println(safe(&format!("It extends {}: put a copy of that beside it.", base.display())));
    }
    Ok(Exit::Done)
}

fn file_for(name: &Path) -> Result<PathBuf, Failure> {
    let typed = name.to_string_lossy();
    if name.file_name().is_none_or(|last| last == ".tat") || typed.ends_with(std::path::is_separator) {
        return Err(Failure::usage(format!("`{typed}` is not a name for a game"), "try `tittat new mine`"));
    }
    let has_ending = name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tat"));
    Ok(if has_ending { name.to_owned() } else { name.with_added_extension("tat") })
}
