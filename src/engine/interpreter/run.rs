//! The loop that carries out instructions, and those of them that most games spend their time in.
//!
//! It is kept small, and calls nothing on its usual paths, so that its state stays in registers.

#![deny(clippy::wildcard_enum_match_arm)]

use std::hint::cold_path;

use super::change::{change, clear, sets_from};
use super::compute::{compute, holds};
use super::long::Long;
use super::memory::{EMPTY, Registers};
use super::offers;
use super::rays;
use super::state::State;
use crate::engine::plan::{Instruction, MOST_STEPS_AT_ONCE, Plan, Register, TO_ONLY};
use crate::model::bits::{Cpu, Wide};
use crate::model::position::{Cause, Move, Status};

#[cold]
#[inline(never)]
fn note<const W: usize>(state: &mut State<W>, status: i64, chosen: Move) {
    state.run.trail.push([status as u64, chosen.0]);
}

/// Runs until the game ends or no moves are left to make. The state's run is left as it then stands.
#[inline(always)]
pub(super) fn run<const W: usize, C: Cpu>(
    cpu: C,
    plan: &Plan,
    mut memory: Registers,
    state: &mut State<W>,
) -> Result<(), Cause> {
    let (code, moved) = (&plan.code[..], plan.registers);
    let (mut at, mut left, mut rng) = (state.run.at, state.run.left, state.run.rng.clone());
    let result = loop {
        let op = &code[at];
        at += 1;

        macro_rules! set {
            ($register:expr) => {
                memory.get::<W>($register)
            };
            ($register:expr => $value:expr) => {{
                let value = $value;
                memory.set::<W>($register, value)
            }};
        }
        macro_rules! number {
            ($register:expr) => {
                memory.number($register)
            };
            ($register:expr => $value:expr) => {{
                let value = $value;
                memory.set_number($register, value)
            }};
        }
        macro_rules! long {
            () => {
                Long { cpu, memory: memory.reborrow(), state: &mut *state }
            };
            ($($call:tt)+) => {{
                let long = long!();
                apart!(cpu, long.$($call)+)
            }};
        }
        macro_rules! or_fault {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(cause) => break Err(cause),
                }
            };
        }
        macro_rules! jump {
            ($holds:expr, $when:expr, $goto:expr) => {{
                let holds = $holds;
                if holds == $when {
                    // Keeps this a branch: a conditional move would hold up every later instruction.
                    std::hint::black_box(());
                    at = $goto as usize;
                }
            }};
        }
        // Goes to `stuck` if there is no move, and stops with the moves on offer if none is left to make.
        macro_rules! unless_stopped {
            ($count:expr, $status:expr, $stuck:expr, $offer:expr) => {
                if $count == 0 {
                    cold_path();
                    at = $stuck as usize;
                    continue;
                }
                if left == 0 {
                    cold_path();
                    $offer;
                    state.stop(&mut memory, $status);
                    break Ok(());
                }
            };
        }
        macro_rules! make {
            ($chosen:expr, $status:expr, $goto:expr) => {{
                left -= 1;
                if state.run.is_traced {
                    note(state, number!($status), $chosen);
                }
                at = $goto as usize;
            }};
        }
        macro_rules! place {
            ($to:expr, $owner:expr) => {{
                let to = $to;
                set!(EMPTY => set!(EMPTY) - to);
                set!($owner => set!($owner) | to);
                set!(moved.to_set => to);
            }};
        }
        macro_rules! move_own_piece {
            ($from:expr, $to:expr, $mine:expr, $theirs:expr) => {{
                let (from, to): (Wide<W>, Wide<W>) = ($from, $to);
                set!($mine => (set!($mine) - from) | to);
                set!($theirs => set!($theirs) - to);
                set!(EMPTY => (set!(EMPTY) | from) - to);
                set!(moved.to_set => to);
            }};
        }

        use Instruction::*;
        match *op {
            CopySet { to, from } => set!(to => set!(from)),
            Union { to, a, b } => set!(to => set!(a) | set!(b)),
            Intersect { to, a, b } => set!(to => set!(a) & set!(b)),
            Subtract { to, a, b } => set!(to => set!(a) - set!(b)),
            Step { to, ref step } => set!(to => memory.step(step)),
            Row { to, index, ref rows } => set!(to => rays::row(rows, memory.index(index))),
            Select { to, a, b, yes, no } => {
                let meets = !(set!(a) & set!(b)).is_empty();
                set!(to => set!(std::hint::select_unpredictable(meets, yes, no)));
            }
            ImageByFan { .. } => long!(image_by_fan(op)),
            Gather { .. } => long!(gather(op)),
            Sight { .. } => long!(sight(op)),
            SightFromCell { to, cell, through, keep, flip, ref lines } => {
                let (cell, through) = (memory.index(cell), set!(through));
                set!(to => apart!(cpu, rays::sight_from_cell(cell, through, lines)) & set!(keep).flipped(flip as u64));
            }
            Flanked { .. } => long!(flanked(op)),
            Flankers { .. } => long!(flankers(op)),
            GrowingGroup { when, goto, .. } => {
                jump!(long!().growing_group(op), when, goto)
            }
            Copy { to, from } => number!(to => number!(from)),
            Entry { to, index, ref entries } => number!(to => entries[memory.index(index)]),
            Add { to, a, b } => match number!(a).checked_add(number!(b)) {
                Some(sum) => number!(to => sum),
                None => break Err(Cause::Overflow),
            },
            Count { to, set } => number!(to => set!(set).len() as i64),
            Last { to } => {
                number!(to => state.status(&memory).last().map_or(state.no_cell, |cell| cell.index()) as i64)
            }

            Jump { goto } => at = goto as usize,
            IfMeets { a, b, when, goto } => jump!(!(set!(a) & set!(b)).is_empty(), when, goto),
            IfWithin { a, b, when, goto } => jump!((set!(a) - set!(b)).is_empty(), when, goto),
            IfEqual { a, b, when, goto } => jump!(number!(a) == number!(b), when, goto),
            IfLess { a, b, when, goto } => jump!(number!(a) < number!(b), when, goto),
            IfHasByTable { set, when, goto, ref answers } => jump!(answers[memory.index(set)], when, goto),
            IfHasByShapes { when, goto, .. } => {
                jump!(long!().has_by_shapes(op), when, goto)
            }
            IfRepeated { when, goto, .. } => jump!(long!(repeated(op)), when, goto),
            IfOffers { when, goto } => jump!(state.offers.count() > 0, when, goto),
            IfTrying { when, goto } => jump!(state.is_trying, when, goto),
            If { ref test, when, goto } => {
                let memory = memory.reborrow();
                jump!(apart!(cpu, holds(cpu, test, &memory, state, left)), when, goto)
            }
            NextMember { goto, .. } => jump!(or_fault!(long!(next_member(op, left))), true, goto),
            NextNumber { number, last, cost, goto } => {
                let (before, last) = (number!(number), number!(last));
                or_fault!(state.spend(cost.into(), left));
                number!(number => before.wrapping_add(1));
                jump!(before < last, true, goto);
            }
            NextCell { cell, rest, cost, goto } => {
                let mut cells = set!(rest);
                if let Some(next) = cells.next() {
                    or_fault!(state.spend(cost.into(), left));
                    number!(cell => next as i64);
                    set!(rest => cells);
                    at = goto as usize;
                }
            }

            Offer { .. } => or_fault!(long!(offer(op))),
            OfferSteps { .. } => long!(offer_steps(op)),
            OfferMembers { .. } => or_fault!(long!(offer_members(op))),
            OfferEach { .. } => or_fault!(long!(offer_each(op))),
            OfferSowings { .. } => long!(offer_sowings(op)),
            Draw { .. } => {
                state.run.rng = rng;
                let check = long!(draw(op, moved, left));
                rng = state.run.rng.clone();
                at = or_fault!(check) as usize;
            }
            Accept { status } => {
                state.offers.clear();
                let drawn = state.run.drawn;
                make!(drawn, status, at);
            }
            Record if state.is_loaded(left) => {}
            Record => {
                let position = memory.position(state.position_len);
                apart!(cpu, state.history.push(position));
            }
            Report(_) => {
                state.has_reported = true;
                break Ok(());
            }
            Choose { status } => {
                if left == 0 {
                    state.stop(&mut memory, status);
                    break Ok(());
                }
                let mut drawn = rng.clone();
                let (chosen, goto) = apart!(cpu, state.offers.pick(cpu, &mut drawn));
                rng = drawn;
                state.offers.clear();
                memory.set_move(moved, chosen);
                make!(chosen, status, goto);
            }
            ChooseCell { cells, status, stuck, make, base } => {
                let cells = set!(cells);
                let offer = offers::Offer { cells, base, stride: TO_ONLY, make };
                unless_stopped!(cells.len(), status, stuck, apart!(cpu, state.offers.add(offer)));
                let (to, to_set) = cells.nth(cpu, rng.below(cells.len()));
                number!(moved.to => to as i64);
                number!(moved.from => Move(base).fields().0 as i64);
                make!(offer.to(to), status, make);
                // A placement that follows is made at once, while its cell is at hand as a set.
                if let Place { owner } = code[at] {
                    place!(to_set, owner);
                    at += 1;
                }
            }
            ChooseSowing { cells, status, stuck, make, base, ref paths } => {
                let cells = set!(cells);
                unless_stopped!(cells.len(), status, stuck, long!(offer_sowings(op)));
                let (from, _) = cells.nth(cpu, rng.below(cells.len()));
                let to = state.piles.landing_along(&memory, from, &paths[from]).unwrap_or_default();
                number!(moved.from => from as i64);
                number!(moved.to => to as i64);
                make!(offers::Offer::from_cell(base, from, cells, make).to(to), status, make);
            }
            ChooseStep { status, stuck, ref offers } => {
                let (mut targets, mut before, mut count) =
                    ([Wide::<W>::EMPTY; MOST_STEPS_AT_ONCE], [usize::MAX; MOST_STEPS_AT_ONCE], 0);
                for (index, offer) in offers.iter().take(MOST_STEPS_AT_ONCE).enumerate() {
                    (targets[index], before[index]) = (memory.step(&offer.targets), count);
                    count += targets[index].len();
                }
                unless_stopped!(count, status, stuck, long!(offer_steps(op)));
                let rank = rng.below(count);
                // Written out, as the compiler turns a loop into vector code that waits for the stores above.
                let passes = |step: usize| usize::from(rank >= before[step]);
                let mut index = passes(1) + passes(2) + passes(3);
                if offers.len() > 4 {
                    index += std::hint::black_box(passes(4) + passes(5)) + passes(6) + passes(7);
                }
                let offer = &offers[index];
                let (to, to_set) = targets[index].nth(cpu, rank - before[index]);
                number!(moved.to => to as i64);
                number!(moved.from => to as i64 - i64::from(offer.by));
                make!(offers::Offer::of_step(offer, to_set).to(to), status, offer.make);
                if let MoveOwnPiece { mine, theirs } = code[at] {
                    move_own_piece!(to_set.shifted(-i32::from(offer.by)), to_set, mine, theirs);
                    at += 1;
                }
            }

            Place { owner } => place!(Wide::of(memory.index(moved.to)), owner),
            MovePiece { sets } => {
                let (from, to) = (Wide::<W>::of(memory.index(moved.from)), Wide::of(memory.index(moved.to)));
                for register in sets_from::<W>(W as Register, sets) {
                    let pieces = set!(register);
                    set!(register => (pieces - from - to) | to.only_if(!(pieces & from).is_empty()));
                }
                set!(EMPTY => (set!(EMPTY) | from) - to);
                set!(moved.to_set => to);
            }
            Remove { cells, sets } => {
                let cells = set!(cells);
                set!(EMPTY => set!(EMPTY) | cells);
                clear(&mut memory, cells, W as Register, sets);
            }
            MoveOwnPiece { mine, theirs } => {
                move_own_piece!(Wide::of(memory.index(moved.from)), Wide::of(memory.index(moved.to)), mine, theirs)
            }
            Transfer { cells, from, to } => {
                let pieces = set!(cells) & set!(from);
                set!(from => set!(from) ^ pieces);
                set!(to => set!(to) | pieces);
            }
            Finish { ending, status, outcome } => {
                let status = Status(number!(status) as u64);
                state.finish(&mut memory, ending, left, status, outcome);
                break Ok(());
            }
            Dispatch => at = plan.offering[state.status(&memory).to_move()] as usize,

            Compute(ref instruction) => {
                let memory = memory.reborrow();
                or_fault!(apart!(cpu, compute(cpu, instruction, memory, state, left)));
            }
            Change(ref instruction) => {
                let memory = memory.reborrow();
                if or_fault!(apart!(cpu, change(instruction, plan, memory, state, left))) {
                    break Ok(());
                }
            }
        }
    };
    (state.run.at, state.run.left, state.run.rng) = (at, left, rng);
    result
}
