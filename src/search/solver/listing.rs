//! Lists every position that can be reached, breadth first, with the moves between them if asked.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::meter::{Halt, Meter, toil};
use super::position_set::PositionSet;
use super::{Shortfall, Spot};
use crate::engine::game::Game;
use crate::model::position::{Fault, Machine, Move, Outcome, Position, Status};
use crate::model::typed::Priority;
use crate::search::Faulted;
use crate::search::symmetry::{Scratch, Symmetries};

/// Moves that one thread makes before their positions are looked up together.
const BATCH_ALONE: usize = 4096;
const BATCH_AMONG_THREADS: usize = 32_768;
/// What solving a graph takes on top of the graph, for each position and for each move.
const SOLVING_BYTES: (usize, usize) = (20, 4);

/// Who decides what happens in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turn {
    Player(u8),
    Chance,
    Won(u8),
    Drawn,
}

/// The moves between the positions of a listing. Position 0 is its root.
#[derive(Default)]
pub(super) struct Graph {
    pub(super) turns: Vec<Turn>,
    /// Where each position's moves end in `targets`.
    ends: Vec<u32>,
    pub(super) targets: Vec<u32>,
    /// The likelihood of each move by chance. Empty if the rules have no chance.
    pub(super) likelihoods: Vec<f64>,
}

impl Graph {
    #[inline(always)]
    pub(super) fn moves(&self, position: usize) -> Range<usize> {
        position.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[position] as usize
    }

    #[inline(always)]
    pub(super) fn targets(&self, position: usize) -> impl Iterator<Item = usize> {
        self.targets[self.moves(position)].iter().map(|target| *target as usize)
    }
}

pub(super) struct Listing {
    game: Game,
    pub(super) root: Spot,
    symmetries: Arc<Symmetries>,
    positions: PositionSet,
    /// `None` when only counting.
    graph: Option<Graph>,
    has_chance_rules: bool,
    /// The positions before this one have had their moves followed.
    followed: usize,
    batch: usize,
}

/// One thread's tools, and what it made of its share of a batch.
struct Hand {
    machine: Box<dyn Machine>,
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
}

impl Listing {
    /// Lists each position as it is, and keeps no moves.
    pub(super) fn for_counting(game: &Game, root: &Spot) -> Result<Self, Shortfall> {
        Self::new(game, root, Arc::new(Symmetries::none(game)), None)
    }

    /// Lists one of each class of symmetric positions, and one finished game for each outcome.
    pub(super) fn for_solving(game: &Game, root: &Spot, symmetries: Arc<Symmetries>) -> Result<Self, Shortfall> {
        Self::new(game, root, symmetries, Some(Graph::default()))
    }

