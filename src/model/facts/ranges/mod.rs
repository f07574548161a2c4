//! The least and the most that numbers, hands and counts of pieces can be.
//!
//! [`Supply`] is what the set-up and the moves of a game leave possible. [`Ranges`] carries that through
//! terms by interval arithmetic. Both may allow more than can happen, but never less.

mod supply;
mod terms;
mod vars;

pub(crate) use supply::Supply;
pub(crate) use terms::Ranges;
pub(crate) use vars::var_ranges;

use crate::model::bits::CellSet;

/// The least and the greatest number, truth (as 0 or 1), player or kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) least: i64,
    pub(crate) greatest: i64,
}

impl Interval {
    const ANY: Self = Self { least: i64::MIN, greatest: i64::MAX };

    fn only(value: i64) -> Self {
        Self { least: value, greatest: value }
    }

    fn hull(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest) }
    }

    pub(crate) fn only_value(self) -> Option<i64> {
        (self.least == self.greatest).then_some(self.least)
    }
}

bitflags::bitflags! {
    /// What may stand on a cell.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct Content: u8 {
        const NOTHING = 1;
        const MINE = 2;
        const THEIRS = 4;
        const SHARED = 8;
    }
}

/// All that a set can hold: up to `most` of these cells, each with such a content.
#[derive(Clone, Copy, Debug)]
struct Region {
    cells: CellSet,
    most: usize,
    content: Content,
}

impl Region {
    fn new(cells: CellSet, most: usize, content: Content) -> Self {
        let cells = if most == 0 || content.is_empty() { CellSet::EMPTY } else { cells };
        let content = if cells.is_empty() { Content::empty() } else { content };
        Self { cells, most: most.min(cells.len()), content }
    }

    fn of(cells: CellSet) -> Self {
        Self::new(cells, usize::MAX, Content::all())
    }

    fn holding(self, content: Content) -> Self {
        Self::new(self.cells, self.most, self.content & content)
    }

    fn meet(self, other: Self) -> Self {
        Self::new(self.cells & other.cells, self.most.min(other.most), self.content & other.content)
    }

    fn can_hold(&self, member: &CellSet) -> bool {
        member.is_subset(&self.cells) && member.len() <= self.most
    }
}
