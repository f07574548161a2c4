//! Judges positions: a player's log-odds are a sum of one entry for each pattern.
//!
//! An entry has several lanes, and whose turn it is and how full the board is decide how much each lane counts. So one sum
//! can be kept up from move to move, while a pattern's worth still depends on who may act on it first.

use super::crossings::{self, Class, Crossings};
use super::features::Features;
use super::odds::{ROUNDER, logistic};
use super::sharing::Factor;
use super::sites::Freedom;
use super::tuples::Cursor;
use crate::model::bits::with_fast_instructions;
use crate::model::position::{Machine, Position, Status};
use crate::model::typed::{MAIN_STAGE, MOST_PLAYERS, PlayerId};

pub(super) const LANES: usize = MOST_PLAYERS;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Lanes(pub(super) [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self, times: f32) {
        self.0 = std::array::from_fn(|lane| self.0[lane] + times * other.0[lane]);
    }

    /// If two players change places, so do their advantages, but what the turn is worth stays.
    #[inline(always)]
    fn as_read_by(&self, id: u32) -> Self {
        const SIGNS: [Lanes; 2] = [Lanes([1.0; LANES]), Lanes([-1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0])];
        Self(std::array::from_fn(|lane| self.0[lane] * SIGNS[id as usize % 2].0[lane]))
    }

    /// Inlined, this would have the compiler keep the lanes of a sum apart, and not in one register.
    #[inline(never)]
    pub(super) fn dot(&self, other: &Self) -> f32 {
        let half: [f32; 4] = std::array::from_fn(|at| self.0[at] * other.0[at] + self.0[at + 4] * other.0[at + 4]);
        (half[0] + half[2]) + (half[1] + half[3])
    }
}

/// What decides how much each lane counts.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    status: Status,
    /// From -1 on an empty board to 1 on a full one.
    fullness: f32,
    tempo: f32,
}

impl Setting {
    #[inline(always)]
    pub(super) fn of(features: &Features, position: &Position) -> Self {
        let empty: u32 = position[..features.game.layout.width].iter().map(|cells| cells.count_ones()).sum();
        let tempo = features.manner.tempo;
        Self { status: Status::of(position), fullness: 1.0 - empty as f32 * features.two_per_cell, tempo }
    }

    /// Between two players, the second's lanes are the first's negated.
    #[inline(always)]
    pub(super) fn lanes(self, seats: usize, player: PlayerId) -> Lanes {
        let mut lanes = Lanes::default();
        if seats == 2 {
            let sign = |player: PlayerId| 1.0 - 2.0 * player as f32;
            let (turn, late) = (self.tempo * sign(self.status.to_move()), self.fullness);
            let staged = if self.status.stage() == MAIN_STAGE { 0.0 } else { 0.7 };
            let middle = 0.5 - late * late;
            lanes.add(
                &Lanes([1.0, turn, late, late * turn, middle, middle * turn, staged, staged * turn]),
                sign(player),
            );
        } else {
            lanes.0[player] = 1.0;
            if 2 * seats <= LANES && self.status.to_move() == player {
                lanes.0[seats + player] = 0.7;
            }
        }
        lanes
    }
}

/// Lanes as whole numbers, which take half the room in the processor's cache and add up exactly.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct Entry([i16; LANES]);

impl Entry {
    const ONE: f32 = 1024.0;

    #[inline(always)]
    fn replace_in(self, sum: &mut [i32; LANES], old: Self) {
        *sum = std::array::from_fn(|lane| sum[lane] + i32::from(self.0[lane]) - i32::from(old.0[lane]));
    }
}

