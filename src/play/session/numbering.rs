//! How moves are counted and numbered for people.

use super::Session;
use crate::model::typed::{Effect, Rules, Verdict};
use crate::play::notation;

impl Session {
    /// For each move, the number of its round of play, from 1.
    pub(crate) fn move_numbers(&self) -> Vec<usize> {
        let numbers = self.turns.iter().scan((0, usize::MAX), |(round, previous), turn| {
            *round += usize::from(turn.player < std::mem::replace(previous, turn.player));
            Some(*round)
        });
        numbers.collect()
    }

    /// A line for each round of play: `1. b2 a1`. `rules` gives the cells their names.
    pub(crate) fn numbered_moves(&self, rules: &Rules) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for (made, number) in self.moves.iter().zip(self.move_numbers()) {
            lines.resize(number, format!("{number}."));
            lines[number - 1] += &format!(" {}", notation::unmistakable(rules, *made));
        }
        lines
    }

    /// How many of so many moves in a row, their own first, fall to one player. `None` unless turns simply go round.
    pub(crate) fn own_turns(&self, moves: u32) -> Option<u32> {
        let rules = self.rules();
        let goes_on = |effect: &Effect| matches!(effect, Effect::Again | Effect::Continue(_));
        let has_long_turns = rules.moves.iter().any(|rule| rule.all_effects().any(goes_on));
        let has_drop_outs = rules.seats > 2 && rules.endings.iter().any(|ending| ending.verdict == Verdict::Lose);
        let playing = self.status().players_after(0, rules.seats).count() as u32;
        (!has_long_turns && !has_drop_outs).then(|| moves.div_ceil(playing))
    }
}
