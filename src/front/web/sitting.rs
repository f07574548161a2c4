//! A session with its seats, taken through the steps of a table.

use serde::Serialize;

use super::messages::Refusal;
use crate::language::diagnostic::Diagnostic;
use crate::model::position::Move;
use crate::model::typed::PlayerId;
use crate::play::notation::{self, Draft, MoveReader};
use crate::play::session::{Seating, Session};
use crate::play::telling::Narrator;

/// The steps that are no moves. No move is written like them: one with brackets would stand in quotes.
pub(super) const SWAP: &str = "(swap)";
pub(super) const RESIGN: &str = "(resign)";
/// Of the last two players, the one who is not to move gives up. Only a saved game has this.
pub(super) const OTHER_RESIGNS: &str = "(other resigns)";

/// A step that was taken.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Taken {
    #[serde(skip)]
    pub(super) step: String,
    /// What it did, if that was asked for.
    #[serde(skip)]
    pub(super) news: String,
    #[serde(skip)]
    pub(super) is_persons: bool,
    label: String,
    player: PlayerId,
    seat: usize,
    round: usize,
    is_chance: bool,
}

#[derive(Clone)]
pub(super) struct Sitting {
    pub(super) session: Session,
    pub(super) seating: Seating,
    pub(super) taken: Vec<Taken>,
    /// For each move of the session, its index in `taken`.
    pub(super) places: Vec<usize>,
}

impl Sitting {
    pub(super) fn new(session: Session, seating: Seating) -> Self {
        Self { session, seating, taken: Vec::new(), places: Vec::new() }
    }

    pub(super) fn narrator(&self) -> Narrator<'_> {
        Narrator { session: &self.session, seating: &self.seating, has_styles: false }
    }

    /// `None` once the game is over, on the board or by a resignation.
    pub(super) fn to_move(&self) -> Option<PlayerId> {
        self.session.to_move().filter(|_| self.seating.resigned.is_none())
    }

    /// The seat in which a side's player began.
    pub(super) fn seat(&self, player: PlayerId) -> usize {
        if self.session.swapped_after().is_some() { 1 - player } else { player }
    }

    pub(super) fn step_of(&self, made: Move) -> String {
        notation::unmistakable(self.session.rules(), made)
    }

    pub(super) fn move_of(&self, step: &str) -> Result<Move, Refusal> {
        let read = MoveReader::of_whole_moves(step).next(&self.session.situation());
        Ok(read.ok_or_else(|| Refusal("There is no move in that.".to_owned()))?.map_err(|it| it.diagnostic)?)
    }

    pub(super) fn take(&mut self, step: &str, wants_news: bool) -> Result<(), Refusal> {
        let mut player = self.to_move().ok_or_else(|| Refusal("The game is over.".to_owned()))?;
        if step == OTHER_RESIGNS {
            player = self.session.status().next(player, self.session.rules().seats);
        }
        let is_chance = self.session.is_chance() && ![SWAP, RESIGN, OTHER_RESIGNS].contains(&step);
        let (seat, is_persons) = (self.seat(player), !self.seating.is_computer[player]);
        let (label, news) = match step {
            SWAP if self.session.may_swap() => {
                self.session.swap();
                self.seating.follow(&self.session);
                ("swap".to_owned(), self.narrator().swap())
            }
            SWAP => return Err(Refusal("Sides cannot be changed here.".to_owned())),
            RESIGN | OTHER_RESIGNS => ("resigns".to_owned(), self.resign(player)?),
            _ => {
                let made = self.move_of(step)?;
                self.session.play(made)?;
                self.places.push(self.taken.len());
                let news = wants_news.then(|| self.narrator().latest_move()).flatten();
                (made.written(self.session.rules()), news.unwrap_or_default())
            }
        };
        let round = self.taken.last().map_or(1, |last| last.round + usize::from(player < last.player));
        self.taken.push(Taken { step: step.to_owned(), news, is_persons, label, player, seat, round, is_chance });
        Ok(())
    }

    /// Gives the news, where the game goes on.
    fn resign(&mut self, player: PlayerId) -> Result<String, Refusal> {
        let rules = self.session.rules();
        if self.session.status().players_after(player, rules.seats).count() == 2 {
            self.seating.resigned = Some(player);
            return Ok(String::new());
        }
        let mut draft = Draft::of(self.session.game(), self.session.position());
        draft.drop_out(rules, player);
        self.session = self.session.afresh(draft)?;
        self.places.clear();
        Ok(format!("{} resigns, and the others play on.", self.narrator().player(player)))
    }

    /// Why some cells that were picked make no move. `attempt` is as they would be typed.
    pub(super) fn why_not(&self, attempt: &str) -> String {
        let (session, rules) = (&self.session, self.session.rules());
        // The reader would take these for a move that was typed only in part.
        let is_bare = rules
            .board
            .find(attempt)
            .is_some_and(|cell| session.game().layout.piece(session.position(), cell).is_none());
        let needs_more = |made: &Move| notation::is_step(rules, *made) || made.choice().to().is_none();
        match MoveReader::new(attempt).next(&session.situation()) {
            _ if self.to_move().is_none() => "The game is over.".to_owned(),
            _ if self.session.is_chance() => "Chance decides this move.".to_owned(),
            _ if is_bare && session.legal().iter().all(needs_more) => format!("No move starts on {attempt}."),
            _ if attempt.contains('+') && !attempt.contains('-') => "No move takes in those cells together.".to_owned(),
            Some(Err(mistake)) if mistake.is_well_formed => {
                // The help lists moves to type, which the board shows better.
                Refusal::from(Box::new(Diagnostic { help: None, ..*mistake.diagnostic })).0
            }
            _ => format!("No move can be made with `{attempt}` now."),
        }
    }
}
