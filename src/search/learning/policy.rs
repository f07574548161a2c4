//! Judges moves at a glance: how likely each is to be the best, from what can be seen from its cells.

use super::crossings::{CLASSES, Class, GRADES};
use super::features::Features;
use super::odds::{power, sum_of_powers};
use super::self_play::Ranked;
use super::sites::{Site, Sites};
use super::tuples::Cursor;
use crate::model::bits::with_fast_instructions;
use crate::model::position::{Choice, Move, Position, Status};
use crate::search::move_hash;

/// What a cell is to a move. Each role has weights of its own for each player.
#[derive(Clone, Copy)]
enum Role {
    Filled,
    Entered,
    Left,
    Named,
    /// Counts besides, for the views in which the move before is seen.
    Answered,
}

/// The cells of a move, by their numbers.
#[derive(Clone, Copy)]
enum Aim {
    Nowhere,
    At(usize, Role),
    Across { from: usize, to: usize },
}

impl Aim {
    #[inline(always)]
    fn of(legal: Move) -> Self {
        match legal.choice() {
            Choice::Place { to, .. } => Self::At(to.index(), Role::Filled),
            Choice::Take(cell) | Choice::Cell(cell) => Self::At(cell.index(), Role::Named),
            Choice::Move { from, to } | Choice::Pair { from, to } | Choice::Sow { from, to } => {
                Self::Across { from: from.index(), to: to.index() }
            }
            Choice::Pass | Choice::Number(_) | Choice::Kind(_) | Choice::Word(_) | Choice::Sets { .. } => Self::Nowhere,
        }
    }
}

const ROLES: usize = 5;
/// The weights for whole moves, which are found by a hash.
const KEY_BITS: u32 = 15;
/// After those come the weights for the mover's class of a cell and for the other player's, and then those for the views.
const FIRST_VIEW_WEIGHT: usize = (1 << KEY_BITS) + 2 * (CLASSES + GRADES);

/// The indexes of the weights for a class of the mover (0) or the other player (1): its own, and that of its best grade.
#[inline(always)]
fn weights_of_class(class: Class, whose: usize) -> [usize; 2] {
    let first = (1 << KEY_BITS) + whose * (CLASSES + GRADES);
    [first + class.index(), first + CLASSES + class.best_grade()]
}

pub(super) fn weight_count(features: &Features) -> usize {
    FIRST_VIEW_WEIGHT + features.game.rules.seats.div_ceil(2) * ROLES * 2 * features.views.weights
}

/// One thread's judge of moves. It is quickest when each position is like the one before.
pub(super) struct Ranker<'a> {
    features: &'a Features,
    cursor: Cursor,
    mover: usize,
    /// The views in which the move before is seen, each as its cell and its weight as an answer.
    answers: Vec<(usize, usize)>,
    /// For each cell, the sum of those weights.
    urgency: Vec<f32>,
    /// For each cell, what it is worth to enter and to leave, if that has been worked out.
    sums: Vec<[f32; 2]>,
}

impl<'a> Ranker<'a> {
    pub(super) fn new(features: &'a Features) -> Self {
        let (cursor, cells) = (Cursor::new(&features.sites, &features.views), features.first_view.len());
        Self { features, cursor, mover: 0, answers: Vec::new(), urgency: vec![0.0; cells], sums: vec![[0.0; 2]; cells] }
    }

    /// As [`super::Adviser::priors`]. `classes` are those of the position.
    pub(super) fn rank(
        &mut self,
        weights: &[f32],
        (position, previous): (&Position, Option<Move>),
        classes: &[[Class; 2]],
        moves: &[Move],
        out: &mut Vec<f32>,
    ) -> f32 {
        out.resize(moves.len(), 0.0);
        with_fast_instructions(
            #[inline(always)]
            || {
                self.look_at(weights, position, previous);
                let mut best = f32::MIN;
                for (legal, score) in moves.iter().zip(out.iter_mut()) {
                    *score = self.score(weights, classes, *legal);
                    best = if *score > best { *score } else { best };
                }
                let shift = best + sum_of_powers(out, best).ln();
                out.iter_mut().for_each(|score| *score -= shift);
                best - shift
            },
        )
    }

