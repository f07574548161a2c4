//! How the games go: the choices in them, the lead, and two games to look at.

use foldhash::{HashMap, HashSet};

use crate::analysis::lab::{Played, Sides, Step};
use crate::language::wording::counted;
use crate::model::position::{Move, Outcome};
use crate::model::typed::Rules;
use crate::play::notation::unmistakable;

/// A way to end is odd if at most one game in so many has it.
const RARE: usize = 10;

/// Of the games between the strongest equals.
#[derive(Default)]
pub(crate) struct Course {
    /// The mean number of legal moves where a player is to move; 0 if only chance ever is.
    pub(crate) choices: Option<f64>,
    /// How often in a game the lead passes from one player to another. The winner has it last.
    pub(crate) lead_changes: Option<f64>,
    /// For each game that was won, how far through it the winner took the lead for good, from 0 to 1.
    pub(crate) decided: Vec<f64>,
    /// How many of the games differ from all the earlier ones.
    pub(crate) different: usize,
    pub(crate) typical: Option<Specimen>,
    /// It may be between weaker players.
    pub(crate) odd: Option<Specimen>,
}

pub(crate) struct Specimen {
    pub(crate) moves: Vec<Move>,
    pub(crate) outcome: Option<Outcome>,
    /// As in `X wins after 7 moves, the shortest of 200 games`.
    pub(crate) summary: String,
}

impl Specimen {
    fn of(played: &Played, sides: &Sides, remark: &str) -> Self {
        let result = match played.outcome {
            Some(Outcome::Win(winner)) => format!("{} wins", sides.players[winner]),
            Some(Outcome::Draw) => "a draw".to_owned(),
            Some(Outcome::Stuck) => "a player is stuck".to_owned(),
            None => "unfinished".to_owned(),
        };
        let summary = format!("{result} after {}{remark}", counted(played.moves.len(), "move"));
        Self { moves: played.moves.clone(), outcome: played.outcome, summary }
    }

    /// The moves as one line, which `--moves` and the prompt read back.
    pub(crate) fn written(&self, rules: &Rules) -> String {
        self.moves.iter().map(|made| unmistakable(rules, *made)).collect::<Vec<_>>().join(" ")
    }
}

impl Course {
    /// Each game comes with the rank of its players' strength, 0 being the strongest.
    pub(super) fn of(sides: &Sides, games: &[(usize, Played)]) -> Self {
        let strong: Vec<&Played> = games.iter().filter(|(rank, _)| *rank == 0).map(|(_, played)| played).collect();
        let Some(typical) = typical(&strong) else { return Self::default() };
        let choices = || strong.iter().flat_map(|played| &played.steps).map(|step| step.choices).filter(|it| *it > 0);
        let changes: usize = strong.iter().map(|played| lead_changes(played)).sum();
        let all: Vec<&Played> = games.iter().map(|(_, played)| played).collect();
        Self {
            choices: Some(choices().sum::<usize>() as f64 / choices().count().max(1) as f64),
            lead_changes: Some(changes as f64 / strong.len() as f64),
            decided: strong.iter().filter_map(|played| decided(played)).collect(),
            different: strong.iter().map(|played| &played.moves).collect::<HashSet<_>>().len(),
            typical: Some(Specimen::of(typical, sides, "")),
            odd: odd(&all, typical).map(|(played, remark)| Specimen::of(played, sides, &remark)),
        }
    }
}

fn lead_changes(played: &Played) -> usize {
    let mut leaders: Vec<_> = played.steps.iter().filter_map(|step| step.leader).chain(played.winner()).collect();
    leaders.dedup();
    leaders.len().saturating_sub(1)
}

fn decided(played: &Played) -> Option<f64> {
    let (winner, steps) = (played.winner()?, &played.steps);
    let is_behind = |step: &Step| step.leader.is_some_and(|leader| leader != winner);
    let since = steps.iter().rposition(is_behind).map_or(0, |last| last + 1);
    let ahead = (since..steps.len()).find(|at| steps[*at].leader == Some(winner)).unwrap_or(steps.len());
    Some(ahead as f64 / steps.len().max(1) as f64)
}

/// For each game, how many ended with the same result by the same rule.
fn company(games: &[&Played]) -> Vec<usize> {
    let mut counts = HashMap::default();
    games.iter().for_each(|played| *counts.entry((played.outcome, played.ending())).or_insert(0) += 1);
    games.iter().map(|played| counts[&(played.outcome, played.ending())]).collect()
}

/// Of the games that ended in the commonest way, the one of middling length.
fn typical<'a>(games: &[&'a Played]) -> Option<&'a Played> {
    let company = company(games);
    let most = company.iter().max()?;
    let mut common: Vec<&Played> =
        games.iter().zip(&company).filter(|(_, it)| *it == most).map(|(it, _)| *it).collect();
    common.sort_by_key(|played| played.moves.len());
    Some(common[common.len() / 2])
}

/// A game that ended in a rare way, or else the one whose length is least like the typical, or the most turbulent.
fn odd<'a>(games: &[&'a Played], typical: &Played) -> Option<(&'a Played, String)> {
    let of_all = counted(games.len(), "game");
    let (rarest, company) = games.iter().zip(company(games)).min_by_key(|(_, company)| *company)?;
    if company * RARE <= games.len() {
        return Some((rarest, format!(", in a way that ended only {company} of {of_all}")));
    }
    let usual = typical.moves.len();
    let ratio = |played: &Played| played.moves.len().max(usual) as f64 / played.moves.len().min(usual).max(1) as f64;
    let extreme = games.iter().max_by(|a, b| ratio(a).total_cmp(&ratio(b)))?;
    if extreme.moves.len() != usual {
        let which = if extreme.moves.len() > usual { "longest" } else { "shortest" };
        return Some((extreme, format!(", the {which} of {of_all}")));
    }
    let others = games.iter().filter(|played| played.moves != typical.moves);
    let turbulent = others.max_by_key(|played| lead_changes(played))?;
    Some((turbulent, format!(", with {} of lead", counted(lead_changes(turbulent), "change"))))
}
