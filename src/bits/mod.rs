//! Cells and sets of cells.

mod cell_set;
mod family;

pub(crate) use cell_set::{Cell, CellSet, MOST_CELLS};
pub(crate) use family::Family;
