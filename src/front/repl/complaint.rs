//! What the prompt says when it cannot do as it is asked.

use crate::front::terminal::{self, println};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::Location;
use crate::play::render::report;
use crate::play::telling::sentence;

pub(super) struct Complaint(Vec<Diagnostic>);

impl Complaint {
    pub(super) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Diagnostic::new(Code::Usage, message).help(help).into()
    }

    pub(super) fn plain(message: &str) -> Self {
        Diagnostic::new(Code::Usage, message).into()
    }

    pub(super) fn game_over() -> Self {
        Self::new("the game is over", "type `new` to play again, or `undo` to go back")
    }

    pub(super) fn no_game() -> Self {
        Self::new("no game is being played", "start one with `play tic-tac-toe`; `games` lists the others")
    }

    /// The rules that stand in the way of a refused move.
    pub(super) fn obstacles(&self) -> Vec<Location> {
        let refusals = self.0.iter().filter(|error| error.code == Code::IllegalMove);
        refusals.flat_map(|error| &error.related).map(|(location, _)| location.clone()).collect()
    }

    /// A slip at the prompt gets a sentence or two; a fault in a file gets the full report.
    pub(super) fn print(&self) {
        const WARNING: anstyle::Style = anstyle::AnsiColor::Yellow.on_default();
        match &self.0[..] {
            [] => {}
            [slip] if slip.location.is_none() => {
                println(format!("{WARNING}{}{WARNING:#}", terminal::wrapped(&sentence(&slip.message))));
                slip.help.iter().for_each(|help| println(terminal::wrapped(&sentence(help))));
            }
            errors => println(report::draw_all(errors, terminal::has_colour())),
        }
    }
}

impl From<Vec<Diagnostic>> for Complaint {
    fn from(errors: Vec<Diagnostic>) -> Self {
        Self(errors)
    }
}

impl From<Diagnostic> for Complaint {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

impl From<Box<Diagnostic>> for Complaint {
    fn from(error: Box<Diagnostic>) -> Self {
        Self(vec![*error])
    }
}
