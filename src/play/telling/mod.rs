//! A game in words, for the prompt and for anything else that talks to players.

pub(crate) mod about;
mod hint;
mod news;
pub(crate) mod review;
#[cfg(test)]
mod tests;
pub(crate) mod values;

use anstyle::Style;

use crate::language::wording::{counted, in_a_list};
use crate::model::position::{Move, Outcome};
use crate::model::typed::{MAIN_STAGE, PlayerId, Priority, Trigger};
use crate::play::notation::in_words;
use crate::play::render::board;
use crate::play::render::report::safe;
use crate::play::session::{Seating, Session};

/// Joins the lines that were broken only to fit a file, so that they can be broken again to fit the screen.
pub(crate) fn in_paragraphs(text: &str) -> String {
    const SHORTEST_FULL_LINE: usize = 70;
    let (mut joined, mut is_full) = (String::new(), false);
    for line in text.lines() {
        let is_prose = line.starts_with(char::is_alphabetic) || line.starts_with(['`', '(']) || line.starts_with("--");
        joined.push(if is_full && is_prose { ' ' } else { '\n' });
        joined += line;
        is_full = line.chars().count() >= SHORTEST_FULL_LINE && !line.starts_with(' ');
    }
    joined.trim_start_matches('\n').to_owned()
}

/// A message's words with a capital and a full stop.
pub(crate) fn sentence(words: &str) -> String {
    let parts = words.split_inclusive("? ").map(|part| {
        let mut characters = part.chars();
        characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect::<String>()
    });
    let stop = if words.ends_with(['?', '.', '!']) { "" } else { "." };
    safe(&(parts.collect::<String>() + stop)).into_owned()
}

/// No text that it gives has a user's control characters, or a line break at its end.
#[derive(Clone, Copy)]
pub(crate) struct Narrator<'a> {
    pub(crate) session: &'a Session,
    pub(crate) seating: &'a Seating,
    /// Whether names and moves are set off with a terminal's colours.
    pub(crate) has_styles: bool,
}

impl Narrator<'_> {
    fn styled(&self, style: Style, text: &str) -> String {
        let style = if self.has_styles { style } else { Style::new() };
        format!("{style}{}{style:#}", safe(text))
    }

    fn bold(&self, text: &str) -> String {
        self.styled(Style::new().bold(), text)
    }

    /// Who has won, on the board or by a resignation.
    pub(crate) fn winner(&self) -> Option<PlayerId> {
        let by_resignation =
            self.seating.resigned.map(|loser| self.session.status().next(loser, self.session.rules().seats));
        self.session.outcome().and_then(Outcome::winner).or(by_resignation)
    }

    fn player_then(&self, player: PlayerId, words: &str) -> String {
        let name = self.seating.name(player, self.session.rules());
        self.styled(board::player_style(self.session.game(), player).bold(), &format!("{name}{words}"))
    }

    pub(crate) fn player(&self, player: PlayerId) -> String {
        self.player_then(player, "")
    }

    pub(crate) fn written(&self, made: Move) -> String {
        self.bold(&made.written(self.session.rules()))
    }

    pub(crate) fn who_plays(&self) -> String {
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

    /// Whose turn it is and what they must do, or how the game ended.
    pub(crate) fn standing(&self) -> String {
        let (session, status) = (self.session, self.session.status());
        if let Some((loser, winner)) = self.seating.resigned.zip(self.winner()) {
            return format!("{} resigns. {}.", self.player(loser), self.player_then(winner, " wins"));
        }
        let why = session.deciding_ending().map(|ending| match session.rules().endings[ending].trigger {
            Trigger::AfterMove => self.because(ending, session.latest_mover()),
            Trigger::Stuck | Trigger::EveryoneStuck => self.because(ending, status.to_move()),
        });
        let (why, to_move) = (why.unwrap_or_default(), self.player_then(status.to_move(), " to move"));
        match session.outcome() {
            Some(Outcome::Win(winner)) => format!("{}{why}.", self.player_then(winner, " wins")),
            Some(Outcome::Draw) => format!("{}{why}.", self.bold("Draw")),
            Some(Outcome::Stuck) => format!("{}.", self.player_then(status.to_move(), " is stuck")),
            None if session.is_chance() => format!("{to_move}, by chance."),
            None => format!("{to_move}{}.", self.duty().map(|duty| format!(": {}", safe(&duty))).unwrap_or_default()),
        }
    }

    /// The rule that the player to move has to follow, if it is compulsory or goes on with their turn.
    pub(crate) fn binding_rule(&self) -> Option<usize> {
        let (session, rules) = (self.session, self.session.rules());
        let rule = session.legal().first()?.rule()?;
        let is_like_it =
            |legal: &Move| legal.rule().is_some_and(|it| rules.moves[it].first_copy == rules.moves[rule].first_copy);
        let goes_on = session.status().stage() != MAIN_STAGE && session.legal().iter().all(is_like_it);
        (rules.moves[rule].priority == Priority::Must || goes_on).then_some(rule)
    }

    fn duty(&self) -> Option<String> {
        let (game, stage) = (self.session.game(), self.session.status().stage());
        let words = self.binding_rule().and_then(|rule| match game.rules.moves[rule].priority {
            Priority::Must => Some(in_words::compulsion(game, rule)),
            Priority::Chance | Priority::Ordinary => in_words::brief(in_words::move_rule(game, rule)),
        });
        words.or_else(|| (stage != MAIN_STAGE).then(|| game.rules.stages[stage].name.replace('_', " ")))
    }

    /// Why an ending took effect when it was asked about a player: `: three in a row`.
    fn because(&self, ending: usize, asked: PlayerId) -> String {
        let name = self.seating.name(asked, self.session.rules());
        format!(": {}", safe(&in_words::ending(self.session.game(), ending, name)))
    }

    /// So many moves from here, in the turns of the player to move where that can be told.
    fn distance(&self, moves: u32) -> String {
        match self.session.own_turns(moves) {
            Some(turns) => format!("{turns} of your own turns"),
            None => format!("{}, counting everyone's and each part of a turn", counted(moves, "move")),
        }
    }
}
