//! What each cell shows in text, whatever the shape of the board.

use super::canvas::{Canvas, Ink, clusters, width};
use super::palette::{GREEN, GREY, RED};
use super::scene::Scene;
use crate::model::bits::{Cell, CellSet};
use crate::model::drawing::{PLAYABLE, VACANT};
use crate::model::position::Piece;

/// Laid over the character before it.
pub(super) const STROKE: char = '\u{336}';
const CAPTURED: &str = "-";

/// How a cell with no piece looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Vacancy {
    Blank,
    Dot,
    Name,
}

pub(super) struct Face {
    cell: Cell,
    pub(super) text: String,
    pub(super) ink: Ink,
    /// The marks before and after the text.
    sides: Option<[&'static str; 2]>,
    /// What fills the rest of the cell, on the left and on the right.
    shade: Option<[(&'static str, Ink); 2]>,
}

impl Scene<'_> {
    pub(super) fn face(&self, cell: Cell, vacancy: Vacancy) -> Face {
        let (marks, piece, name) = (self.marks, self.piece(cell), self.cell_name(cell));
        let is_playable = marks.playable.contains(cell);
        let texture = |owner: Option<usize>| {
            (self.shading.texture(owner), owner.map_or(Ink::Faint, |player| Ink::Tinted(self.palette.player(player))))
        };
        let shade = self.shading.sides(cell).map(|sides| sides.map(texture));
        let (mut text, mut ink) = match (piece, vacancy) {
            (Some(piece), _) if self.is_struck(piece) => {
                let struck = clusters(&name).iter().map(|letter| format!("{letter}{STROKE}")).collect();
                (struck, Ink::Strong(self.palette.piece(piece)))
            }
            (Some(piece), _) => (self.pile_in_brief(cell, piece), Ink::Strong(self.palette.piece(piece))),
            (None, Vacancy::Name) => (name, if is_playable { Ink::Tinted(GREEN) } else { Ink::Plain }),
            (None, _) if self.changes.captured.contains(cell) => (CAPTURED.to_owned(), Ink::Tinted(RED)),
            (None, _) if is_playable => (PLAYABLE.to_owned(), Ink::Tinted(GREEN)),
            (None, Vacancy::Dot) => (VACANT.to_owned(), Ink::Faint),
            (None, Vacancy::Blank) => (" ".to_owned(), Ink::Plain),
        };
        if let Some(label) = self.label(cell) {
            text = if piece.is_some() { format!("{text}:{}", label.text) } else { label.text.clone() };
            ink = Ink::Tinted(label.tone.hue());
        }
        let sides = self.sides(cell, piece, vacancy);
        if marks.highlighted.contains(cell) || marks.winning.contains(cell) {
            ink = Ink::Inverse(piece.map_or(GREY, |piece| self.palette.piece(piece)));
        } else if sides.is_some() && ink == Ink::Faint {
            ink = Ink::Plain;
        }
        Face { cell, text, ink, sides, shade }
    }

    fn sides(&self, cell: Cell, piece: Option<Piece>, vacancy: Vacancy) -> Option<[&'static str; 2]> {
        let (marks, changes) = (self.marks, &self.changes);
        let shows_something = piece.is_some() || vacancy == Vacancy::Name;
        let in_order = [
            (marks.highlighted.contains(cell), ["{", "}"]),
            (marks.winning.contains(cell), ["*", "*"]),
            (changes.to.contains(cell), ["[", "]"]),
            ([&changes.from, &changes.vacated, &changes.captured].iter().any(|cells| cells.contains(cell)), ["(", ")"]),
            (marks.playable.contains(cell) && shows_something, ["<", ">"]),
            (changes.altered.contains(cell), ["'", "'"]),
            (piece.is_some_and(|piece| self.is_struck(piece)), ["-", "-"]),
        ];
        in_order.into_iter().find_map(|(applies, sides)| applies.then_some(sides))
    }

    /// `4` seeds, `3W` for three alike, or `W+2` for one that covers two others.
    fn pile_in_brief(&self, cell: Cell, top: Piece) -> String {
        match (&self.pile(cell)[..], self.height(cell)) {
            (_, height) if self.has_seeds() => height.to_string(),
            ([run], _) => self.run(*run),
            (_, height) => format!("{}+{}", self.symbols.piece(top), height - 1),
        }
    }

    pub(super) fn run(&self, (piece, count): (Piece, u64)) -> String {
        match self.symbols.piece(piece) {
            symbol if count == 1 => symbol.to_owned(),
            symbol if symbol.starts_with(|first: char| first.is_ascii_digit()) => format!("{count}×{symbol}"),
            symbol => format!("{count}{symbol}"),
        }
    }

    /// The columns that the widest of these cells needs, without its marks.
    pub(super) fn widest(&self, cells: CellSet) -> usize {
        // Room for a count from the start keeps the board from changing its width as piles grow.
        let least = 1 + usize::from(self.game.rules.piles) + usize::from(self.has_seeds());
        cells.iter().map(|cell| width(&self.face(cell, Vacancy::Dot).text)).fold(least, usize::max)
    }
}

impl Face {
    /// Draws it in the middle of the `room` columns from `x`, with its marks if they fit.
    pub(super) fn draw(&self, canvas: &mut Canvas, x: usize, room: usize, y: usize) {
        for column in 0..room {
            // Where cells are drawn close, the mark of a neighbour may be here.
            let is_free = matches!(canvas.character(x + column, y).text.as_str(), " " | "─");
            if let Some((texture, ink)) = self.shade.filter(|_| is_free).map(|sides| sides[2 * column / room]) {
                canvas.write(x + column, y, texture, ink);
            }
        }
        match self.sides.filter(|_| width(&self.text) + 2 <= room) {
            Some([before, after]) => canvas.centre(x, room, y, &format!("{before}{}{after}", self.text), self.ink),
            None if self.text == " " && self.shade.is_some() => {}
            None => canvas.centre(x, room, y, &self.text, self.ink),
        }
        (x..x + room).for_each(|column| canvas.character(column, y).cell = Some(self.cell));
    }
}
