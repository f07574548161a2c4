//! A small language for board games.

// Much of the lower floors is there for the front or for machine code alone. The full build finds what nothing uses.
#![cfg_attr(not(all(feature = "system", target_arch = "x86_64")), allow(dead_code, unused_imports))]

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
