//! Moves, and how they are written.

use std::ops::RangeInclusive;

use super::Cause;
use crate::model::bits::{Cell, CellSet};
use crate::model::typed::{KindId, MOST_MOVES, Rules, Target};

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
    /// `choose A to B`.
    Pair {
        from: Cell,
        to: Cell,
    },
    /// Typed as `from` alone; `to` is where the last piece falls.
    Sow {
        from: Cell,
        to: Cell,
    },
    /// A choice in which `from` or `to` is several cells.
    Sets {
        verb: Verb,
        to: Target,
    },
}

/// What is done with a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Verb {
    Place(KindId),
    Move { from: Target },
    Take,
    Choose,
    Pair { from: Target },
}

impl Verb {
    pub(crate) fn from(self) -> Option<Target> {
        match self {
            Self::Move { from } | Self::Pair { from } => Some(from),
            Self::Place(_) | Self::Take | Self::Choose => None,
        }
    }
}

impl Choice {
    /// A member of one cell makes the same choice as that cell.
    #[inline(always)]
    pub(crate) fn on(verb: Verb, to: Target) -> Self {
        let single = |to: Cell| match verb {
            Verb::Place(kind) => Some(Self::Place { kind, to }),
            Verb::Move { from } => Some(Self::Move { from: from.cell()?, to }),
            Verb::Take => Some(Self::Take(to)),
            Verb::Choose => Some(Self::Cell(to)),
            Verb::Pair { from } => Some(Self::Pair { from: from.cell()?, to }),
        };
        to.cell().and_then(single).unwrap_or(Self::Sets { verb, to })
    }

    /// `from` and `to` as the rules see them.
    pub(crate) fn cells(self, rules: &Rules) -> (CellSet, CellSet) {
        match self {
            Self::Sets { verb, to } => {
                (verb.from().map(|from| rules.targets.cells(from)).unwrap_or_default(), rules.targets.cells(to))
            }
            _ => (self.from().into_iter().collect(), self.to().into_iter().collect()),
        }
    }

    /// `None` too for [`Self::Sets`]: see [`Self::cells`].
    pub(crate) fn from(self) -> Option<Cell> {
        match self {
            Self::Move { from, .. } | Self::Pair { from, .. } | Self::Sow { from, .. } => Some(from),
            Self::Place { .. } | Self::Take(_) | Self::Cell(_) | Self::Sets { .. } => None,
            Self::Pass | Self::Number(_) | Self::Kind(_) | Self::Word(_) => None,
        }
    }

    /// `None` too for [`Self::Sets`]: see [`Self::cells`].
    pub(crate) fn to(self) -> Option<Cell> {
        match self {
            Self::Place { to, .. } | Self::Move { to, .. } | Self::Take(to) | Self::Cell(to) => Some(to),
            Self::Pair { to, .. } | Self::Sow { to, .. } => Some(to),
            Self::Pass | Self::Number(_) | Self::Kind(_) | Self::Word(_) | Self::Sets { .. } => None,
        }
    }

    /// The number, or the index of the kind, that rules see as `chosen`.
    pub(crate) fn chosen(self) -> i64 {
        match self {
            Self::Place { kind, .. } | Self::Sets { verb: Verb::Place(kind), .. } | Self::Kind(kind) => kind as i64,
            Self::Number(number) => number,
            _ => 0,
        }
    }

    pub(crate) fn written(self, rules: &Rules) -> String {
        let (from, to) = self.cells(rules);
        let name = |cells: CellSet| cells.iter().map(|cell| rules.board.name(cell)).collect::<Vec<_>>().join("+");
        match self {
            Self::Place { kind, .. } | Self::Sets { verb: Verb::Place(kind), .. } if rules.writes_kinds => {
                format!("{}@{}", rules.kinds[kind].name, name(to))
            }
            Self::Place { .. } | Self::Cell(_) | Self::Sets { verb: Verb::Place(_) | Verb::Choose, .. } => name(to),
            Self::Move { .. } | Self::Pair { .. } | Self::Sets { verb: Verb::Move { .. } | Verb::Pair { .. }, .. } => {
                format!("{}-{}", name(from), name(to))
            }
            Self::Take(_) | Self::Sets { verb: Verb::Take, .. } => format!("x{}", name(to)),
            Self::Sow { .. } => name(from),
            Self::Pass => "pass".to_owned(),
            Self::Number(number) => number.to_string(),
            Self::Kind(kind) => rules.kinds[kind].name.clone(),
            Self::Word(word) => rules.words[word].clone(),
        }
    }
}

/// A choice and the rule that offers it, in one word.
///
/// From the lowest bit: `to` (21 bits), `from` or a kind or word (21), the sort of choice (4), the
/// rule (18). A number takes the first two fields together.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Move(pub(crate) u64);

impl Move {
    pub(crate) const FROM_SHIFT: u32 = Target::BITS;
    const SORT_SHIFT: u32 = 2 * Target::BITS;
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
            Choice::Pair { from, to } => (8, from.index(), to.index()),
            Choice::Sow { from, to } => (9, from.index(), to.index()),
            Choice::Sets { verb: Verb::Place(kind), to } => (0, kind, to.index()),
            Choice::Sets { verb: Verb::Move { from }, to } => (1, from.index(), to.index()),
            Choice::Sets { verb: Verb::Take, to } => (2, 0, to.index()),
            Choice::Sets { verb: Verb::Choose, to } => (3, 0, to.index()),
            Choice::Sets { verb: Verb::Pair { from }, to } => (8, from.index(), to.index()),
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
        let field = |word: u64| (word & ((1 << Target::BITS) - 1)) as usize;
        (field(self.0 >> Self::FROM_SHIFT), field(self.0))
    }

    #[inline(always)]
    pub(crate) fn choice(self) -> Choice {
        let (high, low) = self.fields();
        let (from, to) = (Target::new(high), Target::new(low));
        match self.0 >> Self::SORT_SHIFT & 15 {
            0 => Choice::on(Verb::Place(high), to),
            1 => Choice::on(Verb::Move { from }, to),
            2 => Choice::on(Verb::Take, to),
            3 => Choice::on(Verb::Choose, to),
            4 => Choice::Pass,
            5 => Choice::Number(((high as i64) << Self::FROM_SHIFT | low as i64) - Self::LARGEST_NUMBER),
            6 => Choice::Kind(high),
            7 => Choice::Word(high),
            8 => Choice::on(Verb::Pair { from }, to),
            _ => Choice::Sow { from: Cell::new(high), to: Cell::new(low) },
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
