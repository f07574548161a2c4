//! Proof-number search: always works on the position whose result looks the cheapest way to settle the root.
//!
//! A player *succeeds* by winning if they are the attacker, and else by keeping the attacker from it.

use foldhash::HashMap;

use super::{Field, Finding, Judge, State};
use crate::model::bits::Wide;
use crate::model::typed::PlayerId;
use crate::search::solver::table::Key;
use crate::search::{Meter, Shortfall};

/// The end of a list of edges.
const NONE: u32 = u32::MAX;
/// What looking at one edge costs, in a machine's units of work.
const WORK_PER_EDGE: u64 = 8;
/// The guess at the work of showing that an untried move succeeds, where showing that one fails counts as 1.
const UNTRIED: f32 = 10.0;
/// A move looks this much dearer for each more promising one that is still in the running.
const HANDICAP: f32 = 0.3;
/// Sums over a graph can grow without end, and infinity is for what cannot be shown.
const DEAREST: f32 = 1e30;

struct Node<const W: usize> {
    state: State<W>,
    /// Guesses at the work of showing that the mover succeeds, and that they fail. One is 0 once that is shown.
    proof: f32,
    disproof: f32,
    /// The moves that are not known to fail, and those of them that have no edge yet.
    moves: Wide<W>,
    untried: Wide<W>,
    /// The zone of the result, and until then that of the failures so far.
    zone: Wide<W>,
    first_edge: u32,
    /// Where in `orders` the next move to try is, once they have been put in order.
    next_move: u32,
}

#[derive(Clone, Copy)]
struct Edge {
    child: u32,
    next: u32,
    cell: u8,
    /// Whether the child stands for a mirror image of the position after the move.
    is_turned: bool,
}

enum Step {
    Settled,
    Follow(u32),
    TryNextMove,
}

pub(super) struct ProofNumbers<const W: usize> {
    attacker: PlayerId,
    nodes: Vec<Node<W>>,
    edges: Vec<Edge>,
    /// Each node's moves, the most promising first.
    orders: Vec<u8>,
    numbers: HashMap<Key, u32>,
    path: Vec<u32>,
    /// Until then, the attacker fails only where the other player wins.
    pub(super) has_met_barren: bool,
}

impl<const W: usize> Node<W> {
    fn settle(&mut self, succeeds: bool, zone: Wide<W>) {
        (self.proof, self.disproof) = if succeeds { (0.0, f32::INFINITY) } else { (f32::INFINITY, 0.0) };
        self.zone = zone;
    }

    fn succeeds(&self) -> Option<bool> {
        (self.proof == 0.0 || self.disproof == 0.0).then_some(self.proof == 0.0)
    }
}

impl<const W: usize> ProofNumbers<W> {
    pub(super) fn new(attacker: PlayerId) -> Self {
        let (nodes, edges, orders, numbers, path) = Default::default();
        Self { attacker, nodes, edges, orders, numbers, path, has_met_barren: false }
    }

    /// With room for the map to grow. The lists are indexed by 32 bits, so too long a one counts as all there is.
    pub(super) fn bytes(&self) -> usize {
        let lists = size_of_val(&self.nodes[..]) + size_of_val(&self.edges[..]) + self.orders.len();
        let is_full = self.orders.len().max(self.edges.len()) > NONE as usize / 2;
        if is_full { usize::MAX / 2 } else { lists + 4 * self.numbers.len() * size_of::<(Key, u32)>() }
    }

    pub(super) fn attacker_wins(&self, key: Key) -> Option<bool> {
        let node = &self.nodes[*self.numbers.get(&key)? as usize];
        Some(node.succeeds()? == (node.state.mover == self.attacker))
    }

    /// Each position with a result: whether the attacker wins it, and in what zone.
    #[cfg(test)]
    pub(super) fn settled(&self) -> impl Iterator<Item = (State<W>, bool, Wide<W>)> {
        let wins = |node: &Node<W>| Some(node.succeeds()? == (node.state.mover == self.attacker));
        self.nodes.iter().filter_map(move |node| Some((node.state, wins(node)?, node.zone)))
    }

    /// Tries one more move under this root, or settles a position there.
    pub(super) fn grow<J: Judge<W>>(
        &mut self,
        root: (State<W>, Key),
        field: &Field<W>,
        judge: &mut J,
        meter: &Meter,
    ) -> Result<(), Shortfall> {
        let mut at = self.node_for(root, judge, meter);
        loop {
            self.path.push(at);
            match self.review::<J>(at as usize, field, meter) {
                Step::Follow(child) => at = child,
                Step::TryNextMove => break self.try_next_move(at as usize, field, judge, meter),
                Step::Settled => break,
            }
        }
        while let Some(at) = self.path.pop() {
            self.review::<J>(at as usize, field, meter);
        }
        meter.spend(1)
    }

