//! Takes a game over to rules that have been edited.

use std::sync::Arc;

use super::Session;
use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::Source;
use crate::model::resolve::Setting;
use crate::play::notation::{self, Draft, MoveReader};

pub(crate) struct Reloaded {
    /// With as many of the moves as are still legal.
    pub(crate) session: Session,
    /// Those that the file still takes.
    pub(crate) settings: Vec<Setting>,
    /// Why the next move could not be made.
    pub(crate) failure: Option<Box<Diagnostic>>,
}

impl Session {
    /// A new game that is played as this one is: with its pie rule and its names for columns.
    pub(crate) fn restarted(&self, game: Game) -> Result<Self, Box<Diagnostic>> {
        let mut session = Self::new(game)?;
        session.ask_for_pie_rule(self.pie_rule_asked());
        if self.skips_i() {
            session.skip_i()?;
        }
        Ok(session)
    }

    pub(crate) fn reloaded(&self, source: &Arc<Source>, settings: &[Setting]) -> Result<Reloaded, Vec<Diagnostic>> {
        let mut settings = settings.to_vec();
        let game = match Game::compile(source, &settings) {
            Err(errors) if errors.iter().any(|error| error.code == Code::BadOption) => {
                let plain = Game::compile(source, &[])?;
                settings.retain(|setting| plain.with_settings(std::slice::from_ref(setting)).is_ok());
                plain.with_settings(&settings)?
            }
            compiled => compiled?,
        };
        let at_opening = |new: Self| match &self.opening {
            Some(opening) => new.afresh(Draft::read(new.rules(), &opening.written(self.rules()))?),
            None => Ok(new),
        };
        let mut session = self.restarted(game).and_then(at_opening).map_err(|error| vec![*error])?;
        let failure =
            self.moves.iter().try_for_each(|made| session.replay(&notation::unmistakable(self.rules(), *made))).err();
        if self.swapped_after().is_some_and(|after| after <= session.moves.len()) && session.has_pie_rule() {
            session.swap();
        }
        Ok(Reloaded { session, settings, failure })
    }

    /// Makes a move that is written in full.
    pub(crate) fn replay(&mut self, written: &str) -> Result<(), Box<Diagnostic>> {
        match MoveReader::of_whole_moves(written).next(&self.situation()) {
            Some(read) => self.play(read.map_err(|mistake| Diagnostic { help: None, ..*mistake.diagnostic })?),
            None => Ok(()),
        }
    }
}
