//! How a game looks, as far as its file says: the `drawing` statement, and the symbols of its pieces.

mod geometry;
mod reader;
mod symbols;
#[cfg(test)]
mod tests;
mod tokens;

use crate::model::bits::Cell;
pub(crate) use geometry::{Outline, Xy};
pub(crate) use reader::read;
pub(crate) use symbols::{PLAYABLE, Symbols, VACANT, chess_letter, piece_symbols, strikes_out};

/// What may follow `colour`.
pub(crate) const COLOURS: [&str; 11] =
    ["red", "blue", "green", "yellow", "purple", "orange", "pink", "black", "white", "grey", "brown"];

#[derive(Clone, Debug)]
pub(crate) enum Drawing {
    /// The usual grid, with the pieces where its lines cross.
    Crossings,
    /// Each is drawn over those before it.
    Parts(Vec<Part>),
}

#[derive(Clone, Debug)]
pub(crate) enum Part {
    Figure(Figure),
    Label(Label),
    /// The board's tracks, ruled from cell to cell.
    Tracks,
}

#[derive(Clone, Debug)]
pub(crate) struct Figure {
    /// `None` for decoration.
    pub(crate) cell: Option<Cell>,
    pub(crate) outline: Outline,
    /// Where its piece or its name stands, if the file says.
    pub(crate) marked_at: Option<Xy>,
    /// The two ends of a long shape, along which a pile is laid out.
    pub(crate) spine: Option<(Xy, Xy)>,
    pub(crate) style: Style,
    /// What is written in place of the cell's name.
    pub(crate) called: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub(crate) text: String,
    pub(crate) at: Xy,
    pub(crate) style: Style,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    /// One of [`COLOURS`].
    pub(crate) colour: Option<&'static str>,
    /// The way, as a step of length 1, in which writing stands off from what it names.
    pub(crate) side: Option<Xy>,
    /// Width and height. A line's thickness and a label's size are both.
    pub(crate) size: Option<Xy>,
}
