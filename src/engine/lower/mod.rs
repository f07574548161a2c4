//! Typed rules to a plan for the engine.
//!
//! For each player in turn, `translate` turns terms into the nodes of a `graph`. Every node passes
//! through the rewrites (`sets`, `logic`, `loops`, `lift`) as it is made, and `emit` turns what is
//! left into instructions. A rewrite never drops or reorders a node that may fault.

mod emit;
mod facts;
mod families;
mod graph;
mod lift;
mod logic;
mod loops;
mod scans;
mod sets;
mod split;
mod tables;
mod tabulate;
mod translate;

use crate::engine::plan::Plan;
use crate::model::board::Direction;
use crate::model::position::{Duplicates, Layout};
use crate::model::typed::{Op, Rules, Type, Value};

/// `None` for rules that are too large or too odd for the engine; the plain evaluator then plays them.
pub(crate) fn plan(rules: &Rules, layout: &Layout, duplicates: Duplicates) -> Option<Plan> {
    let is_new = |op: &Op| match op {
        Op::Repeated(aside) => !aside.is_empty(),
        _ => matches!(op, Op::Before | Op::Pile | Op::For(_) | Op::Stretch),
    };
    let has_route = |op: &Op| matches!(op, Op::Constant(value) if matches!(&**value, Value::Directions(ways) if ways.iter().any(|way| matches!(way, Direction::Route { .. }))));
    let has_new_term = rules.terms.iter().any(|term| {
        is_new(&term.op)
            || has_route(&term.op)
            || term.op == Op::Hand && term.args.len() > 1
            || term.op == Op::Difference && term.ty == Type::Directions
    });
    if has_new_term || rules.piles || rules.set_targets || rules.opening.is_some() || !rules.leaves.is_empty() {
        return None;
    }
    emit::plan(rules, layout, duplicates)
}
