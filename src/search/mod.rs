//! Searches of a game's moves. None of them knows any game.

mod budget;
pub(crate) mod graph;
pub(crate) mod learning;
mod pages;
pub(crate) mod perft;
pub(crate) mod player;
pub(crate) mod playouts;
mod root;
pub(crate) mod solver;
pub(crate) mod symmetry;
pub(crate) mod threads;

pub(crate) use budget::{Budget, Meter, Progress, Shortfall, WORK_PER_NODE};
pub(crate) use root::{Faulted, Root, move_hash};
