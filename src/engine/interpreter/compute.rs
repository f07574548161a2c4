//! The instructions that work out a value or a test outside the main loop: the long ones, and those that seldom run.

#![deny(clippy::wildcard_enum_match_arm)]

use super::memory::Registers;
use super::state::State;
use super::{rays, scans};
use crate::engine::plan::{Compute, Follow, Register, Test};
use crate::model::bits::{Cpu, Family, Wide};
use crate::model::position::{Cause, Move, Status};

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
    left: usize,
) -> Result<(), Cause> {
    use Computed::{Nothing, Number, Set};
    let view = memory.reborrow();
    let (set, number) = (|register| view.get::<W>(register), |register| view.number(register));
    let computed = match *instruction {
        Compute::LoadSet { to, address } => Set(to, set(number(address) as Register)),
        Compute::StoreSet { address, from } => Set(number(address) as Register, set(from)),
        Compute::ImageByRows { to, from, ref rows } => {
            state.work += (set(from).len() * (1 + W / 4)) as u64;
            Set(to, rays::image_by_rows(set(from), rows))
        }
        Compute::Walk { walk, to, from, through, end, length, ref rays } => {
            Set(to, rays::walk(walk, set(from), &set(through), &set(end), number(length), rays, &mut state.work))
        }
        Compute::Group { to, seeds, within, ref neighbours } => {
            let (seeds, within, work) = (set(seeds), set(within), &mut state.work);
            Set(to, apart!(cpu, rays::flood(cpu, seeds, within, neighbours, work))[0])
        }
        Compute::Between { to, a, b, ref lines } => Set(to, rays::between(view.index(a), view.index(b), lines)),
        Compute::Beyond { to, line } => Set(to, state.beyond(set(line))),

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
        Compute::Lowest { to, set: cells } => Set(to, Wide::of(set(cells).first()) & set(cells)),
        Compute::CellAt { to, at } => Number(to, state.cell_at(at.map(number)) as i64),
        Compute::Neighbour { to, status, of, next } => {
            let neighbour = if next { Status::next } else { Status::previous };
            Number(to, neighbour(Status(number(status) as u64), of.into(), state.seats) as i64)
        }
        Compute::CheckRange { first, last } => Move::numbers(number(first), number(last)).map(|_| Nothing)?,
        Compute::CheckHand { count } if number(count) < 0 => return Err(Cause::NegativeHand),
        Compute::CheckHand { .. } => Nothing,
        Compute::Span { to, first, last } => match number(last).saturating_sub(number(first)) {
            steps if steps >= Family::MOST_MEMBERS as i64 => return Err(Cause::TooManyMembers),
            steps => Number(to, (steps + 1).max(0)),
        },

        Compute::Steer { to, how, a, b } => {
            let steered = state.directions.steer(how, view.index(a), number(b))?;
            state.count_directions(left)?;
            Number(to, steered as i64)
        }
        Compute::Follow { how, to, ways, from, through, end, length } => {
            let sets = [set(from), set(through), set(end)];
            let (ways, length) = (view.index(ways), number(length));
            let found = apart!(cpu, follow(cpu, how, ways, sets, length, state))?;
            state.count_directions(left)?;
            Set(to, found)
        }

        Compute::BeginList { list } => {
            state.lists.begin(list as usize);
            Nothing
        }
        Compute::Append { list, set: member } => {
            state.lists.append(list as usize, set(member));
            Nothing
        }
        Compute::EndList { list } => {
            state.work += state.lists.end(list as usize)?;
            Nothing
        }
        Compute::Length { to, list } => Number(to, state.lists.members(view.index(list)).len() as i64),
        Compute::Member { to, list, index } => Set(to, state.lists.members(view.index(list))[view.index(index)]),
        Compute::Target { to, set: cells } => {
            Number(to, state.targets.number(set(cells), &state.rules.targets)? as i64)
        }
        Compute::TargetCells { to, target } => Set(to, state.targets.cells(view.index(target), &state.rules.targets)),

        Compute::Height { to, set: cells, piles } => {
            state.work += set(cells).len() as u64 / 2;
            Number(to, state.piles.total_height(&view, piles, set(cells)) as i64)
        }
        Compute::Higher { to, height, piles } => {
            state.work += state.no_cell as u64 / 4;
            Set(to, state.piles.higher(&view, piles, height.into()))
        }
        Compute::Landing { to, from, way, over } => {
            let next = state.directions.next(view.index(way), &state.rules.board)?;
            let (cell, steps) = state.piles.landing(&view, view.index(from), next, set(over));
            state.work += steps;
            state.count_directions(left)?;
            Number(to, cell.unwrap_or(state.no_cell) as i64)
        }
    };
    match computed {
        Set(to, set) => memory.set(to, set),
        Number(to, number) => memory.set_number(to, number),
        Nothing => {}
    }
    Ok(())
}

#[inline(always)]
fn follow<const W: usize>(
    cpu: impl Cpu,
    how: Follow,
    ways: usize,
    [from, through, end]: [Wide<W>; 3],
    length: i64,
    state: &mut State<W>,
) -> Result<Wide<W>, Cause> {
    let (directions, board, work) = (&mut state.directions, &state.rules.board, &mut state.work);
    *work += from.len() as u64;
    Ok(match how {
        Follow::Step => rays::image_by_rows(from, &directions.neighbours(ways, board, W)?.rows),
        Follow::Group => rays::flood(cpu, from, through, directions.neighbours(ways, board, W)?, work)[0],
        Follow::Edge => Wide::read(directions.edge(ways, board)?.words()),
        Follow::Ray(along) => rays::walk(along, from, &through, &end, length, directions.rays(ways, board)?, work),
    })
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
        Test::Connects { set, ref neighbours, ref targets } => {
            rays::connects(cpu, cells(set), targets.iter().copied().map(cells), neighbours, &mut state.work)
        }
        Test::SameMembers { a, b } => state.lists.members(memory.index(a)) == state.lists.members(memory.index(b)),
        Test::Out { player } => state.status(memory).is_out(player.into()),
        Test::Stops => left == 0,
        Test::Loaded => state.is_loaded(left),
    }
}
