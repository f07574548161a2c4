//! What the set-up and the effects of a game leave possible.

use super::bounds::{Bounds, Content};
use crate::analysis::check::walk;
use crate::engine::game::Game;
use crate::model::plain::set_up;
use crate::model::typed::{Action, Effect, Rules, TermId, Value, Verdict};

pub(super) struct Stock {
    /// The value of each var that no effect sets, if it is the same for all.
    pub(super) unchanging: Vec<Option<Value>>,
    /// The most pieces that each player can have on the board.
    pub(super) most_owned: Vec<usize>,
    pub(super) kinds_in_play: Vec<bool>,
    pub(super) largest_hand: i64,
    /// False if every move fills a cell for good.
    pub(super) may_go_round: bool,
}

impl Stock {
    /// `None` if the game cannot even be set up.
    pub(super) fn of(game: &Game) -> Option<Self> {
        let (rules, layout) = (&*game.rules, &*game.layout);
        let start = set_up(rules, layout).ok()?;
        let first_value = |var| {
            let value = layout.var(&start, var, 0);
            (1..rules.players.len()).all(|player| layout.var(&start, var, player) == value).then_some(value)
        };
        let in_hand = |player: usize| {
            let hands = rules.kinds.iter().filter_map(|kind| kind.hands.as_ref()?.get(player));
            hands.fold(0_i64, |sum, count| sum.saturating_add(*count))
        };
        let owned = |player| layout.set(&start, layout.player_at(player)).len() + in_hand(player) as usize;
        let mut stock = Self {
            unchanging: (0..rules.vars.len()).map(first_value).collect(),
            most_owned: (0..rules.players.len()).map(|player| owned(player).min(rules.board.span())).collect(),
            kinds_in_play: vec![false; rules.kinds.len()],
            largest_hand: (0..rules.players.len()).map(in_hand).max().unwrap_or(0),
            may_go_round: true,
        };
        rules.starts.iter().for_each(|start| stock.kinds_in_play[start.kind] = true);
        let mut removes = false;
        for rule in &rules.moves {
            if let Action::Place { kinds, .. } = &rule.action {
                kinds.iter().for_each(|kind| stock.bring_in(rules, *kind, true));
            }
            for effect in walk::effects(&rule.effects) {
                match effect {
                    Effect::Put { kind, .. } | Effect::ChangeKind { kind, .. } => stock.bring_in(rules, *kind, false),
                    Effect::ChangeOwner { .. } => stock.most_owned.fill(rules.board.span()),
                    Effect::Set { var, .. } => stock.unchanging[*var] = None,
                    Effect::Remove(_) => removes = true,
                    _ => {}
                }
            }
        }
        stock.may_go_round = removes || !stock.only_fills(rules);
        Some(stock)
    }

    /// Notes that pieces of this kind can appear, whichever kind the term turns out to be.
    fn bring_in(&mut self, rules: &Rules, term: TermId, from_hand: bool) {
        for (index, kind) in rules.kinds.iter().enumerate() {
            let can_be = |me| rules.terms.value_for(term, me).is_none_or(|value| *value == Value::Kind(index));
            if (0..rules.seats).any(can_be) {
                self.kinds_in_play[index] = true;
                if !(kind.shared || from_hand && kind.hands.is_some()) {
                    self.most_owned.fill(rules.board.span());
                }
            }
        }
    }

    fn only_fills(&self, rules: &Rules) -> bool {
        let fills = |me| {
            let mut bounds = Bounds::new(rules, self, me);
            rules.moves.iter().all(|rule| match rule.action {
                Action::Place { cells, .. } => Content::NOTHING.contains(bounds.region(cells).content),
                _ => false,
            })
        };
        rules.endings.iter().all(|ending| ending.verdict != Verdict::Pass) && (0..rules.seats).all(fills)
    }
}
