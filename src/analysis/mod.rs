//! Questions about a game as a whole.

pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod matches;
mod repeats;
#[cfg(test)]
mod samples;
