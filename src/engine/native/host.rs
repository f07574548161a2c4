//! What machine code knows of the engine that runs it.

use crate::model::bits::StackFields;
use crate::model::position::{HistoryFields, Layout};

/// The code is an `extern "sysv64" fn(engine, memory, label) -> u64`, whose result is an [`Exit`] and a label.
pub(crate) struct Host {
    pub(crate) layout: Layout,
    /// The number that stands for no cell.
    pub(crate) no_cell: usize,
    pub(crate) hash_factors: Vec<u64>,
    pub(crate) fields: Fields,
    pub(crate) helpers: Helpers,
}

/// Where the engine keeps each thing, in bytes from its start.
pub(crate) struct Fields {
    pub(crate) left: usize,
    pub(crate) rng: usize,
    pub(crate) drawn: usize,
    pub(crate) is_traced: usize,
    pub(crate) trail: StackFields,
    pub(crate) loaded_at: usize,
    pub(crate) is_trying: usize,
    pub(crate) work: usize,
    pub(crate) work_limit: usize,
    /// Each offer is its cells, and a word each for its base, its stride, its label and the moves before it.
    pub(crate) offers: StackFields,
    pub(crate) offer_count: usize,
    pub(crate) history: HistoryFields,
}

/// The addresses of functions that each carry out one instruction: `extern "sysv64" fn(engine, instruction) -> u64`.
/// The result is the answer of a test, whether the game is over, a label to go to, or [`Self::FAULT`].
pub(crate) struct Helpers {
    pub(crate) compute: usize,
    pub(crate) change: usize,
    pub(crate) test: usize,
    pub(crate) image_by_fan: usize,
    pub(crate) gather: usize,
    pub(crate) sight: usize,
    pub(crate) flanked: usize,
    pub(crate) flankers: usize,
    pub(crate) growing_group: usize,
    pub(crate) has_by_shapes: usize,
    pub(crate) repeated: usize,
    pub(crate) offer: usize,
    pub(crate) offer_steps: usize,
    pub(crate) offer_members: usize,
    pub(crate) offer_each: usize,
    pub(crate) offer_sowings: usize,
    pub(crate) draw: usize,
    pub(crate) choose: usize,
    pub(crate) finish: usize,
    /// This one is `fn(word, rank) -> bit`, as Cranelift has no instruction for it.
    pub(crate) nth_bit: usize,
}

impl Helpers {
    pub(crate) const FAULT: u64 = u64::MAX;
}

/// Why the code has returned. The label that goes with it is that of the next instruction to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Stopped,
    Reported,
    /// It has met something unusual, which is left to the interpreter.
    Declined,
    Faulted,
}

impl Exit {
    pub(super) fn at(self, label: usize) -> u64 {
        (label as u64) << 2 | self as u64
    }

    #[inline(always)]
    pub(crate) fn of(result: u64) -> (Self, usize) {
        let exit = match result % 4 {
            0 => Self::Stopped,
            1 => Self::Reported,
            2 => Self::Declined,
            _ => Self::Faulted,
        };
        (exit, (result >> 2) as usize)
    }
}
