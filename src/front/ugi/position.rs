//! The position that the runner has set, and whether its game is over.

use foldhash::HashMap;

use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::wording::abridged;
use crate::model::position::{Move, Outcome};
use crate::model::typed::{Rules, Uses};
use crate::play::notation::Reader;
use crate::play::session::Session;

/// Runners never end a loop, so where the rules do not either, this many visits make a draw.
const MOST_VISITS: usize = 10;

pub(super) struct Position {
    session: Session,
    /// The words that have been played. Runners send the whole game before every move.
    words: Vec<String>,
    /// How often each position has stood since chance last had a choice.
    visits: HashMap<Vec<u64>, usize>,
    /// Why the words were not all played.
    halt: Option<Halt>,
}

#[derive(Clone, Copy)]
enum Halt {
    /// With how many words were left, the illegal one among them.
    IllegalMove(usize),
    RulesFail,
}

/// A move as the protocol carries it: one word, even if the rules name it with several.
pub(super) fn word(rules: &Rules, made: Move) -> String {
    made.written(rules).replace(|character: char| character.is_whitespace() || character.is_control(), "_")
}

impl Position {
    pub(super) fn start(game: Game) -> Result<Self, Box<Diagnostic>> {
        if game.rules.seats != 2 {
            let message = format!("the protocol is for two players, and this game has {}", game.rules.seats);
            let help = "if an option gives the number of players, `--set` it to 2";
            return Err(Diagnostic::new(Code::Usage, message).help(help).into());
        }
        let session = Session::new(game)?;
        let visits = [(session.position().to_vec(), 1)].into_iter().collect();
        Ok(Self { session, words: Vec::new(), visits, halt: None })
    }

    pub(super) fn session(&self) -> &Session {
        &self.session
    }

    /// Plays these moves from the start, as far as they are legal.
    pub(super) fn set(&mut self, words: &[&str]) -> Result<(), String> {
        if self.halt.is_some() || words.get(..self.words.len()).is_none_or(|first| first != self.words) {
            *self = Self::start(self.session.game().clone()).map_err(|error| error.message)?;
        }
        for (index, written) in words.iter().enumerate().skip(self.words.len()) {
            if let Err(error) = self.play(written) {
                let (halt, what) = match error.code {
                    Code::IllegalMove => (Halt::IllegalMove(words.len() - index), "illegal move"),
                    _ => (Halt::RulesFail, "the rules fail on"),
                };
                self.halt = Some(halt);
                let number = self.session.moves().len() + 1;
                return Err(format!("{what} {} (move {number}): {}", abridged(written), error.message));
            }
            self.words.push((*written).to_owned());
        }
        self.session.stuck().map_or(Ok(()), |stuck| Err(stuck.message))
    }

    fn play(&mut self, written: &str) -> Result<(), Box<Diagnostic>> {
        let (rules, legal) = (self.session.rules(), self.session.legal());
        if let Some(exact) = legal.iter().copied().find(|legal| word(rules, *legal) == written) {
            return self.make(exact);
        }
        let mut reader = Reader::of_whole_moves(written);
        while let Some(read) = reader.next(&self.session.situation()) {
            self.make(read.map_err(|mistake| mistake.diagnostic)?)?;
        }
        Ok(())
    }

    fn make(&mut self, chosen: Move) -> Result<(), Box<Diagnostic>> {
        let is_luck = self.session.weights().len() > 1;
        self.session.play(chosen)?;
        if is_luck {
            self.visits.clear();
        }
        *self.visits.entry(self.session.position().to_vec()).or_default() += 1;
        Ok(())
    }

    /// Whether the game got to a move on which the rules fail, so that there is no position to search.
    pub(super) fn has_failed(&self) -> bool {
        matches!(self.halt, Some(Halt::RulesFail))
    }

    /// The result by the rules, or a draw if the game cannot go on, or has gone round or on for too long.
    /// A limit of 0 is none.
    pub(super) fn outcome(&self, move_limit: usize) -> Option<Outcome> {
        let goes_round = !self.session.rules().uses.contains(Uses::REPEATED)
            && self.visits.get(self.session.position()).is_some_and(|visits| *visits >= MOST_VISITS);
        let is_called_off = match self.halt {
            Some(Halt::RulesFail) => true,
            // A runner that knows no rules keeps the move, and is given this same position at every turn.
            Some(Halt::IllegalMove(left)) if left >= MOST_VISITS => true,
            _ => move_limit > 0 && (goes_round || self.session.moves().len() >= move_limit),
        };
        self.session.outcome().or(is_called_off.then_some(Outcome::Draw))
    }
}
