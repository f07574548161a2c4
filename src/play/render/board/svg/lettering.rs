//! A file's own `picture`, set in type just as it is written.

use super::super::canvas::{Canvas, Character, Ink};
use super::super::face::STROKE;
use super::sheet::{ADVANCE, Anchor, Paint, Sheet};
use super::{FAINT, INK, WINNING, legible};
use crate::model::board::Board;
use crate::model::drawing::{Outline, Xy};

const SIZE: f64 = 0.4;
const COLUMN: f64 = SIZE * ADVANCE;
const ROW: f64 = SIZE * 1.2;

pub(super) fn draw(sheet: &mut Sheet, board: &Board, canvas: &Canvas) {
    for (y, row) in canvas.rows.iter().enumerate() {
        let mut x = 0;
        for room in row.chunk_by(|a, b| a.cell == b.cell) {
            if let Some(cell) = room[0].cell {
                let outline = box_of(Xy(x as f64 * COLUMN, y as f64 * ROW), room.len());
                sheet.cell(board.name(cell), &outline, Paint::default());
                sheet.pile(board.name(cell), outline.middle(), |_| {});
            }
            x += room.len();
        }
        x = 0;
        for run in row.chunk_by(belong_together) {
            write_run(sheet, Xy(x as f64 * COLUMN, y as f64 * ROW), run);
            x += run.len();
        }
    }
}

/// The room of so many characters from `start`.
fn box_of(start: Xy, columns: usize) -> Outline {
    let reach = Xy(columns as f64 * COLUMN, ROW) * 0.5;
    Outline::rectangle(start + Xy(reach.0, 0.0), reach)
}

/// Only ASCII is sure to be as wide as its columns in whichever font is found, so anything else is placed alone.
fn belong_together(a: &Character, b: &Character) -> bool {
    let is_letter =
        |character: &Character| !character.text.is_empty() && character.text.is_ascii() && character.text != " ";
    b.text.is_empty() || a.ink == b.ink && is_letter(a) && is_letter(b)
}

fn write_run(sheet: &mut Sheet, at: Xy, run: &[Character]) {
    let text: String = run.iter().map(|character| character.text.as_str()).collect();
    let end = at + Xy(run.len() as f64 * COLUMN, 0.0);
    let colour = match run[0].ink {
        Ink::Plain => INK,
        Ink::Faint => FAINT,
        Ink::Tinted(hue) | Ink::Strong(hue) | Ink::Inverse(hue) => legible(hue),
    };
    if let Ink::Inverse(_) = run[0].ink {
        sheet.shape(&box_of(at, run.len()), Paint::filled(WINNING));
    }
    if text != " " {
        sheet.text(at, &text.replace(STROKE, ""), SIZE, colour, Anchor::Typed);
    }
    if text.contains(STROKE) {
        sheet.line(at + Xy(0.0, 0.03), end + Xy(0.0, 0.03), Paint::pen(colour, 0.04));
    }
}
