//! A game's first moves, unrolled, and the part that each word plays in them.

use std::iter::successors;
use std::ops::Range;

use foldhash::HashMap;

use super::Stop;
use super::dictionary::{Spelling, Word, spelling};
use super::pair::{Pair, appearance, lowest_terms};
use crate::engine::game::Game;
use crate::model::position::{Choice, Fault, Machine, Move, Position};
use crate::model::typed::KindId;
use crate::search::graph::{Node, PositionTable};
use crate::search::symmetry::{class_count, mix};
use crate::search::{Faulted, Meter, Root, Shortfall};

#[derive(Clone, Copy)]
struct Edge {
    from: Node,
    to: Node,
    /// An index into `Unrolling::labels`.
    label: u32,
}

/// The positions after each number of moves. One that can be reached at two depths is there twice, and so is
/// one whose past may matter. Nothing that is worked out from it depends on which lines of play are taken as one.
pub(super) struct Unrolling<'a> {
    game: &'a Game,
    /// Which of the two games it is.
    side: usize,
    /// Whether `repeated` can tell two ways to one position apart, and whether a placement from a hand ends that.
    past_matters: bool,
    hands_only_shrink: bool,
    /// In the order in which they are first played.
    pub(super) words: Vec<Word>,
    /// Each set among the words with each of its cells, by their indexes.
    members: Vec<(u32, u32)>,
    /// Each move's words, and its weight.
    labels: Vec<([u32; 3], u64)>,
    label_numbers: HashMap<(Spelling, u64), u32>,
    word_numbers: HashMap<Word, u32>,
    appearances: Vec<u64>,
    /// For each node but the first, the node and the move by which it was first reached.
    arrivals: Vec<(Node, Move)>,
    steps: Vec<Edge>,
    /// For each depth, how many steps lead up to it and how many words they use.
    depths: Vec<(usize, usize)>,
    deepest: Layer,
}

/// The nodes at one depth.
#[derive(Default)]
struct Layer {
    nodes: Range<Node>,
    /// The positions of those whose past does not matter, and their nodes.
    positions: Option<PositionTable>,
    merged: Vec<Node>,
}

impl Layer {
    /// The node for a position, which is new unless it can be merged with an earlier one.
    fn add(&mut self, game: &Game, position: &Position, can_merge: bool, most_bytes: usize) -> Result<Node, Shortfall> {
        if can_merge {
            match &mut self.positions {
                None => self.positions = Some(PositionTable::new(&[game], position)?),
                Some(positions) => {
                    if let (known, false) = positions.insert(position, most_bytes)? {
                        return Ok(self.merged[known as usize]);
                    }
                }
            }
            self.merged.push(self.nodes.end);
        }
        self.nodes.end += 1;
        Ok(self.nodes.end - 1)
    }
}

impl<'a> Unrolling<'a> {
    pub(super) fn new(pair: &Pair<'a>, side: usize) -> Result<Self, Stop> {
        let game = pair.games[side];
        let machine = Root { game, moves: &[] }.machine().map_err(|faulted| Stop::Fault(side, Box::new(faulted)))?;
        let mut deepest = Layer::default();
        deepest.add(game, machine.position(), true, usize::MAX)?;
        Ok(Self {
            game,
            side,
            past_matters: pair.repeats[side].matter(),
            hands_only_shrink: pair.repeats[side].hands_only_shrink,
            words: Vec::new(),
            members: Vec::new(),
            labels: Vec::new(),
            label_numbers: HashMap::default(),
            word_numbers: HashMap::default(),
            appearances: vec![appearance(&*machine)],
            arrivals: Vec::new(),
            steps: Vec::new(),
            depths: vec![(0, 0)],
            deepest,
        })
    }

    pub(super) fn depth(&self) -> usize {
        self.depths.len() - 1
    }

    /// Whether every game is over by this depth.
    pub(super) fn is_whole(&self) -> bool {
        self.deepest.nodes.is_empty()
    }

    /// Goes one move deeper, unless there would then be more than so many steps.
    pub(super) fn deepen(&mut self, most_steps: usize, meter: &Meter) -> Result<bool, Stop> {
        let (mut machine, mut legal) = (self.game.machine(), Vec::new());
        let first = self.deepest.nodes.end;
        let mut next = Layer { nodes: first..first, ..Layer::default() };
        for from in self.deepest.nodes.clone() {
            self.go_to(from, &mut *machine, meter).map_err(|fault| self.faulted(fault, from, None))?;
            legal.clear();
            machine.moves(&mut legal);
            if self.steps.len() + legal.len() > most_steps {
                self.steps.truncate(self.depths[self.depth()].0);
                self.appearances.truncate(first as usize);
                self.arrivals.truncate(first as usize - 1);
                return Ok(false);
            }
            let (mover, weights) = (machine.status().to_move(), lowest_terms(machine.weights()).collect::<Vec<_>>());
            let (position, history) = (machine.position().to_vec(), machine.history().len());
            for (at, &chosen) in legal.iter().enumerate() {
                machine.history().truncate(history);
                let played = meter.run(&mut *machine, |machine| machine.play_from(&position, chosen));
                played.map_err(|fault| self.faulted(fault, from, Some(chosen)))?;
                let can_merge = !self.past_matters || self.is_for_good(chosen);
                let to = next.add(self.game, machine.position(), can_merge, meter.budget.memory_bytes / 8)?;
                if to as usize == self.appearances.len() {
                    self.appearances.push(appearance(&*machine));
                    self.arrivals.push((from, chosen));
                }
                let label =
                    self.label(spelling(&self.game.rules, mover, chosen), weights.get(at).copied().unwrap_or(0));
                self.steps.push(Edge { from, to, label });
            }
            meter.spend(1 + legal.len() as u64 / 2)?;
        }
        self.deepest = next;
        self.depths.push((self.steps.len(), self.words.len()));
        Ok(true)
    }

