//! What an analysis of positions has to allow for because of `repeated`.

use crate::engine::game::Game;
use crate::model::facts::ranges::Supply;
use crate::model::position::{Choice, Outcome, Position, Status, Verb};
use crate::model::typed::{MOST_PLAYERS, Op, Trigger, Uses, Value, Verdict};

/// Stands for a number of visits that is decided in play.
pub(super) const ANY_COUNT: i64 = i64::MAX;

#[derive(Default)]
pub(super) struct Repeats {
    /// The numbers of visits above 1 at which some `repeated` starts to hold, in rising order.
    pub(super) counts: Vec<i64>,
    /// Whether a `must leave` asks, so that the legal moves depend on the game so far.
    pub(super) decides_moves: bool,
    /// Whether `History::pretend` with each of the counts shows all that a move can do.
    pub(super) can_be_pretended: bool,
    /// The words of a position that some `repeated` leaves aside.
    aside: Vec<usize>,
}

impl Repeats {
    pub(super) fn of(game: &Game) -> Self {
        let (rules, terms) = (&*game.rules, &game.rules.terms);
        let mut repeats = Self { can_be_pretended: true, ..Self::default() };
        if !rules.uses.contains(Uses::REPEATED) || Supply::of(rules, &game.layout).is_some_and(|it| !it.may_go_round) {
            return repeats;
        }
        let mut lists = Vec::new();
        for term in terms.iter() {
            let Op::Repeated(aside) = &term.op else { continue };
            let count = |me| terms.value_for(term.args[0], me).and_then(Value::as_number).unwrap_or(ANY_COUNT);
            repeats.counts.extend((0..rules.seats).map(count).filter(|count| *count > 1));
            repeats.aside.extend(aside.iter().flat_map(|var| game.layout.var_words(*var)));
            lists.push(aside);
        }
        repeats.aside.extend(game.layout.moves_at);
        repeats.counts.sort_unstable();
        repeats.counts.dedup();
        let asks = |term| terms[term].uses.contains(Uses::REPEATED);
        repeats.decides_moves = repeats.matter() && rules.leaves.iter().any(|leave| asks(leave.demand.term()));
        // A position is new once a player has dropped out, so two questions in one move may get different answers.
        let asking: Vec<_> = rules.endings.iter().filter(|ending| ending.terms().any(asks)).collect();
        let asks_once = matches!(asking[..], [only] if only.trigger == Trigger::AfterMove);
        let has_drop_outs = rules.seats > 2 && rules.endings.iter().any(|ending| ending.verdict == Verdict::Lose);
        repeats.can_be_pretended = !repeats.matter()
            || !repeats.decides_moves
                && !repeats.counts.contains(&ANY_COUNT)
                && lists.windows(2).all(|pair| pair[0] == pair[1])
                && (asks_once || !has_drop_outs);
        repeats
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
