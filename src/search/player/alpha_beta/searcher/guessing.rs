//! Where the search guesses: past its depth, over chance's picks, and in leaving moves untried.

use std::ops::ControlFlow;

use super::{Breadth, MOST_OVERRUN, Searcher, Stopped, WIDTH, Window};
use crate::model::rng::Rng;
use crate::model::typed::{PlayerId, Priority};
use crate::search::learning;
use crate::search::player::alpha_beta::order::Rated;
use crate::search::player::alpha_beta::score::{self, LARGEST_GUESS, PLY, Score};
use crate::search::player::alpha_beta::table::ScoreTable;
use crate::search::player::insight::{self, Guide, Urgency};

/// How many moves are tried if one has to be a block, and how many are enough where lines win and priors were learnt.
const WIDTH_UNDER_THREAT: usize = 2;
const WIDTH_WITH_KNOWLEDGE: usize = 6;
/// How far a learnt guess may be out, and how much further for each move of depth.
const MARGIN: Score = 70;
/// Of more picks than this, chance's are sampled.
const MOST_PICKS: usize = 24;

impl Searcher<'_> {
    /// What the machine's position looks like for the side to move, and whether that could be overturned at once.
    fn guess(&mut self) -> (Score, bool) {
        let Some(guide) = &mut self.guide else { return (0, false) };
        let (advantage, is_tense) = guide.judge(&*self.machine);
        let jitter = (ScoreTable::hash(self.machine.position()) ^ self.seed).wrapping_mul(self.seed | 1) >> 61;
        (advantage.saturating_add(jitter as Score - 4).clamp(-LARGEST_GUESS, LARGEST_GUESS), is_tense)
    }

    /// Past the depth: guesses the score, unless something is in the balance.
    pub(super) fn quiesce(&mut self, depth: i32, ply: usize, mut window: Window) -> Result<Score, Stopped> {
        self.guesses += 1;
        if self.breadth == Breadth::Full {
            return Ok(0);
        }
        let (guess, is_tense) = self.guess();
        let Some(guide) = &mut self.guide else { return Ok(0) };
        let can_stand = !guide.sees_lines() && !self.has_forced_moves;
        if !is_tense || depth <= -MOST_OVERRUN || can_stand && guess >= window.high {
            return Ok(guess);
        }
        let (first, wants_all) = (self.order.stack.len(), self.breadth != Breadth::Selective);
        let urgency = self.order.push(&*self.machine, Some(guide), (ply, self.previous), None, wants_all);
        let rule = self.order.stack[first].choice.rule();
        let is_forced = rule.is_some_and(|rule| self.start.game.rules.moves[rule].priority == Priority::Must);
        let urgent = self.order.stack[first..].iter().filter(|rated| rated.urgency == urgency).count();
        if is_forced || urgency == Urgency::Block {
            return Ok(self.try_moves(first, urgent, depth, ply, &mut window)?.0);
        }
        if urgency == Urgency::Quiet || guess >= window.high {
            self.order.stack.truncate(first);
            return Ok(guess);
        }
        window.low = window.low.max(guess);
        Ok(self.try_moves(first, urgent, depth, ply, &mut window)?.0.max(guess))
    }

    /// The mean score over chance's picks, for the side of `mover`. It is never more than a guess.
    pub(super) fn expect(&mut self, mover: PlayerId, depth: i32, ply: usize) -> Result<Score, Stopped> {
        if !self.is_learnt {
            return Ok(self.unknown());
        }
        self.guesses += 1;
        let (to_move, me) = (self.machine.status().to_move(), self.start.me);
        if depth <= 0 {
            return Ok(if (to_move == me) == (mover == me) { self.guess().0 } else { -self.guess().0 });
        }
        let (history, mut mean) = (self.keep_position(ply), 0.0);
        let mut rng = Rng::new(ScoreTable::hash(self.machine.position()));
        for (pick, probability) in learning::picks(&*self.machine, MOST_PICKS, &mut rng) {
            let score = self.attempt((ply, history), mover, pick, depth - 1, Window::WIDEST)?;
            mean += probability * learning::logistic(score as f32 / insight::SCORE_PER_LOG_ODDS);
        }
        let mean = mean.clamp(1e-6, 1.0 - 1e-6);
        Ok(((mean / (1.0 - mean)).ln() * insight::SCORE_PER_LOG_ODDS) as Score)
    }

    /// With little depth left, a side that stands far better or worse than matters is taken to stay so (futility pruning).
    /// Gives the score if that settles it, and otherwise the most that a move worth trying may cost.
    pub(super) fn prejudge(&mut self, depth: i32, window: Window, is_mid_turn: bool) -> ControlFlow<Score, i32> {
        let reach = depth.max(PLY / 2) + PLY;
        if !self.is_learnt || window.high > window.low + 1 || score::is_decided(window.high) || is_mid_turn {
            return ControlFlow::Continue(reach);
        }
        let ((guess, is_tense), margin) = (self.guess(), MARGIN + MARGIN * depth / PLY);
        if guess - margin >= window.high && !is_tense {
            self.guesses += 1;
            return ControlFlow::Break(guess - margin);
        }
        ControlFlow::Continue(if guess + margin <= window.low { reach - PLY } else { reach })
    }

    /// The depth that a move costs at first, if so many rank before it. `is_lost` says whether those tried so far all lose.
    #[inline(always)]
    pub(super) fn cost(&self, rated: Rated, rank: usize, depth: i32, is_only_move: bool, is_lost: bool) -> i32 {
        let is_late = rank >= 3 && depth >= 3 * PLY && rated.urgency == Urgency::Quiet && !is_lost;
        match () {
            () if self.breadth == Breadth::Full => PLY,
            () if depth > 0 && (is_only_move || rated.urgency == Urgency::Block) => 0,
            () if self.order.has_priors() => rated.cost,
            () => PLY * (1 + i32::from(is_late) + i32::from(is_late && rank >= 8 && depth >= 5 * PLY)),
        }
    }

    /// How many of the moves on the stack from `first` are worth trying, if none may cost more than `reach`.
    pub(super) fn width(&self, first: usize, urgency: Urgency, reach: i32) -> usize {
        let moves = self.order.stack[first..].iter();
        let unrated = || moves.clone().filter(|rated| !Guide::can_rate(rated.choice)).count();
        let most = match urgency {
            _ if self.breadth == Breadth::Full => return usize::MAX,
            _ if !self.guide.as_ref().is_some_and(Guide::sees_lines) => usize::MAX,
            Urgency::Block => WIDTH_UNDER_THREAT + unrated(),
            _ if self.is_learnt => WIDTH_WITH_KNOWLEDGE + unrated(),
            _ => WIDTH + unrated(),
        };
        if self.is_learnt { moves.clone().filter(|rated| rated.cost <= reach).count().clamp(1, most) } else { most }
    }
}
