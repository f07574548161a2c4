//! What moves are worth, and what an expression comes to, in words and as labels for the board.

use std::collections::BTreeMap;

use crate::language::wording::counted;
use crate::model::position::{Choice, Move};
use crate::model::typed::{Rules, Value};
use crate::play::notation;
use crate::play::render::board::{Label, Tone};
use crate::play::session::Session;
use crate::search::player::Prospect;

/// How many members of a family are listed.
const MOST_MEMBERS_SHOWN: usize = 20;

/// As in `win in 2 turns`, `draw` or `about 54%`. Turns are the mover's own.
pub(crate) fn in_words(session: &Session, prospect: Prospect) -> String {
    let distance = |moves: u32| session.own_turns(moves).map_or(counted(moves, "move"), |turns| counted(turns, "turn"));
    match prospect {
        Prospect::Win(Some(moves)) => format!("win in {}", distance(moves)),
        Prospect::Loss(Some(moves)) if session.own_turns(moves).is_some() => format!("loss after {}", distance(moves)),
        Prospect::Loss(Some(moves)) => format!("loss in {}", distance(moves)),
        other => other.to_string(),
    }
}

/// A label for each cell that a move goes to. Where pieces move, only if no other can go there.
pub(crate) fn labels(session: &Session, moves: &[(Move, Prospect)]) -> Vec<Label> {
    let mut by_cell = BTreeMap::new();
    for (made, prospect) in moves {
        let named = if let Choice::Sow { from, .. } = made.choice() { Some(from) } else { made.choice().to() };
        let Some(cell) = named else { continue };
        let label = label(session, *prospect);
        // The best is first, and speaks for the other kinds of piece that can be put there.
        let known = by_cell.entry(cell).or_insert(Some(label.clone()));
        if notation::is_step(session.rules(), *made) && *known != Some(label) {
            *known = None;
        }
    }
    by_cell.into_iter().filter_map(|(cell, label)| label.map(|(text, tone)| Label { cell, text, tone })).collect()
}

pub(crate) fn label(session: &Session, prospect: Prospect) -> (String, Tone) {
    let distance = |moves: Option<u32>| {
        moves.map_or_else(String::new, |moves| session.own_turns(moves).unwrap_or(moves).to_string())
    };
    let text = match prospect {
        Prospect::Win(moves) => format!("W{}", distance(moves)),
        Prospect::Draw => "D".to_owned(),
        Prospect::Loss(moves) => format!("L{}", distance(moves)),
        Prospect::Odds { win, .. } => format!("{:.0}%", win * 100.0),
        Prospect::Estimate(score) => format!("~{:.0}", (score * 100.0).clamp(1.0, 99.0)),
    };
    let tone = match prospect.score() {
        0.6.. => Tone::Good,
        0.4.. => Tone::Even,
        _ => Tone::Bad,
    };
    (text, tone)
}

pub(crate) fn described(value: &Value, rules: &Rules) -> String {
    match value {
        Value::Cells(cells) => format!("{}: {}", counted(cells.len(), "cell"), value.written(rules)),
        Value::Family(family) => {
            let members = family.members();
            let shown = members.iter().take(MOST_MEMBERS_SHOWN).map(|cells| Value::Cells(*cells).written(rules));
            let more = if members.len() > MOST_MEMBERS_SHOWN { ", …" } else { "" };
            format!("{}: [{}{more}]", counted(members.len(), "set"), shown.collect::<Vec<_>>().join(", "))
        }
        Value::Directions(directions) => {
            format!("{}: {}", counted(directions.len(), "direction"), value.written(rules))
        }
        _ => value.written(rules),
    }
}
