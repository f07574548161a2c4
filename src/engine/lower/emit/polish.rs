//! Saves instructions in finished code, without moving any.

use crate::engine::plan::{Label, Op};

pub(super) fn polish(code: &mut [Op]) {
    join_choice_and_placement(code);
    join_choice_and_movement(code);
    skip_jumps(code);
}

fn join_choice_and_placement(code: &mut [Op]) {
    for at in 0..code.len() {
        if let Op::ChooseCell { cells, status, stuck, make, base } = code[at]
            && let Op::Place { owner } = code[make as usize]
        {
            code[at] = Op::ChooseAndPlace { cells, status, owner, stuck, make: make + 1, base };
            // Nothing reads the result of a step after the choice that it was made for.
            if let Some(&Op::Step { to, step }) = at.checked_sub(1).map(|before| &code[before])
                && to == cells
            {
                code[at - 1] = Op::StepAndPlace { cells: step, status, owner, stuck, make: make + 1, base };
            }
        }
    }
}

fn join_choice_and_movement(code: &mut [Op]) {
    for at in 0..code.len() {
        let Op::ChooseStep { offers, .. } = &code[at] else { continue };
        let mut each = offers.iter().map(|offer| match code[offer.make as usize] {
            Op::MoveOwnPiece { mine, theirs } => Some([mine, theirs]),
            _ => None,
        });
        let first = each.next().flatten();
        let common = first.filter(|_| each.all(|other| other == first));
        if let Op::ChooseStep { sides, .. } = &mut code[at] {
            *sides = common;
        }
    }
}

/// Sends each label past the jump that it leads to, and puts a choice in place of a jump to it.
fn skip_jumps(code: &mut [Op]) {
    let past_jump = |(at, op): (usize, &Op)| if let Op::Jump { goto } = op { *goto } else { at as Label };
    let destinations: Vec<Label> = code.iter().enumerate().map(past_jump).collect();
    code.iter_mut().for_each(|op| op.each_label(|label| *label = destinations[*label as usize]));
    for at in 0..code.len() {
        if let Op::Jump { goto } = code[at]
            && let choice @ (Op::ChooseCell { .. }
            | Op::ChooseAndPlace { .. }
            | Op::StepAndPlace { .. }
            | Op::ChooseStep { .. }
            | Op::Choose { .. }) = &code[goto as usize]
        {
            code[at] = choice.clone();
        }
    }
}
