//! Writes Cranelift's blocks, and remembers which parts of the engine are in registers.
//!
//! Every result is stored at once, so only loads are saved, and what is remembered may be forgotten at any point.

use std::any::Any;

use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, MemFlagsData, SigRef, Value, types};
use cranelift_frontend::{FunctionBuilder, Variable};
use foldhash::HashMap;

use super::words::Word::{self, Held, Known};
use super::{Exit, Helpers, Host};
use crate::engine::plan::{Label, Plan, Register, Role};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    /// What this word of memory holds.
    Memory(usize),
    /// What the engine holds at this byte.
    Field(usize),
    /// A bound that this value is known to be below.
    Bound(Value),
}

type Facts = HashMap<Fact, Word>;

/// A place that code can jump to. The first are those of the plan's labels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Point(pub(super) usize);

impl From<Label> for Point {
    fn from(label: Label) -> Self {
        Self(label as usize)
    }
}

#[derive(Clone, Default)]
pub(super) struct Arrivals {
    block: Option<Block>,
    /// What holds on all the ways there so far.
    facts: Option<Facts>,
    /// Set if more ways may come after its code is written, so that nothing can be relied on.
    is_open: bool,
    is_written: bool,
}

impl Arrivals {
    pub(super) fn new(is_open: bool) -> Self {
        Self { is_open, ..Self::default() }
    }
}

pub(super) struct Writer<'a> {
    pub(super) builder: FunctionBuilder<'a>,
    pub(super) plan: &'a Plan,
    pub(super) host: &'a Host,
    pub(super) width: usize,
    pub(super) engine: Value,
    pub(super) memory: Value,
    /// That of every helper.
    pub(super) signature: SigRef,
    /// These blocks take a label to go to, and the function's result.
    pub(super) dispatch: Block,
    pub(super) exit: Block,
    /// The instruction being written.
    pub(super) at: usize,
    pub(super) facts: Facts,
    pub(super) points: Vec<Arrivals>,
    /// Where the present block goes on, if it has no end yet.
    pub(super) next: Option<Point>,
    /// Blocks that only return, and their results.
    pub(super) exits: Vec<(Block, u64)>,
    pub(super) tables: Vec<Box<dyn Any + Send + Sync>>,
    /// The addresses of those tables that several instructions use, by that of the plan's table that they come from.
    pub(super) shared_tables: HashMap<usize, Word>,
}

