//! Runs a plan's machine code in place of the main loop once it is ready.

use std::sync::{Arc, LazyLock};

use super::Engine;
use super::helpers::host;
use crate::engine::native::{Compilation, Exit, Host};
use crate::model::bits::{Cpu, Modern};
use crate::model::position::Cause;
use crate::model::typed::Rules;

/// An interpreter counts its work towards compiling, and looks for the result, this often.
const WORK_BETWEEN_LOOKS: u64 = 20_000;
/// Machine code never makes a stack grow, so each is given room for this many more items whenever it declines.
const ROOM: usize = 400;

/// Setting `TITTAT_INTERPRET` turns machine code off.
static IS_WANTED: LazyLock<bool> = LazyLock::new(|| std::env::var_os("TITTAT_INTERPRET").is_none());

type HostMaker = fn(&Rules) -> Host;

/// One engine's hold on the machine code for its plan.
#[derive(Default)]
pub(super) struct Compiled {
    source: Option<(Arc<Compilation>, HostMaker)>,
    /// The address of the code, which `source` keeps alive.
    start: Option<std::num::NonZeroUsize>,
    work_counted: u64,
    /// What the latest helper to fail has met.
    pub(super) cause: Option<Cause>,
}

impl<const W: usize> Engine<W, Modern> {
    pub(super) fn with_machine_code(mut self, compilation: &Arc<Compilation>) -> Self {
        self.compiled.source = IS_WANTED.then(|| (Arc::clone(compilation), host::<W> as _));
        #[cfg(test)]
        if compilation.is_eager {
            compilation.compile(&self.plan, &host::<W>(&self.state.rules));
            assert!(compilation.code().is_some());
        }
        self.look_for_code();
        self
    }
}

impl<const W: usize, C: Cpu> Engine<W, C> {
    /// Does what the main loop does, or gives `None` if that has to go on from where the run now is.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) fn run_machine_code(&mut self) -> Option<Result<(), Cause>> {
        let Some(start) = self.compiled.start else {
            if self.state.work - self.compiled.work_counted > WORK_BETWEEN_LOOKS {
                self.look_for_code();
            }
            return None;
        };
        let (memory, at) = (self.memory.address(), self.state.run.at);
        assert!(at < self.plan.code.len());
        // SAFETY: the code was made for this plan and this type of engine, which shows that the processor can run it.
        // It checks every index that it takes from memory, and the room in every stack.
        let result = unsafe {
            let code: extern "sysv64" fn(*mut Self, *mut u64, usize) -> u64 =
                std::mem::transmute(std::ptr::with_exposed_provenance::<u8>(start.get()));
            code(self, memory, at)
        };
        let exit;
        (exit, self.state.run.at) = Exit::of(result);
        self.state.has_reported = exit == Exit::Reported;
        match exit {
            Exit::Stopped | Exit::Reported => Some(Ok(())),
            Exit::Faulted => self.compiled.cause.map(Err),
            Exit::Declined => {
                self.make_room();
                None
            }
        }
    }

    #[cold]
    fn look_for_code(&mut self) {
        let (state, compiled) = (&self.state, &mut self.compiled);
        let work = state.work - std::mem::replace(&mut compiled.work_counted, state.work);
        if let Some((compilation, host)) = &compiled.source {
            compilation.count(work, &self.plan, || host(&state.rules));
            compiled.start = compilation.code().and_then(|code| code.start().expose_provenance().try_into().ok());
        }
    }

    #[cold]
    fn make_room(&mut self) {
        #[cfg(test)]
        self.compiled
            .source
            .iter()
            .for_each(|(it, _)| _ = it.declined.fetch_add(1, std::sync::atomic::Ordering::Relaxed));
        self.state.offers.reserve(ROOM);
        self.state.history.reserve(ROOM);
        self.state.run.trail.reserve(if self.state.run.is_traced { ROOM } else { 0 });
    }
}
