//! Finds a game by its path or its name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::SHIPPED;
use super::disk::{self, files_beside, read_text, real_path};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::{Location, Source, Span};
use crate::language::wording::{QUOTES, abridged, is_dash, nearest};

/// The games that have been shipped from the first. No user's `NAME.tat` was ever opened by one of these names.
const RESERVED_NAMES: &str = "tic-tac-toe noughts-and-crosses misere magic-square jam two-part two-part-jumps three-d \
    tit-tat-toe mnk gomoku connect-four connect6 pente qubic torus three-player wild notakto order-and-chaos numerical \
    ultimate vanishing sim hex yavalath achi nine-mens-morris teeko reversi breakthrough draughts amazons";

/// Whether a user's `NAME.tat` wins over a shipped game of that name, as it may be older than the game.
pub(crate) fn yields_to_files(name: &str) -> bool {
    !RESERVED_NAMES.split(' ').any(|reserved| reserved == name)
}

/// Opens the `GAME` of a command: a file, a reserved name, a file without its `.tat`, or a shipped game spelt loosely.
pub(crate) fn open(game: &str) -> Result<Arc<Source>, Box<Diagnostic>> {
    let path = Path::new(game);
    let completed = PathBuf::from(format!("{game}.tat"));
    let is_name = !game.contains(std::path::is_separator) && !has_extension(game);
    let named = |fits: &dyn Fn(&str) -> bool| find_shipped(fits).filter(|_| is_name);
    if disk::is_readable_thing(path) {
        open_file(path)
    } else if let Some(source) = named(&|name| name == game && !yields_to_files(name)) {
        Ok(source)
    } else if disk::is_file(&completed) {
        open_file(&completed)
    } else if let Some(source) = named(&|name| loosely(name) == loosely(game)) {
        Ok(source)
    } else if disk::is_barred(path) {
        open_file(path)
    } else {
        Err(not_found(game, is_name).into())
    }
}

/// Opens a rule file by its path alone.
pub(crate) fn open_file(path: &Path) -> Result<Arc<Source>, Box<Diagnostic>> {
    Ok(Source::new(path.to_string_lossy(), Some(path.to_owned()), &read_text(path)?))
}

/// Opens the base that `variant` extends. The caller gives an error without a place its place.
pub(crate) fn open_base(written: &str, variant: &Arc<Source>) -> Result<Arc<Source>, Box<Diagnostic>> {
    let name = written.replace(is_dash, "-");
    let beside = |name: &str| variant.path.as_ref().map(|own| own.with_file_name(format!("{name}.tat")));
    let open = |path: PathBuf| {
        let file = match variant.unsaved.iter().find(|unsaved| is_at(unsaved, &path)) {
            Some(unsaved) => Ok(Source::new(path.to_string_lossy(), Some(path.clone()), &unsaved.text)),
            None => disk::is_file(&path).then(|| open_file(&path))?,
        };
        Some(file.map(|file| file.among(&variant.unsaved)))
    };
    let files = [written, &name].into_iter().filter(|name| !is_path(name)).filter_map(beside);
    let file = files.filter(|path| !is_at(variant, path)).find_map(open);
    file.unwrap_or_else(|| shipped(&name).ok_or_else(|| no_base(written, variant).into()))
}

/// Every name that `variant` could extend: the files beside it, and then the shipped games.
pub(crate) fn base_names(variant: &Source) -> Vec<String> {
    let mut names: Vec<String> = others_beside(variant).iter().map(|path| stem(path)).collect();
    let shipped: Vec<_> = SHIPPED.iter().filter(|(name, _)| names.iter().all(|own| own != name)).collect();
    names.extend(shipped.into_iter().map(|(name, _)| (*name).to_owned()));
    names
}

fn others_beside(variant: &Source) -> Vec<PathBuf> {
    let files = variant.path.as_deref().map(files_beside).unwrap_or_default();
    files.into_iter().filter(|path| !is_at(variant, path)).collect()
}

