//! Goes over a game and names the move that threw it away.

use std::sync::atomic::Ordering;
use std::time::Duration;

use web_time::Instant;

use super::Narrator;
use super::values::in_words;
use crate::language::diagnostic::Diagnostic;
use crate::language::wording::counted;
use crate::model::position::Move;
use crate::model::typed::{PlayerId, Priority};
use crate::play::session::Session;
use crate::search::player::{Decision, Player, Prospect, Request};
use crate::search::{Budget, Faulted};

/// The fall in an estimate that makes a move a mistake, and the fall in exact odds.
const SLIP_BY_ESTIMATE: f64 = 0.2;
const SLIP_BY_ODDS: f64 = 0.005;
/// In less time than this for each move, it is better to judge fewer.
const LEAST_TIME: Duration = Duration::from_millis(2);

/// A move at which a player had a choice.
pub(crate) struct Judged {
    /// An index into the moves of the game.
    pub(crate) at: usize,
    pub(crate) player: PlayerId,
    pub(crate) played: Prospect,
    pub(crate) best: Move,
    /// What `best` would have led to.
    pub(crate) missed: Prospect,
    /// Whether no move could have done better than `best`.
    is_settled: bool,
}

impl Judged {
    pub(crate) fn is_mistake(&self) -> bool {
        let fall = self.missed.score() - self.played.score();
        match (self.missed, self.played) {
            (Prospect::Odds { win: best, .. }, Prospect::Odds { win, .. }) => best - win >= SLIP_BY_ODDS,
            _ if self.is_proven() => fall > 0.0,
            _ => fall >= SLIP_BY_ESTIMATE,
        }
    }

    /// Whether every move is proven to lose, and not only the one that looked best.
    fn was_lost(&self) -> bool {
        self.is_settled && matches!(self.missed, Prospect::Loss(_))
    }

    fn is_proven(&self) -> bool {
        self.played.is_proven() && self.missed.is_proven()
    }
}

pub(crate) struct Review {
    /// The latest of the choices, in order.
    pub(crate) judged: Vec<Judged>,
    /// How many choices the game had. There may not have been time for all.
    pub(crate) choices: usize,
}

impl Review {
    /// The budget and the effort cover the whole game.
    pub(crate) fn of(session: &Session, budget: &Budget, request: Request) -> Result<Self, Box<Diagnostic>> {
        // Under the pie rule the opening is not meant to be the strongest.
        let first = if session.has_pie_rule() { session.opening_length() } else { 0 };
        let is_choice = |at: &usize| session.turns()[*at].choices > 1 && !session.turns()[*at].by_chance;
        let choices: Vec<usize> = (first..session.moves().len()).filter(is_choice).collect();
        let judged = judge(session, &choices, budget, request).map_err(|faulted| faulted.diagnostic(session.game()))?;
        Ok(Self { judged, choices: choices.len() })
    }

    /// A mistake that the opponent let go unpunished did not decide the game, so it is the last that counts.
    pub(crate) fn decisive(&self, winner: Option<PlayerId>) -> Option<&Judged> {
        self.judged.iter().rfind(|judged| judged.is_mistake() && Some(judged.player) != winner)
    }

    /// A line for each mistake, numbered as in the list of moves.
    pub(crate) fn mistakes(&self, narrator: &Narrator) -> Vec<String> {
        let (session, numbers) = (narrator.session, narrator.session.move_numbers());
        let line = |Judged { at, player, played, best, missed, .. }: &Judged| {
            let (name, made, best) =
                (narrator.player(*player), narrator.written(session.moves()[*at]), narrator.written(*best));
            let (played, missed) = (in_words(session, *played), in_words(session, *missed));
            format!("{:>4}. {name} played {made} ({played}); better was {best} ({missed}).", numbers[*at])
        };
        self.judged.iter().filter(|judged| judged.is_mistake()).map(line).collect()
    }

    pub(crate) fn verdict(&self, narrator: &Narrator) -> String {
        let (session, winner) = (narrator.session, narrator.winner());
        let mut others = self.judged.iter().filter(|judged| Some(judged.player) != winner).peekable();
        let looked_at =
            format!("only the last {} of {} were judged", self.judged.len(), counted(self.choices, "choice"));
        let is_whole = self.judged.len() == self.choices;
        match (self.decisive(winner), winner) {
            (Some(mistake), _) => {
                let (name, made) = (narrator.player(mistake.player), narrator.written(session.moves()[mistake.at]));
                let what = match mistake.missed {
                    Prospect::Win(_) => "the win",
                    Prospect::Draw => "the draw",
                    _ => "the game",
                };
                let doubt = if mistake.is_proven() { "" } else { ", as far as the search can tell" };
                let rest = if is_whole { String::new() } else { format!(" In the time, {looked_at}.") };
                format!("Move {}, {name}'s {made}, threw {what} away{doubt}.{rest}", session.move_numbers()[mistake.at])
            }
            _ if !is_whole => format!("No mistake was found, but in the time {looked_at}."),
            _ if self.judged.is_empty() => "No move threw the game away: nobody had a choice.".to_owned(),
            (_, Some(winner))
                if session.rules().seats == 2 && others.peek().is_some() && others.clone().all(Judged::was_lost) =>
            {
                format!("No move threw the game away: {} had a forced win all along.", narrator.player(winner))
            }
            _ if others.all(|judged| judged.is_proven() && judged.is_settled) => {
                "No move threw the game away.".to_owned()
            }
            _ => "No one move threw the game away, as far as the search can tell.".to_owned(),
        }
    }
}

/// As many of the choices as there is time for, in order. It works backwards, since what is known of a position tells
/// what the move that led to it was worth.
fn judge(session: &Session, choices: &[usize], budget: &Budget, request: Request) -> Result<Vec<Judged>, Faulted> {
    let (rules, moves, turns) = (session.rules(), session.moves(), session.turns());
    // Only between two players without chance is one's loss the other's gain.
    let is_zero_sum = rules.seats == 2 && rules.moves.iter().all(|rule| rule.priority != Priority::Chance);
    let effort = request.effort.map(|effort| effort / choices.len().max(1) as u64);
    let request = Request { effort, every_move: !is_zero_sum, ..request };
    let (mut player, mut judged) = (Player::new(session.game()), Vec::<Judged>::new());
    for (earlier, &at) in choices.iter().enumerate().rev() {
        let time = budget.time_left().map(|left| (left / (earlier as u32 + 1)).max(LEAST_TIME).min(left));
        if time.is_some_and(|time| time.is_zero()) {
            break;
        }
        let share = Budget { deadline: time.map(|time| Instant::now() + time), ..budget.clone() };
        let decision = player.choose(&moves[..at], &share, &request)?;
        let Some(decision) = decision.filter(|_| !budget.stop.load(Ordering::Relaxed)) else { break };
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
    Ok(judged)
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
