//! The position before the first move.

use super::Context;
use super::effects::Making;
use crate::model::bits::CellSet;
use crate::model::position::{Cause, Fault, Layout, Position, Site};
use crate::model::typed::{Rules, Start};

/// The opening, if the rules have one. Otherwise the pieces, hands and vars that the file starts with.
pub(crate) fn set_up(rules: &Rules, layout: &Layout) -> Result<Vec<u64>, Fault> {
    if let Some(opening) = &rules.opening {
        return Ok(opening.to_vec());
    }
    let mut position = empty_board(rules, layout);
    for (index, start) in rules.starts.iter().enumerate() {
        put_down(rules, layout, &mut position, start)
            .map_err(|cause| Fault { cause, site: Site::Start(index as u32) })?;
    }
    set_first_values(rules, layout, &mut position)?;
    Ok(position)
}

/// No pieces, the hands that the file gives, and the first player to move.
pub(crate) fn empty_board(rules: &Rules, layout: &Layout) -> Vec<u64> {
    let mut position = vec![0; layout.len];
    layout.write_set(&mut position, Layout::EMPTY_AT, rules.board.all);
    for (kind, me) in (0..rules.kinds.len()).flat_map(|kind| (0..rules.seats).map(move |me| (kind, me))) {
        if let (Some(at), Some(hands)) = (layout.hand_at(me, kind), &rules.kinds[kind].hands) {
            position[at] = hands[me] as u64;
        }
    }
    position
}

fn put_down(rules: &Rules, layout: &Layout, position: &mut Position, start: &Start) -> Result<(), Cause> {
    // A shared kind covers each cell once, however many players' cells include it.
    let mut covered = CellSet::EMPTY;
    for me in (0..rules.seats).filter(|me| start.player.is_none_or(|player| player == *me)) {
        let mut making = Making::new(rules, layout, position, Context::of(me));
        let count = making.ask(|rules| start.count.map_or(Ok(1), |count| rules.number(count)))?;
        let cells = making.ask(|rules| rules.cells(start.cells))?;
        making.put(count, me, start.kind, &(cells - covered))?;
        if rules.kinds[start.kind].shared && count > 0 {
            covered |= cells;
        }
    }
    Ok(())
}

/// Gives each var its first value, worked out with the pieces that are down.
pub(crate) fn set_first_values(rules: &Rules, layout: &Layout, position: &mut Position) -> Result<(), Fault> {
    for (index, var) in rules.vars.iter().enumerate() {
        for me in 0..if var.each { rules.seats } else { 1 } {
            let done = Making::new(rules, layout, position, Context::of(me)).set(index, me, var.initial);
            done.map_err(|cause| Fault { cause, site: Site::Var(index as u32) })?;
        }
    }
    Ok(())
}
