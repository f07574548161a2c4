//! Why the computer would play as it would.

use super::Narrator;
use crate::language::wording::in_a_list;
use crate::model::position::Move;
use crate::play::notation;
use crate::play::render::report::safe;
use crate::play::session::Advice;
use crate::search::player::{Decision, Prospect, Threats};

impl Narrator<'_> {
    pub(crate) fn hint(&self, advice: &Advice) -> String {
        match advice {
            Advice::Swap => "Try `swap`: the other side looks the better one to have.".to_owned(),
            Advice::Play(_) if self.session.is_chance() => "Keep your side, and let chance move.".to_owned(),
            Advice::Play(decision) => {
                format!("Try {}{}", self.written(decision.chosen), safe(&reasons(self, decision)))
            }
        }
    }

    /// The first few of some winning moves.
    pub(crate) fn threats(&self, winning: &[Move]) -> String {
        const MOST_NAMED: usize = 4;
        let written = notation::in_order(self.session.rules(), winning);
        safe(&in_a_list(&written[..written.len().min(MOST_NAMED)])).into_owned()
    }
}

fn reasons(narrator: &Narrator, decision: &Decision) -> String {
    let within =
        |moves: Option<u32>| moves.map(|moves| format!(" within {}", narrator.distance(moves))).unwrap_or_default();
    if narrator.session.may_be_swapped() {
        return ": it is the most even opening, so a swap gains the least.".to_owned();
    } else if decision.prospect == Prospect::Win(Some(1)) {
        return ": it wins at once.".to_owned();
    }
    let outlook = match decision.prospect {
        Prospect::Win(moves) => format!("It wins{}", within(moves)),
        Prospect::Draw => "It keeps the draw".to_owned(),
        Prospect::Loss(Some(1)) => "It loses at once, though".to_owned(),
        Prospect::Loss(moves) => format!("Against best play it still loses{}", within(moves)),
        Prospect::Odds { win, .. } => format!("With best play it wins {:.1}% of the time", 100.0 * win),
        Prospect::Estimate(_) => format!("It should score {}, which is only an estimate", decision.prospect),
    };
    match &tactics(narrator, decision.chosen)[..] {
        [] => format!(". {outlook}."),
        tactics => format!(": it {}. {outlook}.", tactics.join(", and it ")),
    }
}

/// The wins that a move stops, and those that it threatens.
fn tactics(narrator: &Narrator, chosen: Move) -> Vec<String> {
    let (session, rules) = (narrator.session, narrator.session.rules());
    let (mut threats, mut after) = (Threats::new(session.game()), session.clone());
    let me = session.status().to_move();
    if after.play(chosen).is_err() || after.to_move().is_none_or(|next| next == me) {
        return Vec::new();
    }
    let mut tactics = Vec::new();
    for other in session.status().players_after(me, rules.seats).filter(|other| *other != me) {
        let (mut stopped, left) = (threats.of(other, session.position()), threats.of(other, after.position()));
        stopped
            .retain(|threat| left.iter().all(|still| still.choice().cells(rules).1 != threat.choice().cells(rules).1));
        let name = narrator.seating.name(other, rules);
        tactics.extend(
            (!stopped.is_empty()).then(|| format!("blocks {}, where {name} would win", narrator.threats(&stopped))),
        );
    }
    match &threats.after(session.position(), chosen)[..] {
        [] => {}
        [threat] => tactics.push(format!("threatens to win with {}", narrator.threats(&[*threat]))),
        several => tactics.push(format!("makes a double threat: {}", narrator.threats(several))),
    }
    tactics
}
