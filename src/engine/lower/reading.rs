//! Lowers the terms that read the position, as it is or as it was before the move.
//!
//! The earlier position is a copy, which follows the present one in memory.

use super::graph::{Contents, EMPTY, Kind, NodeId, SHARED, Sort};
use super::translate::Translator;
use crate::model::position::Layout;
use crate::model::typed::{KindId, Op, PlayerId, TermId, Type};

/// No game is longer than this.
const MOST_MOVES_MADE: i64 = 1 << 48;

impl Translator<'_> {
    pub(super) fn of_position(&mut self, id: TermId) -> Option<NodeId> {
        let (rules, layout, me, term) = (self.rules, self.layout, self.view.me, &self.rules.terms[id]);
        let nodes = self.nodes(&term.args)?;
        Some(match term.op {
            Op::Next | Op::Previous if self.has_drop_outs => {
                let status = self.address(layout.len - 1);
                self.graph.make(Kind::Neighbour { of: me, next: term.op == Op::Next, status }, &[])
            }
            Op::Next => self.graph.number(((me + 1) % rules.seats) as i64),
            Op::Previous => self.graph.number(((me + rules.seats - 1) % rules.seats) as i64),
            Op::Moves => {
                let most = (self.start[layout.moves_at?] as i64).saturating_add(MOST_MOVES_MADE);
                self.graph.make(Kind::Counter { at: self.address(layout.moves_at?), most }, &[])
            }
            Op::Var(var) => {
                let address = self.var_address(var, nodes.first().copied());
                self.graph.make(Kind::Stored(if term.ty == Type::Cells { Sort::Set } else { Sort::Number }), &[address])
            }
            Op::Hand => self.switch(nodes[0], rules.players.len(), |translator, player| {
                let zero = translator.graph.number(0);
                if let Some(kind) = nodes.get(1) {
                    return translator.switch(*kind, rules.kinds.len(), |translator, kind| {
                        translator.in_hand(player, kind).unwrap_or(zero)
                    });
                }
                let hands: Vec<NodeId> =
                    (0..rules.kinds.len()).filter_map(|kind| translator.in_hand(player, kind)).collect();
                hands.into_iter().fold(zero, |sum, hand| translator.graph.calculate(Op::Add, sum, hand))
            }),
            Op::Empty => self.holding(EMPTY),
            Op::Filled => self.holding(!EMPTY),
            Op::Theirs => self.theirs(),
            Op::Pieces if rules.terms[term.args[0]].ty == Type::Kind => {
                self.switch(nodes[0], rules.kinds.len(), Self::of_kind)
            }
            Op::Pieces => {
                self.switch(nodes[0], rules.players.len(), |translator, player| translator.holding(1 << player))
            }
            Op::Pile => self.graph.make(Kind::Height(self.address(layout.piles.as_ref()?.at)), &nodes),
            Op::Worth => {
                let classes: Vec<_> =
                    (0..rules.kinds.len()).map(|kind| (rules.kinds[kind].worth, self.of_kind(kind))).collect();
                self.graph.weigh(nodes[0], &classes)?
            }
            _ => return None,
        })
    }

    /// Where a word of the position in view is.
    fn address(&self, at: usize) -> usize {
        at + if self.view.is_past { self.layout.len } else { 0 }
    }

    pub(super) fn stored_set(&mut self, at: usize) -> NodeId {
        let address = self.graph.number(self.address(at) as i64);
        self.graph.make(Kind::Stored(Sort::Set), &[address])
    }

    /// The cells with any of these contents. The rewrites know about those of the present position only.
    pub(super) fn holding(&mut self, contents: Contents) -> NodeId {
        let contents = contents & self.graph.contents;
        if !self.view.is_past {
            return self.graph.holding(contents);
        }
        if contents & SHARED != 0 || contents == self.graph.contents & !EMPTY {
            let (all, others) = (self.graph.all(), self.holding(!contents));
            return self.graph.and_not(all, others);
        }
        let layout = self.layout;
        let players = (0..self.rules.players.len()).map(|player| (1 << player, layout.player_at(player)));
        let parts = players.chain([(EMPTY, Layout::EMPTY_AT)]).filter(|(part, _)| contents & part != 0);
        parts.fold(self.graph.nothing(), |cells, (_, at)| {
            let part = self.stored_set(at);
            self.graph.or(cells, part)
        })
    }

    /// How many of a kind a player has in hand; `None` if the kind is unlimited.
    pub(super) fn in_hand(&mut self, player: PlayerId, kind: KindId) -> Option<NodeId> {
        let at = self.layout.hand_at(player, kind)?;
        Some(match if self.sets_hands { i64::MAX } else { self.start[at] as i64 } {
            0 => self.graph.number(0),
            most => self.graph.make(Kind::Counter { at: self.address(at), most }, &[]),
        })
    }

    pub(super) fn var_address(&mut self, var: usize, player: Option<NodeId>) -> NodeId {
        let addresses =
            (0..self.rules.players.len()).map(|player| self.address(self.layout.var_at(var, player)) as i64).collect();
        let player = player.unwrap_or_else(|| self.graph.number(0));
        self.graph.entry(addresses, player)
    }

    pub(super) fn of_kind(&mut self, kind: KindId) -> NodeId {
        match self.layout.kind_at(kind) {
            Some(at) => self.stored_set(at),
            None => self.holding(!EMPTY),
        }
    }

    pub(super) fn theirs(&mut self) -> NodeId {
        self.holding(!(EMPTY | SHARED | 1 << self.view.me))
    }
}
