//! Learns from random games what pieces, points, progress and freedom of movement are worth.

use super::CLEAR_LEAD;
use crate::engine::game::Game;
use crate::model::bits::CellSet;
use crate::model::facts::winning::Goals;
use crate::model::position::{Choice, Machine, Move, Outcome, Position, Status};
use crate::model::rng::Rng;
use crate::model::typed::{Action, Effect, KindId, MAIN_STAGE, PlayerId, Type};
use crate::search::{Budget, Meter, WORK_PER_NODE};

/// The random games have this many moves in all, and each at most a tenth of them.
const TRAINING_MOVES: usize = 24_000;
/// A position is sampled about once in this many moves.
const SAMPLE_EVERY: usize = 12;
/// The share of the results' variance that the features must explain to be of use.
const LEAST_EXPLAINED: f64 = 0.04;
/// Fewer won games than this teach nothing about pieces. Each is then worth this for every move that it has
/// on average, and at least as much as for one.
const LEAST_WON_GAMES: usize = 30;
const WORTH_OF_A_MOVE: f32 = CLEAR_LEAD as f32 / 4.0;
const MOST_FEATURES: usize = 24;
/// Random play hardly stops a runner, so it cannot teach what matters in a race. These weights stand in:
/// for a piece, for its getting all the way, and for its guarding a cell that the opponent must reach.
const PIECE_IN_A_RACE: f32 = CLEAR_LEAD as f32 / 2.0;
const ARRIVAL: f32 = PIECE_IN_A_RACE * 0.8;
const GUARD: f32 = PIECE_IN_A_RACE * 0.25;

/// A number that each player has.
enum Feature {
    /// The pieces of one kind, on the board and in hand.
    Pieces { kind: KindId, kind_at: Option<usize>, hands_at: [Option<usize>; 2] },
    /// A var, at this word for each player.
    Number([usize; 2]),
    /// The sum over the pieces of a number for each cell, which rises towards the cells that win.
    Progress([Vec<f32>; 2]),
    /// The square root of the number of moves, since the last few matter most.
    Freedom,
}

pub(in crate::search::player) struct Material {
    terms: Vec<(Feature, f32)>,
    pieces_at: [usize; 2],
    width: usize,
    /// For each move rule, whether it always removes something.
    removes: Vec<bool>,
    pub(super) has_captures: bool,
}

/// What random games showed.
struct Sampled {
    /// The mover's lead in each feature, and the result from -1 to 1.
    positions: Vec<(Vec<f64>, f64)>,
    won_games: usize,
    /// For each kind, the moves that the mover's pieces had in those positions, and how many pieces there were.
    mobility: Vec<(usize, usize)>,
}

impl Sampled {
    fn count_moves(&mut self, game: &Game, machine: &dyn Machine) {
        let (layout, position, mut moves) = (&game.layout, machine.position(), Vec::new());
        let kind_on = |cell| layout.piece(position, cell).map(|piece| piece.kind);
        machine.moves(&mut moves);
        moves.iter().filter_map(|legal| kind_on(legal.choice().from()?)).for_each(|kind| self.mobility[kind].0 += 1);
        let pieces = layout.set(position, layout.player_at(machine.status().to_move()));
        pieces.iter().filter_map(kind_on).for_each(|kind| self.mobility[kind].1 += 1);
    }
}

