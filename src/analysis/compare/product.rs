//! The proof: visits every pair of positions that two games reach together under one dictionary.

use std::sync::atomic::Ordering::Relaxed;

use super::dictionary::Dictionary;
use super::pair::Pair;
use super::{Finding, Parting, Proof, Stop};
use crate::analysis::repeats::someone_drops_out;
use crate::model::position::{Fault, Move, Outcome, Status};
use crate::search::Shortfall;
use crate::search::graph::{NOWHERE, Node, Parents, PositionTable};

/// After the second game turns out to have more moves, a parting that shows in the first is looked for this long.
const NODES_FOR_A_PLAINER_PARTING: u64 = 300_000;

struct Product<'a, 'b> {
    pair: &'a mut Pair<'b>,
    dictionary: &'a mut Dictionary,
    pairs: PositionTable,
    parents: Parents,
    /// Where the second position of a pair begins.
    split: usize,
    /// The numbers of visits that either game asks about.
    counts: Vec<i64>,
    /// Whether a repetition can change what a move does, and whether it then always ends both games alike.
    repetition_matters: bool,
    treats_repetition_alike: bool,
    /// Whether a move leads to a pair that is no further from the start, or puts a player out.
    has_irregular_move: bool,
}

/// Finds a shortest parting, if there is one within about so many nodes.
pub(super) fn walk(pair: &mut Pair, dictionary: &mut Dictionary, nodes: u64) -> Result<Finding, Stop> {
    pair.start()?;
    let first = [pair.machines[0].position(), pair.machines[1].position()].concat();
    let mut product = Product {
        pairs: PositionTable::new(&pair.games, &first)?,
        parents: Parents(vec![NOWHERE]),
        split: pair.games[0].layout.len,
        counts: pair.repeats.iter().flat_map(|repeats| &repeats.counts).copied().collect(),
        repetition_matters: false,
        treats_repetition_alike: true,
        has_irregular_move: false,
        pair,
        dictionary,
    };
    product.counts.sort_unstable();
    product.counts.dedup();
    product.run(nodes)
}

impl Product<'_, '_> {
    fn run(&mut self, nodes: u64) -> Result<Finding, Stop> {
        let meter = self.pair.meter;
        let (mut until, mut found) = (meter.spent().saturating_add(nodes), None);
        let (mut position, mut after, mut number, mut layer_end) = (self.pairs.blank(), Vec::new(), 0, 1);
        while number < self.pairs.len() && meter.spent() < until {
            if number == layer_end {
                layer_end = self.pairs.len();
            }
            self.pairs.read(number, &mut position);
            after.clear();
            let is_sound = self.load(&position).is_ok();
            let difference = is_sound.then(|| self.pair.inspect(self.dictionary)).flatten();
            let faulty = if is_sound { self.play_each(&position, &mut after).err() } else { None };
            if !is_sound || faulty.is_some() || difference.is_some_and(|it| found.is_none() || !it.is_mirrored()) {
                let moves: Vec<Move> = self.moves_to(number).into_iter().chain(faulty).collect();
                // Playing it through reports a fault, and may show that `repeated` ends the games first.
                found = Parting::better(found, self.pair.replay(self.dictionary, &moves)?);
                until = until.min(meter.spent() + NODES_FOR_A_PLAINER_PARTING);
                if found.as_ref().is_none_or(|parting| !parting.is_mirrored()) {
                    return Ok(found.map_or(Finding::Repetition, Finding::Parted));
                }
            }
            self.add(&after, number, layer_end)?;
            self.pair.pay(1 + (after.len() / position.len()) as u64)?;
            number += 1;
            meter.progress.listed.store(self.pairs.len() as u64, Relaxed);
            meter.progress.followed.store(number as u64, Relaxed);
        }
        Ok(match found {
            Some(parting) => Finding::Parted(parting),
            None if number < self.pairs.len() => Finding::OutOfNodes,
            None if self.repeats_alike()? => Finding::Alike(Proof::Positions(number)),
            None => Finding::Repetition,
        })
    }

    fn room(&self) -> usize {
        self.pair.meter.budget.memory_bytes.saturating_sub(4 * self.parents.0.len())
    }

    fn add(&mut self, positions: &[u64], parent: usize, layer_end: usize) -> Result<(), Shortfall> {
        let room = self.room();
        self.pairs.add_positions(positions, room, |number| {
            self.has_irregular_move |= (number as usize) < layer_end;
            if number as usize == self.parents.0.len() {
                self.parents.0.push(parent as Node);
            }
        })
    }

    fn load(&mut self, position: &[u64]) -> Result<(), Fault> {
        self.pair.machines.iter_mut().for_each(|machine| machine.history().pretend(1));
        self.pair.meter.run(&mut *self.pair.machines[0], |machine| machine.load(&position[..self.split]))?;
        self.pair.meter.run(&mut *self.pair.machines[1], |machine| machine.load(&position[self.split..]))
    }

