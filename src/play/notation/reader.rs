//! Takes one move after another from a text.

use super::meaning::Refusal;
use super::spelling::{CellNames, Spellings};
use super::words::{self, Folded, bare_words, first_word, is_separator};
use super::{Mistake, Situation};
use crate::language::text::Span;
use crate::language::wording::abridged;
use crate::model::position::{Choice, Move};

/// Where one move ends depends on what is legal, so each is read in its own position.
pub(crate) struct Reader<'a> {
    typed: &'a str,
    folded: Folded,
    /// How far the folded text is read.
    at: usize,
    takes_beginnings: bool,
    is_numbered: bool,
    /// The latest word, with the spaces round its dashes left out.
    word: String,
    span: Span,
    /// Where a word such as `a3-c5-e7` goes on, after its first move.
    goes_on_from: Option<usize>,
    cells: Option<CellNames>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(typed: &'a str) -> Self {
        let (at, is_numbered, word, span, goes_on_from, cells) = Default::default();
        let folded = Folded::new(typed);
        Self { typed, folded, at, takes_beginnings: true, is_numbered, word, span, goes_on_from, cells }
    }

    /// A reader for which the beginning of a move will not do.
    pub(crate) fn of_whole_moves(typed: &'a str) -> Self {
        Self { takes_beginnings: false, ..Self::new(typed) }
    }

    /// The next move, or `None` at the end of the text. Reading can go on after a mistake.
    pub(crate) fn next(&mut self, situation: &Situation) -> Option<Result<Move, Mistake>> {
        let cells = self.cells.take().unwrap_or_else(|| CellNames::new(&situation.game.rules.board));
        let read = self.read(situation, &Spellings::new(situation), &cells);
        self.cells = Some(cells);
        read
    }

    /// The bytes of the move that was read last.
    pub(crate) fn span(&self) -> Span {
        self.span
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
                        self.word = phrase;
                        self.take(length);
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
        self.at += length;
    }

    /// A legal move that has a pair of quotes to itself.
    fn quoted(&self, legal: &Spellings) -> Option<(usize, Move)> {
        let (inside, _) = self.rest().strip_prefix('"')?.split_once('"')?;
        let length = inside.len() + 2;
        let typed = self.typed_ahead(length).trim_matches('"');
        let alike = legal.iter().filter(|(_, _, folded)| bare_words(folded).eq(bare_words(inside)));
        alike.min_by_key(|(_, written, _)| *written != typed).map(|(found, ..)| (length, found))
    }

    /// The longest legal `choose "…"` here that is more than one plain word.
    fn phrase(&self, legal: &Spellings) -> Option<(usize, Move)> {
        let phrases = legal.iter().filter(|(found, _, folded)| {
            matches!(found.choice(), Choice::Word(_)) && !folded.chars().all(char::is_alphanumeric)
        });
        let fitting = phrases.filter_map(|(found, written, folded)| {
            let length = words::phrase_length(self.rest(), folded)?;
            Some((length, written == self.typed_ahead(length), found))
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
        let rest = self.rest();
        let mut word = first_word(rest).to_owned();
        let (mut length, mut latest) = (word.len(), first_word(rest));
        let mut is_legal = legal.exact(&word, "").is_some();
        let moves_pieces = || situation.legal.iter().any(|found| found.choice().from().is_some());
        loop {
            let spaced = rest[length..].trim_start_matches(' ');
            let next = first_word(spaced);
            let follows_cell = || !is_legal && cells.find(latest).is_some();
            let leads_to_cell = || cells.find(first_word(spaced[next.len()..].trim_start_matches(' '))).is_some();
            let belongs = match next.strip_prefix('-') {
                _ if next.is_empty() => false,
                _ if latest.ends_with(['-', '>', '@']) || latest == "x" && word.len() > 1 => true,
                // `3 -2` may be two numbers, and `a1 x` a placement and a choice.
                Some(after) if after.starts_with(char::is_numeric) => follows_cell() && moves_pieces(),
                Some(_) => true,
                None => next.starts_with('@') || next == "x" && follows_cell() && leads_to_cell() && moves_pieces(),
            };
            if !belongs {
                break;
            }
            word += next;
            (length, latest, is_legal) = (rest.len() - spaced.len() + next.len(), next, false);
        }
        let bare = word.trim_end_matches(['.', '!', '?']).len();
        word.truncate(if bare == 0 { word.len() } else { bare });
        self.word = word;
        self.take(length);
    }

    /// Reads the latest word from `start`, which is past 0 in the later moves of a chain.
    fn read_word(
        &mut self,
        start: usize,
        situation: &Situation,
        legal: &Spellings,
        cells: &CellNames,
    ) -> Result<Move, Mistake> {
        let (word, typed) = (&self.word[start..], &self.typed[self.span.start..self.span.end]);
        if let Some(found) = legal.exact(word, typed) {
            return Ok(found);
        }
        let hops = if cells.find(word).is_some() { Vec::new() } else { cells.hops(word) };
        if let Some((hop, found)) = hops.iter().find_map(|hop| Some((hop, legal.of_choice(hop.choice)?))) {
            self.goes_on_from = hop.goes_on_from.map(|from| start + from);
            return Ok(found);
        }
        // `a1-a4xb2` is also how a move is written together with the piece that it then takes.
        let taken = cells.at_start(word).find_map(|(_, length)| cells.find(word[length..].strip_prefix('x')?));
        if let Some(found) = taken.filter(|_| start > 0).and_then(|cell| legal.of_choice(Choice::Take(cell))) {
            return Ok(found);
        }
        let begun = legal.beginning_with(word);
        if let ([found], true) = (&begun[..], self.takes_beginnings) {
            return Ok(*found);
        }
        let hop = hops.first();
        let quote = match hop.filter(|hop| start > 0 || hop.goes_on_from.is_some()) {
            Some(hop) => hop.choice.written(&situation.game.rules),
            None => abridged(typed),
        };
        let refusal = Refusal::new(situation, cells, word, hop.map(|hop| hop.choice), &begun);
        Err(refusal.mistake(situation, &quote, self.span))
    }
}
