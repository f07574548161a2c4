//! `tittat lsp`.

use std::io;

use super::args::Common;
use super::{Exit, Failure};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Changes nothing: some editors pass it to every language server
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
    /// Changes nothing: the server ends with its input, which ends with the editor
    #[arg(long = "clientProcessId", hide = true)]
    _client_process: Option<String>,
}

pub(super) fn run(_args: Args, _common: &Common) -> Result<Exit, Failure> {
    let was_shut_down = crate::front::lsp::serve(io::stdin(), io::stdout());
    Ok(if was_shut_down { Exit::Done } else { Exit::Fault })
}
