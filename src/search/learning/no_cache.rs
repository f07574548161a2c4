//! Stands in for `cache` where there are no files: nothing is kept.

use std::path::PathBuf;

use crate::language::diagnostic::{Code, Diagnostic};

pub(super) type Stamp = ();

pub(super) fn stamp(_: u64) -> Option<Stamp> {
    None
}

pub(super) fn read(_: u64) -> Option<Vec<u8>> {
    None
}

pub(super) fn write(_: u64, _: &[u8]) -> Result<PathBuf, Box<Diagnostic>> {
    Err(Diagnostic::new(Code::File, "this build has no files").into())
}

pub(super) fn remove(_: u64) -> Result<Option<PathBuf>, Box<Diagnostic>> {
    Ok(None)
}
