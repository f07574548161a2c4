//! Takes one move after another from a text.

use super::form::Form;
use super::meaning::refuse;
use super::spelling::{CellNames, Spellings};
use super::words::{self, Folded, bare_words, first_word, is_separator};
use super::{Mistake, Situation};
use crate::language::text::Span;
use crate::model::position::{Choice, Move};

/// Where one move ends depends on what is legal, so each is read in its own position.
pub(crate) struct MoveReader<'a> {
    typed: &'a str,
    folded: Folded,
    /// How far the folded text is read.
    at: usize,
    takes_beginnings: bool,
    is_numbered: bool,
    /// The latest word, with the spaces round its dashes left out.
    word: Folded,
    span: Span,
    /// Where a word such as `a3-c5-e7` goes on, after its first move.
    goes_on_from: Option<usize>,
    cells: Option<CellNames>,
}

impl<'a> MoveReader<'a> {
    pub(crate) fn new(typed: &'a str) -> Self {
        Self::over(typed, Folded::new(typed))
    }

    /// A reader of what is left of a text when a record's comments are taken out.
    pub(in crate::play) fn over(typed: &'a str, folded: Folded) -> Self {
        let ((at, is_numbered, span, goes_on_from, cells), word) = (Default::default(), Folded::new(""));
        Self { typed, folded, at, takes_beginnings: true, is_numbered, word, span, goes_on_from, cells }
    }

    /// A reader for which the beginning of a move will not do.
    pub(crate) fn of_whole_moves(typed: &'a str) -> Self {
        Self { takes_beginnings: false, ..Self::new(typed) }
    }

    /// The next move, or `None` at the end of the text. Reading can go on after a mistake.
    pub(crate) fn next(&mut self, situation: &Situation) -> Option<Result<Move, Mistake>> {
        let cells = self.cells.take().unwrap_or_else(|| CellNames::new(&situation.game.rules));
        let read = self.read(situation, &Spellings::new(situation), &cells);
        self.cells = Some(cells);
        read
    }

    /// The bytes of the move that was read last.
    pub(crate) fn span(&self) -> Span {
        self.span
    }

    /// The word from which the latest move or mistake came.
    pub(in crate::play) fn word(&self) -> &Folded {
        &self.word
    }

    /// Whether that word holds another move.
    pub(in crate::play) fn is_within_word(&self) -> bool {
        self.goes_on_from.is_some()
    }

    /// Skips whatever else that word holds.
    pub(in crate::play) fn leave_word(&mut self) {
        self.goes_on_from = None;
    }

    fn read(&mut self, situation: &Situation, legal: &Spellings, cells: &CellNames) -> Option<Result<Move, Mistake>> {
        if let Some(start) = self.goes_on_from.take() {
            return Some(self.read_word(start, situation, legal, cells));
        }
        loop {
            let first = self.rest().chars().next()?;
            if let Some((length, found)) = self.quoted(legal).or_else(|| self.phrase(legal)) {
                self.take(length);
                return Some(Ok(found));
            } else if is_separator(first) {
                self.at += first.len_utf8();
            } else if let Some(length) = self.move_number(legal) {
                self.at += length;
                self.is_numbered = true;
            } else {
                match self.phrase_out_of_place(situation, legal) {
                    Some((length, phrase)) => {
                        self.take(length);
                        self.word = Folded::standing_for(&phrase, self.span);
                    }
                    None => self.take_word(situation, legal, cells),
                }
                return Some(self.read_word(0, situation, legal, cells));
            }
        }
    }

    fn rest(&self) -> &str {
        &self.folded.text[self.at..]
    }

    /// The typed text for so many bytes of the rest.
    fn typed_ahead(&self, length: usize) -> &str {
        let span = self.folded.span(self.at, self.at + length);
        &self.typed[span.start..span.end]
    }

    fn take(&mut self, length: usize) {
        self.span = self.folded.span(self.at, self.at + length);
        self.word = self.folded.excerpt(std::slice::from_ref(&(self.at..self.at + length)));
        self.at += length;
    }

    /// A legal move that has a pair of quotes to itself.
    fn quoted(&self, legal: &Spellings) -> Option<(usize, Move)> {
        let (inside, _) = self.rest().strip_prefix('"')?.split_once('"')?;
        let length = inside.len() + 2;
        let typed = self.typed_ahead(length).trim_matches('"');
        let alike = legal.iter().filter(|spelling| bare_words(&spelling.folded).eq(bare_words(inside)));
        alike.min_by_key(|spelling| spelling.written != typed).map(|spelling| (length, spelling.legal))
    }

    /// The longest legal `choose "…"` here that is more than one plain word.
    fn phrase(&self, legal: &Spellings) -> Option<(usize, Move)> {
        let phrases = legal.iter().filter(|spelling| {
            matches!(spelling.legal.choice(), Choice::Word(_)) && !spelling.folded.chars().all(char::is_alphanumeric)
        });
        let fitting = phrases.filter_map(|spelling| {
            let length = words::phrase_length(self.rest(), &spelling.folded)?;
            Some((length, spelling.written == self.typed_ahead(length), spelling.legal))
        });
        fitting.max().map(|(length, _, found)| (length, found))
    }

