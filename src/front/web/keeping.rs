//! Saved games, records and positions, as texts. None of this touches a file.

use serde_json::{Value as Json, json};

use super::desk::Desk;
use super::messages::{Answer, Host, Refusal};
use super::sitting::Sitting;
use super::{RuleFile, Table};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source;
use crate::language::text::Source;
use crate::language::wording::abridged;
use crate::play::record;
use crate::play::session::{Session, saved};

pub(super) fn amended(session: &Session, change: &str) -> Answer {
    let mut draft = session.draft();
    draft.amend(session.rules(), change)?;
    Ok(draft.written(session.rules()).into())
}

pub(super) fn save(sitting: &Sitting, rules: &RuleFile) -> Json {
    let is_shipped = source::shipped(&rules.name).is_some_and(|shipped| shipped.text == rules.text);
    let name = rules.name.replace(char::is_control, " ");
    let game = if is_shipped { name } else { format!("{name}.tat") };
    let saved = saved::text(&sitting.session, &sitting.seating, (game, String::new()));
    json!({ "saved": saved, "record": record_of(sitting) })
}

fn record_of(sitting: &Sitting) -> String {
    let (session, rules) = (&sitting.session, sitting.session.rules());
    let mut lines = session.numbered_moves(rules);
    if let Some((first, after)) = lines.first_mut().zip(session.swapped_after()) {
        let opening: usize = session.moves()[..after].iter().map(|made| 1 + sitting.step_of(*made).len()).sum();
        first.insert_str("1.".len() + opening, " swap");
    }
    let position = session.opening().map(|draft| format!("[Position \"{}\"]", draft.written(rules)));
    position.into_iter().chain(lines).map(|line| line + "\n").collect()
}

/// A saved game, of this table's rules or of a shipped game; or a record of this table's game.
pub(super) fn load(table: Table, text: &str, desk: &mut Desk, host: &Host) -> Result<Table, Refusal> {
    let given = Source::new("the text", None, text);
    source::check_size(&given)?;
    if saved::is_saved_game(&given) {
        let (session, seating) = saved::load_with(&given, &[], |game, _| {
            let name = RuleFile::of(&Source::new(game.trim_matches('"'), None, "")).name;
            let own = (name == table.rules.name).then(|| table.rules.source(host));
            let message = format!("this is a game of `{}`, whose rules are not open here", abridged(game));
            let missing = || Diagnostic::new(Code::File, message).help("open that rule file, and then the game").into();
            source::shipped(game).or(own).ok_or_else(missing)
        })?;
        return Ok(Table::of(&session, Some(&seating)));
    }
    if table.rules.text.is_empty() {
        return Err(Refusal("That is no saved game or rule file. For a record, first open its game.".to_owned()));
    }
    let mut session = desk.start(&Table { position: None, ..table.clone() }, host)?.session.clone();
    record::play(&mut session, &given.text).map_err(|mistake| mistake.diagnostic)?;
    Ok(Table { rules: table.rules, seats: table.seats, ..Table::of(&session, None) })
}
