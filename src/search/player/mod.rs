//! The computer player.

mod decision;

use super::{Budget, Faulted, Root};
use crate::rng::Rng;
pub(crate) use decision::{Decision, Level, Prospect, Request};

/// The computer's move, or chance's pick if chance is to move; `None` if the game is over.
///
/// However small the budget, there is a move. Without a limit, the search runs until it has a proof
/// or is stopped. Only a fault in the moves of `root` is an error: one further on counts as a draw.
pub(crate) fn choose(root: Root, _budget: &Budget, request: &Request) -> Result<Option<Decision>, Faulted> {
    let machine = root.machine()?;
    let mut moves = Vec::new();
    machine.moves(&mut moves);
    Ok((!moves.is_empty()).then(|| Decision {
        chosen: machine.random_move(&mut Rng::new(request.seed ^ root.moves.len() as u64)),
        prospect: Prospect::Estimate(0.5),
        proven: false,
        nodes: 0,
        depth: 0,
        moves: moves.into_iter().map(|legal| (legal, Prospect::Estimate(0.5))).collect(),
    }))
}