    /// Whether no position from before this move can stand again.
    fn is_for_good(&self, made: Move) -> bool {
        let is_limited = |kind: KindId| self.game.rules.kinds[kind].hands.is_some();
        self.hands_only_shrink && matches!(made.choice(), Choice::Place { kind, .. } if is_limited(kind))
    }

    /// Takes a machine to a node of the deepest layer.
    fn go_to(&self, node: Node, machine: &mut dyn Machine, meter: &Meter) -> Result<(), Fault> {
        if let Some(positions) = self.deepest.positions.as_ref().filter(|_| !self.past_matters) {
            let mut position = positions.blank();
            positions.read((node - self.deepest.nodes.start) as usize, &mut position);
            machine.history().pretend(1);
            return meter.run(machine, |machine| machine.load(&position));
        }
        machine.history().begin();
        meter.run(machine, |machine| machine.start())?;
        self.moves_to(node).into_iter().try_for_each(|made| meter.run(machine, |machine| machine.play(made)))
    }

    fn moves_to(&self, node: Node) -> Vec<Move> {
        let arrival = |node: Node| Some(self.arrivals[node.checked_sub(1)? as usize]);
        let mut moves: Vec<Move> =
            successors(arrival(node), |(from, _)| arrival(*from)).map(|(_, made)| made).collect();
        moves.reverse();
        moves
    }

    /// A fault met in leaving a position, with a game that leads to it.
    fn faulted(&self, fault: Fault, node: Node, last: Option<Move>) -> Stop {
        Stop::Fault(
            self.side,
            Box::new(Faulted { fault, moves: self.moves_to(node).into_iter().chain(last).collect() }),
        )
    }

    fn label(&mut self, spelling: Spelling, weight: u64) -> u32 {
        if let Some(known) = self.label_numbers.get(&(spelling, weight)) {
            return *known;
        }
        let words = spelling.map(|word| self.number(word));
        self.labels.push((words, weight));
        *self.label_numbers.entry((spelling, weight)).or_insert(self.labels.len() as u32 - 1)
    }

    fn number(&mut self, word: Word) -> u32 {
        let new = self.words.len() as u32;
        let number = *self.word_numbers.entry(word).or_insert(new);
        if number == new {
            self.words.push(word);
            if let Word::Set(target) = word {
                for cell in self.game.rules.targets.cells(target).iter() {
                    let cell = self.number(Word::Cell(cell));
                    self.members.push((number, cell));
                }
            }
        }
        number
    }

    /// A first colour for each word that is played within this depth.
    pub(super) fn colours(&self, depth: usize) -> Vec<u64> {
        self.words[..self.depths[depth].1]
            .iter()
            .map(|word| u64::from(*word == Word::Blank) + 2 * u64::from(word.is_set()))
            .collect()
    }

    /// Colour refinement: splits classes of words until those of one colour are played in the same ways within this depth.
    pub(super) fn refined(&self, mut colours: Vec<u64>, depth: usize, meter: &Meter) -> Result<Vec<u64>, Stop> {
        let (steps, words) = (&self.steps[..self.depths[depth].0], colours.len());
        let positions = steps.iter().map(|step| step.to as usize).max().unwrap_or(0) + 1;
        let mut classes = class_count(&colours);
        loop {
            let colour = |word: &u32| colours.get(*word as usize).copied().unwrap_or(0);
            let hue = |(label, weight): &([u32; 3], u64)| label.iter().map(colour).fold(*weight, mix);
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
            for ((label, _), used) in self.labels.iter().zip(uses).filter(|(_, used)| *used != 0) {
                for (word, location) in label.iter().zip(0..) {
                    colours[*word as usize] = colours[*word as usize].wrapping_add(mix(used, location));
                }
            }
            let (before, in_reach) =
                (colours.clone(), self.members.iter().take_while(|(set, _)| (*set as usize) < words));
            for (set, cell) in in_reach.map(|(set, cell)| (*set as usize, *cell as usize)) {
                colours[set] = colours[set].wrapping_add(mix(before[cell], 3));
                colours[cell] = colours[cell].wrapping_add(mix(before[set], 4));
            }
            meter.spend(steps.len() as u64 / 8 + colours.len() as u64)?;
            if std::mem::replace(&mut classes, class_count(&colours)) >= classes {
                return Ok(colours);
            }
        }
    }
}
