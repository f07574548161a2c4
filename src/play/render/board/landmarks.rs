//! Finds in the rules what a drawing should point out.

use std::collections::HashSet;

use crate::engine::game::Game;
use crate::model::bits::{CellSet, Family};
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

/// The fixed sets of cells that one player, and no other, wins by connecting.
pub(super) fn goals(rules: &Rules) -> Vec<(PlayerId, CellSet)> {
    let mut goals = Vec::new();
    for (ending, me) in rules.endings.iter().flat_map(|ending| (0..rules.seats).map(move |me| (ending, me))) {
        let (Verdict::Wins(winner), condition) = (ending.verdict, &rules.terms[ending.condition]) else { continue };
        let is_mine = rules.terms[winner].op == Op::Me || rules.terms.value_for(winner, me) == Some(&Value::Player(me));
        for target in condition.args.iter().skip(1).filter(|_| is_mine && condition.op == Op::Connects) {
            if let Some(Value::Cells(cells)) = rules.terms.value_for(*target, me) {
                goals.push((me, *cells));
            }
        }
    }
    let is_contested = |(me, cells): &(PlayerId, CellSet)| goals.iter().any(|goal| goal.0 != *me && goal.1 == *cells);
    goals.iter().copied().filter(|goal| !is_contested(goal)).collect()
}

/// The width and height of the tiles into which the rules divide the whole board, if they do.
pub(super) fn tile_size(rules: &Rules) -> Option<(usize, usize)> {
    constants(rules, rules.terms_in_play()).find_map(|value| match value {
        Value::Family(family) => as_tiles(&rules.board, family),
        _ => None,
    })
}

/// The values known before play that these terms mention, as the first player sees them.
fn constants(rules: &Rules, terms: impl IntoIterator<Item = TermId>) -> impl Iterator<Item = &Value> {
    let (mut pending, mut seen) = (Vec::from_iter(terms), HashSet::new());
    let reached = std::iter::from_fn(move || {
        pending.pop().inspect(|id| pending.extend(rules.terms[*id].args.iter().filter(|arg| seen.insert(**arg))))
    });
    reached.filter_map(|id| rules.terms.value_for(id, 0))
}

fn as_tiles(board: &Board, family: &Family) -> Option<(usize, usize)> {
    let corner = board.point(family.members().first()?.iter().last()?)?;
    let (width, height) = (corner.x + 1, corner.y + 1);
    let divides = board.width.is_multiple_of(width) && board.height.is_multiple_of(height);
    let is_proper = width > 1 && height > 1 && (width, height) != (board.width, board.height);
    (divides && is_proper && *family == board.tiles(width as i64, height as i64)).then_some((width, height))
}
