//! A game between people: reading their moves, keeping the game, and drawing it.

pub(crate) mod notation;
pub(crate) mod record;
pub(crate) mod render;
pub(crate) mod session;
pub(crate) mod telling;