/// The worth of each entry, from the weights.
pub(super) fn fold(features: &Features, weights: &[Lanes], table: &mut Vec<Entry>) {
    table.resize(features.patterns.factors.len(), Entry::default());
    with_fast_instructions(
        #[inline(always)]
        || {
            for (entry, factors) in table.iter_mut().zip(&features.patterns.factors) {
                let mut worth = Lanes::default();
                for Factor { id, times } in factors {
                    worth.add(&weights[*id as usize / 2].as_read_by(*id), *times);
                }
                for (lane, worth) in entry.0.iter_mut().zip(worth.0) {
                    *lane = ((worth * Entry::ONE).clamp(-32_000.0, 32_000.0) + ROUNDER).to_bits() as i16;
                }
            }
        },
    );
    // Empty patterns are the commonest by far. They are worth nothing, and so cost nothing to learn.
    features.patterns.first_entries.iter().for_each(|entry| table[*entry as usize] = Entry::default());
}

/// One thread's judge of positions. It is quickest when each is like the one before.
pub(super) struct Judge<'a> {
    features: &'a Features,
    table: &'a [Entry],
    cursor: Cursor,
    pub(super) crossings: Option<Crossings<'a>>,
    /// What each tuple adds to the sum, and a bit for each for which that is out of date.
    counted: Vec<Entry>,
    stale: Vec<u64>,
    sum: [i32; LANES],
    /// For counting the moves of a player whose turn it is not.
    spare: Option<(Box<dyn Machine>, Vec<u64>)>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(features: &'a Features, table: &'a [Entry]) -> Self {
        let cursor = Cursor::new(&features.sites, &features.patterns);
        let (counted, stale) =
            (vec![Entry::default(); cursor.entries.len()], vec![0; cursor.entries.len().div_ceil(64)]);
        let spare = features.minds_freedom.then(|| (features.game.machine(), features.sites.blank()));
        let crossings = features.arms.as_ref().map(Crossings::new);
        Self { features, table, cursor, crossings, counted, stale, sum: [0; LANES], spare }
    }

    fn freedom(&mut self, machine: &dyn Machine) -> Freedom {
        // The last few moves matter most.
        let measure = |moves: usize| (moves as f32).sqrt();
        let now = (3.0 * measure(machine.move_count())) as i64;
        let Some((spare, turned)) = &mut self.spare else { return [now, 0] };
        let status = machine.status();
        let [first, second] = [0, 1].map(|player| {
            if (player, MAIN_STAGE) == (status.to_move(), status.stage()) {
                return machine.move_count();
            }
            turned.copy_from_slice(machine.position());
            status.with_turn(player, MAIN_STAGE).store(turned);
            spare.load(turned).map_or(0, |()| spare.move_count())
        });
        [0, (8.0 * (measure(first) - measure(second))) as i64]
    }

    fn first_crossing(&self) -> usize {
        self.table.len().saturating_sub(crossings::ENTRIES)
    }

    /// Each cell's classes, or none in a game without crossings.
    pub(super) fn classes_in(&mut self, position: &Position) -> &[[Class; 2]] {
        let table = &self.table[self.first_crossing()..];
        let Some(crossings) = &mut self.crossings else { return &[] };
        with_fast_instructions(
            #[inline(always)]
            || {
                let mut sum = self.sum;
                crossings.follow(
                    position,
                    #[inline(always)]
                    |old, new| table[new].replace_in(&mut sum, table[old]),
                );
                self.sum = sum;
            },
        );
        &crossings.classes
    }

    pub(super) fn log_odds(&mut self, machine: &dyn Machine, player: PlayerId) -> f32 {
        let (features, position, freedom) = (self.features, machine.position(), self.freedom(machine));
        self.classes_in(position);
        with_fast_instructions(
            #[inline(always)]
            || {
                let (patterns, stale) = (&features.patterns, &mut self.stale[..]);
                self.cursor.follow((&features.sites, patterns), position, freedom, |site| patterns.mark(site, stale));
                let (mut sum, counted, entries) = (self.sum, &mut self.counted[..], &self.cursor.entries[..]);
                for (word, stale) in stale.iter_mut().enumerate() {
                    let mut stale = std::mem::take(stale);
                    while stale != 0 {
                        let tuple = word * 64 + stale.trailing_zeros() as usize;
                        stale &= stale - 1;
                        let new = self.table[entries[tuple] as usize];
                        new.replace_in(&mut sum, std::mem::replace(&mut counted[tuple], new));
                    }
                }
                self.sum = sum;
                if let Some(crossings) = &self.crossings {
                    self.table[self.first_crossing() + crossings.entry_of_menaces()]
                        .replace_in(&mut sum, Entry::default());
                }
                let lanes = Setting::of(features, position).lanes(features.game.rules.seats, player);
                Lanes(sum.map(|lane| lane as f32)).dot(&lanes) / Entry::ONE
            },
        )
    }

    /// The entries of the last position, but for those of empty patterns.
    pub(super) fn list_entries(&self, out: &mut Vec<u32>) {
        let mut end = out.len();
        out.resize(end + self.cursor.entries.len(), 0);
        for (entry, first) in self.cursor.entries.iter().zip(&self.features.patterns.first_entries) {
            out[end] = *entry;
            end += usize::from(entry != first);
        }
        out.truncate(end);
        if let Some(crossings) = &self.crossings {
            crossings.each_entry(|entry| out.push((self.first_crossing() + entry) as u32));
        }
    }
}

