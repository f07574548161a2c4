//! Instructions that go through cells, members or numbers.

use foldhash::HashSet;

use super::Emitter;
use crate::engine::lower::families::{Items, Part};
use crate::engine::lower::graph::{Fold, NodeId, Over, Sort, Variable};
use crate::engine::plan::{Compute, Instruction, Label, Register};
use crate::model::typed::Op;

impl Emitter<'_> {
    pub(super) fn accumulate(&mut self, to: Register, items: Items, fold: Fold, args: &[NodeId]) {
        let neutral = self.lower.graph.neutral(fold);
        self.copy(to, neutral);
        self.each(items, &args[1..], |emitter, next| {
            emitter.branch(args[1], false, next);
            let b = emitter.value(args[2]);
            emitter.push(if fold == Fold::Sum {
                Instruction::Add { to, a: to, b }
            } else {
                Instruction::Union { to, a: to, b }
            });
        });
    }

    /// Gives a register with the number of the list.
    pub(super) fn build_list(&mut self, loops: &[Option<(Variable, Over)>], args: &[NodeId]) -> Register {
        let list = self.lists;
        self.lists += 1;
        self.push(Compute::BeginList { list });
        for (items, args) in loops.iter().zip(args.chunks(3)) {
            let mut part = Part::one(args[2], args[1]);
            part.items = items.map(|(variable, over)| Items { variable, over, range: args[0] });
            self.each_member(part, &[part.member], |emitter| {
                let set = emitter.value(part.member);
                emitter.push(Compute::Append { list, set });
            });
        }
        self.push(Compute::EndList { list });
        self.number(list.into())
    }

    /// Writes code that runs for each member of a part, and works out `inside`.
    pub(super) fn each_member(&mut self, part: Part, inside: &[NodeId], body: impl FnOnce(&mut Self)) {
        let Some(items) = part.items else { return self.provided(part.condition, body) };
        let [guard, range, condition] =
            self.lower.graph.narrowed(items.variable, items.over, items.range, part.condition);
        self.provided(guard, |emitter| {
            emitter.each(Items { range, ..items }, &[&[condition], inside].concat(), |emitter, next| {
                emitter.branch(condition, false, next);
                body(emitter);
            });
        });
    }

    /// A loop. `body` works out `inside`, and is given the label that goes on to the next item.
    pub(super) fn each(&mut self, items: Items, inside: &[NodeId], body: impl FnOnce(&mut Self, Label)) {
        let Items { over, mut range, .. } = items;
        if over == Over::Indexes {
            let one = self.lower.graph.number(1);
            range = self.lower.graph.calculate(Op::Subtract, range, one);
        }
        let (item, rest) = (self.temporary(Sort::Number), self.temporary(self.lower.graph[range].sort));
        self.copy(rest, range);
        let (mut seen, mut invariants) = (HashSet::default(), Vec::new());
        inside.iter().for_each(|node| self.find_invariants(*node, &mut seen, &mut invariants));
        let is_long = |node: &NodeId| !self.known.contains_key(node) && self.lower.graph.has_long_part(*node, |_| true);
        if over == Over::Cells && invariants.iter().any(is_long) {
            // What is worked out before the loop would be wasted where there is no cell.
            let past = self.label();
            self.push(Instruction::IfMeets { a: rest, b: rest, when: false, goto: past });
            self.maybe(|emitter| emitter.go_through(items, [item, rest], &invariants, body));
            self.place(past);
        } else {
            self.go_through(items, [item, rest], &invariants, body);
        }
    }

    fn go_through(
        &mut self,
        items: Items,
        [item, rest]: [Register; 2],
        invariants: &[NodeId],
        body: impl FnOnce(&mut Self, Label),
    ) {
        let Items { variable, over, .. } = items;
        invariants.iter().for_each(|node| _ = self.set_or_complement(*node));
        if over != Over::Cells {
            let before_first = self.number(-1);
            self.push(Instruction::Copy { to: item, from: before_first });
        }
        let (goto, cost) = self.loop_body(variable, item, body);
        let next = match over {
            Over::Cells => Instruction::NextCell { cell: item, rest, cost, goto },
            Over::Rows(table) => {
                Instruction::NextMember { index: item, within: rest, cost, goto, rows: self.rows(table) }
            }
            Over::Indexes => Instruction::NextNumber { number: item, last: rest, cost, goto },
        };
        self.push(next);
    }

    /// Writes a body that is entered from the `Next` to follow it; gives its label and the cost of a pass.
    pub(super) fn loop_body(
        &mut self,
        variable: Variable,
        item: Register,
        body: impl FnOnce(&mut Self, u32),
    ) -> (u32, u32) {
        let [top, next] = [self.label(), self.label()];
        self.push(Instruction::Jump { goto: next });
        self.place(top);
        let start = self.code.len();
        self.bindings.insert(variable, item);
        self.maybe(|emitter| body(emitter, next));
        self.bindings.remove(&variable);
        self.place(next);
        (top, self.cost_since(start.min(self.code.len())))
    }

    /// Finds the parts of a loop's body that stay the same, and so can be worked out before it.
    fn find_invariants(&self, node: NodeId, seen: &mut HashSet<NodeId>, found: &mut Vec<NodeId>) {
        if !seen.insert(node) {
            return;
        }
        let facts = &self.lower.graph[node];
        if !facts.may_fault && facts.variables.iter().all(|variable| self.bindings.contains_key(variable)) {
            found.push(node);
        } else {
            facts.args.iter().for_each(|arg| crate::language::deep(|| self.find_invariants(*arg, seen, found)));
        }
    }
}