fn no_base(name: &str, variant: &Arc<Source>) -> Diagnostic {
    let message = if is_path(name) || has_extension(name) {
        format!("`extends` takes the name of a game, and `{}` is that of a file", abridged(name))
    } else {
        format!("there is no game `{}` to extend", abridged(name))
    };
    let error = Diagnostic::new(Code::UnknownName, message);
    let others = others_beside(variant);
    let meant = match likeliest(name, &others) {
        Some(Likely::File(path)) => stem(path),
        Some(Likely::Shipped(name)) => name.to_owned(),
        None => {
            return error.help(
                "a base is another `.tat` file in the same folder, or one of the games that `tittat list` shows",
            );
        }
    };
    let follows_extends = |&start: &usize| {
        let before = variant.text[..start].trim_end_matches(QUOTES).trim_end().as_bytes();
        before.last_chunk().is_some_and(|word: &[u8; 7]| word.eq_ignore_ascii_case(b"extends"))
    };
    let start = variant.text.match_indices(name).map(|(start, _)| start).find(follows_extends);
    let fix = start.map(|start| (Location::new(variant, Span { start, end: start + name.len() }), meant.clone()));
    Diagnostic { fix, ..error.help(format!("did you mean `{meant}`?")) }
}

fn is_path(name: &str) -> bool {
    name.contains(['/', '\\', ':'])
}

/// The shipped game of exactly this name, whatever files there are.
pub(crate) fn shipped(name: &str) -> Option<Arc<Source>> {
    find_shipped(&|shipped| shipped == name)
}

fn find_shipped(fits: &dyn Fn(&str) -> bool) -> Option<Arc<Source>> {
    SHIPPED.iter().find(|(name, _)| fits(name)).map(|(name, text)| Source::new(format!("{name}.tat"), None, text))
}

fn not_found(game: &str, is_name: bool) -> Diagnostic {
    let shown = if game.len() > 300 { abridged(game) } else { game.to_owned() };
    let message = format!("there is no {} `{shown}`", if is_name { "game or file" } else { "file" });
    let help = match likeliest(game, &files_beside(Path::new(game))) {
        Some(Likely::File(path)) => format!("did you mean `{}`?", path.display()),
        Some(Likely::Shipped(name)) => format!("did you mean `{name}`?"),
        None => "give the path of a `.tat` file, or one of the names that `tittat list` shows".to_owned(),
    };
    Diagnostic::new(Code::File, message).help(help)
}

enum Likely<'a> {
    File(&'a Path),
    Shipped(&'static str),
}

/// The game whose name is nearest to what was asked for, or else holds it.
fn likeliest<'a>(asked: &str, files: &'a [PathBuf]) -> Option<Likely<'a>> {
    let last = asked.rsplit(['/', '\\']).next().unwrap_or_default();
    let asked = loosely(if has_extension(last) { &last[..last.len() - ".tat".len()] } else { last });
    let names: Vec<String> =
        files.iter().map(|path| loosely(&stem(path))).chain(SHIPPED.iter().map(|(name, _)| loosely(name))).collect();
    let index = match nearest(&asked, names.iter().map(String::as_str)) {
        Some(near) => names.iter().position(|name| name == near),
        None => names.iter().position(|name| asked.len() >= 4 && name.contains(&asked)),
    }?;
    Some(files.get(index).map_or_else(|| Likely::Shipped(SHIPPED[index - files.len()].0), |path| Likely::File(path)))
}

/// A name without its letter case, punctuation and commonest accents.
fn loosely(name: &str) -> String {
    let plain = |letter| if "èéêë".contains(letter) { 'e' } else { letter };
    name.to_lowercase().chars().filter(|character| character.is_alphanumeric()).map(plain).collect()
}

pub(super) fn has_extension(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".tat")
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_at(source: &Source, path: &Path) -> bool {
    source.path.as_ref().is_some_and(|own| real_path(own) == real_path(path))
}
