//! How long play can last on a graph of positions.

use foldhash::HashMap;

use crate::search::Meter;
use crate::search::graph::{Graph, Node};

/// The most moves from the root of a graph without cycles to one of these ends.
pub(super) fn longest_path(graph: &Graph, components: &[u32], is_end: &[bool]) -> Option<usize> {
    let mut in_order = vec![0; components.len()];
    for (node, component) in components.iter().enumerate() {
        in_order[*component as usize] = node;
    }
    let mut lengths = vec![None::<u32>; components.len()];
    for node in in_order {
        let onward = graph.onward(node as Node).filter_map(|next| Some(lengths[next as usize]? + 1));
        lengths[node] = onward.max().or(is_end[node].then_some(0));
    }
    Some((*lengths.first()?)? as usize)
}

/// Counts each node once for every length of game that reaches it.
pub(super) fn count_by_length(graph: &Graph, meter: &Meter) -> Option<usize> {
    let (mut layer, mut count) = (vec![0], 0);
    let mut reached_at = vec![0; graph.expanded() as usize];
    while !layer.is_empty() && !meter.is_spent() {
        count += layer.len();
        let onward = layer.iter().flat_map(|node| graph.onward(*node)).inspect(|_| meter.add_work(1));
        layer = onward.filter(|next| std::mem::replace(&mut reached_at[*next as usize], count) != count).collect();
    }
    layer.is_empty().then_some(count)
}

/// Of the `lasting` edges, keeps those on which the players can stay for ever, whatever chance does.
pub(super) fn keep_endless(graph: &Graph, by_chance: &[bool], lasting: &mut [bool], meter: &Meter) -> Option<()> {
    let arrivals = graph.arrivals(|edge| lasting[edge], meter).ok()?;
    // How many of its edges each node must still lose before it is given up.
    let holds = |node: Node| {
        let kept = graph.edges(node).filter(|edge| lasting[*edge]).count();
        if by_chance[node as usize] { usize::from(kept == graph.edges(node).len()) } else { kept }
    };
    let mut holds: Vec<usize> = (0..graph.expanded()).map(holds).collect();
    let mut given_up: Vec<Node> = (0..graph.expanded()).filter(|node| holds[*node as usize] == 0).collect();
    while let Some(node) = given_up.pop() {
        lasting[graph.edges(node)].fill(false);
        for &source in arrivals.at(node) {
            given_up.extend((holds[source as usize] == 1).then_some(source));
            holds[source as usize] = holds[source as usize].saturating_sub(1);
        }
    }
    for (lasts, target) in lasting.iter_mut().zip(&graph.targets) {
        *lasts = *lasts && holds[*target as usize] > 0;
    }
    Some(())
}

/// A cycle among the edges that [`keep_endless`] kept. It ends on the node that it starts from.
pub(super) fn any_cycle(graph: &Graph, endless: &[bool]) -> Option<Vec<Node>> {
    let next = |node: &Node| graph.edges(*node).find(|edge| endless[*edge]).map(|edge| graph.targets[edge]);
    let (mut walk, mut places) = (Vec::new(), HashMap::default());
    for node in std::iter::successors((0..graph.expanded()).find(|node| next(node).is_some()), next) {
        walk.push(node);
        if let Some(first) = places.insert(node, walk.len() - 1) {
            return Some(walk.split_off(first));
        }
    }
    None
}
