//! What every legal move is worth.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::view::View;
use crate::front::terminal;
use crate::language::diagnostic::Diagnostic;
use crate::language::wording::in_a_list;
use crate::model::position::{Choice, Move};
use crate::play::notation;
use crate::play::render::board::{Label, Marks, Tone};
use crate::play::render::report::safe;
use crate::play::session::Session;
use crate::search::Budget;
use crate::search::player::{self, Prospect, Request, Threats};

/// Double threats are looked for among the best moves only, as far as this many replies in all.
const MOST_REPLIES: usize = 400_000;
const MOST_DOUBLE_THREATS: usize = 6;

/// The text to show. The budget covers the whole command.
pub(super) fn analysis(session: &Session, view: &View, budget: &Budget, seed: u64) -> Result<String, Box<Diagnostic>> {
    let request = Request { seed, every_move: true, ..Request::default() };
    let decision =
        player::choose(session.root(), budget, &request).map_err(|fault| fault.diagnostic(session.game()))?;
    let Some(moves) = decision.map(|decision| decision.moves) else {
        return Ok("The game is over. `review` goes over it, and `undo` goes back.\n".to_owned());
    };
    let marks = Marks { labels: labels(&moves), ..session.marks() };
    let mut text = String::new();
    if !marks.labels.is_empty() {
        text = view.board(marks) + "\n\n";
    }
    let name = view.player(session.status().to_move());
    text += &match session.is_chance() {
        true => format!("Chance is to move. What each of its picks gives {name}:\n"),
        false => format!("What each move gives {name}:\n"),
    };
    text += &table(session, &moves, terminal::screen().width);
    if moves.iter().any(|(_, prospect)| !prospect.is_proven()) {
        text += "`about` and `~` mark estimates of the score, from 0% for a loss to 100% for a win.\n";
    }
    Ok(text + &threats(session, view, &moves))
}

/// A label for each cell that a move goes to. Where pieces move, only if no other can go there.
fn labels(moves: &[(Move, Prospect)]) -> Vec<Label> {
    let mut by_cell = BTreeMap::new();
    for (made, prospect) in moves {
        let Some(cell) = made.choice().to() else { continue };
        let label = label(*prospect);
        // The best is first, and speaks for the other kinds of piece that can be put there.
        let known = by_cell.entry(cell).or_insert(Some(label.clone()));
        if matches!(made.choice(), Choice::Move { .. }) && *known != Some(label) {
            *known = None;
        }
    }
    by_cell.into_iter().filter_map(|(cell, label)| label.map(|(text, tone)| Label { cell, text, tone })).collect()
}

fn label(prospect: Prospect) -> (String, Tone) {
    let distance = |moves: Option<u32>| moves.map_or_else(String::new, |moves| moves.to_string());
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

/// A row for each prospect, the best first, with the moves that have it.
fn table(session: &Session, moves: &[(Move, Prospect)], width: usize) -> String {
    let mut sorted = moves.to_vec();
    sorted.sort_by(|a, b| b.1.score().total_cmp(&a.1.score()));
    let mut rows: Vec<(String, Vec<Move>)> = Vec::new();
    for (made, prospect) in sorted {
        let heading = prospect.to_string();
        match rows.iter_mut().find(|(known, _)| *known == heading) {
            Some((_, moves)) => moves.push(made),
            None => rows.push((heading, vec![made])),
        }
    }
    let indent = rows.iter().map(|(heading, _)| heading.len()).max().unwrap_or(0) + 3;
    let mut text = String::new();
    for (heading, moves) in rows {
        let mut line = format!("{:indent$}", format!("  {heading}"));
        for written in notation::in_order(session.rules(), &moves) {
            let written = safe(&written);
            if line.width() > indent && line.width() + 1 + written.width() > width {
                text += &(std::mem::replace(&mut line, " ".repeat(indent)) + "\n");
            }
            line += &format!(" {written}");
        }
        text += &(line + "\n");
    }
    text
}

/// What the others threaten now, and the moves that threaten to win in two places.
fn threats(session: &Session, view: &View, moves: &[(Move, Prospect)]) -> String {
    let (rules, position, me) = (session.rules(), session.position(), session.status().to_move());
    let written = |moves: &[Move]| safe(&in_a_list(&notation::in_order(rules, moves))).into_owned();
    let (mut threats, mut text) = (Threats::new(session.game()), String::new());
    for other in session.status().players_after(me, rules.seats).filter(|other| *other != me) {
        let (name, winning) = (view.player(other), threats.of(other, position));
        match winning.len() {
            0 => {}
            1 => text += &format!("{name} threatens to win with {}.\n", written(&winning)),
            _ => text += &format!("{name} has a double threat: {}.\n", written(&winning[..winning.len().min(4)])),
        }
    }
    if session.is_chance() || moves[0].1 == Prospect::Win(Some(1)) {
        return text;
    }
    let playable = moves.iter().filter(|(_, prospect)| !matches!(prospect, Prospect::Loss(_)));
    let made = playable.take(MOST_REPLIES / moves.len()).map(|(made, _)| (*made, threats.after(position, *made)));
    for (made, winning) in made.filter(|(_, winning)| winning.len() > 1).take(MOST_DOUBLE_THREATS) {
        text +=
            &format!("{} makes a double threat: {}.\n", written(&[made]), written(&winning[..winning.len().min(4)]));
    }
    text
}
