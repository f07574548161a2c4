//! The instructions that the main loop leaves out: the long ones, and those that seldom run.

use super::memory::{EMPTY, Registers};
use super::offers::{Offer, TO_ONLY};
use super::state::State;
use super::{rays, scans};
use crate::engine::plan::{Label, Op, Plan, Register};
use crate::model::bits::{Cpu, Wide};
use crate::model::position::{Cause, Move, Status};
use crate::model::typed::{MAIN_STAGE, MOST_MOVES};

pub(super) enum Flow {
    On,
    To(Label),
    Over,
}

/// What an instruction gives.
enum Done<const W: usize> {
    Nothing,
    Set(Register, Wide<W>),
    Number(Register, i64),
    /// Whether to jump, and where.
    Test(bool, Label),
}

#[inline(always)]
pub(super) fn carry_out<const W: usize, C: Cpu>(
    cpu: C,
    op: &Op,
    plan: &Plan,
    mut memory: Registers,
    state: &mut State<W>,
    left: usize,
) -> Result<Flow, Cause> {
    let view = memory.reborrow();
    let (set, number) = (|register| view.get::<W>(register), |register| view.number(register));
    let done = match *op {
        Op::LoadSet { to, address } => Done::Set(to, set(number(address) as Register)),
        Op::StoreSet { address, from } => Done::Set(number(address) as Register, set(from)),
        Op::ImageByRows { to, from, ref rows } => Done::Set(to, rays::image_by_rows(set(from), rows)),
        Op::ImageByFan { to, from, ref fan } => Done::Set(to, apart!(cpu, rays::image_by_fan(cpu, set(from), fan))),
        Op::Slide { to, from, hit, ref fan } => {
            Done::Set(to, apart!(cpu, rays::slide(cpu, set(from), set(EMPTY), hit, fan)))
        }
        Op::Walk { walk, to, from, through, end, length, ref rays } => {
            Done::Set(to, rays::walk(walk, set(from), &set(through), &set(end), number(length), rays))
        }
        Op::Group { to, seeds, within, ref rows } => {
            Done::Set(to, rays::grow(Wide::EMPTY, set(seeds), set(within), rows)[0])
        }
        Op::Between { to, a, b, ref lines } => Done::Set(to, rays::between(view.index(a), view.index(b), lines)),
        Op::Beyond { to, line } => Done::Set(to, state.beyond(set(line))),
        Op::Gather { from, seen: Some(seen), .. } if (set(seen) ^ set(from)).is_empty() => Done::Nothing,
        Op::Gather { to, from, seen, ref pairs } => {
            let from = set(from);
            memory.set(seen.unwrap_or(to), from);
            Done::Set(to, apart!(cpu, scans::gather(cpu, from, pairs)))
        }

        Op::Load { to, address } => Done::Number(to, number(number(address) as Register)),
        Op::Store { address, from } => Done::Number(number(address) as Register, number(from)),
        Op::Calculate { to, a, b, ref operation } => Done::Number(to, operation.calculate(number(a), number(b))?),
        Op::Weigh { to, set: cells, ref weights } => {
            let mut sum = 0;
            for (class, weight) in weights.iter() {
                sum += weight * (set(cells) & set(*class)).len() as i64;
            }
            Done::Number(to, sum)
        }
        Op::OnlyCell { to, set: cells } => {
            Done::Number(to, if set(cells).len() == 1 { set(cells).first() } else { state.no_cell } as i64)
        }
        Op::CellAt { to, at } => Done::Number(to, state.cell_at(at.map(number)) as i64),
        Op::Last { to } => {
            Done::Number(to, state.status(&view).last().map_or(state.no_cell, |cell| cell.index()) as i64)
        }
        Op::Neighbour { to, of, next: true } => {
            Done::Number(to, state.status(&view).next(of.into(), state.seats) as i64)
        }
        Op::Neighbour { to, of, next: false } => {
            Done::Number(to, state.status(&view).previous(of.into(), state.seats) as i64)
        }

        Op::IfSame { a, b, when, goto } => Done::Test((set(a) ^ set(b)).is_empty() == when, goto),
        Op::IfHasByScan { set: cells, when, goto, ref members } => {
            Done::Test(apart!(cpu, scans::has_member(cpu, set(cells), members)) == when, goto)
        }
        Op::IfConnects { set: cells, when, goto, ref parts } => {
            Done::Test(rays::connects(set(cells), parts.1.iter().copied().map(set), &parts.0) == when, goto)
        }
        Op::IfRepeated { times, when, goto } => {
            Done::Test(state.history.repeats(view.position(state.position_len), number(times), &[]) == when, goto)
        }
        Op::IfOut { player, when, goto } => Done::Test(state.status(&view).is_out(player.into()) == when, goto),
        Op::IfLoaded { goto } => Done::Test(state.is_loaded(left), goto),
        Op::Dispatch => Done::Test(true, plan.offering[state.status(&view).to_move()]),

        Op::NextMember { index, within, cost, goto, ref rows } => {
            let start = (number(index) + 1) as usize;
            let found = scans::next_member(set(within), rows, start);
            state.spend(
                u64::from(cost) + ((found.map_or(rows.len(), |found| found * W) - start * W) / 2) as u64,
                left,
            )?;
            memory.set_number(index, found.unwrap_or(0) as i64);
            Done::Test(found.is_some(), goto)
        }
        Op::NextNumber { number: counter, last, cost, goto } => {
            let (before, last) = (number(counter), number(last));
            state.spend(cost.into(), left)?;
            memory.set_number(counter, before + 1);
            Done::Test(before < last, goto)
        }
        Op::CheckRange { first, last } => Move::numbers(number(first), number(last)).map(|_| Done::Nothing)?,
        Op::Offer { cells, extra, shift, weight, make, base } => {
            state.offers.add(Offer {
                cells: set(cells),
                base: base.wrapping_add((number(extra) << shift) as u64),
                stride: TO_ONLY,
                make,
            });
            if number(weight) > 0 {
                state.offers.add_weight(number(weight) as u64);
            }
            return if state.offers.count() > MOST_MOVES { Err(Cause::TooManyMoves) } else { Ok(Flow::On) };
        }
        _ => return Ok(change(op, plan, memory, state, left)),
    };
    match done {
        Done::Set(to, set) => memory.set(to, set),
        Done::Number(to, number) => memory.set_number(to, number),
        Done::Test(true, goto) => return Ok(Flow::To(goto)),
        Done::Test(false, _) | Done::Nothing => {}
    }
    Ok(Flow::On)
}

