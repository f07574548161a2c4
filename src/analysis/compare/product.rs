//! The proof: visits every pair of positions that two games reach together under one dictionary.

use std::sync::atomic::Ordering::Relaxed;

use super::dictionary::Dictionary;
use super::pair::Pair;
use super::{Parting, Stop};
use crate::engine::game::Game;
use crate::model::position::{Fault, Move, Outcome, Status};
use crate::model::typed::{Op, Rules, TermId, Uses, Value};
use crate::search::Shortfall;
use crate::search::graph::PositionTable;

/// After the second game turns out to have more moves, a parting that shows in the first is looked for this long.
const NODES_FOR_A_PLAINER_PARTING: u64 = 300_000;

pub(super) enum Finding {
    Alike {
        positions: usize,
    },
    Parted(Parting),
    /// They are alike if `repeated` is ignored, and may not be with it.
    Repetition,
    OutOfNodes,
}

struct Product<'a, 'b> {
    pair: &'a mut Pair<'b>,
    dictionary: &'a mut Dictionary,
    pairs: PositionTable,
    /// The pair from which each was first reached.
    parents: Vec<u32>,
    /// Where the second position of a pair begins.
    split: usize,
    /// The numbers of repetitions that the rules ask about; `None` if they are not all constants.
    repetitions: Option<Vec<i64>>,
    treats_repetition_alike: bool,
    may_go_round: bool,
}

/// Finds a shortest parting, if there is one within about so many nodes.
pub(super) fn walk(pair: &mut Pair, dictionary: &mut Dictionary, nodes: u64) -> Result<Finding, Stop> {
    pair.start()?;
    let first = [pair.machines[0].position(), pair.machines[1].position()].concat();
    let mut repetitions = Some(Vec::new());
    for rules in pair.rules() {
        rules.endings.iter().for_each(|ending| note_repetitions(rules, ending.condition, &mut repetitions));
    }
    let mut walk = Product {
        pairs: PositionTable::new(&pair.games, &first)?,
        parents: vec![0],
        split: pair.games[0].layout.len,
        treats_repetition_alike: repetitions.is_some(),
        may_go_round: pair.games.iter().any(|game| game.layout.moves_at.is_some()),
        repetitions,
        pair,
        dictionary,
    };
    walk.run(nodes)
}

fn note_repetitions(rules: &Rules, id: TermId, found: &mut Option<Vec<i64>>) {
    let term = &rules.terms[id];
    if matches!(term.op, Op::Repeated(_)) {
        match (&rules.terms[term.args[0]].op, found.as_mut()) {
            (Op::Constant(value), Some(found)) if let Value::Number(times) = **value => {
                found.extend((!found.contains(&times)).then_some(times));
            }
            _ => *found = None,
        }
    } else if term.uses.contains(Uses::REPEATED) {
        term.args.iter().for_each(|arg| crate::language::deep(|| note_repetitions(rules, *arg, found)));
    }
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
                self.treats_repetition_alike &= found.is_some();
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
            None if self.repeats_alike()? => Finding::Alike { positions: number },
            None => Finding::Repetition,
        })
    }

    fn room(&self) -> usize {
        self.pair.meter.budget.memory_bytes.saturating_sub(4 * self.parents.len())
    }

    fn add(&mut self, positions: &[u64], parent: usize, layer_end: usize) -> Result<(), Shortfall> {
        let room = self.room();
        self.pairs.add_positions(positions, room, |number| {
            self.may_go_round |= (number as usize) < layer_end;
            if number as usize == self.parents.len() {
                self.parents.push(parent as u32);
            }
        })
    }

    fn load(&mut self, position: &[u64]) -> Result<(), Fault> {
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
        for at in 0..self.pair.matched.len() {
            let (both, start) = (self.pair.matched[at], after.len());
            self.play(position, both, 1, after).map_err(|_| both[0]).inspect_err(|_| after.truncate(start))?;
            for times in self.repetitions.clone().unwrap_or_default() {
                let mut again = Vec::new();
                self.treats_repetition_alike &= self.play(position, both, times, &mut again).is_ok() && {
                    let result = |position: &[u64]| Status::of(position).outcome().map(Outcome::winner);
                    again == after[start..]
                        || result(&again).is_some() && result(&again) == result(&again[..self.split])
                };
            }
        }
        Ok(())
    }

    /// The first game's moves on the way to a pair.
    fn moves_to(&mut self, mut number: usize) -> Vec<Move> {
        let (mut moves, mut position, mut after) = (Vec::new(), self.pairs.blank(), Vec::new());
        while number > 0 {
            self.pairs.read(self.parents[number] as usize, &mut position);
            // All of this has been done before, without fault.
            let _ = self.load(&position);
            self.pair.inspect(self.dictionary);
            after.clear();
            let _ = self.play_each(&position, &mut after);
            let at = after.chunks_exact(position.len()).position(|child| self.pairs.find(child) == Some(number));
            moves.extend(at.map(|at| self.pair.matched[at][0]));
            number = self.parents[number] as usize;
        }
        moves.reverse();
        moves
    }

    /// Whether `repeated` is never met, or else holds in both games at the same moves and to the same effect.
    fn repeats_alike(&mut self) -> Result<bool, Stop> {
        if !self.may_go_round || self.pair.rules().iter().all(|rules| !rules.uses.contains(Uses::REPEATED)) {
            return Ok(true);
        }
        let [first, second] = self.pair.games;
        Ok(self.treats_repetition_alike && {
            let both = self.count_distinct(&[first, second], 0)?;
            self.count_distinct(&[first], 0)? == both && self.count_distinct(&[second], self.split)? == both
        })
    }

    /// How many different positions of these games, `moves` aside, the unfinished pairs hold from that word on.
    fn count_distinct(&mut self, games: &[&Game], from: usize) -> Result<usize, Stop> {
        let (mut position, room) = (self.pairs.blank(), self.room().saturating_sub(self.pairs.bytes()));
        let words = from..from + games.iter().map(|game| game.layout.len).sum::<usize>();
        let mut distinct: Option<PositionTable> = None;
        for number in 0..self.pairs.len() {
            self.pairs.read(number, &mut position);
            for (game, start) in self.pair.games.iter().zip([0, self.split]) {
                game.layout.moves_at.into_iter().for_each(|at| position[start + at] = 0);
            }
            match &mut distinct {
                None => distinct = Some(PositionTable::new(games, &position[words.clone()])?),
                Some(_) if Status::of(&position).outcome().is_some() => {}
                Some(distinct) => distinct.add_positions(&position[words.clone()], room, |_| {})?,
            }
            self.pair.pay(1)?;
        }
        Ok(distinct.map_or(0, |distinct| distinct.len()))
    }
}
