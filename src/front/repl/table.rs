//! The game that is being played, and by whom.

use super::puzzle::Posed;
use super::view::{DIM, View, styled, to_type};
use super::{Complaint, Reply};
use crate::engine::game::Game;
use crate::front::terminal::println;
use crate::model::position::Move;
use crate::model::resolve::Setting;
use crate::model::typed::{MAIN_STAGE, PlayerId};
use crate::play::notation::{self, Draft};
use crate::play::session::{self, Seating, Session};
use crate::search::player::Player;

pub(crate) struct Table {
    pub(super) session: Session,
    pub(super) seating: Seating,
    /// The options that were set by hand, which outlast a change to the file.
    pub(super) settings: Vec<Setting>,
    /// It remembers what it has solved from one move to the next.
    pub(super) player: Player,
    /// The games that `setup` and the like have replaced, for `undo`.
    pub(super) earlier: Vec<Session>,
    pub(super) puzzle: Option<Posed>,
    pub(crate) hides_picture: bool,
    /// What to say, when the game is introduced, about who plays.
    pub(crate) remark: Option<String>,
}

impl Table {
    pub(crate) fn new(session: Session, mut seating: Seating, settings: &[Setting]) -> Self {
        // A saved game brings settings of its own.
        let settings = session::overridden(&session::changed_settings(session.rules()), settings);
        seating.follow(&session);
        Self {
            player: Player::new(session.game()),
            session,
            seating,
            settings,
            earlier: Vec::new(),
            puzzle: None,
            hides_picture: false,
            remark: None,
        }
    }

    /// Puts another game in place of this one, for the same players, and gives back the old.
    pub(super) fn exchange(&mut self, session: Session) -> Session {
        if let Some(posed) = self.puzzle.take() {
            self.seating.is_computer = posed.seating.is_computer;
        }
        self.player = Player::new(session.game());
        self.seating.follow(&session);
        self.seating.resigned = None;
        std::mem::replace(&mut self.session, session)
    }

    /// The same, so that `undo` can go back to the old.
    pub(super) fn switch_to(&mut self, session: Session) {
        let old = self.exchange(session);
        self.earlier.push(old);
    }

    /// Everyone keeps the side that they have now.
    pub(super) fn start_from(&mut self, draft: Draft) -> Reply {
        let mut session = self.session.afresh(draft)?;
        if self.session.swapped_after().is_some() {
            session.swap();
        }
        self.switch_to(session);
        Ok(())
    }

    /// The game as its file starts it.
    pub(super) fn file_game(&self) -> Result<Game, Complaint> {
        let is_plain = self.session.opening().is_none() && !self.session.skips_i();
        Ok(if is_plain { self.session.game().clone() } else { self.session.game().with_settings(&self.settings)? })
    }

    pub(super) fn view(&self) -> View<'_> {
        View::new(&self.session, &self.seating).hiding_picture(self.hides_picture)
    }

    /// `None` once the game is over, or has been given up.
    pub(super) fn to_move(&self) -> Option<PlayerId> {
        self.session.to_move().filter(|_| self.seating.resigned.is_none())
    }

    pub(super) fn require_unfinished(&self) -> Reply {
        self.to_move().map(|_| ()).ok_or_else(Complaint::game_over)
    }

    pub(super) fn is_computers_turn(&self) -> bool {
        self.to_move().is_some_and(|player| self.seating.is_computer[player])
    }

    /// Whether chance decides the move, or there is none but a pass.
    pub(super) fn has_no_say(&self) -> bool {
        self.to_move().is_some() && (self.session.is_chance() || self.session.only_pass().is_some())
    }

    pub(super) fn make(&mut self, chosen: Move) -> Reply {
        self.session.play(chosen)?;
        self.view().latest_move().inspect(|news| println(news));
        Ok(())
    }

    pub(super) fn swap(&mut self) {
        self.session.swap();
        self.seating.follow(&self.session);
        println(self.view().swap());
    }

    /// Draws the position, and complains if a player is stuck in it.
    pub(super) fn show(&self) -> Reply {
        self.draw();
        self.session.stuck().map_or(Ok(()), |stuck| Err(stuck.into()))
    }

    /// Draws the position, and says what can be done in it if that is not plain.
    pub(super) fn draw(&self) {
        let advice = match self.to_move() {
            None if self.session.stuck().is_some() => "",
            None => "\nType `new` to play again, `undo` to go back, or `review`.",
            Some(_) if self.is_computers_turn() => " Press Enter to let the computer go on.",
            Some(_) if self.session.may_swap() && self.has_no_say() => " Press Enter, or type `swap` to change sides.",
            Some(_) if self.session.may_swap() => " Make a move, or type `swap` to change sides.",
            Some(_) if self.session.is_chance() => " Press Enter to try your luck.",
            Some(_) if self.has_no_say() => " There is no move to make: press Enter to pass.",
            Some(_) => "",
        };
        let view = self.view();
        let advice = match advice {
            "" => self.first_step().map(|step| format!(" Move a piece, as in {}.", to_type(&step))).unwrap_or_default(),
            advice => styled(DIM, advice),
        };
        println(format!("\n{}{advice}", view.position()));
        if advice.is_empty() && self.to_move().is_some() {
            view.moves_without_cells().inspect(|moves| println(moves));
        }
    }

    /// A legal move, for a player who has placed pieces until now and has to start moving them.
    fn first_step(&self) -> Option<String> {
        let (session, me) = (&self.session, self.to_move()?);
        let is_step = |made: &Move| notation::is_step(session.rules(), *made);
        let mine = || session.moves().iter().zip(session.turns()).filter(|(_, turn)| turn.player == me);
        let has_only_placed = mine().any(|(_, turn)| !turn.by_chance) && !mine().any(|(made, _)| is_step(made));
        (has_only_placed && session.status().stage() == MAIN_STAGE && session.legal().iter().all(is_step))
            .then(|| session.legal()[0].written(session.rules()))
    }
}
