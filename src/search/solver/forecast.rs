//! Learns from a search's own results which positions are won, and won cheaply, to order the rest of that search.
//!
//! It is an n-tuple network with one hashed table. What it says is a guess, and no proof rests on it.

use crate::engine::game::Game;
use crate::model::bits::{CellSet, Wide};
use crate::model::board::Board;
use crate::model::position::{Position, Status};
use crate::model::rng::Rng;
use crate::model::typed::PlayerId;
use crate::search::pages::fold;

const ENTRIES: usize = 1 << 17;
/// The log-odds are kept in units of one in so many.
pub(super) const UNIT: i32 = 4096;
/// The share of an error that one lesson mends, over all its weights.
const RATE: f32 = 1.35;
/// A result counts as this much less sure each time that the search for it is twice as large.
const DOUBT_PER_DOUBLING: f32 = 0.007;
/// Reading any more of a position would cost more than it saves.
const MOST_TUPLES: usize = 96;
const MOST_SETS: usize = 16;
const MOST_NUMBERS: usize = 24;

/// A position as the search meets it.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub(super) position: &'a Position,
    /// How many moves it has.
    pub(super) choices: usize,
    pub(super) attacker: PlayerId,
}

pub(super) struct Forecast {
    /// For each set and cell, what it adds to the hash of each tuple: nothing unless the tuple has the cell.
    marks: Vec<u32>,
    tuples: usize,
    /// The sets of the last position that was read, but for the empty cells.
    seen: Vec<u64>,
    /// Its hash in each tuple, and then in each of its numbers.
    hashes: Vec<u32>,
    weights: Box<[i16; ENTRIES]>,
}

/// The smallest overlaps of two neighbours' surroundings, and the largest surroundings: on a grid, the squares of
/// four cells and of nine.
fn tuples(board: &Board) -> Vec<u64> {
    let around = board.around();
    let near = |cell: CellSet| board.step(&cell, &around) | cell;
    let (mut small, mut large) = (Vec::new(), Vec::new());
    for surroundings in board.all.iter().map(CellSet::of).map(near) {
        small.extend(surroundings.iter().map(|other| (near(CellSet::of(other)) & surroundings).words()[0]));
        large.push(surroundings.words()[0]);
    }
    let smallest = small.iter().filter(|tuple| small.iter().all(|other| other == *tuple || other & !**tuple != 0));
    let largest = large.iter().filter(|tuple| large.iter().all(|other| other == *tuple || **tuple & !other != 0));
    let mut tuples: Vec<u64> = smallest.chain(largest).copied().collect();
    tuples.sort_unstable_by_key(|tuple| (tuple.count_ones(), *tuple));
    tuples.dedup();
    tuples.truncate(MOST_TUPLES);
    tuples
}

impl Forecast {
    /// `None` for a board of more than one word.
    pub(super) fn new(game: &Game) -> Option<Self> {
        let layout = &game.layout;
        (layout.width == 1 && layout.sets <= MOST_SETS).then_some(())?;
        let (tuples, mut rng, mut marks) = (tuples(&game.rules.board), Rng::new(0), Vec::new());
        for cell in (1..layout.sets).flat_map(|_| 0..64) {
            marks.extend(tuples.iter().map(|tuple| rng.next() as u32 * (tuple >> cell & 1) as u32));
        }
        let numbers = 2 + (layout.len - 1 - layout.sets).min(MOST_NUMBERS);
        let hashes = (0..tuples.len() + numbers).map(|_| rng.next() as u32).collect();
        let weights = vec![0; ENTRIES].try_into().ok()?;
        Some(Self { marks, tuples: tuples.len(), seen: vec![0; layout.sets - 1], hashes, weights })
    }

    /// What a guess or a lesson costs, in a machine's units of work.
    pub(super) fn work(&self) -> u64 {
        self.hashes.len() as u64
    }

    /// Brings the hashes up to date, and gives what the turn adds to each.
    #[inline(always)]
    fn read(&mut self, Sight { position, choices, attacker }: Sight) -> u32 {
        let (of_tuples, of_numbers) = self.hashes.split_at_mut(self.tuples);
        let mut pieces = 0_u64;
        for (set, (seen, now)) in self.seen.iter_mut().zip(&position[1..]).enumerate() {
            for cell in Wide([std::mem::replace(seen, *now) ^ now]) {
                let marks = &self.marks[(64 * set + cell) * self.tuples..];
                of_tuples.iter_mut().zip(marks).for_each(|(hash, mark)| *hash ^= mark);
            }
            pieces = pieces.rotate_left(7) ^ u64::from(now.count_ones());
        }
        let mix = |number: u64, salt: u64| fold(number ^ salt << 56, 0x9e37_79b9_7f4a_7c15) as u32;
        let (of_counts, of_numbers) = of_numbers.split_at_mut(2);
        of_counts[0] = mix(pieces, 1);
        of_counts[1] = mix((choices as u64) << 8 | u64::from(position[0].count_ones()), 2);
        for ((hash, number), salt) in of_numbers.iter_mut().zip(&position[1 + self.seen.len()..]).zip(3..) {
            *hash = mix(*number, salt);
        }
        mix(Status::of(position).with_last(None).0, 128 + attacker as u64)
    }

    #[inline(always)]
    fn sum(&self, turn: u32) -> i32 {
        self.hashes.iter().map(|hash| i32::from(self.weights[(hash ^ turn) as usize % ENTRIES])).sum()
    }

    /// The log-odds that the attacker wins.
    #[inline(always)]
    pub(super) fn guess(&mut self, sight: Sight) -> i32 {
        let turn = self.read(sight);
        self.sum(turn)
    }

    /// Hears that a search of so many nodes showed whether the attacker wins.
    #[inline(always)]
    pub(super) fn learn(&mut self, sight: Sight, wins: bool, nodes: u64) {
        let (turn, doubt) = (self.read(sight), DOUBT_PER_DOUBLING * (nodes + 1).ilog2() as f32);
        let expected = 1.0 / (1.0 + (-self.sum(turn) as f32 / UNIT as f32).exp());
        let error = if wins { 1.0 - doubt } else { doubt } - expected;
        let step = (error * RATE * UNIT as f32 / self.hashes.len() as f32) as i16;
        for hash in &self.hashes {
            let weight = &mut self.weights[(hash ^ turn) as usize % ENTRIES];
            *weight = weight.saturating_add(step);
        }
    }
}
