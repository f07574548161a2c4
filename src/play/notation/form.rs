//! A move as it is typed, whichever action offers it.

use crate::model::bits::CellSet;
use crate::model::position::{Choice, Verb};
use crate::model::typed::{Action, KindId, Rules};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::play) enum Form {
    /// `b2` or `a1+a2`: a placement, a choice, or a pile to sow.
    Cells(CellSet),
    /// `X@b2`.
    Place(KindId, CellSet),
    /// `a1-b2`.
    Step(CellSet, CellSet),
    /// `xb2`.
    Take(CellSet),
    /// One that names no cell.
    Other(Choice),
}

impl Form {
    pub(in crate::play) fn of(rules: &Rules, choice: Choice) -> Self {
        let (from, to) = choice.cells(rules);
        match choice {
            Choice::Place { kind, .. } | Choice::Sets { verb: Verb::Place(kind), .. } if rules.writes_kinds => {
                Self::Place(kind, to)
            }
            Choice::Place { .. } | Choice::Cell(_) | Choice::Sets { verb: Verb::Place(_) | Verb::Choose, .. } => {
                Self::Cells(to)
            }
            Choice::Sow { .. } => Self::Cells(from),
            Choice::Move { .. } | Choice::Pair { .. } => Self::Step(from, to),
            Choice::Sets { verb: Verb::Move { .. } | Verb::Pair { .. }, .. } => Self::Step(from, to),
            Choice::Take(_) | Choice::Sets { verb: Verb::Take, .. } => Self::Take(to),
            Choice::Pass | Choice::Number(_) | Choice::Kind(_) | Choice::Word(_) => Self::Other(choice),
        }
    }

    pub(in crate::play) fn is_step(self) -> bool {
        matches!(self, Self::Step(..))
    }

    /// The cells that are named first.
    pub(super) fn first_cells(self) -> CellSet {
        match self {
            Self::Cells(cells) | Self::Place(_, cells) | Self::Step(cells, _) | Self::Take(cells) => cells,
            Self::Other(_) => CellSet::EMPTY,
        }
    }

    /// The cells that are named last.
    pub(super) fn last_cells(self) -> CellSet {
        if let Self::Step(_, to) = self { to } else { self.first_cells() }
    }

    /// Whether an action offers moves that are typed in this way.
    pub(super) fn suits(self, action: &Action) -> bool {
        match action {
            Action::Place { .. } | Action::PlaceSet { .. } => matches!(self, Self::Cells(_) | Self::Place(..)),
            Action::ChooseCell(_) | Action::ChooseSet(_) | Action::Sow { .. } => matches!(self, Self::Cells(_)),
            Action::Move { .. } | Action::MoveSet { .. } | Action::ChoosePair { .. } => self.is_step(),
            Action::Take(_) | Action::TakeSet(_) => matches!(self, Self::Take(_)),
            Action::Pass => self == Self::Other(Choice::Pass),
            Action::ChooseNumber(_) => matches!(self, Self::Other(Choice::Number(_))),
            Action::ChooseKind(_) => matches!(self, Self::Other(Choice::Kind(_))),
            Action::ChooseWord(words) => matches!(self, Self::Other(Choice::Word(word)) if words.contains(&word)),
        }
    }
}
