//! The patterns that the board and the rules suggest.

use std::collections::BTreeSet;

use super::sites::{Plane, Site, Sites};
use super::tuples::Tuple;
use crate::model::bits::{Cell, CellSet};
use crate::model::board::{Board, Direction, Shape};
use crate::model::typed::{Op, Rules};

/// The most entries in the table of a block, of a whole line or a view, and of the ring round a cell.
const BLOCK_ENTRIES: usize = 2200;
const LINE_ENTRIES: usize = 6600;
const RING_ENTRIES: usize = 66_000;
/// With more patterns through each cell, following a move costs more than they tell.
const MOST_PER_CELL: usize = 48;

pub(super) struct Shapes<'a> {
    rules: &'a Rules,
    sites: &'a Sites,
    /// The sets of cells that win for one player or another.
    goals: Vec<Vec<Cell>>,
    /// Crossings tell more than compact groups of cells do, which are then left out.
    has_crossings: bool,
}

impl<'a> Shapes<'a> {
    pub(super) fn new(rules: &'a Rules, sites: &'a Sites, goals: &[Vec<CellSet>], has_crossings: bool) -> Self {
        let goals = BTreeSet::from_iter(goals.iter().flatten()).into_iter().map(|line| line.iter().collect()).collect();
        Self { rules, sites, goals, has_crossings }
    }

    /// How many cells of a plane fit in a table of so many entries.
    fn fit(&self, plane: Plane, entries: usize) -> usize {
        entries.ilog(self.sites.digits_in(plane).max(2)) as usize
    }

    /// Each number, and then each cell of each plane.
    pub(super) fn single_sites(&self) -> Vec<Tuple> {
        let cells =
            self.sites.planes().flat_map(|plane| self.rules.board.all.iter().map(move |cell| Site::Cell(plane, cell)));
        self.sites.numbers().chain(cells).map(|site| Tuple::in_place(vec![site])).collect()
    }

    /// The patterns of several cells by which a position is judged.
    pub(super) fn patterns(&self) -> Vec<Tuple> {
        let (board, rough, goals) = (&self.rules.board, self.sites.rough(), &self.goals);
        let fit = |entries: usize| self.fit(rough, entries);
        let blocks = if self.has_crossings { Vec::new() } else { blocks(board, fit(BLOCK_ENTRIES)) };
        let is_flat = matches!(board.shape, Shape::Grid | Shape::Torus | Shape::Hexagons);
        let lines = match goals.iter().map(Vec::len).max() {
            // One cell more shows whether a line has room at its end.
            Some(length) if is_flat && length < fit(BLOCK_ENTRIES) && are_straight(board, goals) => {
                windows(board, length, length + 1)
            }
            Some(_) => goals.iter().filter(|line| line.len() <= fit(LINE_ENTRIES)).cloned().collect(),
            None if blocks.is_empty() => windows(board, 2, fit(BLOCK_ENTRIES).min(4)),
            None if !looks_along_lines(self.rules) => Vec::new(),
            None if board.width.max(board.height) <= fit(LINE_ENTRIES) => windows(board, 4, usize::MAX),
            None => windows(board, 4, fit(BLOCK_ENTRIES / 2)),
        };
        let has_pairs = rough != Sites::EXACT && self.fit(Sites::EXACT, 2 * BLOCK_ENTRIES) >= 2;
        let pairs = if has_pairs { windows(board, 2, 2) } else { Vec::new() };
        let (mut tuples, mut room) = (Vec::new(), MOST_PER_CELL * board.all.len());
        for (plane, mut patterns) in [(rough, lines), (Sites::EXACT, pairs), (rough, blocks)] {
            let mut seen = BTreeSet::new();
            patterns.retain(|cells| seen.insert(BTreeSet::from_iter(cells.clone())));
            if let Some(left) = room.checked_sub(patterns.iter().map(Vec::len).sum()) {
                room = left;
                tuples.extend(patterns.iter().map(|cells| Tuple::in_place(on(plane, cells))));
            }
        }
        tuples
    }

    /// Each cell, as seen from itself.
    pub(super) fn single_cells(&self) -> Vec<Tuple> {
        let view = |cell| Tuple { anchor: Some(cell), ..Tuple::in_place(on(Sites::EXACT, &[cell])) };
        self.rules.board.all.iter().map(view).collect()
    }

