//! The folder in which what is learnt is kept: a file for each meaning of the rules. Any of them may go at any time.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use web_time::SystemTime;

use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source;

/// Past this size in all, the files that were written longest ago are removed.
const MOST_BYTES: u64 = 256 << 20;
const EXTENSION: &str = "learnt";

/// Changes whenever the file does.
pub(super) type Stamp = (u64, SystemTime);

fn path(meaning: u64) -> Option<PathBuf> {
    Some(source::own_folder("XDG_CACHE_HOME", ".cache")?.join(format!("{meaning:016x}.{EXTENSION}")))
}

fn stamp_of(path: &Path) -> Option<Stamp> {
    let file = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((file.len(), file.modified().ok()?))
}

pub(super) fn stamp(meaning: u64) -> Option<Stamp> {
    stamp_of(&path(meaning)?)
}

pub(super) fn read(meaning: u64) -> Option<Vec<u8>> {
    stamp(meaning).filter(|(size, _)| *size <= MOST_BYTES)?;
    fs::read(path(meaning)?).ok()
}

pub(super) fn write(meaning: u64, bytes: &[u8]) -> Result<PathBuf, Box<Diagnostic>> {
    let path = path(meaning).ok_or_else(|| Diagnostic::new(Code::File, "there is no cache folder"))?;
    if let Some(folder) = path.parent() {
        // If this fails, so does the writing, which says why.
        let _ = fs::create_dir_all(folder);
        make_room(folder, &path, MOST_BYTES.saturating_sub(bytes.len() as u64));
    }
    source::write_bytes(&path, bytes).map(|()| path)
}

/// Gives the file that it removed, if there was one.
pub(super) fn remove(meaning: u64) -> Result<Option<PathBuf>, Box<Diagnostic>> {
    let Some(path) = path(meaning).filter(|path| stamp_of(path).is_some()) else { return Ok(None) };
    match fs::remove_file(&path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(Diagnostic::new(Code::File, format!("`{}` cannot be removed: {error}", path.display())).into())
        }
        _ => Ok(Some(path)),
    }
}

/// Removes the oldest files but `spared`, until the rest take no more than so many bytes.
fn make_room(folder: &Path, spared: &Path, mut room: u64) {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let ours = paths.filter(|path| path != spared && path.extension().is_some_and(|it| it == EXTENSION));
    let mut files: Vec<_> = ours.filter_map(|path| Some((stamp_of(&path)?, path))).collect();
    files.sort_by_key(|((_, written), _)| std::cmp::Reverse(*written));
    for ((size, _), path) in files {
        if size > room {
            let _ = fs::remove_file(path);
        }
        room = room.saturating_sub(size);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_oldest_files_make_room_and_nobody_elses_do() {
        let folder = tempfile::tempdir().unwrap();
        let names = ["spared.learnt", "notes.txt", "old.learnt", "newer.learnt", "newest.learnt"];
        for (age, name) in names.iter().rev().enumerate() {
            let file = fs::File::create(folder.path().join(name)).unwrap();
            file.set_len(100).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(60 * age as u64)).unwrap();
        }
        make_room(folder.path(), &folder.path().join(names[0]), 250);
        assert_eq!(names.map(|name| folder.path().join(name).exists()), [true, true, false, true, true]);
    }
}
