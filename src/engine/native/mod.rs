//! Compiles a plan to x86-64 machine code with Cranelift.
//!
//! The code works on the interpreter's own memory and state, and leaves both complete after every instruction. So it
//! handles only what usually happens: before a fault, or when a stack is full, it stops, and the interpreter goes on.

mod background;
mod changes;
mod choices;
mod computing;
mod flow;
mod function;
mod history;
mod host;
mod instructions;
mod numbers;
mod offers;
mod piles;
mod rays;
mod scans;
mod sets;
mod words;
mod writer;

pub(super) use background::Compilation;
pub(super) use host::{Exit, Fields, Helpers, Host};

use std::any::Any;
use std::sync::Arc;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use memmap2::{Mmap, MmapMut};

use super::plan::Plan;

/// One function for the whole plan, as [`Host`] describes it.
pub(super) struct MachineCode {
    pages: Mmap,
    /// The code has the addresses of the plan's instructions and tables in it, and of these tables of its own.
    _tables: (Arc<Plan>, Vec<Box<dyn Any + Send + Sync>>),
}

impl MachineCode {
    /// `None` if the system will not run code that a program has made.
    fn compile(plan: &Arc<Plan>, host: &Host) -> Option<Self> {
        let processor = processor()?;
        let (function, tables) = function::write(plan, host, &*processor);
        let mut context = cranelift_codegen::Context::for_function(function);
        let compiled = context.compile(&*processor, &mut ControlPlane::default());
        debug_assert!(compiled.is_ok(), "{:?}", compiled.as_ref().err());
        let bytes = compiled.ok().filter(|code| code.buffer.relocs().is_empty())?.code_buffer();
        let mut pages = MmapMut::map_anon(bytes.len()).ok()?;
        pages.copy_from_slice(bytes);
        Some(Self { pages: pages.make_exec().ok()?, _tables: (Arc::clone(plan), tables) })
    }

    pub(super) fn start(&self) -> *const u8 {
        self.pages.as_ptr()
    }
}

/// One with the instructions that [`crate::model::bits::Modern`] stands for.
fn processor() -> Option<OwnedTargetIsa> {
    let (mut flags, mut processor) = (settings::builder(), isa::lookup_by_name("x86_64").ok()?);
    for feature in ["sse3", "ssse3", "sse41", "sse42", "avx", "avx2", "bmi1", "bmi2", "lzcnt", "popcnt"] {
        processor.enable(&format!("has_{feature}")).ok()?;
    }
    for (name, value) in [
        ("opt_level", "none"),
        ("enable_verifier", if cfg!(test) { "true" } else { "false" }),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("unwind_info", "false"),
    ] {
        flags.set(name, value).ok()?;
    }
    processor.finish(settings::Flags::new(flags)).ok()
}
