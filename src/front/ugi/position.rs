//! The position that the runner has set, and whether its game is over.

use std::mem::replace;

use foldhash::HashMap;

use super::opening;
use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::wording::abridged;
use crate::model::position::{Move, Outcome};
use crate::model::rng::Rng;
use crate::model::typed::{Rules, Uses};
use crate::play::notation::MoveReader;
use crate::play::session::Session;

/// Runners never end a loop, so where the rules do not either, this many visits make a draw.
const MOST_VISITS: usize = 10;

/// The position that an opening and some moves lead to.
pub(super) struct Reached {
    session: Session,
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

/// What the runner has set last. Runners send the whole game before every move, so only what is new is played.
pub(super) struct Record {
    game: Game,
    /// The words after `fen`; none for `startpos`.
    opening: Option<Vec<String>>,
    moves: Vec<String>,
    /// `None` if the opening could not be read.
    position: Option<Reached>,
}

impl Record {
    pub(super) fn start(game: Game) -> Result<Self, Box<Diagnostic>> {
        if game.rules.seats != 2 {
            let message = format!("the protocol is for two players, and this game has {}", game.rules.seats);
            let help = "if an option gives the number of players, `--set` it to 2";
            return Err(Diagnostic::new(Code::Usage, message).help(help).into());
        }
        let position = Some(Reached::new(Session::new(game.clone())?));
        Ok(Self { game, opening: None, moves: Vec::new(), position })
    }

    /// The game from its usual start.
    pub(super) fn game(&self) -> &Game {
        &self.game
    }

    pub(super) fn position(&self) -> Option<&Reached> {
        self.position.as_ref()
    }

    /// Obeys the words after `position`, and plays the moves as far as they are legal.
    pub(super) fn set(&mut self, words: &[&str]) -> Result<(), String> {
        let earlier = self.position.take();
        let (opening, moves) = match words {
            ["startpos"] => (None, &[][..]),
            ["startpos", "moves", moves @ ..] => (None, moves),
            ["fen", rest @ ..] => (Some(opening::split(rest).0), opening::split(rest).1),
            _ => return Err("write `position startpos` or `position fen LINE`, and then `moves …`".to_owned()),
        };
        let owned = |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect::<Vec<_>>();
        let (earlier_opening, earlier_moves) =
            (replace(&mut self.opening, opening.map(owned)), replace(&mut self.moves, owned(moves)));
        let goes_on = earlier_opening == self.opening && self.moves.starts_with(&earlier_moves);
        let (position, new_moves) = match earlier.filter(|earlier| goes_on && earlier.halt.is_none()) {
            Some(earlier) => (earlier, &moves[earlier_moves.len()..]),
            None => match opening {
                Some(line) => (opening::read(&self.game, line)?, moves),
                None => (Reached::new(Session::new(self.game.clone()).map_err(|error| error.message)?), moves),
            },
        };
        let position = self.position.insert(position);
        position.play_all(new_moves)?;
        position.session.stuck().map_or(Ok(()), |stuck| Err(stuck.message))
    }
}

impl Reached {
    pub(super) fn new(session: Session) -> Self {
        // Making the plan takes milliseconds, which are better spent now than on the clock.
        drop(session.game().machine());
        let visits = [(session.position().to_vec(), 1)].into_iter().collect();
        Self { session, visits, halt: None }
    }

    pub(super) fn session(&self) -> &Session {
        &self.session
    }

    /// Stops at the first that fails.
    pub(super) fn play_all(&mut self, words: &[&str]) -> Result<(), String> {
        for (index, written) in words.iter().enumerate() {
            if let Err(error) = self.play(written) {
                let (halt, what) = match error.code {
                    Code::IllegalMove => (Halt::IllegalMove(words.len() - index), "illegal move"),
                    _ => (Halt::RulesFail, "the rules fail on"),
                };
                self.halt = Some(halt);
                let number = self.session.moves().len() + 1;
                return Err(format!("{what} {} (move {number}): {}", abridged(written), error.message));
            }
        }
        Ok(())
    }

    fn play(&mut self, written: &str) -> Result<(), Box<Diagnostic>> {
        let (rules, legal) = (self.session.rules(), self.session.legal());
        if let Some(exact) = legal.iter().copied().find(|legal| word(rules, *legal) == written) {
            return self.make(exact);
        }
        let mut reader = MoveReader::of_whole_moves(written);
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

    /// Chance's pick, or any move. `None` if the game is over, or got to a move on which the rules fail.
    pub(super) fn any_move(&self, seed: u64) -> Option<Move> {
        let can_move = !self.session.legal().is_empty() && !matches!(self.halt, Some(Halt::RulesFail));
        can_move.then(|| self.session.random_move(&mut Rng::new(seed ^ self.session.moves().len() as u64)))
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
