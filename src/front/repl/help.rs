//! `help`.

use super::commands::{self, Command, GROUPS};
use super::view::{BOLD, DIM, styled, to_type};
use super::{Complaint, Repl, Reply};
use crate::front::terminal::{println, wrapped};
use crate::language::wording::{abridged, nearest};
use crate::model::resolve::builtins::{self, BUILTINS, Builtin};
use crate::model::typed::Type;

const TYPING_MOVES: &str = "\
Moves are typed in any letter case:
  b2        put a piece on b2, or choose that cell
  X@b2      put a piece of kind X there, in a game with several kinds
  a1-b2     move a piece (or `a1b2`, `a1xb2`); `a3-c5-e7` is two moves
  xb2       take the piece on b2
  pass      or whatever else the rules offer: a number, a kind or a word
The beginning of a move will do if only one fits, and a line can hold several.
Enter alone lets chance move. If a move has the name of a command, the move
wins: `:undo` always means the command.";

/// The main statements, each with what it does. `help` finds one by any of its words.
const STATEMENTS: &[(&str, &str)] = &[
    ("game \"Mine\" extends \"misere\"", "the title; a variant also names its base"),
    ("about \"The rules in words.\"", "shown to the players"),
    ("option size = 3 in 3..9", "a number or truth value for players to set"),
    ("players X, O", "two to eight, in turn order"),
    ("board grid(3, 3)", "or `torus`, `hex`, `tracks`, `cells` …"),
    ("pieces man, king", "the kinds that each player owns"),
    ("shared pieces stone", "kinds that belong to nobody"),
    ("hand 3", "how many pieces each has to place"),
    ("start on home(1)", "pieces that begin on the board"),
    ("let corners = {a1, c1, a3, c3}", "names a value, or some effects"),
    ("var passes = 0 each", "a value that effects `set` or `add` to"),
    ("place on empty", "a move that puts a piece down"),
    ("move mine to step(from) & empty", "a move from cell to cell"),
    ("take theirs where x(it) > 1", "`where` keeps the cells that pass a test"),
    ("must take theirs when hand = 0", "a compulsory move, with a condition"),
    ("chance choose 1..6 weight chosen", "a move that chance makes"),
    ("take theirs then again", "effects: `remove`, `change`, `put`, `say` …"),
    ("stage bonus { take theirs }", "the moves after the effect `continue bonus`"),
    ("win when mine has line(3)", "an ending; or `lose`, `draw`, `X wins`"),
    ("highest score wins when no empty", "or `lowest`"),
    ("pass when stuck", "what happens to a player with no move"),
    ("drop full", "removes a base's rule labelled `full:`"),
    ("test \"fair\" { expect solved draw }", "run by `check`"),
];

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
    let keywords = STATEMENTS.iter().filter_map(|(statement, _)| statement.split(' ').next());
    names.chain(BUILTINS.iter().map(|builtin| builtin.name)).chain(keywords)
}

pub(super) fn help(_: &mut Repl, topic: &str) -> Reply {
    let topic = topic.trim_matches([':', '`', '(', ')']).to_lowercase();
    let pages = match topic.as_str() {
        "" | "commands" => vec![overview()],
        "language" => {
            vec![statements(STATEMENTS.iter()), "`help builtins` lists the names that rules can use.".to_owned()]
        }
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
    let is_plain = pages.is_empty();
    let mentions = |(statement, what): &&(&str, &str)| {
        let quoted = what.split('`').skip(1).step_by(2);
        let mut words = quoted.chain([*statement]).flat_map(|text| text.split(|c: char| !c.is_alphabetic()));
        statement.split(' ').next() == Some(word) || is_plain && words.any(|other| other == word)
    };
    let found: Vec<_> = STATEMENTS.iter().filter(mentions).collect();
    pages.extend((!found.is_empty()).then(|| statements(found.into_iter())));
    pages
}

fn overview() -> String {
    let width = commands::all().map(|command| command.usage().chars().count()).max().unwrap_or(0);
    let mut lines = vec!["Type a move (`help moves` shows how), or a command. Tab completes both.".to_owned()];
    for (heading, commands) in GROUPS {
        lines.push(styled(DIM, heading));
        let line = |command: &Command| {
            format!("  {} {}", styled(BOLD, &format!("{:width$}", command.usage())), command.summary)
        };
        lines.extend(commands.iter().map(line));
    }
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

fn statements<'a>(statements: impl Iterator<Item = &'a (&'a str, &'a str)>) -> String {
    let width = STATEMENTS.iter().map(|(statement, _)| statement.len()).max().unwrap_or(0);
    let entry = |(statement, what): &(&str, &str)| {
        format!("{} {}", styled(BOLD, &format!("{statement:width$}")), styled(DIM, what))
    };
    statements.map(entry).collect::<Vec<_>>().join("\n")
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
