//! Cells that have no coordinates, as text: rows of names, each over what its cell holds.

use super::canvas::{Canvas, Ink, width};
use super::face::Vacancy;
use super::scene::Scene;
use crate::model::bits::{Cell, CellSet};

pub(super) fn loose(scene: &Scene, cells: CellSet, columns: usize) -> Canvas {
    strip(scene, &cells.iter().collect::<Vec<_>>(), false, columns)
}

/// Each track on its own, so a point where tracks meet is shown on each. A ring ends with its first point again.
pub(super) fn tracks(scene: &Scene, columns: usize) -> Canvas {
    let board = scene.board();
    let mut canvas = Canvas::default();
    let mut alone = board.all;
    for track in &board.tracks {
        let points = [&track.points[..], &track.points[..usize::from(track.is_ring)]].concat();
        for run in points.split(|cell| !board.all.contains(*cell)).filter(|run| run.len() > 1) {
            canvas.append(strip(scene, run, true, columns));
            alone = alone - run.iter().copied().collect();
        }
    }
    canvas.append(loose(scene, alone, columns));
    canvas
}

fn strip(scene: &Scene, cells: &[Cell], is_joined: bool, columns: usize) -> Canvas {
    let faces = scene.widest(cells.iter().copied().collect()) + 2;
    let room = cells.iter().map(|cell| width(&scene.cell_name(*cell))).fold(faces, usize::max);
    let pitch = room + if is_joined { 3 } else { 1 };
    let rows = cells.len().div_ceil((columns / pitch).max(1)).max(1);
    let mut canvas = Canvas::default();
    let mut done = 0;
    for row in cells.chunks(cells.len().div_ceil(rows).max(1)) {
        let mut part = Canvas::default();
        if is_joined {
            // Where a track wraps, the line runs on past the end of one row and into the next.
            let start = if done > 0 { 0 } else { (room - 1) / 2 };
            done += row.len();
            let end = if done < cells.len() { row.len() * pitch - 1 } else { (row.len() - 1) * pitch + (room - 1) / 2 };
            part.rule((start, 1), (end, 1));
        }
        for (place, cell) in row.iter().enumerate() {
            part.centre(place * pitch, room, 0, &scene.cell_name(*cell), Ink::Faint);
            scene.face(*cell, Vacancy::Dot).draw(&mut part, place * pitch, room, 1);
        }
        canvas.append(part);
    }
    canvas
}