    /// A `choose` of several words that is not legal now, so that it is refused as a whole.
    fn phrase_out_of_place(&self, situation: &Situation, legal: &Spellings) -> Option<(usize, String)> {
        let (rest, is_quoted) = (self.rest(), self.folded.text[..self.at].ends_with('"'));
        let may_be_two_moves = self.takes_beginnings && !is_quoted && legal.exact(first_word(rest), "").is_some();
        let phrases = situation.game.rules.words.iter().filter(|_| !may_be_two_moves).map(|phrase| words::fold(phrase));
        let fitting = phrases.filter_map(|phrase| Some((words::phrase_length(rest, &phrase)?, phrase)));
        fitting.filter(|(length, _)| *length > first_word(rest).len()).max()
    }

    /// In `5 3 7.` the last is a move and a full stop; in `1. 5 3 2.` it is a move number.
    fn move_number(&self, legal: &Spellings) -> Option<usize> {
        let length = words::move_number(self.rest())?;
        let (number, after) = self.rest().split_at(length);
        let ends_a_sentence = !self.is_numbered
            && after.chars().all(is_separator)
            && legal.exact(number.trim_end_matches('.'), "").is_some();
        (!ends_a_sentence).then_some(length)
    }

    fn take_word(&mut self, situation: &Situation, legal: &Spellings, cells: &CellNames) {
        let (rest, has_sets) = (self.rest(), situation.game.rules.set_targets);
        let (mut length, mut latest) = (first_word(rest).len(), first_word(rest));
        let mut pieces = Vec::from_iter(std::iter::once(self.at..self.at + length));
        let numbers = 1..=situation.game.rules.numbered.len();
        let is_cell = |name: &str| cells.find(name).is_some() || name.parse().is_ok_and(|it| numbers.contains(&it));
        let mut is_legal = legal.exact(latest, "").is_some();
        loop {
            let spaced = rest[length..].trim_start_matches(' ');
            let next = first_word(spaced);
            let follows_cell = || !is_legal && is_cell(latest);
            let leads_to_cell = || is_cell(first_word(spaced[next.len()..].trim_start_matches(' ')));
            let belongs = match next.strip_prefix('-') {
                _ if next.is_empty() => false,
                _ if latest.ends_with(['-', '>', '@']) || latest == "x" && pieces.len() > 1 => true,
                _ if has_sets && (latest.ends_with('+') || next.starts_with('+')) => true,
                // `3 -2` may be two numbers, and `a1 x` a placement and a choice.
                Some(after) if after.starts_with(char::is_numeric) => follows_cell() && legal.has_steps(),
                Some(_) => true,
                None => next.starts_with('@') || next == "x" && follows_cell() && leads_to_cell() && legal.has_steps(),
            };
            if !belongs {
                break;
            }
            (length, latest, is_legal) = (rest.len() - spaced.len() + next.len(), next, false);
            pieces.push(self.at + length - next.len()..self.at + length);
        }
        self.take(length);
        self.word = self.folded.excerpt(&pieces);
        self.word.trim_end(&['.', '!', '?']);
    }

    /// Reads the latest word from `start`, which is past 0 in the later moves of a chain.
    fn read_word(
        &mut self,
        start: usize,
        situation: &Situation,
        legal: &Spellings,
        cells: &CellNames,
    ) -> Result<Move, Mistake> {
        let (word, typed) = (&self.word.text[start..], &self.typed[self.span.start..self.span.end]);
        let in_any_order = || cells.forms(&situation.game.rules, word).into_iter().find_map(|form| legal.of_form(form));
        if let Some(found) = legal.exact(word, typed).or_else(in_any_order) {
            return Ok(found);
        }
        let hops = if cells.find(word).is_some() { Vec::new() } else { cells.hops(word) };
        if let Some((hop, found)) = hops.iter().find_map(|hop| Some((hop, legal.of_form(hop.form)?))) {
            self.goes_on_from = hop.goes_on_from.map(|from| start + from);
            return Ok(found);
        }
        // `a1-a4xb2` is also how a move is written together with the piece that it then takes.
        let taken = |(_, length): (_, usize)| cells.find_set(word[length..].strip_prefix('x')?);
        let taken = cells.at_start(word).into_iter().find_map(taken).filter(|_| start > 0);
        if let Some(found) = taken.and_then(|cells| legal.of_form(Form::Take(cells))) {
            return Ok(found);
        }
        match legal.beginning_with(word)[..] {
            [found] if self.takes_beginnings => Ok(found),
            _ => Err(Mistake { span: self.span, ..refuse(situation, cells, self.typed, &self.word, start) }),
        }
    }
}
