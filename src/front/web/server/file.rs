//! The one file that the server was given.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::super::document::digest;
use super::super::messages::{Answer, Refusal};
use crate::language::source;
use crate::language::text::Source;
use crate::model::resolve::Program;

/// `null` while it cannot be read, as when an editor is in the middle of writing it.
pub(super) fn read(path: &Path) -> Json {
    let Ok(source) = source::open_file(path) else { return Json::Null };
    let with_bases: String = Program::load(&source).files.iter().map(|(file, _)| digest(&file.text)).collect();
    json!({ "text": source.text, "version": digest(&with_bases) })
}

/// Writes only over the text that the edit began from.
pub(super) fn write(path: &Path, text: &str, over: &str) -> Answer {
    let new = Source::new(path.to_string_lossy(), None, text);
    source::check_size(&new)?;
    if text.trim().is_empty() {
        return Err(Refusal("There is nothing to save: the text is empty.".to_owned()));
    }
    let old = if path.exists() { source::read_text(path)? } else { over.to_owned() };
    if ![over, &new.text].contains(&&*Source::new("", None, &old).text) {
        return Err(Refusal("The file has changed on disk since you began this edit, so it was not saved.".to_owned()));
    }
    let has_returns = std::fs::read(path).is_ok_and(|bytes| bytes.contains(&b'\r'));
    source::write_text(path, &new.text.replace('\n', if has_returns { "\r\n" } else { "\n" }))?;
    // What is on disk by now may be somebody else's, which the page has yet to meet.
    Ok(json!({ "text": new.text, "version": "" }))
}
