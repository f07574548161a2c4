//! Finds and reads files, and says what is wrong with one that cannot be used.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::decode;
use super::library::has_extension;
use super::size::{LARGEST, too_large};
use crate::language::diagnostic::{Code, Diagnostic};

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

pub(super) fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// Whether there is something to read at a path: a file, or a pipe or device.
pub(super) fn is_readable_thing(path: &Path) -> bool {
    path.exists() && !path.is_dir()
}

/// Whether reading a path would fail for a better reason than that nothing is there.
pub(super) fn is_barred(path: &Path) -> bool {
    path.is_dir() || path.try_exists().is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
}

/// The one name of a file, whatever links lead to it. It need not exist yet.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where the program keeps files of one sort: by an XDG variable, or where the platform has them, or else at home.
pub(crate) fn own_folder(variable: &str, within_home: &str) -> Option<PathBuf> {
    let folder = |variable| std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let at_home = || Some(folder("HOME")?.join(within_home));
    Some(folder(variable).or_else(|| folder("LOCALAPPDATA")).or_else(at_home)?.join("tittat"))
}

/// The rule files in the same folder as a path.
pub(super) fn files_beside(path: &Path) -> Vec<PathBuf> {
    let names = fs::read_dir(folder_of(path)).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut files: Vec<PathBuf> =
        names.filter(|name| has_extension(&name.to_string_lossy())).map(|name| folder.join(name)).collect();
    files.sort();
    files
}

/// The rule files that a path stands for: itself, or those in and below a folder, hidden ones and linked folders
/// aside. A folder that gives none comes with the reason.
pub(crate) fn rule_files(path: &Path) -> Vec<(PathBuf, Option<Diagnostic>)> {
    let mut found = Vec::new();
    if path.is_dir() {
        add_folder(path, &mut found);
    }
    if found.is_empty() {
        let none = || Diagnostic::new(Code::File, format!("the folder `{}` holds no `.tat` files", path.display()));
        found.push((path.to_owned(), path.is_dir().then(none)));
    }
    found
}

fn add_folder(folder: &Path, found: &mut Vec<(PathBuf, Option<Diagnostic>)>) {
    let mut entries = match fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(entries) => entries,
        Err(error) => return found.push((folder.to_owned(), Some(unreadable(folder, &error)))),
    };
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(|entry| entry.file_name());
    for entry in entries {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            add_folder(&entry.path(), found);
        } else if has_extension(&entry.file_name().to_string_lossy()) {
            found.push((entry.path(), None));
        }
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let message = match error.kind() {
        ErrorKind::NotFound => format!("there is no file `{}`", path.display()),
        _ => format!("`{}` cannot be read: {}", path.display(), reason(error)),
    };
    Diagnostic::new(Code::File, message)
}

/// The system's words without its error number.
pub(super) fn reason(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "its folder does not exist".to_owned(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase(),
    }
}
