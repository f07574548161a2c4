//! Cells and sets of cells.

mod cell_set;
mod cpu;
mod family;
mod stack;
mod wide;

pub(crate) use cell_set::{Cell, CellSet, MOST_CELLS};
pub(crate) use cpu::{Cpu, Modern, Portable, with_fast_instructions};
pub(crate) use family::Family;
pub(crate) use stack::{Stack, StackFields};
pub(crate) use wide::Wide;
