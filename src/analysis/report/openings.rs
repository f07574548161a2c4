//! The first moves, with mirror images merged, and what the pie rule would make of them.

use foldhash::HashMap;

use super::Seats;
use crate::analysis::lab::{Arena, Balance, Bout, Lab, Mean, NEARLY_EVEN};
use crate::analysis::matches::Share;
use crate::engine::game::Game;
use crate::model::position::Move;
use crate::model::typed::PlayerId;
use crate::play::notation::board_order;
use crate::search::player::Prospect;
use crate::search::solver::{Seat, Solution, Value};
use crate::search::symmetry::{Scratch, Symmetries};
use crate::search::{Budget, Faulted, Root};

/// Where the openings are all that is played.
const GAMES_EACH: usize = 30;

/// First moves that lead to the same position, or to mirror images of it.
pub(crate) struct Opening {
    pub(crate) moves: Vec<Move>,
    pub(crate) proved: Option<Value>,
    /// Of the player who makes it, in the games that began with it.
    pub(crate) score: Mean,
}

pub(crate) struct Openings {
    /// Once they have been played, the best come first.
    pub(crate) all: Vec<Opening>,
    /// Who moves first.
    pub(crate) player: PlayerId,
    pub(crate) by_chance: bool,
    /// The strength at which they were played.
    pub(crate) nodes: u64,
    seats: usize,
}

impl Openings {
    pub(super) fn of(game: &Game, solution: &Solution) -> Result<Self, Faulted> {
        let (symmetries, mut scratch) = (Symmetries::of(game, &Budget::default()), Scratch::default());
        let (mut machine, mut moves) = (Root { game, moves: &[] }.machine()?, Vec::new());
        let (start, history) = (machine.position().to_vec(), machine.history().len());
        let (player, by_chance) = (machine.status().to_move(), !machine.weights().is_empty());
        machine.moves(&mut moves);
        moves.sort_by_cached_key(|made| board_order(&game.rules, *made));
        let values: HashMap<Move, Option<Value>> = solution.moves.iter().copied().collect();
        let (mut all, mut indexes) = (Vec::<Opening>::new(), HashMap::default());
        for made in moves {
            machine.history().truncate(history);
            machine.play_from(&start, made).map_err(|fault| Faulted { fault, moves: vec![made] })?;
            let mut position = machine.position().to_vec();
            symmetries.least(&mut position, &mut scratch);
            let index = *indexes.entry(position).or_insert(all.len());
            if index == all.len() {
                all.push(Opening { moves: Vec::new(), proved: None, score: Mean::default() });
            }
            all[index].moves.push(made);
            all[index].proved = all[index].proved.or(values.get(&made).copied().flatten());
        }
        Ok(Self { all, player, by_chance, nodes: 0, seats: game.rules.seats })
    }

    /// Among three, a game that nobody can force may still be won or lost, so that proof gives no score.
    fn proved_prospect(&self, opening: &Opening) -> Option<Prospect> {
        match opening.proved? {
            Value::Win { player, moves } if player == self.player => Some(Prospect::Win(moves)),
            Value::Win { moves, .. } => Some(Prospect::Loss(moves)),
            Value::Draw => (self.seats == 2).then_some(Prospect::Draw),
            Value::Odds(odds) => Some(Prospect::Odds { win: odds.wins[self.player], draw: odds.draw() }),
        }
    }

    /// What it gives the player who makes it, if anything is known.
    pub(crate) fn prospect(&self, opening: &Opening) -> Option<Prospect> {
        self.proved_prospect(opening).or(opening.score.seen().map(Prospect::Estimate))
    }

    /// The same for every first move, in the order of `all`.
    pub(crate) fn prospects(&self) -> Vec<(Move, Prospect)> {
        let known = self.all.iter().filter_map(|opening| Some((opening, self.prospect(opening)?)));
        known.flat_map(|(opening, prospect)| opening.moves.iter().map(move |made| (*made, prospect))).collect()
    }

    /// What it gives them, from 0 for a loss to 1 for a win.
    pub(crate) fn score(&self, opening: &Opening) -> Option<f64> {
        self.prospect(opening).map(|prospect| match prospect {
            Prospect::Odds { win, draw } => win + draw / self.seats as f64,
            other => other.score(),
        })
    }

    /// The indexes of those that need games.
    pub(super) fn unproved(&self) -> Vec<usize> {
        (0..self.all.len()).filter(|index| self.proved_prospect(&self.all[*index]).is_none()).collect()
    }

