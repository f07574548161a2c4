//! `tittat check`.

use super::args::{Common, GameArgs, PositionArgs};
use super::{Exit, Failure, output};

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, _common: &Common) -> Result<Exit, Failure> {
    todo!()
}
