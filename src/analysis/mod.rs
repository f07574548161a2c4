//! Questions about a game as a whole.

pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod lab;
pub(crate) mod matches;
pub(crate) mod puzzles;
mod repeats;
pub(crate) mod report;
#[cfg(test)]
mod samples;
pub(crate) mod sweep;
