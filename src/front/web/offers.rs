//! The legal moves as gestures: which cells to pick for each, and what to call it on a button.

use serde::Serialize;

use super::sitting::{SWAP, Sitting};
use crate::model::bits::{Cell, CellSet};
use crate::model::board::Shape;
use crate::model::position::{Choice, Layout, Move, Piece, Verb};
use crate::model::typed::Rules;
use crate::play::session::Session;

#[derive(Default, Serialize)]
pub(super) struct Offer<'a> {
    step: String,
    label: String,
    from: Vec<&'a str>,
    to: Vec<&'a str>,
    /// Cells that stand for `to`.
    also: Vec<&'a str>,
    /// Where a sowing ends.
    ends: Vec<&'a str>,
    /// An index into the view's pieces, where the kind is part of the choice.
    piece: Option<usize>,
}

pub(super) fn cell_names(rules: &Rules, cells: CellSet) -> Vec<&str> {
    cells.iter().map(|cell| rules.board.name(cell)).collect()
}

pub(super) fn of<'a>(sitting: &'a Sitting, pieces: &[Piece]) -> Vec<Offer<'a>> {
    let Some(player) = sitting.to_move() else { return Vec::new() };
    let (session, rules) = (&sitting.session, sitting.session.rules());
    let (names, do_pieces_fall) = (|cells| cell_names(rules, cells), do_pieces_fall(session));
    let offer = |made: &Move| {
        let (choice, written) = (made.choice(), made.written(rules));
        let (from, to) = choice.cells(rules);
        let (from, to, ends) =
            if let Choice::Sow { .. } = choice { (CellSet::EMPTY, from, to) } else { (from, to, CellSet::EMPTY) };
        let kind = match choice {
            Choice::Place { kind, .. } | Choice::Sets { verb: Verb::Place(kind), .. } if rules.writes_kinds => {
                Some(kind)
            }
            Choice::Kind(kind) => Some(kind),
            _ => None,
        };
        let also = match choice {
            Choice::Place { to, .. } if do_pieces_fall => empty_in_column(session, to) - CellSet::from_iter([to]),
            _ => CellSet::EMPTY,
        };
        let label = match choice {
            Choice::Pass => "Pass".to_owned(),
            Choice::Take(_) | Choice::Sets { verb: Verb::Take, .. } => format!("Take off {}", names(to).join("+")),
            _ => written,
        };
        let piece = kind.map(|kind| session.game().layout.new_piece(player, kind));
        Offer {
            step: sitting.step_of(*made),
            label,
            from: names(from),
            to: names(to),
            also: names(also),
            ends: names(ends),
            piece: pieces.iter().position(|known| Some(*known) == piece),
        }
    };
    // Nobody picks among the moves of chance: one offer stands for all.
    let by_chance = session.is_chance().then(Offer::default);
    let moves = session.legal().iter().filter(|_| !session.is_chance()).map(offer);
    let swap = || Offer { step: SWAP.to_owned(), label: "Swap sides".to_owned(), ..Offer::default() };
    moves.chain(by_chance).chain(session.may_swap().then(swap)).collect()
}

fn empty_in_column(session: &Session, cell: Cell) -> CellSet {
    let column = |cell| session.rules().board.point(cell).map(|point| point.x);
    let empty = session.game().layout.set(session.position(), Layout::EMPTY_AT);
    empty.iter().filter(|other| column(*other) == column(cell)).collect()
}

/// Whether a piece can be put on the lowest empty cell of each column, and on no other.
fn do_pieces_fall(session: &Session) -> bool {
    let board = &session.rules().board;
    let placed = |made: &Move| if let Choice::Place { to, .. } = made.choice() { Some(to) } else { None };
    let open: CellSet = session.legal().iter().filter_map(placed).collect();
    let empty = session.game().layout.set(session.position(), Layout::EMPTY_AT);
    let lowest = |cell| empty_in_column(session, cell).iter().next();
    board.shape == Shape::Grid && open.len() <= board.width && open == empty.iter().filter_map(lowest).collect()
}
