//! What Tab offers.

use std::path::{MAIN_SEPARATOR, is_separator};

use rustyline::completion::{Completer, Pair};

use super::{Table, commands, files, help};
use crate::language::source::SHIPPED;
use crate::language::wording::straightened;
use crate::model::resolve::builtins::BUILTINS;
use crate::play::notation;
use crate::search::player::Level;

/// The words that depend on the game and the position.
#[derive(Default)]
pub(super) struct Completions {
    moves: Vec<String>,
    players: Vec<String>,
    options: Vec<String>,
    /// The players, kinds and vars that an expression can name.
    names: Vec<String>,
}

impl Completions {
    pub(super) fn new(table: Option<&Table>) -> Self {
        let Some(Table { session, seating, .. }) = table else {
            return Self::default();
        };
        let rules = session.rules();
        let players = (0..rules.seats).map(|player| seating.name(player, rules));
        let names = rules.players.iter().map(|player| &player.name).chain(rules.kinds.iter().map(|kind| &kind.name));
        Self {
            moves: notation::in_order(rules, session.legal()),
            players: players.chain(["all"]).map(str::to_owned).collect(),
            options: rules.options.iter().map(|option| format!("{}=", option.name)).collect(),
            names: names.chain(rules.vars.iter().map(|var| &var.name)).cloned().collect(),
        }
    }

    /// The words that can come next after a command, or after moves.
    fn arguments(&self, command: Option<&str>) -> Vec<&str> {
        let words = |words| <[String]>::iter(words).map(String::as_str);
        match command {
            Some("new") => words(&self.options).collect(),
            Some("ai" | "human" | "resign") => words(&self.players).collect(),
            Some("level") => [Level::EASY, Level::MEDIUM, Level::HARD].map(Level::name).to_vec(),
            Some("help") => help::topics().collect(),
            Some("eval") => BUILTINS.iter().map(|builtin| builtin.name).chain(words(&self.names)).collect(),
            _ => Vec::new(),
        }
    }
}

/// The words that begin as typed, in any letter case.
fn fitting<'a>(typed: &str, words: impl IntoIterator<Item = &'a str>) -> Vec<Pair> {
    let typed = typed.to_lowercase();
    let fits = |word: &&str| word.to_lowercase().starts_with(&typed) && !word.contains(char::is_control);
    let mut seen = std::collections::HashSet::new();
    let pair = |word: &str| {
        let wants_more = commands::find(word).is_some_and(|command| !command.argument.is_empty());
        Pair { display: word.to_owned(), replacement: if wants_more { format!("{word} ") } else { word.to_owned() } }
    };
    words.into_iter().filter(fits).filter(|word| seen.insert(*word)).map(pair).collect()
}

/// The shipped games, folders and rule files that begin as typed; or the folders and all other files.
/// A command takes the rest of its line as the path, so nothing is escaped.
fn fitting_paths(typed: &str, wants_rules: bool) -> Vec<Pair> {
    let (folder, start) = typed.split_at(typed.rfind(is_separator).map_or(0, |at| at + 1));
    let entries = std::fs::read_dir(files::typed_path(&format!("{folder}."))).into_iter().flatten().flatten();
    let offer = |entry: std::fs::DirEntry| match entry.file_name().into_string().ok()? {
        name if !name.starts_with(start) || name.starts_with('.') && start.is_empty() => None,
        name if entry.path().is_dir() => Some(format!("{name}{MAIN_SEPARATOR}")),
        name => (name.to_lowercase().ends_with(".tat") == wants_rules).then_some(name),
    };
    let mut names: Vec<String> = entries.filter_map(offer).filter(|name| !name.contains(char::is_control)).collect();
    names.sort();
    let games = SHIPPED.iter().map(|(name, _)| *name).filter(|_| wants_rules);
    let games = games.filter(|name| name.starts_with(&typed.to_lowercase())).map(str::to_owned);
    games.chain(names).map(|name| Pair { replacement: format!("{folder}{name}"), display: name }).collect()
}

impl Completer for Completions {
    type Candidate = Pair;

    fn complete(&self, line: &str, at: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = line[..at].trim_start();
        let bare = typed.trim_start_matches(':');
        let Some((word, _)) = bare.split_once(char::is_whitespace) else {
            let moves = self.moves.iter().map(String::as_str).filter(|_| bare == typed);
            // On an empty line the moves alone are the more useful list.
            let has_commands = !typed.is_empty() || self.moves.is_empty();
            let names = commands::all().map(|command| command.name).filter(|_| has_commands);
            return Ok((at - bare.len(), fitting(bare, moves.chain(names))));
        };
        let (command, argument) = (commands::find(word).map(|command| command.name), commands::split(bare).1);
        if let Some(command @ ("play" | "rules" | "check" | "save" | "load")) = command {
            let path = argument.trim_start_matches(|mark| matches!(straightened(mark), '"' | '\''));
            return Ok((at - path.len(), fitting_paths(path, !matches!(command, "save" | "load"))));
        }
        let ends_word =
            |c: char| if command == Some("eval") { !c.is_alphanumeric() && c != '_' } else { c.is_whitespace() };
        let last = argument.rsplit(ends_word).next().unwrap_or_default();
        Ok((at - last.len(), fitting(last, self.arguments(command))))
    }
}

impl rustyline::hint::Hinter for Completions {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Completions {}
impl rustyline::validate::Validator for Completions {}
impl rustyline::Helper for Completions {}
