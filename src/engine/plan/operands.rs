//! The tables and patterns that instructions work with.

use std::sync::Arc;

use super::{Label, Register};
use crate::model::bits::MOST_CELLS;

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
/// For each cell, the cells along each direction from it.
pub(crate) type Rays = Arc<[Vec<Ray>]>;

#[derive(Debug)]
pub(crate) struct Ray {
    /// The first two cells, or twice the only one.
    pub(crate) start: [u16; 2],
    pub(crate) cells: Box<[u16]>,
}

/// What is looked for along a ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Along {
    Slide,
    Hit,
    Jump,
    Flanked,
    /// With the length of the run given.
    FlankedExactly,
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
