//! Visits positions breadth first, so that the first game to show something is a shortest one.
//!
//! A position is visited as if for the first time. What `repeated` would do to a move is asked
//! afterwards, of the moves that can lead to a repetition. So every position that can arise is
//! listed, with perhaps a few that cannot, and a game proves nothing until it has been replayed.

mod games;
mod repetitions;

use foldhash::HashMap;

use super::counters::Counters;
use super::monitor::Monitor;
use super::{Allowance, Coverage, Event, Exploration, cycles, deciding_ending};
use crate::analysis::repeats::Repeats;
use crate::engine::game::Game;
use crate::model::position::{Machine, Move, Outcome, Position, Status};
use crate::search::Meter;
use crate::search::graph::{Graph, NOWHERE, Node, Parents, PositionTable};

/// How many ways to one event are kept where `repeated` may cut some of them short.
const MOST_LEADS: usize = 48;
/// What a node takes besides its position.
const BYTES_PER_NODE: usize = 32;

/// A move from a node.
#[derive(Clone, Copy)]
struct Transition {
    from: Node,
    made: Move,
    /// The node that it leads to on a first visit, and the visit on which it does something else.
    repeating: Option<(Node, i64)>,
}

/// Where an event was seen.
#[derive(Clone, Copy)]
enum Lead {
    At(Node),
    After(Transition),
}

pub(super) struct Listing<'a, 'b> {
    game: &'a Game,
    machine: Box<dyn Machine>,
    monitor: &'b mut Monitor<'a>,
    counters: &'b Counters,
    repeats: &'b Repeats,
    table: PositionTable,
    graph: Graph,
    /// For each expanded node, whether chance moves there, and whether the game has its result.
    by_chance: Vec<bool>,
    has_result: Vec<bool>,
    /// A node that only a repetition leads to has none.
    parents: Parents,
    by_repetition: HashMap<Node, Transition>,
    /// By the event, and whether a repetition brings it about.
    leads: Vec<((Event, bool), Vec<Lead>)>,
    /// Whether each edge lies on a cycle, with no `repeated` rule to stop it.
    lasting: Vec<bool>,
    scratch: Vec<u64>,
    has_cycle: bool,
    may_repeat: bool,
    /// The first node with a move to which a repetition makes a difference.
    first_changed: Option<Node>,
    /// Whether a count of `moves` was wound back.
    folded: bool,
    /// Whether a rule passed a limit that is dear to reach.
    pub(super) hit_limit: bool,
    /// Whether something can happen that the graph does not show.
    is_inexact: bool,
}

impl<'a, 'b> Listing<'a, 'b> {
    /// `None` if there is no memory to be had.
    pub(super) fn new(
        game: &'a Game,
        root: &Position,
        (counters, repeats): (&'b Counters, &'b Repeats),
        monitor: &'b mut Monitor<'a>,
    ) -> Option<Self> {
        let mut scratch = root.to_vec();
        let folded = counters.fold_moves(&mut scratch);
        Some(Self {
            game,
            machine: game.machine(),
            monitor,
            counters,
            repeats,
            table: PositionTable::new(&[game], &scratch).ok()?,
            graph: Graph::default(),
            by_chance: Vec::new(),
            has_result: Vec::new(),
            parents: Parents(vec![NOWHERE]),
            by_repetition: HashMap::default(),
            leads: Vec::new(),
            lasting: Vec::new(),
            scratch,
            has_cycle: false,
            may_repeat: false,
            first_changed: None,
            folded,
            hit_limit: false,
            is_inexact: repeats.decides_moves,
        })
    }

    /// Lists what the allowance lets it, and writes down what that proves. `earlier` are the positions before the root.
    pub(super) fn run(&mut self, earlier: &[Vec<u64>], allowance: &Allowance, found: &mut Exploration) {
        let meter_of = |work: u64| Meter::of_work(work, &allowance.stop);
        let most = allowance.positions.min(allowance.bytes / (size_of_val(&self.scratch[..]) + BYTES_PER_NODE));
        let meter = meter_of(allowance.listing_work);
        let mut is_whole = self.expand(most, allowance.listing_work, &meter);
        (found.positions, found.may_repeat) = (self.len(), true);
        // Any game whose positions fit the budget may have its moves tried once more.
        let again = meter_of(allowance.listing_work / if is_whole { 1 } else { 8 });
        let components = loop {
            let Ok(components) = self.graph.components(&meter_of(u64::MAX)) else { return };
            self.try_repetitions(&components, earlier, &again);
            if !is_whole || self.is_finished() || again.is_spent() || self.hit_limit {
                break components;
            }
            // A repetition that puts a player out leads to new positions.
            is_whole = self.expand(most, allowance.listing_work, &meter);
        };
        found.work = meter.work_spent().min(allowance.listing_work);
        found.has_cycle = self.has_cycle;
        if self.is_inexact || !is_whole || !self.is_finished() {
            return;
        }
        let count = match self.folded {
            true if self.has_cycle => None,
            true => cycles::count_by_length(&self.graph, &again),
            false => Some(found.positions),
        };
        found.coverage = if count.is_some() { Coverage::All } else { Coverage::AllButCounts };
        found.positions = count.unwrap_or(found.positions);
        (found.may_repeat, found.usage_in_positions) = (self.may_repeat, Some(self.monitor.usage.clone()));
        let depth = |node: Node| earlier.len() + self.parents.path_to(node).len() - 1;
        found.known_moves = self.first_changed.map_or(usize::MAX, depth);
        if self.first_changed.is_none() && !self.has_cycle {
            let longest = cycles::longest_path(&self.graph, &components, &self.has_result);
            found.longest = longest.map(|moves| earlier.len() + moves);
        }
    }

