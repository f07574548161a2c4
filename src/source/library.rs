//! Finds a game by its path or its name.

use std::sync::Arc;

use super::Source;
use crate::diagnostic::{Code, Diagnostic};
pub(crate) use crate::shipped::SHIPPED;

/// Opens the `GAME` of a command: a path, or the name of a shipped game.
pub(crate) fn open(game: &str) -> Result<Arc<Source>, Box<Diagnostic>> {
    match std::fs::read_to_string(game) {
        Ok(text) => Ok(Source::new(game, Some(game.into()), &text)),
        Err(_) => shipped(game),
    }
}

/// Opens the base that `variant` extends. The caller gives an error without a place its place.
pub(crate) fn open_base(name: &str, variant: &Source) -> Result<Arc<Source>, Box<Diagnostic>> {
    let beside = variant.path.as_ref().map(|path| path.with_file_name(format!("{name}.tat")));
    match beside.filter(|path| path.is_file() && Some(path) != variant.path.as_ref()) {
        Some(path) => open(&path.to_string_lossy()),
        None => shipped(name),
    }
}

fn shipped(name: &str) -> Result<Arc<Source>, Box<Diagnostic>> {
    let found = SHIPPED.iter().find(|(shipped, _)| *shipped == name);
    let missing = || Diagnostic::new(Code::UnknownName, format!("there is no game `{name}`")).into();
    found.map(|(_, text)| Source::new(format!("{name}.tat"), None, text)).ok_or_else(missing)
}
