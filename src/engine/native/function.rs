//! The function for a whole plan: its way in, its instructions, and its ways out.

use std::any::Any;

use cranelift_codegen::ir::{self, AbiParam, BlockArg, InstBuilder, JumpTableData, Signature, types};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use super::flow::{self, Flow};
use super::words::Word::{self, Held, Known};
use super::writer::{Arrivals, Point, Writer};
use super::{Exit, Host};
use crate::engine::plan::{Label, Plan};

/// The function, and the tables that it needs besides those of the plan.
pub(super) fn write(
    plan: &Plan,
    host: &Host,
    processor: &dyn TargetIsa,
) -> (ir::Function, Vec<Box<dyn Any + Send + Sync>>) {
    let taking = |words: usize| Signature {
        params: vec![AbiParam::new(types::I64); words],
        returns: vec![AbiParam::new(types::I64)],
        call_conv: CallConv::SystemV,
    };
    let (mut function, mut context) =
        (ir::Function::with_name_signature(Default::default(), taking(3)), FunctionBuilderContext::new());
    let (mut builder, flow) = (FunctionBuilder::new(&mut function, &mut context), Flow::of(plan));
    let [start, dispatch, exit] = [(); 3].map(|()| builder.create_block());
    let [label, result] = [dispatch, exit].map(|block| builder.append_block_param(block, types::I64));
    builder.append_block_params_for_function_params(start);
    builder.switch_to_block(start);
    let [engine, memory, first] = [0, 1, 2].map(|at| builder.block_params(start)[at]);
    let mut writer = Writer {
        signature: builder.import_signature(taking(2)),
        builder,
        plan,
        host,
        width: host.layout.width,
        engine,
        memory,
        dispatch,
        exit,
        at: 0,
        facts: Default::default(),
        points: flow.is_open.iter().map(|is_open| Arrivals::new(*is_open)).collect(),
        next: None,
        exits: Vec::new(),
        tables: Vec::new(),
        shared_tables: Default::default(),
    };
    writer.go_to(Held(first));
    writer.write_dispatch(Held(label), &flow.entries);
    flow.order.iter().for_each(|label| writer.write_instruction(*label));
    if let Some(next) = writer.next {
        writer.jump(next);
    }
    for (block, result) in std::mem::take(&mut writer.exits) {
        writer.builder.switch_to_block(block);
        writer.seldom();
        let result = writer.value(Known(result));
        writer.builder.ins().jump(exit, &[BlockArg::Value(result)]);
    }
    let Writer { mut builder, tables, .. } = writer;
    builder.switch_to_block(exit);
    builder.ins().return_(&[result]);
    builder.seal_all_blocks();
    builder.finalize(processor.frontend_config());
    (function, tables)
}

impl Writer<'_> {
    /// Goes to the entry with this label, which is below the length of the plan, or declines if it is none.
    fn write_dispatch(&mut self, label: Word, entries: &[Label]) {
        self.builder.switch_to_block(self.dispatch);
        let mut numbers = vec![u32::MAX; self.plan.code.len()];
        entries.iter().zip(0..).for_each(|(entry, number)| numbers[*entry as usize] = number);
        let (numbers, unknown) = (self.keep(numbers), self.builder.create_block());
        let address = self.item(numbers, label, 4);
        let number = self.load_as(types::I32, address);
        let number = self.value(number);
        let number = self.builder.ins().ireduce(types::I32, number);
        let blocks: Vec<_> = entries.iter().map(|entry| self.arrive((*entry).into())).collect();
        let graph = &mut self.builder.func.dfg;
        let calls: Vec<_> = blocks.into_iter().map(|block| graph.block_call(block, &[])).collect();
        let table = JumpTableData::new(graph.block_call(unknown, &[]), &calls);
        let table = self.builder.create_jump_table(table);
        self.builder.ins().br_table(number, table);

        self.builder.switch_to_block(unknown);
        self.seldom();
        let result = self.item(Known(Exit::Declined.at(0)), label, Exit::Stopped.at(1) as usize);
        let result = self.value(result);
        self.builder.ins().jump(self.exit, &[BlockArg::Value(result)]);
    }

    fn write_instruction(&mut self, label: Label) {
        let (point, op) = (Point::from(label), &self.plan.code[label as usize]);
        match self.next.take() {
            Some(next) if next == point => self.join(point),
            other => {
                other.into_iter().for_each(|next| self.jump(next));
                if !self.resume(point) {
                    return;
                }
            }
        }
        (self.at, self.next) = (label as usize, flow::goes_on(op).then_some(Point::from(label + 1)));
        self.instruction(op);
    }
}
