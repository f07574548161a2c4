//! Lists every position that can be reached, breadth first, with the moves between them if asked.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::game_graph::{Turn, Values, has_chance, likelihoods};
use super::halt::Halt;
use super::kept_moves::KeptMoves;
use super::{Reached, first_visits};
use crate::engine::game::Game;
use crate::model::position::{Fault, Machine, Position, Status};
use crate::search::graph::{Node, PositionTable};
use crate::search::symmetry::{Exchange, Scratch, Symmetries, Twin};
use crate::search::{Faulted, Meter, Root, Shortfall, threads};

/// Moves that one thread makes before their positions are looked up together.
const BATCH_ALONE: usize = 4096;
const BATCH_AMONG_THREADS: usize = 32_768;

pub(super) struct Listing {
    game: Game,
    pub(super) root: Reached,
    symmetries: Arc<Symmetries>,
    exchange: Option<Exchange>,
    positions: PositionTable,
    /// `None` when only counting.
    graph: Option<KeptMoves>,
    has_chance_rules: bool,
    /// The positions before this one have had their moves followed.
    followed: usize,
    batch: usize,
}

/// One thread's tools, and what it made of its share of a batch.
struct Worker {
    machine: Box<dyn Machine>,
    /// If the exchange has to be tried.
    twin: Option<Twin>,
    scratch: Scratch,
    keys: Vec<u64>,
    /// For each position, its turn and its number of moves.
    turns: Vec<(Turn, u32)>,
    likelihoods: Vec<f64>,
}

enum Trouble {
    Short(Shortfall),
    NoRoomFor(Vec<u64>),
    FaultAfter(usize, Fault),
    SidesDiffer,
}

impl Listing {
    /// Lists each position as it is, and keeps no moves.
    pub(super) fn for_counting(game: &Game, root: &Reached) -> Result<Self, Shortfall> {
        Self::new(game, root, Arc::new(Symmetries::none(game)), None, None)
    }

    /// Lists one of each class of symmetric positions, and one finished game for each outcome.
    pub(super) fn for_solving(game: &Game, root: &Reached, symmetries: Arc<Symmetries>) -> Result<Self, Shortfall> {
        let exchange = Exchange::of(game, &root.position).filter(|_| !has_chance(&game.rules));
        Self::new(game, root, symmetries, exchange, Some(KeptMoves::new(&game.rules)))
    }

