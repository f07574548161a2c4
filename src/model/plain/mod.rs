//! Runs the typed rules just as the language describes them, with no thought of speed.
//!
//! It works out constants and questions about a position, and is what the engine is tested against.

mod candidates;
mod effects;
mod evaluate;
mod lookahead;
mod offers;
mod referee;
mod regions;
mod setup;

pub(crate) use candidates::candidates;
pub(crate) use effects::sayings;
pub(crate) use evaluate::{Context, Evaluator, values_between, values_in};
pub(crate) use lookahead::breach;
pub(crate) use referee::{Referee, arrive};
pub(crate) use setup::{empty_board, set_first_values, set_up};