    #[inline(always)]
    fn look_at(&mut self, weights: &[f32], position: &Position, previous: Option<Move>) {
        let Features { sites, views, anchors, view_weights, .. } = self.features;
        self.cursor.follow((sites, views), position, [0; 2], |_| {});
        self.mover = Status::of(position).to_move();
        self.sums.fill([0.0; 2]);
        self.answers.drain(..).for_each(|(cell, _)| self.urgency[cell] = 0.0);
        if let Some(cell) = previous.and_then(|made| made.choice().to()) {
            let first = self.first_weight(Role::Answered);
            let in_plane = |plane| views.parts_of(sites.index(Site::Cell(plane, cell)));
            let exact = if sites.rough() == Sites::EXACT { &[] } else { in_plane(Sites::EXACT) };
            for view in in_plane(sites.rough()).iter().chain(exact).map(|part| part.tuple as usize) {
                let weight = first + (view_weights[self.cursor.entries[view] as usize] as usize ^ (self.mover % 2));
                self.answers.push((anchors[view].into(), weight));
                self.urgency[usize::from(anchors[view])] += weights[weight];
            }
        }
    }

    #[inline(always)]
    fn score(&mut self, weights: &[f32], classes: &[[Class; 2]], legal: Move) -> f32 {
        let aim = Aim::of(legal);
        let keys = self.keys(legal, aim);
        let mut score = weights[keys[0]] + weights[keys[1]];
        self.weights_of_crossing(
            classes,
            aim,
            #[inline(always)]
            |weight| score += weights[weight],
        );
        match aim {
            Aim::Nowhere => {}
            Aim::At(cell, role) => score += self.urgency[cell] + self.sum(weights, cell, role),
            Aim::Across { from, to } => {
                // Many moves share each end.
                for (end, (cell, role)) in [(to, Role::Entered), (from, Role::Left)].into_iter().enumerate() {
                    if self.sums[cell][end].to_bits() == 0 {
                        self.sums[cell][end] = self.sum(weights, cell, role);
                    }
                    score += self.sums[cell][end];
                }
                score += self.urgency[to];
            }
        }
        score
    }

    /// A move's weights as a whole: one for that very move, and one for its like anywhere.
    #[inline(always)]
    fn keys(&self, legal: Move, aim: Aim) -> [usize; 2] {
        let digit = |cell: usize| u64::from(self.cursor.digits[cell]);
        let manner = match aim {
            Aim::Nowhere | Aim::At(..) => 0,
            Aim::Across { from, to } => u64::from(to.wrapping_sub(from) as u16) << 16 | digit(from) << 8 | digit(to),
        };
        let like = (legal.rule().unwrap_or(0) as u64) << 32 | manner;
        let key = |word: u64| {
            ((word ^ (self.mover as u64) << 60).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - KEY_BITS)) as usize
        };
        [key(move_hash(&self.features.game.rules, legal)), key(!like)]
    }

    #[inline(always)]
    fn first_weight(&self, role: Role) -> usize {
        FIRST_VIEW_WEIGHT + (self.mover / 2 * ROLES + role as usize) * 2 * self.features.views.weights
    }

    /// Gives `take` the indexes of the weights for the classes of the cell that a move fills.
    #[inline(always)]
    fn weights_of_crossing(&self, classes: &[[Class; 2]], aim: Aim, mut take: impl FnMut(usize)) {
        if let Aim::At(cell, Role::Filled) | Aim::Across { to: cell, .. } = aim
            && let Some(classes) = classes.get(cell)
        {
            for whose in 0..2 {
                let [own, shared] = weights_of_class(classes[whose ^ (self.mover % 2)], whose);
                take(own);
                take(shared);
            }
        }
    }

    /// The indexes of the weights of a cell in a role.
    #[inline(always)]
    fn weights_of(&self, cell: usize, role: Role) -> impl Iterator<Item = usize> {
        let (Features { view_weights, first_view, .. }, first) = (self.features, self.first_weight(role));
        let entries = &self.cursor.entries[first_view[cell]..first_view[cell + 1]];
        // The second player reads a view as the first reads it with the players changing places.
        let side = self.mover % 2;
        entries.iter().map(move |entry| first + (view_weights[*entry as usize] as usize ^ side))
    }

    #[inline(always)]
    fn sum(&self, weights: &[f32], cell: usize, role: Role) -> f32 {
        let mut sum = 0.0;
        for weight in self.weights_of(cell, role) {
            sum += weights[weight];
        }
        sum
    }

    /// Gives `take` the index of every weight that counts for a move.
    fn each_weight(&self, classes: &[[Class; 2]], legal: Move, mut take: impl FnMut(usize)) {
        let aim = Aim::of(legal);
        self.keys(legal, aim).into_iter().for_each(&mut take);
        self.weights_of_crossing(classes, aim, &mut take);
        let (cell, role) = match aim {
            Aim::Nowhere => return,
            Aim::At(cell, role) => (cell, role),
            Aim::Across { from, to } => {
                self.weights_of(from, Role::Left).for_each(&mut take);
                (to, Role::Entered)
            }
        };
        let answers = self.answers.iter().filter(|(anchor, _)| *anchor == cell).map(|(_, weight)| *weight);
        self.weights_of(cell, role).chain(answers).for_each(take);
    }
}

