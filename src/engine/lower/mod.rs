//! Typed rules to a plan for the engine.
//!
//! For each player in turn, `translate` turns terms into the nodes of a `graph`. Every node passes
//! through the rewrites (`sets`, `logic`, `loops`, `lift`) as it is made, and `emit` turns what is
//! left into instructions. A rewrite never drops or reorders a node that may fault.

mod distances;
mod emit;
mod facts;
mod families;
mod graph;
mod lift;
mod logic;
mod loops;
mod operations;
mod reach;
mod reading;
mod scans;
mod sets;
mod split;
pub(super) mod tables;
mod tabulate;
mod translate;
mod ways;

use crate::engine::plan::Plan;

use crate::model::position::{Duplicates, Layout};
use crate::model::typed::Rules;

/// `None` for rules that are too large for the engine; the plain evaluator then plays them.
pub(crate) fn plan(rules: &Rules, layout: &Layout, duplicates: Duplicates) -> Option<Plan> {
    emit::plan(rules, layout, duplicates)
}
