//! The control flow of a plan: where it can be entered, and in what order to compile it.

use crate::engine::plan::{Change, Instruction, Label, Plan, Report};

pub(super) struct Flow {
    /// Where the engine, or a move that was chosen among the offers, can start the code.
    pub(super) entries: Vec<Label>,
    /// The instructions that can run, in reverse postorder: each comes after those that lead to it, loops aside.
    pub(super) order: Vec<Label>,
    /// Whether an instruction can be reached in some other way than from earlier ones in that order.
    pub(super) is_open: Vec<bool>,
}

impl Flow {
    pub(super) fn of(plan: &Plan) -> Self {
        let listings = plan.lookahead.listing.iter().flatten().flatten();
        let mut entries: Vec<Label> = plan.offering.iter().chain(&plan.making).chain(listings).copied().collect();
        for (op, next) in plan.code.iter().zip(1..) {
            entries.extend(makes(op));
            match *op {
                Instruction::Report(Report::Wanted { .. } | Report::Stays { .. }) => entries.push(next),
                Instruction::Report(Report::Continues { stuck, chance, .. }) => entries.extend([stuck, chance]),
                _ => {}
            }
        }
        entries.sort_unstable();
        entries.dedup();

        let (mut order, mut is_open) = (Vec::new(), vec![false; plan.code.len()]);
        let (mut is_seen, mut is_done) = (is_open.clone(), is_open.clone());
        for &entry in entries.iter().rev() {
            is_open[entry as usize] = true;
            if is_made_at_once(&plan.code[entry as usize]) {
                is_open[entry as usize + 1] = true;
            }
            let mut path = Vec::new();
            let mut next = Some(entry);
            while next.is_some() || !path.is_empty() {
                match next.map(|label| label as usize) {
                    Some(at) if is_seen[at] => is_open[at] |= !is_done[at],
                    Some(at) => {
                        is_seen[at] = true;
                        path.push((at, successors(plan, at).into_iter()));
                    }
                    None => {
                        let done = path.pop().map_or(0, |(at, _)| at);
                        is_done[done] = true;
                        order.push(done as Label);
                    }
                }
                next = path.last_mut().and_then(|(_, rest)| rest.next());
            }
        }
        order.reverse();
        Self { entries, order, is_open }
    }
}

/// Where the moves that an instruction offers are made.
pub(super) fn makes(op: &Instruction) -> Vec<Label> {
    use Instruction::*;
    match op {
        Offer { make, .. } | OfferMembers { make, .. } | OfferEach { make, .. } | OfferSowings { make, .. } => {
            vec![*make]
        }
        ChooseCell { make, .. } | ChooseSowing { make, .. } => vec![*make],
        OfferSteps { offers } | ChooseStep { offers, .. } => offers.iter().map(|offer| offer.make).collect(),
        _ => Vec::new(),
    }
}

/// Whether a choice carries out this first instruction of its move itself, while the cells are at hand as sets.
pub(super) fn is_made_at_once(op: &Instruction) -> bool {
    matches!(op, Instruction::Place { .. } | Instruction::MovePiece { .. } | Instruction::MoveOwnPiece { .. })
}

pub(super) fn goes_on(op: &Instruction) -> bool {
    use Instruction::*;
    !matches!(
        op,
        Jump { .. }
            | Report(_)
            | Dispatch
            | Draw { .. }
            | Finish { .. }
            | Change(self::Change::FinishBest { .. })
            | Choose { .. }
            | ChooseCell { .. }
            | ChooseSowing { .. }
            | ChooseStep { .. }
    )
}

/// All but entries. The next instruction comes last, and so follows this one in the order where it can.
fn successors(plan: &Plan, at: usize) -> Vec<Label> {
    let mut op = plan.code[at].clone();
    let (makes, next) = (makes(&op), goes_on(&op).then_some(at as Label + 1));
    let labels = op.labels().into_iter().map(|label| *label).filter(|label| !makes.contains(label));
    labels.chain(next).collect()
}
