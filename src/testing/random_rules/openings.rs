//! Random positions, most of which play could never reach.

use crate::engine::game::Game;
use crate::model::bits::{Cell, CellSet};
use crate::model::plain::{arrive, empty_board};
use crate::model::position::Status;
use crate::model::rng::Rng;
use crate::model::typed::{MAIN_STAGE, Type};

/// The game from any pieces, hands, vars, turn and stage. `None` if its rules fault in that position.
pub(crate) fn random_opening(rng: &mut Rng, game: &Game) -> Option<Game> {
    let (rules, layout) = (&game.rules, &game.layout);
    let some_cells = |rng: &mut Rng| -> CellSet {
        let eighths = rng.below(9);
        rules.board.all.iter().filter(|_| rng.below(8) < eighths).collect()
    };
    let mut position = empty_board(rules, layout);
    for _ in 0..if rules.piles { 3 } else { 1 } {
        for cell in some_cells(rng).iter() {
            let piece = layout.new_piece(rng.below(rules.seats), rng.below(rules.kinds.len()));
            layout.put(&mut position, cell, piece, 1).ok()?;
        }
    }
    for player in 0..rules.seats {
        for at in (0..rules.kinds.len()).filter_map(|kind| layout.hand_at(player, kind)) {
            position[at] = rng.below(8) as u64;
        }
        for (index, var) in rules.vars.iter().enumerate() {
            let at = layout.var_at(index, player);
            match var.ty {
                Type::Cells => layout.write_set(&mut position, at, some_cells(rng)),
                Type::Truth => position[at] = rng.below(2) as u64,
                Type::Player => position[at] = rng.below(rules.players.len()) as u64,
                Type::Kind => position[at] = rng.below(rules.kinds.len()) as u64,
                Type::Number | Type::Family | Type::Directions => position[at] = (rng.below(9) as u64).wrapping_sub(2),
            }
        }
    }
    layout.moves_at.into_iter().for_each(|at| position[at] = rng.below(10) as u64);

    let (mover, cells) = (rng.below(rules.seats), Vec::<Cell>::from_iter(rules.board.all.iter()));
    let is_out = |player: &usize| *player != mover && *player != (mover + 1) % rules.seats && rng.below(3) == 0;
    let status = (0..rules.seats).filter(is_out).fold(Status::default(), Status::with_out);
    let last = (0..rng.below(if rules.set_targets { 3 } else { 2 })).map(|_| cells[rng.below(cells.len())]).collect();
    // A stage must have a legal move.
    status.with_turn(mover, rng.below(rules.stages.len())).store(&mut position);
    let (mut opening, applied) = arrive(rules, &position, last, false).ok()?;
    if !applied.is_empty() || Status::of(&opening).outcome().is_some() {
        status.with_turn(mover, MAIN_STAGE).store(&mut position);
        opening = arrive(rules, &position, last, rng.below(2) == 0).ok()?.0;
    }
    Some(game.starting_at(&opening))
}
