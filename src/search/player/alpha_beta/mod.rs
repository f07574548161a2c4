//! Alpha-beta search with iterative deepening and quiescence.

mod order;
mod score;
mod searcher;
mod table;
mod team;

use std::cmp::Reverse;
use std::sync::atomic::Ordering;

use super::candidates::Candidates;
use super::insight::{CLEAR_LEAD, Guide, Insight};
use super::start::Start;
use super::{Prospect, Report};
use crate::model::position::Move;
use crate::model::rng::Rng;
use crate::search::learning::Knowledge;
use crate::search::{Budget, threads};
use score::{INFINITE, LARGEST_GUESS, MOST_PLIES, PLY, Score};
use searcher::{Breadth, Searcher, Stopped, Window};
use team::Team;

/// How many first moves are searched deeply where the guide can rank them.
const FIRST_MOVES: usize = 24;
/// How much worse than the best a move may look and still be taken in adventurous play.
const LARGEST_HANDICAP: usize = CLEAR_LEAD as usize / 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// Only certain wins and losses, the quickest first.
    Proofs,
    /// Estimates as well, for which it needs an insight or knowledge.
    Play,
}

#[derive(Clone, Copy)]
pub(super) struct Settings<'a> {
    pub(super) aim: Aim,
    pub(super) insight: Option<&'a Insight>,
    pub(super) knowledge: Option<&'a Knowledge>,
    pub(super) every_move: bool,
    pub(super) adventurous: bool,
    pub(super) depth: Option<u32>,
    pub(super) seed: u64,
}

/// Judges the candidates, and gives the work done.
pub(super) fn search(
    start: &Start,
    settings: Settings,
    budget: &Budget,
    candidates: &mut Candidates,
    report: Report,
) -> u64 {
    let team = Team::new(budget);
    let run = |candidates: &mut Candidates, report: Report| {
        let guide = || Guide::new(settings.insight, settings.knowledge, start);
        let mut searcher = Searcher::new(start, guide(), &team, budget, settings.seed);
        searcher.breadth = if settings.aim == Aim::Play { Breadth::Selective } else { Breadth::Full };
        let mut deepening = Deepening::new(start, settings, guide(), searcher, candidates);
        let _ = deepening.run(candidates, report);
        deepening.searcher.meter.spent()
    };
    let copies = vec![candidates.clone(); budget.threads.saturating_sub(1)];
    let lead = || {
        let nodes = run(candidates, report);
        team.is_called_off.store(true, Ordering::Relaxed);
        nodes
    };
    let (nodes, helped) = threads::alongside(lead, copies, |mut copy| run(&mut copy, &|_, _| {}));
    nodes + helped.iter().sum::<u64>()
}

struct FirstMove {
    /// An index into the candidates.
    index: usize,
    choice: Move,
    /// Taken off its score, unless that is decided.
    handicap: Score,
    /// The depth that it costs at first, where priors were learnt.
    cost: Option<i32>,
    /// At most this, and exactly this for the best move or if every move is wanted.
    score: Option<Score>,
}

struct Deepening<'a> {
    start: &'a Start<'a>,
    settings: Settings<'a>,
    searcher: Searcher<'a>,
    /// The best so far is first.
    moves: Vec<FirstMove>,
    width: usize,
}

impl<'a> Deepening<'a> {
    fn new(
        start: &'a Start,
        settings: Settings<'a>,
        guide: Option<Guide>,
        searcher: Searcher<'a>,
        candidates: &Candidates,
    ) -> Self {
        // A proof of a win or a loss may yet be shortened.
        let is_wanted = |index: &usize| match candidates.all[*index].prospect {
            Prospect::Win(moves) | Prospect::Loss(moves) => {
                settings.aim == Aim::Proofs && moves.is_none_or(|moves| moves > 2)
            }
            _ => candidates.all[*index].is_open(),
        };
        let (mut rng, is_handicapped) = (Rng::new(settings.seed), settings.adventurous && settings.aim == Aim::Play);
        let first_move = |index: usize| {
            let handicap = if is_handicapped { rng.below(LARGEST_HANDICAP) as Score } else { 0 };
            FirstMove { index, choice: candidates.all[index].choice, handicap, cost: None, score: None }
        };
        let mut moves: Vec<_> = candidates.ranking().into_iter().filter(is_wanted).map(first_move).collect();
        let mut width = usize::MAX;
        if let Some(mut guide) = guide {
            let choices: Vec<Move> = moves.iter().map(|first| first.choice).collect();
            let mut priors = Vec::new();
            guide.look_at((&start.position, start.moves.last().copied()), &choices, &mut priors);
            moves.iter_mut().zip(priors).for_each(|(first, prior)| first.cost = Some(order::cost_of(prior)));
            moves
                .sort_by_cached_key(|first| (first.cost, Reverse(guide.rate(&start.position, start.me, first.choice))));
            if guide.sees_lines() && settings.aim == Aim::Play && !settings.every_move {
                width = FIRST_MOVES + moves.iter().filter(|first| !Guide::can_rate(first.choice)).count();
            }
        }
        Self { start, settings, searcher, moves, width }
    }

