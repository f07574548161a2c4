//! Rule files as text: where they come from, and how they are decoded.

mod decode;
mod file;
mod library;
mod shipped;

pub(crate) use decode::{decode, is_dash};
pub(crate) use file::{check_size, read_text, write_text};
pub(crate) use library::{open, open_base, open_file, rule_files, shipped};
pub(crate) use shipped::SHIPPED;
