//! What the latest move did, besides what its name says. It is read from the positions before and after.

use super::Session;
use crate::model::bits::{Cell, CellSet};
use crate::model::position::{Choice, Piece, Position, Verb};
use crate::model::typed::{Effect, KindId, PlayerId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Sowed {
        piece: Piece,
        count: u64,
        last: Cell,
    },
    /// Pieces of other players, or shared ones, each with its cell.
    Captured(Vec<(Cell, Piece)>),
    /// The mover's own pieces.
    Lost(CellSet),
    /// Pieces that changed sides.
    Turned(CellSet),
    Became(Cell, KindId),
    Shifted,
    PushedOff(u64),
    Scored(PlayerId, i128),
}

impl Session {
    pub(crate) fn changes(&self) -> Vec<Change> {
        let Some((before, made)) = self.previous_position().zip(self.moves.last()) else {
            return Vec::new();
        };
        let (rules, layout, after, me) = (self.rules(), &*self.game.layout, self.position(), self.latest_mover());
        let does =
            |sort: fn(&Effect) -> bool| made.rule().is_some_and(|rule| rules.moves[rule].all_effects().any(sort));
        let (choice, (from, to)) = (made.choice(), made.choice().cells(rules));
        let is_step = matches!(choice, Choice::Move { .. } | Choice::Sets { verb: Verb::Move { .. }, .. });
        let is_placement = matches!(choice, Choice::Place { .. } | Choice::Sets { verb: Verb::Place(_), .. });
        let lifted = if is_step || matches!(choice, Choice::Sow { .. }) { from } else { CellSet::EMPTY };
        // The piece that a cell would hold if the move had no effects.
        let expected = |cell: Cell| match to.iter().position(|landing| landing == cell) {
            Some(nth) if is_step => layout.piece(before, from.iter().nth(nth)?),
            Some(_) if is_placement => Some(layout.new_piece(me, choice.chosen() as KindId)),
            _ => layout.piece(before, cell).filter(|_| !lifted.contains(cell)),
        };
        let altered = |differs: &dyn Fn(Piece, Piece) -> bool| -> CellSet {
            let both = |cell: &Cell| expected(*cell).zip(layout.piece(after, *cell));
            rules.board.all.iter().filter(|cell| both(cell).is_some_and(|(old, new)| differs(old, new))).collect()
        };
        let count = |position: &Position, cells: CellSet, mine: bool| -> u64 {
            let runs = cells.iter().flat_map(|cell| layout.pile(position, cell));
            runs.filter(|(piece, _)| (piece.owner == Some(me)) == mine).map(|(_, count)| count).sum()
        };
        let fallen = |cells: CellSet, mine: bool| count(before, cells, mine).saturating_sub(count(after, cells, mine));

        let mut changes = Vec::new();
        if let Choice::Sow { from, to } = choice {
            let sown = |piece| Change::Sowed { piece, count: layout.height(before, from), last: to };
            changes.extend(layout.piece(before, from).map(sown));
        }
        if does(|effect| matches!(effect, Effect::Shift { .. })) {
            let has_others_moved =
                (rules.board.all - from - to).iter().any(|cell| expected(cell) != layout.piece(after, cell));
            match fallen(rules.board.all, false) {
                0 => changes.extend(has_others_moved.then_some(Change::Shifted)),
                gone => changes.push(Change::PushedOff(gone)),
            }
        } else {
            let can_turn = does(|effect| matches!(effect, Effect::ChangeOwner { .. }));
            let can_crown = does(|effect| matches!(effect, Effect::ChangeKind { .. }));
            let turned = altered(&|old, new| can_turn && old.owner != new.owner && old.kind == new.kind);
            let crowned = altered(&|old, new| can_crown && old.kind != new.kind);
            let left = |mine| {
                let kept = (turned | crowned) - if is_step || is_placement { to } else { CellSet::EMPTY };
                (rules.board.all - lifted - kept).iter().filter(move |cell| fallen(CellSet::of(*cell), mine) > 0)
            };
            let captured: Vec<_> = left(false).filter_map(|cell| Some((cell, layout.piece(before, cell)?))).collect();
            let placed = if is_placement { to.len() as u64 } else { 0 };
            let has_fewer = count(after, rules.board.all, true) < count(before, rules.board.all, true) + placed;
            let is_taking = matches!(choice, Choice::Take(_) | Choice::Sets { verb: Verb::Take, .. });
            let lost: CellSet = left(true).filter(|cell| has_fewer && !(is_taking && to.contains(*cell))).collect();
            changes.extend((!captured.is_empty()).then_some(Change::Captured(captured)));
            changes.extend((!lost.is_empty()).then_some(Change::Lost(lost)));
            changes.extend((!turned.is_empty()).then_some(Change::Turned(turned)));
            changes
                .extend(crowned.iter().filter_map(|cell| Some(Change::Became(cell, layout.piece(after, cell)?.kind))));
        }
        for (score, player) in rules.score.into_iter().flat_map(|score| (0..rules.seats).map(move |it| (score, it))) {
            let points = |position| i128::from(layout.var(position, score, player).as_number().unwrap_or_default());
            changes.extend(
                Some(points(after) - points(before)).filter(|gain| *gain != 0).map(|gain| Change::Scored(player, gain)),
            );
        }
        changes
    }
}
