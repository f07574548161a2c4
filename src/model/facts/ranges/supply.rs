//! What the set-up and the moves of a game leave possible.

use super::Ranges;
use crate::model::plain::set_up;
use crate::model::position::Layout;
use crate::model::typed::{Action, Effect, KindId, PlayerId, Rules, TermId, Value, Verdict};

pub(crate) struct Supply {
    /// The value of each var that no effect sets, if it is the same for all.
    pub(super) unchanging: Vec<Option<Value>>,
    /// The most cells that each player's pieces can be on.
    pub(super) most_owned: Vec<usize>,
    pub(super) kinds_in_play: Vec<bool>,
    /// What each player starts with of each kind; `None` if it is unlimited.
    first_hands: Vec<Vec<Option<i64>>>,
    pub(super) first_count_of_moves: i64,
    /// If not, no position from before a limited piece was placed can stand again.
    pub(crate) hands_can_grow: bool,
    /// False if every move fills a cell for good, so that no position stands twice, whatever its vars hold.
    pub(crate) may_go_round: bool,
}

impl Supply {
    /// `None` if the game cannot even be set up.
    pub(crate) fn of(rules: &Rules, layout: &Layout) -> Option<Self> {
        let start = set_up(rules, layout).ok()?;
        let (players, kinds) = (0..rules.players.len(), 0..rules.kinds.len());
        let first_value = |var| {
            let value = layout.var(&start, var, 0);
            players.clone().all(|player| layout.var(&start, var, player) == value).then_some(value)
        };
        let hand = |player| kinds.clone().map(|kind| Some(start[layout.hand_at(player, kind)?] as i64)).collect();
        let may_be_covered =
            |kind| rules.piles && (rules.opening.is_some() || rules.starts.iter().any(|start| start.kind == kind));
        let shows = |kind| layout.kind_at(kind).is_some_and(|at| !layout.set(&start, at).is_empty());
        let is_only_kind_and_down = rules.kinds.len() == 1 && layout.set(&start, Layout::EMPTY_AT) != rules.board.all;
        let mut supply = Self {
            unchanging: (0..rules.vars.len()).map(first_value).collect(),
            most_owned: Vec::new(),
            kinds_in_play: kinds.clone().map(|it| is_only_kind_and_down || shows(it) || may_be_covered(it)).collect(),
            first_hands: players.clone().map(hand).collect(),
            first_count_of_moves: layout.moves_at.map_or(0, |at| start[at] as i64),
            hands_can_grow: false,
            may_go_round: true,
        };
        let on_board = |player| layout.set(&start, layout.player_at(player)).len();
        let owned = |player| on_board(player).saturating_add(supply.most_in_hand(player) as usize);
        supply.most_owned = players.map(owned).collect();
        if rules.piles {
            supply.most_owned.fill(usize::MAX);
        }
        let mut can_empty_cells = false;
        for rule in &rules.moves {
            supply.allow_action(rules, &rule.action);
            for effect in rule.all_effects() {
                can_empty_cells |= supply.allow_effect(rules, effect);
            }
        }
        supply.may_go_round = can_empty_cells || !supply.every_move_fills(rules);
        Some(supply)
    }

    /// Of all the limited kinds together.
    pub(super) fn most_in_hand(&self, player: PlayerId) -> i64 {
        let at_first = self.first_hands[player].iter().flatten().fold(0_i64, |sum, count| sum.saturating_add(*count));
        if self.hands_can_grow { i64::MAX } else { at_first }
    }

    /// Whether the player can ever have a piece of this kind to place.
    pub(crate) fn can_place(&self, player: PlayerId, kind: KindId) -> bool {
        self.hands_can_grow || self.first_hands[player][kind].is_none_or(|count| count > 0)
    }

    fn allow_action(&mut self, rules: &Rules, action: &Action) {
        match action {
            Action::Place { kinds, cells: _ } => kinds.iter().for_each(|kind| self.bring_in(rules, *kind, true)),
            // The hand pays one piece for the whole set.
            Action::PlaceSet { kinds, family: _ } => kinds.iter().for_each(|kind| self.bring_in(rules, *kind, false)),
            Action::Move { .. } | Action::MoveSet { .. } | Action::Sow { .. } => {}
            Action::Take(_) | Action::TakeSet(_) | Action::Pass => {}
            Action::ChooseCell(_) | Action::ChooseSet(_) | Action::ChoosePair { .. } => {}
            Action::ChooseNumber(_) | Action::ChooseKind(_) | Action::ChooseWord(_) => {}
        }
    }

    /// Says whether the effect can empty a cell.
    fn allow_effect(&mut self, rules: &Rules, effect: &Effect) -> bool {
        match effect {
            Effect::Remove(_) | Effect::Shift { .. } => return true,
            Effect::Put { kind, .. } | Effect::ChangeKind { kind, .. } => self.bring_in(rules, *kind, false),
            Effect::ChangeOwner { .. } => self.most_owned.fill(usize::MAX),
            Effect::Set { var, .. } => self.unchanging[*var] = None,
            Effect::SetHand { .. } => {
                self.hands_can_grow = true;
                self.most_owned.fill(usize::MAX);
            }
            Effect::Again | Effect::Continue(_) | Effect::Say(_) | Effect::If(..) | Effect::Bind(..) => {}
        }
        false
    }

    /// Notes that pieces of this kind can appear, whichever kind the term turns out to be.
    fn bring_in(&mut self, rules: &Rules, term: TermId, is_paid_for: bool) {
        for (index, kind) in rules.kinds.iter().enumerate() {
            let can_be = |me| rules.terms.value_for(term, me).is_none_or(|value| *value == Value::Kind(index));
            if (0..rules.seats).any(can_be) {
                self.kinds_in_play[index] = true;
                let is_limited = is_paid_for && kind.hands.is_some();
                if !kind.shared && !is_limited {
                    self.most_owned.fill(usize::MAX);
                }
            }
        }
    }

    fn every_move_fills(&self, rules: &Rules) -> bool {
        let fills = |me| {
            let mut ranges = Ranges::new(rules, self, me);
            rules.moves.iter().all(|rule| match rule.action {
                Action::Place { cells, .. } | Action::PlaceSet { family: cells, .. } => !ranges.can_have_piece(cells),
                Action::Move { .. } | Action::MoveSet { .. } | Action::Sow { .. } => false,
                Action::Take(_) | Action::TakeSet(_) | Action::Pass => false,
                Action::ChooseCell(_) | Action::ChooseSet(_) | Action::ChoosePair { .. } => false,
                Action::ChooseNumber(_) | Action::ChooseKind(_) | Action::ChooseWord(_) => false,
            })
        };
        rules.endings.iter().all(|ending| ending.verdict != Verdict::Pass) && (0..rules.seats).all(fills)
    }
}
