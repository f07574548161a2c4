//! What the prompt says when it cannot do as it is asked.

use crate::front::terminal::{self, println};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::play::render::report::{self, safe};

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

    /// A slip at the prompt gets a sentence or two; a fault in a file gets the full report.
    pub(super) fn print(&self) {
        const WARNING: anstyle::Style = anstyle::AnsiColor::Yellow.on_default();
        match &self.0[..] {
            [] => {}
            [slip] if slip.location.is_none() => {
                println(format!("{WARNING}{}{WARNING:#}", sentence(&slip.message)));
                slip.help.iter().for_each(|help| println(sentence(help)));
            }
            errors => println(report::draw_all(errors, terminal::has_colour())),
        }
    }
}

/// A diagnostic's words with a capital and a full stop.
fn sentence(words: &str) -> String {
    let parts = words.split_inclusive("? ").map(|part| {
        let mut characters = part.chars();
        characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect::<String>()
    });
    let stop = if words.ends_with(['?', '.']) { "" } else { "." };
    terminal::wrapped(&safe(&(parts.collect::<String>() + stop)))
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
