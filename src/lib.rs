//! A small language for board games.

mod analysis;
mod api;
mod bits;
mod board;
mod cli;
mod diagnostic;
mod engine;
mod format;
mod game;
mod lower;
mod lsp;
mod notation;
mod plain;
mod position;
#[cfg(test)]
mod random_rules;
mod render;
mod repl;
mod resolve;
mod rng;
mod search;
mod session;
mod shipped;
mod source;
mod syntax;
mod typed;
mod ugi;

pub use api::*;

/// Runs one level of a recursion whose depth a rule file decides, on more stack if need be.
fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 * 1024, 2 * 1024 * 1024, level)
}
