//! Finds out what can happen in a game: by visiting every position, or else by sampling.

mod audit;
mod counters;
mod cycles;
mod listing;
mod replay;
mod sampling;

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(super) use audit::Overlap;
pub(super) use sampling::PATIENCE;

use crate::engine::game::Game;
use crate::model::position::{Cause, Fault, Machine, Move, Outcome};
use crate::model::typed::Uses;
use crate::search::Meter;
use crate::search::Root;
use counters::Counters;
use listing::Listing;
use replay::Replayer;
use sampling::Sampler;

fn hash(position: &[u64]) -> u64 {
    foldhash::quality::FixedState::default().hash_one(position)
}

/// Something that a game can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Event {
    Ends(Outcome),
    Fault(Fault),
    /// This rule offers a move that an earlier one makes differently.
    Conflict(usize),
    Endless,
}

impl Event {
    /// Whether a rule passes a limit, which is too dear to do again and again.
    fn is_limit(self) -> bool {
        matches!(self, Self::Fault(fault) if !matches!(fault.cause, Cause::Divisor | Cause::Overflow))
    }
}

/// How much may be spent on one exploration.
#[derive(Clone)]
pub(super) struct Allowance {
    pub(super) positions: usize,
    pub(super) bytes: usize,
    pub(super) listing_work: u64,
    pub(super) sampling_work: u64,
    pub(super) seed: u64,
    pub(super) stop: Arc<AtomicBool>,
}

