//! Plays a game under the whole rules, `repeated` included, to see what it really shows.

use foldhash::HashSet;

use super::audit::{Audit, Overlap};
use super::counters::Counters;
use super::{Event, deciding_ending};
use crate::analysis::repeats::Repeats;
use crate::engine::game::Game;
use crate::model::position::{Fault, Machine, Move, Status};
use crate::search::Meter;

/// How often a lap is played, at most, to see that no `repeated` stops it.
const MOST_LAPS: i64 = 64;

pub(super) struct Replayer<'a> {
    machine: Box<dyn Machine>,
    audit: Audit<'a>,
    counters: &'a Counters,
    repeats: &'a Repeats,
    /// The moves that the last replay made, and the position before each.
    made: Vec<Move>,
    positions: Vec<u64>,
    /// How many moves had been made after chance last had a choice.
    settled: usize,
}

impl<'a> Replayer<'a> {
    pub(super) fn new(game: &'a Game, counters: &'a Counters, repeats: &'a Repeats) -> Self {
        let (machine, audit) = (game.machine(), Audit::new(game));
        Self { machine, audit, counters, repeats, made: Vec::new(), positions: Vec::new(), settled: 0 }
    }

    /// Makes these choices until one is not legal, or the game is over.
    fn replay(&mut self, game: &[Move], meter: &Meter) -> Result<(), Fault> {
        let (machine, mut legal) = (&mut *self.machine, Vec::new());
        self.settled = 0;
        self.made.clear();
        self.positions.clear();
        machine.history().begin();
        meter.run(machine, |machine| machine.start())?;
        for wanted in game {
            legal.clear();
            machine.moves(&mut legal);
            meter.add_work(legal.len() as u64);
            let Some(&chosen) = legal.iter().find(|legal| legal.choice() == wanted.choice()) else { break };
            self.made.push(chosen);
            self.positions.extend_from_slice(machine.position());
            if machine.weights().len() > 1 {
                self.settled = self.made.len();
            }
            meter.run(machine, |machine| machine.play(chosen))?;
        }
        Ok(())
    }

    /// The positions before each move of a legal game.
    pub(super) fn positions_of(&mut self, game: &[Move], meter: &Meter) -> Vec<Vec<u64>> {
        let _ = self.replay(game, meter);
        self.positions.chunks(self.machine.position().len()).map(<[u64]>::to_vec).collect()
    }

    /// Whether all these moves can be made without ending the game.
    pub(super) fn can_play(&mut self, game: &[Move], meter: &Meter) -> bool {
        self.replay(game, meter).is_ok() && self.made.len() == game.len() && self.machine.move_count() > 0
    }

    /// As much of `game` as can be played, if that shows the event.
    pub(super) fn confirm(&mut self, event: Event, game: &[Move], meter: &Meter) -> Option<Vec<Move>> {
        let is_shown = match (event, self.replay(game, meter)) {
            (_, Err(fault)) => event == Event::Fault(fault),
            (Event::Fault(_), Ok(())) => false,
            (Event::Ends(outcome), Ok(())) => self.machine.status().outcome() == Some(outcome),
            (Event::DecidedBy(ending), Ok(())) => deciding_ending(&*self.machine) == Some(ending),
            (Event::Conflict(rule), Ok(())) => self.conflict(rule, meter).is_some(),
            (Event::Endless, Ok(())) => self.can_go_round_again(meter),
        };
        is_shown.then(|| self.made.clone())
    }

    /// After a replay, a move of this rule that another rule makes differently.
    pub(super) fn conflict(&mut self, rule: usize, meter: &Meter) -> Option<Overlap> {
        let position = self.machine.position();
        let mut legal = Vec::new();
        self.machine.moves(&mut legal);
        let mut overlaps = self.audit.overlaps(position, &legal, meter).into_iter();
        overlaps
            .find(|overlap| overlap.hidden.rule() == Some(rule) && self.audit.is_conflict(position, *overlap, meter))
    }

