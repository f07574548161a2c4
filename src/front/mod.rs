//! The ways in: the command line, the prompt, editors, the engine protocol and the page.

#[cfg(feature = "system")]
pub(crate) mod cli;
pub(crate) mod editing;
pub(crate) mod format;
pub(crate) mod glossary;
#[cfg(feature = "system")]
pub(crate) mod lsp;
pub(crate) mod paper;
#[cfg(feature = "system")]
pub(crate) mod repl;
#[cfg(feature = "system")]
pub(crate) mod terminal;
#[cfg(feature = "system")]
pub(crate) mod ugi;
pub(crate) mod web;
