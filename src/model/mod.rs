//! What a rule file means: typed rules, positions, and the plain way to play them.

pub(crate) mod bits;
pub(crate) mod board;
pub(crate) mod drawing;
pub(crate) mod facts;
pub(crate) mod plain;
pub(crate) mod position;
pub(crate) mod resolve;
pub(crate) mod rng;
pub(crate) mod typed;
