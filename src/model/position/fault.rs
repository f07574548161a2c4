//! What can go wrong while rules run.

use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::Location;
use crate::language::wording::abridged;
use crate::model::typed::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    Divisor,
    Overflow,
    TooManyMoves,
    TooManyMembers,
    NumberTooLarge,
    TooMuchWork,
    NegativeHand,
    PileTooHigh,
    TurnTooLong,
    TooManyTargets,
}

impl Cause {
    /// The error for an expression at this place.
    pub(crate) fn diagnostic(self, location: &Location) -> Diagnostic {
        let (code, what, help) = match self {
            Self::Divisor => (
                Code::Arithmetic,
                "divides by a number below 1",
                "guard the division with `if`, or divide by `max(1, …)`",
            ),
            Self::Overflow => (
                Code::Arithmetic,
                "makes a number too large for 64 bits",
                "keep the number in bounds with `min`, `max` or `%`",
            ),
            Self::TooManyMoves => (
                Code::Limit,
                "passes the limit of 100,000 moves in a position",
                "split the choice over two moves with a `stage`",
            ),
            Self::TooManyMembers => (
                Code::Limit,
                "passes the limit of 100,000 members in a family, or directions in a set",
                "start from fewer cells or smaller sets",
            ),
            Self::NumberTooLarge => (
                Code::Limit,
                "offers a number past the limit of 1,000,000,000,000",
                "choose a small number and multiply `chosen`",
            ),
            Self::TooMuchWork => (
                Code::Limit,
                "passes the limit on the work for one position",
                "each `where` or `sum` inside another multiplies the work: use set operations in place of the inner ones",
            ),
            Self::NegativeHand => (
                Code::Arithmetic,
                "takes a hand below 0",
                "offer the move only `when hand > 0`, or set the hand to `max(0, …)`",
            ),
            Self::PileTooHigh => (
                Code::Limit,
                "passes the limit on the height of a pile",
                "a pile holds a million pieces of one sort, 63 of two sorts and fewer of more: bound it with `pile(…)`",
            ),
            Self::TurnTooLong => (
                Code::Limit,
                "passes the limit of 64 moves in a turn that `must leave` has to look through",
                "a stage that can go round needs a `var` that counts its moves",
            ),
            Self::TooManyTargets => (
                Code::Limit,
                "passes the limit of 2,000,000 different sets offered as moves",
                "let the player pick one cell, and work out the set from `to`",
            ),
        };
        Diagnostic::new(code, format!("`{}` {what}", abridged(location.text()))).at(location.clone()).help(help)
    }
}

/// The statement that was running, as an index into its list in [`Rules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Site {
    Start(u32),
    Var(u32),
    Move(u32),
    Leave(u32),
    Ending(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fault {
    pub(crate) cause: Cause,
    pub(crate) site: Site,
}

impl Fault {
    /// The error, to which the caller adds the moves that led to it.
    pub(crate) fn diagnostic(self, rules: &Rules) -> Diagnostic {
        self.cause.diagnostic(match self.site {
            Site::Start(index) => &rules.starts[index as usize].location,
            Site::Var(index) => &rules.vars[index as usize].location,
            Site::Move(index) => &rules.moves[index as usize].origin.location,
            Site::Leave(index) => &rules.leaves[index as usize].origin.location,
            Site::Ending(index) => &rules.endings[index as usize].origin.location,
        })
    }
}
