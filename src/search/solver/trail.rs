//! A game so far, as `repeated` sees it.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::Value;
use super::any_game::plain_bounds;
use super::by_position::Solved;
use super::table::{Bounds, Key, NEVER};
use crate::engine::game::Game;
use crate::model::facts::repetition::{Consequence, Leeway, Repetition};
use crate::model::position::{Machine, Move, Position, Status};
use crate::model::typed::PlayerId;
use crate::search::Faulted;

/// Names a set of positions that play never comes back to once it has left. What stood in an earlier
/// region can be forgotten, so that more games count as one.
pub(super) type Region = u64;

/// One position of the game.
#[derive(Clone, Copy)]
struct Visit {
    /// The position without `moves`.
    identity: Key,
    region: Region,
    /// The sum of the identities since the game entered this region, each as often as can matter.
    past: Key,
    /// A quickest win of the first-visit game holds if it takes at most so many moves: from this
    /// position, and from those after it.
    sure_here: u32,
    sure_later: u32,
}

/// It keeps the history of a machine in step with itself, and so must always be given the same one.
pub(super) struct Trail {
    game: Game,
    repetition: Arc<Repetition>,
    /// The first-visit game, if that is solved and a repetition can only draw.
    guide: Option<Arc<Solved>>,
    /// If given, each arrangement of pieces and vars is a region, except those that this merges.
    /// Nothing but a search of every game shows that play never comes back to these.
    pub(super) guessed_regions: Option<HashMap<Region, Region>>,
    pub(super) moves: Vec<Move>,
    positions: Vec<u64>,
    visits: Vec<Visit>,
    counts: HashMap<Key, i64>,
    scratch: Vec<u64>,
    /// Whether any game has come back to a position.
    pub(super) has_repeated: bool,
}

impl Trail {
    pub(super) fn new(game: &Game, repetition: &Arc<Repetition>, guide: Option<Arc<Solved>>) -> Self {
        let (guessed_regions, moves, positions, visits, counts, scratch, has_repeated) = Default::default();
        let (game, repetition) = (game.clone(), Arc::clone(repetition));
        Self { game, repetition, guide, guessed_regions, moves, positions, visits, counts, scratch, has_repeated }
    }

    /// How many positions it has, the first included.
    pub(super) fn len(&self) -> usize {
        self.visits.len()
    }

    /// With the copy in the machine's history.
    pub(super) fn bytes(&self) -> usize {
        self.len() * (16 * self.game.layout.len + 4 * size_of::<Visit>())
    }

    pub(super) fn position(&self) -> &Position {
        &self.positions[self.positions.len() - self.game.layout.len..]
    }

    pub(super) fn region(&self) -> Region {
        self.visits[self.len() - 1].region
    }

    pub(super) fn regions(&self) -> impl Iterator<Item = Region> {
        self.visits.iter().map(|visit| visit.region)
    }

    /// Goes to the position after these moves from the start, making only those that it does not have yet.
    pub(super) fn follow(&mut self, machine: &mut dyn Machine, moves: &[Move]) -> Result<(), Faulted> {
        if self.visits.is_empty() {
            machine.history().begin();
            machine.start().map_err(|fault| Faulted { fault, moves: Vec::new() })?;
            self.push(machine.position());
        }
        let shared = self.moves.iter().zip(moves).take_while(|(a, b)| a == b).count();
        self.truncate(1 + shared);
        moves[shared..].iter().try_for_each(|chosen| self.play(machine, *chosen))
    }

    /// Has the machine hold the last position, with its legal moves.
    pub(super) fn load(&self, machine: &mut dyn Machine) -> Result<(), Faulted> {
        machine.history().truncate(self.len());
        machine.load(self.position()).map_err(|fault| Faulted { fault, moves: self.moves.clone() })
    }

    pub(super) fn play(&mut self, machine: &mut dyn Machine, chosen: Move) -> Result<(), Faulted> {
        machine.history().truncate(self.len());
        let played = machine.play_from(self.position(), chosen);
        played.map_err(|fault| Faulted { fault, moves: [&self.moves[..], &[chosen]].concat() })?;
        self.moves.push(chosen);
        self.push(machine.position());
        Ok(())
    }

