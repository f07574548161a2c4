//! The symmetry that has two players change sides.

use crate::engine::game::Game;
use crate::model::facts::Writes;
use crate::model::position::{Outcome, Position, Status};

/// For two players who move strictly in turn under the same rules.
pub(crate) struct Exchange {
    /// Each word of a position that is the first player's, with the second's.
    words: Vec<(usize, usize)>,
}

impl Exchange {
    /// For play from `root` on.
    pub(crate) fn of(game: &Game, root: &Position) -> Option<Self> {
        let (rules, layout) = (&game.rules, &game.layout);
        let alternates = rules.moves.iter().all(|rule| !rule.effects_write().contains(Writes::TURN));
        let are_two = rules.seats == 2 && Status::of(root).players_after(0, 2).count() == 2;
        (are_two && alternates && !rules.piles && rules.are_anonymous()).then_some(())?;
        let hands = (0..rules.kinds.len()).filter_map(|kind| layout.hand_at(0, kind).zip(layout.hand_at(1, kind)));
        let vars = (0..rules.vars.len()).map(|var| (layout.var_at(var, 0), layout.var_at(var, 1)));
        let parts = hands.chain(vars).chain([(layout.player_at(0), layout.player_at(1))]);
        // The second player's copy of a part follows right on the first's.
        Some(Self { words: parts.flat_map(|(first, second)| (first..second).zip(second..)).collect() })
    }

    /// Has the players change sides if the second is to move, or would be if the game went on.
    #[inline(always)]
    pub(crate) fn give_first_the_move(&self, position: &mut Position) {
        let status = Status::of(position);
        if status.to_move() == 1 {
            self.words.iter().for_each(|(first, second)| position.swap(*first, *second));
            let winner = status.outcome().and_then(Outcome::winner);
            let status = winner.map_or(status, |winner| status.with_outcome(Outcome::Win(1 - winner)));
            status.with_turn(0, status.stage()).store(position);
        }
    }
}
