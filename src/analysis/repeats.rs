//! What a listing of positions has to allow for, given the facts about `repeated`.

use crate::engine::game::Game;
use crate::model::facts::repetition::{Consequence, Repetition};
use crate::model::position::{Choice, Outcome, Position, Status, Verb};
use crate::model::typed::{Ending, MOST_PLAYERS, Trigger, Uses, Verdict};

/// Stands for a number of visits that is decided in play.
const ANY_COUNT: i64 = i64::MAX;

#[derive(Default)]
pub(super) struct Repeats {
    /// The numbers of visits above 1 at which some `repeated` starts to hold, in rising order.
    pub(super) counts: Vec<i64>,
    /// Whether a `must leave` asks, so that the legal moves depend on the game so far.
    pub(super) decides_moves: bool,
    /// Whether `History::pretend` with each of the counts shows all that a move can do.
    pub(super) can_be_pretended: bool,
    /// Whether a position is gone for good once a hand has changed.
    pub(super) hands_only_shrink: bool,
    /// The words of a position that some `repeated` leaves aside.
    aside: Vec<usize>,
}

impl Repeats {
    pub(super) fn of(game: &Game) -> Self {
        let (rules, layout) = (&game.rules, &game.layout);
        let Repetition { consequence, counts, asides, limits_moves, hands_only_shrink, .. } =
            Repetition::of(rules, layout);
        if consequence == Consequence::Nothing {
            return Self { can_be_pretended: true, ..Self::default() };
        }
        // A position is new once a player has dropped out, so two questions in one move may get different answers.
        let asks = |ending: &&Ending| ending.terms().any(|term| rules.terms[term].uses.contains(Uses::REPEATED));
        let asking: Vec<_> = rules.endings.iter().filter(asks).collect();
        let asks_once = matches!(asking[..], [only] if only.trigger == Trigger::AfterMove);
        let has_drop_outs = rules.seats > 2 && rules.endings.iter().any(|ending| ending.verdict == Verdict::Lose);
        let vars = asides.iter().flat_map(|aside| aside.iter());
        Self {
            counts: counts.iter().map(|count| count.unwrap_or(ANY_COUNT)).filter(|count| *count > 1).collect(),
            decides_moves: limits_moves,
            can_be_pretended: !limits_moves
                && !counts.contains(&None)
                && asides.len() == 1
                && (asks_once || !has_drop_outs),
            hands_only_shrink,
            aside: vars.flat_map(|var| layout.var_words(*var)).chain(layout.moves_at).collect(),
        }
    }

    /// If not, every position can be taken to stand for the first time.
    pub(super) fn matter(&self) -> bool {
        !self.counts.is_empty()
    }

    /// Leaves what every `repeated` compares. It is asked before the game has a result.
    pub(super) fn strip(&self, position: &mut Position) {
        Status::of(position).with_outcome(Outcome::Draw).store(position);
        self.aside.iter().for_each(|at| position[*at] = 0);
    }
}

/// Whether a player is out in one position and not in the other.
pub(super) fn someone_drops_out(before: &Position, after: &Position) -> bool {
    (0..MOST_PLAYERS).any(|it| Status::of(before).is_out(it) != Status::of(after).is_out(it))
}

/// The choice that goes back the way that this one went.
pub(super) fn reversed(choice: Choice) -> Option<Choice> {
    match choice {
        Choice::Move { from, to } => Some(Choice::Move { from: to, to: from }),
        Choice::Pair { from, to } => Some(Choice::Pair { from: to, to: from }),
        Choice::Sets { verb: Verb::Move { from }, to } => Some(Choice::on(Verb::Move { from: to }, from)),
        Choice::Sets { verb: Verb::Pair { from }, to } => Some(Choice::on(Verb::Pair { from: to }, from)),
        _ => None,
    }
}
