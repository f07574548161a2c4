//! Writes the instructions of a plan.

mod actions;
mod branches;
mod effects;
mod endings;
mod instructions;
mod lookahead;
mod loops;
mod moves;
mod offerings;
mod overlap;
mod peephole;
mod pieces;
mod postponed;
mod set_moves;
mod trials;
mod turns;
mod values;

use std::cell::OnceCell;

use foldhash::HashMap;

use super::graph::{NodeId, Sort, Variable};
use super::translate::Translator;
use crate::engine::plan::{Instruction, Label, LookaheadPlan, MoveRegisters, Plan, Register, Role};
use crate::model::facts::ranges::{Interval, Supply};
use crate::model::position::{Duplicates, Layout, Position, Site};
use crate::model::typed::{PlayerId, Rules, Uses};

const MOST_INSTRUCTIONS: usize = 200_000;

pub(super) fn plan(rules: &Rules, layout: &Layout, duplicates: Duplicates) -> Option<Plan> {
    let start = crate::model::plain::set_up(rules, layout).ok()?;
    let mut emitter = Emitter::new(rules, layout, duplicates, &start);
    emitter.game()?;
    emitter.finish()
}

/// Variables for the parts of a move.
#[derive(Clone, Copy)]
struct MoveVariables {
    from: Variable,
    to: Variable,
    chosen: Variable,
    last: Variable,
}

/// Registers for one sort of intermediate result, which each block of code uses afresh.
#[derive(Default)]
struct Scratch {
    registers: Vec<Register>,
    used: usize,
}

struct Emitter<'a> {
    rules: &'a Rules,
    layout: &'a Layout,
    lower: Translator<'a>,
    duplicates: Duplicates,

    code: Vec<Instruction>,
    /// Instructions that seldom run, to be put after all the others.
    aside: Vec<(Label, Instruction)>,
    /// The instruction at each label.
    labels: Vec<Label>,
    newest_label_at: usize,
    sites: Vec<(Label, Site)>,
    offering: Vec<Label>,
    making: Vec<Label>,
    lookahead: LookaheadPlan,
    postponed: postponed::Postponed,
    trials: HashMap<PlayerId, trials::Trials>,
    var_ranges: OnceCell<Option<(Vec<Interval>, Supply)>>,
    /// How many places in the code build a list.
    lists: u32,
    /// What making a move costs, added up over the rules and the players.
    making_cost: u64,
    /// Set when memory or code has grown too large; the rest is then skipped.
    overflowed: bool,

    memory: Vec<u64>,
    constants: HashMap<Vec<u64>, Register>,
    scratch: [Scratch; 2],
    registers: MoveRegisters,
    /// Holds the status that the position has at this point of the code.
    status: Register,
    /// A set that nothing reads, for updates that do not apply.
    spare: Register,
    /// The move being considered, and the one being made.
    considered: MoveVariables,
    made: MoveVariables,

    /// The nodes whose values are in registers at this point of the code, and the order in which they came.
    known: HashMap<NodeId, Register>,
    learned: Vec<NodeId>,
    bindings: HashMap<Variable, Register>,
    tables: instructions::Tables,
}

impl<'a> Emitter<'a> {
    fn new(rules: &'a Rules, layout: &'a Layout, duplicates: Duplicates, start: &'a Position) -> Self {
        let mut lower = Translator::new(rules, layout, start);
        let [considered, made] = [(); 2].map(|()| {
            let [from, to, chosen, last] = [(); 4].map(|()| lower.graph.new_variable(Sort::Number).0);
            MoveVariables { from, to, chosen, last }
        });
        let mut emitter = Self {
            rules,
            layout,
            lower,
            duplicates,
            code: Vec::new(),
            aside: Vec::new(),
            labels: Vec::new(),
            newest_label_at: 0,
            sites: Vec::new(),
            offering: Vec::new(),
            making: Vec::new(),
            overflowed: false,
            // `before` reads a copy of the position, which follows it.
            memory: start.repeat(if rules.uses.contains(Uses::BEFORE) { 2 } else { 1 }),
            constants: HashMap::default(),
            scratch: Default::default(),
            registers: MoveRegisters { to: 0, from: 0, to_set: 0, from_set: 0 },
            lookahead: LookaheadPlan::default(),
            postponed: Default::default(),
            var_ranges: OnceCell::new(),
            trials: HashMap::default(),
            lists: 0,
            making_cost: 0,
            status: 0,
            spare: 0,
            considered,
            made,
            known: HashMap::default(),
            learned: Vec::new(),
            bindings: HashMap::default(),
            tables: instructions::Tables::default(),
        };
        let [to, from, to_set, from_set] =
            [Sort::Number, Sort::Number, Sort::Set, Sort::Set].map(|sort| emitter.lasting(sort));
        emitter.registers = MoveRegisters { to, from, to_set, from_set };
        emitter.spare = emitter.lasting(Sort::Set);
        emitter
    }

    fn finish(mut self) -> Option<Plan> {
        for (label, op) in std::mem::take(&mut self.aside) {
            self.place(label);
            self.push(op);
        }
        if self.overflowed {
            return None;
        }
        let roles = self.roles();
        let straight = self.cost_since(0) as u64;
        let Self { mut code, labels, mut offering, mut making, mut lookahead, .. } = self;
        let resolve = |label: &mut Label| *label = labels[*label as usize];
        code.iter_mut()
            .flat_map(Instruction::labels)
            .chain(&mut offering)
            .chain(&mut making)
            .chain(lookahead.listing.iter_mut().flatten().flatten())
            .for_each(resolve);
        peephole::skip_jumps(&mut code);
        let move_cost = 1 + straight / (2 * self.rules.seats as u64);
        Some(Plan {
            code,
            memory: self.memory,
            roles,
            registers: self.registers,
            offering,
            making,
            sites: self.sites,
            move_cost,
            directions: self.lower.graph.directions.values().cloned().collect(),
            lookahead,
        })
    }

