//! The tree of any game, walked on its machine.

use std::sync::Arc;

use super::halt::Halt;
use super::prover::{Child, Tree};
use super::table::{Bounds, Entries, Key};
use super::trail::Trail;
use super::{Reached, first_visits};
use crate::engine::game::Game;
use crate::model::position::{Fault, Machine, Move, Position, Status};
use crate::model::typed::{PlayerId, Rules};
use crate::search::symmetry::{Scratch, Symmetries};
use crate::search::{Faulted, Meter, move_hash};

const RECORD_BITS: u32 = 12;
/// The keys of children are put off, as a later child may make them needless, until their positions take so many words.
const MOST_WORDS_PUT_OFF: usize = 1 << 14;

pub(super) struct AnyGame {
    rules: Arc<Rules>,
    machine: Box<dyn Machine>,
    /// Without one, this is the first-visit game.
    trail: Option<Trail>,
    symmetries: Arc<Symmetries>,
    scratch: Scratch,
    attacker: PlayerId,
    words: usize,
    /// The open positions, end to end, and the moves from the start of the game to the last of them.
    positions: Vec<u64>,
    line: Vec<Move>,
    moves: Vec<Move>,
    /// The positions of the children being made.
    made: Vec<u64>,
    /// For each player, the last move with which they ended a game as they wished.
    finishers: Vec<Option<Move>>,
    /// How well each move has done for each player, by their hash.
    records: Vec<i32>,
}

impl AnyGame {
    pub(super) fn new(game: &Game, symmetries: Arc<Symmetries>, trail: Option<Trail>) -> Self {
        Self {
            rules: Arc::clone(&game.rules),
            machine: first_visits(game),
            trail,
            symmetries,
            scratch: Scratch::default(),
            attacker: 0,
            words: game.layout.len,
            positions: Vec::new(),
            line: Vec::new(),
            moves: Vec::new(),
            made: Vec::new(),
            finishers: vec![None; game.rules.seats],
            records: vec![0; 1 << RECORD_BITS],
        }
    }

    fn mover(&self) -> PlayerId {
        Status::of(&self.positions).to_move()
    }

    fn record_of(&self, step: u64) -> usize {
        ((move_hash(&self.rules, Move(step)) ^ (self.mover() as u64) << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            >> (64 - RECORD_BITS)) as usize
    }

    fn faulted(&self, fault: Fault, chosen: Option<Move>) -> Halt {
        Faulted { fault, moves: self.line.iter().copied().chain(chosen).collect() }.into()
    }

    /// Gives the open ones of these children the keys of the positions in `made`.
    fn give_keys(&mut self, children: &mut [Child], limit: u32, table: Entries) {
        let open = children.iter_mut().filter(|child| child.bounds.within(limit).is_none());
        for (child, position) in open.zip(self.made.chunks_exact_mut(self.words)) {
            self.symmetries.least(position, &mut self.scratch);
            child.key = Key::of(self.attacker as u64, position);
            table.prefetch(child.key);
        }
        self.made.clear();
    }

    fn play(&mut self, chosen: Move) -> Result<(), Halt> {
        if let Some(trail) = &mut self.trail {
            trail.truncate(self.line.len() + 1);
            return Ok(trail.play(&mut *self.machine, chosen)?);
        }
        let played = self.machine.play_from(&self.positions[self.positions.len() - self.words..], chosen);
        played.map_err(|fault| self.faulted(fault, Some(chosen)))
    }
}

/// What a position says of the attacker's win, with no search.
pub(super) fn plain_bounds(position: &Position, attacker: PlayerId) -> Bounds {
    let status = Status::of(position);
    match status.outcome() {
        Some(outcome) if outcome.winner() == Some(attacker) => Bounds::exactly(0),
        None if !status.is_out(attacker) => Bounds::at_least(1),
        _ => Bounds::NO_WIN,
    }
}

impl Tree for AnyGame {
    fn begin(&mut self, reached: &Reached, attacker: PlayerId) -> Result<Child, Halt> {
        self.attacker = attacker;
        self.positions.clone_from(&reached.position);
        self.line.clone_from(&reached.moves);
        if let Some(trail) = &mut self.trail {
            trail.follow(&mut *self.machine, &reached.moves)?;
            trail.load(&mut *self.machine)?;
            return Ok(Child { key: trail.key(attacker as u64), bounds: trail.bounds(attacker), promise: 0, step: 0 });
        }
        self.machine.load(&reached.position).map_err(|fault| self.faulted(fault, None))?;
        self.made.clone_from(&reached.position);
        self.symmetries.least(&mut self.made, &mut self.scratch);
        let key = Key::of(attacker as u64, &self.made);
        Ok(Child { key, bounds: plain_bounds(&reached.position, attacker), promise: 0, step: 0 })
    }