    /// The patterns by which a move to or from a cell is judged: for each cell in turn, what can be seen from it.
    pub(super) fn views(&self) -> Vec<Tuple> {
        let (board, rough) = (&self.rules.board, self.sites.rough());
        let fit = |entries: usize| self.fit(rough, entries).max(2);
        let (around, axes) = (board.around(), axes(board));
        let has_lines = !self.goals.is_empty() || looks_along_lines(self.rules) || self.rules.piles;
        let bridges = [[1, 1], [2, -1], [1, -2], [-1, -1], [-2, 1], [-1, 2]].map(|[x, y]| Direction::Offset([x, y, 0]));
        let mut tuples = Vec::new();
        for cell in board.all.iter() {
            let mut views: Vec<Vec<Cell>> = Vec::new();
            if board.shape != Shape::Stack && !self.has_crossings {
                let ring: Vec<Cell> = around.iter().filter_map(|way| board.neighbour(cell, way)).collect();
                views.extend(ring.chunks(fit(RING_ENTRIES)).map(<[Cell]>::to_vec));
            }
            if has_lines {
                let reach = |way: &Direction| board.ray(cell, way).take(fit(LINE_ENTRIES) / 2).collect::<Vec<_>>();
                views.extend(axes.iter().map(|way| [reach(way), reach(&way.times(-1))].concat()));
            } else if board.shape == Shape::Hexagons && fit(LINE_ENTRIES) >= bridges.len() {
                views.push(bridges.iter().filter_map(|way| board.neighbour(cell, way)).collect());
            }
            for mut view in views {
                let mut seen = BTreeSet::from([cell]);
                view.retain(|other| seen.insert(*other));
                if view.len() > 1 {
                    tuples.push(Tuple { sites: on(rough, &view), anchor: Some(cell), minds_place: false });
                }
            }
        }
        tuples
    }
}

fn on(plane: Plane, cells: &[Cell]) -> Vec<Site> {
    cells.iter().map(|cell| Site::Cell(plane, *cell)).collect()
}

fn looks_along_lines(rules: &Rules) -> bool {
    rules.terms.iter().any(|term| matches!(term.op, Op::Slide | Op::Hit | Op::Flanked | Op::Between))
}

/// One of each two opposite directions.
fn axes(board: &Board) -> Vec<Direction> {
    board.around().iter().filter(|way| **way > way.times(-1)).cloned().collect()
}

fn are_straight(board: &Board, lines: &[Vec<Cell>]) -> bool {
    let length = lines[0].len();
    let straight: BTreeSet<BTreeSet<Cell>> =
        windows(board, length, length).into_iter().map(BTreeSet::from_iter).collect();
    lines.iter().all(|line| straight.contains(&BTreeSet::from_iter(line.iter().copied())))
}

/// Every straight run of `longest` cells, and the whole lines that are shorter but have at least `shortest`.
fn windows(board: &Board, shortest: usize, longest: usize) -> Vec<Vec<Cell>> {
    let mut windows = Vec::new();
    for way in axes(board) {
        for first in board.all.iter() {
            let run: Vec<Cell> = [first].into_iter().chain(board.ray(first, &way)).take(longest).collect();
            let is_whole = || board.neighbour(first, &way.times(-1)).is_none_or(|before| run.contains(&before));
            if run.len() >= shortest.max(2) && (run.len() == longest || is_whole()) {
                windows.push(run);
            }
        }
    }
    windows
}

/// Compact groups of at most `size` cells, wherever they fit on a flat board.
fn blocks(board: &Board, size: usize) -> Vec<Vec<Cell>> {
    let rectangle = |width: i64, height: i64| (0..width * height).map(|at| [at % width, at / width]).collect();
    let (shapes, least): (Vec<Vec<[i64; 2]>>, usize) = match (board.shape, size) {
        (Shape::Hexagons, 7..) => (vec![vec![[0, 0], [1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]]], 4),
        (Shape::Hexagons, 4..) => {
            (vec![rectangle(2, 2), vec![[0, 0], [1, 0], [-1, 1], [0, 1]], vec![[0, 0], [1, -1], [1, 0], [0, 1]]], 4)
        }
        (Shape::Grid | Shape::Torus, 6..) => (vec![rectangle(3, 2), rectangle(2, 3)], 6),
        (Shape::Grid | Shape::Torus, 4..) => (vec![rectangle(2, 2)], 4),
        _ => return Vec::new(),
    };
    let place = |shape: &Vec<[i64; 2]>, first: Cell| {
        let cells = shape.iter().filter_map(|[x, y]| board.neighbour(first, &Direction::Offset([*x, *y, 0])));
        let mut seen = BTreeSet::new();
        Some(cells.filter(|cell| seen.insert(*cell)).collect::<Vec<_>>()).filter(|cells| cells.len() >= least)
    };
    shapes.iter().flat_map(|shape| board.all.iter().filter_map(move |first| place(shape, first))).collect()
}
