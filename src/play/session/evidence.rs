//! The line or chain that decided a game.

use super::Session;
use crate::model::bits::CellSet;
use crate::model::board::Board;
use crate::model::plain::{Context, Evaluator};
use crate::model::position::{Cause, Layout};
use crate::model::typed::{Op, Rules, TermId, Trigger, Type, Value, Verdict};

impl Session {
    /// The line, or other pieces, that made the deciding rule hold; empty if it names none.
    pub(crate) fn deciding_cells(&self) -> CellSet {
        let (rules, layout, position) = (self.rules(), &self.game.layout, self.position());
        let Some(ending) = self.deciding_rule().filter(|ending| {
            ending.trigger == Trigger::AfterMove && matches!(ending.verdict, Verdict::Wins(_) | Verdict::Lose)
        }) else {
            return CellSet::EMPTY;
        };
        let mover = self.latest_mover();
        let mut context = Context { to: self.context().last, ..Context::between_moves(layout, position, mover) };
        context.last = self.previous_position().map(|before| layout.last(before)).unwrap_or_default();
        if let Some(made) = self.moves.last() {
            context.consider(rules, made.choice());
        }
        let mut evaluator = self.game.evaluator(position, context);
        evaluator.before = self.previous_position();
        let cells = evidence(rules, &mut evaluator, ending.condition).unwrap_or_default();
        // Where whole regions decide, the mover's pieces in them say it best.
        let mine = cells & layout.set(position, layout.player_at(mover));
        if cells.meets(&layout.set(position, Layout::EMPTY_AT)) && !mine.is_empty() { mine } else { cells }
    }
}

/// The cells that make a condition hold; none if it does not.
fn evidence(rules: &Rules, evaluator: &mut Evaluator, id: TermId) -> Result<CellSet, Cause> {
    if !evaluator.truth(id)? {
        return Ok(CellSet::EMPTY);
    }
    let term = &rules.terms[id];
    let args = &*term.args;
    let of = |evaluator: &mut Evaluator, arg: usize| crate::language::deep(|| evidence(rules, evaluator, args[arg]));
    Ok(match term.op {
        Op::And | Op::Or => of(evaluator, 0)? | of(evaluator, 1).unwrap_or_default(),
        Op::ByPlayer => of(evaluator, evaluator.context.me)?,
        Op::If => {
            let holds = evaluator.truth(args[0])?;
            of(evaluator, if holds { 1 } else { 2 })?
        }
        Op::Bind(slot) => {
            let value = evaluator.value(args[0])?;
            evaluator.bind(slot, value);
            of(evaluator, 1)?
        }
        Op::Has => {
            let set = evaluator.cells(args[0])?;
            evaluator.family(args[1])?.filter(|member| member.is_subset(&set)).cover()
        }
        Op::In | Op::Some => match evaluator.value(args[0])? {
            Value::Family(family) => family.cover(),
            Value::Cells(cells) => cells,
            _ => CellSet::EMPTY,
        },
        Op::Connects => {
            let sets = args.iter().map(|arg| evaluator.cells(*arg)).collect::<Result<Vec<_>, _>>()?;
            chain(&rules.board, sets[0], &sets[1..])
        }
        Op::Less => counted(rules, evaluator, args[1])?,
        Op::Not if rules.terms[args[0]].op == Op::Less => counted(rules, evaluator, rules.terms[args[0]].args[0])?,
        _ => CellSet::EMPTY,
    })
}

/// The members of a family whose count has grown large enough.
fn counted(rules: &Rules, evaluator: &mut Evaluator, number: TermId) -> Result<CellSet, Cause> {
    match (&rules.terms[number].op, &*rules.terms[number].args) {
        (Op::Count, [items]) if rules.terms[*items].ty == Type::Family => Ok(evaluator.family(*items)?.cover()),
        _ => Ok(CellSet::EMPTY),
    }
}

/// Part of `set` that joins all the targets, and has no cell to spare.
fn chain(board: &Board, set: CellSet, targets: &[CellSet]) -> CellSet {
    let around = board.around();
    let joining = |mut left: CellSet| {
        while let Some(seed) = (left & targets[0]).iter().next() {
            let group = board.group(&CellSet::of(seed), &left, &around);
            if targets.iter().all(|target| target.meets(&group)) {
                return Some(group);
            }
            left = left - group;
        }
        None
    };
    let group = joining(set).unwrap_or_default();
    let without = |chain: CellSet, cell| chain.contains(cell).then(|| joining(chain - CellSet::of(cell)))?;
    group.iter().fold(group, |chain, cell| without(chain, cell).unwrap_or(chain))
}