    fn attacker_moves(&self) -> bool {
        self.mover() == self.attacker
    }

    fn expand(&mut self, limit: u32, table: Entries, children: &mut Vec<Child>, meter: &Meter) -> Result<u64, Halt> {
        if !self.machine.weights().is_empty() {
            return Err(Halt::Chance);
        }
        let (first, mover, wanted) = (children.len(), self.mover(), self.attacker_moves());
        let mut charged = self.machine.work();
        self.made.clear();
        self.moves.clear();
        self.machine.moves(&mut self.moves);
        if let Some(at) = self.moves.iter().position(|chosen| Some(*chosen) == self.finishers[mover]) {
            self.moves.swap(0, at);
        }
        let mut first_without_key = first;
        for at in 0..self.moves.len() {
            let chosen = self.moves[at];
            self.play(chosen)?;
            meter.spend_on_move(&*self.machine, &mut charged)?;
            let position = self.machine.position();
            let (key, bounds) = match &self.trail {
                Some(trail) => (trail.key(self.attacker as u64), trail.bounds(self.attacker)),
                None => (Key::default(), plain_bounds(position, self.attacker)),
            };
            // The fewer moves the other side has, the smaller the proof.
            let choices = self.machine.move_count().min(1 << 10) as i32;
            let keeps_side = (Status::of(position).to_move() == self.attacker) == wanted;
            // A guide's least distance is nearly always the true one, so the attacker hurries and the others delay.
            let distance = (bounds.least.min(1 << 10) as i32) << 18;
            let promise = self.records[self.record_of(chosen.0)] - if keeps_side { 0 } else { 256 * choices }
                + if wanted { -distance } else { distance };
            children.push(Child { key, bounds, promise, step: chosen.0 });
            match bounds.within(limit) {
                None if self.trail.is_none() => self.made.extend_from_slice(position),
                Some(wins) if wins == wanted => {
                    self.finishers[mover] = if choices == 0 { Some(chosen) } else { self.finishers[mover] };
                    self.made.clear();
                    break;
                }
                _ => {}
            }
            if self.made.len() > MOST_WORDS_PUT_OFF {
                self.give_keys(&mut children[first_without_key..], limit, table);
                first_without_key = children.len();
            }
        }
        self.give_keys(&mut children[first_without_key..], limit, table);
        meter.spend(1)?;
        Ok((children.len() - first) as u64 + 1)
    }

    fn enter(&mut self, child: &Child) -> Result<(), Halt> {
        self.play(Move(child.step))?;
        self.positions.extend_from_slice(self.machine.position());
        self.line.push(Move(child.step));
        Ok(())
    }

    fn leave(&mut self) {
        self.positions.truncate(self.positions.len() - self.words);
        self.line.pop();
    }

    fn learn(&mut self, child: &Child, succeeded: bool, nodes: u64) {
        let at = self.record_of(child.step);
        let (aim, weight) = (if succeeded { 1024 } else { -1024 }, (nodes + 1).ilog2().min(16) as i32);
        self.records[at] += (aim - self.records[at]) * weight / 128;
    }
}
