//! Moves, and how they are written.

use std::ops::RangeInclusive;

use super::Cause;
use crate::model::bits::Cell;
use crate::model::typed::{KindId, MOST_MOVES, Rules};

/// What a player chooses, whichever rule offers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Choice {
    Place {
        kind: KindId,
        to: Cell,
    },
    Move {
        from: Cell,
        to: Cell,
    },
    Take(Cell),
    Pass,
    Cell(Cell),
    Number(i64),
    Kind(KindId),
    /// An index into `Rules::words`.
    Word(usize),
}

impl Choice {
    pub(crate) fn from(self) -> Option<Cell> {
        match self {
            Self::Move { from, .. } => Some(from),
            _ => None,
        }
    }

    pub(crate) fn to(self) -> Option<Cell> {
        match self {
            Self::Place { to, .. } | Self::Move { to, .. } | Self::Take(to) | Self::Cell(to) => Some(to),
            _ => None,
        }
    }

    /// The number, or the index of the kind, that rules see as `chosen`.
    pub(crate) fn chosen(self) -> i64 {
        match self {
            Self::Place { kind, .. } | Self::Kind(kind) => kind as i64,
            Self::Number(number) => number,
            _ => 0,
        }
    }

    pub(crate) fn written(self, rules: &Rules) -> String {
        let name = |cell: Cell| rules.board.name(cell);
        match self {
            Self::Place { kind, to } if rules.writes_kinds => format!("{}@{}", rules.kinds[kind].name, name(to)),
            Self::Place { to, .. } | Self::Cell(to) => name(to).to_owned(),
            Self::Move { from, to } => format!("{}-{}", name(from), name(to)),
            Self::Take(cell) => format!("x{}", name(cell)),
            Self::Pass => "pass".to_owned(),
            Self::Number(number) => number.to_string(),
            Self::Kind(kind) => rules.kinds[kind].name.clone(),
            Self::Word(word) => rules.words[word].clone(),
        }
    }
}

/// A choice and the rule that offers it, in one word.
///
/// From the lowest bit: `to` (16 bits), `from` or a kind or word (27), the sort of choice (3), the
/// rule (18). A number takes the first two fields together.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Move(pub(crate) u64);

impl Move {
    pub(crate) const FROM_SHIFT: u32 = 16;
    const SORT_SHIFT: u32 = 43;
    const RULE_SHIFT: u32 = 46;
    /// `choose` offers numbers up to this size, either side of 0.
    pub(crate) const LARGEST_NUMBER: i64 = 1_000_000_000_000;
    const NO_RULE: usize = (1 << (64 - Self::RULE_SHIFT)) - 1;
    /// The move that `pass when stuck` gives.
    pub(crate) const FORCED_PASS: Self = Self::new(Self::NO_RULE, Choice::Pass);

    pub(crate) const fn new(rule: usize, choice: Choice) -> Self {
        let (sort, high, low) = match choice {
            Choice::Place { kind, to } => (0, kind, to.index()),
            Choice::Move { from, to } => (1, from.index(), to.index()),
            Choice::Take(cell) => (2, 0, cell.index()),
            Choice::Cell(cell) => (3, 0, cell.index()),
            Choice::Pass => (4, 0, 0),
            Choice::Number(_) => (5, 0, 0),
            Choice::Kind(kind) => (6, kind, 0),
            Choice::Word(word) => (7, word, 0),
        };
        let fields = match choice {
            Choice::Number(number) => (number + Self::LARGEST_NUMBER) as u64,
            _ => (high as u64) << Self::FROM_SHIFT | low as u64,
        };
        Self((rule as u64) << Self::RULE_SHIFT | sort << Self::SORT_SHIFT | fields)
    }

    /// The numbers that `choose first..last` offers, if they are within the limits.
    pub(crate) fn numbers(first: i64, last: i64) -> Result<RangeInclusive<i64>, Cause> {
        if last.saturating_sub(first) >= MOST_MOVES as i64 {
            Err(Cause::TooManyMoves)
        } else if first <= last && (first < -Self::LARGEST_NUMBER || last > Self::LARGEST_NUMBER) {
            Err(Cause::NumberTooLarge)
        } else {
            Ok(first..=last)
        }
    }

    /// An index into `Rules::moves`; `None` for [`Self::FORCED_PASS`].
    #[inline(always)]
    pub(crate) fn rule(self) -> Option<usize> {
        Some((self.0 >> Self::RULE_SHIFT) as usize).filter(|rule| *rule != Self::NO_RULE)
    }

    /// The field that holds `from`, a kind or a word, and the one that holds `to`.
    #[inline(always)]
    pub(crate) fn fields(self) -> (usize, usize) {
        (((self.0 & ((1 << Self::SORT_SHIFT) - 1)) >> Self::FROM_SHIFT) as usize, usize::from(self.0 as u16))
    }

    #[inline(always)]
    pub(crate) fn choice(self) -> Choice {
        let (high, low) = self.fields();
        let to = Cell::new(low);
        match self.0 >> Self::SORT_SHIFT & 7 {
            0 => Choice::Place { kind: high, to },
            1 => Choice::Move { from: Cell::new(high), to },
            2 => Choice::Take(to),
            3 => Choice::Cell(to),
            4 => Choice::Pass,
            5 => Choice::Number(((high as i64) << Self::FROM_SHIFT | low as i64) - Self::LARGEST_NUMBER),
            6 => Choice::Kind(high),
            _ => Choice::Word(high),
        }
    }

    pub(crate) fn written(self, rules: &Rules) -> String {
        self.choice().written(rules)
    }
}

impl std::fmt::Debug for Move {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:?} by rule {:?}", self.choice(), self.rule())
    }
}