    /// Makes a move in both games as if its position then stood for the `times`th time.
    fn play(&mut self, position: &[u64], both: [Move; 2], times: i64, after: &mut Vec<u64>) -> Result<(), Fault> {
        let (first, second) = position.split_at(self.split);
        for ((machine, position), chosen) in self.pair.machines.iter_mut().zip([first, second]).zip(both) {
            machine.history().pretend(times);
            self.pair.meter.run(&mut **machine, |machine| machine.play_from(position, chosen))?;
            after.extend_from_slice(machine.position());
        }
        Ok(())
    }

    /// Appends the pair after each matched move. Fails with a move on which the rules fault.
    fn play_each(&mut self, position: &[u64], after: &mut Vec<u64>) -> Result<(), Move> {
        let split = self.split;
        for at in 0..self.pair.matched.len() {
            let (both, start) = (self.pair.matched[at], after.len());
            self.play(position, both, 1, after).map_err(|_| both[0]).inspect_err(|_| after.truncate(start))?;
            let drops_out = |from: &[u64], to: &[u64]| {
                someone_drops_out(from, to) || someone_drops_out(&from[..split], &to[..split])
            };
            let result = |position: &[u64]| Status::of(position).outcome().map(Outcome::winner);
            for at in 0..self.counts.len() {
                let mut again = Vec::new();
                let is_sound = self.play(position, both, self.counts[at], &mut again).is_ok();
                // Whether it was a repetition just before a player dropped out, the pairs do not show.
                let is_hidden = drops_out(position, &after[start..]) || is_sound && drops_out(position, &again);
                self.has_irregular_move |= is_hidden;
                if again != after[start..] {
                    self.repetition_matters = true;
                    self.treats_repetition_alike &=
                        is_sound && !is_hidden && result(&again).is_some() && result(&again) == result(&again[..split]);
                }
            }
        }
        Ok(())
    }

    /// The first game's moves on the way to a pair.
    fn moves_to(&mut self, number: usize) -> Vec<Move> {
        let (mut position, mut after) = (self.pairs.blank(), Vec::new());
        let path = self.parents.path_to(number as Node);
        let between = |nodes: &[Node]| {
            self.pairs.read(nodes[0] as usize, &mut position);
            // All of this has been done before, without fault.
            let _ = self.load(&position);
            self.pair.inspect(self.dictionary);
            after.clear();
            let _ = self.play_each(&position, &mut after);
            let is_next = |child: &[u64]| self.pairs.find(child) == Some(nodes[1] as usize);
            Some(self.pair.matched[after.chunks_exact(position.len()).position(is_next)?][0])
        };
        path.windows(2).filter_map(between).collect()
    }

    /// Whether `repeated` is never met, or else holds in both games at the same moves and to the same effect.
    fn repeats_alike(&mut self) -> Result<bool, Stop> {
        let repeats = &self.pair.repeats;
        let can_be_pretended = repeats.iter().all(|repeats| repeats.can_be_pretended);
        if repeats.iter().any(|repeats| repeats.decides_moves) {
            return Ok(false);
        } else if can_be_pretended && !self.repetition_matters {
            return Ok(true);
        }
        let classes = [self.classes(0)?, self.classes(1)?];
        let never_repeats = |side: usize| !repeats[side].matter() || self.keeps_to_one_depth(&classes[side]);
        Ok(can_be_pretended && self.treats_repetition_alike && classes[0] == classes[1]
            || !self.has_irregular_move && never_repeats(0) && never_repeats(1))
    }

    /// For each pair, the first unfinished one that `repeated` takes for the same in one of the games.
    fn classes(&self, side: usize) -> Result<Vec<Option<Node>>, Stop> {
        let (mut both, room) =
            (self.pairs.blank(), self.room().saturating_sub(self.pairs.bytes() + 20 * self.pairs.len()));
        let mut read = |number: usize| {
            self.pairs.read(number, &mut both);
            let mut position = [&both[..self.split], &both[self.split..]][side].to_vec();
            let goes_on = Status::of(&position).outcome().is_none();
            self.pair.repeats[side].strip(&mut position);
            (position, goes_on)
        };
        let (mut unfinished, mut firsts) = (PositionTable::new(&[self.pair.games[side]], &read(0).0)?, vec![0]);
        for number in 0..self.pairs.len() {
            let (position, goes_on) = read(number);
            firsts.extend((goes_on && unfinished.insert(&position, room)?.1).then_some(number as Node));
            self.pair.pay(2)?;
        }
        Ok((0..self.pairs.len()).map(|number| unfinished.find(&read(number).0).map(|class| firsts[class])).collect())
    }

    /// Whether the pairs of each class are all as far from the start.
    fn keeps_to_one_depth(&self, classes: &[Option<Node>]) -> bool {
        let mut depths: Vec<u32> = Vec::new();
        for parent in &self.parents.0 {
            depths.push(depths.get(*parent as usize).map_or(0, |depth| depth + 1));
        }
        classes.iter().zip(&depths).all(|(first, depth)| first.is_none_or(|first| depths[first as usize] == *depth))
    }
}
