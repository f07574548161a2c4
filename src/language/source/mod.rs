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

#[allow(unused_imports)]
pub(crate) use disk::{read_text, real_path};
pub(crate) use library::{base_names, open, open_base, open_file, shipped, yields_to_files};
pub(crate) use shipped::{FAMILIES, GameFamily, SHIPPED};
pub(crate) use size::check_size;
#[cfg(feature = "system")]
pub(crate) use {
    decode::decode,
    disk::{own_folder, rule_files},
    write::{write_bytes, write_new, write_text},
};
