//! Draws boards and errors.

pub(crate) mod board;
pub(crate) mod report;
