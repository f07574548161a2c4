//! Takes the text of a saved game apart.

use std::sync::Arc;

use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::{Location, Source, Span};
use crate::language::wording::{QUOTES, abridged, nearest};

pub(super) const HEADING: &str = "tittat saved game";
/// The latest format. A game is saved in the earliest that can hold it.
const FORMAT: u32 = 2;
const KEYS: [&str; 11] =
    ["game", "path", "options", "names", "computer", "level", "position", "pie", "swapped", "resigned", "moves"];

/// Where the value of each field stands.
pub(super) struct Fields {
    pub(super) game: Location,
    pub(super) path: Option<Location>,
    pub(super) options: Option<Location>,
    pub(super) names: Option<Location>,
    pub(super) computer: Option<Location>,
    pub(super) level: Option<Location>,
    pub(super) position: Option<Location>,
    pub(super) pie: Option<Location>,
    pub(super) swapped: Option<Location>,
    pub(super) resigned: Option<Location>,
    /// All the rest of the file.
    pub(super) moves: Location,
}

pub(crate) fn is_saved_game(source: &Source) -> bool {
    lines(&source.text).next().and_then(|(_, line)| after_heading(line)).is_some()
}

/// The lines that are neither blank nor comments, trimmed, each with its offset.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let placed = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.trim_start().len(), line.trim()))
    });
    placed.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// The words of the first line after its fixed ones.
fn after_heading(line: &str) -> Option<Vec<&str>> {
    let mut words = line.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_heading = HEADING.split(' ').all(|fixed| words.next().is_some_and(|word| word.eq_ignore_ascii_case(fixed)));
    is_heading.then(|| words.collect())
}

impl Fields {
    pub(super) fn read(source: &Arc<Source>) -> Result<Self, Box<Diagnostic>> {
        let location = |start: usize, text: &str| Location::new(source, Span { start, end: start + text.len() });
        let mut lines = lines(&source.text);
        let heading = lines.next().map_or_else(|| location(0, ""), |(start, line)| location(start, line));
        check_heading(&heading)?;
        let mut values: [Option<Location>; KEYS.len()] = Default::default();
        for (start, line) in lines {
            let (key, value) = line.split_once([':', '=']).unwrap_or((line, ""));
            let key = location(start, key.trim_end());
            let index = KEYS.iter().position(|known| known.eq_ignore_ascii_case(key.text()));
            let index = index.ok_or_else(|| unknown_field(&key))?;
            if values[index].is_some() {
                let message = format!("`{}` stands twice", KEYS[index]);
                return Err(Diagnostic::new(Code::Duplicate, message).at(key).help("remove one of them").into());
            }
            let value_start = start + line.len() - value.trim_start().len();
            if KEYS[index] == "moves" {
                values[index] = Some(location(value_start, &source.text[value_start..]));
                break;
            }
            values[index] = Some(location(value_start, value.trim_start()));
        }
        let missing = |what: &str, help: &str| {
            Diagnostic::new(Code::Missing, format!("the saved game has no `{what}:`")).at(heading.clone()).help(help)
        };
        let [game, path, options, names, computer, level, position, pie, swapped, resigned, moves] = values;
        let game = game.filter(|game| !game.text().is_empty());
        let game = game.ok_or_else(|| missing("game", "name it before the moves: `game: tic-tac-toe`"))?;
        let moves = moves.ok_or_else(|| missing("moves", "the file may have been cut short"))?;
        Ok(Self { game, path, options, names, computer, level, position, pie, swapped, resigned, moves })
    }

    /// The moves, with spaces in place of comments so that offsets stay true.
    pub(super) fn move_text(&self) -> String {
        let (mut text, mut in_quotes, mut in_comment) = (String::new(), false, false);
        for character in self.moves.text().chars() {
            match character {
                '\n' => (in_quotes, in_comment) = (false, false),
                _ if QUOTES.contains(&character) => in_quotes = !in_quotes,
                '#' if !in_quotes => in_comment = true,
                _ => {}
            }
            if in_comment {
                text.extend(std::iter::repeat_n(' ', character.len_utf8()));
            } else {
                text.push(character);
            }
        }
        text
    }
}

fn check_heading(heading: &Location) -> Result<(), Box<Diagnostic>> {
    let first_line = format!("a saved game starts with the line `{HEADING}, format 1`");
    let (message, help) =
        match after_heading(heading.text()).map(|words| words.iter().find_map(|word| word.parse::<u32>().ok())) {
            Some(Some(1..=FORMAT)) => return Ok(()),
            Some(Some(later)) if later > FORMAT => (
                format!("this game was saved in format {later}, and this tittat reads only up to format {FORMAT}"),
                "load it with a newer tittat".to_owned(),
            ),
            Some(_) => ("the saved game does not give its format".to_owned(), first_line),
            None => (format!("`{}` is not a saved game", heading.source.name), first_line),
        };
    Err(Diagnostic::new(Code::Syntax, message).at(heading.clone()).help(help).into())
}

fn unknown_field(key: &Location) -> Diagnostic {
    let help = match nearest(key.text(), KEYS) {
        Some(known) => format!("did you mean `{known}:`?"),
        None => format!("the fields are `{}:`, with the moves after the last", KEYS.join(":`, `")),
    };
    let message = format!("`{}` is not a field of a saved game", abridged(key.text()));
    Diagnostic::new(Code::Syntax, message).at(key.clone()).help(help)
}
