//! Are two games one game under other names?
//!
//! They are if some dictionary of cells, kinds and words turns each game of the first into one of the
//! second, with the same choices, odds and result. Rules that are alike term by term prove that at
//! once. Otherwise the games' openings suggest dictionaries, and each is tried on every position. They
//! differ only once no dictionary is left, or a line of play is found that none can mirror.

mod candidates;
mod dictionary;
mod every_game;
mod mirror;
mod pair;
mod product;
mod sampling;
mod search;
#[cfg(test)]
mod tests;
mod unrolling;

use std::sync::Arc;

use crate::engine::game::Game;
use crate::model::position::Move;
use crate::model::typed::PlayerId;
use crate::search::Meter;
use crate::search::Progress;
use crate::search::Shortfall;
use crate::search::{Budget, Faulted};

/// What is not alike in two positions. Arrays hold the first game's, then the second's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Difference {
    /// `None` if the game goes on, and else its winner.
    Results([Option<Option<PlayerId>>; 2]),
    /// Whose turn it is, and whether chance moves for them.
    Turns([(PlayerId, bool); 2]),
    Odds,
    OnlyInFirst(Move),
    OnlyInSecond(Move),
}

impl Difference {
    /// Whether the second game can still do all that the first does.
    fn is_mirrored(self) -> bool {
        matches!(self, Self::OnlyInSecond(_))
    }
}

/// A line of play, in the moves of each game, that leads to a difference.
#[derive(Clone, Debug)]
pub(crate) struct Parting {
    pub(crate) lines: [Vec<Move>; 2],
    pub(crate) difference: Difference,
}

impl Parting {
    /// The line in the first game, with the move that the second lacks if that is the difference.
    pub(crate) fn moves(&self) -> Vec<Move> {
        let last = if let Difference::OnlyInFirst(last) = self.difference { Some(last) } else { None };
        self.lines[0].iter().copied().chain(last).collect()
    }

    fn is_mirrored(&self) -> bool {
        self.difference.is_mirrored()
    }

    /// The least shows best how the first game differs.
    fn rank(&self) -> (bool, usize) {
        (self.is_mirrored(), self.lines[0].len())
    }

    fn better(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).min_by_key(Self::rank)
    }
}

/// Why two games are known to be the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Proof {
    /// They are alike term by term.
    Rules,
    /// They agree in all these positions.
    Positions(usize),
    /// They agree in all these games, each played with its history.
    Games(usize),
}

/// What came of holding the games against each other under one dictionary.
enum Finding {
    Alike(Proof),
    Parted(Parting),
    /// No difference was found, but `repeated` may make one.
    Repetition,
    OutOfNodes,
}

#[derive(Clone, Debug)]
pub(crate) enum Comparison {
    Same {
        /// What the second game calls each cell of the first.
        cells: Vec<(String, String)>,
        /// The kinds, numbers and words of moves that it calls otherwise.
        others: Vec<(String, String)>,
        proof: Proof,
    },
    /// A parting is missing only if the budget ran out first, or nothing but the number of players differs.
    Different(Option<Parting>),
    /// The parting, if any, is under the likeliest dictionary.
    Unsure(Shortfall, Option<Parting>),
}

enum Stop {
    Short(Shortfall),
    /// In the first game or the second.
    Fault(usize, Box<Faulted>),
}

impl From<Shortfall> for Stop {
    fn from(shortfall: Shortfall) -> Self {
        Self::Short(shortfall)
    }
}

/// Fails with a fault in the rules, and the index of the game that has it. With no deadline, the work
/// is limited to what settles games of some millions of positions.
pub(crate) fn compare(
    games: [&Game; 2],
    budget: &Budget,
    progress: &Arc<Progress>,
) -> Result<Comparison, (usize, Faulted)> {
    let mut budget = budget.clone();
    if budget.deadline.is_none() && budget.nodes.is_none() {
        budget.nodes = Some(search::fair_nodes(games));
    }
    let meter = Meter::watched(&budget, progress);
    let mut search = search::Search::new(games, &meter);
    match search.run() {
        Ok(comparison) => Ok(comparison),
        Err(Stop::Short(_)) if search.are_different => Ok(Comparison::Different(search.parting)),
        Err(Stop::Short(shortfall)) => Ok(Comparison::Unsure(shortfall, search.parting)),
        Err(Stop::Fault(game, faulted)) => Err((game, *faulted)),
    }
}
