//! `tittat engine`.

use super::args::{Common, GameArgs, Learnt};
use super::{Exit, Failure};
use crate::front::ugi;
use crate::play::session::Seating;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    learnt: Learnt,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    // Runners play several games at once, and expect an engine to keep to one thread unless told.
    let game = args.game.open()?;
    let recall = args.learnt.by_seat(&Seating::default(), &game.rules)?;
    let options = ugi::Options::new(common.threads.unwrap_or(1), common.seed(), recall);
    ugi::serve(game, options, std::io::stdin().lock())?;
    Ok(Exit::Done)
}
