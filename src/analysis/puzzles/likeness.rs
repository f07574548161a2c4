//! Which positions are too much alike to be two puzzles.

use foldhash::HashSet;

use crate::engine::game::Game;
use crate::model::bits::Cell;
use crate::model::board::Point;
use crate::model::position::{Position, Status};
use crate::search::Budget;
use crate::search::symmetry::{Scratch, Symmetries};

/// Each piece's cell, owner counted from the player to move, kind, and the height of its pile.
type Look = Vec<(Cell, Option<usize>, usize, u64)>;

/// The positions seen so far. Two are alike if the rules cannot tell them apart, or if their boards are
/// mirror images to the eye, whatever the rules, the hands and the vars make of that.
pub(super) struct Seen<'a> {
    game: &'a Game,
    symmetries: Symmetries,
    positions: HashSet<Vec<u64>>,
    looks: HashSet<Look>,
}

impl<'a> Seen<'a> {
    pub(super) fn new(game: &'a Game) -> Self {
        Self {
            game,
            symmetries: Symmetries::of(game, &Budget::default()),
            positions: HashSet::default(),
            looks: HashSet::default(),
        }
    }

    /// Whether it is like none before it.
    pub(super) fn insert(&mut self, position: &Position) -> bool {
        let mut least = position.to_vec();
        self.symmetries.least(&mut least, &mut Scratch::default());
        let look = (0..16).filter_map(|turn| self.look(position, turn)).min().unwrap_or_default();
        // A game of numbers alone looks the same in every position.
        self.positions.insert(least) && (look.is_empty() || self.looks.insert(look))
    }

    /// The bits of `turn` flip the columns, the rows and the levels, and exchange rows for columns.
    fn look(&self, position: &Position, turn: usize) -> Option<Look> {
        let (rules, layout, mover) = (&self.game.rules, &self.game.layout, Status::of(position).to_move());
        let board = &rules.board;
        let image = |cell: Cell| {
            let Some(Point { x, y, z }) = board.point(cell).filter(|_| turn > 0) else { return Some(cell) };
            let flipped = |at: usize, size: usize, bit: usize| (if turn & bit > 0 { size - 1 - at } else { at }) as i64;
            let (x, y, z) = (flipped(x, board.width, 1), flipped(y, board.height, 2), flipped(z, board.levels, 4));
            if turn & 8 > 0 { board.at(y, x, z) } else { board.at(x, y, z) }
        };
        let mut look = Look::new();
        for cell in board.all.iter() {
            let image = image(cell)?;
            look.extend(layout.piece(position, cell).map(|piece| {
                let owner = piece.owner.map(|owner| (owner + rules.seats - mover) % rules.seats);
                (image, owner, piece.kind, layout.height(position, cell))
            }));
        }
        look.sort_unstable();
        Some(look)
    }
}
