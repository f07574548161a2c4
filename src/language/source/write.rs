//! Writes files whole or not at all. Every file that the program writes goes through here.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::disk::{folder_of, reason};
use crate::language::diagnostic::{Code, Diagnostic};

/// Writes a file, or leaves it as it was. One that exists keeps its owner, its permissions and every link to it.
pub(crate) fn write_text(path: &Path, text: &str) -> Result<(), Box<Diagnostic>> {
    write_bytes(path, text.as_bytes())
}

/// As [`write_text`].
pub(crate) fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), Box<Diagnostic>> {
    let written = match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => fs::write(path, bytes),
        Ok(old) if old.permissions().readonly() => Err(ErrorKind::PermissionDenied.into()),
        Ok(old) => replace(&behind_links(path), &old, bytes),
        Err(error) if error.kind() == ErrorKind::NotFound => create(&behind_links(path), bytes),
        Err(error) => Err(error),
    };
    written.map_err(|error| unwritable(path, &error))
}

/// Writes a file where there is none yet.
pub(crate) fn write_new(path: &Path, text: &str) -> Result<(), Box<Diagnostic>> {
    let written = match fs::symlink_metadata(path) {
        Ok(_) => Err(ErrorKind::AlreadyExists.into()),
        Err(_) => create(path, text.as_bytes()),
    };
    written.map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Box<Diagnostic> {
    let name = path.display();
    Box::new(match error.kind() {
        ErrorKind::AlreadyExists => {
            Diagnostic::new(Code::File, format!("`{name}` already exists")).help("choose another name")
        }
        _ => Diagnostic::new(Code::File, format!("`{name}` cannot be written: {}", reason(error))),
    })
}

/// Where symbolic links lead, even if nothing is there yet.
fn behind_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 64;
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = draft_beside(path)?;
    fill(draft.as_file(), bytes)?;
    draft.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

/// Renames a finished draft over the file, which not even a crash can leave half done. That cannot serve where the
/// file has a second name, where its folder takes no new file, or where the draft cannot be given to its owner.
fn replace(path: &Path, old: &Metadata, bytes: &[u8]) -> io::Result<()> {
    let file = File::options().read(true).write(true).open(path)?;
    let Some(draft) = draft_beside(path).ok().filter(|draft| takes_the_place_of(old, draft.as_file())) else {
        return overwrite(&file, bytes);
    };
    fill(draft.as_file(), bytes)?;
    draft.persist(path).map(drop).or_else(|_| overwrite(&file, bytes))
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder_of(path), |draft| File::create_new(draft))
}

fn fill(mut draft: &File, bytes: &[u8]) -> io::Result<()> {
    draft.write_all(bytes)?;
    draft.sync_all()
}

/// Gives a draft the owner and permissions of the old file, and says whether nothing else would tell them apart.
fn takes_the_place_of(old: &Metadata, draft: &File) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if old.nlink() > 1 || fchown(draft, Some(old.uid()), Some(old.gid())).is_err() {
            return false;
        }
    }
    draft.set_permissions(old.permissions()).is_ok()
}

/// Writes in place, and puts the old bytes back if that fails.
fn overwrite(file: &File, bytes: &[u8]) -> io::Result<()> {
    let old = contents(file)?;
    // The end goes first, so that a lack of room shows before anything is lost.
    let (start, end) = bytes.split_at(old.len().min(bytes.len().saturating_sub(1)));
    let write = || {
        write_at(file, start.len(), end)?;
        write_at(file, 0, start)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()
    };
    write().map_err(|error| {
        // These may fail where the new bytes did, and then have nothing to mend. What the file holds is what counts.
        let _ = (file.set_len(old.len() as u64), write_at(file, 0, &old), file.sync_all());
        if contents(file).is_ok_and(|now| now == old) {
            error
        } else {
            io::Error::other(format!("{}, and its old text could not be put back", reason(&error)))
        }
    })
}

fn contents(mut file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn write_at(mut file: &File, offset: usize, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset as u64))?;
    file.write_all(bytes)
}
