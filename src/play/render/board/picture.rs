//! A board drawn by its file's `picture`. Each `{cell}` keeps the columns that it was written in.

use super::canvas::{Canvas, Ink, width};
use super::face::Vacancy;
use super::scene::Scene;
use super::strips;
use crate::model::bits::{Cell, CellSet};
use crate::model::board::Board;

const TAB_STOP: usize = 4;

pub(super) fn draw(scene: &Scene, picture: &str, columns: usize) -> Canvas {
    let board = scene.board();
    let mut canvas = Canvas::default();
    let mut shown = CellSet::EMPTY;
    for (y, mut line) in picture.lines().enumerate() {
        let mut x = 0;
        while let Some((before, slot, cell)) = first_slot(board, line) {
            x = write_art(&mut canvas, x, y, before);
            let room = width(slot);
            if board.all.contains(cell) {
                let face = scene.face(cell, Vacancy::Name);
                if width(&face.text) <= room {
                    face.draw(&mut canvas, x, room, y);
                    shown.insert(cell);
                } else {
                    canvas.centre(x, room, y, "…", face.ink);
                }
            }
            x += room;
            line = &line[before.len() + slot.len()..];
        }
        write_art(&mut canvas, x, y, line);
    }
    // Nothing stays hidden: not a cell that the picture leaves out, nor one whose place is too narrow.
    canvas.append(strips::loose(scene, board.all - shown, columns));
    canvas
}

/// The text before the first `{cell}`, that with its braces, and the cell.
fn first_slot<'a>(board: &Board, line: &'a str) -> Option<(&'a str, &'a str, Cell)> {
    line.match_indices('{').find_map(|(start, _)| {
        let inside = &line[start + 1..];
        let length = inside.find(['{', '}']).filter(|end| inside[*end..].starts_with('}'))?;
        Some((&line[..start], &line[start..start + length + 2], board.find(&inside[..length])?))
    })
}

fn write_art(canvas: &mut Canvas, mut x: usize, y: usize, art: &str) -> usize {
    for (index, part) in art.split('\t').enumerate() {
        if index > 0 {
            x = (x + 1).next_multiple_of(TAB_STOP);
        }
        x = canvas.write(x, y, part, Ink::Faint);
    }
    x
}