    fn len(&self) -> usize {
        self.table.len()
    }

    /// Whether every node is expanded, and every edge has been through [`Self::try_repetitions`].
    fn is_finished(&self) -> bool {
        self.graph.expanded() as usize == self.len() && self.lasting.len() == self.graph.targets.len()
    }

    /// Expands nodes in order, and says whether none is left.
    fn expand(&mut self, most_nodes: usize, most_work: u64, meter: &Meter) -> bool {
        self.machine.history().pretend(1);
        let (mut position, mut moves) = (Vec::new(), Vec::new());
        while (self.graph.expanded() as usize) < self.len() {
            let node = self.graph.expanded();
            if self.is_hopeless(most_work, meter) {
                return false;
            }
            self.visit(node, &mut position, &mut moves, meter);
            let by_chance = !moves.is_empty() && !self.machine.weights().is_empty();
            self.note_offers(node, &position, &moves, meter);
            for &made in &moves {
                if meter.is_spent() || self.hit_limit || self.len() > most_nodes {
                    return false;
                }
                let step = Transition { from: node, made, repeating: None };
                let target = if self.play(&position, step, meter) { self.discover(node).0 } else { NOWHERE };
                self.graph.targets.push(target);
            }
            self.graph.close_node();
            self.by_chance.push(by_chance);
            self.has_result.push(Status::of(&position).outcome().is_some_and(|outcome| outcome != Outcome::Stuck));
        }
        true
    }

    /// Whether a fair part of the work is done, and the nodes that are waiting would alone take several times all of it.
    fn is_hopeless(&self, most_work: u64, meter: &Meter) -> bool {
        let (spent, expanded) = (meter.work_spent(), u64::from(self.graph.expanded()));
        spent > most_work / 4 && (spent / expanded.max(1)).saturating_mul(self.len() as u64 - expanded) / 3 > most_work
    }

    /// Fetches the position of a node, and its moves.
    fn visit(&mut self, node: Node, position: &mut Vec<u64>, moves: &mut Vec<Move>, meter: &Meter) {
        position.resize(self.scratch.len(), 0);
        self.table.read(node as usize, position);
        moves.clear();
        if Status::of(position).outcome().is_none() && meter.run(&mut *self.machine, |it| it.load(position)).is_ok() {
            self.machine.moves(moves);
        }
    }

    fn position(&self, node: Node) -> Vec<u64> {
        let mut position = self.table.blank();
        self.table.read(node as usize, &mut position);
        position
    }

    fn note_offers(&mut self, node: Node, position: &Position, moves: &[Move], meter: &Meter) {
        for overlap in self.monitor.note_offers(position, moves, meter) {
            let Some(event) = overlap.hidden.rule().map(Event::Conflict) else { continue };
            if self.wants(event, false) && !meter.is_spent() && self.monitor.audit.is_conflict(position, overlap, meter)
            {
                self.note(event, Lead::At(node));
            }
        }
    }

    /// Makes a move, and unless it fails leaves the new position in `scratch`.
    #[inline]
    fn play(&mut self, position: &Position, step: Transition, meter: &Meter) -> bool {
        let make = |machine: &mut dyn Machine| machine.play_from(position, step.made);
        if let Err(fault) = meter.run(&mut *self.machine, make) {
            self.hit_limit |= Event::Fault(fault).is_dear();
            self.note(Event::Fault(fault), Lead::After(step));
            return false;
        }
        self.monitor.note_arrival(&mut *self.machine, make, meter);
        if let Some(ending) = deciding_ending(&*self.machine) {
            self.note(Event::DecidedBy(ending), Lead::After(step));
        }
        self.scratch.copy_from_slice(self.machine.position());
        self.folded |= self.counters.fold_moves(&mut self.scratch);
        true
    }

    /// The node for the position in `scratch`, and whether it is new.
    #[inline]
    fn discover(&mut self, parent: Node) -> (Node, bool) {
        let Ok((node, is_new)) = self.table.insert(&self.scratch, usize::MAX) else {
            self.is_inexact = true;
            return (NOWHERE, false);
        };
        if is_new {
            self.parents.0.push(parent);
            if let Some(outcome) = Status::of(&self.scratch).outcome() {
                self.note(Event::Ends(outcome), Lead::At(node));
            }
        }
        (node, is_new)
    }

    fn wants(&self, event: Event, repeats: bool) -> bool {
        let most = if self.repeats.matter() { MOST_LEADS } else { 1 };
        self.leads.iter().all(|(known, leads)| *known != (event, repeats) || leads.len() < most)
    }

    fn note(&mut self, event: Event, lead: Lead) {
        let repeats = matches!(lead, Lead::After(Transition { repeating: Some(_), .. }));
        if self.wants(event, repeats) {
            match self.leads.iter_mut().find(|(known, _)| *known == (event, repeats)) {
                Some((_, leads)) => leads.push(lead),
                None => self.leads.push(((event, repeats), vec![lead])),
            }
        }
    }
}
