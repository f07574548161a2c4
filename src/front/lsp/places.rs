//! Between our places, which count bytes, and the editor's, which count lines and UTF-16 units.

use std::path::PathBuf;
use std::sync::Arc;

use gen_lsp_types::{Position, Range, Uri};

use super::uris;
use crate::language::source;
use crate::language::text::{Location, Source, Span};

/// A document's text, with its lines and columns just as the editor counts them.
pub(super) fn source(uri: &Uri, text: &str) -> Arc<Source> {
    let path = uris::path(uri);
    let name =
        path.as_ref().and_then(|path| path.file_name()).map_or(uri.0.as_str().into(), |name| name.to_string_lossy());
    let text = text.strip_prefix('\u{feff}').map_or_else(|| text.to_owned(), |rest| format!(" {rest}"));
    Source::new(name.into_owned(), path, &text.replace("\r\n", "\n").replace('\r', "\n"))
}

pub(super) fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

fn position(source: &Source, offset: usize) -> Position {
    let line = source.line_of(offset);
    Position { line: line as u32, character: units(&source.text[source.line(line).start..offset]) }
}

pub(super) fn range(source: &Source, span: Span) -> Range {
    Range { start: position(source, span.start), end: position(source, span.end) }
}

/// A position past the end of its line is that end.
pub(super) fn offset(source: &Source, position: Position) -> usize {
    let line = source.line(position.line as usize);
    let mut passed = 0;
    let reached = source.text[line.start..line.end].char_indices().find(|(_, character)| {
        passed += character.len_utf16();
        passed > position.character as usize
    });
    reached.map_or(line.end, |(at, _)| line.start + at)
}

pub(super) fn span(source: &Source, range: Range) -> Span {
    let start = offset(source, range.start);
    Span { start, end: offset(source, range.end).max(start) }
}

/// Where the editor finds a place: in the document at `uri`, whose text is `own`, or in one of its bases.
pub(super) fn location(place: &Location, uri: &Uri, own: &Arc<Source>) -> Option<gen_lsp_types::Location> {
    let uri = match &place.source.path {
        _ if Arc::ptr_eq(&place.source, own) => uri.clone(),
        Some(path) => uris::of(path)?,
        None => uris::of(&copy_of_shipped(&place.source)?)?,
    };
    Some(gen_lsp_types::Location { uri, range: range(&place.source, place.span) })
}

/// A shipped game is no file, so an editor needs a copy to show it.
fn copy_of_shipped(game: &Source) -> Option<PathBuf> {
    let folder = source::own_folder("XDG_CACHE_HOME", ".cache")?.join(env!("CARGO_PKG_VERSION"));
    let path = folder.join(&game.name);
    if !std::fs::read(&path).is_ok_and(|bytes| bytes == game.text.as_bytes()) {
        std::fs::create_dir_all(folder).ok()?;
        source::write_text(&path, &game.text).ok()?;
    }
    Some(path)
}
