//! The rule file that a new game starts as.

use crate::engine::game::Game;
use crate::language::syntax::tree::StatementKind;
use crate::play::render::report::safe;

/// What follows the title in a file that is copied from no game.
const BLANK_GAME: &str = r#"about "Take turns to put a piece on an empty square. Three in a row wins."

# The players, in turn order.
players X, O

# Columns by rows; a1 is at the bottom left. There are also torus, hex, hexagon, triangle and tracks.
board grid(3, 3)

# How to move.
place on empty

# How the game ends. After each move these are tried in order, for the player who made it.
win when mine has line(3)
draw when no empty
"#;

const IDEAS: &str = r#"
# Some rules to try:
#   hand 4                                          each player has only four pieces to place
#   move mine to step(from) & empty when hand = 0   pieces slide once they are all down
#   lose when mine has blocks(2, 2)                 a square of your own loses
#   lose when stuck                                 so does having no move
#   draw when repeated(3)                           play cannot go round for ever
#
# `tittat check` runs tests such as this:
#   test "a cell is played once" {
#     play a1
#     expect illegal a1
#   }
#
# At the prompt, `help language` sums up the statements, and `reload` takes up your latest edit.
"#;

/// A copy of a game, or else a blank one, with a title made from `name` and some ideas to try.
pub(crate) fn starter(name: &str, original: Option<&Game>) -> String {
    let title = title_for(name);
    original.map_or_else(|| format!("game \"{title}\"\n{BLANK_GAME}"), |original| copy(original, &title)) + IDEAS
}

/// `big-board` is "Big Board".
fn title_for(name: &str) -> String {
    let words = name.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    let title = words.map(capitalised).collect::<Vec<_>>().join(" ");
    if title.is_empty() { "My Game".to_owned() } else { title }
}

/// A game's file under a new title. Its tests are left out, as the first edit would break them.
fn copy(original: &Game, title: &str) -> String {
    let (source, file) = &original.program.files[0];
    let (mut text, mut copied) = (String::new(), 0);
    let mut notes = vec![format!("A copy of {}, without its tests. Change whatever you like.", safe(&source.name))];
    for statement in &file.statements {
        let (span, replacement) = match &statement.kind {
            StatementKind::Game { title: old, base } => {
                notes.extend(
                    base.as_ref().map(|base| format!("`tittat rules {}` shows the rules that it extends.", base.text)),
                );
                (old.span, format!("\"{title}\""))
            }
            StatementKind::Test(_) => (statement.span, String::new()),
            _ => continue,
        };
        let before = &source.text[copied..span.start];
        text += if replacement.is_empty() { without_last_comments(before) } else { before };
        text += &replacement;
        copied = span.end;
    }
    text += &source.text[copied..];
    let notes: String = notes.iter().flat_map(|note| note.lines()).map(|line| format!("# {line}\n")).collect();
    format!("{notes}{}\n", text.trim())
}

/// The text before a test, without the comments and blank lines that lead up to it.
fn without_last_comments(text: &str) -> &str {
    let mut kept = text.trim_end();
    while let Some((earlier, _)) =
        kept.rsplit_once('\n').filter(|(_, last)| last.trim_start().starts_with('#') && !last.contains("\"\"\""))
    {
        kept = earlier.trim_end();
    }
    kept
}