    fn roles(&self) -> Vec<Role> {
        let mut roles = vec![Role::Lasting; self.memory.len()];
        let mut assign = |first: Register, words: usize, role| roles[first.into()..][..words].fill(role);
        assign(0, self.registers.to.into(), Role::Position);
        self.constants.iter().for_each(|(words, first)| assign(*first, words.len(), Role::Constant));
        let [sets, numbers] = [Sort::Set, Sort::Number].map(|sort| &self.scratch[sort as usize].registers);
        sets.iter().for_each(|first| assign(*first, self.layout.width, Role::TemporarySet));
        numbers.iter().for_each(|register| assign(*register, 1, Role::TemporaryNumber));
        roles
    }

    fn push(&mut self, instruction: impl Into<Instruction>) {
        self.overflowed |= self.code.len() > MOST_INSTRUCTIONS;
        if !self.overflowed {
            self.code.push(instruction.into());
        }
    }

    fn cost_since(&self, start: usize) -> u32 {
        let costs = self.code[start..].iter().map(|op| op.cost(self.layout.width));
        u32::try_from(1 + costs.sum::<usize>()).unwrap_or(u32::MAX)
    }

    fn label(&mut self) -> Label {
        self.labels.push(Label::MAX);
        self.labels.len() as Label - 1
    }

    /// Puts a label at the next instruction.
    fn place(&mut self, label: Label) {
        if matches!(self.code.last(), Some(Instruction::Jump { goto }) if *goto == label)
            && self.newest_label_at < self.code.len()
        {
            self.code.pop();
        }
        self.newest_label_at = self.code.len();
        self.labels[label as usize] = self.code.len() as Label;
    }

    /// A label for an instruction that never goes on to the next.
    fn set_aside(&mut self, op: Instruction) -> Label {
        let label = self.label();
        self.aside.push((label, op));
        label
    }

    /// Starts code that can be reached from anywhere, and so can rely on no intermediate result.
    fn begin_block(&mut self, label: Label) {
        self.place(label);
        self.start_afresh();
    }

    fn start_afresh(&mut self) {
        self.known.clear();
        self.learned.clear();
        self.scratch.iter_mut().for_each(|scratch| scratch.used = 0);
    }

    fn blame(&mut self, site: Site) {
        self.sites.push((self.code.len() as Label, site));
    }

    /// Writes code that may be skipped, and forgets what it worked out.
    fn maybe<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.learned.len();
        let result = write(self);
        for node in self.learned.drain(before.min(self.learned.len())..) {
            self.known.remove(&node);
        }
        result
    }

    fn learn(&mut self, node: NodeId, register: Register) {
        self.known.insert(node, register);
        self.learned.push(node);
    }

    /// Called when a set or a number of the position has changed.
    fn forget(&mut self, changed: Sort) {
        let graph = &self.lower.graph;
        self.known.retain(|node, _| !graph[*node].reads[changed as usize]);
    }

    /// A register that keeps its value from block to block.
    fn lasting(&mut self, sort: Sort) -> Register {
        self.lasting_words(if sort == Sort::Set { self.layout.width } else { 1 })
    }

    fn lasting_words(&mut self, words: usize) -> Register {
        let at = self.memory.len().next_multiple_of(words.min(4));
        let Ok(register) = Register::try_from(at + words).map(|_| at as Register) else {
            self.overflowed = true;
            return 0;
        };
        self.memory.resize(at + words, 0);
        register
    }

    fn temporary(&mut self, sort: Sort) -> Register {
        let pool = sort as usize;
        if self.scratch[pool].used == self.scratch[pool].registers.len() {
            let register = self.lasting(sort);
            self.scratch[pool].registers.push(register);
        }
        self.scratch[pool].used += 1;
        self.scratch[pool].registers[self.scratch[pool].used - 1]
    }

    fn holding_words(&mut self, words: &[u64]) -> Register {
        let register = self.lasting(if words.len() > 1 { Sort::Set } else { Sort::Number });
        if !self.overflowed {
            self.memory[register.into()..][..words.len()].copy_from_slice(words);
        }
        register
    }

    fn constant(&mut self, words: &[u64]) -> Register {
        if let Some(register) = self.constants.get(words) {
            return *register;
        }
        let register = self.holding_words(words);
        self.constants.insert(words.to_vec(), register);
        register
    }

    fn number(&mut self, number: i64) -> Register {
        self.constant(&[number as u64])
    }

    fn cells(&mut self, cells: crate::model::bits::CellSet) -> Register {
        self.constant(&cells.words()[..self.layout.width])
    }

    /// Holds the number that stands for no cell.
    fn no_cell(&mut self) -> Register {
        self.number(self.rules.board.span() as i64)
    }

    /// A node for what a register holds from now on.
    fn bound_to(&mut self, register: Register, sort: Sort) -> NodeId {
        let (variable, local) = self.lower.graph.new_variable(sort);
        self.bindings.insert(variable, register);
        local
    }

    /// The set of the cell whose number is in a variable.
    fn cell_in(&mut self, variable: Variable) -> NodeId {
        let cell = self.lower.graph.local(variable, Sort::Number);
        self.lower.graph.single(cell)
    }
}
