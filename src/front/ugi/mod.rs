//! The Universal Game Interface, by which match runners talk to engines.

mod go;
mod opening;
mod options;
mod position;
mod thinker;

use std::fmt::Display;
use std::io::BufRead;
use std::sync::Arc;

use crate::engine::game::Game;
use crate::front::terminal;
use crate::language::diagnostic::Diagnostic;
use crate::language::wording::abridged;
use crate::model::position::Outcome;
use crate::model::typed::PlayerId;
use crate::play::render::report::safe;
use crate::play::session::Session;
use crate::search::learning::Knowledge;
use go::Go;
pub(crate) use options::Options;
use position::Record;
use thinker::{Search, Thinker};

struct Engine {
    options: Options,
    record: Record,
    thinker: Thinker,
    /// How many games have been begun, so that one seed does not play the same game for ever.
    games: u64,
}

/// Answers the lines of `input` on standard output, until `quit` or their end.
pub(crate) fn serve(game: Game, options: Options, input: impl BufRead) -> Result<(), Box<Diagnostic>> {
    let mut engine = Engine { options, record: Record::start(game)?, thinker: Thinker::new(), games: 0 };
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
                let rules = &self.record.game().rules;
                say(format!("id name tittat {} ({})", env!("CARGO_PKG_VERSION"), abridged(&rules.title)));
                say("id author the tittat project");
                self.options.declarations(rules).into_iter().for_each(say);
                say("ugiok");
            }
            ["isready", ..] => {
                // Reading what was learnt takes a moment, which is better spent off the clock.
                (0..2).for_each(|player| drop(self.knowledge(player, true)));
                say("readyok");
            }
            ["setoption", rest @ ..] => {
                if let Some(game) = self.options.set(rest, self.record.game())? {
                    self.record = Record::start(game).map_err(|error| error.message)?;
                }
            }
            ["uginewgame", ..] => {
                self.games += 1;
                self.record.set(&["startpos"])?;
            }
            ["position", rest @ ..] => self.record.set(rest)?,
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
        let position = self.record.position();
        let session = position.map(|position| position.session());
        let player = session.map_or(0, |session| session.status().to_move());
        let mut budget = go.budget(player);
        (budget.threads, budget.memory_bytes) = (self.options.threads, self.options.megabytes << 20);
        let seed = self.options.seed.wrapping_add(self.games);
        self.thinker.think(Search {
            game: session.map_or(self.record.game(), Session::game).clone(),
            moves: session.map(|session| session.moves().to_vec()).unwrap_or_default(),
            any_move: position.and_then(|position| position.any_move(seed)),
            game_number: self.games,
            level: self.options.level,
            knowledge: self.knowledge(player, go.is_timed()),
            seed,
            go,
            budget,
        });
    }

    fn knowledge(&self, player: PlayerId, is_timed: bool) -> Option<Arc<Knowledge>> {
        self.options.recall[player].knowledge(self.record.game(), is_timed && self.options.level.is_timed(None))
    }

    fn answer(&self, question: &[&str]) -> Result<&'static str, String> {
        let truth = |holds| if holds { "true" } else { "false" };
        let position = self.record.position();
        let outcome = position.and_then(|position| position.outcome(self.options.move_limit));
        Ok(match question {
            ["p1turn"] => truth(position.is_none_or(|position| position.session().status().to_move() == 0)),
            // A game that could not begin has no result, but a runner must not wait for its end.
            ["gameover"] => truth(outcome.is_some() || position.is_none()),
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
