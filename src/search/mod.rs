//! Searches of a game's moves. None of them knows any game.

mod budget;
pub(crate) mod perft;
pub(crate) mod player;
pub(crate) mod playouts;
pub(crate) mod solver;
pub(crate) mod symmetry;

pub(crate) use budget::{Budget, Faulted, Root};
