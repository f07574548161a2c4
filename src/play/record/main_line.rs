//! Takes the tags, comments and side lines out of a record in the manner of PGN and PDN.

use std::ops::Range;

use super::refusal;
use super::setup::Setup;
use crate::model::typed::Rules;
use crate::play::notation::Mistake;
use crate::play::notation::words::{self, Folded, bare_words, first_word, is_separator};

const RESULTS: [&str; 11] = ["1-0", "0-1", "2-0", "0-2", "1-1", "1/2-1/2", "½-½", "1/2", "*", "resign", "resigns"];

/// A record with spaces in place of all that is not played.
pub(super) struct MainLine {
    pub(super) folded: Folded,
    /// Where the words start that stood alone in round brackets: each is a part of a turn, or else a side line.
    pub(super) asides: Vec<usize>,
    pub(super) setup: Option<Setup>,
    pub(super) has_tags: bool,
    /// Whether braces were taken for a comment, where a plain list would have held moves.
    pub(super) has_comments: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Marker {
    Tag,
    /// From `;`, `#` or `%` to the end of the line.
    Remark,
    Braces,
    Brackets,
}

struct Annotation {
    marker: Marker,
    range: Range<usize>,
    is_closed: bool,
}

pub(super) fn is_result(word: &str) -> bool {
    RESULTS.contains(&word)
}

/// Whether a word only judges a move or a position: `!?`, `+-`, `$14`.
pub(super) fn is_mark(word: &str) -> bool {
    let is_glyph = word.strip_prefix('$').is_some_and(|code| code.chars().all(|digit| digit.is_ascii_digit()));
    let is_signs = word.chars().all(|sign| "!?+-=/.±∓∞".contains(sign)) && word.contains(|sign| sign != '-');
    is_glyph || is_signs || word == "e.p"
}

/// Whether more of a record has to follow this text.
pub(super) fn is_left_open(typed: &str, rules: &Rules) -> bool {
    let parts = Scanner::new(&words::fold(typed), rules).parts();
    parts.last().is_some_and(|part| !part.is_closed)
}

pub(super) fn has_tags(typed: &str, rules: &Rules) -> bool {
    Scanner::new(&words::fold(typed), rules).parts().iter().any(|part| part.marker == Marker::Tag)
}

impl MainLine {
    pub(super) fn read(typed: &str, rules: &Rules) -> Result<Self, Mistake> {
        let mut folded = Folded::new(typed);
        let mut parts = Scanner::new(&folded.text, rules).parts();
        let has_tags = parts.iter().any(|part| part.marker == Marker::Tag);
        if !has_tags && !has_move_outside(&folded.text, &parts) {
            // Round brackets with nothing outside them are those of a list.
            for list in parts.iter().filter(|part| part.marker == Marker::Brackets && part.is_closed) {
                blank_ends(&mut folded, &list.range);
            }
            parts = Scanner::new(&folded.text, rules).parts();
        }
        if !has_tags && !has_move_outside(&folded.text, &parts) {
            parts.retain(|part| part.marker != Marker::Braces);
        }
        let has_comments = parts.iter().any(|part| part.marker == Marker::Braces);
        let last_tag = parts.iter().rfind(|part| part.marker == Marker::Tag);
        if let Some(tag) = last_tag.filter(|tag| has_move_outside(&folded.text[..tag.range.start], &parts)) {
            return Err(super::second_game(folded.span(tag.range.start, tag.range.end)));
        }
        let mut line = Self { folded, asides: Vec::new(), setup: None, has_tags, has_comments };
        for part in &parts {
            line.take_out(part, typed)?;
        }
        line.set_signs_apart();
        Ok(line)
    }

    fn take_out(&mut self, part: &Annotation, typed: &str) -> Result<(), Mistake> {
        let Range { start, end } = part.range;
        if !part.is_closed {
            let (what, closer) = if part.marker == Marker::Braces { ("comment", '}') } else { ("side line", ')') };
            let help = format!("end it with `{closer}`");
            return Err(refusal(self.folded.span(start, start + 1), format!("a {what} is never closed"), help));
        }
        let inside = self.folded.text.get(start + 1..end - 1).unwrap_or_default().trim();
        match part.marker {
            Marker::Brackets if first_word(inside) == inside && !inside.contains(['.', '(', ')']) => {
                self.asides.push(self.folded.origin(end - 1 - self.folded.text[start + 1..end - 1].trim_start().len()));
                blank_ends(&mut self.folded, &part.range);
                return Ok(());
            }
            Marker::Tag if ["fen", "position"].contains(&first_word(inside)) => {
                let quotes = start + 1 + self.folded.text[start..end].find('"').unwrap_or_default();
                let closer = start + self.folded.text[start..end].rfind('"').unwrap_or_default();
                let span = self.folded.span(quotes, closer);
                self.setup = Some(Setup::Tag(span, typed[span.start..span.end].to_owned()));
            }
            _ => {}
        }
        self.folded.overwrite(start..end, ',');
        Ok(())
    }

