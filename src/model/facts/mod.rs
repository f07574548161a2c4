//! What is known about rules without playing them. Every analysis takes its facts from here.
//!
//! Each match names every case, so a new operation, effect or action does not compile until it has its answers.

#![deny(clippy::wildcard_enum_match_arm)]

mod anonymity;
mod parts;
pub(crate) mod ranges;
mod reads;
pub(crate) mod repetition;
pub(crate) mod winning;
mod writes;

pub(crate) use reads::Uses;
pub(crate) use writes::Writes;
