//! Saved games. `docs/playing.md` describes the format, which every later release must still read.

mod fields;
#[cfg(feature = "system")]
mod rule_file;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::{Seating, Session, overridden, read_setting, setting_words, written_options};
use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::{Location, Source};
use crate::language::wording::abridged;
use crate::model::resolve::Setting;
use crate::model::typed::{Literal, Rules};
use crate::play::notation::Mistake;
use crate::search::player::Level;
pub(crate) use fields::is_saved_game;
use fields::{Fields, HEADING};
#[cfg(feature = "system")]
pub(crate) use rule_file::{load, open, save};

/// `game` and `full_path` are the fields that lead to the rule file. An empty `full_path` is left out.
pub(crate) fn text(session: &Session, seating: &Seating, (game, full_path): (String, String)) -> String {
    let (rules, mut seating) = (session.true_rules(), seating.clone());
    seating.set_swapped(false);
    let player = |player: usize| rules.players[player].name.clone();
    let names: Vec<&str> =
        (0..seating.names.len().min(rules.seats)).map(|player| seating.name(player, rules)).collect();
    let computer: Vec<String> = (0..rules.seats).filter(|player| seating.is_computer[*player]).map(player).collect();
    let given = |value: String| Some(value).filter(|value| !value.is_empty());
    let yes_or_no = |yes: bool| if yes { "yes" } else { "no" }.to_owned();
    let first = [
        ("game", Some(game)),
        ("path", given(full_path)),
        ("options", given(written_options(rules))),
        ("names", given(names.join(", "))),
        ("computer", Some(computer.join(", "))),
    ];
    let second = [
        ("level", written_levels(&seating, rules)),
        ("position", session.opening().map(|draft| draft.written(rules))),
        ("pie", session.pie_rule_asked().filter(|asked| *asked != rules.may_swap).map(yes_or_no)),
        ("swapped", session.swapped_after().map(|_| yes_or_no(true))),
        ("resigned", seating.resigned.map(player)),
    ];
    let format = if second.iter().all(|(_, value)| value.is_none()) { 1 } else { 2 };
    let line = |(key, value): (&str, Option<String>)| Some(format!("{key}: {}", value?).trim_end().to_owned());
    let mut lines = vec![format!("{HEADING}, format {format}")];
    lines.extend(first.into_iter().chain(second).filter_map(line));
    lines.push("moves:".to_owned());
    lines.extend(session.numbered_moves(rules));
    lines.join("\n") + "\n"
}

/// `None` if every seat has the usual level.
fn written_levels(seating: &Seating, rules: &Rules) -> Option<String> {
    let levels: Vec<Level> = seating.levels[..rules.seats].iter().map(|level| level.unwrap_or_default()).collect();
    if levels.iter().all(|level| *level == levels[0]) {
        return (levels[0] != Level::default()).then(|| levels[0].name().to_owned());
    }
    let each = rules.players.iter().zip(levels).map(|(player, level)| format!("{}={}", player.name, level.name()));
    Some(each.collect::<Vec<_>>().join(" "))
}

/// Plays through a saved game. `settings` override its own. `find` is given its `game` and `path` fields.
pub(crate) fn load_with(
    saved: &Arc<Source>,
    settings: &[Setting],
    find: impl FnOnce(&str, Option<&str>) -> Result<Arc<Source>, Box<Diagnostic>>,
) -> Result<(Session, Seating), Vec<Diagnostic>> {
    let fields = Fields::read(saved).map_err(|error| vec![*error])?;
    let placed = |mut error: Box<Diagnostic>, location: &Location| {
        error.location.get_or_insert_with(|| location.clone());
        vec![*error]
    };
    let rule_file = find(fields.game.text(), fields.path.as_ref().map(Location::text));
    let rule_file = rule_file.map_err(|error| placed(error, &fields.game))?;
    let settings = overridden(&fields.options.as_ref().map_or(Ok(Vec::new()), read_options)?, settings);
    let game = Game::compile(&rule_file, &settings)?;
    let mut session = match &fields.position {
        Some(position) => Session::at(&game, position.text()).map_err(|error| placed(error, position))?,
        None => Session::new(game).map_err(|error| vec![*error])?,
    };
    session.play_text(&fields.move_text()).map_err(|mistake| vec![misfit(&session, mistake, &fields.moves)])?;
    session.ask_for_pie_rule(fields.pie.as_ref().map(read_yes_or_no).transpose()?);
    if fields.swapped.as_ref().map_or(Ok(false), read_yes_or_no)? && session.rules().seats == 2 {
        session.swap();
    }

    // Who plays is a convenience: a game whose players were renamed since still loads.
    let (mut seating, rules) = (Seating::default(), session.rules());
    if let Some(Ok(computer)) = fields.computer.as_ref().map(|list| seating.find(list.text(), rules)) {
        seating.is_computer = std::array::from_fn(|player| computer.contains(&player));
    }
    if let Some(levels) = &fields.level {
        let known = setting_words(levels.text()).into_iter().filter(|word| {
            word.split_once('=').is_none_or(|(player, _)| Seating::default().find(player, rules).is_ok())
        });
        let unreadable = |error: Box<Diagnostic>| vec![Diagnostic { code: Code::Syntax, ..*error }.at(levels.clone())];
        seating.set_levels(&known.collect::<Vec<_>>().join(" "), rules).map_err(unreadable)?;
    }
    let resigned = fields.resigned.as_ref().and_then(|player| seating.find(player.text(), rules).ok());
    seating.resigned = resigned.and_then(|players| players.first().copied()).filter(|_| session.outcome().is_none());
    seating.names = fields.names.as_ref().map(|list| Seating::split_names(list.text())).unwrap_or_default();
    seating.names.truncate(rules.seats);
    seating.follow(&session);
    Ok((session, seating))
}

fn read_yes_or_no(value: &Location) -> Result<bool, Vec<Diagnostic>> {
    match read_setting(&format!("field={}", value.text())) {
        Ok(Setting { value: Literal::Truth(yes), .. }) => Ok(yes),
        _ => Err(vec![Diagnostic::new(Code::Syntax, "this must be `yes` or `no`").at(value.clone())]),
    }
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
    let mut error = mistake.placed_in(moves);
    if error.code == Code::IllegalMove {
        error.message = format!("move {} does not fit the rules: {}", session.moves().len() + 1, error.message);
    }
    error
}
