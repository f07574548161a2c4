//! A small language for board games.

// Much of the lower floors is there for the front alone. The full build finds what nothing uses.
#![cfg_attr(not(feature = "system"), allow(dead_code, unused_imports))]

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
