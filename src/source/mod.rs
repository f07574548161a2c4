//! Rule files as text: where they come from, how they are decoded, and places within them.

mod library;
mod place;

pub(crate) use library::{SHIPPED, open, open_base};
pub(crate) use place::{Place, Source, Span};
