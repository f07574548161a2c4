//! What a word that is no legal move was meant to be, and so what to say about it.

use super::obstacle::{self, Obstacle};
use super::spelling::CellNames;
use super::words::fold;
use super::{Mistake, Situation, listed};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::Span;
use crate::language::wording::{abridged, nearest};
use crate::model::bits::Cell;
use crate::model::position::{Choice, Move, Outcome, Status};
use crate::model::typed::{KindId, Rules};

pub(super) struct Refusal {
    obstacle: Obstacle,
    /// The legal moves that come closest to it.
    near: Vec<Move>,
    is_well_formed: bool,
}

impl Refusal {
    /// `hop` is how the word reads as a step between cells, and `begun` the legal moves that begin with it.
    pub(super) fn new(
        situation: &Situation,
        cells: &CellNames,
        word: &str,
        hop: Option<Choice>,
        begun: &[Move],
    ) -> Self {
        let rules = &*situation.game.rules;
        let mut meanings = meanings(rules, cells, word);
        meanings.extend(hop);
        let is_well_formed = !meanings.is_empty();
        let near = if begun.is_empty() { near(situation, word, &meanings) } else { Vec::new() };
        let obstacle = match (Status::of(situation.position).outcome(), begun) {
            (Some(outcome), _) => game_over(rules, outcome).into(),
            (_, [only]) => format!("it is only the beginning of `{}`", abridged(&only.written(rules))).into(),
            (_, [_, ..]) => format!("it is ambiguous, as it begins {}", listed(rules, begun)).into(),
            _ if is_well_formed => obstacle::find(situation, &meanings),
            _ => misspelling(rules, cells, word).into(),
        };
        Self { obstacle, near, is_well_formed }
    }

    pub(super) fn mistake(self, situation: &Situation, quote: &str, span: Span) -> Mistake {
        let rules = &*situation.game.rules;
        let mut diagnostic =
            Diagnostic::new(Code::IllegalMove, format!("`{quote}` is not legal: {}", self.obstacle.reason));
        diagnostic.related.extend(self.obstacle.location);
        let legal = || match situation.legal {
            [only] => format!("the only legal move is {}", listed(rules, &[*only])),
            legal => format!("the legal moves are {}", listed(rules, legal)),
        };
        diagnostic.help = match self.near[..] {
            _ if situation.legal.is_empty() => None,
            [] => Some(legal()),
            _ if self.near.len() == situation.legal.len() => Some(legal()),
            [only] => Some(format!("did you mean `{}`? {}", abridged(&only.written(rules)), legal())),
            _ => Some(format!("did you mean one of {}? {}", listed(rules, &self.near), legal())),
        };
        Mistake { span, diagnostic: Box::new(diagnostic), is_well_formed: self.is_well_formed }
    }
}

fn game_over(rules: &Rules, outcome: Outcome) -> String {
    match outcome {
        Outcome::Win(winner) => format!("the game is over, and {} has won", abridged(&rules.players[winner].name)),
        Outcome::Draw => "the game is over, and is a draw".to_owned(),
        Outcome::Stuck => "the game is over, as the player to move is stuck".to_owned(),
    }
}

fn kind_named(rules: &Rules, word: &str) -> Option<KindId> {
    rules.kinds.iter().position(|kind| fold(&kind.name) == word)
}

/// Every choice that the word could name, steps between cells aside.
fn meanings(rules: &Rules, cells: &CellNames, word: &str) -> Vec<Choice> {
    let mut meanings = Vec::new();
    if let Some(to) = cells.find(word) {
        meanings.extend((0..rules.kinds.len()).map(|kind| Choice::Place { kind, to }));
        meanings.push(Choice::Cell(to));
    }
    let placed = word.split_once('@').and_then(|(kind, cell)| kind_named(rules, kind).zip(cells.find(cell)));
    meanings.extend(placed.map(|(kind, to)| Choice::Place { kind, to }));
    meanings.extend(word.strip_prefix('x').and_then(|cell| cells.find(cell)).map(Choice::Take));
    meanings.extend((word == "pass").then_some(Choice::Pass));
    meanings.extend(kind_named(rules, word).map(Choice::Kind));
    meanings.extend(rules.words.iter().position(|offered| fold(offered) == word).map(Choice::Word));
    let number = word.parse().ok().map(Choice::Number);
    meanings.extend(number.filter(|number| rules.moves.iter().any(|rule| obstacle::is_of_sort(&rule.action, *number))));
    meanings
}

/// The legal moves on the same cell, or the one that is spelt most like the word.
fn near(situation: &Situation, word: &str, meanings: &[Choice]) -> Vec<Move> {
    let legal = situation.legal.iter().copied();
    let Some(meant) = meanings.first() else {
        let rules = &*situation.game.rules;
        let wordy = legal.filter(|found| found.choice().to().is_none());
        let written: Vec<(Move, String)> = wordy.map(|found| (found, found.written(rules))).collect();
        let closest = nearest(word, written.iter().map(|(_, written)| written.as_str()));
        return written.iter().filter(|(_, text)| Some(text.as_str()) == closest).map(|(found, _)| *found).collect();
    };
    let shares_cell = |found: &Move| match meant.from() {
        Some(from) => found.choice().from() == Some(from),
        None => meant.to().is_some() && found.choice().to() == meant.to(),
    };
    legal.filter(shares_cell).collect()
}

fn misspelling(rules: &Rules, cells: &CellNames, word: &str) -> String {
    let no_such_cell = |name: &str| {
        let which = if name == word { String::new() } else { format!(" as {}", abridged(name)) };
        format!("no such cell{which}{}", extent(rules))
    };
    if let Some((kind, cell)) = word.split_once('@') {
        return match kind_named(rules, kind) {
            Some(_) if cell.is_empty() => "a cell must follow the `@`".to_owned(),
            Some(_) => no_such_cell(cell),
            None => format!("no such kind of piece as `{}`", abridged(kind)),
        };
    }
    let looks_like_cell = |name: &&str| name.ends_with(char::is_numeric) && name.chars().all(char::is_alphanumeric);
    let after_cell =
        cells.at_start(word).map(|(_, length)| &word[length..]).find(|rest| rest.starts_with(char::is_alphabetic));
    let last = after_cell.unwrap_or(word);
    let last = last.strip_prefix('x').filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(last);
    let names = if word.contains('-') { word.split('-').collect() } else { vec![last] };
    match names.into_iter().filter(looks_like_cell).find(|name| cells.find(name).is_none()) {
        Some(name) => no_such_cell(name),
        None => "no such move".to_owned(),
    }
}

pub(super) fn extent(rules: &Rules) -> String {
    let name = |cell: Cell| abridged(rules.board.name(cell));
    match (rules.board.all.iter().next(), rules.board.all.iter().last()) {
        (Some(first), Some(last)) if first != last && rules.board.tracks.is_empty() => {
            format!(" (the board runs from {} to {})", name(first), name(last))
        }
        _ => String::new(),
    }
}
