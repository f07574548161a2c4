//! The instructions that change the position or the offers outside the main loop.

#![deny(clippy::wildcard_enum_match_arm)]

use super::memory::{EMPTY, Registers};
use super::state::State;
use crate::engine::plan::{Change, Plan, Register};
use crate::model::bits::Wide;
use crate::model::position::Status;
use crate::model::typed::MAIN_STAGE;

/// Says whether the game is over.
#[inline(always)]
pub(super) fn change<const W: usize>(
    change: &Change,
    plan: &Plan,
    mut memory: Registers,
    state: &mut State<W>,
    left: usize,
) -> bool {
    match *change {
        Change::MergeOffers => state.offers.merge(state.rules.writes_kinds),
        Change::ClearOffers => state.offers.clear(),
        Change::Record if state.is_loaded(left) => {}
        Change::Record => state.history.push(memory.position(state.position_len)),
        Change::MovePiece { sets } => {
            let (from, to) =
                (Wide::<W>::of(memory.index(plan.registers.from)), Wide::of(memory.index(plan.registers.to)));
            for register in sets_from::<W>(W as Register, sets) {
                let pieces = memory.get(register);
                memory.set(register, (pieces - from - to) | to.only_if(!(pieces & from).is_empty()));
            }
            memory.set(EMPTY, (memory.get(EMPTY) | from) - to);
            memory.set(plan.registers.to_set, to);
        }
        Change::Remove { cells, sets } => {
            let cells = memory.get::<W>(cells);
            memory.set(EMPTY, memory.get(EMPTY) | cells);
            clear(&mut memory, cells, W as Register, sets);
        }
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
            return state.lose(memory, player.into(), last, ending, left);
        }
        Change::FinishBest { ending, highest, status, ref numbers } => {
            let status = Status(memory.number(status) as u64);
            let outcome = state.best_of(&memory, status, numbers, highest);
            state.finish(&mut memory, Some(ending), left, status, outcome);
            return true;
        }
    }
    false
}

#[inline]
fn clear<const W: usize>(memory: &mut Registers, cells: Wide<W>, first: Register, sets: u8) {
    sets_from::<W>(first, sets).for_each(|register| memory.set(register, memory.get(register) - cells));
}

/// The registers of sets that follow one another.
#[inline]
fn sets_from<const W: usize>(first: Register, sets: u8) -> impl Iterator<Item = Register> {
    (0..Register::from(sets)).map(move |index| first + index * W as Register)
}
