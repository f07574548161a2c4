//! The legal moves, and what the searches have found out about each.

use std::cmp::Ordering;

use super::{Decision, Prospect};
use crate::model::position::Move;
use crate::model::rng::Rng;

#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) choice: Move,
    pub(super) prospect: Prospect,
    /// Orders the moves that neither win nor lose for certain. It is the score, less any doubt about it.
    merit: f64,
    /// Whether making it runs into a fault in the rules.
    pub(super) is_faulty: bool,
    /// Whether the searches are to leave it alone.
    pub(super) is_overlooked: bool,
}

impl Candidate {
    /// Whether a search could still learn something about it.
    pub(super) fn is_open(&self) -> bool {
        !self.prospect.is_proven() && !self.is_faulty && !self.is_overlooked
    }

    /// Of two proofs of one result, the shorter counts.
    pub(super) fn prove(&mut self, proof: Prospect) {
        let shorter = |a: Option<u32>, b: Option<u32>| a.into_iter().chain(b).min();
        self.prospect = match (self.prospect, proof) {
            (Prospect::Win(old), Prospect::Win(new)) => Prospect::Win(shorter(old, new)),
            (Prospect::Loss(old), Prospect::Loss(new)) => Prospect::Loss(shorter(old, new)),
            _ => proof,
        };
        self.merit = match proof {
            Prospect::Odds { win, draw } => win + draw * DRAW_AMONG_ODDS,
            _ => proof.score(),
        };
    }

    /// Changes nothing about a move that is proven.
    pub(super) fn estimate(&mut self, score: f64, merit: f64) {
        if !self.prospect.is_proven() {
            (self.prospect, self.merit) = (Prospect::Estimate(score), merit);
        }
    }

    /// Puts the move ahead of its equals that are favoured less.
    pub(super) fn favour(&mut self, amount: u32) {
        self.merit += f64::from(amount) * 1e-9;
    }

    /// Greater is better.
    fn compare(&self, other: &Self) -> Ordering {
        let rank = |candidate: &Self| match candidate.prospect {
            _ if candidate.is_faulty => (0, 0),
            Prospect::Loss(moves) => (1, i64::from(moves.unwrap_or(u32::MAX))),
            Prospect::Win(moves) => (3, -i64::from(moves.unwrap_or(u32::MAX))),
            // Rounded, so that equal odds that were summed in another order stay equal.
            _ => (2, (candidate.merit * 1e10).round() as i64 * 2 + i64::from(candidate.prospect.is_proven())),
        };
        rank(self).cmp(&rank(other))
    }
}

/// Under chance a player makes a win as likely as can be; a draw only breaks ties.
const DRAW_AMONG_ODDS: f64 = 1e-7;

/// In an order that the seed decides, in which the first of equals is chosen.
#[derive(Clone)]
pub(super) struct Candidates {
    pub(super) all: Vec<Candidate>,
    /// Whether the best proven move is known to be as good as any, though some are still open.
    pub(super) is_settled: bool,
    /// How many moves ahead the search has seen.
    pub(super) depth: u32,
}

impl Candidates {
    pub(super) fn new(mut moves: Vec<Move>, rng: &mut Rng) -> Self {
        rng.shuffle(&mut moves);
        let unknown = |choice| Candidate {
            choice,
            prospect: Prospect::Estimate(0.5),
            merit: 0.5,
            is_faulty: false,
            is_overlooked: false,
        };
        Self { all: moves.into_iter().map(unknown).collect(), is_settled: false, depth: 1 }
    }

    /// Opens the moves that were overlooked again, to be taken only if all the others lose.
    pub(super) fn look_again(&mut self) {
        for candidate in self.all.iter_mut().filter(|candidate| candidate.is_overlooked) {
            (candidate.is_overlooked, candidate.merit, self.is_settled) = (false, -1.0, false);
        }
    }

    /// Indexes into `all`, the best first.
    pub(super) fn ranking(&self) -> Vec<usize> {
        let mut ranking: Vec<usize> = (0..self.all.len()).collect();
        ranking.sort_by(|a, b| self.all[*b].compare(&self.all[*a]));
        ranking
    }

    pub(super) fn best(&self) -> &Candidate {
        let better = |best, next| if Candidate::compare(next, best).is_gt() { next } else { best };
        self.all.iter().fold(&self.all[0], better)
    }

    /// The move whose score is nearest to a half or, if every move decides the game, takes longest to do so.
    pub(super) fn most_even(&self) -> &Candidate {
        let evenness = |candidate: &&Candidate| match candidate.prospect {
            _ if candidate.is_faulty => (0, 0),
            Prospect::Win(Some(1)) => (3, 0),
            Prospect::Win(moves) | Prospect::Loss(moves) => (1, i64::from(moves.unwrap_or(u32::MAX))),
            other => (2, -((other.score() - 0.5).abs() * 1e9) as i64),
        };
        self.all.iter().max_by_key(evenness).unwrap_or(&self.all[0])
    }

    /// Whether the result of best play is known.
    pub(super) fn is_proven(&self) -> bool {
        match self.best().prospect {
            Prospect::Win(_) => true,
            Prospect::Estimate(_) => false,
            _ => self.is_settled || self.all.iter().all(|candidate| candidate.prospect.is_proven()),
        }
    }

    /// Whether all moves but one are known to lose.
    pub(super) fn is_forced(&self) -> bool {
        self.all.iter().filter(|candidate| !matches!(candidate.prospect, Prospect::Loss(_))).count() == 1
    }

    /// Whether there is no more to find out, distances aside.
    pub(super) fn is_done(&self, every_move: bool) -> bool {
        !every_move && self.is_proven() || !self.all.iter().any(Candidate::is_open)
    }

    pub(super) fn decision(&self, nodes: u64) -> Decision {
        let ranked = self.ranking().into_iter().map(|index| &self.all[index]);
        let moves: Vec<_> = ranked.map(|candidate| (candidate.choice, candidate.prospect)).collect();
        let (chosen, prospect) = moves[0];
        Decision { chosen, prospect, proven: self.is_proven(), nodes, depth: self.depth, moves }
    }

    /// The indexes of the moves that a search should look at.
    pub(super) fn open(&self) -> Vec<usize> {
        (0..self.all.len()).filter(|index| self.all[*index].is_open()).collect()
    }
}
