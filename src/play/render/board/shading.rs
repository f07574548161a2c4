//! The cells that a file's `shade` statements set apart in one position.

use crate::engine::game::Game;
use crate::model::bits::{Cell, CellSet};
use crate::model::plain::Context;
use crate::model::position::{Position, Status};
use crate::model::typed::{MOST_PLAYERS, PlayerId};

/// What fills the space round a piece in text. Each can be told from the others without colour.
const TEXTURES: [&str; MOST_PLAYERS + 1] = ["░", "▓", "╱", "╲", "═", "║", "≈", "┼", "▒"];

pub(super) struct Shading {
    /// Shaded for nobody.
    pub(super) plain: CellSet,
    /// Shaded for each seat.
    pub(super) owned: Vec<CellSet>,
    first_owned_texture: usize,
}

impl Shading {
    /// A statement that cannot be worked out here shades nothing, as shading is no part of the rules.
    pub(super) fn of(game: &Game, position: &Position, last: CellSet) -> Self {
        let rules = &game.rules;
        let (mut plain, mut owned) = (CellSet::EMPTY, vec![CellSet::EMPTY; rules.seats]);
        let mut context = Context::between_moves(&game.layout, position, Status::of(position).to_move());
        context.last |= last;
        let mut evaluator = game.evaluator(position, context);
        for shade in &rules.shades {
            let cells = evaluator.cells(shade.cells).unwrap_or_default();
            match shade.player.map(|player| evaluator.player(player)) {
                None => plain |= cells,
                Some(Ok(player)) if player < rules.seats => owned[player] |= cells,
                Some(_) => {}
            }
        }
        let first_owned_texture = usize::from(rules.shades.iter().any(|shade| shade.player.is_none()));
        Self { plain, owned, first_owned_texture }
    }

    pub(super) fn owners(&self, cell: Cell) -> impl DoubleEndedIterator<Item = PlayerId> {
        (0..self.owned.len()).filter(move |player| self.owned[*player].contains(cell))
    }

    /// The players who have some cells shaded.
    pub(super) fn players(&self) -> impl Iterator<Item = PlayerId> {
        (0..self.owned.len()).filter(|player| !self.owned[*player].is_empty())
    }

    /// Whose shade lies to the left and right of a piece, so that a cell can show two. `None` is nobody's.
    pub(super) fn sides(&self, cell: Cell) -> Option<[Option<PlayerId>; 2]> {
        let sides = [self.owners(cell).next(), self.owners(cell).next_back()];
        (sides[0].is_some() || self.plain.contains(cell)).then_some(sides)
    }

    pub(super) fn texture(&self, owner: Option<PlayerId>) -> &'static str {
        TEXTURES[owner.map_or(0, |player| self.first_owned_texture + player)]
    }
}