/// The instructions that change the position or the offers, and give no value.
#[inline(always)]
fn change<const W: usize>(op: &Op, plan: &Plan, mut memory: Registers, state: &mut State<W>, left: usize) -> Flow {
    match *op {
        Op::OfferSteps { ref offers } => state.offers.add_steps(offers, &memory),
        Op::MergeOffers => state.offers.merge(state.rules.writes_kinds),
        Op::ClearOffers => state.offers.clear(),
        Op::Record if state.is_loaded(left) => {}
        Op::Record => state.history.push(memory.position(state.position_len)),
        Op::MovePiece { sets } => {
            let (from, to) =
                (Wide::<W>::of(memory.index(plan.registers.from)), Wide::of(memory.index(plan.registers.to)));
            for register in sets_from::<W>(W as Register, sets) {
                let pieces = memory.get(register);
                memory.set(register, (pieces - from - to) | to.only_if(!(pieces & from).is_empty()));
            }
            memory.set(EMPTY, (memory.get(EMPTY) | from) - to);
            memory.set(plan.registers.to_set, to);
        }
        Op::Remove { cells, sets } => {
            let cells = memory.get::<W>(cells);
            memory.set(EMPTY, memory.get(EMPTY) | cells);
            clear(&mut memory, cells, W as Register, sets);
        }
        Op::Clear { cells, first, sets } => {
            let cells = memory.get::<W>(cells);
            clear(&mut memory, cells, first, sets);
        }
        Op::Turn { player, stage, last } => state.turn(&mut memory, player.into(), stage as usize, last),
        Op::PassTurn { from, last } => {
            let next = state.status(&memory).next(from.into(), state.seats);
            state.turn(&mut memory, next, MAIN_STAGE, last);
        }
        Op::Applied { ending } => state.apply(ending, left),
        Op::Lose { player, last, ending } => {
            return if state.lose(memory, player.into(), last, ending, left) { Flow::Over } else { Flow::On };
        }
        Op::FinishBest { ending, highest, status, ref numbers } => {
            let status = Status(memory.number(status) as u64);
            let outcome = state.best_of(&memory, status, numbers, highest);
            state.finish(&mut memory, Some(ending), left, status, outcome);
            return Flow::Over;
        }
        _ => unreachable!("the main loop carries out the rest"),
    }
    Flow::On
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
