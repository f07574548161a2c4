//! Diagnostics for people, drawn by miette, and for programs, as JSON.

mod draw;
mod excerpt;
mod safe;

use serde_json::{Value, json};

use crate::language::diagnostic::Diagnostic;
pub(crate) use draw::draw;
pub(crate) use safe::safe;

/// Nobody reads more than this many in full. The next get a line each, and the rest are counted.
const MOST_DRAWN: usize = 20;
const MOST_LISTED: usize = 100;

/// Draws diagnostics one after another, with a blank line between them.
pub(crate) fn draw_all(diagnostics: &[Diagnostic], colour: bool) -> String {
    let mut parts: Vec<String> =
        diagnostics.iter().take(MOST_DRAWN).map(|diagnostic| draw(diagnostic, colour)).collect();
    if diagnostics.len() > MOST_DRAWN {
        parts.push(
            diagnostics
                .iter()
                .take(MOST_LISTED)
                .skip(MOST_DRAWN)
                .map(|diagnostic| one_line(diagnostic) + "\n")
                .collect(),
        );
    }
    if diagnostics.len() > MOST_LISTED {
        parts.push(format!("… and {} more\n", diagnostics.len() - MOST_LISTED));
    }
    parts.join("\n")
}

/// `path:line:column: error: message`, safe for a terminal.
pub(crate) fn one_line(diagnostic: &Diagnostic) -> String {
    let location = diagnostic.location.as_ref().map(|location| {
        let (line, column) = location.line_and_column();
        format!("{}:{line}:{column}: ", location.source.name)
    });
    let line = format!("{}{}: {}", location.unwrap_or_default(), severity(diagnostic), diagnostic.message);
    safe(&line.replace('\n', " ")).into_owned()
}

/// A diagnostic as `--json` gives it. `path` names the file of one that has no place.
pub(crate) fn json(diagnostic: &Diagnostic, path: Option<&str>) -> Value {
    let location = diagnostic.location.as_ref();
    let (line, column) = location.map(|location| location.line_and_column()).unzip();
    let related = diagnostic.related.iter().map(|(location, message)| {
        let (line, column) = location.line_and_column();
        json!({ "message": message, "path": location.source.name, "line": line, "column": column })
    });
    json!({
        "severity": severity(diagnostic),
        "code": diagnostic.code.name(),
        "message": diagnostic.message,
        "path": location.map(|location| location.source.name.as_str()).or(path),
        "line": line,
        "column": column,
        "help": diagnostic.help,
        "moves": diagnostic.moves,
        "related": related.collect::<Vec<_>>(),
    })
}

fn severity(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.code.is_warning() { "warning" } else { "error" }
}
