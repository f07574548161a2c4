//! A move in the tree, with what is known of the position that it leads to.

use crate::model::position::{Move, Outcome};
use crate::model::typed::PlayerId;

/// A certain result, and at most how many more moves it takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Proof {
    winner: Option<u8>,
    pub(super) moves: u16,
}

impl Proof {
    pub(super) fn of(outcome: Outcome) -> Self {
        Self { winner: outcome.winner().map(|winner| winner as u8), moves: 0 }
    }

    pub(super) fn winner(self) -> Option<PlayerId> {
        self.winner.map(usize::from)
    }

    /// What the results of all the moves in a position prove about it. `mover` is `None` for chance.
    pub(super) fn from_children(children: &[TreeNode], mover: Option<PlayerId>, is_duel: bool) -> Option<Self> {
        let proofs = || children.iter().filter_map(|child| child.proof);
        let quickest_win = proofs().filter(|proof| mover.is_some() && proof.winner() == mover).min_by_key(|p| p.moves);
        let proof = quickest_win.or_else(|| {
            let slowest = proofs().max_by_key(|proof| (proof.winner.is_none(), proof.moves))?;
            let is_forced = is_duel && mover.is_some() || proofs().all(|proof| proof.winner == slowest.winner);
            (is_forced && proofs().count() == children.len()).then_some(slowest)
        })?;
        Some(Self { moves: proof.moves.saturating_add(1), ..proof })
    }
}

/// A running mean.
#[derive(Clone, Copy)]
pub(super) struct Mean {
    pub(super) count: u32,
    pub(super) value: f32,
}

impl Mean {
    #[inline]
    pub(super) fn add(&mut self, sample: f32) {
        self.count = self.count.saturating_add(1);
        self.value += (sample - self.value) / self.count as f32;
    }
}

#[derive(Clone, Copy)]
pub(super) struct TreeNode {
    pub(super) choice: Move,
    /// The scores of the games through this node, for the player who makes the move.
    pub(super) own: Mean,
    /// The scores of the games through its parent in which that player made this move, sooner or later.
    pub(super) shared: Mean,
    pub(super) first_child: u32,
    /// 0 until the node is expanded.
    pub(super) children: u32,
    pub(super) proof: Option<Proof>,
    pub(super) key: u16,
}

impl TreeNode {
    pub(super) fn new(choice: Move, key: u16) -> Self {
        let (own, shared) = (Mean { count: 0, value: 0.5 }, Mean { count: 1, value: 0.5 });
        Self { choice, own, shared, first_child: 0, children: 0, proof: None, key }
    }

    pub(super) fn child_range(&self) -> std::ops::Range<usize> {
        self.first_child as usize..(self.first_child + self.children) as usize
    }
}
