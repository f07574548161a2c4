//! What a word that is no legal move was meant to be, and so what to say about it.

use super::form::Form;
use super::obstacle::{self, Obstacle};
use super::spelling::{CellNames, Spelling, Spellings};
use super::words::{Folded, fold, splits_number};
use super::{Mistake, Situation, in_brief};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::wording::{abridged, nearest};
use crate::model::bits::{Cell, CellSet};
use crate::model::board::{Board, Shape};
use crate::model::position::{Choice, Layout, Move, Outcome, Status};
use crate::model::typed::Rules;

/// Refuses the first move of a word from `start` on, and quotes it as it was typed.
pub(in crate::play) fn refuse(
    situation: &Situation,
    cells: &CellNames,
    typed: &str,
    word: &Folded,
    start: usize,
) -> Mistake {
    let refusal = Refusal { situation, rules: &situation.game.rules, cells, legal: Spellings::new(situation) };
    let (length, hop) = refusal.first_move(&word.text[start..]);
    let (whole, part) = (word.span(0, word.text.len()), word.span(start, start + length));
    let quoted = if part.start < part.end { part } else { whole };
    let text = &word.text[start..start + length];
    let meanings = [refusal.meanings(text), hop.into_iter().collect()].concat();
    let begun = refusal.begun(text);
    let obstacle = refusal.obstacle(text, &meanings, &begun);
    let message = format!("`{}` is not legal: {}", abridged(&typed[quoted.start..quoted.end]), obstacle.reason);
    let near = if begun.is_empty() { refusal.near(text, &meanings) } else { Vec::new() };
    let mut diagnostic = Diagnostic { help: refusal.help(&near), ..Diagnostic::new(Code::IllegalMove, message) };
    diagnostic.related.extend(obstacle.location);
    Mistake { span: whole, diagnostic: Box::new(diagnostic), is_well_formed: !meanings.is_empty() }
}

struct Refusal<'a> {
    situation: &'a Situation<'a>,
    rules: &'a Rules,
    cells: &'a CellNames,
    legal: Spellings,
}

