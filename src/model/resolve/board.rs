//! Checks the `board` and `picture` statements.

use std::collections::HashMap;

use super::checker::Checker;
use super::{Checked, Failed};
use crate::language::diagnostic::Code;
use crate::language::syntax::tree::{BoardShape, Expr, Name, Named, StatementKind};
use crate::language::text::Span;
use crate::language::wording::{abridged, counted};
use crate::model::bits::{Cell, CellSet, MOST_CELLS};
use crate::model::board::{Board, LONGEST_SIDE, Shape, Track};
use crate::model::typed::{Type, Value};

const CELL_LIMIT: &str = "1,024 cells";
const SIZED: [(&str, &str); 5] = [
    ("grid", "grid(width, height)` or `grid(width, height, levels)"),
    ("torus", "torus(width, height)"),
    ("hex", "hex(width, height)"),
    ("hexagon", "hexagon(side)"),
    ("triangle", "triangle(side)"),
];

/// The board before its holes are cut.
pub(super) fn whole(checker: &mut Checker, statement: &StatementKind) -> Checked<Board> {
    match statement {
        StatementKind::Board { shape: BoardShape::Sized { name, sizes }, .. } => sized(checker, name, sizes),
        StatementKind::Board { shape: BoardShape::Tracks(tracks), .. } => of_tracks(checker, tracks),
        StatementKind::Board { shape: BoardShape::Cells(cells), .. } => loose(checker, cells),
        _ => Err(Failed(None)),
    }
}

pub(super) fn holes(checker: &mut Checker, statement: &StatementKind) -> Checked<CellSet> {
    let StatementKind::Board { without: Some(without), .. } = statement else {
        return Ok(CellSet::EMPTY);
    };
    match checker.known_value(without, Type::Cells, "the holes of a board")? {
        Value::Cells(holes) => Ok(holes),
        _ => Err(Failed(None)),
    }
}

fn sized(checker: &mut Checker, name: &Name, written: &[Expr]) -> Checked<Board> {
    let shape = name.text.to_lowercase();
    let whole = written.last().map_or(name.span, |last| name.span.through(last.span));
    let Some((_, usage)) = SIZED.iter().find(|(known, _)| *known == shape) else {
        let error =
            checker.error(Code::UnknownName, name.span, format!("there is no board called `{}`", abridged(&name.text)));
        let shapes: Vec<&str> = SIZED.iter().map(|(known, _)| *known).chain(["tracks", "cells"]).collect();
        return Err(checker
            .suggest(error, &name.text, &shapes, format!("the boards are {}", shapes.join(", ")))
            .into());
    };
    let longest = if shape == "hexagon" { LONGEST_SIDE / 2 } else { LONGEST_SIDE };
    let sizes = written.iter().map(|size| side(checker, size, longest)).collect::<Checked<Vec<_>>>()?;
    if sizes.len() <= 3 && sizes.iter().product::<usize>() > MOST_CELLS {
        let message = format!("a board of {} cells passes the limit of {CELL_LIMIT}", sizes.iter().product::<usize>());
        return Err(checker.error(Code::Limit, whole, message).help("make it smaller").into());
    }
    Ok(match (shape.as_str(), &sizes[..]) {
        ("grid", &[width, height]) => Board::lattice(Shape::Grid, [width, height, 1], |_| true),
        ("grid", &[width, height, levels]) => Board::lattice(Shape::Stack, [width, height, levels], |_| true),
        ("torus", &[width, height]) => Board::lattice(Shape::Torus, [width, height, 1], |_| true),
        ("hex", &[width, height]) => Board::lattice(Shape::Hexagons, [width, height, 1], |_| true),
        ("hexagon", &[side]) => {
            let diagonals = side - 1..=3 * (side - 1);
            Board::lattice(Shape::Hexagons, [2 * side - 1, 2 * side - 1, 1], |point| {
                diagonals.contains(&(point.x + point.y))
            })
        }
        ("triangle", &[side]) => Board::lattice(Shape::Hexagons, [side, side, 1], |point| point.x + point.y < side),
        _ => {
            let numbers = counted(sizes.len(), "number");
            let error = checker.error(Code::WrongType, whole, format!("`{shape}` cannot take {numbers}"));
            return Err(error.help(format!("it is written `{usage}`")).into());
        }
    })
}

fn side(checker: &mut Checker, written: &Expr, longest: usize) -> Checked<usize> {
    let message = match checker.known_number(written, "the size of a board")? {
        size @ ..1 => format!("a side of {size} is below the limit of 1"),
        size if size > longest as i64 => {
            format!("a side of {size} passes the limit of {LONGEST_SIDE} columns, rows or levels")
        }
        size => return Ok(size as usize),
    };
    Err(checker.error(Code::Limit, written.span, message).help(format!("use a number from 1 to {longest}")).into())
}

fn loose(checker: &mut Checker, cells: &[Named]) -> Checked<Board> {
    let (mut names, mut seen) = (Vec::new(), HashMap::new());
    for named in cells {
        for name in checker.names_in(named, MOST_CELLS - names.len(), CELL_LIMIT)? {
            if let Some(other) = seen.insert(name.text.to_lowercase(), name.text.clone()) {
                return Err(checker.alike("cells", &name, &other));
            }
            names.push(name.text);
        }
    }
    Ok(Board::loose(names))
}

fn of_tracks(checker: &mut Checker, written: &[Vec<Name>]) -> Checked<Board> {
    let (mut names, mut cells, mut tracks) = (Vec::new(), HashMap::new(), Vec::new());
    for track in written {
        let mut points: Vec<Cell> = Vec::new();
        let mut is_ring = false;
        for (index, name) in track.iter().enumerate() {
            let cell = *cells.entry(name.text.to_lowercase()).or_insert(Cell::new(names.len()));
            if cell.index() == names.len() {
                checker.names_in(&Named::One(name.clone()), MOST_CELLS - names.len(), CELL_LIMIT)?;
                names.push(name.text.clone());
            }
            is_ring = index + 1 == track.len() && points.first() == Some(&cell);
            if points.contains(&cell) && !is_ring {
                let error = checker.error(
                    Code::Duplicate,
                    name.span,
                    format!("this track passes `{}` twice", abridged(&name.text)),
                );
                return Err(error.help("only a ring returns to a point, its first; split the track in two").into());
            }
            points.extend((!is_ring).then_some(cell));
        }
        tracks.extend((points.len() > 1).then_some(Track { points, is_ring }));
    }
    Ok(Board::of_tracks(names, tracks))
}

/// Refuses a `{name}` in a picture that is no cell.
pub(super) fn picture(checker: &mut Checker, statement: &StatementKind) -> Checked<()> {
    let StatementKind::Picture(picture) = statement else {
        return Ok(());
    };
    let location = checker.location(picture.span);
    for (at, _) in location.text().match_indices('{').filter(|_| !checker.uncertain) {
        let rest = &location.text()[at + 1..];
        let length = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(0);
        if length > 0 && rest[length..].starts_with('}') && checker.rules.board.find(&rest[..length]).is_none() {
            let start = picture.span.start + at + 1;
            return Err(checker.off_the_board(&rest[..length], Span { start, end: start + length }).into());
        }
    }
    Ok(())
}
