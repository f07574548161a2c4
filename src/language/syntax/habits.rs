//! What people write from the habit of other languages, or of plain English, and what the language has instead.

/// Signs that are no part of the language, and what may have been meant, likeliest first.
pub(super) const SIGNS: &[(&[&str], &[&str])] = &[
    (&["==", "===", ":="], &["="]),
    (&["&&", "∧"], &["and"]),
    (&["||", "∨"], &["or"]),
    (&["!", "¬"], &["not"]),
    (&["<>", "!==", "≠"], &["!="]),
    (&["≥"], &[">="]),
    (&["=<", "≤"], &["<="]),
    (&["=>"], &["then", ">="]),
    (&["->", "→"], &["to", "then"]),
    (&["...", "…", "..="], &[".."]),
    (&["×", "·"], &["*"]),
    (&["÷"], &["/"]),
    (&["\\", "∖"], &["-"]),
    (&["∪"], &["|"]),
    (&["∩"], &["&"]),
    (&["∈"], &["in"]),
    (&[";", "，", "、"], &[","]),
    (&["："], &[":"]),
    (&["（"], &["("]),
    (&["）"], &[")"]),
];

/// Words and signs that stand where the language has another.
pub(super) const WORDS: &[(&[&str], &[&str])] = &[
    (&["if", "while", "where"], &["when"]),
    (&["when"], &["if"]),
    (&["at", "in", "onto", "to", "into"], &["on"]),
    (&["to"], &["into", "=", ".."]),
    (&["into", "on", "onto"], &["to"]),
    (&["is", "equals", ":"], &["="]),
    (&["have", "contains", "makes", "forms"], &["has"]),
    (&["and", "then", "vs"], &[","]),
    (&["do"], &["then"]),
    (&["towards", "toward", "to", "by", "in", "on"], &["along"]),
    (&["skipping", "except"], &["over"]),
    (&["named", "as"], &["called"]),
    (&["else"], &["otherwise"]),
    (&["mod"], &["%"]),
    (&["except", "minus", "without"], &["-"]),
    (&["except", "minus", "-"], &["without"]),
    (&["-"], &[".."]),
    (&["inherits", "from"], &["extends"]),
    (&["from", "of"], &["in"]),
    (&[")", "]", "}"], &[")", "]", "}"]),
];

/// First words that are no keyword, and the keyword that was probably meant.
pub(super) const OPENINGS: &[(&[&str], &[&str])] = &[
    (&["title", "name"], &["game"]),
    (&["description", "rules"], &["about"]),
    (&["play"], &["players"]),
    (&["def", "define", "const", "fn", "function", "set"], &["let"]),
    (&["setup"], &["start"]),
    (&["put"], &["place"]),
    (&["capture"], &["take"]),
    (&["tie", "tied"], &["draw"]),
    (&["loss"], &["lose"]),
    (&["phase"], &["stage"]),
    (&["assert", "check"], &["expect"]),
    (&["move", "moves"], &["play"]),
];

pub(crate) const NO_ELSE: &str =
    "give each effect its own condition: `then again if to = b2, add 1 to score if not to = b2`";

/// What to write after `then` in place of the word that starts an action.
pub(crate) fn effect_for_action(word: &str) -> Option<&'static str> {
    Some(match word.to_ascii_lowercase().as_str() {
        "place" => "write `put on CELLS`; to let the player pick the cell, `continue` to a stage",
        "take" => "write `remove CELLS`; to let the player pick the piece, `continue` to a stage",
        "move" => "write `shift a1 along up`, or `remove a1, put on a2`; to let the player pick, `continue` to a stage",
        "choose" | "sow" | "pass" => "put it in a stage, as in `stage extra { … }`, and write `continue extra` here",
        _ => return None,
    })
}

pub(super) fn meant(table: &[(&[&str], &'static [&'static str])], written: &str) -> Vec<&'static str> {
    let fits = |habits: &[&str]| habits.iter().any(|habit| habit.eq_ignore_ascii_case(written));
    table.iter().filter(|(habits, _)| fits(habits)).flat_map(|(_, meant)| meant.iter().copied()).collect()
}

/// How a statement, step or effect is written, by its keyword.
pub(crate) fn example(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "game" => "game \"My Game\" extends \"tic-tac-toe\"",
        "about" => "about \"Three in a row wins.\"",
        "option" => "option size = 8 in 4..26",
        "players" => "players X, O",
        "board" => "board grid(3, 3)",
        "picture" => "picture \"{a1} {b1} {c1}\"",
        "pieces" => "pieces man, king \"K\"",
        "shared" => "shared pieces X, O",
        "hand" => "hand 3 of man for White",
        "start" => "start White king on e1",
        "value" => "value 5 on row(1)",
        "let" => "let reach = step(from) & empty",
        "var" => "var captures = 0 each",
        "place" => "place on empty when hand > 0 then again",
        "move" => "move mine to step(from) & empty when hand = 0",
        "take" => "take theirs",
        "pass" => "pass when stuck",
        "choose" => "choose 1..6 then add chosen to score",
        "must" => "must move mine to jump(from, theirs) & empty",
        "chance" => "chance choose 1..6 weight 2",
        "stage" => "stage removal { take theirs }",
        "sow" => "sow home(1) along route(a1-b1-b2-a2-a1) over from",
        "leave" => "must leave no step(mine) & theirs",
        "for" => "move mine to step(from, way) for way in orthogonal",
        "called" => "win when mine has line(3) called \"three in a row\"",
        "piles" => "piles",
        "may" => "may swap",
        "shade" => "shade row(1) for X",
        "number" => "number all from top left",
        "drawing" => "drawing \"\"\"…\"\"\"",
        "position" => "position \"X: a1 b2; O: c3; turn O\"",
        "shift" => "shift column(x(to)) along down",
        "win" => "win when mine has line(3)",
        "lose" => "lose when stuck",
        "draw" => "draw when no empty",
        "highest" => "highest score wins when no empty",
        "lowest" => "lowest score wins when no empty",
        "drop" => "drop full",
        "test" => "test \"the first move\" with size = 3 { expect legal b2 }",
        "play" => "play b2 a1 c3",
        "expect" => "expect X wins",
        "remove" => "remove between(from, to)",
        "change" => "change flanked(to) into me",
        "put" => "put arrow on from",
        "set" => "set pot = 0",
        "add" => "add 1 to score",
        "again" => "again if to = b2",
        "continue" => "continue removal",
        "say" => "say \"That makes {score}.\"",
        _ => return None,
    })
}
