//! The tree of any game, walked on its machine.

use std::sync::Arc;

use super::forecast::{Forecast, Sight, UNIT};
use super::halt::Halt;
use super::oracle::EVENTUALLY;
use super::prover::{Child, DEEPEST, Tree};
use super::records::Records;
use super::table::{Bounds, Entries, Key};
use super::trail::Trail;
use super::{Reached, first_visits};
use crate::engine::game::Game;
use crate::model::bits::with_fast_instructions;
use crate::model::position::{Fault, Machine, Move, Outcome, Position, Status};
use crate::model::typed::PlayerId;
use crate::search::symmetry::{Scratch, Symmetries};
use crate::search::{Faulted, Meter};

/// The keys of children are put off, as a later child may make them needless, until their positions take so many words.
const MOST_WORDS_PUT_OFF: usize = 1 << 14;
/// Looking through more replies than this for one that ends the game costs more than it saves.
const MOST_REPLIES: usize = 64;
/// A forecast is begun once so many positions have been searched. Tests want one in small games too.
const SEARCHES_BEFORE_FORECAST: u64 = if cfg!(test) { 20 } else { 4000 };
/// With worse log-odds than this, the mover's choices will most likely all be searched, in whatever order.
const HOPELESS: i32 = -2 * UNIT;

pub(super) struct AnyGame {
    game: Game,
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
    /// How many moves each open position but the first has.
    choices: Vec<usize>,
    moves: Vec<Move>,
    replies: Vec<Move>,
    /// The positions of the open children being made, and how many moves each has.
    made: Vec<u64>,
    made_choices: Vec<usize>,
    /// Room to turn one of them.
    turned: Vec<u64>,
    records: Records,
    /// Whether the question is of any win, however long. Only such results teach the forecast.
    is_untimed: bool,
    untimed_searches: u64,
    forecast: Option<Forecast>,
    has_met_draw: bool,
}

impl AnyGame {
    pub(super) fn new(game: &Game, symmetries: Arc<Symmetries>, trail: Option<Trail>) -> Self {
        Self {
            game: game.clone(),
            machine: first_visits(game),
            trail,
            symmetries,
            scratch: Scratch::default(),
            attacker: 0,
            words: game.layout.len,
            positions: Vec::new(),
            line: Vec::new(),
            choices: Vec::new(),
            moves: Vec::new(),
            replies: Vec::new(),
            made: Vec::new(),
            made_choices: Vec::new(),
            turned: vec![0; game.layout.len],
            records: Records::new(&game.rules),
            is_untimed: false,
            untimed_searches: 0,
            forecast: None,
            has_met_draw: false,
        }
    }

    fn mover(&self) -> PlayerId {
        Status::of(&self.positions).to_move()
    }

    fn faulted(&self, fault: Fault, chosen: Option<Move>) -> Halt {
        Faulted { fault, moves: self.line.iter().copied().chain(chosen).collect() }.into()
    }

    /// Gives the open ones of these children the keys of the positions in `made`.
    fn give_keys(&mut self, children: &mut [Child], limit: u32, table: Entries, meter: &Meter) {
        let open = children.iter_mut().filter(|child| child.bounds.within(limit).is_none());
        for (child, position) in open.zip(self.made.chunks_exact(self.words)) {
            self.turned.copy_from_slice(position);
            self.symmetries.least(&mut self.turned, &mut self.scratch);
            child.key = Key::of(self.attacker as u64, &self.turned);
            table.prefetch(child.key);
        }
        with_fast_instructions(
            #[inline(always)]
            || self.foresee(children, limit, table, meter),
        );
        self.made.clear();
        self.made_choices.clear();
    }

    /// Orders the same children by the forecast, unless the table makes that needless.
    #[inline(always)]
    fn foresee(&mut self, children: &mut [Child], limit: u32, table: Entries, meter: &Meter) {
        let (wanted, attacker) = (self.attacker_moves(), self.attacker);
        let Some(forecast) = self.forecast.as_mut().filter(|_| self.is_untimed && self.made_choices.len() > 1) else {
            return;
        };
        // It pays for the lesson that this position will be, too.
        meter.add_work(3 * forecast.work());
        let (for_mover, position) = (if wanted { 1 } else { -1 }, &self.positions[self.positions.len() - self.words..]);
        let is_open = |child: &Child| child.bounds.within(limit).is_none();
        let answer = |child: &Child| table.get(child.key)?.within(limit);
        if for_mover * forecast.guess(Sight { position, choices: self.moves.len(), attacker }) < HOPELESS
            || children.iter().any(|child| is_open(child) && answer(child) == Some(wanted))
        {
            return;
        }
        let made = self.made.chunks_exact(self.words).zip(&self.made_choices);
        for (child, (position, &choices)) in children.iter_mut().filter(|child| is_open(child)).zip(made) {
            if answer(child).is_none() {
                child.promise += for_mover * forecast.guess(Sight { position, choices, attacker }) / (UNIT / 1024);
                meter.add_work(forecast.work());
            }
        }
    }

