//! Reads and writes text files, and says what is wrong with one that cannot be used.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::sync::Arc;

use super::decode;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::{Location, Source, Span};

/// The most text that a file may hold, in bytes of UTF-8.
const LARGEST: usize = 1 << 20;

/// Reads a text file in any common encoding. An error names the file, and has no place in it.
pub(crate) fn read_text(path: &Path) -> Result<String, Box<Diagnostic>> {
    let name = path.display();
    let refuse = |code, message: String, help: &str| Err(Diagnostic::new(code, message).help(help).into());
    if path.is_dir() {
        return refuse(Code::File, format!("`{name}` is a folder, not a file"), "name one of the files in it");
    }
    // Wider encodings take up to four bytes a character. The bound also ends the reading of an endless device.
    let most = 4 * LARGEST + 4;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most as u64 + 4).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    if bytes.len() > most {
        return Err(too_large(&name.to_string()).into());
    }
    let foreign = [b"{\\rtf".as_slice(), b"%PDF-"].iter().any(|mark| bytes.starts_with(mark));
    match decode(&bytes).filter(|_| !foreign) {
        None => refuse(
            Code::Encoding,
            format!("`{name}` is not a text file"),
            "save it from your editor as plain text, best in UTF-8",
        ),
        Some(text) if text.len() > LARGEST => Err(too_large(&name.to_string()).into()),
        Some(text) if text.trim().is_empty() => {
            refuse(Code::Missing, format!("`{name}` is empty"), "if it is open in an editor, save it there")
        }
        Some(text) => Ok(text),
    }
}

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
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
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

/// Holds a text that did not come from a file to the same limit.
pub(crate) fn check_size(source: &Arc<Source>) -> Result<(), Box<Diagnostic>> {
    if source.text.len() <= LARGEST {
        Ok(())
    } else {
        Err(too_large(&source.name).at(Location::new(source, Span::default())).into())
    }
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let message = match error.kind() {
        ErrorKind::NotFound => format!("there is no file `{}`", path.display()),
        _ => format!("`{}` cannot be read: {}", path.display(), reason(error)),
    };
    Diagnostic::new(Code::File, message)
}

fn too_large(name: &str) -> Diagnostic {
    Diagnostic::new(Code::Limit, format!("`{name}` is too large: the limit is 1 MB a file"))
}

/// The system's words without its error number.
fn reason(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "its folder does not exist".to_owned(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase(),
    }
}
