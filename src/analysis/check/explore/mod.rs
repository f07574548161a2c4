//! Finds out what can happen in a game: by visiting every position, by playing every game where `repeated`
//! has a say, or else by sampling.

mod audit;
mod counters;
mod cycles;
mod every_game;
mod listing;
mod monitor;
mod playthrough;
mod replay;
mod sampling;

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(super) use audit::Overlap;
pub(super) use monitor::Usage;
pub(super) use sampling::PATIENCE;

use crate::analysis::repeats::Repeats;
use crate::engine::game::Game;
use crate::model::position::{Cause, Fault, Machine, Move, Outcome};
use crate::model::rng::Rng;
use crate::search::{Meter, Root};
use counters::Counters;
use every_game::Reach;
use listing::Listing;
use monitor::Monitor;
use playthrough::Playthrough;
use replay::Replayer;
use sampling::Sampler;

fn hash(position: &[u64]) -> u64 {
    foldhash::quality::FixedState::default().hash_one(position)
}

/// Something that a game can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Event {
    Ends(Outcome),
    /// This ending gives the game its result.
    DecidedBy(usize),
    Fault(Fault),
    /// This rule offers a move that an earlier one makes differently.
    Conflict(usize),
    Endless,
}

impl Event {
    /// Whether a rule passes a limit that is too dear to reach again and again.
    fn is_dear(self) -> bool {
        let is_cheap =
            |cause| matches!(cause, Cause::Divisor | Cause::Overflow | Cause::NegativeHand | Cause::PileTooHigh);
        matches!(self, Self::Fault(fault) if !is_cheap(fault.cause))
    }

    /// Whether it is a way for a sound game to end.
    pub(super) fn is_result(self) -> bool {
        matches!(self, Self::Ends(Outcome::Win(_) | Outcome::Draw) | Self::DecidedBy(_))
    }
}

/// The ending that has just given the game its result.
#[inline]
fn deciding_ending(machine: &dyn Machine) -> Option<usize> {
    machine.status().outcome().filter(|outcome| *outcome != Outcome::Stuck)?;
    machine.endings_applied().last().copied()
}

/// How much may be spent on one exploration.
#[derive(Clone)]
pub(super) struct Allowance {
    pub(super) positions: usize,
    pub(super) bytes: usize,
    pub(super) listing_work: u64,
    pub(super) sampling_work: u64,
    /// Whether to find out which `must leave` rules ever apply, which takes games of their own.
    pub(super) watches_leaves: bool,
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

#[derive(Default)]
pub(super) struct Exploration {
    pub(super) coverage: Coverage,
    /// How many different positions were listed.
    pub(super) positions: usize,
    /// How many random games were played, and how many of them were given up.
    pub(super) games: usize,
    pub(super) unfinished: usize,
    /// The most moves in any game with a result, if that is proved, and in those that were played.
    pub(super) longest: Option<usize>,
    pub(super) longest_seen: Option<usize>,
    /// Whatever can happen within so many moves has been seen.
    pub(super) known_moves: usize,
    /// It may have rules that only apply where `repeated` never lets play come.
    pub(super) usage: Usage,
    /// The same, if every position was listed, but before any game was played with its history.
    pub(super) usage_in_positions: Option<Usage>,
    /// Whether some moves lead round in a circle, and whether it is open that a position stands twice.
    pub(super) has_cycle: bool,
    pub(super) may_repeat: bool,
    /// Each event with the shortest game found, from the very start, that is known to show it.
    pub(super) events: Vec<(Event, Vec<Move>)>,
    /// Events that the listing came upon, whether or not a game bears them out.
    suspected: Vec<Event>,
    /// The work that the listing took.
    pub(super) work: u64,
}

impl Exploration {
    pub(super) fn of(root: Root, allowance: &Allowance) -> Self {
        let mut found = Self::default();
        match root.machine() {
            Ok(mut machine) => {
                let meter = Meter::of_work(allowance.listing_work / 4, &allowance.stop);
                let watches_leaves = allowance.watches_leaves && root.moves.is_empty();
                let mut monitor = Monitor::new(root.game, &mut *machine, watches_leaves, &meter);
                found.offer_end(&*machine, root.moves);
                found.explore(root, machine, &mut monitor, allowance, &meter);
                found.usage = monitor.usage;
            }
            Err(faulted) => found.offer(Event::Fault(faulted.fault), &faulted.moves),
        }
        found
    }

