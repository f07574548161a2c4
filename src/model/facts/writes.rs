//! What an effect may change.

use crate::model::typed::{Effect, MoveRule};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Writes: u8 {
        const PIECES = 1;
        const HANDS = 1 << 1;
        const VARS = 1 << 2;
        /// Who moves next, and by which rules.
        const TURN = 1 << 3;
    }
}

impl Effect {
    pub(crate) fn writes(&self) -> Writes {
        match self {
            Self::Remove(_) | Self::ChangeOwner { .. } | Self::ChangeKind { .. } => Writes::PIECES,
            Self::Put { .. } | Self::Shift { .. } => Writes::PIECES,
            Self::Set { .. } => Writes::VARS,
            Self::SetHand { .. } => Writes::HANDS,
            Self::Again | Self::Continue(_) => Writes::TURN,
            Self::Say(_) | Self::Bind(..) => Writes::empty(),
            Self::If(_, effects) => crate::language::deep(|| effects.iter().map(Self::writes).collect()),
        }
    }
}

impl MoveRule {
    /// What its effects may change, once its action is done.
    pub(crate) fn effects_write(&self) -> Writes {
        self.effects.iter().map(Effect::writes).collect()
    }
}
