//! The instructions that change the position or the offers outside the main loop.

#![deny(clippy::wildcard_enum_match_arm)]

use super::directions::NOWHERE;
use super::memory::{EMPTY, Registers};
use super::state::State;
use crate::engine::plan::{Change, PileChange, Plan, Register};
use crate::model::bits::Wide;
use crate::model::position::{Cause, Status};
use crate::model::typed::MAIN_STAGE;

/// Says whether the game is over.
#[inline(always)]
pub(super) fn change<const W: usize>(
    change: &Change,
    plan: &Plan,
    mut memory: Registers,
    state: &mut State<W>,
    left: usize,
) -> Result<bool, Cause> {
    match *change {
        Change::MergeOffers(how) => state.work += state.offers.merge(&state.rules, how),
        Change::ClearOffers => state.offers.clear(),
        Change::Withdraw => state.offers.withdraw(state.run.drawn_at),
        Change::Unrecord if state.is_loaded(left) => {}
        Change::Unrecord => state.history.truncate(state.history.len().saturating_sub(1)),
        Change::Sow { ref paths } => {
            let from = memory.index(plan.registers.from);
            state.work += state.piles.sow_along(&mut memory, from, &paths[from])?;
        }
        Change::MovePieces { from, to, sets } => {
            let (from, to) = (memory.get::<W>(from), memory.get::<W>(to));
            state.work += (from.len() * usize::from(sets)) as u64;
            let paired = |pieces: Wide<W>| {
                from.zip(to).fold(Wide::EMPTY, |all, (from, to)| all | Wide::of(to).only_if(pieces.contains(from)))
            };
            carry(&mut memory, from, sets, paired);
        }
        Change::Shift { cells, way, sets } => {
            let (cells, next) = (memory.get::<W>(cells), state.directions.next(memory.index(way), &state.rules.board)?);
            let moved = |pieces: Wide<W>| {
                let mut moved = Wide::EMPTY;
                pieces.for_each_cell(|cell| moved = moved | Wide::of(next[cell].into()).only_if(next[cell] != NOWHERE));
                moved
            };
            if !next.is_empty() {
                carry(&mut memory, cells, sets, moved);
            }
            state.work += (2 * cells.len() + usize::from(sets)) as u64;
            state.count_directions(left)?;
        }
        Change::Piles(ref change) => {
            change_piles(change, plan, memory, state)?;
            state.count_directions(left)?;
        }
        Change::CopyWords { to, from, words } => memory.copy(to, from, words.into()),
        Change::Clear { cells, first, sets } => {
            let cells = memory.get::<W>(cells);
            clear(&mut memory, cells, first, sets);
        }
        Change::Turn { player, stage, last } => state.turn(&mut memory, player.into(), stage as usize, last),
        Change::PassTurn { from, last } => {
            let next = state.status(&memory).next(from.into(), state.seats);
            state.turn(&mut memory, next, MAIN_STAGE, last);
        }
        Change::Applied { ending } => state.apply(ending, left),
        Change::Lose { player, last, ending } => {
            return Ok(state.lose(memory, player.into(), last, ending, left));
        }
        Change::FinishBest { ending, highest, status, ref numbers } => {
            let status = Status(memory.number(status) as u64);
            let outcome = state.best_of(&memory, status, numbers, highest);
            state.finish(&mut memory, Some(ending), left, status, outcome);
            return Ok(true);
        }
    }
    Ok(false)
}

#[inline(always)]
fn change_piles<const W: usize>(
    change: &PileChange,
    plan: &Plan,
    mut memory: Registers,
    state: &mut State<W>,
) -> Result<(), Cause> {
    let (piles, memory) = (&mut state.piles, &mut memory);
    let touched = match *change {
        PileChange::Put { cells, sort, count } => {
            let cells = memory.get(cells);
            piles.put(memory, cells, memory.number(sort) as u64, memory.number(count)).map(|()| cells)?
        }
        PileChange::Lift { cells } => {
            let cells = memory.get(cells);
            cells.for_each_cell(|cell| _ = piles.lift(memory, cell));
            cells
        }
        PileChange::Remove { cells } => {
            let cells = memory.get(cells);
            piles.remove(memory, cells);
            cells
        }
        PileChange::Move { from, to } => {
            piles.move_tops(memory, memory.get(from), memory.get(to)).map(|()| memory.get(to))?
        }
        PileChange::Replace { cells, row, ref into } => {
            let cells = memory.get(cells);
            piles.replace(memory, cells, into, memory.index(row));
            cells
        }
        PileChange::Shift { cells, way } => {
            match (memory.get(cells), state.directions.next(memory.index(way), &state.rules.board)?) {
                (_, []) => Wide::EMPTY,
                (cells, next) => piles.shift(memory, cells, next).map(|()| cells)?,
            }
        }
        PileChange::Sow { way, over } => {
            let next = state.directions.next(memory.index(way), &state.rules.board)?;
            state.work += piles.sow(memory, memory.index(plan.registers.from), next, memory.get(over))?;
            Wide::EMPTY
        }
    };
    state.work += (touched.len() * (2 + W)) as u64;
    Ok(())
}

/// Lifts the pieces on `from`, and puts each down where `landing` says, in place of what is there.
#[inline(always)]
fn carry<const W: usize>(memory: &mut Registers, from: Wide<W>, sets: u8, landing: impl Fn(Wide<W>) -> Wide<W>) {
    let covered = landing(from - memory.get(EMPTY));
    for register in sets_from::<W>(W as Register, sets) {
        let pieces = memory.get(register);
        memory.set(register, (pieces - from - covered) | landing(pieces & from));
    }
    memory.set(EMPTY, (memory.get(EMPTY) | from) - covered);
}

#[inline]
pub(super) fn clear<const W: usize>(memory: &mut Registers, cells: Wide<W>, first: Register, sets: u8) {
    sets_from::<W>(first, sets).for_each(|register| memory.set(register, memory.get(register) - cells));
}

/// The registers of sets that follow one another.
#[inline]
pub(super) fn sets_from<const W: usize>(first: Register, sets: u8) -> impl Iterator<Item = Register> {
    (0..Register::from(sets)).map(move |index| first + index * W as Register)
}