    /// Plays them in turn, and ranks them.
    pub(super) fn play(&mut self, arena: &Arena, lab: &Lab) -> Result<(), Faulted> {
        let (unproved, mut fault) = (self.unproved(), Ok(()));
        let firsts: Vec<Move> = unproved.iter().map(|index| self.all[*index].moves[0]).collect();
        let games = GAMES_EACH * firsts.len();
        self.nodes = if games > 0 { lab.strength(&[arena], games, 1.0) } else { 0 };
        let level = |index| Bout::level(lab, self.nodes, &[index]);
        let job = |index: usize| {
            arena.play(&Bout { opening: Some(firsts[index % firsts.len()]), ..level(index) }, &lab.budget)
        };
        let (all, player, seats) = (&mut self.all, self.player, self.seats);
        lab.spread(
            0..games,
            None,
            |index| job(index).transpose(),
            |index, played| {
                (lab.watch)("playing the openings", index as f64 / games as f64);
                fault = played.map(|played| all[unproved[index % firsts.len()]].score.add(played.score(player, seats)));
                fault.is_ok()
            },
        );
        self.rank();
        fault
    }

    pub(super) fn record(&mut self, scores: &[Mean]) {
        self.all.iter_mut().zip(scores).for_each(|(opening, score)| opening.score = *score);
    }

    /// Puts the best first, and of two wins the quicker.
    pub(super) fn rank(&mut self) {
        let mut all = std::mem::take(&mut self.all);
        let haste = |opening: &Opening| match self.proved_prospect(opening) {
            Some(Prospect::Win(moves)) => i64::from(moves.unwrap_or(u32::MAX)),
            Some(Prospect::Loss(moves)) => -i64::from(moves.unwrap_or(u32::MAX)),
            _ => i64::MAX,
        };
        let score = |opening: &Opening| self.score(opening).unwrap_or(-1.0);
        all.sort_by(|a, b| score(b).total_cmp(&score(a)).then(haste(a).cmp(&haste(b))));
        self.all = all;
    }

    /// Whether the first of two players picks the first move, which is then all that the pie rule needs.
    fn suit_pie(&self) -> bool {
        self.seats == 2 && self.player == 0 && !self.by_chance && !self.all.is_empty()
    }

    /// The opening whose scores so far are nearest to even, if there is a choice.
    pub(super) fn pick_for_pie(&self, scores: &[Mean]) -> Option<usize> {
        let gaps = scores.iter().enumerate().filter_map(|(index, score)| Some((index, (score.seen()? - 0.5).abs())));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index).filter(|_| self.suit_pie() && scores.len() > 1)
    }
}

/// What the pie rule would do: one player opens, and the other then chooses a side.
pub(crate) enum Pie {
    /// There are more than two players, or the first has no move to choose.
    DoesNotApply,
    /// The game is even without it.
    Needless,
    /// With best play this opening draws, or under chance is nearly even. `None` if it takes several moves.
    ProvedEven(Option<Move>),
    /// With best play no opening is even.
    ProvedUneven,
    /// The opening that looked the most even, and the first player's score in new games after it.
    Tried {
        opening: Move,
        score: Share,
        is_even: bool,
    },
    Unknown,
}

impl Pie {
    /// `seat` is who wins with the rule, where a player wins without it. `plain` are games without the rule.
    pub(super) fn of(
        openings: &Openings,
        proved: Option<Value>,
        seat: Option<Seat>,
        trial: Option<(usize, Mean)>,
        plain: Option<&Seats>,
    ) -> Self {
        let is_even = |score: f64| (score - 0.5).abs() <= NEARLY_EVEN;
        let proved_scores = openings.all.iter().map(|it| openings.proved_prospect(it).map(Prospect::score));
        let gaps = proved_scores.enumerate().filter_map(|(index, score)| Some((index, (score? - 0.5).abs())));
        let most_even = gaps.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, gap)| *gap <= NEARLY_EVEN);
        let is_needless = match proved {
            Some(Value::Draw) => true,
            Some(Value::Odds(odds)) => is_even(odds.wins[0] + odds.draw() / 2.0),
            Some(Value::Win { .. }) => false,
            None => plain.is_some_and(|seats| Balance::of(&seats.results, 1).is_fair() == Some(true)),
        };
        if !openings.suit_pie() {
            Self::DoesNotApply
        } else if is_needless {
            Self::Needless
        } else if let Some((index, _)) = most_even {
            Self::ProvedEven(Some(openings.all[index].moves[0]))
        } else if seat == Some(Seat::Neither) {
            Self::ProvedEven(None)
        } else if seat.is_some() {
            Self::ProvedUneven
        } else if let Some((index, score)) = trial.filter(|(_, score)| score.count > 0) {
            let score = score.interval();
            Self::Tried {
                opening: openings.all[index].moves[0],
                is_even: is_even(score.low) && is_even(score.high),
                score,
            }
        } else {
            Self::Unknown
        }
    }

    /// Whether it would even the game, if that is known and there is anything to even.
    pub(crate) fn evens(&self) -> Option<bool> {
        match self {
            Self::ProvedEven(_) => Some(true),
            Self::ProvedUneven => Some(false),
            // Another opening may be even where this one is not.
            Self::Tried { is_even, .. } => is_even.then_some(true),
            Self::DoesNotApply | Self::Needless | Self::Unknown => None,
        }
    }
}