/// Weights in training. A weight's steps shrink with the root of how much it has been used (as in AdaGrad), and all of them
/// together never overshoot, however many patterns a game has (as in normalised least mean squares).
pub(super) struct ValueTrainer {
    pub(super) weights: Vec<Lanes>,
    /// For each weight, how much it has counted so far, and how much it does in the present position.
    uses: Vec<[f32; 2]>,
    /// The weights that count in the present position, each with its part of the step.
    active: Vec<(u32, f32)>,
}

impl ValueTrainer {
    /// Softens the first steps of a weight.
    const FIRST_VISITS: f32 = 4.0;

    pub(super) fn new(weights: Vec<Lanes>, visits: Vec<f32>) -> Self {
        Self { uses: visits.into_iter().map(|visits| [visits, 0.0]).collect(), active: Vec::new(), weights }
    }

    pub(super) fn visits(&self) -> Vec<f32> {
        self.uses.iter().map(|[visits, _]| *visits).collect()
    }

    /// Moves the judgement of a position towards these scores, one for each player.
    #[inline(always)]
    pub(super) fn train(&mut self, features: &Features, entries: &[u32], setting: Setting, scores: &[f32], rate: f32) {
        let (weights, uses) = (&mut self.weights[..], &mut self.uses[..]);
        self.active.resize(2 * entries.len(), (0, 0.0));
        let (active, mut count) = (&mut self.active[..], 0);
        for entry in entries {
            for Factor { id: weight, times: amount } in features.patterns.factors[*entry as usize] {
                let [_, so_far] = &mut uses[weight as usize];
                active[count].0 = weight;
                count += usize::from(std::mem::replace(so_far, *so_far + amount).to_bits() == 0);
            }
        }
        let (mut sum, mut norm) = (Lanes::default(), 0.0);
        for (weight, step) in &mut active[..count] {
            let [visits, amount] = uses[*weight as usize];
            let visits = visits + amount * amount;
            uses[*weight as usize] = [visits, 0.0];
            sum.add(&weights[*weight as usize / 2].as_read_by(*weight), amount);
            *step = amount / (visits + Self::FIRST_VISITS).sqrt();
            norm += amount * *step;
        }
        let (seats, mut change) = (scores.len(), Lanes::default());
        for (player, score) in scores.iter().enumerate().take(if seats == 2 { 1 } else { seats }) {
            let lanes = setting.lanes(seats, player);
            change.add(
                &lanes,
                rate * (score - logistic(sum.dot(&lanes))) / ((1.0 + rate * norm / 2.0) * lanes.dot(&lanes)),
            );
        }
        for (weight, step) in &active[..count] {
            weights[*weight as usize / 2].add(&change.as_read_by(*weight), *step);
        }
    }
}
