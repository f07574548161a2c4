//! Plays seeded random games, for what lies beyond the positions that could be listed.

use foldhash::HashSet;

use super::counters::Counters;
use super::playthrough::{Bookmark, Playthrough};
use super::replay::Replayer;
use super::{Event, hash};
use crate::analysis::repeats::reversed;
use crate::model::position::{Choice, Fault, Move, Outcome};
use crate::model::rng::Rng;
use crate::model::typed::{Action, MOST_PLAYERS, Op, Rules, Trigger, Verdict};
use crate::search::Meter;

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

pub(super) struct Sampler<'a, 'b, 'c> {
    pub(super) rules: &'b Rules,
    pub(super) game: Playthrough<'a, 'b>,
    pub(super) counters: &'b Counters,
    pub(super) replayer: &'b mut Replayer<'c>,
    pub(super) rng: Rng,
}

impl Sampler<'_, '_, '_> {
    /// Each game starts where the playthrough stands now.
    pub(super) fn run(mut self, meter: &Meter) {
        let (rules, root, made) = (self.rules, self.game.bookmark(), self.game.line.len());
        let can_retreat = rules.moves.iter().any(|rule| {
            matches!(
                rule.action,
                Action::Move { .. } | Action::MoveSet { .. } | Action::ChoosePair { .. } | Action::Pass
            )
        });
        let stops_every_cycle = !self.counters.has_accumulators()
            && rules.endings.iter().any(|ending| {
                let is_plain = matches!(rules.terms[ending.condition].op, Op::Repeated(_));
                is_plain && ending.trigger == Trigger::AfterMove && !matches!(ending.verdict, Verdict::Wins(_))
            });
        // Games of one style may be far longer than those of another, so it is the work that is shared.
        let mut shares = vec![(Style::Random, 0), (Style::Stalling, 0), (Style::Random, 0), (Style::Shuffling, 0)];
        shares.truncate(if can_retreat { 4 } else { 3 });
        while let Some((style, spent)) = shares.iter_mut().min_by_key(|(_, spent)| *spent).filter(|_| !meter.is_spent())
        {
            let exploration = &mut *self.game.exploration;
            let most_moves = made + if exploration.games % 16 == 14 { 10 * PATIENCE } else { PATIENCE };
            let seeks_cycle = !stops_every_cycle && exploration.game_showing(Event::Endless).is_none();
            exploration.games += 1;
            let before = meter.work_spent();
            if self.play_game(&root, *style, most_moves, seeks_cycle, meter).is_err_and(|it| Event::Fault(it).is_dear())
            {
                return;
            }
            let was_given_up = self.game.line.len() == most_moves && self.game.machine.move_count() > 0;
            self.game.exploration.unfinished += usize::from(*style == Style::Random && was_given_up);
            *spent += meter.work_spent() - before;
        }
    }

    fn play_game(
        &mut self,
        root: &Bookmark,
        style: Style,
        most_moves: usize,
        seeks_cycle: bool,
        meter: &Meter,
    ) -> Result<(), Fault> {
        self.game.go_back(root, meter)?;
        let (mut latest, mut retreats, mut seen) = ([None; MOST_PLAYERS], 0, HashSet::default());
        // A cycle that turns out to be stopped has cost a whole replay.
        let mut cycles_to_try = if seeks_cycle { 2 } else { 0 };
        while self.game.machine.move_count() > 0 && self.game.line.len() < most_moves && !meter.is_spent() {
            self.game.look(meter);
            if cycles_to_try > 0 && self.has_come_round(&mut seen, meter) {
                cycles_to_try -= 1;
                if let Some(moves) = self.replayer.confirm(Event::Endless, &self.game.line, meter) {
                    self.game.exploration.offer(Event::Endless, &moves);
                    break;
                }
            }
            let player = self.game.machine.status().to_move();
            if style == Style::Shuffling && retreats == 0 && self.rng.below(16) == 0 {
                retreats = self.rng.below(5 * self.rules.seats);
            }
            let retreat = (retreats > 0).then(|| self.retreat(latest[player], meter)).flatten();
            retreats = retreats.saturating_sub(1);
            let chosen = retreat.unwrap_or_else(|| self.game.machine.random_move(&mut self.rng));
            latest[player] = Some(chosen.choice());
            if style == Style::Stalling { self.stall(chosen, meter)? } else { self.game.play(chosen, meter)? }
        }
        Ok(())
    }

    fn stall(&mut self, chosen: Move, meter: &Meter) -> Result<(), Fault> {
        let (here, retries) = (self.game.bookmark(), RETRIES.min(2 * (self.game.machine.move_count() - 1)));
        self.game.play(chosen, meter)?;
        for _ in 0..retries {
            if matches!(self.game.machine.status().outcome(), None | Some(Outcome::Stuck)) || meter.is_spent() {
                break;
            }
            self.game.go_back(&here, meter)?;
            let other = self.game.machine.random_move(&mut self.rng);
            self.game.play(other, meter)?;
        }
        Ok(())
    }

    /// The move that takes back `latest`, or else a pass.
    fn retreat(&self, latest: Option<Choice>, meter: &Meter) -> Option<Move> {
        let legal = self.game.legal(meter);
        let find = |choice: Choice| legal.iter().copied().find(|legal| legal.choice() == choice);
        latest.and_then(reversed).and_then(find).or_else(|| find(Choice::Pass))
    }

    /// `seen` has the hashes of the positions since chance last had a choice.
    fn has_come_round(&self, seen: &mut HashSet<u64>, meter: &Meter) -> bool {
        let mut position = self.game.machine.position().to_vec();
        self.counters.strip(&mut position);
        meter.add_work(16 + position.len() as u64);
        let has_stood = !seen.insert(hash(&position));
        if self.game.machine.weights().len() > 1 {
            seen.clear();
        }
        has_stood
    }
}
