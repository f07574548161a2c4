//! A game's first moves, unrolled, and the part that each word plays in them.

use foldhash::HashMap;

use super::Stop;
use super::dictionary::{Spelling, Word, spelling};
use super::pair::{appearance, lowest_terms};
use crate::engine::game::Game;
use crate::model::position::{Fault, Move};
use crate::search::Meter;
use crate::search::graph::PositionTable;
use crate::search::symmetry::{class_count, mix};
use crate::search::{Faulted, Root};

#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
    /// An index into `Unrolling::labels`.
    label: u32,
}

/// The positions after each number of moves. One that can be reached at two depths is there twice.
/// Nothing that is worked out from it depends on which lines of play the rules take as one position.
pub(super) struct Unrolling<'a> {
    game: &'a Game,
    /// Which of the two games it is.
    side: usize,
    /// In the order in which they are first played.
    pub(super) words: Vec<Word>,
    /// Each move's words, and its weight.
    labels: Vec<([u32; 3], u64)>,
    label_numbers: HashMap<(Spelling, u64), u32>,
    word_numbers: HashMap<Word, u32>,
    appearances: Vec<u64>,
    steps: Vec<Edge>,
    /// For each depth, how many steps lead up to it and how many words they use.
    depths: Vec<(usize, usize)>,
    deepest: Option<PositionTable>,
}

impl<'a> Unrolling<'a> {
    pub(super) fn new(game: &'a Game, side: usize) -> Result<Self, Stop> {
        let machine = Root { game, moves: &[] }.machine().map_err(|faulted| Stop::Fault(side, Box::new(faulted)))?;
        let (words, labels, label_numbers, word_numbers, steps) = Default::default();
        let (appearances, deepest) =
            (vec![appearance(&*machine)], Some(PositionTable::new(&[game], machine.position())?));
        Ok(Self {
            game,
            side,
            words,
            labels,
            label_numbers,
            word_numbers,
            appearances,
            steps,
            depths: vec![(0, 0)],
            deepest,
        })
    }

    pub(super) fn depth(&self) -> usize {
        self.depths.len() - 1
    }

    /// Whether every game is over by this depth.
    pub(super) fn is_whole(&self) -> bool {
        self.deepest.is_none()
    }

    /// Goes one move deeper, unless there would then be more than so many steps.
    pub(super) fn deepen(&mut self, most_steps: usize, meter: &Meter) -> Result<bool, Stop> {
        let (steps, words) = self.depths[self.depth()];
        let (positions, deepest) = (self.appearances.len(), self.deepest.take());
        if let Some(deepest) = deepest
            && !self.follow(&deepest, most_steps, meter)?
        {
            self.steps.truncate(steps);
            self.appearances.truncate(positions);
            self.deepest = Some(deepest);
            return Ok(false);
        }
        self.depths.push((self.steps.len(), words.max(self.words.len())));
        Ok(true)
    }

    fn follow(&mut self, layer: &PositionTable, most_steps: usize, meter: &Meter) -> Result<bool, Stop> {
        let (mut machine, mut position, mut legal) = (self.game.machine(), layer.blank(), Vec::new());
        let (next_first, mut next) = (self.appearances.len(), None::<PositionTable>);
        for (number, from) in (next_first - layer.len()..next_first).enumerate() {
            layer.read(number, &mut position);
            meter
                .run(&mut *machine, |machine| machine.load(&position))
                .map_err(|fault| self.faulted(fault, from, None))?;
            legal.clear();
            machine.moves(&mut legal);
            let (mover, weights) = (machine.status().to_move(), lowest_terms(machine.weights()).collect::<Vec<_>>());
            if self.steps.len() + legal.len() > most_steps {
                return Ok(false);
            }
            for (at, chosen) in legal.iter().enumerate() {
                meter
                    .run(&mut *machine, |machine| machine.play_from(&position, *chosen))
                    .map_err(|fault| self.faulted(fault, from, Some(*chosen)))?;
                let mut to = next_first as u32;
                match &mut next {
                    None => next = Some(PositionTable::new(&[self.game], machine.position())?),
                    Some(next) => {
                        next.add_positions(machine.position(), meter.budget.memory_bytes / 8, |at| to += at)?
                    }
                }
                if to as usize == self.appearances.len() {
                    self.appearances.push(appearance(&*machine));
                }
                let label =
                    self.label(spelling(&self.game.rules, mover, *chosen), weights.get(at).copied().unwrap_or(0));
                self.steps.push(Edge { from: from as u32, to, label });
            }
            meter.spend(1 + legal.len() as u64 / 2)?;
        }
        self.deepest = next;
        Ok(true)
    }

