//! Plays seeded random games, for what lies beyond the positions that could be listed.

use foldhash::HashSet;

use super::audit::Audit;
use super::counters::Counters;
use super::replay::Replayer;
use super::{Event, Exploration, hash};
use crate::model::position::{Choice, Fault, Machine, Move, Outcome};
use crate::model::rng::Rng;
use crate::model::typed::{Action, MOST_PLAYERS, Op, Trigger, Verdict};
use crate::search::Meter;
use crate::search::Root;

/// Games are given up after so many moves, and one in sixteen after ten times as many.
pub(in crate::analysis::check) const PATIENCE: usize = 2000;
/// How many other moves a stalling player tries.
const RETRIES: usize = 24;

/// Purely random games seldom fill a large board or come back to a position, so some have a bent.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Random,
    /// A move that ends the game is taken back, if another can be found.
    Stalling,
    /// Now and then everyone moves their last piece back, or passes, for a few turns.
    Shuffling,
}

pub(super) struct Sampler<'a, 'b> {
    root: Root<'a>,
    start: Vec<u64>,
    /// The length of the history at the root.
    history: usize,
    machine: Box<dyn Machine>,
    audit: Audit<'a>,
    counters: &'a Counters,
    replayer: &'b mut Replayer<'a>,
    exploration: &'b mut Exploration,
    rng: Rng,
    /// The moves of the present game, those of the root included.
    line: Vec<Move>,
    /// The hashes of the positions since chance last had a choice.
    seen: HashSet<u64>,
    scratch: Vec<u64>,
}

