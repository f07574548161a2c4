//! Runs the typed rules just as the language describes them, with no thought of speed.
//!
//! It works out constants and questions about a position, and is what the engine is tested against.

mod effects;
mod evaluate;
mod offers;
mod referee;
mod regions;

pub(crate) use evaluate::{Context, Evaluator};
pub(crate) use referee::{Referee, set_up};
