//! Finds in the rules what a drawing should point out.

use std::collections::HashSet;

use crate::model::bits::{CellSet, Family};
use crate::model::board::Board;
use crate::model::facts::winning::Goals;
use crate::model::typed::{PlayerId, Rules, TermId, Value};

/// The fixed sets of cells that one player, and no other, wins by connecting.
pub(super) fn goals(rules: &Rules) -> Vec<(PlayerId, CellSet)> {
    let sides_of = |me| Goals::of(rules, me).sides.into_iter().map(move |side| (me, side));
    let goals: Vec<(PlayerId, CellSet)> = (0..rules.seats).flat_map(sides_of).collect();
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
pub(super) fn constants(rules: &Rules, terms: impl IntoIterator<Item = TermId>) -> impl Iterator<Item = &Value> {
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
