//! Ways through a graph, forwards and back.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::{Graph, NOWHERE, Node};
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

/// The edges between the expanded nodes of a graph, turned round.
pub(crate) struct Arrivals {
    starts: Vec<u32>,
    sources: Vec<Node>,
}

impl Arrivals {
    /// The nodes with a move to this one, each as often as it has one.
    #[inline(always)]
    pub(crate) fn at(&self, node: Node) -> &[Node] {
        &self.sources[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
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

    /// Only the edges whose indexes are open.
    pub(crate) fn arrivals(&self, is_open: impl Fn(usize) -> bool, meter: &Meter) -> Result<Arrivals, Shortfall> {
        let each_edge = |visit: &mut dyn FnMut(Node, usize)| {
            (0..self.expanded()).try_for_each(|source| {
                let targets = self.edges(source).filter(|edge| is_open(*edge)).map(|edge| self.targets[edge]);
                targets.filter(|target| *target < self.expanded()).for_each(|target| visit(source, target as usize));
                meter.add_work(WORK_PER_EDGE * self.edges(source).len() as u64);
                meter.spend(0)
            })
        };
        let mut starts = vec![0; self.expanded() as usize + 1];
        each_edge(&mut |_, target| starts[target] += 1)?;
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut sources = vec![0; starts[starts.len() - 1] as usize];
        each_edge(&mut |source, target| {
            starts[target] -= 1;
            sources[starts[target] as usize] = source;
        })?;
        Ok(Arrivals { starts, sources })
    }
}