    fn node_for(&mut self, (state, key): (State<W>, Key), judge: &mut impl Judge<W>, meter: &Meter) -> u32 {
        *self.numbers.entry(key).or_insert_with(|| {
            let (moves, untried, zone) = Default::default();
            let mut node =
                Node { state, proof: 1.0, disproof: 1.0, moves, untried, zone, first_edge: NONE, next_move: NONE };
            match judge.judge(&state, self.attacker, meter) {
                Finding::Won { winner, zone } => node.settle(winner == state.mover, zone),
                Finding::Barren { zone } => {
                    node.settle(state.mover != self.attacker, zone);
                    self.has_met_barren = true;
                }
                Finding::Open { moves, zone } => {
                    (node.moves, node.untried, node.zone) = (moves, moves, zone);
                    (node.proof, node.disproof) = (UNTRIED, moves.len().max(1) as f32);
                }
            }
            self.nodes.push(node);
            self.nodes.len() as u32 - 1
        })
    }

    fn try_next_move(&mut self, at: usize, field: &Field<W>, judge: &mut impl Judge<W>, meter: &Meter) {
        let node = &mut self.nodes[at];
        if node.next_move == NONE {
            let (mut worths, first) = ([0; 256], self.orders.len());
            if node.untried.len() > 1 {
                judge.weigh(&node.state, &mut worths, meter);
            }
            self.orders.extend(node.untried.map(|cell| cell as u8));
            self.orders[first..].sort_by_key(|cell| !worths[usize::from(*cell)]);
            node.next_move = first as u32;
        }
        while !node.untried.contains(self.orders[node.next_move as usize].into()) {
            node.next_move += 1;
        }
        let cell = self.orders[node.next_move as usize];
        node.untried = node.untried - Wide::of(cell.into());
        let after = node.state.after(cell.into());
        let child = self.node_for((after, field.key(&after, meter)), judge, meter);
        let (mut last, mut next) = (None, self.nodes[at].first_edge);
        while let Some(edge) = self.edges.get(next as usize) {
            if edge.child == child && self.nodes[at].moves.contains(edge.cell.into()) {
                // A mirror image of a move that is being tried fails if that one does, though in another zone.
                let node = &mut self.nodes[at];
                (node.moves, node.zone) = (node.moves - Wide::of(cell.into()), field.all - node.state.filled());
                return;
            }
            (last, next) = (Some(next as usize), edge.next);
        }
        self.link(at, last, self.edges.len() as u32);
        self.edges.push(Edge { child, next: NONE, cell, is_turned: self.nodes[child as usize].state != after });
    }

    /// Makes `edge` follow on `previous`, or else the node's first.
    fn link(&mut self, at: usize, previous: Option<usize>, edge: u32) {
        *previous.map_or(&mut self.nodes[at].first_edge, |previous| &mut self.edges[previous].next) = edge;
    }

    /// Takes in the results of a node's children, and drops the edges of the moves that fail.
    fn take_results<J: Judge<W>>(&mut self, at: usize, field: &Field<W>) {
        let empty = field.all - self.nodes[at].state.filled();
        let whole = |zone: Wide<W>| if J::ZONES_ADD_UP { zone } else { empty };
        let (mut previous, mut next) = (None, self.nodes[at].first_edge);
        while let Some(&edge) = self.edges.get(next as usize) {
            let (child, cell) = (&self.nodes[edge.child as usize], Wide::of(edge.cell.into()));
            let (succeeds, zone) = (child.succeeds(), if edge.is_turned { empty - cell } else { child.zone });
            let node = &mut self.nodes[at];
            match succeeds {
                Some(false) => return node.settle(true, whole(zone | cell)),
                // What beats this move would beat any other that leaves its zone alone.
                Some(true) if node.moves.contains(edge.cell.into()) => {
                    (node.moves, node.untried, node.zone) = (node.moves & zone, node.untried & zone, node.zone | zone);
                }
                _ => {}
            }
            match node.moves.contains(edge.cell.into()) {
                true => previous = Some(next as usize),
                false => self.link(at, previous, edge.next),
            }
            next = edge.next;
        }
        let node = &mut self.nodes[at];
        if node.moves.is_empty() {
            node.settle(false, whole(node.zone));
        }
    }

    /// Brings a node's numbers up to date, and says where the work on it should go.
    fn review<J: Judge<W>>(&mut self, at: usize, field: &Field<W>, meter: &Meter) -> Step {
        if self.nodes[at].succeeds().is_none() {
            self.take_results::<J>(at, field);
        }
        let node = &self.nodes[at];
        if node.succeeds().is_some() {
            return Step::Settled;
        }
        let (mut step, mut proof, mut rank) = (Step::Settled, f32::INFINITY, 0);
        let mut offer = |offered: Step, work: f32, rank: u64| {
            let work = work * (1.0 + HANDICAP * rank as f32);
            if work < proof {
                (step, proof) = (offered, work);
            }
        };
        let (mut disproof, mut next) = (node.untried.len() as f32, node.first_edge);
        while let Some(edge) = self.edges.get(next as usize) {
            let child = &self.nodes[edge.child as usize];
            if node.moves.contains(edge.cell.into()) {
                offer(Step::Follow(edge.child), child.disproof, rank);
                (disproof, rank) = (disproof + child.proof, rank + 1);
            }
            next = edge.next;
        }
        if !node.untried.is_empty() {
            offer(Step::TryNextMove, UNTRIED, rank);
        }
        meter.add_work(WORK_PER_EDGE * (1 + rank));
        (self.nodes[at].proof, self.nodes[at].disproof) = (proof.min(DEAREST), disproof.min(DEAREST));
        step
    }
}
