//! Saved games. `docs/playing.md` describes the format, which every later release must still read.

mod fields;
mod rule_file;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use super::{Seating, Session, overridden, read_setting, setting_words, written_options};
use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source;
use crate::language::text::{Location, Source, Span};
use crate::language::wording::abridged;
use crate::model::resolve::Setting;
use crate::play::notation::Mistake;
pub(crate) use fields::is_saved_game;
use fields::{FORMAT, Fields, HEADING};

/// Starts the game of a rule file, or takes up a saved game.
pub(crate) fn open(source: &Arc<Source>, settings: &[Setting]) -> Result<(Session, Seating), Vec<Diagnostic>> {
    if is_saved_game(source) {
        return load(source, settings);
    }
    let session = Session::new(Game::compile(source, settings)?).map_err(|error| vec![*error])?;
    Ok((session, Seating::default()))
}

/// Writes the whole file or nothing, and over no file but an older saved game.
pub(crate) fn save(session: &Session, seating: &Seating, path: &Path) -> Result<(), Box<Diagnostic>> {
    let holds_text = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if holds_text && !source::open_file(path).is_ok_and(|old| is_saved_game(&old)) {
        let message = format!("`{}` is not a saved game, so it was left as it is", path.display());
        return Err(Diagnostic::new(Code::File, message).help("save under another name").into());
    }
    source::write_text(path, &text(session, seating, path))
}

fn text(session: &Session, seating: &Seating, path: &Path) -> String {
    let rules = session.rules();
    let mut lines = vec![format!("{HEADING}, format {FORMAT}")];
    let (game, full_path) = rule_file::references(session.game().source(), path);
    let computer = (0..rules.seats).filter(|player| seating.is_computer[*player]);
    let computer: Vec<&str> = computer.map(|player| rules.players[player].name.as_str()).collect();
    let optional = [("path", full_path), ("options", written_options(rules)), ("names", seating.names.join(", "))];
    lines.push(format!("game: {game}"));
    lines.extend(optional.iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| format!("{key}: {value}")));
    lines.push(format!("computer: {}", computer.join(", ")).trim_end().to_owned());
    lines.push("moves:".to_owned());
    lines.extend(session.numbered_moves());
    lines.join("\n") + "\n"
}

/// Plays through a saved game. `settings` override its own.
pub(crate) fn load(saved: &Arc<Source>, settings: &[Setting]) -> Result<(Session, Seating), Vec<Diagnostic>> {
    let fields = Fields::read(saved).map_err(|error| vec![*error])?;
    let placed = |mut error: Box<Diagnostic>, location: &Location| {
        error.location.get_or_insert_with(|| location.clone());
        vec![*error]
    };
    let rule_file = rule_file::find(saved, fields.game.text(), fields.path.as_ref().map(Location::text));
    let rule_file = rule_file.map_err(|error| placed(error, &fields.game))?;
    let settings = overridden(&fields.options.as_ref().map_or(Ok(Vec::new()), read_options)?, settings);
    let mut session = Session::new(Game::compile(&rule_file, &settings)?).map_err(|error| vec![*error])?;
    session.play_text(&fields.move_text()).map_err(|mistake| vec![misfit(&session, mistake, &fields.moves)])?;

    // Who plays is a convenience: a game whose players were renamed since still loads.
    let (mut seating, rules) = (Seating::default(), session.rules());
    if let Some(Ok(computer)) = fields.computer.as_ref().map(|list| seating.find(list.text(), rules)) {
        seating.is_computer = std::array::from_fn(|player| computer.contains(&player));
    }
    seating.names = fields.names.as_ref().map(|list| Seating::split_names(list.text())).unwrap_or_default();
    seating.names.truncate(rules.seats);
    Ok((session, seating))
}

fn read_options(options: &Location) -> Result<Vec<Setting>, Vec<Diagnostic>> {
    let read = |word: &String| match read_setting(word) {
        Ok(setting) => Ok(Setting { location: Some(options.clone()), ..setting }),
        Err(help) => {
            let message = format!("`{}` does not set an option", abridged(word));
            Err(vec![Diagnostic::new(Code::BadOption, message).at(options.clone()).help(help)])
        }
    };
    setting_words(options.text()).iter().map(read).collect()
}

/// The error for the first move that does not fit the rules.
fn misfit(session: &Session, mistake: Mistake, moves: &Location) -> Diagnostic {
    let (mut error, start) = (*mistake.diagnostic, moves.span.start);
    let location =
        Location::new(&moves.source, Span { start: start + mistake.span.start, end: start + mistake.span.end });
    if error.code != Code::IllegalMove {
        return error.also(location, "on this move");
    }
    error.message = format!("move {} does not fit the rules: {}", session.moves().len() + 1, error.message);
    error.at(location)
}
