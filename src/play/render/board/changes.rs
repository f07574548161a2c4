//! What the last move did to the board, found by comparing the positions before and after it.

use super::Marks;
use crate::engine::game::Game;
use crate::model::bits::{Cell, CellSet};
use crate::model::position::{Choice, Piece, Position, Verb};

#[derive(Default)]
pub(super) struct Changes {
    pub(super) from: CellSet,
    pub(super) to: CellSet,
    /// Other cells that hold something new: what was pushed, sown, turned or put there.
    pub(super) altered: CellSet,
    /// Other cells whose pieces went elsewhere on the board.
    pub(super) vacated: CellSet,
    /// Cells whose pieces left the board, whether or not the mover's took their place.
    pub(super) captured: CellSet,
}

impl Changes {
    pub(super) fn of(game: &Game, position: &Position, marks: &Marks) -> Self {
        let (from, to) = marks.last.map(|last| last.cells(&game.rules)).unwrap_or_default();
        let mut changes = Self { from, to, ..Self::default() };
        let (Some(before), Some(last)) = (marks.before.as_deref(), marks.last) else { return changes };
        let (layout, all) = (&game.layout, game.rules.board.all);
        let those = |cells: CellSet, test: &dyn Fn(Cell) -> bool| cells.iter().filter(|cell| test(*cell)).collect();
        let differing: CellSet = those(all, &|cell| layout.pile(before, cell) != layout.pile(position, cell));
        let emptied: CellSet = those(differing - from - to, &|cell| layout.piece(position, cell).is_none());
        changes.altered = differing - from - to - emptied;

        let is_take = matches!(last, Choice::Take(_) | Choice::Sets { verb: Verb::Take, .. });
        let is_replacing = !game.rules.piles && matches!(last, Choice::Move { .. } | Choice::Place { .. });
        let replaced = if is_take || is_replacing { to } else { CellSet::EMPTY };
        changes.captured = those(replaced, &|cell| layout.piece(before, cell).is_some());

        // A cell that was emptied saw a capture only if the board is short of as many such pieces.
        let count = |position: &Position, cells: CellSet, sort: Piece| -> u64 {
            let runs = cells.iter().flat_map(|cell| layout.pile(position, cell));
            runs.filter(|(piece, _)| *piece == sort).map(|(_, count)| count).sum()
        };
        let placed = if from.is_empty() && !is_take { to } else { CellSet::EMPTY };
        let mut left = emptied;
        while let Some(sort) = left.iter().next().and_then(|cell| layout.piece(before, cell)) {
            let cells: CellSet = those(left, &|cell| layout.piece(before, cell) == Some(sort));
            let kept = count(position, all - placed, sort);
            let are_gone = kept + count(before, cells | replaced, sort) <= count(before, all, sort);
            *if are_gone { &mut changes.captured } else { &mut changes.vacated } |= cells;
            left = left - cells;
        }
        changes
    }
}