    /// Takes back all but the first `len` positions.
    pub(super) fn truncate(&mut self, len: usize) {
        for visit in self.visits.drain(len..) {
            match self.counts.get_mut(&visit.identity) {
                Some(count @ 2..) => *count -= 1,
                _ => drop(self.counts.remove(&visit.identity)),
            }
        }
        self.moves.truncate(len.saturating_sub(1));
        self.positions.truncate(len * self.game.layout.len);
    }

    fn push(&mut self, position: &Position) {
        position.clone_into(&mut self.scratch);
        self.game.layout.moves_at.into_iter().for_each(|at| self.scratch[at] = 0);
        let identity = Key::of(0, &self.scratch);
        let count = *self.counts.entry(identity).and_modify(|count| *count += 1).or_insert(1);
        self.has_repeated |= count > 1;
        let (region, before) = (self.region_of_scratch(), self.visits.last());
        let past = before.filter(|before| before.region == region).map_or(Key::default(), |before| before.past);
        let past = if count <= self.repetition.largest_count { past.plus(identity) } else { past };
        let sure = before.map_or(NEVER, |before| before.sure_later);
        let (sure_here, sure_later) = match self.repetition.leeway {
            _ if self.repetition.consequence == Consequence::Nothing => (NEVER, NEVER),
            None => (0, 0),
            Some(Leeway { draws_at, last_move_counts: true }) => {
                (if count + 1 < draws_at { sure } else { 0 }, if count + 2 < draws_at { sure } else { 0 })
            }
            Some(Leeway { draws_at, .. }) if count + 1 < draws_at => (sure, sure),
            Some(Leeway { draws_at, .. }) => (if draws_at > 1 { sure } else { 0 }, sure.min(self.distance(position))),
        };
        self.visits.push(Visit { identity, region, past, sure_here, sure_later });
        self.positions.extend_from_slice(position);
    }

    /// A quickest win that takes no more moves than this does not come to the position.
    fn distance(&self, position: &Position) -> u32 {
        match self.guide.as_ref().map(|guide| guide.value(position)) {
            Some(Some(value)) => value.moves_to_end().unwrap_or(NEVER),
            // The guide lacks what cannot be reached, unless it has it with another count of moves.
            Some(None) if self.game.layout.moves_at.is_none() => NEVER,
            _ => 0,
        }
    }

    fn region_of_scratch(&mut self) -> Region {
        let (rules, layout, words) = (&self.game.rules, &self.game.layout, &mut self.scratch);
        let Some(merged) = &self.guessed_regions else {
            let hands =
                (0..rules.seats).flat_map(|me| (0..rules.kinds.len()).filter_map(move |it| layout.hand_at(me, it)));
            let in_hand = hands.filter(|_| self.repetition.hands_only_shrink).map(|at| words[at]);
            let left = Status::of(words).players_after(0, rules.seats).count();
            // Both can only fall, so their sum changes whenever one does.
            return in_hand.fold(left as u64, u64::wrapping_add);
        };
        // An ending may see another `last` and status than those in which the move then leaves the game.
        let last: Range<usize> = layout.last_at.map_or(0..0, |at| at..at + layout.width);
        let aside = self.repetition.asides.iter().flat_map(|vars| vars.iter()).map(|var| layout.var_words(*var));
        aside.chain([last, layout.len - 1..layout.len]).for_each(|part| words[part].fill(0));
        let arrangement = Key::of(0, words).check;
        merged.get(&arrangement).copied().unwrap_or(arrangement)
    }

    /// Equal for two games only if all that can follow is the same.
    pub(super) fn key(&self, salt: u64) -> Key {
        Key::of(salt, self.position()).with(self.visits[self.len() - 1].past)
    }

    /// What holds here of bounds that were proved for the first-visit game.
    pub(super) fn trusted(&self, bounds: Bounds) -> Bounds {
        let is_sure = bounds.most <= self.visits[self.len() - 1].sure_here;
        if is_sure { bounds } else { Bounds::at_least(bounds.least) }
    }

    /// What is known of the attacker's win with no search.
    pub(super) fn bounds(&self, attacker: PlayerId) -> Bounds {
        let plain = plain_bounds(self.position(), attacker);
        match self.guide.as_ref().filter(|_| plain.least < plain.most).and_then(|guide| guide.value(self.position())) {
            Some(Value::Win { player, moves: Some(moves) }) if player == attacker => {
                self.trusted(Bounds::exactly(moves))
            }
            Some(_) => Bounds::NO_WIN,
            None => plain,
        }
    }
}
