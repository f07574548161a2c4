//! Positions and the moves between them, and what can be read from that alone.

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashMap;

use super::table::Node;
use crate::analysis::check::meter::Meter;

/// Where a move leads if the rules fail on it.
pub(super) const NOWHERE: Node = Node::MAX;

/// The first nodes are expanded: each has one edge for each of its moves, in the machine's order.
pub(super) struct Graph {
    pub(super) targets: Vec<Node>,
    first_edges: Vec<u32>,
    by_chance: Vec<bool>,
}

impl Graph {
    pub(super) fn new() -> Self {
        Self { targets: Vec::new(), first_edges: vec![0], by_chance: Vec::new() }
    }

    pub(super) fn expanded(&self) -> Node {
        self.by_chance.len() as Node
    }

    /// Gives the next node the targets that were added since the last call.
    pub(super) fn close_node(&mut self, by_chance: bool) {
        self.first_edges.push(self.targets.len() as u32);
        self.by_chance.push(by_chance);
    }

    pub(super) fn edges(&self, node: Node) -> Range<usize> {
        match self.first_edges.get(node as usize..node as usize + 2) {
            Some(&[first, end]) => first as usize..end as usize,
            _ => 0..0,
        }
    }

    /// Also for the node that is being expanded.
    pub(super) fn first_edge(&self, node: Node) -> usize {
        self.first_edges[node as usize] as usize
    }

    /// The expanded nodes that one move leads to.
    fn onward(&self, node: Node) -> impl Iterator<Item = Node> {
        self.targets[self.edges(node)].iter().copied().filter(|target| *target < self.expanded())
    }

    /// Numbers the expanded nodes by Tarjan's method: two get the same number exactly if each can be
    /// reached from the other, and no move leads to a higher number.
    pub(super) fn components(&self) -> Vec<u32> {
        const NONE: u32 = u32::MAX;
        let size = self.expanded() as usize;
        let (mut components, mut lowest) = (vec![NONE; size], vec![NONE; size]);
        let (mut open, mut path, mut count) = (Vec::new(), Vec::new(), 0);
        for root in 0..self.expanded() {
            let mut entering = Some(root).filter(|root| lowest[*root as usize] == NONE);
            loop {
                if let Some(node) = entering.take() {
                    lowest[node as usize] = open.len() as u32;
                    path.push((node as usize, open.len(), self.onward(node)));
                    open.push(node);
                }
                let Some((node, height, onward)) = path.last_mut() else { break };
                let (node, height) = (*node, *height);
                match onward.next().map(|next| next as usize) {
                    Some(next) if lowest[next] == NONE => entering = Some(next as Node),
                    Some(next) if components[next] == NONE => lowest[node] = lowest[node].min(lowest[next]),
                    Some(_) => {}
                    None => {
                        path.pop();
                        if lowest[node] as usize == height {
                            open.drain(height..).for_each(|member| components[member as usize] = count);
                            count += 1;
                        } else if let Some((parent, ..)) = path.last() {
                            lowest[*parent] = lowest[*parent].min(lowest[node]);
                        }
                    }
                }
            }
        }
        components
    }

    /// The most moves that can be made from the first node of a graph without cycles.
    pub(super) fn longest_path(&self, components: &[u32]) -> usize {
        let mut in_order = vec![0; components.len()];
        for (node, component) in components.iter().enumerate() {
            in_order[*component as usize] = node;
        }
        let mut lengths = vec![0_u32; components.len()];
        for node in in_order {
            lengths[node] = self.onward(node as Node).map(|next| lengths[next as usize] + 1).max().unwrap_or(0);
        }
        lengths.first().map_or(0, |length| *length as usize)
    }

    /// Counts each node once for every length of game that reaches it.
    pub(super) fn count_by_length(&self, meter: &mut Meter) -> Option<usize> {
        let (mut layer, mut count) = (vec![0], 0);
        let mut reached_at = vec![0; self.expanded() as usize];
        while !layer.is_empty() && !meter.is_spent() {
            count += layer.len();
            let onward = layer.iter().flat_map(|node| self.onward(*node)).inspect(|_| meter.spend(1));
            layer = onward.filter(|next| std::mem::replace(&mut reached_at[*next as usize], count) != count).collect();
        }
        layer.is_empty().then_some(count)
    }

    /// Of the `lasting` edges, keeps those on which the players can stay for ever, whatever chance does.
    pub(super) fn keep_endless(&self, lasting: &mut [bool]) {
        let mut arrivals: Vec<(Node, Node, u32)> = Vec::new();
        // How many of its edges each node must still lose before it is given up.
        let mut holds = Vec::new();
        for node in 0..self.expanded() {
            let (edges, before) = (self.edges(node), arrivals.len());
            let kept = edges.clone().filter(|edge| lasting[*edge]);
            arrivals.extend(kept.map(|edge| (self.targets[edge], node, edge as u32)));
            let count = arrivals.len() - before;
            holds.push(if self.by_chance[node as usize] { usize::from(count == edges.len()) } else { count });
        }
        arrivals.sort_unstable();
        let mut given_up: Vec<Node> = (0..self.expanded()).filter(|node| holds[*node as usize] == 0).collect();
        while let Some(node) = given_up.pop() {
            lasting[self.edges(node)].fill(false);
            let first = arrivals.partition_point(|(target, ..)| *target < node);
            for &(_, source, edge) in arrivals[first..].iter().take_while(|(target, ..)| *target == node) {
                lasting[edge as usize] = false;
                if holds[source as usize] == 1 {
                    given_up.push(source);
                }
                holds[source as usize] = holds[source as usize].saturating_sub(1);
            }
        }
    }

    /// The nodes of a shortest way from `from` to `to`, both included, by 1 to `most` of the open edges.
    pub(super) fn route(
        &self,
        (from, to): (Node, Node),
        most: usize,
        is_open: impl Fn(usize) -> bool,
        meter: &mut Meter,
    ) -> Option<Vec<Node>> {
        let mut parents: HashMap<Node, Node> = HashMap::default();
        let mut waiting = VecDeque::from([(from, 0)]);
        while let Some((node, length)) = waiting.pop_front().filter(|(_, length)| *length < most && !meter.is_spent()) {
            meter.spend(4 * self.edges(node).len() as u64);
            for next in self.edges(node).filter(|edge| is_open(*edge)).map(|edge| self.targets[edge]) {
                if next == to {
                    let back = std::iter::successors(Some(node), |node| parents.get(node).copied());
                    let mut route: Vec<Node> = std::iter::once(to).chain(back).collect();
                    route.reverse();
                    return Some(route);
                }
                if next != from && !parents.contains_key(&next) {
                    parents.insert(next, node);
                    waiting.push_back((next, length + 1));
                }
            }
        }
        None
    }

    /// A cycle among the edges that [`Self::keep_endless`] kept. It ends on the node that it starts from.
    pub(super) fn any_cycle(&self, endless: &[bool]) -> Option<Vec<Node>> {
        let next = |node: &Node| self.edges(*node).find(|edge| endless[*edge]).map(|edge| self.targets[edge]);
        let (mut walk, mut places) = (Vec::new(), HashMap::default());
        for node in std::iter::successors((0..self.expanded()).find(|node| next(node).is_some()), next) {
            walk.push(node);
            if let Some(first) = places.insert(node, walk.len() - 1) {
                return Some(walk.split_off(first));
            }
        }
        None
    }
}
