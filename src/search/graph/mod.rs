//! Positions as numbered nodes, the moves between them as edges, and what can be read from that alone.
//!
//! A search numbers positions with a [`PositionTable`], and gives each node its edges in the order of
//! those numbers. One that only needs the way back to its root keeps [`Parents`] in place of a [`Graph`].

mod arrivals;
mod components;
mod packing;
mod paths;
mod table;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use arrivals::{Arrivals, Inbound};
pub(crate) use paths::Parents;
pub(crate) use table::PositionTable;

/// The number of a position. The root is 0.
pub(crate) type Node = u32;

/// Where a move leads that has no position, as when the rules fail on it.
pub(crate) const NOWHERE: Node = Node::MAX;

/// The first nodes are expanded: each has one edge for each of its moves, in the machine's order.
pub(crate) struct Graph {
    /// Where each edge leads.
    pub(crate) targets: Vec<Node>,
    first_edges: Vec<u32>,
}

impl Default for Graph {
    fn default() -> Self {
        Self { targets: Vec::new(), first_edges: vec![0] }
    }
}

impl Graph {
    /// So many expanded nodes, with these edges from one to another in any order.
    pub(crate) fn of_edges(nodes: usize, edges: impl Iterator<Item = (Node, Node)> + Clone) -> Self {
        let mut first_edges = vec![0; nodes + 1];
        edges.clone().for_each(|(from, _)| first_edges[from as usize] += 1);
        (1..=nodes).for_each(|node| first_edges[node] += first_edges[node - 1]);
        let mut targets = vec![0; first_edges[nodes] as usize];
        for (from, to) in edges {
            first_edges[from as usize] -= 1;
            targets[first_edges[from as usize] as usize] = to;
        }
        Self { targets, first_edges }
    }

    /// How many nodes have their edges.
    #[inline(always)]
    pub(crate) fn expanded(&self) -> Node {
        self.first_edges.len() as Node - 1
    }

    /// Gives the next node the targets that no node has yet.
    #[inline(always)]
    pub(crate) fn close_node(&mut self) {
        self.first_edges.push(self.targets.len() as u32);
    }

    /// Gives the next node only the first so many of them.
    #[inline(always)]
    pub(crate) fn close_node_with(&mut self, edges: u32) {
        self.first_edges.push(self.first_edges[self.first_edges.len() - 1] + edges);
    }

    /// Indexes into `targets`. The node that is being expanded has those that it has been given so far.
    #[inline(always)]
    pub(crate) fn edges(&self, node: Node) -> Range<usize> {
        let edge = |at: usize| self.first_edges.get(at).map_or(self.targets.len(), |edge| *edge as usize);
        edge(node as usize)..edge((node as usize).saturating_add(1))
    }

    /// The expanded nodes that one move leads to.
    #[inline(always)]
    pub(crate) fn onward(&self, node: Node) -> impl Iterator<Item = Node> {
        self.targets[self.edges(node)].iter().copied().filter(|target| *target < self.expanded())
    }

    /// Which of the moves of `from` is the first that leads to `to`.
    pub(crate) fn move_between(&self, from: Node, to: Node) -> Option<usize> {
        self.targets[self.edges(from)].iter().position(|target| *target == to)
    }
}
