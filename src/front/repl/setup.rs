//! The commands that print a position and change it.

use super::view::to_type;
use super::{Repl, Reply};
use crate::front::terminal::println;
use crate::play::notation::Draft;
use crate::play::render::report::safe;

pub(super) fn position(repl: &mut Repl, text: &str) -> Reply {
    let table = repl.table_mut()?;
    if text.is_empty() {
        // It is not wrapped, so that it can be copied whole.
        println(safe(&table.session.position_text()));
        return Ok(());
    }
    table.start_from(Draft::read(table.session.rules(), text)?)?;
    table.show()
}

pub(super) fn setup(repl: &mut Repl, change: &str) -> Reply {
    let table = repl.table_mut()?;
    let rules = table.session.rules();
    if change.is_empty() {
        let cell = rules.board.all.iter().next().map_or("", |cell| rules.board.name(cell));
        let first = &rules.kinds[0];
        let piece = if first.shared { &first.name } else { &rules.players[0].name };
        let examples = [
            (format!("setup {piece} {cell}"), "puts a piece there"),
            (format!("setup clear {cell}"), "takes it away"),
            ("setup clear".to_owned(), "empties the board"),
            (
                format!("setup turn {}", rules.players[1].name),
                "says who is to move; any other part of a position will do",
            ),
            ("undo".to_owned(), "takes a change back"),
        ];
        examples.iter().for_each(|(example, what)| println(format!("{} {what}.", to_type(example))));
        return Ok(());
    }
    let mut draft = table.session.draft();
    draft.amend(rules, change)?;
    table.start_from(draft)?;
    // A position that is half built may leave a player stuck, which is no fault of the rules.
    table.draw();
    Ok(())
}
