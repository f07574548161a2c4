//! Goes over a game and names the move that threw it away.

use std::sync::atomic::Ordering;
use std::time::Instant;

use super::view::View;
use crate::language::diagnostic::Diagnostic;
use crate::model::position::{Move, Outcome};
use crate::model::typed::{PlayerId, Priority};
use crate::play::session::Session;
use crate::search::player::{Decision, Player, Prospect, Request};
use crate::search::{Budget, Faulted};

/// The fall in an estimate that makes a move a mistake, and the fall in exact odds.
const SLIP_BY_ESTIMATE: f64 = 0.2;
const SLIP_BY_ODDS: f64 = 0.005;

/// A move at which a player had a choice.
struct Judged {
    /// An index into the moves of the game.
    at: usize,
    player: PlayerId,
    played: Prospect,
    best: Move,
    /// What `best` would have led to.
    missed: Prospect,
    /// Whether no move could have done better than `best`.
    is_settled: bool,
}

impl Judged {
    fn is_mistake(&self) -> bool {
        let fall = self.missed.score() - self.played.score();
        match (self.missed, self.played) {
            (Prospect::Odds { win: best, .. }, Prospect::Odds { win, .. }) => best - win >= SLIP_BY_ODDS,
            _ if self.is_proven() => fall > 0.0,
            _ => fall >= SLIP_BY_ESTIMATE,
        }
    }

    fn is_proven(&self) -> bool {
        self.played.is_proven() && self.missed.is_proven()
    }
}

/// The text to show. The budget covers the whole command.
pub(super) fn verdicts(session: &Session, view: &View, budget: &Budget, seed: u64) -> Result<String, Box<Diagnostic>> {
    if session.moves().is_empty() {
        return Ok("No move has been made yet.\n".to_owned());
    }
    let Some(judged) = judge(session, budget, seed).map_err(|faulted| faulted.diagnostic(session.game()))? else {
        return Ok("Stopped.\n".to_owned());
    };
    let mistakes: Vec<_> = judged.iter().filter(|judged| judged.is_mistake()).collect();
    let mut text = String::new();
    for Judged { at, player, played, best, missed, .. } in &mistakes {
        let (number, name, made, best) =
            (at + 1, view.player(*player), view.written(session.moves()[*at]), view.written(*best));
        text += &format!("{number:>4}. {name} played {made} ({played}); better was {best} ({missed}).\n");
    }
    // A mistake that the opponent let go unpunished did not decide the game, so it is the last that counts.
    let winner = session.outcome().and_then(Outcome::winner);
    let verdict = match mistakes.iter().rfind(|mistake| Some(mistake.player) != winner) {
        Some(mistake) => {
            let (name, made) = (view.player(mistake.player), view.written(session.moves()[mistake.at]));
            let what = match mistake.missed {
                Prospect::Win(_) => "the win",
                Prospect::Draw => "the draw",
                _ => "the game",
            };
            let doubt = if mistake.is_proven() { "" } else { ", as far as the search can tell" };
            format!("Move {}, {name}'s {made}, threw {what} away{doubt}.", mistake.at + 1)
        }
        None => without_mistake(session, view, &judged),
    };
    Ok(text + &verdict)
}

fn without_mistake(session: &Session, view: &View, judged: &[Judged]) -> String {
    let winner = session.outcome().and_then(Outcome::winner);
    let mut others = judged.iter().filter(|judged| Some(judged.player) != winner);
    match winner {
        _ if judged.is_empty() => "No move threw the game away: nobody had a choice.".to_owned(),
        Some(winner) if others.clone().all(|judged| matches!(judged.missed, Prospect::Loss(_))) => {
            let name = view.player(winner);
            format!("No move threw the game away: {name} had a forced win all along.")
        }
        _ if others.all(Judged::is_proven) => "No move threw the game away.".to_owned(),
        _ => "No one move threw the game away, as far as the search can tell.".to_owned(),
    }
}

/// Every choice of the game, in order; `None` if it was stopped. It works backwards, since what is
/// known of a position tells what the move that led to it was worth.
fn judge(session: &Session, budget: &Budget, seed: u64) -> Result<Option<Vec<Judged>>, Faulted> {
    let (rules, moves, turns) = (session.rules(), session.moves(), session.turns());
    // Only between two players without chance is one's loss the other's gain.
    let is_zero_sum = rules.seats == 2 && rules.moves.iter().all(|rule| rule.priority != Priority::Chance);
    let request = Request { seed, every_move: !is_zero_sum, ..Request::default() };
    let is_choice = |at: &usize| turns[*at].choices > 1 && !turns[*at].by_chance;
    let choices: Vec<usize> = (0..moves.len()).filter(is_choice).collect();
    let (mut player, mut judged) = (Player::new(session.game()), Vec::<Judged>::new());
    for (earlier, &at) in choices.iter().enumerate().rev() {
        let now = Instant::now();
        let deadline = budget.deadline.map(|end| now + end.saturating_duration_since(now) / (earlier as u32 + 1));
        let share =
            Budget { deadline, nodes: budget.nodes.map(|nodes| nodes / choices.len() as u64), ..budget.clone() };
        let decision = player.choose(&moves[..at], &share, &request)?;
        let Some(decision) = decision.filter(|_| !budget.stop.load(Ordering::Relaxed)) else {
            return Ok(None);
        };
        let mover = turns[at].player;
        let hindsight = judged.last().filter(|_| is_zero_sum).map(|next| seen_from(next, at, mover));
        let played = prospect_of(&decision, moves[at]);
        let played = match (played, hindsight) {
            (Prospect::Estimate(_), Some(later))
            | (Prospect::Loss(None), Some(later @ Prospect::Loss(_)))
            | (Prospect::Win(None), Some(later @ Prospect::Win(_))) => later,
            _ => played,
        };
        let is_best = decision.chosen == moves[at] || played.score() > decision.prospect.score();
        let (best, missed) = if is_best { (moves[at], played) } else { (decision.chosen, decision.prospect) };
        judged.push(Judged { at, player: mover, played, best, missed, is_settled: decision.proven });
    }
    judged.reverse();
    Ok(Some(judged))
}

fn prospect_of(decision: &Decision, made: Move) -> Prospect {
    decision.moves.iter().find(|(legal, _)| *legal == made).map_or(decision.prospect, |(_, prospect)| *prospect)
}

/// What the next choice is worth to the player who made move `at`.
fn seen_from(next: &Judged, at: usize, player: PlayerId) -> Prospect {
    let later = |moves: Option<u32>| moves.map(|moves| moves + (next.at - at) as u32);
    match (next.missed, next.player == player) {
        (Prospect::Win(moves), true) => Prospect::Win(later(moves)),
        (Prospect::Win(moves), false) => Prospect::Loss(later(moves)),
        // That one move is certain to draw or lose does not show that none does better.
        (Prospect::Loss(moves), true) if next.is_settled => Prospect::Loss(later(moves)),
        (Prospect::Loss(moves), false) if next.is_settled => Prospect::Win(later(moves)),
        (Prospect::Draw, _) if next.is_settled => Prospect::Draw,
        (other, true) => Prospect::Estimate(other.score()),
        (other, false) => Prospect::Estimate(1.0 - other.score()),
    }
}