    fn run(&mut self, candidates: &mut Candidates, report: Report) -> Result<(), Stopped> {
        let deepest = self.settings.depth.unwrap_or(u32::MAX).clamp(1, MOST_PLIES as u32 - 20);
        let mut depth = 1;
        while depth <= deepest && !self.moves.is_empty() {
            let guesses = self.searcher.guesses;
            let finished = self.iterate(depth as i32);
            let is_exhausted = finished.is_ok() && self.searcher.guesses == guesses;
            self.record(is_exhausted, candidates);
            finished?;
            candidates.depth = candidates.depth.max(depth);
            report(candidates, self.searcher.meter.spent());
            if is_exhausted || self.is_finished(depth, candidates) {
                break;
            }
            let is_doubtful = |score: Score| score::is_decided(score) && !score::is_proven(score);
            if self.searcher.breadth == Breadth::Selective && self.moves[0].score.is_some_and(is_doubtful) {
                self.searcher.breadth = Breadth::Thorough;
            } else {
                depth += 1;
            }
            let is_closed = |first: &FirstMove| match candidates.all[first.index].prospect {
                Prospect::Win(Some(moves)) | Prospect::Loss(Some(moves)) => {
                    self.settings.aim == Aim::Play || moves <= depth
                }
                _ => false,
            };
            self.moves.retain(|first| !is_closed(first));
        }
        Ok(())
    }

    fn is_finished(&self, depth: u32, candidates: &Candidates) -> bool {
        match candidates.best().prospect {
            _ if self.settings.every_move => false,
            Prospect::Win(moves) => self.settings.aim == Aim::Play || moves.is_some_and(|moves| moves <= depth + 1),
            _ => candidates.is_forced() && self.settings.aim == Aim::Play && depth >= 8,
        }
    }

    /// Searches the first moves to one depth. Whatever it finds before it is stopped holds.
    fn iterate(&mut self, depth: i32) -> Result<(), Stopped> {
        let (mut best, mut put_off, team) = (-INFINITE, Vec::new(), self.searcher.team);
        for at in 0..self.moves.len() {
            let FirstMove { choice, cost, .. } = self.moves[at];
            // An unlikely move waits for a deeper search, unless all the others lose.
            let is_unlikely = !self.settings.every_move && cost.is_some_and(|cost| cost > (depth + 2) * PLY);
            if (is_unlikely || at >= self.width && depth > 2) && best >= -LARGEST_GUESS {
                self.searcher.guesses += 1;
            } else if !team.has_helpers() || at == 0 && !self.settings.every_move {
                self.try_move(at, depth, &mut best)?;
            } else if let Some(_task) = team.take(depth as u64, choice) {
                self.try_move(at, depth, &mut best)?;
            } else {
                put_off.push(choice);
            }
        }
        for at in 0..self.moves.len() {
            if put_off.contains(&self.moves[at].choice) {
                self.try_move(at, depth, &mut best)?;
            }
        }
        Ok(())
    }

    /// Searches one of the first moves, and puts it first if it is better than the `best` so far.
    fn try_move(&mut self, tried: usize, depth: i32, best: &mut Score) -> Result<(), Stopped> {
        let FirstMove { choice, handicap, cost, .. } = self.moves[tried];
        let low = if self.settings.every_move { -INFINITE } else { score::shifted(*best, handicap) };
        let mut score = INFINITE;
        if low > -INFINITE && depth > 1 {
            let cut = match cost {
                _ if self.settings.aim != Aim::Play || low < -LARGEST_GUESS => 0,
                Some(cost) => ((cost - PLY) * 3 / 4).clamp(0, (depth - 1) * PLY),
                None => PLY * i32::from(tried >= 4 && depth >= 4),
            };
            score = self.searcher.first_move(choice, depth * PLY - cut, Window { low, high: low + 1 })?;
        }
        if score > low {
            score = self.searcher.first_move(choice, depth * PLY, Window { low, high: INFINITE })?;
        }
        // That a move wins no sooner than the best does not mean that it wins.
        self.moves[tried].score = Some(if score <= low { score.min(LARGEST_GUESS) } else { score });
        if score > low && score::shifted(score, -handicap) > *best {
            *best = score::shifted(score, -handicap);
            self.moves[..=tried].rotate_right(1);
        }
        Ok(())
    }

    fn record(&self, is_exhausted: bool, candidates: &mut Candidates) {
        let mut ceiling = None;
        for (rank, first) in self.moves.iter().enumerate() {
            let candidate = &mut candidates.all[first.index];
            let is_exact = rank == 0 || self.settings.every_move;
            match first.score.map(score::prospect) {
                // Among three, it may take two together to bring about the loss.
                Some(Prospect::Loss(_)) if !self.start.is_duel => {}
                Some(Prospect::Estimate(_)) if is_exhausted && is_exact && self.start.is_duel => {
                    candidate.prove(Prospect::Draw);
                    candidates.is_settled = true;
                }
                Some(proof) if proof.is_proven() => candidate.prove(proof),
                estimate if self.settings.aim == Aim::Play && (estimate.is_some() || ceiling.is_some()) => {
                    // Only the first score is exact, and the others may date from a shallower search.
                    let score = estimate.map_or(0.0, Prospect::score);
                    let merit = score.min(*ceiling.get_or_insert(score)) - rank as f64 * 1e-8;
                    candidate.estimate(if is_exact { score } else { merit.max(0.0) }, merit);
                }
                _ => {}
            }
        }
    }
}
