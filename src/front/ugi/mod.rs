//! The Universal Game Interface, by which match runners talk to engines.

mod go;
mod options;
mod position;
mod thinker;

use std::fmt::Display;
use std::io::BufRead;

use crate::engine::game::Game;
use crate::front::terminal;
use crate::language::diagnostic::Diagnostic;
use crate::language::wording::abridged;
use crate::model::position::Outcome;
use crate::model::rng::Rng;
use crate::play::render::report::safe;
use go::Go;
pub(crate) use options::Options;
use position::Position;
use thinker::{Job, Thinker};

struct Engine {
    options: Options,
    position: Position,
    thinker: Thinker,
    /// How many games have been begun, so that one seed does not play the same game for ever.
    games: u64,
}

/// Answers the lines of `input` on standard output, until `quit` or their end.
pub(crate) fn serve(game: Game, options: Options, input: impl BufRead) -> Result<(), Box<Diagnostic>> {
    let mut engine = Engine { options, position: Position::start(game)?, thinker: Thinker::new(), games: 0 };
    for line in input.split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        let words: Vec<&str> = line.trim_start_matches('\u{feff}').split_whitespace().collect();
        if words.first() == Some(&"quit") || terminal::is_closed() {
            engine.thinker.stop();
            break;
        }
        if let Err(complaint) = engine.obey(&words) {
            inform(complaint);
        }
    }
    engine.thinker.finish();
    Ok(())
}

/// Writes one line, whatever text from a rule file it holds.
fn say(line: impl Display) {
    terminal::println(safe(&line.to_string().replace('\n', " ")));
}

fn inform(remark: impl Display) {
    say(format!("info string {remark}"));
}

impl Engine {
    fn obey(&mut self, words: &[&str]) -> Result<(), String> {
        match words {
            [] => {}
            ["ugi", ..] => {
                let rules = self.position.session().rules();
                say(format!("id name tittat {} ({})", env!("CARGO_PKG_VERSION"), abridged(&rules.title)));
                say("id author the tittat project");
                self.options.declarations(rules).into_iter().for_each(say);
                say("ugiok");
            }
            ["isready", ..] => say("readyok"),
            ["setoption", rest @ ..] => {
                if let Some(game) = self.options.set(rest, self.position.session().game())? {
                    self.position = Position::start(game).map_err(|error| error.message)?;
                }
            }
            ["uginewgame", ..] => {
                self.games += 1;
                self.position.set(&[])?;
            }
            ["position", "startpos"] => self.position.set(&[])?,
            ["position", "startpos", "moves", moves @ ..] => self.position.set(moves)?,
            ["position", ..] => return Err("write `position startpos`, or `position startpos moves …`".to_owned()),
            ["go", limits @ ..] => self.go(limits),
            ["stop", ..] => self.thinker.stop(),
            ["query", question @ ..] => say(format!("response {}", self.answer(question)?)),
            [unknown, ..] => return Err(format!("unknown command `{}`", abridged(unknown))),
        }
        Ok(())
    }

    fn go(&mut self, limits: &[&str]) {
        let (go, complaint) = Go::read(limits);
        complaint.into_iter().for_each(inform);
        let session = self.position.session();
        let mut budget = go.budget(session.status().to_move());
        (budget.threads, budget.memory_bytes) = (self.options.threads, self.options.megabytes << 20);
        let seed = self.options.seed.wrapping_add(self.games);
        let can_move = !session.legal().is_empty() && !self.position.has_failed();
        self.thinker.think(Job {
            game: session.game().clone(),
            moves: session.moves().to_vec(),
            any_move: can_move.then(|| session.random_move(&mut Rng::new(seed ^ session.moves().len() as u64))),
            game_number: self.games,
            level: self.options.level,
            seed,
            go,
            budget,
        });
    }

    fn answer(&self, question: &[&str]) -> Result<&'static str, String> {
        let truth = |holds| if holds { "true" } else { "false" };
        let outcome = self.position.outcome(self.options.move_limit);
        Ok(match question {
            ["p1turn"] => truth(self.position.session().status().to_move() == 0),
            ["gameover"] => truth(outcome.is_some()),
            ["result"] => match outcome {
                None => "none",
                Some(Outcome::Win(0)) => "p1win",
                Some(Outcome::Win(_)) => "p2win",
                Some(Outcome::Draw | Outcome::Stuck) => "draw",
            },
            _ => return Err("the queries are `p1turn`, `gameover` and `result`".to_owned()),
        })
    }
}
