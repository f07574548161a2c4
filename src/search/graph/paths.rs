//! Ways through a graph, forwards and back.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::{Arrivals, Graph, Inbound, NOWHERE, Node};
use crate::search::{Meter, Shortfall};

/// What following one edge costs, in a machine's units of work.
const WORK_PER_EDGE: u64 = 4;

/// The nodes on the way to `node`, from the first that has no parent.
fn path_to(node: Node, parent: impl Fn(Node) -> Option<Node>) -> Vec<Node> {
    let mut path: Vec<Node> = std::iter::successors(Some(node), |node| parent(*node)).collect();
    path.reverse();
    path
}

/// The node from which each node was first reached, or [`NOWHERE`].
#[derive(Default)]
pub(crate) struct Parents(pub(crate) Vec<Node>);

impl Parents {
    /// The nodes on the way to `node`, that one included. After a breadth-first search it is a shortest way.
    pub(crate) fn path_to(&self, node: Node) -> Vec<Node> {
        path_to(node, |node| self.0.get(node as usize).copied().filter(|parent| *parent != NOWHERE))
    }
}

impl Graph {
    /// The parents that a breadth-first search would have noted while it made this graph.
    pub(crate) fn parents(&self) -> Parents {
        let mut parents = vec![NOWHERE];
        for node in 0..=self.expanded() {
            for target in &self.targets[self.edges(node)] {
                parents.extend((*target as usize == parents.len()).then_some(node));
            }
        }
        Parents(parents)
    }

    /// The nodes of a shortest way from `from` to `to`, both included, by 1 to `most` of the open edges.
    /// `None` too if the meter runs out.
    pub(crate) fn route(
        &self,
        (from, to): (Node, Node),
        most: usize,
        is_open: impl Fn(usize) -> bool,
        meter: &Meter,
    ) -> Option<Vec<Node>> {
        let mut parents: HashMap<Node, Node> = HashMap::default();
        let mut waiting = VecDeque::from([(from, 0)]);
        while let Some((node, length)) = waiting.pop_front().filter(|(_, length)| *length < most && !meter.is_spent()) {
            meter.add_work(WORK_PER_EDGE * self.edges(node).len() as u64);
            for next in self.edges(node).filter(|edge| is_open(*edge)).map(|edge| self.targets[edge]) {
                if next == to {
                    return Some([path_to(node, |node| parents.get(&node).copied()), vec![to]].concat());
                }
                if next != from && !parents.contains_key(&next) {
                    parents.insert(next, node);
                    waiting.push_back((next, length + 1));
                }
            }
        }
        None
    }

    /// The edges between expanded nodes whose indexes are open, turned round.
    pub(crate) fn arrivals(&self, is_open: impl Fn(usize) -> bool, meter: &Meter) -> Result<Arrivals, Shortfall> {
        let mut inbound = Inbound::default();
        for source in 0..self.expanded() {
            let targets = self.edges(source).filter(|edge| is_open(*edge)).map(|edge| self.targets[edge]);
            targets.filter(|target| *target < self.expanded()).try_for_each(|target| inbound.push(source, target))?;
            meter.add_work(WORK_PER_EDGE * self.edges(source).len() as u64);
            meter.spend(0)?;
        }
        inbound.sorted(self.expanded() as usize, meter)
    }
}
