//! Rule files as text: where they come from, how they are decoded, and places within them.

mod decode;
mod file;
mod library;
mod place;

pub(crate) use decode::{decode, is_dash};
pub(crate) use file::{check_size, read_text, write_text};
pub(crate) use library::{SHIPPED, open, open_base, open_file, rule_files, shipped};
pub(crate) use place::{Place, Source, Span};
