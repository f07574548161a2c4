//! Texts in quotes, straight or curly: where they end and what they say.

use super::words;
use crate::language::wording::QUOTES;

const TRIPLE: &str = "\"\"\"";

pub(super) fn is_quote(character: char) -> bool {
    QUOTES.contains(&character)
}

/// The length in bytes of the three quotes that `text` starts with, if it does.
fn triple(text: &str) -> Option<usize> {
    let mut characters = text.chars();
    (0..3).map(|_| characters.next().filter(|&next| is_quote(next)).map(char::len_utf8)).sum()
}

/// The length of the text that `rest` starts with, or as the error, of what an unclosed one probably covers.
/// `one_unclosed` says that the file's triple quotes do not pair up.
pub(super) fn measure(rest: &str, one_unclosed: bool) -> Result<usize, usize> {
    let Some(opening) = triple(rest) else { return measure_line(rest) };
    let body = &rest[opening..];
    let straight = rest.starts_with(TRIPLE).then(|| body.find(TRIPLE)).flatten();
    let closing =
        straight.or_else(|| body.match_indices(QUOTES).map(|(at, _)| at).find(|&at| triple(&body[at..]).is_some()));
    let opens_another =
        |at: usize| one_unclosed && ["\nabout ", "\npicture "].iter().any(|lead| body[..at].ends_with(lead));
    match closing {
        Some(at) if !opens_another(at) => Ok(rest.len() - body[at..].trim_start_matches(QUOTES).len()),
        _ => Err(opening + before_next_statement(body)),
    }
}

pub(super) fn triples_are_odd(text: &str) -> bool {
    text.matches(TRIPLE).count() % 2 == 1
}

fn before_next_statement(body: &str) -> usize {
    body.match_indices('\n').map(|(at, _)| at).find(|&at| starts_statement(&body[at + 1..])).unwrap_or(body.len())
}

fn starts_statement(line: &str) -> bool {
    let word = line.split([' ', '\t', '\n']).next().unwrap_or_default();
    words::STATEMENTS.contains(&word) || word.ends_with(':')
}

/// How much of the next lines is the rest of a text in single quotes, up to its lone closing quote.
fn spilled(after: &str) -> usize {
    const MOST_LINES: usize = 20;
    let mut length = 0;
    for line in after.split_inclusive('\n').take(MOST_LINES).take_while(|line| !starts_statement(line)) {
        if let Some((_, beyond)) = line.split_once(QUOTES) {
            return if beyond.trim().is_empty() { length + line.len() - beyond.len() } else { 0 };
        }
        length += line.len();
    }
    0
}

/// Curly quotes inside straight ones are ordinary characters, and inside curly ones they nest.
fn measure_line(rest: &str) -> Result<usize, usize> {
    let straight = rest.starts_with('"');
    let (mut depth, mut last_quote, mut previous) = (0, None, '"');
    for (at, character) in rest.char_indices().skip(1) {
        let end = at + character.len_utf8();
        match character {
            '\n' => return last_quote.ok_or_else(|| at + spilled(&rest[at..])),
            '"' => return Ok(end),
            '“' | '„' if previous.is_whitespace() || previous == '(' => depth += 1,
            _ if !is_quote(character) || straight => {}
            _ if depth == 0 => return Ok(end),
            _ => depth -= 1,
        }
        if is_quote(character) {
            last_quote = Some(end);
        }
        previous = character;
    }
    last_quote.ok_or(rest.len())
}

/// How many quotes stand at each end of a closed text, and what lies between them.
fn unquoted(written: &str) -> (usize, &str) {
    let quotes = if triple(written).is_some() { 3 } else { 1 };
    let mut characters = written.chars();
    characters.nth(quotes - 1);
    characters.nth_back(quotes - 1);
    (quotes, characters.as_str())
}

/// What a closed text says: without its quotes, its common indentation, and the blank rest of the quotes' lines.
pub(super) fn content(written: &str) -> String {
    let (_, body) = unquoted(written);
    let Some((first, rest)) = body.split_once('\n') else { return body.to_owned() };
    let is_blank = |line: &str| line.trim().is_empty();
    let mut lines: Vec<&str> = rest.split('\n').collect();
    lines.pop_if(|last| is_blank(last));
    let indentation = |line: &&str| line.chars().take_while(|character| character.is_whitespace()).count();
    let common = lines.iter().filter(|line| !is_blank(line)).map(indentation).min().unwrap_or(0);
    let dedented = lines.iter().map(|line| line.char_indices().nth(common).map_or("", |(at, _)| &line[at..]));
    Some(first).filter(|first| !is_blank(first)).into_iter().chain(dedented).collect::<Vec<_>>().join("\n")
}

/// A closed text between straight quotes, unless what it says would then end it early.
pub(crate) fn straightened(written: &str) -> String {
    let (quotes, body) = unquoted(written);
    let straight = format!("{0}{body}{0}", &TRIPLE[..quotes]);
    let reads_alike = measure(&straight, false) == Ok(straight.len()) && unquoted(&straight).1 == body;
    if reads_alike { straight } else { written.to_owned() }
}
