//! Tracks whose points have coordinates, as text.

use super::canvas::{Canvas, Ink};
use super::face::Vacancy;
use super::lattice::margin;
use super::scene::Scene;
use crate::model::bits::Cell;
use crate::model::board::{Board, Track};

/// Each pair of neighbouring points on a track.
pub(super) fn stretches(board: &Board, track: &Track) -> Vec<(Cell, Cell)> {
    let ends = track.points.iter().cycle().skip(1).take(track.points.len() - usize::from(!track.is_ring));
    let pairs = track.points.iter().copied().zip(ends.copied());
    pairs.filter(|(a, b)| a != b && board.all.contains(*a) && board.all.contains(*b)).collect()
}

/// Whether the straight line from `a` to `b` runs over another point, and so would seem to stop there.
pub(super) fn passes_a_point(board: &Board, a: Cell, b: Cell) -> bool {
    let Some((a, b)) = board.point(a).zip(board.point(b)) else { return false };
    let (dx, dy) = (b.x as i64 - a.x as i64, b.y as i64 - a.y as i64);
    let steps = dx.abs().max(dy.abs());
    let mut exact = (1..steps).filter(|step| dx * step % steps == 0 && dy * step % steps == 0);
    exact.any(|step| board.at(a.x as i64 + dx * step / steps, a.y as i64 + dy * step / steps, 0).is_some())
}

pub(super) fn draw(scene: &Scene, columns: usize) -> Canvas {
    let board = scene.board();
    let room = scene.widest(board.all) + 2;
    let fits = |pitch: &usize| margin(board) + (board.width - 1) * pitch + room <= columns;
    let snug = (room - 1).next_multiple_of(2);
    let pitch = [snug + 4, snug + 2].into_iter().find(fits).unwrap_or(snug);
    let place = |cell: Cell| {
        let point = board.point(cell).unwrap_or_default();
        (margin(board) + (room - 1) / 2 + point.x * pitch, (board.height - 1 - point.y) * 2)
    };

    let mut canvas = Canvas::default();
    let mut unclear = Vec::new();
    for (a, b) in board.tracks.iter().flat_map(|track| stretches(board, track)) {
        let (from, to) = (place(a), place(b));
        let (across, down) = (from.0.abs_diff(to.0) / pitch, from.1.abs_diff(to.1) / 2);
        let (is_hidden, is_slanted) = (passes_a_point(board, a, b), across > 0 && down > 0);
        if is_hidden || is_slanted && across != down {
            unclear.push(format!("{}-{}", board.name(a), board.name(b)));
        }
        match (is_hidden, is_slanted) {
            (true, _) => {}
            (false, true) => slant(&mut canvas, from, to),
            (false, false) => canvas.rule(from, to),
        }
    }
    for cell in board.all.iter() {
        let (x, y) = place(cell);
        scene.face(cell, Vacancy::Dot).draw(&mut canvas, x - (room - 1) / 2, room, y);
    }
    for y in 0..board.height {
        canvas.write_before(margin(board) - 1, (board.height - 1 - y) * 2, &(y + 1).to_string(), Ink::Faint);
    }
    for x in 0..board.width {
        canvas.centre(
            margin(board) + x * pitch,
            room,
            board.height * 2 - 1,
            &board.column_letter(x).to_string(),
            Ink::Faint,
        );
    }
    if !unclear.is_empty() {
        unclear.insert(0, "Joined directly:".to_owned());
        canvas.flow(&unclear, Ink::Faint, columns);
    }
    canvas
}

fn slant(canvas: &mut Canvas, from: (usize, usize), to: (usize, usize)) {
    let ((x0, y0), (x1, y1)) = if from.1 < to.1 { (from, to) } else { (to, from) };
    let stroke = if x0 < x1 { "╲" } else { "╱" };
    for y in y0 + 1..y1 {
        let x = (x0 * (y1 - y) + x1 * (y - y0)) / (y1 - y0);
        match canvas.character(x, y).text.as_str() {
            " " => canvas.write(x, y, stroke, Ink::Faint),
            other @ ("╲" | "╱") if other != stroke => canvas.write(x, y, "╳", Ink::Faint),
            _ => continue,
        };
    }
}
