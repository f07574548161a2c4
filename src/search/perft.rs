//! Counts move sequences.

use super::{Budget, Faulted, Root};
use crate::model::position::Move;

/// The number of sequences of each length from 1 to `depth`, or `None` if the budget ran out.
pub(crate) fn perft(root: Root, depth: usize, budget: &Budget) -> Result<Option<Vec<u64>>, Faulted> {
    let mut machine = root.machine()?;
    let words = machine.position().len();
    let mut counts = vec![0; depth];
    // One frame for each move of the present line: the length of the history, and where its moves begin.
    let mut frames: Vec<(usize, usize)> = Vec::new();
    let (mut positions, mut waiting, mut line): (Vec<u64>, Vec<Move>, Vec<Move>) = Default::default();
    for visited in 0_u64.. {
        if visited % 256 == 0 && budget.is_spent(visited + machine.work()) {
            return Ok(None);
        }
        if let Some(count) = counts.get_mut(frames.len()) {
            *count += machine.move_count() as u64;
        }
        if frames.len() + 1 < depth {
            frames.push((machine.history().len(), waiting.len()));
            positions.extend_from_slice(machine.position());
            machine.moves(&mut waiting);
        }
        while frames.pop_if(|(_, first)| *first == waiting.len()).is_some() {
            positions.truncate(frames.len() * words);
        }
        let (Some(&(history, _)), Some(chosen)) = (frames.last(), waiting.pop()) else {
            break;
        };
        line.truncate(frames.len() - 1);
        line.push(chosen);
        machine.history().truncate(history);
        let played = machine.play_from(&positions[positions.len() - words..], chosen);
        played.map_err(|fault| Faulted { fault, moves: [root.moves, &line].concat() })?;
    }
    Ok(Some(counts))
}
