//! The commands, and how a line is told from a move.

use super::{Complaint, Repl, Reply, files, help, inspect, paste, puzzle, seats, setup, turns};
use crate::language::source::SHIPPED;
use crate::language::wording::{abridged, nearest};
use crate::play::notation::MoveReader;

pub(super) struct Command {
    pub(super) name: &'static str,
    /// How its argument is written: empty if it takes none, in square brackets if it can do without.
    pub(super) argument: &'static str,
    pub(super) summary: &'static str,
    /// What `help NAME` adds.
    pub(super) details: &'static str,
    run: fn(&mut Repl, &str) -> Reply,
}

macro_rules! commands {
    ($($heading:literal { $($name:literal $argument:literal $run:path, $summary:literal $details:literal;)* })*) => {
        &[$(($heading, &[$(
            Command { name: $name, argument: $argument, summary: $summary, details: $details, run: $run }
        ),*])),*]
    };
}

/// The commands under their headings.
pub(super) const GROUPS: &[(&str, &[Command])] = commands! {
    "Games" {
        "games" "" inspect::games, "list the shipped games" "";
        "play" "GAME [option=value …]" files::play, "start a shipped game or a .tat file"
            "You are the first player and the computer the others. For example: `play hex size=7`.";
        "new" "[option=value …]" files::new, "start this game again" "The players stay as they are.";
        "about" "" inspect::about, "tell the whole game in words" "";
        "rules" "[GAME]" inspect::rules, "show the rule file" "";
        "save" "FILE" files::save, "save the game so far" "It replaces an older saved game, but no other file.";
        "load" "FILE" files::load, "take up a saved game, or a record of this game"
            "A record is a list of moves, PGN, PDN or SGF. You can also paste one.";
    }
    "Playing" {
        "moves" "" inspect::moves, "list the legal moves" "";
        "undo" "" turns::undo, "take back a move" "It goes back to the last position in which a person was to move.";
        "redo" "" turns::redo, "play again what was taken back" "";
        "board" "" inspect::board, "draw the position again" "";
        "picture" "" inspect::picture, "hide the game's own picture, or show it again" "Only the bare cells are drawn without it.";
        "history" "" inspect::history, "list the moves so far" "";
        "names" "[Ann, Bo]" seats::names, "name the players, in turn order" "`human all` then seats a person for each.";
        "swap" "" seats::swap, "change sides, by the pie rule"
            "In a game with `may swap`, or one started with `--swap`, the second player may do this in place of their first move.";
        "resign" "[PLAYER]" seats::resign, "give up" "If two or more players are left, they play on.";
    }
    "Positions" {
        "position" "[TEXT]" setup::position, "print the position, or start from one"
            "For example: `position X: a1 b2; O: c3; turn O`, or by rows from the top: `position X.O/.X./3`.";
        "setup" "[CHANGE]" setup::setup, "change the position a piece at a time"
            "For example: `setup X b2`, `setup clear b2`, `setup clear` or `setup turn O`. `undo` takes a change back.";
        "puzzle" "[TURNS | answer]" puzzle::puzzle, "set a position in which just one move wins"
            "`puzzle 3` asks for a win in 3 of your turns; the usual is 2. `puzzle answer` gives up, and `undo` goes back to your game.";
    }
    "The computer" {
        "hint" "" inspect::hint, "ask what it would play" "";
        "go" "" turns::go, "let it make this move" "Ctrl-C makes it play the best move that it has found so far.";
        "ai" "PLAYER" seats::ai, "let it play for a player, or `all`" "";
        "human" "PLAYER" seats::human, "take over a player, or `all`" "`human all` is a game among friends.";
        "level" "[LEVEL] [SECONDS]" seats::level, "easy, medium or hard, and its time for a move"
            "For example: `level easy`, `level hard 5`, or `level O=medium` for one player. A number alone is seconds: \
             for the levels from 1 (easy) by 5 (medium) to 10 (hard), type `level all=3` or `level O=3`.";
        "analyse" "" inspect::analyse, "judge the legal moves" "A result that is only an estimate is shown as one.";
        "review" "" inspect::review, "find the move that threw the game away" "";
        "solve" "[SECONDS]" inspect::solve, "find who wins from here with best play"
            "It takes up to ten moves' time, unless told otherwise.";
        "match" "[GAMES]" inspect::play_match, "let it play itself from here: is the game fair?"
            "It plays 100 games unless told otherwise. Ctrl-C stops it with the games so far.";
    }
    "Writing rules" {
        "reload" "" files::reload, "read the rule file again and replay the game"
            "The moves are replayed as far as they are still legal. If the file has mistakes, the game is kept.";
        "check" "[GAME]" files::check, "find the rule file's mistakes and run its tests" "It reads the file as it is now.";
        "why" "" inspect::why, "show the rule behind a refusal or a result" "";
        "eval" "EXPRESSION" inspect::eval, "show a value in this position"
            "`me` is the player to move, and cells are marked on the board. For example: `eval step(mine) & empty`.";
    }
    "Other" {
        "help" "[TOPIC]" help::help, "explain a command, a built-in or the `language`" "";
        "quit" "" quit, "leave (or Ctrl-D)" "";
    }
};