    fn new(
        game: &Game,
        root: &Reached,
        symmetries: Arc<Symmetries>,
        exchange: Option<Exchange>,
        graph: Option<KeptMoves>,
    ) -> Result<Self, Shortfall> {
        let mut first = root.position.clone();
        exchange.iter().for_each(|exchange| exchange.give_first_the_move(&mut first));
        symmetries.least(&mut first, &mut Scratch::default());
        Ok(Self {
            game: game.clone(),
            root: root.clone(),
            symmetries,
            exchange,
            positions: PositionTable::new(&[game], &first)?,
            graph,
            has_chance_rules: has_chance(&game.rules),
            followed: 0,
            batch: 1,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.positions.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.positions.bytes() + self.graph_bytes()
    }

    /// Includes what solving the graph will take.
    fn graph_bytes(&self) -> usize {
        self.graph.as_ref().map_or(0, |graph| graph.bytes(self.len(), self.game.rules.seats))
    }

    /// The value of each position of a finished listing, which gives up its moves but can still find positions.
    pub(super) fn solve(&mut self, meter: &Meter) -> Result<Values, Shortfall> {
        let none = || KeptMoves::new(&self.game.rules);
        self.graph.replace(none()).unwrap_or_else(none).solve(self.game.rules.seats, self.exchange.is_some(), meter)
    }

    /// Whether the players have changed sides in the position that is listed for this one.
    pub(super) fn changes_sides(&self, position: &Position) -> bool {
        self.exchange.is_some() && Status::of(position).to_move() == 1
    }

    pub(super) fn find(&self, position: &Position) -> Option<usize> {
        let mut listed = position.to_vec();
        self.reduce(&mut listed, &mut Scratch::default());
        self.positions.find(&listed)
    }

    /// Turns a position into the one that is listed for it.
    #[inline(always)]
    fn reduce(&self, position: &mut Position, scratch: &mut Scratch) {
        self.exchange.iter().for_each(|exchange| exchange.give_first_the_move(position));
        match Status::of(position).outcome() {
            _ if self.graph.is_none() => {}
            None => self.symmetries.least(position, scratch),
            Some(outcome) => {
                position.copy_from_slice(&self.root.position);
                Status::default().with_outcome(outcome).store(position);
            }
        }
    }

    /// Makes room in the keys for positions that are known to be coming, which saves packing again later.
    pub(super) fn expect(&mut self, positions: &[Vec<u64>]) -> Result<(), Shortfall> {
        positions.iter().try_for_each(|position| self.positions.make_room(position, usize::MAX))
    }

    /// Works for about so many nodes, and says whether the listing is complete.
    pub(super) fn advance(&mut self, nodes: u64, most_bytes: usize, meter: &Meter) -> Result<bool, Halt> {
        let (until, mut workers) = (meter.spent().saturating_add(nodes), Vec::new());
        while self.followed < self.len() && meter.spent() < until {
            let room = most_bytes.saturating_sub(self.graph_bytes());
            match self.follow_batch(&mut workers, room, meter) {
                Ok(()) => {}
                Err(Trouble::Short(shortfall)) => return Err(shortfall.into()),
                Err(Trouble::NoRoomFor(position)) => self.positions.make_room(&position, room)?,
                // The rules may fail for only one side, in a position that is only ever reached by the other.
                Err(Trouble::FaultAfter(number, fault)) if self.exchange_on_trial().is_none() => {
                    return Err(self.trace(number, fault, meter));
                }
                Err(Trouble::FaultAfter(..) | Trouble::SidesDiffer) => {
                    let (symmetries, graph) = (Arc::clone(&self.symmetries), KeptMoves::new(&self.game.rules));
                    *self = Self::new(&self.game, &self.root, symmetries, None, Some(graph))?;
                }
            }
            meter.progress.listed.store(self.len() as u64, Relaxed);
            meter.progress.followed.store(self.followed as u64, Relaxed);
        }
        Ok(self.followed == self.len())
    }

    fn exchange_on_trial(&self) -> Option<&Exchange> {
        self.exchange.as_ref().filter(|exchange| !exchange.is_certain)
    }

    fn follow_batch(&mut self, workers: &mut Vec<Worker>, room: usize, meter: &Meter) -> Result<(), Trouble> {
        let waiting = self.len() - self.followed;
        let is_large = self.followed > BATCH_ALONE && waiting >= 2 * self.batch && room > 64 << 20;
        let threads = if is_large { meter.budget.threads.clamp(1, waiting / self.batch) } else { 1 };
        let share = self.batch.min(waiting);
        workers.resize_with(threads.max(workers.len()), || Worker::new(&self.game));
        let (listing, first) = (&*self, self.followed);
        let shares = workers[..threads].iter_mut().zip(0..).map(|(worker, at)| (worker, at, meter.fork()));
        let done = threads::each(shares, |(worker, at, meter)| {
            worker.follow(listing, first + at * share..first + (at + 1) * share, room / threads, &meter)
        });
        let added = done.into_iter().zip(&*workers).try_for_each(|(done, worker)| {
            done?;
            self.record(worker, room).map_err(Trouble::Short)
        });
        let moves: usize = workers[0].turns.iter().map(|(_, moves)| *moves as usize).sum();
        let wanted = if threads > 1 { BATCH_AMONG_THREADS } else { BATCH_ALONE };
        self.batch = (share * wanted / moves.max(1)).clamp(1, wanted.min(2 * self.batch));
        added
    }

    fn record(&mut self, worker: &Worker, room: usize) -> Result<(), Shortfall> {
        match &mut self.graph {
            None => self.positions.add(&worker.keys, room, |_| {})?,
            Some(graph) => {
                let mut targets = Vec::with_capacity(worker.keys.len());
                self.positions.add(&worker.keys, room, |number| targets.push(number))?;
                graph.add(&worker.turns, &targets, &worker.likelihoods)?;
            }
        }
        self.followed += worker.turns.len();
        Ok(())
    }

    /// Finds a game that runs into a fault which was met in leaving the position of this number.
    fn trace(&self, number: usize, fault: Fault, meter: &Meter) -> Halt {
        let Some(graph) = &self.graph else {
            // Counting keeps no moves, so the positions are listed again with them.
            let again = Self::for_solving(&self.game, &self.root, Arc::clone(&self.symmetries)).map_err(Halt::from);
            let room = meter.budget.memory_bytes.saturating_sub(self.bytes());
            let halt = again.and_then(|mut again| again.advance(u64::MAX, room, meter)).err();
            return halt.unwrap_or(Faulted { fault, moves: self.root.moves.clone() }.into());
        };
        let (mut machine, Reached { mut position, mut moves }) = (first_visits(&self.game), self.root.clone());
        let way = graph.parents(self.len()).path_to(number as Node);
        // A node may stand for a mirror image of the position at hand, whose moves come in another order.
        for next in way[1..].iter().map(|node| Some(*node as usize)).chain([None]) {
            let mut legal = Vec::new();
            if machine.load(&position).is_ok() {
                machine.moves(&mut legal);
            }
            moves.extend(legal.into_iter().find(|chosen| match machine.play_from(&position, *chosen) {
                Ok(()) => next.is_some() && self.find(machine.position()) == next,
                Err(_) => next.is_none(),
            }));
            if next.is_some() {
                position.copy_from_slice(machine.position());
            }
        }
        let faulted = Root { game: &self.game, moves: &moves }.machine().err();
        faulted.unwrap_or(Faulted { fault, moves }).into()
    }
}

impl Worker {
    fn new(game: &Game) -> Self {
        let (keys, turns, likelihoods) = Default::default();
        Self { machine: first_visits(game), twin: None, scratch: Scratch::default(), keys, turns, likelihoods }
    }

    fn follow(&mut self, listing: &Listing, numbers: Range<usize>, room: usize, meter: &Meter) -> Result<(), Trouble> {
        self.keys.clear();
        self.turns.clear();
        self.likelihoods.clear();
        let (mut position, mut reduced) = (listing.positions.blank(), listing.positions.blank());
        let (machine, mut moves) = (&mut *self.machine, Vec::new());
        let mut trial = listing
            .exchange_on_trial()
            .map(|exchange| (exchange, self.twin.get_or_insert_with(|| Twin::new(first_visits(&listing.game)))));
        for number in numbers {
            let failed = |fault| Trouble::FaultAfter(number, fault);
            listing.positions.read(number, &mut position);
            if let Some(outcome) = Status::of(&position).outcome() {
                self.turns.push((Turn::ended(outcome), 0));
                continue;
            }
            let mut charged = machine.work();
            machine.load(&position).map_err(failed)?;
            moves.clear();
            machine.moves(&mut moves);
            self.turns.push((Turn::of(machine), moves.len() as u32));
            if listing.has_chance_rules && listing.graph.is_some() {
                self.likelihoods.extend(likelihoods(machine));
            }
            if trial.as_mut().is_some_and(|(exchange, twin)| !twin.face(exchange, &position, moves.len())) {
                return Err(Trouble::SidesDiffer);
            }
            for (at, chosen) in moves.iter().enumerate() {
                machine.play_from(&position, *chosen).map_err(failed)?;
                meter.spend_on_move(machine, &mut charged)?;
                let mut after = machine.position();
                if trial.as_mut().is_some_and(|(exchange, twin)| !twin.agrees(exchange, at, after)) {
                    return Err(Trouble::SidesDiffer);
                } else if listing.graph.is_some() {
                    reduced.copy_from_slice(after);
                    listing.reduce(&mut reduced, &mut self.scratch);
                    after = &reduced;
                }
                if !listing.positions.key(after, &mut self.keys) {
                    return Err(Trouble::NoRoomFor(after.to_vec()));
                } else if self.keys.len() > room / 32 + BATCH_AMONG_THREADS {
                    return Err(Shortfall::Memory.into());
                }
            }
        }
        Ok(())
    }
}

impl From<Shortfall> for Trouble {
    fn from(shortfall: Shortfall) -> Self {
        Self::Short(shortfall)
    }
}
