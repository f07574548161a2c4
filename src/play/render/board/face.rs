//! What each cell shows, whatever the shape of the board.

use super::canvas::{Canvas, Ink, clusters, width};
use super::palette::{GREEN, GREY, Hue, RED, YELLOW};
use super::symbols::{Symbols, strikes_out};
use super::{Label, Marks, Tone};
use crate::engine::game::Game;
use crate::language::wording::abridged;
use crate::model::bits::{Cell, CellSet};
use crate::model::board::Board;
use crate::model::position::{Choice, Layout, Piece, Position};
use crate::model::typed::{Action, KindId, PlayerId};

pub(super) const VACANT: &str = "·";
pub(super) const PLAYABLE: &str = "+";
/// Laid over the character before it.
pub(super) const STROKE: char = '\u{336}';

/// A position, with all that is needed to draw it.
pub(super) struct Scene<'a> {
    pub(super) game: &'a Game,
    pub(super) position: &'a Position,
    pub(super) marks: &'a Marks,
    pub(super) symbols: Symbols,
}

/// How a cell with no piece looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Vacancy {
    Blank,
    Dot,
    Name,
}

pub(super) struct Face {
    pub(super) text: String,
    pub(super) ink: Ink,
    /// The marks before and after the text.
    sides: Option<[&'static str; 2]>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(game: &'a Game, position: &'a Position, marks: &'a Marks) -> Self {
        Self { game, position, marks, symbols: Symbols::new(&game.rules) }
    }

    pub(super) fn board(&self) -> &'a Board {
        &self.game.rules.board
    }

    pub(super) fn piece(&self, cell: Cell) -> Option<Piece> {
        self.game.layout.piece(self.position, cell)
    }

    pub(super) fn label(&self, cell: Cell) -> Option<&'a Label> {
        self.marks.labels.iter().find(|label| label.cell == cell)
    }

    pub(super) fn is_struck(&self, piece: Piece) -> bool {
        strikes_out(&self.game.rules.kinds[piece.kind])
    }

    pub(super) fn name(&self, player: PlayerId) -> String {
        abridged(self.marks.names.get(player).unwrap_or(&self.game.rules.players[player].name))
    }

    /// Cut short if need be, as the longest name sets the width of every cell.
    pub(super) fn cell_name(&self, cell: Cell) -> String {
        abridged(self.board().name(cell))
    }

    /// The kind that stands for its owner in a key, if players have pieces to be seen.
    pub(super) fn usual_kind(&self) -> Option<KindId> {
        self.game.rules.kinds.iter().position(|kind| !kind.shared && !strikes_out(kind)).filter(|_| !self.is_idle())
    }

    /// Whether the board is only there because every game must have one, as in a game of dice.
    pub(super) fn is_idle(&self) -> bool {
        let names_cells = |action: &Action| {
            matches!(action, Action::Place { .. } | Action::Move { .. } | Action::Take(_) | Action::ChooseCell(_))
        };
        self.board().all.len() == 1
            && !self.game.rules.moves.iter().any(|rule| names_cells(&rule.action))
            && self.game.layout.set(self.position, Layout::EMPTY_AT) == self.board().all
            && self.marks.highlighted.is_empty()
    }

    pub(super) fn face(&self, cell: Cell, vacancy: Vacancy) -> Face {
        let (marks, piece, name) = (self.marks, self.piece(cell), self.cell_name(cell));
        let is_playable = marks.playable.contains(cell);
        let (mut text, mut ink) = match (piece, vacancy) {
            (Some(piece), _) if self.is_struck(piece) => {
                let struck = clusters(&name).iter().map(|letter| format!("{letter}{STROKE}")).collect();
                (struck, Ink::Strong(self.symbols.hue(piece)))
            }
            (Some(piece), _) => (self.symbols.piece(piece).to_owned(), Ink::Strong(self.symbols.hue(piece))),
            (None, Vacancy::Name) => (name, if is_playable { Ink::Tinted(GREEN) } else { Ink::Plain }),
            (None, _) if is_playable => (PLAYABLE.to_owned(), Ink::Tinted(GREEN)),
            (None, Vacancy::Dot) => (VACANT.to_owned(), Ink::Faint),
            (None, Vacancy::Blank) => (" ".to_owned(), Ink::Plain),
        };
        if let Some(label) = self.label(cell) {
            text = if piece.is_some() { format!("{text}:{}", label.text) } else { label.text.clone() };
            ink = Ink::Tinted(label.tone.hue());
        }
        let sides = if marks.highlighted.contains(cell) {
            Some(["{", "}"])
        } else if marks.winning.contains(cell) {
            Some(["*", "*"])
        } else if marks.last.and_then(Choice::to) == Some(cell) {
            Some(["[", "]"])
        } else if marks.last.and_then(Choice::from) == Some(cell) {
            Some(["(", ")"])
        } else if is_playable && (piece.is_some() || vacancy == Vacancy::Name) {
            Some(["<", ">"])
        } else {
            piece.filter(|piece| self.is_struck(*piece)).map(|_| ["-", "-"])
        };
        if marks.highlighted.contains(cell) || marks.winning.contains(cell) {
            ink = Ink::Inverse(piece.map_or(GREY, |piece| self.symbols.hue(piece)));
        } else if sides.is_some() && ink == Ink::Faint {
            ink = Ink::Plain;
        }
        Face { text, ink, sides }
    }

    /// The columns that the widest of these cells needs, without its marks.
    pub(super) fn widest(&self, cells: CellSet) -> usize {
        cells.iter().map(|cell| width(&self.face(cell, Vacancy::Dot).text)).fold(1, usize::max)
    }
}

impl Face {
    /// Draws it in the middle of the `room` columns from `x`, with its marks if they fit.
    pub(super) fn draw(&self, canvas: &mut Canvas, x: usize, room: usize, y: usize) {
        match self.sides.filter(|_| width(&self.text) + 2 <= room) {
            Some([before, after]) => canvas.centre(x, room, y, &format!("{before}{}{after}", self.text), self.ink),
            None => canvas.centre(x, room, y, &self.text, self.ink),
        }
    }
}

impl Tone {
    pub(super) fn hue(self) -> &'static Hue {
        match self {
            Self::Good => GREEN,
            Self::Even => YELLOW,
            Self::Bad => RED,
        }
    }
}
