//! Positions, moves and results: what every way of running the rules has in common.

mod fault;
mod history;
mod layout;
mod machine;
mod moves;
mod piles;

pub(crate) use fault::{Cause, Fault, Site};
pub(crate) use history::{History, HistoryFields};
pub(crate) use layout::{Layout, Outcome, Piece, Position, Status};
pub(crate) use machine::{Duplicates, Machine};
pub(crate) use moves::{Choice, Move, Verb};
pub(crate) use piles::{Pile, Piles};