impl Material {
    /// The same games are played every time, so the result depends on the rules alone.
    pub(super) fn learn(game: &Game, budget: &Budget) -> Option<Self> {
        let rules = &game.rules;
        if !rules
            .moves
            .iter()
            .any(|rule| matches!(rule.action, Action::Move { .. } | Action::MoveSet { .. } | Action::ChoosePair { .. }))
        {
            return None;
        }
        let removes = rules.moves.iter().map(|rule| {
            matches!(rule.action, Action::Take(_) | Action::TakeSet(_))
                || rule.effects.iter().any(|effect| matches!(effect, Effect::Remove(_)))
        });
        let mut material = Self {
            terms: features(game).into_iter().map(|feature| (feature, 0.0)).collect(),
            pieces_at: [0, 1].map(|player| game.layout.player_at(player)),
            width: game.layout.width,
            removes: removes.collect(),
            has_captures: false,
        };
        let Sampled { positions: samples, won_games, mobility } = material.sample(game, budget);
        // Freedom, which is last, doubles the cost of judging a position, so it has to earn its place.
        let count = material.terms.len();
        let (without, with) = (fit(&samples, count - 1), fit(&samples, count));
        let (weights, explained) = if with.1 > without.1 * 1.5 { with } else { without };
        let progress = progress(game);
        let scale = if explained >= LEAST_EXPLAINED { (4 * CLEAR_LEAD) as f32 } else { 0.0 };
        for (at, ((feature, weight), learned)) in material.terms.iter_mut().zip(weights).enumerate() {
            *weight = learned as f32 * scale;
            if let Feature::Pieces { kind, .. } = *feature
                && won_games < LEAST_WON_GAMES
                && samples.iter().any(|(leads, _)| leads[at] != 0.0)
            {
                let (moves, pieces) = mobility[kind];
                *weight = WORTH_OF_A_MOVE * (moves as f32 / pieces.max(1) as f32).max(1.0);
            }
            if progress.is_some() && matches!(feature, Feature::Pieces { .. }) && *weight > -PIECE_IN_A_RACE {
                *weight = weight.max(PIECE_IN_A_RACE);
            }
        }
        material.terms.retain(|(_, weight)| *weight != 0.0);
        material.terms.extend(progress.map(|progress| (progress, 1.0)));
        material.has_captures = material.terms.iter().any(|(feature, _)| matches!(feature, Feature::Pieces { .. }));
        (!material.terms.is_empty()).then_some(material)
    }

    fn sample(&self, game: &Game, budget: &Budget) -> Sampled {
        let (mut machine, mut spare) = (game.machine(), game.machine());
        let (mut rng, clock) = (Rng::new(0), Meter::of_clock(budget));
        let mobility = vec![(0, 0); game.rules.kinds.len()];
        let (mut sampled, mut moves) = (Sampled { positions: Vec::new(), won_games: 0, mobility }, 0);
        while moves < TRAINING_MOVES && !clock.is_spent() && machine.start().is_ok() {
            let (mut seen, last_move) = (Vec::new(), moves + TRAINING_MOVES / 10);
            moves += 1;
            while machine.move_count() > 0 && moves < last_move && !clock.is_spent() {
                let limit = 1 + rng.below(2 * SAMPLE_EVERY);
                moves += limit;
                clock.add_work(limit as u64 * WORK_PER_NODE);
                if machine.playout(&mut rng, limit, None).is_err() {
                    return sampled;
                }
                if machine.move_count() > 0 && machine.status().stage() == MAIN_STAGE {
                    let lead = |(feature, _): &(Feature, f32)| f64::from(self.lead(feature, &*machine, &mut *spare));
                    sampled.count_moves(game, &*machine);
                    seen.push((self.terms.iter().map(lead).collect(), machine.status().to_move()));
                }
            }
            let winner = machine.status().outcome().and_then(Outcome::winner);
            let result = |mover| winner.map_or(0.0, |winner| if winner == mover { 1.0 } else { -1.0 });
            sampled.won_games += usize::from(winner.is_some());
            sampled.positions.extend(seen.into_iter().map(|(leads, mover)| (leads, result(mover))));
        }
        sampled
    }

    /// How far the player to move is ahead in one feature.
    fn lead(&self, feature: &Feature, machine: &dyn Machine, spare: &mut dyn Machine) -> f32 {
        let position = machine.position();
        let status = Status::of(position);
        let pieces = |player: PlayerId| &position[self.pieces_at[player]..][..self.width];
        let mut amount = |player: PlayerId| match feature {
            Feature::Pieces { kind_at, hands_at, .. } => {
                let of_kind = |word: usize| kind_at.map_or(u64::MAX, |at| position[at + word]);
                let counts =
                    pieces(player).iter().enumerate().map(|(word, cells)| (cells & of_kind(word)).count_ones());
                counts.sum::<u32>() as f32 + hands_at[player].map_or(0.0, |at| position[at] as f32)
            }
            Feature::Number(at) => position[at[player]] as i64 as f32,
            Feature::Progress(by_cell) => {
                let mut sum = 0.0;
                for (word, mut cells) in pieces(player).iter().copied().enumerate() {
                    while cells != 0 {
                        sum += by_cell[player][word * 64 + cells.trailing_zeros() as usize];
                        cells &= cells - 1;
                    }
                }
                sum
            }
            Feature::Freedom if player == status.to_move() => (machine.move_count() as f32).sqrt(),
            Feature::Freedom => {
                let mut turned = position.to_vec();
                status.with_turn(player, MAIN_STAGE).store(&mut turned);
                spare.load(&turned).map_or(0.0, |()| (spare.move_count() as f32).sqrt())
            }
        };
        amount(status.to_move()) - amount(1 - status.to_move())
    }

