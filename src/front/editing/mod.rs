//! What any editor needs to know of a rule file, sound or not. Places are spans of bytes.

mod colours;
mod completion;
mod explanation;
mod names;
mod starter;

pub(crate) use colours::{Colour, Coloured, colours};
pub(crate) use completion::{Offer, OfferKind, completions};
pub(crate) use explanation::{fenced, pointed_at};
pub(crate) use names::Names;
pub(crate) use starter::starter;