/// Ranks placements by their crossings alone, to drop most of them.
pub(super) struct Sieve {
    /// For the mover and for the other player, by class.
    worths: [[f32; 256]; 2],
    scores: Vec<f32>,
}

impl Sieve {
    /// How much less likely than the best a move may be, in logarithms.
    const GAP: f32 = 4.0;

    pub(super) fn new(weights: &[f32]) -> Self {
        let worth =
            |whose, class| weights_of_class(Class::numbered(class % CLASSES), whose).map(|at| weights[at]).iter().sum();
        Self { worths: [0, 1].map(|whose| std::array::from_fn(|class| worth(whose, class))), scores: Vec::new() }
    }

    pub(super) fn sift(&mut self, position: &Position, classes: &[[Class; 2]], moves: &mut Vec<Move>) {
        let mover = Status::of(position).to_move() % 2;
        let (firsts, seconds, mut best) = (&self.worths[mover], &self.worths[1 - mover], f32::MIN);
        self.scores.resize(moves.len(), 0.0);
        for (legal, score) in moves.iter().zip(&mut self.scores) {
            let Choice::Place { to, .. } = legal.choice() else { return };
            let [first, second] = classes[to.index()];
            *score = firsts[first.index()] + seconds[second.index()];
            best = if *score > best { *score } else { best };
        }
        let (mut kept, least) = (0, best - Self::GAP);
        for (at, score) in self.scores.iter().enumerate() {
            moves[kept] = moves[at];
            kept += usize::from(*score >= least);
        }
        moves.truncate(kept.max(1));
    }
}

/// Weights in training, by AdaGrad on the cross-entropy.
pub(super) struct PolicyTrainer {
    pub(super) weights: Vec<f32>,
    pub(super) visits: Vec<f32>,
}

impl PolicyTrainer {
    const RATE: f32 = 0.25;
    /// Smaller errors than this are saved up, and then charged to one move. To drop them would favour the commonest patterns.
    const LEAST_ERROR: f32 = 0.004;

    /// Moves the probabilities of the moves towards `shares`.
    pub(super) fn train(&mut self, ranker: &mut Ranker, classes: &[[Class; 2]], lesson: &Ranked) {
        let Ranked { position, previous, moves, shares } = lesson;
        let (mut scores, mut saved) = (Vec::with_capacity(moves.len()), 0.0_f32);
        ranker.rank(&self.weights, (position, *previous), classes, moves, &mut scores);
        for ((legal, share), score) in moves.iter().zip(shares).zip(scores) {
            let mut error = share - power(score);
            if error.abs() < Self::LEAST_ERROR {
                saved += error;
                if saved.abs() < Self::LEAST_ERROR {
                    continue;
                }
                error = std::mem::take(&mut saved);
            }
            ranker.each_weight(classes, *legal, |weight| {
                // The cap lets weights go on following the judgement of positions as that improves.
                self.visits[weight] = (self.visits[weight] + error * error).min(300.0);
                self.weights[weight] += Self::RATE * error / (self.visits[weight] + 0.5).sqrt();
            });
        }
    }
}