impl Refusal<'_> {
    /// The length of the first move of a word that may hold several, and how it reads as a step.
    fn first_move(&self, word: &str) -> (usize, Option<Form>) {
        let hop = self.cells.hops(word).into_iter().next().filter(|_| self.cells.find_set(word).is_none());
        let hop = hop.filter(|_| self.legal.has_steps() || !word.chars().all(char::is_numeric));
        let is_step = hop.is_some_and(|hop| self.legal.has_steps() || word[..hop.end].contains('-'));
        if self.cells.is_for_records && !is_step && self.meanings(word).is_empty() {
            let start = usize::from(word.starts_with('x') && self.cells.at_start(word).is_empty());
            let mut ends = self.cells.at_start(&word[start..]).into_iter().map(|(_, length)| start + length);
            let goes_on = |rest: &str| rest.starts_with(['x', '/']) || !self.cells.at_start(rest).is_empty();
            if let Some(end) = ends.find(|end| !splits_number(word, *end) && goes_on(&word[*end..])) {
                return (end, None);
            }
            let has_digit_columns = self.has_numbered_columns() && self.rules.numbered.len() < 10;
            if has_digit_columns && word.starts_with(|first: char| first.is_ascii_digit()) {
                return (1, None);
            }
        }
        hop.map_or((word.len(), None), |hop| (hop.end, Some(hop.form)))
    }

    fn has_numbered_columns(&self) -> bool {
        self.cells.is_for_records && self.rules.numbered.iter().any(|cells| cells.len() > 1)
    }

    /// Everything that the word could name, steps between cells aside.
    fn meanings(&self, word: &str) -> Vec<Form> {
        let rules = self.rules;
        let is_offered = |choice: &Choice| rules.moves.iter().any(|rule| Form::Other(*choice).suits(&rule.action));
        let others = [
            (word == "pass").then_some(Choice::Pass),
            rules.kinds.iter().position(|kind| fold(&kind.name) == word).map(Choice::Kind),
            rules.words.iter().position(|offered| fold(offered) == word).map(Choice::Word),
            word.parse().ok().map(Choice::Number).filter(is_offered),
        ];
        self.cells.forms(rules, word).into_iter().chain(others.into_iter().flatten().map(Form::Other)).collect()
    }

    /// The legal moves that begin with the word, or with the cells that it names in another way.
    fn begun(&self, word: &str) -> Vec<Move> {
        let named = self.cells.find_set(word);
        let starts_there = |spelling: &&Spelling| spelling.form.is_step() && Some(spelling.form.first_cells()) == named;
        let begun = Some(self.legal.beginning_with(word)).filter(|begun| !begun.is_empty());
        begun.unwrap_or_else(|| self.legal.iter().filter(starts_there).map(|spelling| spelling.legal).collect())
    }

    fn obstacle(&self, word: &str, meanings: &[Form], begun: &[Move]) -> Obstacle {
        match (Status::of(self.situation.position).outcome(), begun) {
            (Some(outcome), _) => game_over(self.rules, outcome).into(),
            (_, [only]) => format!("it is only the beginning of `{}`", abridged(&only.written(self.rules))).into(),
            (_, [_, ..]) => format!("it is ambiguous, as it begins {}", in_brief(self.rules, begun)).into(),
            _ if !meanings.is_empty() => obstacle::find(self.situation, meanings),
            _ => self.closed_column(word).unwrap_or_else(|| self.misspelling(word)).into(),
        }
    }

    /// The legal moves on the same cells, or those that are spelt most like the word.
    fn near(&self, word: &str, meanings: &[Form]) -> Vec<Move> {
        let those = |fits: &dyn Fn(&Spelling) -> bool| {
            let fitting: Vec<Move> = self.legal.iter().filter(|it| fits(it)).map(|it| it.legal).collect();
            (!fitting.is_empty()).then_some(fitting)
        };
        if let Some(meant) = meanings.first() {
            let end = |form: Form| if meant.is_step() { form.first_cells() } else { form.last_cells() };
            return those(&|spelling| end(spelling.form).meets(&meant.first_cells())).unwrap_or_default();
        }
        let wordy = self.legal.iter().filter(|spelling| matches!(spelling.form, Form::Other(_)));
        let closest = nearest(word, wordy.map(|spelling| spelling.written.as_str()));
        let ends_so = |whole: &str| whole.ends_with(word) && !splits_number(whole, whole.len() - word.len());
        let turned = column_first(word);
        those(&|spelling| spelling.folded == turned)
            .or_else(|| those(&|spelling| Some(spelling.written.as_str()) == closest))
            .or_else(|| those(&|spelling| word.ends_with(char::is_numeric) && ends_so(&spelling.folded)))
            .unwrap_or_default()
    }

    fn help(&self, near: &[Move]) -> Option<String> {
        let legal = match self.situation.legal {
            [] => return None,
            [only] => format!("the only legal move is {}", in_brief(self.rules, &[*only])),
            legal => format!("the legal moves are {}", in_brief(self.rules, legal)),
        };
        Some(match near {
            [] => legal,
            _ if near.len() == self.situation.legal.len() => legal,
            [only] => format!("did you mean `{}`? {legal}", abridged(&only.written(self.rules))),
            _ => format!("did you mean one of {}? {legal}", in_brief(self.rules, near)),
        })
    }

    /// For the letter or the number of a column in which there is no move.
    fn closed_column(&self, word: &str) -> Option<String> {
        let board = &self.rules.board;
        let column = match word.parse::<usize>() {
            Ok(number) if self.has_numbered_columns() => match self.rules.numbered.get(number.wrapping_sub(1)) {
                Some(column) => *column,
                None => return Some(format!("no such column (they run from 1 to {})", self.rules.numbered.len())),
            },
            _ if board.shape == Shape::Stack => return None,
            _ => board.cells_where(|point| word.chars().eq([board.column_letter(point.x)])),
        };
        let empty = self.situation.game.layout.set(self.situation.position, Layout::EMPTY_AT);
        let why = if column.meets(&empty) || self.legal.has_steps() { "has no legal move" } else { "is full" };
        (column != CellSet::EMPTY).then(|| format!("column {word} {why}"))
    }

    fn misspelling(&self, word: &str) -> String {
        let cells = self.cells;
        if let Some((kind, named)) = word.split_once('@') {
            return match self.rules.kinds.iter().any(|known| fold(&known.name) == kind) {
                true if named.is_empty() => "a cell must follow the `@`".to_owned(),
                true => {
                    self.no_such_cell(named.split('+').find(|name| cells.find(name).is_none()).unwrap_or(named), word)
                }
                false => format!("no such kind of piece as `{}`", abridged(kind)),
            };
        }
        let turned = column_first(word);
        if turned != word && turned.split('-').all(|name| cells.find(name).is_some()) {
            return format!("the column comes before the row, as in `{}`", abridged(&turned));
        }
        let looks_like_cell = |name: &&str| name.ends_with(char::is_numeric) && name.chars().all(char::is_alphanumeric);
        let mut rests = cells.at_start(word).into_iter().map(|(_, length)| &word[length..]);
        let last = rests.find(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(word);
        let last = last.strip_prefix('x').filter(|rest| rest.starts_with(char::is_alphanumeric)).unwrap_or(last);
        let names = if word.contains(['-', '+']) { word.split(['-', '+']).collect() } else { vec![last] };
        let is_cell = |name: &str| cells.find(name).or_else(|| cells.find(name.strip_prefix('x')?)).is_some();
        match names.iter().copied().filter(looks_like_cell).find(|name| !is_cell(name)) {
            Some(name) => self.no_such_cell(name, word),
            None if word.contains('+') && names.iter().all(|name| is_cell(name)) => "it names a cell twice".to_owned(),
            None => "no such move".to_owned(),
        }
    }

    fn no_such_cell(&self, name: &str, word: &str) -> String {
        let board = &self.rules.board;
        let which = if name == word { String::new() } else { format!(" as {}", abridged(name)) };
        let is_named_on = |other: &Board| other.all.iter().any(|cell| fold(other.name(cell)) == name);
        let remark = if board.find(name).is_some() {
            ", as the columns skip I"
        } else if board.skipping_i().is_some_and(|skipping| is_named_on(&skipping)) {
            "; if your columns skip I, say so with `--skip-i`"
        } else {
            ""
        };
        format!("no such cell{which}{}{remark}", extent(self.rules))
    }
}

fn game_over(rules: &Rules, outcome: Outcome) -> String {
    match outcome {
        Outcome::Win(winner) => format!("the game is over, and {} has won", abridged(&rules.players[winner].name)),
        Outcome::Draw => "the game is over, and is a draw".to_owned(),
        Outcome::Stuck => "the game is over, as the player to move is stuck".to_owned(),
    }
}

/// `b2-c3` for `2b-3c`.
fn column_first(word: &str) -> String {
    let turned = |name: &str| {
        let (row, column) = name.split_at(name.find(|next: char| !next.is_ascii_digit()).unwrap_or(0));
        format!("{column}{row}")
    };
    word.split('-').map(turned).collect::<Vec<_>>().join("-")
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
