//! The text being written.

use unicode_width::UnicodeWidthStr;

use super::gap::Gap;

pub(super) const WIDTH: usize = 100;
pub(super) const INDENT: usize = 2;
/// Deeper lines would have no room left.
const DEEPEST_INDENT: usize = WIDTH / 2;

#[derive(Default)]
pub(super) struct Page {
    text: String,
    column: usize,
    indent: usize,
}

impl Page {
    pub(super) fn column(&self) -> usize {
        self.column
    }

    /// How far the present line is indented.
    pub(super) fn indent(&self) -> usize {
        self.indent
    }

    pub(super) fn write(&mut self, text: &str) {
        self.text.push_str(text);
        self.column = match text.rsplit_once('\n') {
            Some((_, last)) => last.width(),
            None => self.column + text.width(),
        };
    }

    /// Ends the line, writes what the gap holds, and indents the next line.
    pub(super) fn new_line(&mut self, gap: &Gap, indent: usize) {
        self.end_line(gap, indent);
        self.start_line(indent);
    }

    /// Starts the line of a closing bracket. The comments before it belong inside.
    pub(super) fn closing_line(&mut self, gap: &Gap, indent: usize) {
        self.end_line(gap, indent + INDENT);
        self.start_line(indent);
    }

    fn end_line(&mut self, gap: &Gap, indent: usize) {
        self.text.extend(gap.trailing.into_iter().flat_map(|comment| ["  ", comment]));
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        for line in &gap.lines {
            if !line.is_empty() {
                self.start_line(indent);
            }
            self.text.extend([line, "\n"]);
        }
    }

    fn start_line(&mut self, indent: usize) {
        self.indent = indent.min(DEEPEST_INDENT);
        self.column = self.indent;
        self.text.extend(std::iter::repeat_n(' ', self.indent));
    }

    pub(super) fn into_text(self) -> String {
        self.text
    }
}
