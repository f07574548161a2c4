//! Colours, as the protocol's semantic tokens.

use std::sync::Arc;

use super::places::units;
use crate::front::editing::{Coloured, colours};
use crate::language::text::Source;

/// From the lowest bit up.
pub(super) const MODIFIERS: [&str; 2] = ["declaration", "defaultLibrary"];

/// Five numbers for each stretch. Each is placed relative to the one before, and none may span lines.
pub(super) fn of(source: &Arc<Source>) -> Vec<u32> {
    let (mut numbers, mut last_line, mut last_start) = (Vec::new(), 0, 0);
    for Coloured { span, colour, is_declaration, is_built_in } in colours(source) {
        let modifiers = u32::from(is_declaration) | u32::from(is_built_in) << 1;
        for line in source.line_of(span.start)..=source.line_of(span.end) {
            let whole = source.line(line);
            let (start, end) = (span.start.max(whole.start), span.end.min(whole.end));
            if start < end {
                let gap = units(&source.text[last_start.max(whole.start)..start]);
                let length = units(&source.text[start..end]);
                numbers.extend([(line - last_line) as u32, gap, length, colour as u32, modifiers]);
                (last_line, last_start) = (line, start);
            }
        }
    }
    numbers
}
