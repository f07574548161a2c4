//! Instructions that jump on a condition.

use super::Emitter;
use crate::engine::lower::families::Items;
use crate::engine::lower::graph::{Fold, Kind, NodeId, Sort};
use crate::engine::plan::{Instruction, Label, Test};

impl Emitter<'_> {
    /// Goes to `goto` if the condition is equal to `when`.
    pub(super) fn branch(&mut self, condition: NodeId, when: bool, goto: Label) {
        if !self.overflowed {
            crate::language::deep(|| self.branch_of_any_depth(condition, when, goto));
        }
    }

    /// Writes code that runs only if the condition holds.
    pub(super) fn provided<T>(&mut self, condition: NodeId, write: impl FnOnce(&mut Self) -> T) -> T {
        if self.lower.graph.as_number(condition) == Some(1) {
            return write(self);
        }
        let past = self.label();
        self.branch(condition, false, past);
        let result = self.maybe(write);
        self.place(past);
        result
    }

    fn branch_of_any_depth(&mut self, condition: NodeId, when: bool, goto: Label) {
        let (kind, args) = self.lower.graph.parts(condition);
        let test = |test: Test| Instruction::If { test, when, goto };
        let op = match kind {
            Kind::Number(holds) if (holds != 0) == when => Instruction::Jump { goto },
            Kind::Number(_) => return,
            _ if self.known.contains_key(&condition) => self.is_not_zero(condition, when, goto),
            Kind::Not => return self.branch(args[0], !when, goto),
            Kind::Both | Kind::Either => {
                let (decides, past) = (kind == Kind::Either, self.label());
                self.branch(args[0], decides, if decides == when { goto } else { past });
                self.maybe(|emitter| emitter.branch(args[1], when, goto));
                return self.place(past);
            }
            Kind::Then => {
                self.value(args[0]);
                return self.branch(args[1], when, goto);
            }
            Kind::Loop { variable, fold: Fold::Any, over } => {
                let past = self.label();
                self.each(Items { variable, over, range: args[0] }, &args[1..2], |emitter, _| {
                    emitter.branch(args[1], true, if when { goto } else { past })
                });
                if !when {
                    self.push(Instruction::Jump { goto });
                }
                return self.place(past);
            }
            Kind::Some => self.has_cells(args[0], when, goto),
            Kind::Equal | Kind::Less => {
                match (self.value(args[0]), self.value(args[1]), self.lower.graph[args[0]].sort) {
                    (a, b, Sort::Set) => test(Test::Same { a, b }),
                    (a, b, _) if kind == Kind::Equal => Instruction::IfEqual { a, b, when, goto },
                    (a, b, _) => Instruction::IfLess { a, b, when, goto },
                }
            }
            Kind::Has(members) => {
                let (set, scans, past) = (self.value(args[0]), self.scans(members), self.label());
                for (after, scan) in scans.into_iter().enumerate().rev() {
                    self.push(if when || after == 0 { scan.test(set, when, goto) } else { scan.test(set, true, past) });
                }
                return self.place(past);
            }
            Kind::Connects(neighbours) => {
                let mut targets: Vec<_> = args.iter().map(|arg| self.value(*arg)).collect();
                test(Test::Connects {
                    set: targets.remove(0),
                    neighbours: self.neighbours(neighbours),
                    targets: targets.into(),
                })
            }
            Kind::Repeated(aside) => Instruction::IfRepeated { times: self.value(args[0]), when, goto, aside },
            Kind::SameMembers => test(Test::SameMembers { a: self.value(args[0]), b: self.value(args[1]) }),
            Kind::Entry(entries)
                if args[0] == self.lower.graph.local(self.made.to, Sort::Number)
                    && let to = self.cell_in(self.made.to)
                    && self.known.contains_key(&to) =>
            {
                let entries = self.lower.graph.numbers.get(entries);
                let passing = self.rules.board.all.iter().filter(|cell| entries[cell.index()] != 0).collect();
                Instruction::IfMeets { a: self.value(to), b: self.cells(passing), when, goto }
            }
            _ => self.is_not_zero(condition, when, goto),
        };
        self.push(op);
    }

    fn is_not_zero(&mut self, number: NodeId, when: bool, goto: Label) -> Instruction {
        Instruction::IfEqual { a: self.value(number), b: self.number(0), when: !when, goto }
    }

    fn has_cells(&mut self, set: NodeId, when: bool, goto: Label) -> Instruction {
        let (kind, args) = self.lower.graph.parts(set);
        if kind == Kind::And
            && let (Kind::Group(_), parts) = self.lower.graph.parts(args[0])
            && self.lower.graph.as_cells(parts[0]).is_some()
        {
            let (registers, wanted) = ([self.value(parts[0]), self.value(parts[1])], self.value(args[1]));
            let mut op = self.instruction(args[0], self.spare, &registers);
            if let Instruction::GrowingGroup { target, when: on, goto: label, .. } = &mut op {
                (*target, *on, *label) = (wanted, when, goto);
            }
            return op;
        }
        let (a, (b, is_complement)) = match kind {
            Kind::And if !self.known.contains_key(&set) => (self.value(args[0]), self.set_or_complement(args[1])),
            Kind::AndNot if !self.known.contains_key(&set) => (self.value(args[0]), (self.value(args[1]), true)),
            _ => (self.cells(self.rules.board.all), self.set_or_complement(set)),
        };
        if is_complement {
            Instruction::IfWithin { a, b, when: !when, goto }
        } else {
            Instruction::IfMeets { a, b, when, goto }
        }
    }
}