    /// After a replay, how many moves had been made when the final position last stood.
    pub(super) fn lap_start(&self) -> Option<usize> {
        let stripped = |position: &[u64]| {
            let mut position = position.to_vec();
            self.counters.strip(&mut position);
            position
        };
        let end = stripped(self.machine.position());
        let mut earlier = self.positions.chunks(end.len());
        earlier.rposition(|position| Status::of(position) == Status::of(&end) && stripped(position) == end)
    }

    /// After a replay, whether an accumulator has changed since this many moves had been made.
    pub(super) fn has_drifted_since(&self, start: usize) -> bool {
        let end = self.machine.position();
        self.counters.accumulators_differ(&self.positions[start * end.len()..], end)
    }

    /// Whether the replay ended with a lap that neither chance nor a `repeated` rule can stop.
    fn can_go_round_again(&mut self, meter: &Meter) -> bool {
        let Some(start) = self.lap_start().filter(|start| *start >= self.settled) else { return false };
        let Some(&most_visits) = self.repeats.counts.last() else { return true };
        let end = self.machine.position().to_vec();
        let (mut first, mut last) = (self.positions[start * end.len()..][..end.len()].to_vec(), end.clone());
        self.repeats.strip(&mut first);
        self.repeats.strip(&mut last);
        if self.has_drifted_since(start) && !self.is_lap_apart(start) {
            false
        } else if first != last {
            // With an accumulator that every lap changes, no position ever stands again.
            self.plays_laps(start, 2, meter)
        } else if self.repeats.can_be_pretended {
            let lap: Vec<&[u64]> = self.positions.chunks(end.len()).skip(start).chain([&end[..]]).collect();
            let machine = &mut *self.machine;
            self.repeats.counts.iter().all(|count| {
                machine.history().pretend(*count);
                lap.windows(2).zip(&self.made[start..]).all(|(pair, made)| {
                    meter.run(machine, |it| it.play_from(pair[0], *made)).is_ok() && machine.position() == pair[1]
                })
            })
        } else {
            most_visits <= MOST_LAPS && self.plays_laps(start, most_visits + 1, meter)
        }
    }

    /// Whether each position of the lap, its accumulators aside, is unlike all the others of the game.
    fn is_lap_apart(&self, start: usize) -> bool {
        let mut seen = HashSet::default();
        self.positions.chunks(self.machine.position().len()).enumerate().all(|(made, position)| {
            let mut position = position.to_vec();
            self.counters.strip(&mut position);
            self.repeats.strip(&mut position);
            seen.insert(position) || made < start
        })
    }

    /// Goes on with the last lap so many times, and says whether it always came back to where it began.
    fn plays_laps(&mut self, start: usize, laps: i64, meter: &Meter) -> bool {
        let (machine, mut legal) = (&mut *self.machine, Vec::new());
        let status = machine.status();
        (0..laps).flat_map(|_| &self.made[start..]).all(|made| {
            legal.clear();
            machine.moves(&mut legal);
            legal.contains(made) && meter.run(machine, |machine| machine.play(*made)).is_ok()
        }) && machine.status() == status
    }

    /// Leaves out runs of moves, after the first `fixed`, for as long as the game still shows the event.
    pub(super) fn shorten(&mut self, event: Event, mut game: Vec<Move>, fixed: usize, meter: &Meter) -> Vec<Move> {
        let mut run = (game.len() - fixed).next_power_of_two();
        while run > 0 {
            let (mut at, before) = (fixed, game.len());
            while at + run <= game.len() && !meter.is_spent() {
                match self.confirm(event, &[&game[..at], &game[at + run..]].concat(), meter) {
                    Some(shorter) => game = shorter,
                    None => at += run.div_ceil(4),
                }
            }
            if game.len() == before {
                // Short runs are tried at every length, as a round of turns may have any.
                run = if run > 8 { run / 2 } else { run - 1 };
            }
        }
        game
    }
}
