//! Peephole optimisation: saves instructions in finished code, without moving any.

use crate::engine::plan::{Instruction, Label};

/// Sends each label past the jump that it leads to, and puts a choice in place of a jump to it.
pub(super) fn skip_jumps(code: &mut [Instruction]) {
    let past_jump =
        |(at, op): (usize, &Instruction)| if let Instruction::Jump { goto } = op { *goto } else { at as Label };
    let destinations: Vec<Label> = code.iter().enumerate().map(past_jump).collect();
    code.iter_mut().flat_map(Instruction::labels).for_each(|label| *label = destinations[*label as usize]);
    for at in 0..code.len() {
        if let Instruction::Jump { goto } = code[at]
            && let choice @ (Instruction::ChooseCell { .. }
            | Instruction::ChooseStep { .. }
            | Instruction::ChooseSowing { .. }
            | Instruction::Choose { .. }) = &code[goto as usize]
        {
            code[at] = choice.clone();
        }
    }
}
