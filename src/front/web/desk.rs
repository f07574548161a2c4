//! Turns a table into a game that can be played, and keeps the result in case the next table is much the same.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::Table;
use super::messages::{Host, Refusal};
use super::sitting::{Sitting, Taken};
use crate::engine::game::Game;
use crate::language::source;
use crate::model::resolve::Program;
use crate::play::session::Session;
use crate::search::learning::{Course, Knowledge};
use crate::search::player::Player;

const MOST_STEPS: usize = 10_000;
const LONGEST_REPLAY: Duration = Duration::from_secs(30);
/// How many of the latest steps are told in words.
pub(super) const MOST_NEWS: usize = 3;

/// A table's steps as far as they are legal, and why the next is not.
#[derive(Clone, Default)]
pub(super) struct Line {
    pub(super) taken: Vec<Taken>,
    pub(super) misfit: Option<String>,
}

struct Laid {
    /// The table, without its steps.
    table: Table,
    start: Sitting,
    latest: Sitting,
    /// The line of these steps.
    line: (Vec<String>, Line),
}

#[derive(Default)]
pub(super) struct Desk {
    laid: Option<Laid>,
    /// The computer player, who remembers what it has solved of this game.
    player: Option<(Game, Player)>,
    /// What the computer is learning while people think.
    pub(super) course: Option<Course>,
}

impl Desk {
    /// The latest game that compiled.
    pub(super) fn game(&self) -> Option<&Game> {
        self.laid.as_ref().map(|laid| laid.start.session.game())
    }

    /// The game before its first step.
    pub(super) fn start(&mut self, table: &Table, host: &Host) -> Result<&Sitting, Refusal> {
        Ok(&self.lay(table, host)?.start)
    }

    /// The game as it is on the board.
    pub(super) fn sitting(&mut self, table: &Table, host: &Host) -> Result<&Sitting, Refusal> {
        Ok(self.lay(table, host)?.at(table))
    }

    pub(super) fn with_player(&mut self, table: &Table, host: &Host) -> Result<(&Sitting, &mut Player), Refusal> {
        self.lay(table, host)?;
        let sitting = self.laid.as_mut().expect("the table has just been laid").at(table);
        let game = sitting.session.game();
        self.player.take_if(|(known, _)| !Arc::ptr_eq(&known.rules, &game.rules));
        Ok((sitting, &mut self.player.get_or_insert_with(|| (game.clone(), Player::new(game))).1))
    }

    /// What the computer is to play with, if its search is left to the clock or not.
    pub(super) fn knowledge(
        &mut self,
        table: &Table,
        host: &Host,
        is_timed: bool,
    ) -> Result<Option<Arc<Knowledge>>, Refusal> {
        let game = self.start(table, host)?.session.game().clone();
        Ok(Course::knowledge(self.course.as_ref(), &game, host.recall, is_timed))
    }

    pub(super) fn line(&mut self, table: &Table, host: &Host) -> Result<Line, Refusal> {
        let laid = self.lay(table, host)?;
        if laid.line.0 != table.steps {
            let misfit = laid.follow(&table.steps).err().map(|Refusal(why)| {
                let (fitting, all) = (laid.latest.taken.len(), table.steps.len());
                format!("Only {fitting} of the game's {all} moves fit these rules. {why}")
            });
            laid.line = (table.steps.clone(), Line { taken: laid.latest.taken.clone(), misfit });
        }
        Ok(laid.line.1.clone())
    }

    fn lay(&mut self, table: &Table, host: &Host) -> Result<&mut Laid, Refusal> {
        if table.steps.len() > MOST_STEPS {
            return Err(Refusal("The game has passed the limit of 10,000 moves.".to_owned()));
        }
        let bare = Table { steps: Vec::new(), at: 0, ..table.clone() };
        let source = table.rules.source(host);
        source::check_size(&source)?;
        let has_same_bases = |game: &Game| {
            let texts = |program: &Program| program.files.iter().map(|(file, _)| file.text.clone()).collect::<Vec<_>>();
            source.path.is_none() || texts(&game.program) == texts(&Program::load(&source))
        };
        let known = self.laid.take_if(|laid| laid.table == bare && has_same_bases(laid.start.session.game()));
        let laid = match known {
            Some(laid) => laid,
            None => Laid::new(Game::compile(&source, &table.settings())?, bare)?,
        };
        Ok(self.laid.insert(laid))
    }
}

impl Laid {
    fn new(game: Game, table: Table) -> Result<Self, Refusal> {
        let mut session = match &table.position {
            Some(position) => Session::at(&game, position)?,
            None => Session::new(game)?,
        };
        session.ask_for_pie_rule(table.pie_rule);
        let start = Sitting::new(session, table.seating());
        Ok(Self { table, latest: start.clone(), start, line: Default::default() })
    }

    fn at(&mut self, table: &Table) -> &Sitting {
        // A step that does not fit is told of by the line.
        let _ = self.follow(&table.steps[..table.at.min(table.steps.len())]);
        &self.latest
    }

    /// Takes `latest` through the steps, up to the first that fails.
    fn follow(&mut self, steps: &[String]) -> Result<(), Refusal> {
        let taken = &self.latest.taken;
        if taken.len() > steps.len() || taken.iter().zip(steps).any(|(taken, step)| taken.step != *step) {
            self.latest = self.start.clone();
        }
        let began = Instant::now();
        for (index, step) in steps.iter().enumerate().skip(self.latest.taken.len()) {
            if began.elapsed() > LONGEST_REPLAY {
                return Err(Refusal("The rest take too long to play through.".to_owned()));
            }
            self.latest.take(step, index + MOST_NEWS >= steps.len())?;
        }
        Ok(())
    }
}