    fn new(game: &Game, root: &Spot, symmetries: Arc<Symmetries>, graph: Option<Graph>) -> Result<Self, Shortfall> {
        let mut first = root.position.clone();
        symmetries.least(&mut first, &mut Scratch::default());
        Ok(Self {
            game: game.clone(),
            root: root.clone(),
            symmetries,
            positions: PositionSet::new(&[game], &first)?,
            graph,
            has_chance_rules: game.rules.moves.iter().any(|rule| rule.priority == Priority::Chance),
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
        let odds = if self.has_chance_rules { 8 * self.game.rules.seats + 24 } else { 0 };
        self.graph.as_ref().map_or(0, |graph| {
            let moves = graph.targets.len() * (4 + SOLVING_BYTES.1) + 8 * graph.likelihoods.len();
            moves + self.len() * (6 + SOLVING_BYTES.0 + odds)
        })
    }

    /// Takes the moves out of a finished listing, which can then still find positions.
    pub(super) fn take_graph(&mut self) -> Graph {
        self.graph.replace(Graph::default()).unwrap_or_default()
    }

    pub(super) fn find(&self, position: &Position) -> Option<usize> {
        let mut listed = position.to_vec();
        self.reduce(&mut listed, &mut Scratch::default());
        self.positions.find(&listed)
    }

    /// Turns a position into the one that is listed for it.
    #[inline(always)]
    fn reduce(&self, position: &mut Position, scratch: &mut Scratch) {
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
    pub(super) fn advance(&mut self, nodes: u64, most_bytes: usize, meter: Meter) -> Result<bool, Halt> {
        let (until, mut hands) = (meter.spent().saturating_add(nodes), Vec::new());
        while self.followed < self.len() && meter.spent() < until {
            let room = most_bytes.saturating_sub(self.graph_bytes());
            match self.follow_batch(&mut hands, room, meter) {
                Ok(()) => {}
                Err(Trouble::Short(shortfall)) => return Err(shortfall.into()),
                Err(Trouble::NoRoomFor(position)) => self.positions.make_room(&position, room)?,
                Err(Trouble::FaultAfter(number, fault)) => return Err(self.trace(number, fault).into()),
            }
            meter.progress.listed.store(self.len() as u64, Relaxed);
            meter.progress.followed.store(self.followed as u64, Relaxed);
        }
        Ok(self.followed == self.len())
    }

    fn follow_batch(&mut self, hands: &mut Vec<Hand>, room: usize, meter: Meter) -> Result<(), Trouble> {
        let waiting = self.len() - self.followed;
        let is_large = self.followed > BATCH_ALONE && waiting >= 2 * self.batch && room > 64 << 20;
        let threads = if is_large { meter.budget.threads.clamp(1, waiting / self.batch) } else { 1 };
        let share = self.batch.min(waiting);
        hands.resize_with(threads.max(hands.len()), || Hand::new(&self.game));
        let (listing, first) = (&*self, self.followed);
        let done = super::on_threads(&mut hands[..threads], |at, hand| {
            hand.follow(listing, first + at * share..first + (at + 1) * share, meter)
        });
        let added = done.into_iter().zip(&*hands).try_for_each(|(done, hand)| {
            done?;
            self.record(hand, room).map_err(Trouble::Short)
        });
        let moves: usize = hands[0].turns.iter().map(|(_, moves)| *moves as usize).sum();
        let wanted = if threads > 1 { BATCH_AMONG_THREADS } else { BATCH_ALONE };
        self.batch = (share * wanted / moves.max(1)).clamp(1, wanted.min(2 * self.batch));
        added
    }

    fn record(&mut self, hand: &Hand, room: usize) -> Result<(), Shortfall> {
        match &mut self.graph {
            None => self.positions.add(&hand.keys, room, |_| {})?,
            Some(graph) => {
                u32::try_from(graph.targets.len() + hand.keys.len()).map_err(|_| Shortfall::Memory)?;
                graph.targets.try_reserve(hand.keys.len()).map_err(|_| Shortfall::Memory)?;
                self.positions.add(&hand.keys, room, |number| graph.targets.push(number))?;
                for (turn, moves) in &hand.turns {
                    graph.turns.push(*turn);
                    graph.ends.push(graph.ends.last().unwrap_or(&0) + moves);
                }
                graph.likelihoods.extend_from_slice(&hand.likelihoods);
            }
        }
        self.followed += hand.turns.len();
        Ok(())
    }

    /// Finds a game that runs into a fault which was met in leaving the position of this number.
    fn trace(&self, number: usize, fault: Fault) -> Faulted {
        let (mut machine, mut position) = (self.game.machine(), self.positions.blank());
        let mut way = vec![number];
        for earlier in (0..number).rev() {
            self.positions.read(earlier, &mut position);
            if matches!(self.move_to(&mut *machine, &position, way.last().copied()), Ok(Some(_))) {
                way.push(earlier);
            }
        }
        let Spot { mut position, mut moves } = self.root.clone();
        for next in way.into_iter().rev().skip(1).map(Some).chain([None]) {
            match self.move_to(&mut *machine, &position, next) {
                Ok(chosen) => moves.extend(chosen),
                Err((chosen, fault)) => return Faulted { fault, moves: moves.into_iter().chain(chosen).collect() },
            }
            position.copy_from_slice(machine.position());
        }
        Faulted { fault, moves }
    }

    /// Plays moves from a position until one leads to the position of that number.
    fn move_to(
        &self,
        machine: &mut dyn Machine,
        position: &Position,
        number: Option<usize>,
    ) -> Result<Option<Move>, (Option<Move>, Fault)> {
        let mut moves = Vec::new();
        machine.load(position).map_err(|fault| (None, fault))?;
        machine.moves(&mut moves);
        for chosen in moves {
            machine.play_from(position, chosen).map_err(|fault| (Some(chosen), fault))?;
            if number.is_some() && self.find(machine.position()) == number {
                return Ok(Some(chosen));
            }
        }
        Ok(None)
    }
}

impl Hand {
    fn new(game: &Game) -> Self {
        let (keys, turns, likelihoods) = Default::default();
        Self { machine: game.machine(), scratch: Scratch::default(), keys, turns, likelihoods }
    }

    fn follow(&mut self, listing: &Listing, numbers: Range<usize>, meter: Meter) -> Result<(), Trouble> {
        self.keys.clear();
        self.turns.clear();
        self.likelihoods.clear();
        let (mut position, mut reduced) = (listing.positions.blank(), listing.positions.blank());
        let (mut moves, mut unpaid, mut toiled) = (Vec::new(), 0, toil(&*self.machine));
        for number in numbers {
            listing.positions.read(number, &mut position);
            moves.clear();
            let turn = self.turn(&position, &mut moves).map_err(|fault| Trouble::FaultAfter(number, fault))?;
            self.turns.push((turn, moves.len() as u32));
            if listing.has_chance_rules && listing.graph.is_some() {
                let weights = self.machine.weights();
                let total: f64 = weights.iter().map(|weight| *weight as f64).sum();
                let likelihood = |at: usize| weights.get(at).map_or(0.0, |weight| *weight as f64 / total);
                self.likelihoods.extend((0..moves.len()).map(likelihood));
            }
            for chosen in &moves {
                self.machine.play_from(&position, *chosen).map_err(|fault| Trouble::FaultAfter(number, fault))?;
                let mut after = self.machine.position();
                if listing.graph.is_some() {
                    reduced.copy_from_slice(after);
                    listing.reduce(&mut reduced, &mut self.scratch);
                    after = &reduced;
                }
                if !listing.positions.key(after, &mut self.keys) {
                    return Err(Trouble::NoRoomFor(after.to_vec()));
                }
            }
            let before = std::mem::replace(&mut toiled, toil(&*self.machine));
            unpaid += moves.len() as u64 + toiled - before;
            meter.spend_in_strides(&mut unpaid).map_err(Trouble::Short)?;
        }
        meter.spend(unpaid).map_err(Trouble::Short)
    }

    fn turn(&mut self, position: &Position, moves: &mut Vec<Move>) -> Result<Turn, Fault> {
        let status = Status::of(position);
        if let Some(outcome) = status.outcome() {
            return Ok(Outcome::winner(outcome).map_or(Turn::Drawn, |winner| Turn::Won(winner as u8)));
        }
        self.machine.load(position)?;
        self.machine.moves(moves);
        Ok(if self.machine.weights().is_empty() { Turn::Player(status.to_move() as u8) } else { Turn::Chance })
    }
}