    /// Keeps the position of one that is still open in `made`, unless the trail gives its key.
    #[inline(always)]
    fn make_child(&mut self, chosen: Move, limit: u32) -> Result<Child, Halt> {
        self.play(chosen)?;
        let (position, mover, wanted) = (self.machine.position(), self.mover(), self.attacker_moves());
        let (key, mut bounds) = match &self.trail {
            Some(trail) => (trail.key(self.attacker as u64), trail.bounds(self.attacker)),
            None => (Key::default(), plain_bounds(position, self.attacker)),
        };
        self.has_met_draw |= is_drawn(position, bounds);
        // The fewer moves the other side has, the smaller the proof.
        let choices = self.machine.move_count().min(1 << 10);
        let keeps_side = (Status::of(position).to_move() == self.attacker) == wanted;
        // A guide's least distance is nearly always the true one, so the attacker hurries and the others delay.
        let distance = (bounds.least.min(1 << 10) as i32) << 18;
        let promise = self.records.score(mover, chosen) - if keeps_side { 0 } else { 256 * choices as i32 }
            + if wanted { -distance } else { distance };
        if choices == 0 && bounds.within(limit) == Some(wanted) {
            self.records.note_finish(mover, chosen, true);
        } else if bounds.within(limit).is_none() && self.trail.is_none() {
            self.made.extend_from_slice(position);
            match self.finish_at_once() {
                Some(finished) => bounds = finished,
                None => self.made_choices.push(choices),
            }
            self.made.truncate(self.made_choices.len() * self.words);
        }
        Ok(Child { key, bounds, promise, step: chosen.0 })
    }

    /// The bounds of the machine's position, if a move that has ended games as its player wished does so again. Moves
    /// that overlook a threat are then spared a search.
    #[inline(always)]
    fn finish_at_once(&mut self) -> Option<Bounds> {
        let player = self.machine.status().to_move();
        (self.machine.move_count() <= MOST_REPLIES).then_some(())?;
        self.replies.clear();
        self.machine.moves(&mut self.replies);
        let reply = self.replies[self.records.finisher(player, &self.replies)?];
        // Chance and faults are left for the search to find.
        (self.machine.weights().is_empty() && self.machine.play(reply).is_ok()).then_some(())?;
        let bounds = plain_bounds(self.machine.position(), self.attacker);
        let finishes = bounds.within(EVENTUALLY) == Some(player == self.attacker);
        self.has_met_draw |= is_drawn(self.machine.position(), bounds);
        self.records.note_finish(player, reply, finishes);
        finishes.then_some(if player == self.attacker { Bounds::exactly(1) } else { Bounds::NO_WIN })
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

/// Whether the attacker plainly cannot win, though nobody else has.
fn is_drawn(position: &Position, bounds: Bounds) -> bool {
    bounds == Bounds::NO_WIN && Status::of(position).outcome().and_then(Outcome::winner).is_none()
}

impl Tree for AnyGame {
    fn begin(&mut self, reached: &Reached, attacker: PlayerId) -> Result<Child, Halt> {
        self.attacker = attacker;
        self.positions.clone_from(&reached.position);
        self.line.clone_from(&reached.moves);
        self.choices.clear();
        if let Some(trail) = &mut self.trail {
            trail.follow(&mut *self.machine, &reached.moves)?;
            trail.load(&mut *self.machine)?;
            return Ok(Child { key: trail.key(attacker as u64), bounds: trail.bounds(attacker), promise: 0, step: 0 });
        }
        self.machine.load(&reached.position).map_err(|fault| self.faulted(fault, None))?;
        self.made.clone_from(&reached.position);
        self.symmetries.least(&mut self.made, &mut self.scratch);
        let key = Key::of(attacker as u64, &self.made);
        let bounds = plain_bounds(&reached.position, attacker);
        self.has_met_draw |= is_drawn(&reached.position, bounds);
        Ok(Child { key, bounds, promise: 0, step: 0 })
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
        self.is_untimed = limit > DEEPEST / 2 && self.trail.is_none();
        self.made.clear();
        self.made_choices.clear();
        self.moves.clear();
        self.machine.moves(&mut self.moves);
        if let Some(at) = self.records.finisher(mover, &self.moves) {
            self.moves.swap(0, at);
        }
        let mut first_without_key = first;
        for at in 0..self.moves.len() {
            let child = self.make_child(self.moves[at], limit)?;
            meter.spend_on_move(&*self.machine, &mut charged)?;
            children.push(child);
            if child.bounds.within(limit) == Some(wanted) {
                self.made.clear();
                self.made_choices.clear();
                break;
            }
            if self.made.len() > MOST_WORDS_PUT_OFF {
                self.give_keys(&mut children[first_without_key..], limit, table, meter);
                first_without_key = children.len();
            }
        }
        self.give_keys(&mut children[first_without_key..], limit, table, meter);
        meter.spend(1)?;
        Ok((children.len() - first) as u64 + 1)
    }

    fn has_met_draw(&self) -> bool {
        self.has_met_draw
    }

    fn enter(&mut self, child: &Child) -> Result<(), Halt> {
        self.play(Move(child.step))?;
        self.positions.extend_from_slice(self.machine.position());
        self.choices.push(self.machine.move_count());
        self.line.push(Move(child.step));
        Ok(())
    }

    fn leave(&mut self, child: &Child, succeeded: bool, nodes: u64) {
        let (before, position) = self.positions.split_at(self.positions.len() - self.words);
        let sight = Sight { position, choices: self.choices.pop().unwrap_or(0), attacker: self.attacker };
        self.untimed_searches += u64::from(self.is_untimed);
        if self.is_untimed && self.untimed_searches == SEARCHES_BEFORE_FORECAST {
            self.forecast = Forecast::new(&self.game);
        }
        if let Some(forecast) = self.forecast.as_mut().filter(|_| self.is_untimed) {
            let wins = succeeded == (Status::of(before).to_move() == self.attacker);
            with_fast_instructions(
                #[inline(always)]
                || forecast.learn(sight, wins, nodes),
            );
        }
        self.positions.truncate(self.positions.len() - self.words);
        self.line.pop();
        self.records.note_search(self.mover(), Move(child.step), succeeded, nodes);
    }
}
