//! Tarjan's strongly connected components: the groups of positions that can all reach each other.

use super::{Graph, Node};
use crate::search::{Meter, Shortfall, WORK_PER_NODE};

const UNSEEN: u32 = 0;
const FINISHED: u32 = u32::MAX;

impl Graph {
    /// Shows `visit` each component of the expanded nodes, after all those that it leads to.
    pub(crate) fn each_component(
        &self,
        meter: &Meter,
        mut visit: impl FnMut(&[Node]) -> Result<(), Shortfall>,
    ) -> Result<(), Shortfall> {
        // For an open node, the lowest height on `open` that it is known to reach.
        let mut lowest = vec![UNSEEN; self.expanded() as usize];
        let mut open: Vec<Node> = Vec::new();
        // Each node being searched, with its height and its next edge.
        let mut path: Vec<(Node, u32, u32)> = Vec::new();
        for root in 0..self.expanded() {
            let mut entering = Some(root).filter(|root| lowest[*root as usize] == UNSEEN);
            loop {
                if let Some(node) = entering.take() {
                    open.push(node);
                    lowest[node as usize] = open.len() as u32;
                    path.push((node, open.len() as u32, self.edges(node).start as u32));
                    meter.add_work(self.edges(node).len() as u64 * WORK_PER_NODE / 64);
                    meter.spend(0)?;
                }
                let Some((node, height, edge)) = path.last_mut() else { break };
                if (*edge as usize) < self.edges(*node).end {
                    let target = self.targets[*edge as usize];
                    match lowest.get(target as usize).copied().unwrap_or(FINISHED) {
                        UNSEEN => entering = Some(target),
                        reached => {
                            lowest[*node as usize] = lowest[*node as usize].min(reached);
                            *edge += 1;
                        }
                    }
                    continue;
                }
                if lowest[*node as usize] == *height {
                    let component = &mut open[*height as usize - 1..];
                    component.reverse();
                    component.iter().for_each(|member| lowest[*member as usize] = FINISHED);
                    visit(component)?;
                    open.truncate(*height as usize - 1);
                }
                path.pop();
            }
        }
        Ok(())
    }

    /// The number of each expanded node's component. No edge leads to a higher number.
    pub(crate) fn components(&self, meter: &Meter) -> Result<Vec<u32>, Shortfall> {
        let (mut numbers, mut count) = (vec![0; self.expanded() as usize], 0);
        self.each_component(meter, |members| {
            members.iter().for_each(|member| numbers[*member as usize] = count);
            count += 1;
            Ok(())
        })?;
        Ok(numbers)
    }
}
