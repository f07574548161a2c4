//! `tittat lsp`.

use std::io;

use super::args::Common;
use super::{Exit, Failure};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Changes nothing: some editors pass it to every language server
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
}

pub(super) fn run(_args: Args, _common: &Common) -> Result<Exit, Failure> {
    let was_shut_down = crate::front::lsp::serve(&mut io::stdin().lock(), io::stdout());
    Ok(if was_shut_down { Exit::Done } else { Exit::Fault })
}
