//! The table of shipped games.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::view::{BOLD, DIM, styled};
use crate::engine::game::Game;
use crate::front::terminal;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::{self, FAMILIES, SHIPPED};
use crate::play::session::written_options;

pub(crate) fn shipped_games() -> Result<Vec<(&'static str, Game)>, Vec<Diagnostic>> {
    let sources = SHIPPED.iter().filter_map(|(name, _)| Some((*name, source::shipped(name)?)));
    sources.map(|(name, source)| Ok((name, Game::compile(&source, &[])?))).collect()
}

/// A line for each game, under its family: its name, title, players if there is room, and options.
pub(crate) fn table(games: &[(&str, Game)]) -> String {
    let row = |(name, game): &(&str, Game)| {
        let players: Vec<&str> = game.rules.players.iter().map(|player| player.name.as_str()).collect();
        [name.to_string(), game.rules.title.clone(), players.join(", "), written_options(&game.rules)]
    };
    let heading = ["GAME", "TITLE", "PLAYERS", "OPTIONS"].map(str::to_owned);
    let rows: Vec<[String; 4]> = std::iter::once(heading).chain(games.iter().map(row)).collect();
    let widths = [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].width() + 2).max().unwrap_or(0));
    let has_room = widths.iter().sum::<usize>() <= terminal::screen().width;
    let line = |(index, row): (usize, &[String; 4])| {
        let padded = |column: usize| format!("{}{}", row[column], " ".repeat(widths[column] - row[column].width()));
        let rest = [padded(1), if has_room { padded(2) } else { String::new() }, row[3].clone()].concat();
        let family = FAMILIES.iter().find(|family| family.games.first().is_some_and(|(name, _)| *name == row[0]));
        let heading = family.map(|family| format!("\n{}\n", styled(Style::new().underline(), family.title)));
        match index {
            0 => styled(DIM, &(padded(0) + &rest)),
            _ => heading.unwrap_or_default() + &styled(BOLD, &padded(0)) + rest.trim_end(),
        }
    };
    rows.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
}
