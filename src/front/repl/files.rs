//! The commands that read and write files.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Complaint, Repl, Reply, Table, paste};
use crate::analysis::check;
use crate::engine::game::Game;
use crate::front::terminal::{self, println};
use crate::language::diagnostic::Diagnostic;
use crate::language::source;
use crate::language::text::Source;
use crate::language::wording::{QUOTES, abridged, counted};
use crate::model::resolve::Setting;
use crate::play::record;
use crate::play::render::report::safe;
use crate::play::session::{self, Reloaded, Session, saved};

/// A path as a shell would take it: without its quotes, and with `~` for the home folder.
pub(super) fn typed_path(text: &str) -> PathBuf {
    let text = text.trim_matches(|mark| mark == '\'' || QUOTES.contains(&mark));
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

/// The flags of the command line that `play` and `new` also take.
struct Flags {
    skip_i: bool,
    pie_rule: Option<bool>,
}

impl Flags {
    /// Also gives the rest of the text.
    fn take(argument: &str) -> (Self, String) {
        let has = |flag: &str| argument.split(' ').any(|word| word == flag);
        let flags =
            Self { skip_i: has("--skip-i"), pie_rule: (has("--swap") || has("--no-swap")).then(|| has("--swap")) };
        let rest = argument.split(' ').filter(|word| !["--skip-i", "--swap", "--no-swap"].contains(word));
        (flags, rest.collect::<Vec<_>>().join(" ").trim().to_owned())
    }

    fn apply(&self, session: &mut Session) -> Reply {
        if self.pie_rule == Some(true) && session.rules().seats != 2 {
            return Err(Complaint::plain("the pie rule is for two players"));
        }
        session.ask_for_pie_rule(self.pie_rule.or(session.pie_rule_asked()));
        Ok(if self.skip_i { session.skip_i() } else { Ok(()) }?)
    }
}

pub(super) fn play(repl: &mut Repl, typed: &str) -> Reply {
    let (flags, argument) = Flags::take(typed);
    // A path may have spaces in it, so it runs up to the word before the first `=`.
    let before_equals = argument.split_once('=').filter(|_| !typed_path(&argument).is_file());
    let game = before_equals.and_then(|(before, _)| before.trim_end().rsplit_once(char::is_whitespace));
    let game = game.map_or(&*argument, |(game, _)| game.trim_end().trim_end_matches("--set").trim_end());
    let settings = read_settings(&argument[game.len()..])?;
    if game.eq_ignore_ascii_case("again") && repl.table.is_some() && open(game).is_err() {
        return new(repl, "");
    }
    let source = open(game)?;
    repl.last_tried = Some(typed.to_owned());
    let (mut session, seating) = session::open(&source, &settings)?;
    flags.apply(&mut session)?;
    repl.sit_down(Table::new(session, seating, &settings))
}

pub(super) fn new(repl: &mut Repl, typed: &str) -> Reply {
    let (table, (flags, argument)) = (repl.table_mut()?, Flags::take(typed));
    let settings = session::overridden(&table.settings, &read_settings(&argument)?);
    let game = if argument.is_empty() { table.file_game()? } else { table.session.game().with_settings(&settings)? };
    let mut session = table.session.restarted(game)?;
    flags.apply(&mut session)?;
    table.exchange(session);
    (table.settings, table.earlier) = (settings, Vec::new());
    println(format!("{}\n{}", table.view().title(), table.view().who_plays()));
    repl.play_on()
}

pub(super) fn save(repl: &mut Repl, file: &str) -> Reply {
    let (table, path) = (repl.table()?, typed_path(file));
    let mut seating = table.seating.clone();
    seating.levels = seating.levels.map(|level| level.or(Some(repl.computer.level)));
    saved::save(&table.session, &seating, &path)?;
    println(safe(&format!("Saved {} in {}.", counted(table.session.moves().len(), "move"), path.display())));
    Ok(())
}

pub(super) fn load(repl: &mut Repl, file: &str) -> Reply {
    let source = source::open_file(&typed_path(file))?;
    let (name, is_saved) = (abridged(&source.name), saved::is_saved_game(&source));
    let not_saved = |help: String| Err(Complaint::new(format!("`{name}` is not a saved game"), help));
    if !is_saved && source.name.ends_with(".tat") {
        return not_saved(format!("type `play {name}` to play it"));
    } else if !is_saved && repl.table.is_none() {
        return not_saved("if it is a record of moves, first start its game with `play GAME`".to_owned());
    } else if !is_saved {
        return paste::replace_game(repl, |session| record::play_file(session, &source));
    }
    let (mut session, seating) = saved::load(&source, &[])?;
    if repl.table.as_ref().is_some_and(|table| table.session.skips_i()) {
        // A board that needs every letter keeps them.
        let _ = session.skip_i();
    }
    println(safe(&format!("Loaded {} from {}.", counted(session.moves().len(), "move"), source.name)));
    repl.sit_down(Table::new(session, seating, &[]))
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
    let reloaded = || Ok::<_, Complaint>(table.session.reloaded(&read_again(table.session.game())?, &table.settings)?);
    let Reloaded { session, settings, failure } = match reloaded() {
        Ok(reloaded) => reloaded,
        Err(complaint) => {
            complaint.print();
            println("The game goes on under the rules as they were.");
            return Ok(());
        }
    };
    for lost in table.settings.iter().filter(|old| settings.iter().all(|kept| kept.name != old.name)) {
        println(safe(&format!("The setting {}={} no longer fits, and is dropped.", lost.name, lost.value)));
    }
    let (name, replayed, all) = (&session.game().source().name, session.moves().len(), table.session.moves().len());
    println(safe(&match (all, &failure) {
        (0, _) => format!("Reloaded {name}."),
        (_, None) => format!("Reloaded {name} and replayed {}.", counted(all, "move")),
        (_, Some(_)) => {
            format!("Reloaded {name} and replayed {replayed} of {}. Move {} fails:", counted(all, "move"), replayed + 1)
        }
    }));
    failure.map(Complaint::from).inspect(Complaint::print);
    table.exchange(session);
    (table.settings, table.earlier) = (settings, Vec::new());
    repl.play_on()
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
