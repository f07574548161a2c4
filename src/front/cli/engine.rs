//! `tittat engine`.

use super::args::{Common, GameArgs};
use super::{Exit, Failure};
use crate::front::ugi;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    // Runners play several games at once, and expect an engine to keep to one thread unless told.
    let options = ugi::Options::new(common.threads.unwrap_or(1), common.seed());
    ugi::serve(args.game.open()?, options, std::io::stdin().lock())?;
    Ok(Exit::Done)
}
