//! The tables and patterns that instructions work with.

use std::sync::Arc;

use super::{Label, Register};
use crate::model::bits::{Family, MOST_CELLS};
use crate::model::board::Directions;
use crate::model::position::Move;

/// Sets, one after another.
pub(crate) type Rows = Arc<[u64]>;
/// One word of each of four sets.
pub(crate) type Quad = [u64; 4];

/// `(shifted(from ^ flip_from) & mask | plus) & (keep ^ flip_keep)`, where a flip is 0 or -1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MaskedShift {
    pub(crate) from: Register,
    pub(crate) mask: Register,
    pub(crate) plus: Register,
    pub(crate) keep: Register,
    pub(crate) by: i16,
    pub(crate) flip_from: i8,
    pub(crate) flip_keep: i8,
}

/// The stride of an offer that adds a cell to a move's `to`.
pub(crate) const TO_ONLY: u64 = 1;
/// That of one that adds it to its `from` as well.
pub(crate) const FROM_AND_TO: u64 = 1 << Move::FROM_SHIFT | 1;

pub(crate) const MOST_STEPS_AT_ONCE: usize = 8;

/// Moves whose `to` is a fixed number of cells from their `from`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepOffer {
    pub(crate) targets: MaskedShift,
    pub(crate) by: i16,
    /// The move to a cell is this, plus the cell in both fields.
    pub(crate) base: u64,
    pub(crate) make: Label,
}

/// Up to four directions that each move every cell by one distance, all up or all down the bits.
#[derive(Debug)]
pub(crate) struct FourSteps {
    pub(crate) is_up: bool,
    pub(crate) by: Quad,
    /// The cells that a step in each direction can reach, word by word.
    pub(crate) reach: Vec<Quad>,
    /// A Kogge-Stone fill takes this many rounds that each go twice as far as the last, and then up to `repeats` more.
    pub(crate) doublings: u32,
    pub(crate) repeats: u32,
}

/// Directions followed on the whole board at once.
pub(crate) type Fan = Arc<[FourSteps]>;

/// The cells next to each cell, and the same as shifts if a few will do.
#[derive(Debug)]
pub(crate) struct Neighbours {
    pub(crate) rows: Rows,
    pub(crate) fan: Option<Fan>,
}

/// For each cell, the cells along each direction from it.
pub(crate) type Rays = Arc<[Vec<Ray>]>;

/// About what it costs to jump along the rays of a cell.
#[inline(always)]
pub(crate) fn jump_work(rays: &Rays) -> usize {
    2 + 2 * rays[rays.len() / 2].len()
}

#[derive(Debug)]
pub(crate) struct Ray {
    /// The first two cells, or twice the only one.
    pub(crate) start: [u16; 2],
    pub(crate) cells: Box<[u16]>,
}

/// The rays along `around`, and for each pair of cells (or no cell) which of the first's leads straight to the second.
#[derive(Debug)]
pub(crate) struct StraightLines {
    pub(crate) rays: Rays,
    pub(crate) ways: Vec<u16>,
}

impl StraightLines {
    #[inline]
    pub(crate) fn between(&self, a: usize, b: usize) -> impl Iterator<Item = usize> {
        let ray = self.rays.get(a).and_then(|from| from.get(usize::from(self.ways[a * (self.rays.len() + 1) + b])));
        let cells = ray.map_or(&[][..], |ray| &ray.cells);
        cells.iter().map(|cell| usize::from(*cell)).take_while(move |cell| *cell != b)
    }
}

/// Rays that each run up or down the bits, on a board of two words at most, for the subtraction trick.
#[derive(Debug)]
pub(crate) struct SightLines {
    pub(crate) ups: usize,
    pub(crate) downs: usize,
    /// For each cell and then for no cell, the rays that go up and then those that go down.
    pub(crate) rays: Rows,
}

/// Where a piece can go from each cell.
#[derive(Clone, Debug)]
pub(crate) enum Reach {
    Rows(Rows),
    Sight(Arc<SightLines>),
}

/// The cells that a pile is dealt to.
#[derive(Debug)]
pub(crate) struct SowingPath {
    pub(crate) cells: Box<[u16]>,
    pub(crate) is_ring: bool,
}

impl SowingPath {
    /// How many of its cells a sowing visits. A short path is gone through to its end, which is easier to predict.
    #[inline(always)]
    pub(crate) fn steps(&self, pieces: u64) -> u64 {
        let length = self.cells.len() as u64;
        if length <= 16 { length } else { pieces.min(length) }
    }
}

/// Pairs of sets, with the words of four first sets and then of their second sets.
#[derive(Debug)]
pub(crate) struct Pairs {
    pub(crate) all: Box<[Quad]>,
    /// For each cell, the pairs whose first set has it. It is left empty where that would be too large.
    pub(crate) through: Vec<Box<[Quad]>>,
}

impl Pairs {
    /// What it costs to go through these.
    #[inline(always)]
    pub(crate) fn work(quads: &[Quad]) -> u64 {
        2 + quads.len() as u64 / 4
    }
}

/// What is looked for along a ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Along {
    Slide,
    Hit,
    /// `Slide` and `Hit` together.
    Sight,
    Jump,
    Flanked,
    /// With the length of the run given.
    FlankedExactly,
}

/// What is done with directions that are not known before play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Follow {
    Step,
    Group,
    Edge,
    Ray(Along),
}

/// An operation on two operands, of which the first is directions by their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Steer {
    Union,
    Plus,
    Without,
    /// By a number.
    Stretch,
    /// The single direction with this index.
    Nth,
    /// How many there are. It has no use for a second operand.
    Count,
}

impl Steer {
    /// `second` looks up the second operand as directions. `None` if the result is too large, or is a count.
    pub(crate) fn apply(self, a: &Directions, b: i64, second: impl FnOnce() -> Directions) -> Option<Directions> {
        let within_limit = |most: usize| most <= Family::MOST_MEMBERS;
        match self {
            Self::Union => Some(second()).filter(|b| within_limit(a.len() + b.len())).map(|b| a.union(&b)),
            Self::Plus => Some(second()).filter(|b| within_limit(a.len() * b.len())).map(|b| a.plus(&b)),
            Self::Without => Some(a.without(&second())),
            Self::Stretch => Some(a.times(b)),
            Self::Nth => Some(a.iter().nth(b as usize).into_iter().cloned().collect()),
            Self::Count => None,
        }
    }
}

/// How offers are compared to find the moves that are written alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Merge {
    /// All the moves of an offer at once, where offers that share a move have one form.
    Sets,
    Moves,
    /// Where moves of different sorts may be written alike.
    Text,
}

/// Up to four shapes, each found wherever it stands by a few shifts of the whole board.
#[derive(Debug)]
#[repr(C, align(64))]
pub(crate) struct Shapes {
    /// The distances to shift by. Those that are not `needed` are 0.
    pub(crate) rounds: [Quad; Self::MOST_ROUNDS],
    /// The lowest cell of each member, word by word.
    pub(crate) anchors: [Quad; MOST_CELLS / 64],
    pub(crate) needed: usize,
}

impl Shapes {
    pub(crate) const MOST_ROUNDS: usize = 5;
}
