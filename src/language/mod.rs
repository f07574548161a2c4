//! From the text of a rule file to its tree, and the errors that every floor reports.

pub(crate) mod diagnostic;
pub(crate) mod source;
mod stack;
pub(crate) mod syntax;
pub(crate) mod text;
pub(crate) mod wording;

pub(crate) use stack::deep;
