//! What every legal move is worth.

use unicode_width::UnicodeWidthStr;

use super::view::View;
use crate::front::terminal;
use crate::language::diagnostic::Diagnostic;
use crate::language::wording::grouped;
use crate::model::position::Move;
use crate::play::notation;
use crate::play::render::board::Marks;
use crate::play::render::report::safe;
use crate::play::session::Session;
use crate::play::telling::values::{in_words, labels};
use crate::search::Budget;
use crate::search::player::{self, Prospect, Request, Threats};

/// Double threats are looked for among the best moves only, as far as this many replies in all.
const MOST_REPLIES: usize = 400_000;
const MOST_DOUBLE_THREATS: usize = 6;
/// Of more legal moves than this, only the best few are shown.
const MOST_IN_FULL: usize = 30;
const BEST_FEW: usize = 8;

/// The text to show. The budget covers the whole command.
pub(super) fn analysis(view: &View, budget: &Budget, request: Request) -> Result<String, Box<Diagnostic>> {
    let (session, request) = (view.session, Request { every_move: true, ..request });
    let decision =
        player::choose(session.root(), budget, &request).map_err(|fault| fault.diagnostic(session.game()))?;
    let Some(mut moves) = decision.map(|decision| decision.moves) else {
        return Ok("The game is over. `review` goes over it, and `undo` goes back.\n".to_owned());
    };
    moves.sort_by(|a, b| b.1.score().total_cmp(&a.1.score()));
    let shown = if moves.len() > MOST_IN_FULL { &moves[..BEST_FEW] } else { &moves };
    let marks = Marks { labels: labels(session, shown), ..view.marks() };
    let mut text = String::new();
    if !marks.labels.is_empty() {
        text = view.board(marks) + "\n\n";
    }
    let name = view.player(session.status().to_move());
    let which = if shown.len() < moves.len() {
        format!("the best {BEST_FEW} of {} moves give", grouped(moves.len()))
    } else {
        "each move gives".to_owned()
    };
    let lead = if session.is_chance() { "Chance is to move. " } else { "" };
    text += &format!("{lead}What {which} {name}:\n{}", table(session, shown, terminal::screen().width));
    if shown.iter().any(|(_, prospect)| matches!(prospect, Prospect::Win(Some(_)) | Prospect::Loss(Some(_)))) {
        text += &match session.own_turns(1) {
            Some(_) => format!("The turns counted are {name}'s own, this one included.\n"),
            None => "The moves counted are everyone's, and each part of a turn is one.\n".to_owned(),
        };
    }
    if shown.iter().any(|(_, prospect)| !prospect.is_proven()) {
        text += "`about` and `~` mark estimates, from 0% for a loss to 100% for a win.\n";
    }
    if session.may_be_swapped() {
        text += "That leaves the pie rule aside: a strong opening can be taken over by a swap.\n";
    }
    Ok(text + &threats(session, view, &moves))
}

/// A row for each prospect, the best first, with the moves that have it.
fn table(session: &Session, moves: &[(Move, Prospect)], width: usize) -> String {
    let mut rows: Vec<(String, Vec<Move>)> = Vec::new();
    for &(made, prospect) in moves {
        let heading = in_words(session, prospect);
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
    let (mut threats, mut text) = (Threats::new(session.game()), String::new());
    for other in session.status().players_after(me, rules.seats).filter(|other| *other != me) {
        let (name, winning) = (view.player(other), threats.of(other, position));
        match winning.len() {
            0 => {}
            1 => text += &format!("{name} threatens to win with {}.\n", view.threats(&winning)),
            _ => text += &format!("{name} has a double threat: {}.\n", view.threats(&winning)),
        }
    }
    if session.is_chance() || moves[0].1 == Prospect::Win(Some(1)) {
        return text;
    }
    let playable = moves.iter().filter(|(_, prospect)| !matches!(prospect, Prospect::Loss(_)));
    let made = playable.take(MOST_REPLIES / moves.len()).map(|(made, _)| (*made, threats.after(position, *made)));
    for (made, winning) in made.filter(|(_, winning)| winning.len() > 1).take(MOST_DOUBLE_THREATS) {
        text += &format!("{} makes a double threat: {}.\n", view.written(made), view.threats(&winning));
    }
    text
}
