//! Peephole optimisation: saves instructions in finished code, without moving any.

use crate::engine::plan::{Instruction, Label};

pub(super) fn optimise(code: &mut [Instruction]) {
    join_choice_and_placement(code);
    join_choice_and_movement(code);
    skip_jumps(code);
}

fn join_choice_and_placement(code: &mut [Instruction]) {
    for at in 0..code.len() {
        if let Instruction::ChooseCell { cells, status, stuck, make, base } = code[at]
            && let Instruction::Place { owner } = code[make as usize]
        {
            code[at] = Instruction::ChooseAndPlace { cells, status, owner, stuck, make: make + 1, base };
            // Nothing reads the result of a step after the choice that it was made for.
            if let Some(&Instruction::Step { to, step }) = at.checked_sub(1).map(|before| &code[before])
                && to == cells
            {
                code[at - 1] = Instruction::StepAndPlace { cells: step, status, owner, stuck, make: make + 1, base };
            }
        }
    }
}

fn join_choice_and_movement(code: &mut [Instruction]) {
    for at in 0..code.len() {
        let Instruction::ChooseStep { offers, .. } = &code[at] else { continue };
        let mut each = offers.iter().map(|offer| match code[offer.make as usize] {
            Instruction::MoveOwnPiece { mine, theirs } => Some([mine, theirs]),
            _ => None,
        });
        let first = each.next().flatten();
        let common = first.filter(|_| each.all(|other| other == first));
        if let Instruction::ChooseStep { sides, .. } = &mut code[at] {
            *sides = common;
        }
    }
}

/// Sends each label past the jump that it leads to, and puts a choice in place of a jump to it.
fn skip_jumps(code: &mut [Instruction]) {
    let past_jump =
        |(at, op): (usize, &Instruction)| if let Instruction::Jump { goto } = op { *goto } else { at as Label };
    let destinations: Vec<Label> = code.iter().enumerate().map(past_jump).collect();
    code.iter_mut().flat_map(Instruction::labels).for_each(|label| *label = destinations[*label as usize]);
    for at in 0..code.len() {
        if let Instruction::Jump { goto } = code[at]
            && let choice @ (Instruction::ChooseCell { .. }
            | Instruction::ChooseAndPlace { .. }
            | Instruction::StepAndPlace { .. }
            | Instruction::ChooseStep { .. }
            | Instruction::ChooseSowing { .. }
            | Instruction::Choose { .. }) = &code[goto as usize]
        {
            code[at] = choice.clone();
        }
    }
}
