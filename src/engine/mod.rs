//! The fast way to play: typed rules are lowered to a plan, which the interpreter runs.

pub(crate) mod game;
mod interpreter;
mod lower;
mod plan;
