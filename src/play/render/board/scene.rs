//! A position, with all that is needed to draw it.

use super::changes::Changes;
use super::palette::Palette;
use super::shading::Shading;
use super::{Label, Marks};
use crate::engine::game::Game;
use crate::language::wording::abridged;
use crate::model::bits::Cell;
use crate::model::board::Board;
use crate::model::drawing::{Drawing, Symbols, strikes_out};
use crate::model::position::{Layout, Piece, Pile, Position};
use crate::model::typed::{Action, KindId, PlayerId};

pub(super) struct Scene<'a> {
    pub(super) game: &'a Game,
    pub(super) position: &'a Position,
    pub(super) marks: &'a Marks,
    pub(super) symbols: Symbols,
    pub(super) palette: Palette,
    pub(super) changes: Changes,
    pub(super) shading: Shading,
}

impl<'a> Scene<'a> {
    pub(super) fn new(game: &'a Game, position: &'a Position, marks: &'a Marks) -> Self {
        let changes = Changes::of(game, position, marks);
        let shading = Shading::of(game, position, changes.to);
        let (symbols, palette) = (Symbols::new(&game.rules), Palette::new(&game.rules));
        Self { game, position, marks, symbols, palette, changes, shading }
    }

    pub(super) fn board(&self) -> &'a Board {
        &self.game.rules.board
    }

    pub(super) fn picture(&self) -> Option<&'a str> {
        self.game.rules.picture.as_deref().filter(|_| !self.marks.hides_picture)
    }

    pub(super) fn drawing(&self) -> Option<&'a Drawing> {
        self.game.rules.drawing.as_deref().filter(|_| !self.marks.hides_picture)
    }

    pub(super) fn piece(&self, cell: Cell) -> Option<Piece> {
        self.game.layout.piece(self.position, cell)
    }

    pub(super) fn pile(&self, cell: Cell) -> Pile {
        self.game.layout.pile(self.position, cell)
    }

    pub(super) fn height(&self, cell: Cell) -> u64 {
        self.game.layout.height(self.position, cell)
    }

    /// Whether piles are of one sort of piece, such as seeds, so that only their number matters.
    pub(super) fn has_seeds(&self) -> bool {
        self.game.layout.piles.as_ref().is_some_and(|piles| piles.sorts.len() == 1)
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

    /// The piece that stands for a player in a caption.
    pub(super) fn emblem(&self, player: PlayerId) -> Option<Piece> {
        let struck = || self.game.rules.kinds.iter().position(|kind| !kind.shared && strikes_out(kind));
        self.usual_kind().or_else(struck).map(|kind| Piece { owner: Some(player), kind })
    }

    /// Whether the board is only there because every game must have one, as in a game of dice.
    pub(super) fn is_idle(&self) -> bool {
        let names_no_cell = |action: &Action| {
            matches!(action, Action::Pass | Action::ChooseNumber(_) | Action::ChooseKind(_) | Action::ChooseWord(_))
        };
        self.board().all.len() == 1
            && self.game.rules.moves.iter().all(|rule| names_no_cell(&rule.action))
            && self.game.layout.set(self.position, Layout::EMPTY_AT) == self.board().all
            && self.marks.highlighted.is_empty()
    }
}