impl Allowance {
    pub(super) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// This allowance, shared among so many explorations.
    pub(super) fn divided(&self, parts: usize) -> Self {
        let (listing_work, sampling_work) = (self.listing_work / parts as u64, self.sampling_work / parts as u64);
        Self { positions: self.positions / parts, listing_work, sampling_work, ..self.clone() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Coverage {
    #[default]
    Part,
    /// `moves` grows without bound, but every position was visited with each count that the rules tell apart.
    AllButCounts,
    All,
}

/// Which rules were seen at work, by their indexes.
#[derive(Clone, Debug, Default)]
pub(super) struct Usage {
    pub(super) moves: Vec<bool>,
    pub(super) endings: Vec<bool>,
    /// Whether a position may stand twice.
    pub(super) goes_round: bool,
}

impl Usage {
    #[inline]
    fn note_endings(&mut self, machine: &dyn Machine) {
        machine.endings_applied().iter().for_each(|ending| self.endings[*ending] = true);
    }
}

#[derive(Default)]
pub(super) struct Exploration {
    pub(super) coverage: Coverage,
    /// How many different positions were listed.
    pub(super) positions: usize,
    /// How many random games were played, and how many of them were given up.
    pub(super) games: usize,
    pub(super) unfinished: usize,
    /// The most moves in a game that ends: of all games if every position was listed, else of the random ones.
    pub(super) longest: Option<usize>,
    pub(super) usage: Usage,
    /// Each event with the shortest game found, from the very start, that is known to show it.
    pub(super) events: Vec<(Event, Vec<Move>)>,
    /// Events that the listing came upon, whether or not a game bears them out.
    suspected: Vec<Event>,
    /// The work that the listing took.
    pub(super) work: u64,
}

impl Exploration {
    pub(super) fn of(root: Root, allowance: &Allowance) -> Self {
        let rules = &root.game.rules;
        let (moves, endings) = (vec![false; rules.moves.len()], vec![false; rules.endings.len()]);
        let mut exploration = Self { usage: Usage { moves, endings, goes_round: false }, ..Self::default() };
        let machine = match root.machine() {
            Ok(machine) => machine,
            Err(faulted) => {
                exploration.offer(Event::Fault(faulted.fault), &faulted.moves);
                return exploration;
            }
        };
        exploration.usage.note_endings(&*machine);
        let (counters, counts) = (Counters::of(root.game), counters::repetition_counts(rules));
        let mut replayer = Replayer::new(root.game, &counters, &counts);
        let Some(mut listing) = Listing::new(root.game, &counters, machine.position(), exploration.usage.clone())
        else {
            return exploration;
        };
        let meter = Meter::of_work(allowance.listing_work / 4, &allowance.stop);
        let earlier = if root.moves.is_empty() { Vec::new() } else { replayer.positions_of(root.moves, &meter) };
        exploration.list(&mut listing, &counts, &earlier, allowance);
        exploration.confirm_leads(root, &mut listing, &mut replayer, &meter);
        let is_settled = exploration.coverage != Coverage::Part && !exploration.is_in_doubt();
        if is_settled || listing.hit_limit {
            return exploration;
        }
        drop(listing);

        let listed = exploration.events.clone();
        let sampler = Sampler::new((root, machine), &counters, &mut replayer, &mut exploration, allowance.seed);
        sampler.run(&Meter::of_work(allowance.sampling_work, &allowance.stop));
        let mut sampled: Vec<_> = exploration.events.iter_mut().filter(|found| !listed.contains(found)).collect();
        // Shortening is dear, so it is kept for the games that are sure to be shown.
        sampled
            .retain(|(event, _)| !matches!(event, Event::Ends(Outcome::Win(_) | Outcome::Draw)) && !event.is_limit());
        let share = allowance.sampling_work / 2 / sampled.len().max(1) as u64;
        for (event, game) in sampled {
            let meter = &Meter::of_work(share, &allowance.stop);
            *game = replayer.shorten(*event, std::mem::take(game), root.moves.len(), meter);
        }
        exploration
    }

    fn list(&mut self, listing: &mut Listing, counts: &[i64], earlier: &[Vec<u64>], allowance: &Allowance) {
        let most = allowance.positions.min(allowance.bytes / listing.bytes_per_node());
        let meter = Meter::of_work(allowance.listing_work, &allowance.stop);
        let mut is_whole = listing.expand(most, &meter);
        self.positions = listing.len();
        // Any game whose positions fit the budget may have its moves tried once more.
        let again = Meter::of_work(allowance.listing_work / if is_whole { 1 } else { 8 }, &allowance.stop);
        let unlimited = Meter::of_work(u64::MAX, &allowance.stop);
        let Ok(mut components) = listing.graph.components(&unlimited) else { return };
        listing.try_repetitions(&components, counts, earlier, &again);
        // A repetition that puts a player out leads to new positions.
        while is_whole && !listing.is_finished() && !again.is_spent() && !listing.hit_limit {
            is_whole = listing.expand(most, &meter);
            let Ok(found) = listing.graph.components(&unlimited) else { return };
            components = found;
            listing.try_repetitions(&components, counts, earlier, &again);
        }
        self.usage = listing.usage.clone();
        self.work = meter.work_spent().min(allowance.listing_work);
        let is_inexact = listing.is_inexact || self.usage.goes_round && counts.contains(&i64::MAX);
        if is_inexact || !is_whole || !listing.is_finished() {
            return;
        }
        let has_cycle = listing.has_cycle(&components);
        let count = match listing.folded {
            true if has_cycle => None,
            true => cycles::count_by_length(&listing.graph, &again),
            false => Some(self.positions),
        };
        self.coverage = if count.is_some() { Coverage::All } else { Coverage::AllButCounts };
        self.positions = count.unwrap_or(self.positions);
        self.longest =
            (!self.usage.goes_round).then(|| earlier.len() + cycles::longest_path(&listing.graph, &components));
    }

    fn confirm_leads(&mut self, root: Root, listing: &mut Listing, replayer: &mut Replayer, meter: &Meter) {
        for (event, games) in listing.games(meter) {
            self.suspected.push(event);
            for game in games.iter().map(|game| [root.moves, game].concat()) {
                // Only `repeated` can cut a listed game short, and a rule that passes a limit is dear to run again.
                if listing.hit_limit && !root.game.rules.uses.contains(Uses::REPEATED) {
                    self.offer(event, &game);
                }
                let is_news =
                    self.game_showing(event).is_none_or(|known| known.len() > game.len() && !meter.is_spent());
                if let Some(shown) = is_news.then(|| replayer.confirm(event, &game, meter)).flatten() {
                    self.offer(event, &shown);
                }
            }
        }
        if let Some(game) = listing.endless_game(meter).map(|game| [root.moves, &game].concat()) {
            self.suspected.push(Event::Endless);
            if replayer.can_play(&game, meter) {
                self.offer(Event::Endless, &game);
            }
        }
    }

    /// Keeps a game that shows an event, if it is the shortest so far.
    fn offer(&mut self, event: Event, game: &[Move]) {
        match self.events.iter_mut().find(|(known, _)| *known == event) {
            Some((_, known)) if game.len() < known.len() => game.clone_into(known),
            Some(_) => {}
            None => self.events.push((event, game.to_vec())),
        }
    }

    pub(super) fn game_showing(&self, event: Event) -> Option<&[Move]> {
        self.events.iter().find(|(known, _)| *known == event).map(|(_, game)| &game[..])
    }

    /// Whether it is proved that this cannot happen.
    pub(super) fn rules_out(&self, event: Event) -> bool {
        self.coverage != Coverage::Part && !self.suspected.contains(&event)
    }

    fn is_in_doubt(&self) -> bool {
        self.suspected.iter().any(|event| self.game_showing(*event).is_none())
    }

    pub(super) fn has_fault(&self) -> bool {
        self.events.iter().any(|(event, _)| matches!(event, Event::Fault(_)))
    }
}

/// The moves with which a game comes back to a position.
pub(super) struct Lap<'a> {
    pub(super) moves: &'a [Move],
    /// Whether a var changes on the way round.
    pub(super) drifts: bool,
}

pub(super) fn last_lap<'a>(game: &Game, moves: &'a [Move]) -> Option<Lap<'a>> {
    after_replaying(game, moves, |replayer, _| {
        replayer.lap_start().map(|start| Lap { moves: &moves[start..], drifts: replayer.has_drifted_since(start) })
    })
}

/// The conflict of this rule that a game leads up to.
pub(super) fn overlap_after(game: &Game, moves: &[Move], rule: usize) -> Option<Overlap> {
    after_replaying(game, moves, |replayer, meter| replayer.conflict(rule, meter))
}

fn after_replaying<T>(game: &Game, moves: &[Move], ask: impl FnOnce(&mut Replayer, &Meter) -> T) -> T {
    let (counters, meter) = (Counters::of(game), Meter::of_work(u64::MAX, &Arc::default()));
    let mut replayer = Replayer::new(game, &counters, &[]);
    replayer.can_play(moves, &meter);
    ask(&mut replayer, &meter)
}
