//! Games that start from a given position, and columns that skip I.

use super::Session;
use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::model::typed::Rules;
use crate::play::notation::Draft;

impl Session {
    /// A game that starts from the position that a text gives.
    pub(crate) fn at(game: &Game, position: &str) -> Result<Self, Box<Diagnostic>> {
        Self::drafted(game, Draft::read(&game.rules, position)?)
    }

    fn drafted(game: &Game, draft: Draft) -> Result<Self, Box<Diagnostic>> {
        let arrival = draft.arrive(game)?;
        let session = Self::new(game.starting_at(&arrival.position))?;
        Ok(Self { opening: Some(draft), endings: vec![arrival.endings], ..session })
    }

    /// The same game, with its cells named in the same way, from another position.
    pub(crate) fn afresh(&self, draft: Draft) -> Result<Self, Box<Diagnostic>> {
        let session = Self::drafted(&self.game, draft)?;
        let true_game = self.true_game.as_ref().map(|game| game.starting_at(session.position()));
        let mut session = Self { true_game, ..session };
        session.ask_for_pie_rule(self.pie_rule_asked());
        Ok(session)
    }

    /// The present position: as it was given, if no move has been made since.
    pub(crate) fn draft(&self) -> Draft {
        let given = self.opening.clone().filter(|_| self.moves.is_empty());
        given.unwrap_or_else(|| Draft::of(&self.game, self.position()))
    }

    /// One line that reads back as exactly this position.
    pub(crate) fn position_text(&self) -> String {
        Draft::of(&self.game, self.position()).written(self.rules())
    }

    /// The position at which this game began, if it was given.
    pub(crate) fn opening(&self) -> Option<&Draft> {
        self.opening.as_ref()
    }

    /// From now on, cells are read and written with columns that skip I.
    pub(crate) fn skip_i(&mut self) -> Result<(), Box<Diagnostic>> {
        const COLUMNS_BEFORE_I: usize = 8;
        if self.rules().board.width > COLUMNS_BEFORE_I && !self.skips_i() {
            let refusal =
                || Diagnostic::new(Code::Usage, "the columns of this board cannot skip I: it needs every letter");
            let renamed = self.game.skipping_i().ok_or_else(refusal)?;
            self.true_game = Some(std::mem::replace(&mut self.game, renamed));
        }
        Ok(())
    }

    pub(crate) fn skips_i(&self) -> bool {
        self.true_game.is_some()
    }

    /// Undoes [`Self::skip_i`].
    pub(crate) fn use_true_names(&mut self) {
        if let Some(game) = self.true_game.take() {
            self.game = game;
        }
    }

    /// The rules with the names that files and JSON use.
    pub(crate) fn true_rules(&self) -> &Rules {
        &self.true_game.as_ref().unwrap_or(&self.game).rules
    }
}
