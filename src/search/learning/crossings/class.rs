//! What a cell is to a player: the two best grades of its arms.

use super::arms::GRADES;

pub(in super::super) const CLASSES: usize = GRADES * GRADES;
/// How many kinds of [`Class::menace`] there are.
pub(super) const MENACES: usize = 6;

/// That of a filled cell is the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in super::super) struct Class(u8);

/// Counts a cell's arms of each grade above 0, in four bits each.
pub(super) type Tally = u64;

/// The tally of one arm.
pub(super) const fn tally_of(grade: usize) -> Tally {
    1 << (4 * grade) & !1
}

impl Class {
    pub(in super::super) const fn numbered(index: usize) -> Self {
        Self(index as u8)
    }

    #[inline(always)]
    pub(super) fn of(tally: Tally) -> Self {
        let best = |tally: Tally| (tally | 1).ilog2() as usize / 4;
        Self::numbered(best(tally) * GRADES + best(tally - tally_of(best(tally))))
    }

    #[inline(always)]
    pub(in super::super) const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub(in super::super) const fn best_grade(self) -> usize {
        self.index() / GRADES
    }

    /// Whether a piece there completes a line.
    #[inline(always)]
    pub(in super::super) fn completes(self) -> bool {
        self.index() >= CLASSES - GRADES
    }

    /// What a piece there would do, the most dangerous last. A *threat* leaves a line one cell short, and a *fork* makes two
    /// threats. How much any of this is worth is left to learning.
    pub(in super::super) const fn menace(self) -> Option<usize> {
        Some(match (self.best_grade(), self.index() % GRADES) {
            // It completes a line.
            (10, _) => 5,
            // It forks.
            (9, _) | (8, 8) => 4,
            // It threatens, and may prepare a fork too.
            (8, 6..) => 3,
            (8, _) => 2,
            // It prepares two forks, or one.
            (6.., 6..) => 1,
            (6.., _) => 0,
            _ => return None,
        })
    }
}
