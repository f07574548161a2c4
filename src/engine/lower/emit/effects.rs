//! Instructions that change the position.

use super::Emitter;
use crate::engine::lower::graph::{Contents, EMPTY, Kind, NodeId, SHARED, Sort};
use crate::engine::lower::translate::Bound;
use crate::engine::plan::{Change, Compute, Instruction, Register};
use crate::model::position::{Layout, Move};
use crate::model::typed::{self, Action, Effect, KindId, MAIN_STAGE, MoveRule, Phrase, TermId};

impl Emitter<'_> {
    /// What a cell of this set can hold when the rule is offered.
    fn contents_of(&mut self, cells: TermId) -> Option<Contents> {
        (self.lower.view.from, self.lower.view.last) = (self.cell_in(self.considered.from), self.last_in_status());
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

    /// Makes the move in the registers, and leaves its parts in view.
    pub(super) fn action(&mut self, rule: &MoveRule) -> Option<()> {
        let (registers, me) = (self.registers, self.lower.view.me);
        let (to, mut chosen) = (self.cell_in(self.made.to), self.lower.graph.local(self.made.from, Sort::Number));
        match &rule.action {
            Action::Place { kinds, .. } => {
                if !self.lands_on_empty(rule)? {
                    self.remove(to);
                }
                let kinds: Option<Vec<i64>> =
                    self.lower.nodes(kinds)?.iter().map(|kind| self.lower.graph.as_number(*kind)).collect();
                if let Some([only]) = kinds.as_deref() {
                    chosen = self.lower.graph.number(*only);
                }
                self.place_piece(chosen, kinds.as_deref());
            }
            Action::Move { from, .. } => {
                let is_own = self.contents_of(*from)? & !EMPTY == 1 << me
                    && self.piece_sets() == 2
                    && self.lower.graph.contents & SHARED == 0;
                let side = |player: usize| self.layout.player_at(player % 2) as Register;
                self.push(if is_own {
                    Instruction::MoveOwnPiece { mine: side(me), theirs: side(me + 1) }
                } else {
                    Change::MovePiece { sets: self.piece_sets() }.into()
                });
                self.learn(to, registers.to_set);
            }
            Action::PlaceSet { .. }
            | Action::MoveSet { .. }
            | Action::TakeSet(_)
            | Action::ChooseSet(_)
            | Action::ChoosePair { .. }
            | Action::Sow { .. } => return None,
            Action::Take(_) => self.remove(to),
            Action::ChooseNumber(_) => {
                let (number, unit, zero) = (
                    self.temporary(Sort::Number),
                    self.number(1 << Move::FROM_SHIFT),
                    self.number(-Move::LARGEST_NUMBER),
                );
                self.push(Compute::Calculate {
                    to: number,
                    a: registers.from,
                    b: unit,
                    operation: typed::Op::Multiply,
                });
                self.push(Instruction::Add { to: number, a: number, b: registers.to });
                self.push(Instruction::Add { to: number, a: number, b: zero });
                self.bindings.insert(self.made.chosen, number);
                chosen = self.lower.graph.local(self.made.chosen, Sort::Number);
            }
            Action::Pass | Action::ChooseCell(_) | Action::ChooseKind(_) | Action::ChooseWord(_) => {}
        }
        self.forget(Sort::Set);
        let (from, last) = (self.cell_in(self.made.from), self.last_in_status());
        self.lower.view = crate::engine::lower::translate::Viewpoint { me, from, to, last, chosen };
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
    fn address_by_kind(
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

    /// How many sets of players' and kinds' pieces follow the empty cells.
    fn piece_sets(&self) -> u8 {
        (self.rules.players.len() + self.layout.kind_at(0).map_or(0, |_| self.rules.kinds.len())) as u8
    }

    fn remove(&mut self, cells: NodeId) {
        let cells = self.value(cells);
        self.push(Change::Remove { cells, sets: self.piece_sets() });
        self.forget(Sort::Set);
    }

    fn store(&mut self, address: NodeId, value: NodeId) {
        match self.lower.graph.as_number(address) {
            Some(register) => self.copy(register as Register, value),
            None => {
                let (address, from) = (self.value(address), self.value(value));
                self.push(if self.lower.graph[value].sort == Sort::Set {
                    Compute::StoreSet { address, from }
                } else {
                    Compute::Store { address, from }
                });
            }
        }
        self.forget(self.lower.graph[value].sort);
    }

    /// Adds cells to the set at an address.
    fn include(&mut self, address: NodeId, cells: NodeId) {
        if self.lower.graph.as_number(address) != Some(self.spare.into()) {
            let before = self.lower.graph.make(Kind::Stored(Sort::Set), &[address]);
            let after = self.lower.graph.or(before, cells);
            self.store(address, after);
        }
    }

    /// A node with the value that this one has now, whatever later happens to the position.
    fn frozen(&mut self, node: NodeId) -> NodeId {
        if self.lower.graph[node].reads == [false; 2] && !self.lower.graph[node].may_fault {
            return node;
        }
        let sort = self.lower.graph[node].sort;
        let ((variable, local), register) = (self.lower.graph.new_variable(sort), self.temporary(sort));
        self.copy(register, node);
        self.bindings.insert(variable, register);
        local
    }

    /// `note` is to hold the stage in which the player moves again.
    pub(super) fn effects(&mut self, effects: &[Effect], note: Register) -> Option<()> {
        effects.iter().try_for_each(|effect| crate::language::deep(|| self.effect(effect, note)))?;
        (!self.overflowed).then_some(())
    }

    fn effect(&mut self, effect: &Effect, note: Register) -> Option<()> {
        match *effect {
            Effect::Remove(cells) => self.lower.node(cells).map(|cells| self.remove(cells))?,
            Effect::ChangeOwner { cells, player } => {
                self.lower.nodes(&[cells, player]).map(|nodes| self.change_owner(nodes[0], nodes[1]))?
            }
            Effect::ChangeKind { cells, kind } => {
                self.lower.nodes(&[cells, kind]).map(|nodes| self.change_kind(nodes[0], nodes[1]))?
            }
            Effect::Shift { .. } | Effect::SetHand { .. } => return None,
            Effect::Put { count: Some(_), .. } | Effect::Put { player: Some(_), .. } => return None,
            Effect::Put { count: None, player: None, kind, cells } => {
                self.lower.nodes(&[cells, kind]).map(|nodes| self.put(nodes[0], nodes[1]))?
            }
            Effect::Set { var, player, value } => {
                let player = player.map_or(Some(None), |player| self.lower.node(player).map(Some))?;
                let (address, value) = (self.lower.var_address(var, player), self.lower.node(value)?);
                self.store(address, value);
            }
            Effect::Again | Effect::Continue(_) => {
                let stage = self.number(if let Effect::Continue(stage) = effect { *stage } else { MAIN_STAGE } as i64);
                self.push(Instruction::Copy { to: note, from: stage });
            }
            Effect::Say(ref phrases) => {
                for phrase in phrases {
                    let Phrase::Value(term) = phrase else { continue };
                    let (_, probes) = self.lower.bound(*term)?;
                    self.probe(&probes);
                }
            }
            Effect::If(condition, ref effects) => {
                let condition = self.lower.node(condition)?;
                self.provided(condition, |emitter| emitter.effects(effects, note))?;
            }
            Effect::Bind(slot, term) => {
                let bound = match self.lower.bound(term)? {
                    (Bound::Node(node), _) => Bound::Node(self.frozen(node)),
                    (Bound::Ways(ways), _) => {
                        Bound::Ways(ways.into_iter().map(|(condition, ways)| (self.frozen(condition), ways)).collect())
                    }
                    (Bound::Family(_), _) => return None,
                };
                self.lower.slots[usize::from(slot)] = Some(bound);
            }
        }
        Some(())
    }

    fn probe(&mut self, nodes: &[NodeId]) {
        for node in nodes {
            if self.lower.graph[*node].may_fault {
                self.value(*node);
            }
        }
    }

    fn change_owner(&mut self, cells: NodeId, player: NodeId) {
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

    fn change_kind(&mut self, cells: NodeId, kind: NodeId) {
        let (layout, graph) = (self.layout, &mut self.lower.graph);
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

    fn put(&mut self, cells: NodeId, kind: NodeId) {
        let (layout, me, cells, kind) = (self.layout, self.lower.view.me, self.frozen(cells), self.frozen(kind));
        self.remove(cells);
        let register = self.value(cells);
        self.push(Change::Clear { cells: register, first: Layout::EMPTY_AT as Register, sets: 1 });
        let owner =
            self.address_by_kind(kind, None, |kind| layout.new_piece(me, kind).owner.map(|me| layout.player_at(me)));
        self.include(owner, cells);
        let of_kind = self.address_by_kind(kind, None, |kind| layout.kind_at(kind));
        self.include(of_kind, cells);
        self.forget(Sort::Set);
    }
}

/// The stages that these effects can go on to.
pub(super) fn continuations(effects: &[Effect], stages: &mut Vec<usize>) {
    for effect in effects {
        match effect {
            Effect::Again if !stages.contains(&MAIN_STAGE) => stages.push(MAIN_STAGE),
            Effect::Continue(stage) if !stages.contains(stage) => stages.push(*stage),
            Effect::If(_, effects) => crate::language::deep(|| continuations(effects, stages)),
            _ => {}
        }
    }
}

pub(super) fn changes_pieces(effects: &[Effect]) -> bool {
    effects.iter().any(|effect| match effect {
        Effect::If(_, effects) => crate::language::deep(|| changes_pieces(effects)),
        other => matches!(
            other,
            Effect::Remove(_) | Effect::ChangeOwner { .. } | Effect::ChangeKind { .. } | Effect::Put { .. }
        ),
    })
}
