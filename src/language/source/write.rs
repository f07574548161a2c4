//! Writes files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::disk::{folder_of, reason};
use crate::language::diagnostic::{Code, Diagnostic};

/// Writes a file whole or not at all. One that exists keeps its permissions, and a link stays a link.
pub(crate) fn write_text(path: &Path, text: &str) -> Result<(), Box<Diagnostic>> {
    let write = || -> io::Result<()> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(&target).ok();
        match &existing {
            Some(existing) if existing.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Some(existing) if !existing.is_file() => return fs::write(&target, text),
            Some(existing) if existing.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
            _ => {}
        }
        let folder = folder_of(&target);
        let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| {
        Diagnostic::new(Code::File, format!("`{}` cannot be written: {}", path.display(), reason(&error))).into()
    })
}
