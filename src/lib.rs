//! A small language for board games.

// The floors, from the ground up. Each uses only those before it: see `docs/architecture.md`.
mod language;

mod model;

mod engine;

mod search;

mod play;

mod analysis;

mod front;

mod api;
#[cfg(test)]
mod testing;

pub use api::*;
