//! `must leave`: tries each move to the end of its turn, and keeps those that the rules allow.

use std::collections::{HashMap, HashSet};

use super::effects::Made;
use super::offers::Offers;
use super::{Context, Evaluator};
use crate::model::position::{Cause, Fault, History, Layout, Move, Position, Site, Status};
use crate::model::typed::{Demand, LONGEST_TURN, Priority, Rules};

/// Steps of the evaluator for the moves of one position: a few seconds' worth.
const MOST_WORK: u64 = 40_000_000;
/// What copying a position and making a move costs, in steps.
const WORK_PER_MOVE: u64 = 16;

/// The best that a move can lead to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    /// No way to finish the turn meets every condition. One breaks the rule with this index.
    Breaks(usize),
    /// The number of each `highest` rule from the top, or for a `lowest` rule its negative.
    Reaches(Vec<i128>),
}

impl Prospect {
    fn stays(&self) -> bool {
        matches!(self, Self::Reaches(_))
    }
}

/// An offered move with what looking ahead found.
struct Tried {
    offered: Move,
    /// For a move that is typed like an earlier one, that one's.
    prospect: Prospect,
}

pub(super) struct Lookahead<'a> {
    rules: &'a Rules,
    layout: &'a Layout,
    /// It ends with the position whose moves are wanted. The turn's later positions are not added.
    history: &'a History,
    /// For each position in the middle of a turn, its prospect and the most moves that the turn can still take.
    known: HashMap<Vec<u64>, (Prospect, usize)>,
    /// The most moves in a turn that has been followed.
    longest: usize,
    pub(super) work: u64,
}

/// The index of a `must leave` rule that rules out a move which the move rules offer here, if one does.
pub(crate) fn breach(
    rules: &Rules,
    layout: &Layout,
    position: &Position,
    history: &History,
    offered: Move,
) -> Option<usize> {
    let mut lookahead = Lookahead::new(rules, layout, history);
    let own = match lookahead.prospect(position, offered, 1).ok()? {
        Prospect::Breaks(rule) => return Some(rule),
        Prospect::Reaches(numbers) => numbers,
    };
    let Prospect::Reaches(best) = lookahead.tried(position, 1).ok()?.into_iter().map(|tried| tried.prospect).max()?
    else {
        return None;
    };
    let ranking = (0..rules.leaves.len()).filter(|rule| !matches!(rules.leaves[*rule].demand, Demand::Holds(_)));
    ranking.zip(own.iter().zip(&best)).find(|(_, (own, best))| own != best).filter(|_| own < best).map(|(rule, _)| rule)
}

impl<'a> Lookahead<'a> {
    pub(super) fn new(rules: &'a Rules, layout: &'a Layout, history: &'a History) -> Self {
        Self { rules, layout, history, known: HashMap::new(), longest: 0, work: 0 }
    }

    /// The legal moves of the player to move, with one for each rule that offers it.
    pub(super) fn legal(&mut self, position: &Position) -> Result<Offers, Fault> {
        let chance = self.offers(position, Priority::Chance)?;
        if !chance.moves.is_empty() {
            return Ok(chance);
        }
        let tried = self.tried(position, 1)?;
        let best = tried.iter().map(|tried| &tried.prospect).max().filter(|best| best.stays());
        let moves = tried.iter().filter(|tried| Some(&tried.prospect) == best).map(|tried| tried.offered).collect();
        Ok(Offers { moves, ..Offers::default() })
    }

    fn offers(&mut self, position: &Position, priority: Priority) -> Result<Offers, Fault> {
        let status = Status::of(position);
        let context = Context::between_moves(self.layout, position, status.to_move());
        let offers = Offers::find(self.rules, self.layout, position, status.stage(), &context, priority)?;
        self.work += offers.work + offers.moves.len() as u64;
        Ok(offers)
    }

