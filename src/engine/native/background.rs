//! Decides when a plan is worth compiling, and does that on a thread of its own, so that no search has to wait.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::{Host, MachineCode};
use crate::engine::plan::Plan;

/// About what it costs to compile an instruction, in the engine's units of work.
/// Cranelift is many times slower in a build for debugging.
const WORK_PER_INSTRUCTION: u64 = if cfg!(debug_assertions) { 400_000 } else { 15_000 };
/// Instructions times the words in a set. Larger plans would take seconds.
const MOST_SIZE: usize = 20_000;

/// Shared by all the machines that run one plan.
#[derive(Default)]
pub(crate) struct Compilation {
    /// Has the first machine compile the plan, and wait for that.
    #[cfg(test)]
    pub(crate) is_eager: bool,
    /// How often the code has left a run to the interpreter.
    #[cfg(test)]
    pub(crate) declined: AtomicU64,
    work: AtomicU64,
    code: OnceLock<Option<MachineCode>>,
}

impl Compilation {
    #[cfg(test)]
    pub(crate) fn eager() -> Self {
        Self { is_eager: true, ..Self::default() }
    }

    /// Counts work that the interpreter has done, and starts to compile when that has cost as much as compiling will.
    pub(crate) fn count(self: &Arc<Self>, work: u64, plan: &Arc<Plan>, host: impl FnOnce() -> Host) {
        let (price, before) = (WORK_PER_INSTRUCTION * plan.code.len() as u64, self.work.fetch_add(work, Relaxed));
        if before < price && before + work >= price {
            let (shared, plan, host) = (Arc::clone(self), Arc::clone(plan), host());
            if plan.code.len() * host.layout.width <= MOST_SIZE {
                // Without a thread, the interpreter just goes on.
                _ = std::thread::Builder::new().spawn(move || shared.compile(&plan, &host));
            }
        }
    }

    pub(crate) fn compile(&self, plan: &Arc<Plan>, host: &Host) {
        self.code.get_or_init(|| MachineCode::compile(plan, host));
    }

    pub(in crate::engine) fn code(&self) -> Option<&MachineCode> {
        self.code.get()?.as_ref()
    }
}
