//! What commands print.

use serde_json::{Value, json};

use super::Failure;
pub(super) use crate::front::terminal::{eprintln, errors_have_colour, has_colour, is_closed, print, println};
use crate::play::render::report;

/// Prints the one value that `--json` asks for.
pub(super) fn print_json(value: &Value) {
    // JSON escapes the controls below a space, but a terminal obeys the others too.
    let mut text = String::new();
    for character in value.to_string().chars() {
        match character {
            '\u{7f}'..='\u{9f}' => text += &format!("\\u{:04x}", u32::from(character)),
            _ => text.push(character),
        }
    }
    println(text);
}

pub(super) fn report(failure: &Failure, as_json: bool) {
    if as_json {
        let diagnostics: Vec<Value> = failure.0.iter().map(|diagnostic| report::json(diagnostic, None)).collect();
        print_json(&json!({ "diagnostics": diagnostics }));
    } else {
        eprintln(report::draw_all(&failure.0, errors_have_colour()));
    }
}