impl<'a, 'b> Sampler<'a, 'b> {
    /// `machine` stands at the root.
    pub(super) fn new(
        (root, mut machine): (Root<'a>, Box<dyn Machine>),
        counters: &'a Counters,
        replayer: &'b mut Replayer<'a>,
        exploration: &'b mut Exploration,
        seed: u64,
    ) -> Self {
        let (start, history) = (machine.position().to_vec(), machine.history().len());
        let (line, seen, scratch) = Default::default();
        let (audit, rng) = (Audit::new(root.game), Rng::new(seed));
        Self { root, start, history, machine, audit, counters, replayer, exploration, rng, line, seen, scratch }
    }

    pub(super) fn run(mut self, meter: &Meter) {
        let rules = &self.root.game.rules;
        let can_retreat = rules.moves.iter().any(|rule| matches!(rule.action, Action::Move { .. } | Action::Pass));
        let stops_every_cycle = !self.counters.has_accumulators()
            && rules.endings.iter().any(|ending| {
                let is_plain =
                    ending.trigger == Trigger::AfterMove && matches!(rules.terms[ending.condition].op, Op::Repeated(_));
                is_plain && !matches!(ending.verdict, Verdict::Wins(_))
            });
        // Games of one style may be far longer than those of another, so it is the work that is shared.
        let mut shares = vec![(Style::Random, 0), (Style::Stalling, 0), (Style::Random, 0), (Style::Shuffling, 0)];
        shares.truncate(if can_retreat { 4 } else { 3 });
        while let Some((style, spent)) = shares.iter_mut().min_by_key(|(_, spent)| *spent).filter(|_| !meter.is_spent())
        {
            let patience = if self.exploration.games % 16 == 14 { 10 * PATIENCE } else { PATIENCE };
            let seeks_cycle = !stops_every_cycle && self.exploration.game_showing(Event::Endless).is_none();
            self.exploration.games += 1;
            let before = meter.work_spent();
            match self.play_game(*style, patience, seeks_cycle, meter) {
                Ok(()) if *style != Style::Random => {}
                Ok(()) if self.machine.move_count() == 0 => {
                    self.exploration.longest = self.exploration.longest.max(Some(self.line.len()));
                }
                Ok(()) => {
                    self.exploration.unfinished += usize::from(self.line.len() >= self.root.moves.len() + patience)
                }
                Err(fault) => {
                    self.exploration.offer(Event::Fault(fault), &self.line);
                    if Event::Fault(fault).is_limit() {
                        return;
                    }
                }
            }
            *spent += meter.work_spent() - before;
        }
    }

    fn play_game(&mut self, style: Style, patience: usize, seeks_cycle: bool, meter: &Meter) -> Result<(), Fault> {
        self.root.moves.clone_into(&mut self.line);
        self.seen.clear();
        self.machine.history().truncate(self.history);
        meter.run(&mut *self.machine, |machine| machine.load(&self.start))?;
        let (mut latest, mut retreats) = ([None; MOST_PLAYERS], 0);
        // A cycle that turns out to be stopped has cost a whole replay.
        let mut cycles_to_try = if seeks_cycle { 2 } else { 0 };
        while self.machine.move_count() > 0 && self.line.len() < self.root.moves.len() + patience && !meter.is_spent() {
            self.look_for_conflicts(meter);
            if cycles_to_try > 0 && self.has_come_round(meter) {
                cycles_to_try -= 1;
                if let Some(game) = self.replayer.confirm(Event::Endless, &self.line, meter) {
                    self.exploration.offer(Event::Endless, &game);
                    break;
                }
            }
            let player = self.machine.status().to_move();
            if style == Style::Shuffling && retreats == 0 && self.rng.below(16) == 0 {
                retreats = self.rng.below(5 * self.root.game.rules.seats);
            }
            let retreat = (retreats > 0).then(|| self.retreat(latest[player], meter)).flatten();
            retreats = retreats.saturating_sub(1);
            let chosen = retreat.unwrap_or_else(|| self.machine.random_move(&mut self.rng));
            latest[player] = Some(chosen.choice());
            if style == Style::Stalling { self.stall(chosen, meter)? } else { self.play(chosen, meter)? }
        }
        Ok(())
    }

    fn play(&mut self, chosen: Move, meter: &Meter) -> Result<(), Fault> {
        self.line.push(chosen);
        chosen.rule().into_iter().for_each(|rule| self.exploration.usage.moves[rule] = true);
        meter.run(&mut *self.machine, |machine| machine.play(chosen))?;
        self.exploration.usage.note_endings(&*self.machine);
        if let Some(outcome) = self.machine.status().outcome() {
            self.exploration.offer(Event::Ends(outcome), &self.line);
        }
        Ok(())
    }

    fn stall(&mut self, chosen: Move, meter: &Meter) -> Result<(), Fault> {
        self.machine.position().clone_into(&mut self.scratch);
        let (history, retries) = (self.machine.history().len(), RETRIES.min(2 * (self.machine.move_count() - 1)));
        self.play(chosen, meter)?;
        for _ in 0..retries {
            if matches!(self.machine.status().outcome(), None | Some(Outcome::Stuck)) || meter.is_spent() {
                break;
            }
            self.line.pop();
            self.machine.history().truncate(history);
            meter.run(&mut *self.machine, |machine| machine.load(&self.scratch))?;
            let other = self.machine.random_move(&mut self.rng);
            self.play(other, meter)?;
        }
        Ok(())
    }

    /// The move that takes back `latest`, or else a pass.
    fn retreat(&self, latest: Option<Choice>, meter: &Meter) -> Option<Move> {
        let back = latest.and_then(|latest| Some(Choice::Move { from: latest.to()?, to: latest.from()? }));
        let mut legal = Vec::new();
        self.machine.moves(&mut legal);
        meter.add_work(2 * legal.len() as u64);
        let find = |choice: Choice| legal.iter().copied().find(|legal| legal.choice() == choice);
        back.and_then(find).or_else(|| find(Choice::Pass))
    }

    fn look_for_conflicts(&mut self, meter: &Meter) {
        let position = self.machine.position();
        for overlap in self.audit.overlaps(position, self.machine.move_count(), meter) {
            let Some(event) = overlap.hidden.rule().map(Event::Conflict) else { continue };
            let is_news = self.exploration.game_showing(event).is_none_or(|known| known.len() > self.line.len());
            if is_news && !meter.is_spent() && self.audit.is_conflict(position, overlap, meter) {
                self.exploration.offer(event, &self.line);
            }
        }
    }

    fn has_come_round(&mut self, meter: &Meter) -> bool {
        self.machine.position().clone_into(&mut self.scratch);
        self.counters.strip(&mut self.scratch);
        meter.add_work(8 + self.scratch.len() as u64);
        let has_stood = !self.seen.insert(hash(&self.scratch));
        if self.machine.weights().len() > 1 {
            self.seen.clear();
        }
        has_stood
    }
}
