//! Saved games on disk, and how one names its rule file so that it is found again after either has been moved.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{is_saved_game, load_with, text};
use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source;
use crate::language::text::Source;
use crate::language::wording::{QUOTES, abridged};
use crate::model::resolve::Setting;
use crate::play::session::{Seating, Session};

/// The `path` of a shipped game whose name could also be that of a user's file.
const BUILT_IN: &str = "(built in)";

/// Starts the game of a rule file, or takes up a saved game.
pub(crate) fn open(source: &Arc<Source>, settings: &[Setting]) -> Result<(Session, Seating), Vec<Diagnostic>> {
    if is_saved_game(source) {
        return load(source, settings);
    }
    let session = Session::new(Game::compile(source, settings)?).map_err(|error| vec![*error])?;
    Ok((session, Seating::default()))
}

/// Writes the whole file or nothing, and over no file but an older saved game.
pub(crate) fn save(session: &Session, seating: &Seating, path: &Path) -> Result<(), Box<Diagnostic>> {
    let holds_text = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if holds_text && !source::open_file(path).is_ok_and(|old| is_saved_game(&old)) {
        let message = format!("`{}` is not a saved game, so it was left as it is", path.display());
        return Err(Diagnostic::new(Code::File, message).help("save under another name").into());
    }
    source::write_text(path, &text(session, seating, references(session.game().source(), path)))
}

/// Plays through a saved game. `settings` override its own.
pub(crate) fn load(saved: &Arc<Source>, settings: &[Setting]) -> Result<(Session, Seating), Vec<Diagnostic>> {
    load_with(saved, settings, |game, full_path| find(saved, game, full_path))
}

/// The `game` and `path` fields: the way from the saved game to the rule file, and the file's full path.
/// A shipped game has only its name.
pub(super) fn references(rule_file: &Source, saved: &Path) -> (String, String) {
    let Some(path) = &rule_file.path else {
        let name = rule_file.name.trim_end_matches(".tat");
        return (name.to_owned(), if source::yields_to_files(name) { BUILT_IN } else { "" }.to_owned());
    };
    // The file itself may be a link, beside which its bases are looked for.
    let full = real_folder(path).join(path.file_name().unwrap_or_default());
    let way = way_between(&real_folder(saved), &full).unwrap_or_else(|| full.clone());
    let written =
        |path: &Path| path.to_string_lossy().replace(char::is_control, "?").replace(std::path::MAIN_SEPARATOR, "/");
    let way = written(&way);
    (if is_path(&way) { way } else { format!("./{way}") }, written(&full))
}

fn find(saved: &Source, game: &str, full_path: Option<&str>) -> Result<Arc<Source>, Box<Diagnostic>> {
    let game = unquoted(game);
    let folder = saved.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    if !is_path(game) {
        let beside = folder.join(format!("{game}.tat"));
        let otherwise = || if beside.is_file() { source::open_file(&beside) } else { source::open(game) };
        let is_shipped = !source::yields_to_files(game) || full_path == Some(BUILT_IN);
        return source::shipped(game).filter(|_| is_shipped).map_or_else(otherwise, Ok);
    }
    let portable = game.replace('\\', "/");
    let name = Path::new(&portable).file_name().unwrap_or_default();
    let full_path = full_path.map(|path| PathBuf::from(unquoted(path)));
    let places =
        [Some(folder.join(game)), Some(folder.join(&portable)), full_path, Some(folder.join(name)), Some(name.into())];
    match places.into_iter().flatten().find(|path| path.is_file()) {
        Some(path) => source::open_file(&path),
        None => {
            let message = format!("cannot find the rule file `{}`", abridged(game));
            Err(Diagnostic::new(Code::File, message).help("put it beside the saved game, or correct this line").into())
        }
    }
}

fn unquoted(value: &str) -> &str {
    value.trim_matches(QUOTES)
}

fn is_path(game: &str) -> bool {
    game.contains(['/', '\\']) || game.to_lowercase().ends_with(".tat")
}

/// The folder that a file is in, with no links on the way to it.
fn real_folder(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let folder = file.parent().unwrap_or(&file);
    folder.canonicalize().unwrap_or_else(|_| folder.to_owned())
}

/// `None` if they are on different drives.
fn way_between(folder: &Path, file: &Path) -> Option<PathBuf> {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    (shared > 0).then(|| up.chain(file.components().skip(shared)).collect())
}