    /// Keeps `--` and marks such as `-+` from being read as the dash between two cells.
    fn set_signs_apart(&mut self) {
        let mut spaces = Vec::new();
        let mut at = 0;
        for word in self.folded.text.split(is_separator) {
            if word == "--" || word.len() > 1 && is_mark(word) && word.contains(['-', '+']) {
                spaces.extend(at.max(1) - 1..at);
                spaces.push(at + word.len());
            }
            at += word.len() + 1;
        }
        for at in spaces {
            if self.folded.text.as_bytes().get(at) == Some(&b' ') {
                self.folded.overwrite(at..at + 1, ',');
            }
        }
    }
}

fn blank_ends(folded: &mut Folded, range: &Range<usize>) {
    folded.overwrite(range.start..range.start + 1, ',');
    folded.overwrite(range.end - 1..range.end, ',');
}

fn has_move_outside(text: &str, parts: &[Annotation]) -> bool {
    let parts = parts.iter().filter(|part| part.range.end <= text.len());
    let starts = std::iter::once(0).chain(parts.clone().map(|part| part.range.end));
    let ends = parts.map(|part| part.range.start).chain([text.len()]);
    let mut outside = starts.zip(ends).flat_map(|(start, end)| bare_words(&text[start..end]));
    outside.any(|word| {
        let word = &word[words::move_number(word).unwrap_or(0)..];
        !word.is_empty() && !is_mark(word) && !is_result(word)
    })
}

/// Finds the outermost parts of a folded text that are not plain moves.
struct Scanner<'a> {
    text: &'a str,
    rules: &'a Rules,
    /// What `choose` offers in quotes, which may have brackets of its own.
    phrases: Vec<String>,
    is_numbered: bool,
    has_tags: bool,
    /// Up to here, every `;` is known to part moves.
    plain_until: usize,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str, rules: &'a Rules) -> Self {
        let phrases = rules.words.iter().map(|phrase| words::fold(phrase)).collect();
        let is_numbered = bare_words(text).any(|word| words::move_number(word).is_some());
        Self { text, rules, phrases, is_numbered, has_tags: false, plain_until: 0 }
    }

    fn parts(mut self) -> Vec<Annotation> {
        let (mut parts, mut open_brackets, mut at) = (Vec::new(), Vec::new(), 0);
        while let Some(first) = self.text[at..].chars().next() {
            if let Some(length) = self.phrase_at(at) {
                at += length;
            } else if let Some(part) = self.part_at(at) {
                at = part.range.end;
                parts.extend(open_brackets.is_empty().then_some(part));
            } else {
                if first == '(' {
                    open_brackets.push(at);
                } else if first == ')'
                    && let Some(opened) = open_brackets.pop().filter(|_| open_brackets.is_empty())
                {
                    parts.push(Annotation { marker: Marker::Brackets, range: opened..at + 1, is_closed: true });
                }
                at += first.len_utf8();
            }
        }
        let unclosed = |opened: &usize| Annotation { marker: Marker::Brackets, range: *opened..at, is_closed: false };
        parts.extend(open_brackets.first().map(unclosed));
        parts
    }

    fn starts_word(&self, at: usize) -> bool {
        self.text[..at].chars().next_back().is_none_or(is_separator)
    }

    fn phrase_at(&self, at: usize) -> Option<usize> {
        let phrases = self.phrases.iter().filter(|_| self.starts_word(at));
        phrases.filter_map(|phrase| words::phrase_length(&self.text[at..], phrase)).max()
    }

    fn part_at(&mut self, at: usize) -> Option<Annotation> {
        let rest = &self.text[at..];
        let line = || rest.find('\n').unwrap_or(rest.len());
        let (marker, length) = match rest.as_bytes()[0] {
            b'{' => (Marker::Braces, rest.find('}').map(|closer| closer + 1)),
            b'[' => (Marker::Tag, Some(self.tag_length(rest)?)),
            b'#' | b'%' if self.starts_word(at) => (Marker::Remark, Some(line())),
            b';' if at >= self.plain_until => {
                self.plain_until = at + line();
                (Marker::Remark, Some(Some(line()).filter(|length| self.is_remark(at, &rest[1..*length]))?))
            }
            _ => return None,
        };
        self.has_tags |= marker == Marker::Tag;
        Some(Annotation { marker, range: at..at + length.unwrap_or(rest.len()), is_closed: length.is_some() })
    }

    /// `[Event "Club night"]`, which a list such as `[b2 "a1"]` is not.
    fn tag_length(&self, text: &str) -> Option<usize> {
        let named = text[1..].trim_start();
        let after_name = named.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        let name = &named[..named.len() - after_name.len()];
        let value = after_name.trim_start().strip_prefix('"').filter(|_| name.starts_with(char::is_alphabetic))?;
        let quotes = value.match_indices(['"', '\n']).take_while(|(_, found)| *found == "\"").take(16);
        let ends = quotes.map(|(at, _)| (at, value[at + 1..].trim_start_matches(' ')));
        let (length, after) =
            ends.into_iter().find(|(at, after)| after.starts_with(']') && !value[..*at].ends_with('\\'))?;
        let is_list = self.is_move_word(name) && self.is_move_word(&value[..length]);
        (!is_list).then_some(text.len() - after.len() + 1)
    }

    /// A semicolon parts the moves of a list, but begins a comment in PGN.
    fn is_remark(&self, at: usize, rest_of_line: &str) -> bool {
        let is_prose = |word: &str| {
            let word = word.trim_end_matches(['.', '!', '?', ':']);
            word.chars().count() > 1 && word.chars().all(char::is_alphabetic) && !self.is_move_word(word)
        };
        let starts_line = self.text[..at].trim_end_matches(' ').chars().next_back().is_none_or(|end| end == '\n');
        let words = bare_words(rest_of_line).take(if self.starts_word(at) { usize::MAX } else { 1 });
        self.has_tags || (self.is_numbered || starts_line) && words.into_iter().any(is_prose)
    }

    fn is_move_word(&self, word: &str) -> bool {
        let is_cell = |name: &str| self.rules.board.find(name).is_some();
        word == "pass"
            || word.split(['-', '@']).any(|name| is_cell(name) || name.strip_prefix('x').is_some_and(is_cell))
            || self.phrases.iter().any(|phrase| phrase == word || bare_words(phrase).any(|part| part == word))
            || self.rules.kinds.iter().any(|kind| words::fold(&kind.name) == word)
    }
}
