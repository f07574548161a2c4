//! Stands in for `disk` where there is no operating system: no path leads to anything.

use std::path::{Path, PathBuf};

use crate::language::diagnostic::{Code, Diagnostic};

pub(crate) fn read_text(path: &Path) -> Result<String, Box<Diagnostic>> {
    Err(Diagnostic::new(Code::File, format!("`{}` cannot be read: this build has no files", path.display())).into())
}

pub(super) fn is_file(_: &Path) -> bool {
    false
}

pub(super) use {is_file as is_barred, is_file as is_readable_thing};

pub(crate) fn real_path(path: &Path) -> PathBuf {
    path.to_owned()
}

pub(super) fn files_beside(_: &Path) -> Vec<PathBuf> {
    Vec::new()
}