    /// The advantage of the player to move. `spare` is left anywhere.
    pub(super) fn advantage(&self, machine: &dyn Machine, spare: &mut dyn Machine) -> i32 {
        self.terms.iter().map(|(feature, weight)| weight * self.lead(feature, machine, spare)).sum::<f32>() as i32
    }

    #[inline]
    pub(super) fn is_capture(&self, position: &Position, mover: PlayerId, chosen: Move) -> bool {
        let is_theirs = |cell: usize| position[self.pieces_at[1 - mover] + cell / 64] >> (cell % 64) & 1 == 1;
        chosen.rule().is_some_and(|rule| self.removes[rule])
            || matches!(chosen.choice(), Choice::Move { to, .. } if is_theirs(to.index()))
    }
}

fn features(game: &Game) -> Vec<Feature> {
    let (rules, layout) = (&game.rules, &game.layout);
    let pieces = (0..rules.kinds.len()).filter(|kind| !rules.kinds[*kind].shared).map(|kind| Feature::Pieces {
        kind,
        kind_at: layout.kind_at(kind),
        hands_at: [0, 1].map(|player| layout.hand_at(player, kind)),
    });
    let vars = (0..rules.vars.len()).filter(|var| rules.vars[*var].each && rules.vars[*var].ty == Type::Number);
    let numbers = vars.map(|var| Feature::Number([0, 1].map(|player| layout.var_at(var, player))));
    pieces.chain(numbers).take(MOST_FEATURES).chain([Feature::Freedom]).collect()
}

/// `None` unless the game can be won by reaching some cells.
fn progress(game: &Game) -> Option<Feature> {
    let targets = [0, 1].map(|player| Goals::of(&game.rules, player).targets);
    let by_cell = |player: PlayerId| {
        let mut worth: Vec<f32> = nearness(game, targets[player]).iter().map(|near| ARRIVAL * near * near).collect();
        targets[1 - player].iter().for_each(|cell| worth[cell.index()] += GUARD);
        worth
    };
    targets.iter().any(|cells| !cells.is_empty()).then(|| Feature::Progress([0, 1].map(by_cell)))
}

/// For each cell, from 0 at the farthest to 1 on the targets.
fn nearness(game: &Game, targets: CellSet) -> Vec<f32> {
    let (board, around) = (&game.rules.board, game.rules.board.around());
    let (mut rings, mut reached, mut ring) = (Vec::new(), targets, targets);
    while !ring.is_empty() {
        rings.push(ring);
        ring = board.step(&ring, &around) - reached;
        reached |= ring;
    }
    let mut nearness = vec![0.0; game.layout.width * 64];
    for (steps, ring) in rings.iter().enumerate() {
        ring.iter().for_each(|cell| nearness[cell.index()] = 1.0 - steps as f32 / rings.len() as f32);
    }
    nearness
}

/// Least-squares weights for the first `count` features, and the share of the variance that they explain.
fn fit(samples: &[(Vec<f64>, f64)], count: usize) -> (Vec<f64>, f64) {
    const SWEEPS: usize = 200;
    /// Keeps a feature that seldom varies from getting a wild weight.
    const DAMPING: f64 = 4.0;
    let sum =
        |term: &dyn Fn(&[f64], f64) -> f64| samples.iter().map(|(leads, result)| term(leads, *result)).sum::<f64>();
    let products: Vec<Vec<f64>> =
        (0..count).map(|a| (0..count).map(|b| sum(&|leads, _| leads[a] * leads[b])).collect()).collect();
    let with_result: Vec<f64> = (0..count).map(|a| sum(&|leads, result| leads[a] * result)).collect();
    let mut weights = vec![0.0; count];
    for feature in (0..SWEEPS).flat_map(|_| 0..count) {
        weights[feature] = 0.0;
        let by_others: f64 = products[feature].iter().zip(&weights).map(|(product, weight)| product * weight).sum();
        weights[feature] = (with_result[feature] - by_others) / (products[feature][feature] + DAMPING);
    }
    let explained: f64 = weights.iter().zip(&with_result).map(|(weight, product)| weight * product).sum();
    (weights, explained / (samples.len() as f64 + DAMPING))
}
