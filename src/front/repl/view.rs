//! A game in progress, in words.

use anstyle::Style;

use crate::front::terminal;
use crate::language::wording::in_a_list;
use crate::model::position::{Move, Outcome};
use crate::model::typed::{Ending, PlayerId};
use crate::play::notation::{self, quoted_rule};
use crate::play::render::board::{self, Marks};
use crate::play::render::report::safe;
use crate::play::session::{self, Seating, Session};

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

/// Joins the lines that were broken only to fit a file, so that they can be broken again to fit the screen.
pub(super) fn in_paragraphs(text: &str) -> String {
    const SHORTEST_FULL_LINE: usize = 70;
    let (mut joined, mut is_full) = (String::new(), false);
    for line in text.lines() {
        joined.push(if is_full && line.starts_with(char::is_alphabetic) { ' ' } else { '\n' });
        joined += line;
        is_full = line.chars().count() >= SHORTEST_FULL_LINE && !line.starts_with(' ');
    }
    joined.trim_start_matches('\n').to_owned()
}

/// Every text that it gives is safe to print, and has no line break at its end.
pub(crate) struct View<'a> {
    session: &'a Session,
    seating: &'a Seating,
}

impl<'a> View<'a> {
    pub(crate) fn new(session: &'a Session, seating: &'a Seating) -> Self {
        Self { session, seating }
    }

    fn player_then(&self, player: PlayerId, words: &str) -> String {
        let name = self.seating.name(player, self.session.rules());
        styled(board::player_style(self.session.game(), player).bold(), &format!("{name}{words}"))
    }

    pub(super) fn player(&self, player: PlayerId) -> String {
        self.player_then(player, "")
    }

    pub(super) fn written(&self, made: Move) -> String {
        styled(BOLD, &made.written(self.session.rules()))
    }

    pub(crate) fn title(&self) -> String {
        let rules = self.session.rules();
        match session::written_options(rules) {
            options if options.is_empty() => styled(BOLD, &rules.title),
            options => format!("{}  {}", styled(BOLD, &rules.title), styled(DIM, &options)),
        }
    }

    pub(super) fn who_plays(&self) -> String {
        let side = |is_computer: bool| -> Vec<String> {
            let seats =
                (0..self.session.rules().seats).filter(|player| self.seating.is_computer[*player] == is_computer);
            seats.map(|player| self.player(player)).collect()
        };
        match (in_a_list(&side(false)), in_a_list(&side(true))) {
            (people, computer) if people.is_empty() => format!("The computer plays {computer}."),
            (people, computer) if computer.is_empty() => format!("You play {people}."),
            (people, computer) => format!("You play {people}; the computer plays {computer}."),
        }
    }

    /// The board with the players' hands and scores.
    pub(super) fn board(&self, marks: Marks) -> String {
        let (game, position, screen) = (self.session.game(), self.session.position(), terminal::screen());
        let marks = Marks { names: self.seating.names.clone(), ..marks };
        let parts = [board::text(game, position, &marks, screen), board::panel(game, position, &marks, screen)];
        let parts = parts.iter().map(|part| part.trim_end_matches('\n')).filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join("\n\n")
    }

    /// The board, and whose turn it is or how the game ended.
    pub(crate) fn position(&self) -> String {
        format!("{}\n\n{}", self.board(self.session.marks()), self.standing()).trim_start_matches('\n').to_owned()
    }

    pub(super) fn standing(&self) -> String {
        let (session, status) = (self.session, self.session.status());
        let by_rule = session.deciding_rule().map(by_rule).unwrap_or_default();
        let stage = match session.rules().stages[status.stage()].name.as_str() {
            "" => String::new(),
            name => format!(" ({})", safe(name)),
        };
        match session.outcome() {
            Some(Outcome::Win(winner)) => format!("{}{by_rule}.", self.player_then(winner, " wins")),
            Some(Outcome::Draw) => format!("{}{by_rule}.", styled(BOLD, "Draw")),
            Some(Outcome::Stuck) => format!("{}.", self.player_then(status.to_move(), " is stuck")),
            None if session.is_chance() => {
                format!("{}{stage}, by chance.", self.player_then(status.to_move(), " to move"))
            }
            None => format!("{}{stage}.", self.player_then(status.to_move(), " to move")),
        }
    }

    /// The move just made, what it said, and who went out after it.
    pub(crate) fn latest_move(&self) -> Option<String> {
        let mut lines = Vec::new();
        if let Some((made, turn)) = self.session.moves().last().zip(self.session.turns().last()) {
            let (player, made) = (self.player(turn.player), self.written(*made));
            lines.push(if turn.by_chance {
                format!("Chance plays {made} for {player}.")
            } else {
                format!("{player} plays {made}.")
            });
            lines.extend(
                self.session.sayings().iter().flat_map(|saying| saying.lines()).map(|line| format!("  {}", safe(line))),
            );
        }
        let drop_outs = self.session.drop_outs().into_iter();
        lines.extend(
            drop_outs.map(|(player, rule)| format!("{}{}.", self.player_then(player, " is out"), by_rule(rule))),
        );
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    pub(crate) fn legal_moves_in_brief(&self) -> String {
        let list = notation::listed(self.session.rules(), self.session.legal());
        terminal::wrapped(&format!("Legal moves: {}", safe(&list)))
    }
}

fn by_rule(ending: &Ending) -> String {
    format!(", by the rule `{}`", safe(&quoted_rule(&ending.origin.location)))
}
