//! A sheet of terminal columns on which text and lines can be put anywhere.

use std::fmt::Write;

use anstyle::Style;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::palette::Hue;
use crate::model::bits::Cell;
use crate::play::render::report::safe;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Ink {
    #[default]
    Plain,
    Faint,
    Tinted(&'static Hue),
    Strong(&'static Hue),
    Inverse(&'static Hue),
}

impl Ink {
    pub(super) fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Faint => Style::new().dimmed(),
            Self::Tinted(hue) => Style::new().fg_color(hue.terminal),
            Self::Strong(hue) => Style::new().fg_color(hue.terminal).bold(),
            Self::Inverse(hue) => Style::new().fg_color(hue.terminal).bold().invert(),
        }
    }
}

/// The ways in which lines leave a character, one bit each.
const LEFT: u8 = 1;
const RIGHT: u8 = 2;
const UP: u8 = 4;
const DOWN: u8 = 8;
const JUNCTIONS: [&str; 16] = [" ", "─", "─", "─", "│", "┘", "└", "┴", "│", "┐", "┌", "┬", "│", "┤", "├", "┼"];

/// The index of the junction whose lines go left, right, up and down as given.
pub(super) fn junction(ways: [bool; 4]) -> usize {
    ways.into_iter().zip([LEFT, RIGHT, UP, DOWN]).map(|(goes, arm)| if goes { usize::from(arm) } else { 0 }).sum()
}

/// One column of one row. The second column of a wide character has no text.
#[derive(Clone, Debug)]
pub(super) struct Character {
    pub(super) text: String,
    pub(super) ink: Ink,
    /// The cell whose room this is.
    pub(super) cell: Option<Cell>,
    arms: u8,
}

#[derive(Debug, Default)]
pub(super) struct Canvas {
    pub(super) rows: Vec<Vec<Character>>,
}

impl Canvas {
    pub(super) fn height(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn character(&mut self, x: usize, y: usize) -> &mut Character {
        if self.rows.len() <= y {
            self.rows.resize(y + 1, Vec::new());
        }
        if self.rows[y].len() <= x {
            self.rows[y].resize(x + 1, Character { text: " ".to_owned(), ink: Ink::Plain, cell: None, arms: 0 });
        }
        &mut self.rows[y][x]
    }

    /// Writes from column `x`, and gives the column after the text.
    pub(super) fn write(&mut self, mut x: usize, y: usize, text: &str, ink: Ink) -> usize {
        for mut cluster in clusters(text) {
            for _ in 0..cluster.width() {
                *self.character(x, y) = Character { text: std::mem::take(&mut cluster), ink, cell: None, arms: 0 };
                x += 1;
            }
        }
        x
    }

    /// Writes in the middle of the `room` columns that start at `x`.
    pub(super) fn centre(&mut self, x: usize, room: usize, y: usize, text: &str, ink: Ink) {
        self.write(x + room.saturating_sub(width(text)) / 2, y, text, ink);
    }

    /// Writes so that the text ends just before column `end`.
    pub(super) fn write_before(&mut self, end: usize, y: usize, text: &str, ink: Ink) {
        self.write(end.saturating_sub(width(text)), y, text, ink);
    }

    /// Rules a level or upright line, which joins those that it meets.
    pub(super) fn rule(&mut self, (x0, y0): (usize, usize), (x1, y1): (usize, usize)) {
        let mut reach = |x, y, arm| {
            let character = self.character(x, y);
            let arms = character.arms | arm;
            *character = Character { text: JUNCTIONS[usize::from(arms)].to_owned(), ink: Ink::Faint, cell: None, arms };
        };
        for x in x0.min(x1)..x0.max(x1) {
            reach(x, y0, RIGHT);
            reach(x + 1, y0, LEFT);
        }
        for y in y0.min(y1)..y0.max(y1) {
            reach(x0, y, DOWN);
            reach(x0, y + 1, UP);
        }
    }

    /// Rules a rectangle between two corners.
    pub(super) fn frame(&mut self, (x0, y0): (usize, usize), (x1, y1): (usize, usize)) {
        for (from, to) in [((x0, y0), (x1, y0)), ((x0, y1), (x1, y1)), ((x0, y0), (x0, y1)), ((x1, y0), (x1, y1))] {
            self.rule(from, to);
        }
    }

    /// Adds another canvas underneath, with an empty row between the two.
    pub(super) fn append(&mut self, other: Self) {
        if !self.rows.is_empty() && !other.rows.is_empty() {
            self.rows.push(Vec::new());
        }
        self.rows.extend(other.rows);
    }

    /// Adds items on new rows, as many on each as fit in `room` columns.
    pub(super) fn flow(&mut self, items: &[String], ink: Ink, room: usize) {
        let (mut x, mut y) = (0, self.height());
        for item in items {
            if x > 0 && x + width(item) > room {
                (x, y) = (0, y + 1);
            }
            x = self.write(x, y, item, ink) + 3;
        }
    }

    pub(super) fn text(&self, colour: bool) -> String {
        let mut out = String::new();
        for row in &self.rows {
            let end = row.iter().rposition(|character| character.text != " ").map_or(0, |last| last + 1);
            for run in row[..end].chunk_by(|a, b| a.ink == b.ink) {
                let style = if colour { run[0].ink.style() } else { Style::new() };
                let text: String = run.iter().map(|character| character.text.as_str()).collect();
                let _ = write!(out, "{style}{text}{style:#}");
            }
            out.push('\n');
        }
        out
    }
}

/// The columns that text takes on a canvas.
pub(super) fn width(text: &str) -> usize {
    clusters(text).iter().map(|cluster| cluster.width()).sum()
}

/// Splits text into what a terminal shows as one character, and makes harmless those that would act on it.
pub(super) fn clusters(text: &str) -> Vec<String> {
    // A line end would break the rows, and XML has no place for the last two.
    let text = safe(text).replace(['\n', '\t'], " ").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.graphemes(true).map(|cluster| cluster.chars().take(LONGEST_CLUSTER).collect()).collect()
}

/// In code points: room for any emoji, but not for an endless pile of accents.
const LONGEST_CLUSTER: usize = 12;
