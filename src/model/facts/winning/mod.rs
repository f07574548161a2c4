//! Which sets of cells win: read exactly, for proofs, and loosely, to guide play and drawings.

#![allow(clippy::wildcard_enum_match_arm, reason = "these know a few shapes of term, and decline all others")]

mod chains;
mod goals;
mod lines;

pub(crate) use chains::{Chain, chains};
pub(crate) use goals::Goals;
pub(crate) use lines::{holding, lines, player};
