//! The fast way to play: typed rules are lowered to a plan, which the interpreter runs, or its machine code.

pub(crate) mod game;
mod interpreter;
mod lower;
#[cfg(all(feature = "system", target_arch = "x86_64"))]
mod native;
mod plan;