    /// `machine` stands at the root. `meter` is for replaying.
    fn explore<'a>(
        &mut self,
        root: Root<'a>,
        machine: Box<dyn Machine>,
        monitor: &mut Monitor<'a>,
        allowance: &Allowance,
        meter: &Meter,
    ) {
        let (counters, repeats, usage_at_root) =
            (Counters::of(root.game), Repeats::of(root.game), monitor.usage.clone());
        let mut replayer = Replayer::new(root.game, &counters, &repeats);
        let earlier = if root.moves.is_empty() { Vec::new() } else { replayer.positions_of(root.moves, meter) };
        let Some(mut listing) = Listing::new(root.game, machine.position(), (&counters, &repeats), monitor) else {
            return;
        };
        listing.run(&earlier, allowance, self);
        self.confirm_leads(root, &mut listing, (&mut replayer, &repeats), meter);
        if listing.hit_limit || self.known_moves == usize::MAX && self.doubts().next().is_none() {
            return;
        }
        drop(listing);

        let mut game =
            Playthrough { machine, line: root.moves.to_vec(), monitor, exploration: self, before: Vec::new() };
        if repeats.matter() {
            let (start, listed) = (game.bookmark(), std::mem::replace(&mut game.monitor.usage, usage_at_root));
            match every_game::play(&mut game, &Meter::of_work(allowance.listing_work / 16, &allowance.stop)) {
                Reach::All { positions } => return self.settle(positions),
                Reach::Moves(moves) => game.exploration.known_moves = game.exploration.known_moves.max(moves),
            }
            game.monitor.usage.add(&listed);
            let is_settled = game.exploration.coverage != Coverage::Part && game.exploration.doubts().next().is_none();
            if is_settled || game.go_back(&start, meter).is_err() {
                return;
            }
        }
        let known = game.exploration.events.clone();
        let (rules, rng) = (&root.game.rules, Rng::new(allowance.seed));
        let sampler = Sampler { rules, game, counters: &counters, replayer: &mut replayer, rng };
        sampler.run(&Meter::of_work(allowance.sampling_work, &allowance.stop));
        // Shortening is dear, so it is kept for the games that are sure to be shown.
        let mut sampled: Vec<_> = self.events.iter_mut().filter(|found| !known.contains(found)).collect();
        sampled.retain(|(event, _)| !event.is_result() && !event.is_dear());
        let share = allowance.sampling_work / 2 / sampled.len().max(1) as u64;
        for (event, game) in sampled {
            let meter = &Meter::of_work(share, &allowance.stop);
            *game = replayer.shorten(*event, std::mem::take(game), root.moves.len(), meter);
        }
    }

    /// Once every game has been played, what was not seen cannot happen.
    fn settle(&mut self, positions: usize) {
        if std::mem::replace(&mut self.coverage, Coverage::All) != Coverage::All {
            self.positions = positions;
        }
        (self.longest, self.known_moves) = (self.longest_seen, usize::MAX);
        self.suspected.clear();
    }

    fn confirm_leads(
        &mut self,
        root: Root,
        listing: &mut Listing,
        (replayer, repeats): (&mut Replayer, &Repeats),
        meter: &Meter,
    ) {
        for (event, games) in listing.games(meter) {
            self.suspected.push(event);
            for game in games.iter().map(|game| [root.moves, game].concat()) {
                // Only `repeated` can cut a listed game short.
                if !repeats.matter() {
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
            let is_true = match repeats.can_be_pretended {
                true => replayer.can_play(&game, meter),
                false => replayer.confirm(Event::Endless, &game, meter).is_some_and(|shown| shown == game),
            };
            if is_true {
                self.offer(Event::Endless, &game);
            }
        }
    }

    /// Notes how a game has ended, if it has.
    fn offer_end(&mut self, machine: &dyn Machine, game: &[Move]) {
        let ends = machine.status().outcome().map(Event::Ends);
        ends.into_iter()
            .chain(deciding_ending(machine).map(Event::DecidedBy))
            .for_each(|event| self.offer(event, game));
    }

    /// Keeps a game that shows an event, if it is the shortest so far.
    fn offer(&mut self, event: Event, game: &[Move]) {
        if event.is_result() {
            self.longest_seen = self.longest_seen.max(Some(game.len()));
        }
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
        self.coverage != Coverage::Part && !self.suspected.contains(&event) && self.game_showing(event).is_none()
    }

    /// What the listing came upon, but no game was found to show.
    pub(super) fn doubts(&self) -> impl Iterator<Item = Event> {
        self.suspected.iter().copied().filter(|event| self.game_showing(*event).is_none())
    }

    /// Whether the moves of all the games together named more sets than can be told apart. No one game need do so.
    pub(super) fn ran_out_of_targets(&self) -> bool {
        self.events
            .iter()
            .any(|(event, _)| matches!(event, Event::Fault(fault) if fault.cause == Cause::TooManyTargets))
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
    let repeats = Repeats::default();
    let mut replayer = Replayer::new(game, &counters, &repeats);
    replayer.can_play(moves, &meter);
    ask(&mut replayer, &meter)
}
