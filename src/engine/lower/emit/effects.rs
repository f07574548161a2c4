//! Instructions that carry out a rule's effects.

#![deny(clippy::wildcard_enum_match_arm)]

use super::Emitter;
use crate::engine::lower::families::Members;
use crate::engine::lower::graph::{Kind, NodeId, Sort};
use crate::engine::lower::translate::Bound;
use crate::engine::plan::{Compute, Instruction, Register};
use crate::model::typed::{Effect, KindId, MAIN_STAGE, Op, Phrase, PlayerId};

impl Emitter<'_> {
    pub(super) fn store(&mut self, address: NodeId, value: NodeId) {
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
    pub(super) fn include(&mut self, address: NodeId, cells: NodeId) {
        if self.lower.graph.as_number(address) != Some(self.spare.into()) {
            let before = self.lower.graph.make(Kind::Stored(Sort::Set), &[address]);
            let after = self.lower.graph.or(before, cells);
            self.store(address, after);
        }
    }

    /// A node with the value that this one has now, whatever later happens to the position.
    pub(super) fn frozen(&mut self, node: NodeId) -> NodeId {
        if self.lower.graph[node].reads == [false; 2] && !self.lower.graph[node].may_fault {
            return node;
        }
        let sort = self.lower.graph[node].sort;
        let register = self.temporary(sort);
        self.copy(register, node);
        self.bound_to(register, sort)
    }

    /// What `of` gives for a player and a kind.
    pub(super) fn by_player_and_kind(
        &mut self,
        player: NodeId,
        kind: NodeId,
        of: impl Fn(PlayerId, KindId) -> usize,
    ) -> NodeId {
        let (graph, kinds) = (&mut self.lower.graph, self.rules.kinds.len());
        let row = |player: PlayerId| (0..kinds).map(|kind| of(player, kind) as i64).collect::<Vec<_>>();
        if let Some(player) = graph.as_number(player) {
            return graph.entry(row(player as PlayerId), kind);
        }
        let width = graph.number(kinds as i64);
        let start = graph.calculate(Op::Multiply, player, width);
        let index = graph.calculate(Op::Add, start, kind);
        graph.entry((0..self.rules.players.len()).flat_map(row).collect(), index)
    }

    /// `note` is to hold the stage in which the player moves again, unless that is known before play.
    pub(super) fn effects(&mut self, effects: &[Effect], note: Option<Register>) -> Option<()> {
        effects.iter().try_for_each(|effect| crate::language::deep(|| self.effect(effect, note)))?;
        (!self.overflowed).then_some(())
    }

    fn effect(&mut self, effect: &Effect, note: Option<Register>) -> Option<()> {
        let me = self.lower.view.me;
        match *effect {
            Effect::Remove(cells) => self.lower.node(cells).map(|cells| self.remove(cells))?,
            Effect::ChangeOwner { cells, player } => {
                self.lower.nodes(&[cells, player]).map(|nodes| self.change_owner(nodes[0], nodes[1]))?
            }
            Effect::ChangeKind { cells, kind } => {
                self.lower.nodes(&[cells, kind]).map(|nodes| self.change_kind(nodes[0], nodes[1]))?
            }
            Effect::Put { count, player, kind, cells } => {
                let mut or = |term: Option<_>, usual: usize| match term {
                    Some(term) => self.lower.node(term),
                    None => Some(self.lower.graph.number(usual as i64)),
                };
                let (count, player) = (or(count, 1)?, or(player, me)?);
                self.lower.nodes(&[kind, cells]).map(|nodes| self.put(count, player, nodes[0], nodes[1]))?
            }
            Effect::Shift { cells, direction } => {
                self.lower.nodes(&[cells, direction]).map(|nodes| self.shift(nodes[0], nodes[1]))?
            }
            Effect::SetHand { player, kind, value } => {
                self.lower.nodes(&[player, kind, value]).map(|nodes| self.set_hand(nodes[0], nodes[1], nodes[2]))?
            }
            Effect::Set { var, player, value } => {
                let player = player.map_or(Some(None), |player| self.lower.node(player).map(Some))?;
                let (address, value) = (self.lower.var_address(var, player), self.lower.node(value)?);
                self.store(address, value);
            }
            Effect::Again | Effect::Continue(_) => {
                let stage = self.number(if let Effect::Continue(stage) = effect { *stage } else { MAIN_STAGE } as i64);
                note.into_iter().for_each(|to| self.push(Instruction::Copy { to, from: stage }));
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
                    (Bound::Family(family), probes) => {
                        self.probe(&probes);
                        let list = self.lower.list(&family.parts);
                        let list = self.frozen(list);
                        Bound::Family(Members { parts: vec![self.lower.members_of_list(list)], probes: Vec::new() })
                    }
                };
                self.lower.slots[usize::from(slot)] = Some(bound);
            }
        }
        Some(())
    }

    fn set_hand(&mut self, player: NodeId, kind: NodeId, count: NodeId) {
        self.probe(&[player, kind, count]);
        let (layout, spare) = (self.layout, usize::from(self.spare));
        let is_limited =
            self.by_player_and_kind(player, kind, |player, kind| layout.hand_at(player, kind).is_some().into());
        let address =
            self.by_player_and_kind(player, kind, |player, kind| layout.hand_at(player, kind).unwrap_or(spare));
        self.provided(is_limited, |emitter| {
            if emitter.lower.graph[count].range.0 < 0 {
                let count = emitter.value(count);
                emitter.push(Compute::CheckHand { count });
            }
            emitter.store(address, count);
        });
    }

    pub(super) fn probe(&mut self, nodes: &[NodeId]) {
        for node in nodes {
            if self.lower.graph[*node].may_fault {
                self.value(*node);
            }
        }
    }
}
