//! The symmetry that has two players change sides.

use crate::engine::game::Game;
use crate::model::facts::Writes;
use crate::model::position::{Machine, Move, Outcome, Position, Status};

/// For two players. It is a symmetry only if they move strictly in turn under the same rules.
pub(crate) struct Exchange {
    /// Each word of a position that is the first player's, with the second's.
    words: Vec<(usize, usize)>,
    /// Whether the rules show that. If not, it holds only of the moves on which it has been tried.
    pub(crate) is_certain: bool,
}

impl Exchange {
    /// For play from `root` on.
    pub(crate) fn of(game: &Game, root: &Position) -> Option<Self> {
        let (rules, layout) = (&game.rules, &game.layout);
        let alternates = rules.moves.iter().all(|rule| !rule.effects_write().contains(Writes::TURN));
        let are_two = rules.seats == 2 && Status::of(root).players_after(0, 2).count() == 2;
        (are_two && alternates && !rules.piles).then_some(())?;
        let hands = (0..rules.kinds.len()).filter_map(|kind| layout.hand_at(0, kind).zip(layout.hand_at(1, kind)));
        let vars = (0..rules.vars.len()).map(|var| (layout.var_at(var, 0), layout.var_at(var, 1)));
        let parts = hands.chain(vars).chain([(layout.player_at(0), layout.player_at(1))]);
        // The second player's copy of a part follows right on the first's.
        let words = parts.flat_map(|(first, second)| (first..second).zip(second..)).collect();
        Some(Self { words, is_certain: rules.are_anonymous() })
    }

    #[inline(always)]
    pub(crate) fn change_sides(&self, position: &mut Position) {
        self.words.iter().for_each(|(first, second)| position.swap(*first, *second));
        let status = Status::of(position);
        let winner = status.outcome().and_then(Outcome::winner);
        let changed = winner.map_or(status, |winner| status.with_outcome(Outcome::Win(1 - winner)));
        changed.with_turn(1 - status.to_move(), status.stage()).store(position);
    }

    /// Has the players change sides if the second is to move, or would be if the game went on.
    #[inline(always)]
    pub(crate) fn give_first_the_move(&self, position: &mut Position) {
        if Status::of(position).to_move() == 1 {
            self.change_sides(position);
        }
    }
}

/// Tries an exchange that is not certain, by making each move from the other side too.
pub(crate) struct Twin {
    machine: Box<dyn Machine>,
    position: Vec<u64>,
    moves: Vec<Move>,
    expected: Vec<u64>,
}

impl Twin {
    pub(crate) fn new(machine: Box<dyn Machine>) -> Self {
        Self { machine, position: Vec::new(), moves: Vec::new(), expected: Vec::new() }
    }

    /// Takes the other side of a position in which the first player has so many moves, and says whether the second has too.
    pub(crate) fn face(&mut self, exchange: &Exchange, position: &Position, moves: usize) -> bool {
        position.clone_into(&mut self.position);
        exchange.change_sides(&mut self.position);
        self.moves.clear();
        self.machine.load(&self.position).is_ok_and(|()| {
            self.machine.moves(&mut self.moves);
            self.moves.len() == moves
        })
    }

    /// Whether the first player's move of this number, which led to `after`, does for the second what it did for them.
    pub(crate) fn agrees(&mut self, exchange: &Exchange, number: usize, after: &Position) -> bool {
        after.clone_into(&mut self.expected);
        exchange.change_sides(&mut self.expected);
        Status::of(after).to_move() == 1
            && self.machine.play_from(&self.position, self.moves[number]).is_ok()
            && self.machine.position() == self.expected
    }
}
