//! Instructions that carry out a rule's action.

#![deny(clippy::wildcard_enum_match_arm)]

use super::Emitter;
use crate::engine::lower::graph::{Contents, EMPTY, Kind, NodeId, SHARED, Sort};
use crate::engine::lower::translate::Viewpoint;
use crate::engine::plan::{Change, Compute, Instruction, PileChange, Register};
use crate::model::position::Move;
use crate::model::typed::{self, Action, KindId, MoveRule, TermId};

/// What a move has as its `from` or its `to`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Named {
    Nothing,
    Cell,
    Set,
}

impl Emitter<'_> {
    /// What the moves of an action have as `from`, and as `to`.
    pub(super) fn named_by(&self, action: &Action) -> [Named; 2] {
        let of =
            |term: &TermId| if self.rules.terms[*term].ty == typed::Type::Family { Named::Set } else { Named::Cell };
        match action {
            Action::Place { .. } | Action::Take(_) | Action::ChooseCell(_) => [Named::Nothing, Named::Cell],
            Action::PlaceSet { .. } | Action::TakeSet(_) | Action::ChooseSet(_) => [Named::Nothing, Named::Set],
            Action::Move { from, to } | Action::MoveSet { from, to } | Action::ChoosePair { from, to } => {
                [of(from), of(to)]
            }
            Action::Sow { .. } => [Named::Cell; 2],
            Action::Pass | Action::ChooseNumber(_) | Action::ChooseKind(_) | Action::ChooseWord(_) => {
                [Named::Nothing; 2]
            }
        }
    }

    /// What a cell of this set can hold when the rule is offered.
    fn contents_of(&mut self, cells: TermId) -> Option<Contents> {
        (self.lower.view.from, self.lower.view.last) = (self.cell_in(self.considered.from), self.last_in_position());
        let cells = self.lower.node(cells)?;
        Some(self.lower.graph[cells].contents)
    }

    /// Whether a `place` rule offers only empty cells.
    pub(super) fn lands_on_empty(&mut self, rule: &MoveRule) -> Option<bool> {
        let Action::Place { cells, .. } = rule.action else { return Some(false) };
        if self.contents_of(cells)? & !EMPTY == 0 {
            return Some(true);
        }
        let Some((when, _)) = rule.when else { return Some(false) };
        (self.lower.view.to, self.lower.view.chosen) =
            (self.cell_in(self.considered.to), self.lower.graph.local(self.considered.chosen, Sort::Number));
        let nodes = self.lower.nodes(&[cells, when])?;
        let offered = self.lower.graph.filter(nodes[0], self.considered.to, nodes[1]);
        Some(self.lower.graph[offered].contents & !EMPTY == 0)
    }

    /// Puts the `from` and `to` of the move in the registers in view.
    pub(super) fn view_move(&mut self, action: &Action) {
        let (registers, [from, to]) = (self.registers, self.named_by(action));
        let parts = [
            (from, self.made.from, registers.from, registers.from_set),
            (to, self.made.to, registers.to, registers.to_set),
        ];
        let [from, to] = parts.map(|(named, variable, target, set)| match named {
            Named::Nothing => self.lower.graph.nothing(),
            Named::Cell => self.cell_in(variable),
            Named::Set => {
                self.push(Compute::TargetCells { to: set, target });
                self.bound_to(set, Sort::Set)
            }
        });
        self.lower.view = Viewpoint { from, to, last: self.last_in_position(), ..self.lower.view };
    }

    /// Makes the move in the registers, and leaves its parts in view.
    pub(super) fn action(&mut self, rule: &MoveRule) -> Option<()> {
        let (registers, me, sets) = (self.registers, self.lower.view.me, self.piece_sets());
        let lands_on_empty = self.lands_on_empty(rule)?;
        let is_own = if let Action::Move { from, .. } = rule.action {
            self.contents_of(from)? & !EMPTY == 1 << me
        } else {
            false
        };
        self.view_move(&rule.action);
        let Viewpoint { from, to, .. } = self.lower.view;
        let mut chosen = self.lower.graph.local(self.made.from, Sort::Number);
        match &rule.action {
            Action::Place { kinds, .. } | Action::PlaceSet { kinds, .. } => {
                let kinds: Option<Vec<i64>> =
                    self.lower.nodes(kinds)?.iter().map(|kind| self.lower.graph.as_number(*kind)).collect();
                if let Some([only]) = kinds.as_deref() {
                    chosen = self.lower.graph.number(*only);
                }
                if self.rules.piles || self.lower.graph.as_single(to).is_none() {
                    let [one, player] = [1, me as i64].map(|number| self.lower.graph.number(number));
                    self.put(one, player, chosen, to);
                } else {
                    if !lands_on_empty {
                        self.remove(to);
                    }
                    self.place_piece(chosen, kinds.as_deref());
                }
                self.pay_from_hand(chosen, kinds.as_deref());
            }
            Action::Move { .. } if !self.rules.piles => {
                let side = |player: usize| self.layout.player_at(player % 2) as Register;
                self.push(if is_own && sets == 2 && self.lower.graph.contents & SHARED == 0 {
                    Instruction::MoveOwnPiece { mine: side(me), theirs: side(me + 1) }
                } else {
                    Instruction::MovePiece { sets }
                });
                self.learn(to, registers.to_set);
            }
            Action::Move { .. } | Action::MoveSet { .. } => {
                let (from, to) = (self.value(from), self.value(to));
                self.change_pieces(Change::MovePieces { from, to, sets }, PileChange::Move { from, to });
            }
            Action::Take(_) | Action::TakeSet(_) => {
                let cells = self.value(to);
                self.change_pieces(Instruction::Remove { cells, sets }, PileChange::Lift { cells });
            }
            Action::Sow { direction, over, .. } if let Some(paths) = self.sowing_paths(*direction, *over) => {
                self.push(Change::Sow { paths })
            }
            Action::Sow { direction, over, .. } => {
                let nodes = self.lower.nodes(&[*direction, *over])?;
                let (way, over) = (self.value(nodes[0]), self.value(nodes[1]));
                self.push(Change::Piles(PileChange::Sow { way, over }));
            }
            Action::ChooseNumber(_) => {
                let number = self.temporary(Sort::Number);
                let (unit, zero) = (self.number(1 << Move::FROM_SHIFT), self.number(-Move::LARGEST_NUMBER));
                self.push(Compute::Calculate {
                    to: number,
                    a: registers.from,
                    b: unit,
                    operation: typed::Op::Multiply,
                });
                self.push(Instruction::Add { to: number, a: number, b: registers.to });
                self.push(Instruction::Add { to: number, a: number, b: zero });
                chosen = self.bound_to(number, Sort::Number);
            }
            Action::Pass | Action::ChooseCell(_) | Action::ChooseSet(_) | Action::ChoosePair { .. } => {}
            Action::ChooseKind(_) | Action::ChooseWord(_) => {}
        }
        self.forget(Sort::Set);
        self.lower.view.chosen = chosen;
        Some(())
    }

    /// `offered` lists the kinds that it can be, where that is known.
    fn place_piece(&mut self, kind: NodeId, offered: Option<&[i64]>) {
        let (layout, me, to) = (self.layout, self.lower.view.me, self.cell_in(self.made.to));
        let owner =
            self.address_by_kind(kind, offered, |kind| layout.new_piece(me, kind).owner.map(|me| layout.player_at(me)));
        let known_owner = self.lower.graph.as_number(owner).map(|owner| owner as Register);
        self.push(Instruction::Place { owner: known_owner.unwrap_or(self.spare) });
        self.learn(to, self.registers.to_set);
        if known_owner.is_none() {
            self.include(owner, to);
        }
        let of_kind = self.address_by_kind(kind, offered, |kind| layout.kind_at(kind));
        self.include(of_kind, to);
    }

    fn pay_from_hand(&mut self, kind: NodeId, offered: Option<&[i64]>) {
        let (layout, me) = (self.layout, self.lower.view.me);
        let hand = self.address_by_kind(kind, offered, |kind| layout.hand_at(me, kind));
        if self.lower.graph.as_number(hand) != Some(self.spare.into()) {
            // The spare register holds any bits at all, so it is cleared before it is counted down.
            if self.lower.graph.as_number(hand).is_none() && self.rules.kinds.iter().any(|kind| kind.hands.is_none()) {
                let zero = self.number(0);
                self.push(Instruction::Copy { to: self.spare, from: zero });
            }
            let (left, less) =
                (self.lower.graph.make(Kind::Stored(Sort::Number), &[hand]), self.lower.graph.number(-1));
            let left = self.lower.graph.calculate(typed::Op::Add, left, less);
            self.store(hand, left);
        }
    }

    /// The address that `of` gives for a kind, or that of the spare register.
    pub(super) fn address_by_kind(
        &mut self,
        kind: NodeId,
        offered: Option<&[i64]>,
        of: impl Fn(KindId) -> Option<usize>,
    ) -> NodeId {
        let possible = |kind: usize| {
            offered.filter(|offered| !offered.contains(&(kind as i64))).map_or(kind, |offered| offered[0] as usize)
        };
        let addresses =
            (0..self.rules.kinds.len()).map(|kind| of(possible(kind)).unwrap_or(self.spare.into()) as i64).collect();
        self.lower.graph.entry(addresses, kind)
    }
}