const ALIASES: [(&str, &str); 6] =
    [("?", "help"), ("exit", "quit"), ("analyze", "analyse"), ("show", "board"), ("list", "games"), ("computer", "ai")];

pub(super) fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(|(_, commands)| commands.iter())
}

pub(super) fn find(word: &str) -> Option<&'static Command> {
    let name = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(word)).map_or(word, |(_, name)| name);
    all().find(|command| command.name.eq_ignore_ascii_case(name))
}

/// The first word of a line, and the rest.
pub(super) fn split(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

impl Command {
    pub(super) fn usage(&self) -> String {
        format!("{} {}", self.name, self.argument).trim_end().to_owned()
    }

    fn call(&self, repl: &mut Repl, argument: &str) -> Reply {
        let fault = match (self.argument, argument) {
            ("", "") => None,
            ("", _) => Some("takes nothing after it"),
            (wanted, "") if !wanted.starts_with('[') => Some("needs something after it"),
            _ => None,
        };
        match fault {
            Some(fault) => Err(Complaint::new(format!("`{}` {fault}", self.name), format!("type `{}`", self.usage()))),
            None => (self.run)(repl, argument),
        }
    }
}

fn quit(repl: &mut Repl, _: &str) -> Reply {
    repl.is_leaving = true;
    Ok(())
}

/// A whole legal move wins over a command, and a command over the beginning of a move.
pub(super) fn obey(repl: &mut Repl, line: &str) -> Reply {
    if let Some(reply) = paste::gather(repl, line) {
        return reply;
    } else if line.is_empty() {
        return turns::enter(repl);
    }
    let forced = line.strip_prefix(':').map(str::trim_start);
    let (word, argument) = split(forced.unwrap_or(line));
    let command = find(word);
    let Some(table) = repl.table.as_mut().filter(|_| forced.is_none()) else {
        return match command {
            Some(command) => command.call(repl, argument),
            None if line.starts_with('#') => Ok(()),
            None if forced.is_some() && word == "q" => quit(repl, ""),
            None if forced.is_none() => Err(near_miss(line).unwrap_or_else(Complaint::no_game)),
            None => Err(near_miss(word).unwrap_or_else(|| unknown(word))),
        };
    };
    let starts_with_move = matches!(MoveReader::of_whole_moves(line).next(&table.session.situation()), Some(Ok(_)));
    // Without the pie rule, `swap` may be the beginning of a move; and `play b2` names no game.
    let may_be_move = command.is_some_and(|command| match command.name {
        "swap" => !table.session.may_swap(),
        "play" => paste::spoken_move(&table.session, line).is_some() && files::open(argument).is_err(),
        _ => false,
    });
    let (is_resigned, is_by_chance) = (table.seating.resigned.is_some(), table.session.is_chance());
    match command {
        Some(command) if !starts_with_move && !may_be_move => return command.call(repl, argument),
        None if !starts_with_move && line.starts_with('#') => return Ok(()),
        _ => {}
    }
    match (paste::try_line(&mut table.session, line), command) {
        (Ok(tried), _) if !tried.moves.is_empty() => paste::play(repl, tried),
        (_, Some(command)) => command.call(repl, argument),
        (Err(_), None) if is_resigned => Err(near_miss(line).unwrap_or_else(Complaint::game_over)),
        (Err(mistake), None) if mistake.is_well_formed || mistake.span.start > 0 => Err(mistake.diagnostic.into()),
        (Err(_), None) if is_by_chance && !word.contains(char::is_numeric) => {
            Err(near_miss(line).unwrap_or_else(|| Complaint::new("chance is to move", "press Enter to try your luck")))
        }
        (Err(mistake), None) => Err(near_miss(line).unwrap_or_else(|| mistake.diagnostic.into())),
        (Ok(_), None) => Err(unknown(word)),
    }
}

/// For a line that starts with a slip for a command or with the name of a game, or has an everyday word for a command.
fn near_miss(line: &str) -> Option<Complaint> {
    const EVERYDAY: [(&str, &[&str]); 5] = [
        ("undo", &["back", "oops", "takeback", "mistake"]),
        ("resign", &["give", "surrender"]),
        ("new", &["again", "restart", "start", "reset"]),
        ("about", &["how", "instructions"]),
        ("quit", &["bye", "stop", "leave"]),
    ];
    let (word, _) = split(line);
    let says = |everyday: &&str| {
        line.split_whitespace().any(|said| said.trim_end_matches(['?', '!']).eq_ignore_ascii_case(everyday))
    };
    let meant = match SHIPPED.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) {
        Some((game, _)) => format!("play {game}"),
        None if word.ends_with(".tat") => format!("play {}", abridged(word)),
        None if word.contains(char::is_numeric) => return None,
        None => match EVERYDAY.iter().find(|(_, words)| words.iter().any(says)) {
            Some((command, _)) => command.to_string(),
            None => nearest(word, all().map(|command| command.name))?.to_owned(),
        },
    };
    Some(Complaint::new(
        format!("`{}` is neither a move nor a command", abridged(word)),
        format!("did you mean `{meant}`?"),
    ))
}

fn unknown(word: &str) -> Complaint {
    Complaint::new(format!("`{}` is not a command", abridged(word)), "`help` lists the commands")
}
