//! Typed text with its accidents taken out: letter case, typographic marks and odd spaces.

use std::ops::Range;

use crate::language::text::Span;
use crate::language::wording::straightened;

/// A text in which only plain, lower-case characters are left, and where each came from.
#[derive(Clone)]
pub(in crate::play) struct Folded {
    pub(in crate::play) text: String,
    /// For each byte of `text` and for its end, the place in the typed text.
    origins: Vec<usize>,
}

impl Folded {
    pub(in crate::play) fn new(typed: &str) -> Self {
        let (mut text, mut origins) = (String::new(), Vec::new());
        for (at, character) in typed.char_indices() {
            push_folded(&mut text, character);
            origins.resize(text.len(), at);
        }
        origins.push(typed.len());
        Self { text, origins }
    }

    /// Folded text that takes the place of a typed span as a whole.
    pub(in crate::play) fn standing_for(text: &str, span: Span) -> Self {
        let text = fold(text);
        Self { origins: std::iter::repeat_n(span.start, text.len()).chain([span.end]).collect(), text }
    }

    /// Some pieces of this text, closed up.
    pub(super) fn excerpt(&self, pieces: &[Range<usize>]) -> Self {
        let text = pieces.iter().map(|piece| &self.text[piece.clone()]).collect();
        let bytes = pieces.iter().flat_map(Range::clone).chain([pieces.last().map_or(0, |piece| piece.end)]);
        Self { text, origins: bytes.map(|at| self.origins[at]).collect() }
    }

    /// Drops any of these marks from the end, unless there is nothing else.
    pub(in crate::play) fn trim_end(&mut self, marks: &[char]) {
        let length =
            Some(self.text.trim_end_matches(marks).len()).filter(|length| *length > 0).unwrap_or(self.text.len());
        self.text.truncate(length);
        self.origins.truncate(length + 1);
    }

    /// Puts an ASCII character in place of every byte of a range.
    pub(in crate::play) fn overwrite(&mut self, range: Range<usize>, filler: char) {
        self.text.replace_range(range.clone(), &filler.to_string().repeat(range.len()));
    }

    /// Where a byte of the folded text stands in the typed one.
    pub(in crate::play) fn origin(&self, at: usize) -> usize {
        self.origins[at]
    }

    pub(in crate::play) fn span(&self, start: usize, end: usize) -> Span {
        Span { start: self.origin(start), end: self.origin(end) }
    }
}

pub(in crate::play) fn fold(typed: &str) -> String {
    let mut text = String::new();
    typed.chars().for_each(|character| push_folded(&mut text, character));
    text
}

/// A text with plain marks and spaces, in the letter case in which it was typed.
pub(in crate::play) fn tidied(typed: &str) -> String {
    typed.chars().filter_map(plain).collect()
}

fn push_folded(text: &mut String, character: char) {
    match plain(character) {
        Some('×') => text.push('x'),
        Some('…') => text.push_str("..."),
        Some('ς') => text.push('σ'),
        plain => text.extend(plain.into_iter().flat_map(char::to_lowercase)),
    }
}

/// `None` for a character that cannot be seen.
fn plain(character: char) -> Option<char> {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    match character {
        '→' => Some('-'),
        '、' => Some(','),
        '！'..='～' => char::from_u32(character as u32 - FULL_WIDTH_OFFSET),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => None,
        '\n' | '\r' => Some('\n'),
        _ if character.is_whitespace() || character.is_control() => Some(' '),
        _ => Some(straightened(character)),
    }
}

/// Whether a folded character stands between moves. Brackets and quotes do, so that a list can be pasted.
pub(in crate::play) fn is_separator(character: char) -> bool {
    matches!(character, ' ' | '\n' | ',' | ';' | '"' | '\'' | '`' | '[' | ']' | '{' | '}')
}

/// The folded text up to its first separator.
pub(in crate::play) fn first_word(text: &str) -> &str {
    &text[..text.find(is_separator).unwrap_or(text.len())]
}

/// The length of the move number that a folded text starts with: `1.`, `12...` or `3)`.
pub(in crate::play) fn move_number(text: &str) -> Option<usize> {
    let after_digits = text.trim_start_matches(|character: char| character.is_ascii_digit());
    let rest = after_digits.strip_prefix(')').unwrap_or_else(|| after_digits.trim_start_matches('.'));
    let is_marked = rest.len() < after_digits.len();
    let is_numbered = after_digits.len() < text.len() || text.starts_with("...");
    (is_marked && is_numbered).then_some(text.len() - rest.len())
}

/// Whether cutting a text here would cut a number in two.
pub(in crate::play) fn splits_number(text: &str, at: usize) -> bool {
    text[..at].ends_with(char::is_numeric) && text[at..].starts_with(char::is_numeric)
}

/// The length of `phrase` at the start of `text`, both folded, however many spaces stand for each of its own.
pub(in crate::play) fn phrase_length(text: &str, phrase: &str) -> Option<usize> {
    let mut rest = text;
    for (index, word) in phrase.split_whitespace().enumerate() {
        let spaced = if index == 0 { rest } else { rest.strip_prefix(' ')?.trim_start_matches(' ') };
        rest = spaced.strip_prefix(word)?;
    }
    let length = text.len() - rest.len();
    (length > 0 && (rest.is_empty() || rest.starts_with(is_separator))).then_some(length)
}

/// What two texts have in common if they differ only in their separators.
pub(in crate::play) fn bare_words(folded: &str) -> impl Iterator<Item = &str> {
    folded.split(is_separator).filter(|word| !word.is_empty())
}
