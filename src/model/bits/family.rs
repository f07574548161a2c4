//! A list of sets of cells.

use std::sync::Arc;

use super::CellSet;

/// Distinct sets, none empty. They are kept sorted, so that equal families compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Family(Arc<Vec<CellSet>>);

impl Family {
    pub(crate) const MOST_MEMBERS: usize = 100_000;

    pub(crate) fn members(&self) -> &[CellSet] {
        &self.0
    }

    pub(crate) fn contains(&self, set: &CellSet) -> bool {
        self.0.binary_search(set).is_ok()
    }

    pub(crate) fn filter(&self, keep: impl Fn(&CellSet) -> bool) -> Self {
        Self(Arc::new(self.0.iter().filter(|member| keep(member)).copied().collect()))
    }

    /// Every cell of every member.
    pub(crate) fn cover(&self) -> CellSet {
        self.0.iter().fold(CellSet::EMPTY, |all, member| all | *member)
    }
}

impl FromIterator<CellSet> for Family {
    fn from_iter<I: IntoIterator<Item = CellSet>>(sets: I) -> Self {
        let mut members: Vec<CellSet> = sets.into_iter().filter(|set| !set.is_empty()).collect();
        members.sort_unstable();
        members.dedup();
        Self(Arc::new(members))
    }
}
