//! The cells that can be played, and those that decided a game.

use crate::engine::game::Game;
use crate::model::bits::CellSet;
use crate::model::board::Board;
use crate::model::plain::{Context, Evaluator};
use crate::model::position::{Cause, Choice, Layout, Move, Position};
use crate::model::typed::{Op, PlayerId, Rules, TermId, Trigger, Type, Value, Verdict};

/// The cells worth marking as playable: no empty ones if any of them will do, and likewise no pieces.
pub(crate) fn playable_cells(game: &Game, position: &Position, legal: &[Move]) -> CellSet {
    let targets: CellSet = legal.iter().filter_map(|legal| legal.choice().to()).collect();
    let empty = game.layout.set(position, Layout::EMPTY_AT);
    let some_of = |cells: CellSet| if cells.is_subset(&targets) { CellSet::EMPTY } else { cells & targets };
    some_of(empty) | some_of(game.rules.board.all - empty)
}

/// The line or chain that made an ending (an index into `Rules::endings`) hold after `mover` played `last`.
pub(crate) fn deciding_cells(
    game: &Game,
    position: &Position,
    ending: usize,
    mover: PlayerId,
    last: Choice,
) -> CellSet {
    let ending = &game.rules.endings[ending];
    if ending.trigger != Trigger::AfterMove || !matches!(ending.verdict, Verdict::Wins(_) | Verdict::Lose) {
        return CellSet::EMPTY;
    }
    let moves = game.layout.moves_at.map_or(0, |at| position[at] as i64);
    let mut context = Context { moves, ..Context::of(mover) };
    context.consider(&game.rules, last);
    let cells = evidence(&game.rules, &mut game.evaluator(position, context), ending.condition).unwrap_or_default();
    // Where whole regions decide, the mover's pieces in them say it best.
    let mine = cells & game.layout.set(position, game.layout.player_at(mover));
    if cells.meets(&game.layout.set(position, Layout::EMPTY_AT)) && !mine.is_empty() { mine } else { cells }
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