    fn label(&mut self, spelling: Spelling, weight: u64) -> u32 {
        *self.label_numbers.entry((spelling, weight)).or_insert_with(|| {
            let number = |word: Word| {
                *self.word_numbers.entry(word).or_insert_with(|| {
                    self.words.push(word);
                    self.words.len() as u32 - 1
                })
            };
            self.labels.push((spelling.map(number), weight));
            self.labels.len() as u32 - 1
        })
    }

    /// A fault met in leaving a position, with a game that leads to it.
    fn faulted(&self, fault: Fault, mut position: usize, last: Option<Move>) -> Stop {
        let mut spellings = Vec::new();
        for step in self.steps.iter().rev() {
            if step.to as usize == position {
                spellings.push(self.labels[step.label as usize].0.map(|word| self.words[word as usize]));
                position = step.from as usize;
            }
        }
        let (mut machine, mut moves) = (self.game.machine(), Vec::new());
        // These moves have been made before, without fault.
        let _ = machine.start();
        for wanted in spellings.into_iter().rev() {
            let (mover, mut legal) = (machine.status().to_move(), Vec::new());
            machine.moves(&mut legal);
            let found = legal.into_iter().find(|legal| spelling(&self.game.rules, mover, *legal) == wanted);
            moves.extend(found.filter(|found| machine.play(*found).is_ok()));
        }
        moves.extend(last);
        Stop::Fault(self.side, Box::new(Faulted { fault, moves }))
    }

    /// A first colour for each word that is played within this depth.
    pub(super) fn colours(&self, depth: usize) -> Vec<u64> {
        self.words[..self.depths[depth].1].iter().map(|word| u64::from(*word == Word::Blank)).collect()
    }

    /// Splits classes of words until those of one colour are played in the same ways within this depth.
    pub(super) fn refined(&self, mut colours: Vec<u64>, depth: usize, meter: &Meter) -> Result<Vec<u64>, Stop> {
        let steps = &self.steps[..self.depths[depth].0];
        let positions = steps.iter().map(|step| step.to as usize).max().unwrap_or(0) + 1;
        let mut classes = class_count(&colours);
        loop {
            let colour = |word: &u32| colours.get(*word as usize).copied().unwrap_or(0);
            let hue = |(words, weight): &([u32; 3], u64)| words.iter().map(colour).fold(*weight, mix);
            let hues: Vec<u64> = self.labels.iter().map(hue).collect();
            // What follows each position, and the sum over the ways to it of what went before.
            let (mut futures, mut pasts) = (self.appearances[..positions].to_vec(), vec![0_u64; positions]);
            let sense = |step: &Edge, futures: &[u64]| mix(hues[step.label as usize], futures[step.to as usize]);
            for step in steps.iter().rev() {
                futures[step.from as usize] = futures[step.from as usize].wrapping_add(sense(step, &futures));
            }
            let mut uses = vec![0_u64; self.labels.len()];
            pasts[0] = futures[0] | 1;
            for step in steps {
                let past = pasts[step.from as usize].wrapping_mul(sense(step, &futures) | 1);
                pasts[step.to as usize] = pasts[step.to as usize].wrapping_add(past);
                uses[step.label as usize] = uses[step.label as usize].wrapping_add(past);
            }
            colours.iter_mut().for_each(|colour| *colour = mix(*colour, futures[0]));
            for ((words, _), used) in self.labels.iter().zip(uses).filter(|(_, used)| *used != 0) {
                for (word, location) in words.iter().zip(0..) {
                    colours[*word as usize] = colours[*word as usize].wrapping_add(mix(used, location));
                }
            }
            meter.spend(steps.len() as u64 / 8 + colours.len() as u64)?;
            if std::mem::replace(&mut classes, class_count(&colours)) >= classes {
                return Ok(colours);
            }
        }
    }
}
