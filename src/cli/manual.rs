//! `tittat completions` and `tittat man`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, Failure, output};

#[derive(clap::Args)]
pub(super) struct CompletionArgs {
    shell: Shell,
}

#[derive(clap::Args)]
pub(super) struct ManArgs {}

pub(super) fn completions(_args: CompletionArgs) -> Result<Exit, Failure> {
    todo!()
}

pub(super) fn man(_args: ManArgs) -> Result<Exit, Failure> {
    todo!()
}
