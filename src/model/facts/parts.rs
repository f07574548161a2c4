//! The terms and effects that rules are made of.

use crate::model::typed::{Action, Demand, Effect, Ending, MoveRule, Phrase, Rules, TermId, Verdict};

impl Action {
    pub(crate) fn terms(&self) -> Vec<TermId> {
        match self {
            Self::Place { kinds, cells } | Self::PlaceSet { kinds, family: cells } => [kinds, &[*cells][..]].concat(),
            Self::Move { from, to } | Self::MoveSet { from, to } | Self::ChoosePair { from, to } => vec![*from, *to],
            Self::Take(cells) | Self::TakeSet(cells) | Self::ChooseCell(cells) | Self::ChooseSet(cells) => vec![*cells],
            Self::Sow { cells, direction, over } => vec![*cells, *direction, *over],
            Self::ChooseNumber(ranges) => ranges.iter().flat_map(|(first, last)| [*first, *last]).collect(),
            Self::ChooseKind(kinds) => kinds.clone(),
            Self::Pass | Self::ChooseWord(_) => Vec::new(),
        }
    }
}

impl Effect {
    /// Its own terms, without those of the effects inside it.
    pub(crate) fn terms(&self) -> Vec<TermId> {
        match self {
            Self::Remove(term) | Self::If(term, _) | Self::Bind(_, term) => vec![*term],
            Self::ChangeOwner { cells, player } => vec![*cells, *player],
            Self::ChangeKind { cells, kind } => vec![*cells, *kind],
            Self::Put { count, player, kind, cells } => {
                count.iter().chain(player).chain([kind, cells]).copied().collect()
            }
            Self::Shift { cells, direction } => vec![*cells, *direction],
            Self::Set { var: _, player, value } => player.iter().chain([value]).copied().collect(),
            Self::SetHand { player, kind, value } => vec![*player, *kind, *value],
            Self::Again | Self::Continue(_) => Vec::new(),
            Self::Say(phrases) => {
                let values = phrases.iter().filter_map(|phrase| match phrase {
                    Phrase::Value(term) => Some(*term),
                    Phrase::Words(_) => None,
                });
                values.collect()
            }
        }
    }
}

impl MoveRule {
    /// Its effects in order, each `If` followed by those inside it.
    pub(crate) fn all_effects(&self) -> impl Iterator<Item = &Effect> {
        let mut waiting: Vec<&Effect> = self.effects.iter().rev().collect();
        std::iter::from_fn(move || {
            let effect = waiting.pop()?;
            if let Effect::If(_, inner) = effect {
                waiting.extend(inner.iter().rev());
            }
            Some(effect)
        })
    }

    pub(crate) fn terms(&self) -> impl Iterator<Item = TermId> {
        let Self { origin: _, first_copy: _, priority: _, action, when, weight, effects: _ } = self;
        let asked = when.iter().map(|(when, _)| *when).chain(*weight);
        action.terms().into_iter().chain(asked).chain(self.all_effects().flat_map(Effect::terms))
    }
}

impl Demand {
    pub(crate) fn term(self) -> TermId {
        match self {
            Self::Holds(term) | Self::Highest(term) | Self::Lowest(term) => term,
        }
    }
}

impl Ending {
    pub(crate) fn terms(&self) -> impl Iterator<Item = TermId> + use<> {
        let Self { origin: _, trigger: _, condition, verdict } = self;
        let in_verdict = match *verdict {
            Verdict::Wins(term) | Verdict::Highest(term) | Verdict::Lowest(term) => Some(term),
            Verdict::Lose | Verdict::Draw | Verdict::Pass => None,
        };
        std::iter::once(*condition).chain(in_verdict)
    }
}

impl Rules {
    /// The outermost terms of everything that is worked out once the game has begun.
    pub(crate) fn terms_in_play(&self) -> impl Iterator<Item = TermId> {
        #[rustfmt::skip]
        let Self {
            moves, leaves, endings,
            // Worked out before the first move.
            vars: _, starts: _, opening: _,
            // No part of the rules.
            title: _, about: _, picture: _, drawing: _, shades: _, numbered: _, may_swap: _,
            // Without terms.
            options: _, board: _, values: _, players: _, seats: _, kinds: _, piles: _, score: _, stages: _,
            words: _, writes_kinds: _, set_targets: _, targets: _, uses: _, terms: _,
        } = self;
        let demands = leaves.iter().map(|leave| leave.demand.term());
        moves.iter().flat_map(MoveRule::terms).chain(demands).chain(endings.iter().flat_map(Ending::terms))
    }
}
