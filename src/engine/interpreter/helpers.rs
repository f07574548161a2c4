//! What the engine gives to machine code: the places of its fields, and functions for the long instructions.

use std::mem::offset_of;

use super::Engine;
use super::change::change;
use super::compute::{compute, holds};
use super::long::Long;
use super::offers::Offers;
use crate::engine::native::{Fields, Helpers, Host};
use crate::engine::plan::Instruction;
use crate::model::bits::{Modern, Stack};
use crate::model::position::{Cause, History, Layout, Status};
use crate::model::typed::Rules;

/// What a helper tells the machine code.
trait Answer {
    fn word(self, cause: &mut Option<Cause>) -> u64;
}

impl Answer for () {
    fn word(self, _: &mut Option<Cause>) -> u64 {
        0
    }
}

impl Answer for bool {
    fn word(self, _: &mut Option<Cause>) -> u64 {
        self.into()
    }
}

impl Answer for u32 {
    fn word(self, _: &mut Option<Cause>) -> u64 {
        self.into()
    }
}

impl<T: Answer> Answer for Result<T, Cause> {
    fn word(self, cause: &mut Option<Cause>) -> u64 {
        self.map_or_else(|met| (*cause = Some(met), Helpers::FAULT).1, |answer| answer.word(&mut None))
    }
}

#[target_feature(enable = "bmi2")]
extern "sysv64" fn nth_bit(word: u64, rank: u64) -> u64 {
    std::arch::x86_64::_pdep_u64(1 << (rank % 64), word)
}

pub(super) fn host<const W: usize>(rules: &Rules) -> Host {
    macro_rules! field {
        ($($path:tt)*) => { offset_of!(Engine<W, Modern>, state.$($path)*) };
    }
    let (offers, offer_count) = Offers::<W>::fields(field!(offers));
    let fields = Fields {
        left: field!(run.left),
        rng: field!(run.rng),
        drawn: field!(run.drawn),
        is_traced: field!(run.is_traced),
        trail: Stack::<[u64; 2]>::fields(field!(run.trail)),
        loaded_at: field!(loaded_at),
        is_trying: field!(is_trying),
        work: field!(work),
        work_limit: field!(work_limit),
        offers,
        offer_count,
        history: History::fields(field!(history)),
    };
    let layout = Layout::new(rules);
    let hash_factors = History::new(rules, &layout).factors().to_vec();
    Host { layout, no_cell: rules.board.span(), hash_factors, fields, helpers: helpers::<W>() }
}

fn helpers<const W: usize>() -> Helpers {
    macro_rules! helper {
        ($method:ident) => {
            helper!(|long, _plan, op| long.$method(op))
        };
        (|$long:ident, $plan:ident, $op:ident| $body:expr) => {{
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            extern "sysv64" fn helper<const W: usize>(engine: &mut Engine<W, Modern>, $op: &Instruction) -> u64 {
                let $long = Long { cpu: engine.cpu, memory: engine.memory.registers(), state: &mut engine.state };
                let $plan = &*engine.plan;
                $body.word(&mut engine.compiled.cause)
            }
            helper::<W> as *const () as usize
        }};
    }
    Helpers {
        compute: helper!(|long, _plan, op| {
            let (Instruction::Compute(op), left) = (op, long.state.run.left) else { unreachable!() };
            compute(long.cpu, op, long.memory, long.state, left)
        }),
        change: helper!(|long, plan, op| {
            let (Instruction::Change(op), left) = (op, long.state.run.left) else { unreachable!() };
            change(op, plan, long.memory, long.state, left)
        }),
        test: helper!(|long, _plan, op| {
            let (Instruction::If { test, .. }, left) = (op, long.state.run.left) else { unreachable!() };
            holds(long.cpu, test, &long.memory, long.state, left)
        }),
        image_by_fan: helper!(image_by_fan),
        gather: helper!(gather),
        sight: helper!(sight),
        flanked: helper!(flanked),
        flankers: helper!(flankers),
        growing_group: helper!(growing_group),
        has_by_shapes: helper!(has_by_shapes),
        repeated: helper!(repeated),
        offer: helper!(offer),
        offer_steps: helper!(offer_steps),
        offer_members: helper!(offer_members),
        offer_each: helper!(offer_each),
        offer_sowings: helper!(offer_sowings),
        draw: helper!(|long, plan, op| {
            let left = long.state.run.left;
            long.draw(op, plan.registers, left)
        }),
        choose: helper!(|long, plan, op| {
            let (Instruction::Choose { status }, Long { cpu, mut memory, state }) = (op, long) else { unreachable!() };
            let (chosen, make) = state.offers.pick(cpu, &mut state.run.rng);
            state.offers.clear();
            memory.set_move(plan.registers, chosen);
            state.run.left -= 1;
            if state.run.is_traced {
                state.run.trail.push([memory.number(*status) as u64, chosen.0]);
            }
            make
        }),
        finish: helper!(|long, _plan, op| {
            let (&Instruction::Finish { ending, status, outcome }, Long { mut memory, state, .. }) = (op, long) else {
                unreachable!()
            };
            let status = Status(memory.number(status) as u64);
            state.finish(&mut memory, ending, state.run.left, status, outcome)
        }),
        nth_bit: nth_bit as *const () as usize,
    }
}
