//! Rule files as text: where they come from, and how they are decoded.

#[cfg(feature = "system")]
mod decode;
#[cfg_attr(not(feature = "system"), path = "no_disk.rs")]
mod disk;
mod library;
mod shipped;
mod size;
#[cfg(feature = "system")]
mod write;

pub(crate) use super::wording::is_dash;
#[allow(unused_imports)]
pub(crate) use disk::{read_text, real_path};
pub(crate) use library::{open, open_base, open_file, shipped};
pub(crate) use shipped::SHIPPED;
pub(crate) use size::check_size;
#[cfg(feature = "system")]
pub(crate) use {decode::decode, disk::rule_files, write::write_text};
