//! Playing at a prompt.

mod analyse;
mod review;
pub(crate) mod terminal;
