//! Helps to word messages: the nearest name, counts, lists, and users' text cut to a readable size.
//! Also knows what word processors make of the quotes and dashes that people type.

use std::fmt::Display;

use super::text::Location;

const LONGEST_QUOTE: usize = 60;

/// The marks that open and close a text, straight or curly.
pub(crate) const QUOTES: [char; 5] = ['"', '“', '”', '„', '‟'];

/// The key that was pressed for a character, before a word processor turned it into a finer quote or dash.
pub(crate) fn straightened(character: char) -> char {
    match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe63}' | '\u{ff0d}' => '-',
        '‘' | '’' => '\'',
        '«' | '»' => '"',
        _ if QUOTES.contains(&character) => '"',
        _ => character,
    }
}

pub(crate) fn is_dash(character: char) -> bool {
    straightened(character) == '-'
}

/// The candidate that `word` is most likely a slip for, if any is close. The earlier wins a tie.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = word.chars().count();
    if length > LONGEST_QUOTE {
        return None;
    }
    let word = word.to_lowercase();
    let allowed = (length + 1) / 3;
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// `text` on one line and short enough to quote in a message.
pub(crate) fn abridged(text: &str) -> String {
    let words = text.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars()));
    let mut characters = words.skip(1);
    let mut short: String = characters.by_ref().take(LONGEST_QUOTE).collect();
    if characters.next().is_some() {
        short.push('…');
    }
    short
}

/// `A`, `A and B`, `A, B and C`.
pub(crate) fn in_a_list(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// The first few items, and how many more there are.
pub(crate) fn listed(items: &[String], most: usize) -> String {
    match items {
        [] => "none".to_owned(),
        _ if items.len() > most => format!("{} and {} more", items[..most].join(", "), grouped(items.len() - most)),
        _ => in_a_list(items),
    }
}

/// `1 move`, `1,200 moves`.
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A whole number with commas between its thousands.
pub(crate) fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    let digits_start = usize::from(text.starts_with('-'));
    for at in (digits_start + 1..=text.len().saturating_sub(3)).rev().step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// A part of a file in backticks, on one line.
pub(crate) fn quoted(location: &Location) -> String {
    format!("`{}`", abridged(location.text()))
}
