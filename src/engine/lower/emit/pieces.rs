//! Instructions that put pieces down, change them and take them away, with piles or without.

use super::Emitter;
use crate::engine::lower::graph::{EMPTY, Kind, NodeId, SHARED, Sort};
use crate::engine::plan::{Change, Instruction, PileChange, Register};
use crate::model::position::{Layout, Piece, Piles};
use crate::model::typed::{KindId, PlayerId};

/// A piece's digit in a pile, or 0 if its owner has no seat.
fn digit(piles: &Piles, piece: Piece) -> usize {
    piles.sorts.iter().position(|sort| *sort == piece).map_or(0, |index| index + 1)
}

impl Emitter<'_> {
    /// How many sets of players' and kinds' pieces follow the empty cells.
    pub(super) fn piece_sets(&self) -> u8 {
        (self.rules.players.len() + self.layout.kind_at(0).map_or(0, |_| self.rules.kinds.len())) as u8
    }

    /// Writes the one of two changes that suits the game.
    pub(super) fn change_pieces(&mut self, plain: impl Into<Instruction>, with_piles: PileChange) {
        self.push(if self.rules.piles { Change::Piles(with_piles).into() } else { plain.into() });
        self.forget(Sort::Set);
    }

    pub(super) fn remove(&mut self, cells: NodeId) {
        let cells = self.value(cells);
        self.change_pieces(Instruction::Remove { cells, sets: self.piece_sets() }, PileChange::Remove { cells });
    }

    pub(super) fn shift(&mut self, cells: NodeId, way: NodeId) {
        let (cells, way) = (self.value(cells), self.value(way));
        self.change_pieces(Change::Shift { cells, way, sets: self.piece_sets() }, PileChange::Shift { cells, way });
    }

    pub(super) fn put(&mut self, count: NodeId, player: NodeId, kind: NodeId, cells: NodeId) {
        let (layout, seats, spare) = (self.layout, self.rules.seats, usize::from(self.spare));
        if let Some(piles) = &layout.piles {
            let of = |player, kind| if player < seats { digit(piles, layout.new_piece(player, kind)) } else { 0 };
            let sort = self.by_player_and_kind(player, kind, of);
            let [cells, sort, count] = [cells, sort, count].map(|node| self.value(node));
            self.push(Change::Piles(PileChange::Put { cells, sort, count }));
            return self.forget(Sort::Set);
        }
        let [count, player, kind, cells] = [count, player, kind, cells].map(|node| self.frozen(node));
        let graph = &mut self.lower.graph;
        let (zero, seats) = (graph.number(0), graph.number(seats as i64));
        let conditions = [graph.make(Kind::Less, &[zero, count]), graph.make(Kind::Less, &[player, seats])];
        let puts_some = graph.all_of(&conditions);
        self.provided(puts_some, |emitter| {
            emitter.remove(cells);
            let register = emitter.value(cells);
            emitter.push(Change::Clear { cells: register, first: Layout::EMPTY_AT as Register, sets: 1 });
            let owner =
                |player, kind| layout.new_piece(player, kind).owner.map_or(spare, |owner| layout.player_at(owner));
            let owner = emitter.by_player_and_kind(player, kind, owner);
            emitter.include(owner, cells);
            let of_kind = emitter.address_by_kind(kind, None, |kind| layout.kind_at(kind));
            emitter.include(of_kind, cells);
            emitter.forget(Sort::Set);
        });
    }

    /// Changes the top pieces of piles. `into` is given a piece and the value of `row`, which is below `rows`.
    fn replace_tops(
        &mut self,
        piles: &Piles,
        cells: NodeId,
        row: NodeId,
        rows: usize,
        into: impl Fn(Piece, usize) -> Piece,
    ) {
        let changed = |row: usize, sort: Piece| match digit(piles, into(sort, row)) {
            0 => digit(piles, sort) as u16,
            other => other as u16,
        };
        let into = (0..rows)
            .flat_map(|row| piles.sorts.iter().map(move |sort| (row, *sort)))
            .map(|(row, sort)| changed(row, sort))
            .collect();
        let (cells, row) = (self.value(cells), self.value(row));
        self.push(Change::Piles(PileChange::Replace { cells, row, into }));
        self.forget(Sort::Set);
    }

    pub(super) fn change_owner(&mut self, cells: NodeId, player: NodeId) {
        if let Some(piles) = &self.layout.piles {
            let into = |piece: Piece, player: PlayerId| Piece { owner: piece.owner.and(Some(player)), ..piece };
            return self.replace_tops(piles, cells, player, self.rules.players.len(), into);
        }
        let (owners, players) = (self.lower.graph[cells].contents, self.rules.players.len());
        // Only a set of the position itself could change while it is read.
        let cells = if usize::from(self.value(cells)) < self.layout.len { self.frozen(cells) } else { cells };
        let (cells, player) = (self.value(cells), self.frozen(player));
        for new in 0..players {
            let number = self.lower.graph.number(new as i64);
            let is_it = self.lower.graph.make(Kind::Equal, &[player, number]);
            if self.lower.graph.as_number(is_it) != Some(0) {
                self.provided(is_it, |emitter| {
                    for old in (0..players).filter(|old| *old != new && owners >> old & 1 == 1) {
                        let [from, to] = [old, new].map(|player| emitter.layout.player_at(player) as Register);
                        emitter.push(Instruction::Transfer { cells, from, to });
                    }
                });
            }
        }
        self.forget(Sort::Set);
    }

    pub(super) fn change_kind(&mut self, cells: NodeId, kind: NodeId) {
        let (layout, me, graph) = (self.layout, self.lower.view.me, &mut self.lower.graph);
        if let Some(piles) = &layout.piles {
            let into = |piece: Piece, kind: KindId| layout.new_piece(piece.owner.unwrap_or(me), kind);
            return self.replace_tops(piles, cells, kind, self.rules.kinds.len(), into);
        }
        let filled = graph.holding(!EMPTY);
        let pieces = graph.and(cells, filled);
        let (pieces, kind) = (self.frozen(pieces), self.frozen(kind));
        let Some(first_kind) = layout.kind_at(0) else { return };
        let graph = &mut self.lower.graph;
        let is_shared = graph.entry(self.rules.kinds.iter().map(|kind| kind.shared.into()).collect(), kind);
        let (some, is_owned, shared, mine) = (
            graph.some(pieces),
            graph.not(is_shared),
            graph.holding(SHARED),
            graph.number(layout.player_at(self.lower.view.me) as i64),
        );
        let claimed = graph.and(pieces, shared);
        let (claimed, released) = (graph.only_if(is_owned, claimed), graph.only_if(is_shared, pieces));
        self.provided(some, |emitter| {
            emitter.include(mine, claimed);
            for (cells, first, sets) in [
                (released, layout.player_at(0), emitter.rules.players.len()),
                (pieces, first_kind, emitter.rules.kinds.len()),
            ] {
                if emitter.lower.graph[cells].contents != 0 {
                    let cells = emitter.value(cells);
                    emitter.push(Change::Clear { cells, first: first as Register, sets: sets as u8 });
                }
            }
            emitter.forget(Sort::Set);
            let of_kind = emitter.address_by_kind(kind, None, |kind| layout.kind_at(kind));
            emitter.include(of_kind, pieces);
        });
    }
}
