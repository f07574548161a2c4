//! `tittat rules`: prints a rule file.

use serde_json::json;

use super::args::Common;
use super::{Exit, Failure, output};
use crate::front::format::flattened;
use crate::language::source;
use crate::play::render::report::safe;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A .tat file, or the name of a shipped game (see `tittat list`)
    #[arg(value_hint = clap::ValueHint::FilePath)]
    game: String,
    /// Join a variant and its bases into one file
    #[arg(long)]
    flat: bool,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let source = source::open(&args.game)?;
    let text = if args.flat { flattened(&source)? } else { source.text.clone() };
    if common.json {
        output::print_json(&json!({ "text": text }));
    } else {
        output::println(safe(&text));
    }
    Ok(Exit::Done)
}