    /// The moves of the `must` rules and, unless one of those stays, the ordinary ones. Each is the turn's `nth`.
    fn tried(&mut self, position: &Position, nth: usize) -> Result<Vec<Tried>, Fault> {
        let (mut tried, mut forced) = (Vec::<Tried>::new(), HashSet::new());
        for priority in [Priority::Must, Priority::Ordinary] {
            let mut prospects: HashMap<String, Prospect> = HashMap::new();
            for offered in self.offers(position, priority)?.moves {
                let written = offered.written(self.rules);
                let prospect = match prospects.get(&written) {
                    _ if forced.contains(&written) => continue,
                    Some(prospect) => prospect.clone(),
                    None => self.prospect(position, offered, nth)?,
                };
                prospects.insert(written, prospect.clone());
                tried.push(Tried { offered, prospect });
            }
            if tried.iter().any(|tried| tried.prospect.stays()) {
                break;
            }
            forced.extend(prospects.into_keys());
        }
        Ok(tried)
    }

    fn prospect(&mut self, position: &Position, offered: Move, nth: usize) -> Result<Prospect, Fault> {
        let (rules, layout) = (self.rules, self.layout);
        let fault = |cause: Cause| Fault { cause, site: Site::Move(offered.rule().unwrap_or_default() as u32) };
        if nth > LONGEST_TURN {
            return Err(fault(Cause::TurnTooLong));
        }
        let mut made = Made::new(rules, layout, position, offered)?;
        self.work += WORK_PER_MOVE + made.work;
        if self.work > MOST_WORK {
            return Err(fault(Cause::TooMuchWork));
        }
        self.longest = self.longest.max(nth);
        if let Some(stage) = made.continues() {
            if let Some((prospect, to_come)) = self.known.get(&made.position) {
                self.longest = self.longest.max(nth + to_come);
                return if self.longest > LONGEST_TURN { Err(fault(Cause::TurnTooLong)) } else { Ok(prospect.clone()) };
            }
            let offers = made.offers(rules, layout, stage)?;
            self.work += offers.work;
            if offers.moves.is_empty() {
                made.hand_on(rules, layout, None);
            } else if offers.weights.is_empty() {
                return self.rest_of_turn(made.position, nth);
            }
        }
        self.judge(position, &made)
    }

    /// The best prospect from a position in the middle of a turn, after its `nth` move.
    fn rest_of_turn(&mut self, position: Vec<u64>, nth: usize) -> Result<Prospect, Fault> {
        let elsewhere = std::mem::replace(&mut self.longest, nth);
        let tried = crate::language::deep(|| self.tried(&position, nth + 1))?;
        let best = tried.into_iter().map(|tried| tried.prospect).max().expect("the stage has a move to offer");
        self.known.insert(position, (best.clone(), self.longest - nth));
        self.longest = self.longest.max(elsewhere);
        Ok(best)
    }

    /// Asks the rules about the end of a turn: every condition first, and only then the numbers.
    fn judge(&mut self, before: &Position, made: &Made) -> Result<Prospect, Fault> {
        let rules = self.rules;
        let mut evaluator = Evaluator::new(rules, &rules.terms, self.layout, &made.position, made.context.clone());
        (evaluator.history, evaluator.before) = (Some(self.history), Some(before));
        let at = |index: usize| move |cause: Cause| Fault { cause, site: Site::Leave(index as u32) };
        for (index, leave) in rules.leaves.iter().enumerate() {
            if let Demand::Holds(condition) = leave.demand
                && !evaluator.truth(condition).map_err(at(index))?
            {
                self.work += evaluator.work;
                return Ok(Prospect::Breaks(index));
            }
        }
        let mut numbers = Vec::new();
        for (index, leave) in rules.leaves.iter().enumerate() {
            match leave.demand {
                Demand::Holds(_) => {}
                Demand::Highest(number) => numbers.push(i128::from(evaluator.number(number).map_err(at(index))?)),
                Demand::Lowest(number) => numbers.push(-i128::from(evaluator.number(number).map_err(at(index))?)),
            }
        }
        self.work += evaluator.work;
        Ok(Prospect::Reaches(numbers))
    }
}
