//! Counts sequences of moves, or of whole turns.

use std::ops::ControlFlow;

use super::{Budget, Faulted, Meter, Root, threads};
use crate::model::position::{Machine, Move};
use crate::model::typed::MAIN_STAGE;

/// A turn that goes on for longer is taken to have no end, and stops the count.
const LONGEST_TURN: usize = 10_000;
/// A shallower count is not worth starting threads for.
const DEPTH_FOR_THREADS: usize = 4;

/// What a sequence is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Move,
    /// A move and those that follow it by `continue`, until chance is to move.
    Turn,
}

/// The number of sequences of each length from 1 to `depth` moves, or `None` if the budget ran out.
pub(crate) fn perft(root: Root, depth: usize, budget: &Budget) -> Result<Option<Vec<u64>>, Faulted> {
    count(root, depth, Unit::Move, budget)
}

/// As [`perft`], in either unit.
pub(crate) fn count(root: Root, depth: usize, unit: Unit, budget: &Budget) -> Result<Option<Vec<u64>>, Faulted> {
    let unit = if root.game.rules.stages.len() > 1 { unit } else { Unit::Move };
    if depth < DEPTH_FOR_THREADS || budget.threads == 1 || budget.nodes.is_some() {
        return count_after(root, None, depth, unit, budget);
    }
    let (mut legal, mut counts) = (Vec::new(), vec![0; depth]);
    root.machine()?.moves(&mut legal);
    let count_one = |index: usize| count_after(root, Some(legal[index]), depth, unit, budget);
    let done = threads::in_order(legal.len(), budget.threads, count_one, |part| {
        let Ok(Some(part)) = part else { return ControlFlow::Break(part) };
        counts.iter_mut().zip(part).for_each(|(count, more)| *count += more);
        ControlFlow::Continue(())
    });
    done.break_value().unwrap_or(Ok(Some(counts)))
}

/// A position of the present line.
struct Frame {
    history: usize,
    /// Where its moves begin among those that wait.
    first_move: usize,
    /// The units that are complete, and the moves of the present one.
    done: usize,
    in_turn: usize,
}

/// Counts only the sequences that begin with `first`, if that is given.
fn count_after(
    root: Root,
    first: Option<Move>,
    depth: usize,
    unit: Unit,
    budget: &Budget,
) -> Result<Option<Vec<u64>>, Faulted> {
    let (mut machine, meter) = (root.machine()?, Meter::new(budget));
    let (words, mut counts, mut frames) = (machine.position().len(), vec![0; depth], Vec::<Frame>::new());
    let (mut positions, mut waiting, mut line): (Vec<u64>, Vec<Move>, Vec<Move>) = Default::default();
    let (mut done, mut in_turn) = (0, 0);
    while !meter.is_spent() && in_turn <= LONGEST_TURN {
        if unit == Unit::Move && done + 1 == depth {
            counts[done] += machine.move_count() as u64;
        } else if done < depth {
            frames.push(Frame { history: machine.history().len(), first_move: waiting.len(), done, in_turn });
            positions.extend_from_slice(machine.position());
            match first.filter(|_| frames.len() == 1) {
                Some(first) => waiting.push(first),
                None => machine.moves(&mut waiting),
            }
        }
        while frames.pop_if(|frame| frame.first_move == waiting.len()).is_some() {
            positions.truncate(frames.len() * words);
        }
        let (Some(frame), Some(chosen)) = (frames.last(), waiting.pop()) else {
            return Ok(Some(counts));
        };
        line.truncate(frames.len() - 1);
        line.push(chosen);
        machine.history().truncate(frame.history);
        let played = meter.run(&mut *machine, |it| it.play_from(&positions[positions.len() - words..], chosen));
        played.map_err(|fault| Faulted { fault, moves: [root.moves, &line].concat() })?;
        let is_complete = unit == Unit::Move || has_ended_turn(&*machine);
        counts[frame.done] += u64::from(is_complete);
        (done, in_turn) = if is_complete { (frame.done + 1, 0) } else { (frame.done, frame.in_turn + 1) };
    }
    Ok(None)
}

fn has_ended_turn(machine: &dyn Machine) -> bool {
    machine.status().stage() == MAIN_STAGE || machine.move_count() == 0 || !machine.weights().is_empty()
}
