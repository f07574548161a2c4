//! The commands that read and write files.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Complaint, Repl, Reply, Table};
use crate::analysis::check;
use crate::engine::game::Game;
use crate::front::terminal::{self, println};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source;
use crate::language::text::Source;
use crate::language::wording::abridged;
use crate::language::wording::counted;
use crate::model::resolve::Setting;
use crate::play::notation::{self, Reader};
use crate::play::render::report::safe;
use crate::play::session::{self, Session, saved};

/// A path as a shell would take it: without its quotes, and with `~` for the home folder.
pub(super) fn typed_path(text: &str) -> PathBuf {
    let text = text.trim_matches(['"', '\'', '“', '”']);
    match text.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => text.into(),
    }
}

pub(super) fn open(game: &str) -> Result<Arc<Source>, Box<Diagnostic>> {
    source::open(&typed_path(game).to_string_lossy())
}

/// Reads `size=4 exact=true`, or `--set size=4` from the command line's habit.
fn read_settings(text: &str) -> Result<Vec<Setting>, Complaint> {
    let words = session::setting_words(text).into_iter().filter(|word| word != "--set");
    let read = |word: String| {
        let refuse = |help| Complaint::new(format!("`{}` does not set an option", abridged(&word)), help);
        session::read_setting(&word).map_err(refuse)
    };
    words.map(read).collect()
}

pub(super) fn play(repl: &mut Repl, argument: &str) -> Reply {
    // A path may have spaces in it, so it runs up to the word before the first `=`.
    let before_equals = argument.split_once('=').filter(|_| !typed_path(argument).is_file());
    let game = before_equals.and_then(|(before, _)| before.trim_end().rsplit_once(char::is_whitespace));
    let game = game.map_or(argument, |(game, _)| game.trim_end().trim_end_matches("--set").trim_end());
    let settings = read_settings(&argument[game.len()..])?;
    let source = open(game)?;
    repl.last_tried = Some(argument.to_owned());
    let (session, seating) = session::open(&source, &settings)?;
    repl.sit_down(Table::new(session, seating, &settings))
}

pub(super) fn new(repl: &mut Repl, argument: &str) -> Reply {
    let table = repl.table_mut()?;
    let settings = session::overridden(&table.settings, &read_settings(argument)?);
    let game = table.session.game();
    let session = Session::new(if argument.is_empty() { game.clone() } else { game.with_settings(&settings)? })?;
    table.replace_game(session, settings);
    println(format!("{}\n{}", table.view().title(), table.view().who_plays()));
    repl.play_on()
}

pub(super) fn save(repl: &mut Repl, file: &str) -> Reply {
    let (table, path) = (repl.table()?, typed_path(file));
    saved::save(&table.session, &table.seating, &path)?;
    println(safe(&format!("Saved {} in {}.", moves(table.session.moves().len()), path.display())));
    Ok(())
}

pub(super) fn load(repl: &mut Repl, file: &str) -> Reply {
    let source = source::open_file(&typed_path(file))?;
    if !saved::is_saved_game(&source) && source.name.ends_with(".tat") {
        let name = abridged(&source.name);
        return Err(Complaint::new(format!("`{name}` is not a saved game"), format!("type `play {name}` to play it")));
    }
    let (session, seating) = saved::load(&source, &[])?;
    println(safe(&format!("Loaded {} from {}.", moves(session.moves().len()), source.name)));
    repl.sit_down(Table::new(session, seating, &[]))
}

fn moves(count: usize) -> String {
    counted(count, "move")
}

/// The rule file as it is now.
fn read_again(game: &Game) -> Result<Arc<Source>, Box<Diagnostic>> {
    game.source().path.as_deref().map_or_else(|| Ok(Arc::clone(game.source())), source::open_file)
}

pub(super) fn reload(repl: &mut Repl, _: &str) -> Reply {
    if let (None, Some(argument)) = (&repl.table, repl.last_tried.clone()) {
        return play(repl, &argument);
    }
    let table = repl.table_mut()?;
    let (mut session, settings) = match start_again(table) {
        Ok(started) => started,
        Err(complaint) => {
            complaint.print();
            println("The game goes on under the rules as they were.");
            return Ok(());
        }
    };
    for lost in table.settings.iter().filter(|old| settings.iter().all(|kept| kept.name != old.name)) {
        println(safe(&format!("The setting {}={} no longer fits, and is dropped.", lost.name, lost.value)));
    }
    let failure = replay(&table.session, &mut session).err();
    let (name, replayed, all) = (&session.game().source().name, session.moves().len(), table.session.moves().len());
    println(safe(&match (all, &failure) {
        (0, _) => format!("Reloaded {name}."),
        (_, None) => format!("Reloaded {name} and replayed {}.", moves(all)),
        (_, Some(_)) => {
            format!("Reloaded {name} and replayed {replayed} of {}. Move {} fails:", moves(all), replayed + 1)
        }
    }));
    failure.inspect(Complaint::print);
    table.replace_game(session, settings);
    repl.play_on()
}

/// A new game from the file as it is now, with those settings that it still takes.
fn start_again(table: &Table) -> Result<(Session, Vec<Setting>), Complaint> {
    let source = read_again(table.session.game())?;
    let mut settings = table.settings.clone();
    let game = match Game::compile(&source, &settings) {
        Err(errors) if errors.iter().any(|error| error.code == Code::BadOption) => {
            let plain = Game::compile(&source, &[])?;
            settings.retain(|setting| plain.with_settings(std::slice::from_ref(setting)).is_ok());
            plain.with_settings(&settings)?
        }
        compiled => compiled?,
    };
    Ok((Session::new(game)?, settings))
}

/// Makes the moves of one game in another, as far as they are legal there.
fn replay(old: &Session, new: &mut Session) -> Reply {
    for made in old.moves() {
        let written = notation::unmistakable(old.rules(), *made);
        if let Some(read) = Reader::of_whole_moves(&written).next(&new.situation()) {
            new.play(read.map_err(|mistake| Diagnostic { help: None, ..*mistake.diagnostic })?)?;
        }
    }
    Ok(())
}

pub(super) fn check(repl: &mut Repl, game: &str) -> Reply {
    let table = if game.is_empty() { Some(repl.table()?) } else { None };
    let source = table.map_or_else(|| open(game), |table| read_again(table.session.game()))?;
    let settings = table.map(|table| table.settings.clone()).unwrap_or_default();
    let options = check::Options { settings, stop: terminal::stop_flag(), ..Default::default() };
    let report = terminal::while_showing("Checking…", || check::check(&source, &options));
    let summary = format!("{}: {}", source.name, report.summary().join("\n  "));
    Complaint::from(report.diagnostics).print();
    println(terminal::wrapped(&safe(&summary)));
    if table.is_some_and(|table| source.text != table.session.game().source().text) {
        println("The file has changed since this game began: type `reload` to play by it.");
    }
    Ok(())
}