impl Writer<'_> {
    pub(super) fn word(&mut self, at: usize) -> Word {
        if self.plan.roles.get(at) == Some(&Role::Constant) {
            return Known(self.plan.memory[at]);
        }
        self.recall(Fact::Memory(at), self.memory, 8 * at)
    }

    pub(super) fn set_word(&mut self, at: usize, word: Word) {
        if self.facts.insert(Fact::Memory(at), word) != Some(word) {
            self.store(Held(self.memory), 8 * at, word);
        }
    }

    pub(super) fn number(&mut self, register: Register) -> Word {
        self.word(register.into())
    }

    pub(super) fn set_number(&mut self, register: Register, number: Word) {
        self.set_word(register.into(), number);
    }

    pub(super) fn field(&mut self, at: usize) -> Word {
        self.recall(Fact::Field(at), self.engine, at)
    }

    pub(super) fn set_field(&mut self, at: usize, word: Word) {
        self.facts.insert(Fact::Field(at), word);
        self.store(Held(self.engine), at, word);
    }

    pub(super) fn add_to_field(&mut self, at: usize, more: Word) {
        let before = self.field(at);
        let sum = self.add(before, more);
        self.set_field(at, sum);
    }

    pub(super) fn flag(&mut self, at: usize) -> Word {
        Held(self.builder.ins().load(types::I8, MemFlagsData::trusted(), self.engine, at as i32))
    }

    fn recall(&mut self, fact: Fact, base: Value, offset: usize) -> Word {
        if let Some(word) = self.facts.get(&fact) {
            return *word;
        }
        let word = self.load(Held(base), offset);
        self.facts.insert(fact, word);
        word
    }

    /// Called after a store to a word of memory that is not known before play.
    pub(super) fn forget_memory(&mut self) {
        self.facts.retain(|fact, _| !matches!(fact, Fact::Memory(_)));
    }

    /// The address of a table that is kept as long as the code is.
    pub(super) fn keep<T: Send + Sync + 'static>(&mut self, table: Vec<T>) -> Word {
        let address = Word::address(&table);
        self.tables.push(Box::new(table));
        address
    }

    /// The same for one that is made just once from a table of the plan.
    pub(super) fn keep_for<T: Send + Sync + 'static>(&mut self, source: usize, make: impl FnOnce() -> Vec<T>) -> Word {
        let address = self.shared_tables.get(&source).copied().unwrap_or_else(|| self.keep(make()));
        self.shared_tables.insert(source, address);
        address
    }

    pub(super) fn point(&mut self) -> Point {
        self.points.push(Arrivals::default());
        Point(self.points.len() - 1)
    }

    /// The block of a point, to which the code is about to jump.
    pub(super) fn arrive(&mut self, point: Point) -> Block {
        let Arrivals { block, facts, is_open, is_written } = &mut self.points[point.0];
        assert!(*is_open || !*is_written, "a jump back to code that relies on what came before it");
        match facts {
            _ if *is_open => {}
            Some(facts) => facts.retain(|fact, word| self.facts.get(fact) == Some(word)),
            None => *facts = Some(self.facts.clone()),
        }
        *block.get_or_insert_with(|| self.builder.create_block())
    }

    /// Ends the present block.
    pub(super) fn jump(&mut self, point: impl Into<Point>) {
        let block = self.arrive(point.into());
        self.builder.ins().jump(block, &[]);
    }

    /// Goes on at a point, after the present block has ended. Says whether any code leads there.
    pub(super) fn resume(&mut self, point: Point) -> bool {
        let Arrivals { block, facts, is_open, is_written } = &mut self.points[point.0];
        *is_written = true;
        if block.is_none() && !*is_open {
            return false;
        }
        self.facts = facts.take().unwrap_or_default();
        let block = *block.get_or_insert_with(|| self.builder.create_block());
        self.builder.switch_to_block(block);
        true
    }

    /// Goes on at a point to which the present block leads as well.
    pub(super) fn join(&mut self, point: Point) {
        if self.points[point.0].block.is_some() || self.points[point.0].is_open {
            self.jump(point);
            self.resume(point);
        }
        self.points[point.0].is_written = true;
    }

    /// Starts a loop, and gives the point to jump back to.
    pub(super) fn begin_loop(&mut self) -> Point {
        let head = self.point();
        self.points[head.0].is_open = true;
        self.join(head);
        head
    }

    /// Jumps if whether `truth` is other than 0 equals `when`.
    pub(super) fn jump_if(&mut self, truth: Word, when: bool, point: impl Into<Point>) {
        if !truth.is_never(when) {
            self.fork_if(truth, when, point.into());
        }
    }

    /// The same for a point whose code is written whatever is known.
    pub(super) fn fork_if(&mut self, truth: Word, when: bool, point: Point) {
        let block = self.arrive(point);
        self.branch(truth, when, block);
    }

    fn branch(&mut self, truth: Word, when: bool, block: Block) {
        let (truth, past) = (self.value(truth), self.builder.create_block());
        let [yes, no] = if when { [block, past] } else { [past, block] };
        self.builder.ins().brif(truth, yes, &[], no, &[]);
        self.builder.switch_to_block(past);
    }

    /// Writes code that runs only if whether `truth` is other than 0 equals `when`.
    pub(super) fn provided(&mut self, truth: Word, when: bool, write: impl FnOnce(&mut Self)) {
        let past = self.point();
        self.jump_if(truth, !when, past);
        write(self);
        self.join(past);
    }

    /// Keeps the present block out of the way of those that usually run.
    pub(super) fn seldom(&mut self) {
        if let Some(block) = self.builder.current_block() {
            self.builder.set_cold_block(block);
        }
    }

    /// Ends the present block by returning.
    pub(super) fn leave(&mut self, exit: Exit) {
        let result = self.value(Known(exit.at(self.at + 1)));
        self.builder.ins().jump(self.exit, &[BlockArg::Value(result)]);
    }

    pub(super) fn leave_if(&mut self, truth: Word, when: bool, exit: Exit) {
        if truth.is_never(when) {
            return;
        }
        let result = exit.at(self.at + usize::from(exit != Exit::Declined));
        if self.exits.last().is_none_or(|(_, latest)| *latest != result) {
            self.exits.push((self.builder.create_block(), result));
        }
        self.branch(truth, when, self.exits[self.exits.len() - 1].0);
    }

    /// Leaves the instruction to the interpreter unless this holds. The instruction must have changed nothing yet.
    pub(super) fn require(&mut self, truth: Word) {
        self.leave_if(truth, false, Exit::Declined);
    }

    pub(super) fn require_below(&mut self, index: Word, bound: usize) {
        if let Held(value) = index {
            if matches!(self.facts.get(&Fact::Bound(value)), Some(Known(known)) if *known <= bound as u64) {
                return;
            }
            self.facts.insert(Fact::Bound(value), Known(bound as u64));
        }
        let is_below = self.is_below(index, Known(bound as u64));
        self.require(is_below);
    }

    pub(super) fn call(&mut self, function: usize, arguments: [Word; 2]) -> Word {
        let (function, arguments) = (self.value(Known(function as u64)), arguments.map(|word| self.value(word)));
        let call = self.builder.ins().call_indirect(self.signature, function, &arguments);
        self.facts.clear();
        Held(self.builder.inst_results(call)[0])
    }

    /// Has a helper carry out the instruction.
    pub(super) fn delegate(&mut self, helper: usize) -> Word {
        self.call(helper, [Held(self.engine), Word::address(&self.plan.code[self.at..])])
    }

    /// The same for one that may fault.
    pub(super) fn try_delegating(&mut self, helper: usize) -> Word {
        let result = self.delegate(helper);
        let is_fault = self.is_equal(result, Known(Helpers::FAULT));
        self.leave_if(is_fault, true, Exit::Faulted);
        result
    }

    /// Words that change within one instruction, from these first values.
    pub(super) fn variables(&mut self, first: &[Word]) -> Vec<Variable> {
        let variables: Vec<Variable> = first.iter().map(|_| self.builder.declare_var(types::I64)).collect();
        self.assign(&variables, first);
        variables
    }

    pub(super) fn assign(&mut self, variables: &[Variable], words: &[Word]) {
        for (variable, word) in variables.iter().zip(words) {
            let value = self.value(*word);
            self.builder.def_var(*variable, value);
        }
    }

    pub(super) fn read(&mut self, variables: &[Variable]) -> Vec<Word> {
        variables.iter().map(|variable| Held(self.builder.use_var(*variable))).collect()
    }
}
