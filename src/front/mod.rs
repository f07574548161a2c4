//! The ways in: the command line, the prompt, editors and the engine protocol.

pub(crate) mod cli;
pub(crate) mod format;
pub(crate) mod lsp;
pub(crate) mod repl;
pub(crate) mod terminal;
pub(crate) mod ugi;
