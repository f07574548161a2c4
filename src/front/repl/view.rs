//! A game in progress, on a terminal.

use anstyle::Style;

use crate::front::terminal;
use crate::model::position::Move;
use crate::play::notation;
use crate::play::render::board::{self, Marks};
use crate::play::render::report::safe;
use crate::play::session::{self, Seating, Session};
use crate::play::telling::Narrator;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();

/// Text that may be a user's, in a style. The style is dropped on its way to where it is not wanted.
pub(crate) fn styled(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", safe(text))
}

/// Something for the reader to type, set off from the words round it.
pub(super) fn to_type(text: &str) -> String {
    if terminal::has_colour() { styled(BOLD, text) } else { format!("`{}`", safe(text)) }
}

/// Every text that it gives is safe to print, and has no line break at its end.
pub(crate) struct View<'a> {
    narrator: Narrator<'a>,
    hides_picture: bool,
}

impl<'a> std::ops::Deref for View<'a> {
    type Target = Narrator<'a>;

    fn deref(&self) -> &Narrator<'a> {
        &self.narrator
    }
}

impl<'a> View<'a> {
    pub(crate) fn new(session: &'a Session, seating: &'a Seating) -> Self {
        Self { narrator: Narrator { session, seating, has_styles: true }, hides_picture: false }
    }

    pub(crate) fn hiding_picture(self, hides_picture: bool) -> Self {
        Self { hides_picture, ..self }
    }

    /// What a drawing points out.
    pub(crate) fn marks(&self) -> Marks {
        Marks { hides_picture: self.hides_picture, ..Marks::of(self.session) }
    }

    pub(crate) fn title(&self) -> String {
        let rules = self.session.rules();
        match session::written_options(rules) {
            options if options.is_empty() => styled(BOLD, &rules.title),
            options => format!("{}  {}", styled(BOLD, &rules.title), styled(DIM, &options)),
        }
    }

    /// The board with the players' hands and scores.
    pub(crate) fn board(&self, marks: Marks) -> String {
        let (game, position, screen) = (self.session.game(), self.session.position(), terminal::screen());
        let names = (0..self.seating.names.len().min(game.rules.seats))
            .map(|player| self.seating.name(player, &game.rules).to_owned())
            .collect();
        let marks = Marks { names, hides_picture: self.hides_picture, ..marks };
        let parts = [board::text(game, position, &marks, screen), board::panel(game, position, &marks, screen)];
        let parts = parts.iter().map(|part| part.trim_end_matches('\n')).filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join("\n\n")
    }

    /// The board, and whose turn it is or how the game ended.
    pub(crate) fn position(&self) -> String {
        format!("{}\n\n{}", self.board(self.marks()), self.standing()).trim_start_matches('\n').to_owned()
    }

    pub(crate) fn legal_moves_in_brief(&self) -> String {
        let list = notation::in_brief(self.session.rules(), self.session.legal());
        terminal::wrapped(&format!("Legal moves: {}", safe(&list)))
    }

    /// The legal moves that the board cannot show.
    pub(super) fn moves_without_cells(&self) -> Option<String> {
        let (rules, legal) = (self.session.rules(), self.session.legal());
        let wordy: Vec<Move> = legal.iter().copied().filter(|legal| legal.choice().cells(rules).1.is_empty()).collect();
        match wordy.len() {
            0 => None,
            all if all == legal.len() => Some(self.legal_moves_in_brief()),
            _ => Some(terminal::wrapped(&format!("You may also type: {}", safe(&notation::in_brief(rules, &wordy))))),
        }
    }
}
