//! `help`.

use super::commands::{self, Command, GROUPS};
use super::view::{BOLD, DIM, styled, to_type};
use super::{Complaint, Repl, Reply};
use crate::front::glossary::{self, BASICS, Entry, FURTHER};
use crate::front::terminal::{println, wrapped};
use crate::language::wording::{abridged, nearest};
use crate::model::resolve::builtins::{self, BUILTINS, Builtin};
use crate::model::typed::Type;

const TYPING_MOVES: &str = "\
Moves are typed in any letter case:
  b2        put a piece on b2, sow from it, or choose it
  X@b2      put a piece of kind X there, in a game with several kinds
  a1-b2     move a piece (or `a1b2`, `a1xb2`); `a3-c5-e7` is two moves
  xb2       take the piece on b2
  a1+a2     several cells at once, as in `a1+a2-b1+b2`
  pass      or whatever else the rules offer: a number, a kind or a word
The beginning of a move will do if only one fits, and a line can hold several.
Enter alone lets chance move. If a move has the name of a command, the move
wins: `:undo` always means the command.";

pub(super) fn welcome() -> Reply {
    println(format!(
        "{} {}: board games from a few lines of rules.",
        styled(BOLD, "tittat"),
        env!("CARGO_PKG_VERSION")
    ));
    let [play, games, help] = ["play tic-tac-toe", "games", "help"].map(to_type);
    println(format!("Type {play} to start, {games} for the others, or {help}."));
    Ok(())
}

pub(super) fn topics<'a>() -> impl Iterator<Item = &'a str> {
    let names = commands::all().map(|command| command.name).chain(["language", "builtins"]);
    let keywords = glossary::all().flat_map(Entry::words).map(|word| -> &str { word });
    names.chain(BUILTINS.iter().map(|builtin| builtin.name)).chain(keywords)
}

pub(super) fn help(_: &mut Repl, topic: &str) -> Reply {
    let topic = topic.trim_matches([':', '`', '(', ')']).to_lowercase();
    let pages = match topic.as_str() {
        "" | "commands" => vec![overview()],
        "language" => vec![basics(), further()],
        "builtins" | "built-ins" => vec![all_builtins()],
        _ => pages_about(&topic),
    };
    if pages.is_empty() {
        let help = match nearest(&topic, topics()) {
            Some(near) => format!("did you mean `help {near}`?"),
            None => "try `help`, `help moves`, `help language` or `help builtins`".to_owned(),
        };
        return Err(Complaint::new(format!("there is no help on `{}`", abridged(&topic)), help));
    }
    println(pages.join("\n\n"));
    Ok(())
}

/// A word such as `moves` is a command, a topic and a built-in at once.
fn pages_about(word: &str) -> Vec<String> {
    let mut pages: Vec<String> = commands::find(word).map(command).into_iter().collect();
    pages.extend((word == "moves").then(|| TYPING_MOVES.to_owned()));
    pages.extend(builtins::find(word).map(builtin));
    pages.extend(glossary::about(word).map(entry));
    pages
}

fn overview() -> String {
    let width = commands::all().map(|command| command.usage().chars().count()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (heading, commands) in GROUPS {
        lines.push(styled(DIM, heading));
        let line = |command: &Command| {
            format!("  {} {}", styled(BOLD, &format!("{:width$}", command.usage())), command.summary)
        };
        lines.extend(commands.iter().map(line));
    }
    // Last, as the top of the list scrolls off a small terminal.
    lines.push("Type a move (`help moves` shows how), or a command. Tab completes both.".to_owned());
    lines.join("\n")
}

fn command(command: &Command) -> String {
    format!("{}: {}.\n{}", styled(BOLD, &command.usage()), command.summary, wrapped(command.details))
        .trim_end()
        .to_owned()
}

fn builtin(builtin: &Builtin) -> String {
    let gives = builtin.result.map(|ty| format!("  {}", styled(DIM, ty.described()))).unwrap_or_default();
    let directions = if builtin.usage.contains("D]") { " D is directions, `around` if left out." } else { "" };
    let help = wrapped(&format!("  {}{directions}", builtin.help));
    format!("{}{gives}\n{help}\n  Example: {}", styled(BOLD, builtin.usage), styled(BOLD, builtin.example))
}

fn entry(entry: &Entry) -> String {
    let explanation = wrapped(&format!("  {}\n  {}", entry.summary, entry.details));
    format!("{}\n{}", styled(BOLD, entry.example), explanation.trim_end())
}

fn basics() -> String {
    let width = BASICS.iter().map(|entry| entry.example.len()).max().unwrap_or(0);
    let line = |entry: &Entry| {
        format!("{} {}", styled(BOLD, &format!("{:width$}", entry.example)), styled(DIM, entry.summary))
    };
    BASICS.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn further() -> String {
    let group = |(heading, entries): &(&str, &[Entry])| {
        let words: Vec<&str> = entries.iter().filter_map(|entry| entry.words().next()).collect();
        format!("  {} {}\n", styled(DIM, &format!("{heading}:")), words.join(" "))
    };
    let groups: String = FURTHER.iter().map(group).collect();
    format!(
        "Each keyword has its own help, and there are more:\n{groups}`help builtins` lists the names that rules can use."
    )
}

fn all_builtins() -> String {
    let group = |group: &[Builtin]| {
        let heading = match group[0].result {
            Some(Type::Cells) => "Cells",
            Some(Type::Directions) => "Directions",
            Some(Type::Family) => "Families of sets",
            Some(Type::Number) => "Numbers",
            Some(Type::Truth) => "Conditions",
            Some(Type::Player) => "Players",
            Some(Type::Kind) | None => "Other",
        };
        let names: Vec<&str> = group.iter().map(|builtin| builtin.name).collect();
        format!("{}\n{}\n", styled(BOLD, heading), wrapped(&format!("  {}", names.join(" "))))
    };
    let groups: String = BUILTINS.chunk_by(|a, b| a.result == b.result).map(group).collect();
    groups + "Each has its own help: try `help flanked`."
}
