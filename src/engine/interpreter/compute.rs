//! The instructions that work out a value or a test outside the main loop: the long ones, and those that seldom run.

#![deny(clippy::wildcard_enum_match_arm)]

use super::memory::{EMPTY, Registers};
use super::state::State;
use super::{rays, scans};
use crate::engine::plan::{Compute, Register, Test};
use crate::model::bits::{Cpu, Wide};
use crate::model::position::{Cause, Move};

enum Computed<const W: usize> {
    Nothing,
    Set(Register, Wide<W>),
    Number(Register, i64),
}

#[inline(always)]
pub(super) fn compute<const W: usize, C: Cpu>(
    cpu: C,
    instruction: &Compute,
    mut memory: Registers,
    state: &mut State<W>,
) -> Result<(), Cause> {
    use Computed::{Nothing, Number, Set};
    let view = memory.reborrow();
    let (set, number) = (|register| view.get::<W>(register), |register| view.number(register));
    let computed = match *instruction {
        Compute::LoadSet { to, address } => Set(to, set(number(address) as Register)),
        Compute::StoreSet { address, from } => Set(number(address) as Register, set(from)),
        Compute::ImageByRows { to, from, ref rows } => Set(to, rays::image_by_rows(set(from), rows)),
        Compute::ImageByFan { to, from, ref fan } => Set(to, apart!(cpu, rays::image_by_fan(cpu, set(from), fan))),
        Compute::Slide { to, from, hit, ref fan } => {
            Set(to, apart!(cpu, rays::slide(cpu, set(from), set(EMPTY), hit, fan)))
        }
        Compute::Walk { walk, to, from, through, end, length, ref rays } => {
            Set(to, rays::walk(walk, set(from), &set(through), &set(end), number(length), rays))
        }
        Compute::Group { to, seeds, within, ref rows } => {
            Set(to, rays::grow(Wide::EMPTY, set(seeds), set(within), rows)[0])
        }
        Compute::Between { to, a, b, ref lines } => Set(to, rays::between(view.index(a), view.index(b), lines)),
        Compute::Beyond { to, line } => Set(to, state.beyond(set(line))),
        Compute::Gather { from, seen: Some(seen), .. } if (set(seen) ^ set(from)).is_empty() => Nothing,
        Compute::Gather { to, from, seen, ref pairs } => {
            let from = set(from);
            memory.set(seen.unwrap_or(to), from);
            Set(to, apart!(cpu, scans::gather(cpu, from, pairs)))
        }

        Compute::Load { to, address } => Number(to, number(number(address) as Register)),
        Compute::Store { address, from } => Number(number(address) as Register, number(from)),
        Compute::Calculate { to, a, b, ref operation } => Number(to, operation.calculate(number(a), number(b))?),
        Compute::Weigh { to, set: cells, ref weights } => {
            let mut sum = 0;
            for (class, weight) in weights.iter() {
                sum += weight * (set(cells) & set(*class)).len() as i64;
            }
            Number(to, sum)
        }
        Compute::OnlyCell { to, set: cells } => {
            Number(to, if set(cells).len() == 1 { set(cells).first() } else { state.no_cell } as i64)
        }
        Compute::CellAt { to, at } => Number(to, state.cell_at(at.map(number)) as i64),
        Compute::Last { to } => {
            Number(to, state.status(&view).last().map_or(state.no_cell, |cell| cell.index()) as i64)
        }
        Compute::Neighbour { to, of, next: true } => {
            Number(to, state.status(&view).next(of.into(), state.seats) as i64)
        }
        Compute::Neighbour { to, of, next: false } => {
            Number(to, state.status(&view).previous(of.into(), state.seats) as i64)
        }
        Compute::CheckRange { first, last } => Move::numbers(number(first), number(last)).map(|_| Nothing)?,
    };
    match computed {
        Set(to, set) => memory.set(to, set),
        Number(to, number) => memory.set_number(to, number),
        Nothing => {}
    }
    Ok(())
}

#[inline(always)]
pub(super) fn holds<const W: usize, C: Cpu>(
    cpu: C,
    test: &Test,
    memory: &Registers,
    state: &mut State<W>,
    left: usize,
) -> bool {
    let cells = |register| memory.get::<W>(register);
    match *test {
        Test::Same { a, b } => (cells(a) ^ cells(b)).is_empty(),
        Test::HasByScan { set, ref members } => apart!(cpu, scans::has_member(cpu, cells(set), members)),
        Test::Connects { set, ref parts } => rays::connects(cells(set), parts.1.iter().copied().map(cells), &parts.0),
        Test::Repeated { times } => state.history.repeats(memory.position(state.position_len), memory.number(times), &[]),
        Test::Out { player } => state.status(memory).is_out(player.into()),
        Test::Loaded => state.is_loaded(left),
    }
}
