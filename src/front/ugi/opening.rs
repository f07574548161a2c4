//! What follows `position fen`: a line of a runner's book of openings, which it passes on unread.

use super::position::Reached;
use crate::engine::game::Game;
use crate::model::drawing::Symbols;
use crate::model::typed::{PlayerId, Rules};
use crate::play::session::Session;

/// The words of the line, and the moves after it. A position's own part `moves 12` stands between `;` and `;`.
pub(super) fn split<'a>(words: &'a [&'a str]) -> (&'a [&'a str], &'a [&'a str]) {
    let is_part = |at: usize| {
        let ends_part = |count: &&str| match count.split_once(';') {
            Some((count, _)) => count.parse::<u64>().is_ok(),
            None => {
                count.parse::<u64>().is_ok() && words.get(at + 2).is_none_or(|it| *it == "moves" || it.starts_with(';'))
            }
        };
        (at == 0 || words[at - 1].ends_with(';')) && words.get(at + 1).is_some_and(ends_part)
    };
    match (0..words.len()).rfind(|&at| words[at] == "moves" && !is_part(at)) {
        Some(at) => (&words[..at], &words[at + 1..]),
        None => (words, &[]),
    }
}

/// Reads the line as a position, as a FEN, or as moves from the start.
pub(super) fn read(game: &Game, line: &[&str]) -> Result<Reached, String> {
    let moves = match line {
        [] => return Err("write a position after `position fen`".to_owned()),
        ["startpos"] => &[],
        ["startpos", "moves", moves @ ..] | ["moves", moves @ ..] | moves => moves,
    };
    let as_position = Session::at(game, &line.join(" ")).map(Reached::new).map_err(|error| error.message);
    let as_moves = || {
        let mut position = Reached::new(Session::new(game.clone()).map_err(|error| error.message)?);
        position.play_all(moves).map(|()| position)
    };
    as_position.or_else(|of_position| {
        as_fen(game, line).or_else(|of_fen| {
            // The complaint is about what the line looks like most.
            as_moves().map_err(|of_moves| match line {
                _ if line.iter().any(|word| word.contains([':', ';', '='])) => of_position,
                [board, ..] if board.contains('/') => of_fen,
                _ => of_moves,
            })
        })
    })
}

/// The board and the side to move. What the later fields mean differs from game to game.
fn as_fen(game: &Game, fields: &[&str]) -> Result<Reached, String> {
    let (rules, symbols) = (&game.rules, Symbols::new(&game.rules));
    let turn = match fields.get(1) {
        Some(word) => side(rules, &symbols, word).ok_or_else(|| "the FEN's second field is no player".to_owned())?,
        None => 0,
    };
    let at = |board: &str| Session::at(game, &format!("{board}; turn {}", rules.players[turn].name));
    let in_own_symbols = |letter: char| match "xo".find(letter) {
        Some(player) => format!(" {} ", symbols.player(player)),
        None => letter.to_string(),
    };
    let session =
        at(fields[0]).or_else(|error| at(&fields[0].chars().map(in_own_symbols).collect::<String>()).or(Err(error)));
    session.map(Reached::new).map_err(|error| error.message)
}

/// By name, symbol or initial, or else as other games' FENs name the first and the second player.
fn side(rules: &Rules, symbols: &Symbols, word: &str) -> Option<PlayerId> {
    let word = word.to_lowercase();
    let name = |player: PlayerId| rules.players[player].name.to_lowercase();
    let tests: [&dyn Fn(PlayerId) -> bool; 4] = [
        &|player| name(player) == word,
        &|player| symbols.player(player).to_lowercase() == word,
        &|player| name(player).starts_with(&word),
        &|player| [["x", "w", "1"], ["o", "b", "2"]][player].contains(&word.as_str()),
    ];
    tests.iter().find_map(|fits| (fits(0) != fits(1)).then(|| usize::from(fits(1))))
}
