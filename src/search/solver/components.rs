//! Parts a graph into groups of positions that can all reach each other.

use super::listing::Graph;

const UNSEEN: u32 = 0;
const FINISHED: u32 = u32::MAX;

/// Shows `visit` each group, after all the groups that it leads to (Tarjan's algorithm).
pub(super) fn each_component<E>(graph: &Graph, mut visit: impl FnMut(&[u32]) -> Result<(), E>) -> Result<(), E> {
    // For an open position, the lowest height on `open` that it is known to reach.
    let mut lowest = vec![UNSEEN; graph.turns.len()];
    let mut open = vec![0];
    // Each position being searched, with its height and its next move.
    let mut path = vec![(0_u32, 1_u32, 0_u32)];
    lowest[0] = 1;
    while let Some((position, height, next)) = path.last_mut() {
        let position = *position as usize;
        if *next as usize == graph.moves(position).end {
            if lowest[position] == *height {
                let group = &mut open[*height as usize - 1..];
                group.reverse();
                group.iter().for_each(|member| lowest[*member as usize] = FINISHED);
                visit(group)?;
                open.truncate(*height as usize - 1);
            }
            path.pop();
            continue;
        }
        let target = graph.targets[*next as usize];
        if lowest[target as usize] == UNSEEN {
            open.push(target);
            lowest[target as usize] = open.len() as u32;
            path.push((target, open.len() as u32, graph.moves(target as usize).start as u32));
        } else {
            lowest[position] = lowest[position].min(lowest[target as usize]);
            *next += 1;
        }
    }
    Ok(())
}

/// Whether no position can stand twice in one game.
pub(super) fn is_acyclic(graph: &Graph) -> bool {
    let is_alone =
        |group: &[u32]| matches!(*group, [only] if graph.targets(only as usize).all(|to| to != only as usize));
    each_component(graph, |group| if is_alone(group) { Ok(()) } else { Err(()) }).is_ok()
}
