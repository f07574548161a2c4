//! Why the solver stops before it has an answer.

use crate::search::{Faulted, Shortfall};

#[derive(Debug)]
pub(super) enum Halt {
    Short(Shortfall),
    Fault(Box<Faulted>),
    /// A search for a forced win came upon a move by chance.
    Chance,
}

impl Halt {
    pub(super) fn shortfall(self) -> Result<Shortfall, Faulted> {
        match self {
            Self::Short(shortfall) => Ok(shortfall),
            Self::Fault(faulted) => Err(*faulted),
            Self::Chance => unreachable!("chance is met by listing every position"),
        }
    }
}

impl From<Shortfall> for Halt {
    fn from(shortfall: Shortfall) -> Self {
        Self::Short(shortfall)
    }
}

impl From<Faulted> for Halt {
    fn from(faulted: Faulted) -> Self {
        Self::Fault(Box::new(faulted))
    }
}
