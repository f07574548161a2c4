//! Answers questions under the whole rules, by whichever method finishes first.
//!
//! Most are settled in the first-visit game, where a position has one value however it is reached.
//! What `repeated` leaves in doubt goes to the far slower search that knows the game so far.

use std::sync::Arc;

use super::by_history::ByHistory;
use super::by_position::ByPosition;
use super::game_graph::has_chance;
use super::halt::Halt;
use super::table::{Bounds, NEVER};
use super::trail::Trail;
use super::{Question, Reached, Value};
use crate::engine::game::Game;
use crate::model::facts::repetition::{Consequence, Repetition};
use crate::model::position::{Machine, Move};
use crate::search::symmetry::Symmetries;
use crate::search::{Faulted, Meter, Shortfall};

/// As a limit: in any number of moves.
pub(super) const EVENTUALLY: u32 = NEVER - 1;
/// The nodes that each method gets at first. Every turn after that is half as long again.
pub(super) const FIRST_TURN: u64 = 2048;

pub(super) struct Oracle {
    game: Game,
    repetition: Arc<Repetition>,
    machine: Box<dyn Machine>,
    trail: Trail,
    pub(super) positions: ByPosition,
    histories: ByHistory,
}

impl Oracle {
    pub(super) fn new(game: &Game, meter: &Meter) -> Self {
        let repetition = Arc::new(Repetition::of(&game.rules, &game.layout));
        let symmetries = match repetition.consequence {
            Consequence::Anything => Symmetries::none(game),
            Consequence::Nothing | Consequence::Draws => Symmetries::of(game, &meter.share(0.3)),
        };
        Self {
            game: game.clone(),
            machine: game.machine(),
            trail: Trail::new(game, &repetition, None),
            positions: ByPosition::new(game, symmetries, repetition.consequence == Consequence::Draws),
            histories: ByHistory::new(game, &repetition),
            repetition,
        }
    }

    /// The legal moves, and whether chance picks among them.
    pub(super) fn legal(&mut self, reached: &Reached) -> Result<(Vec<Move>, bool), Faulted> {
        let mut moves = Vec::new();
        self.trail.follow(&mut *self.machine, &reached.moves)?;
        self.trail.load(&mut *self.machine)?;
        self.machine.moves(&mut moves);
        Ok((moves, !self.machine.weights().is_empty()))
    }

    pub(super) fn after(&mut self, reached: &Reached, chosen: Move, meter: &Meter) -> Result<Reached, Halt> {
        self.trail.follow(&mut *self.machine, &reached.moves)?;
        let mut charged = self.machine.work();
        self.trail.play(&mut *self.machine, chosen)?;
        // Listing the next moves is work too.
        meter.add_work(self.machine.move_count() as u64);
        meter.spend_on_move(&*self.machine, &mut charged)?;
        Ok(Reached { position: self.trail.position().to_vec(), moves: self.trail.moves.clone() })
    }

    /// Gets ready for questions about a position in which the game is not over, and those after it.
    pub(super) fn prepare(&mut self, root: &Reached, meter: &Meter) -> Result<(), Halt> {
        if self.repetition.consequence != Consequence::Nothing {
            self.histories.prepare(root);
        }
        if self.positions.listed_value(&root.position).is_none() {
            self.histories.guide_by(None);
            self.positions.prepare(root, meter);
        }
        let is_for_odds = self.positions.scouting.met_chance && self.listed_value(root).is_none();
        if is_for_odds { self.list_all(root, meter) } else { Ok(()) }
    }

    /// Finds the odds of every position from the root on, or that chance has no more say.
    pub(super) fn list_all(&mut self, root: &Reached, meter: &Meter) -> Result<(), Halt> {
        match self.repetition.consequence {
            Consequence::Nothing => return self.positions.list_all(self.room_for_positions(meter), meter),
            Consequence::Draws if self.repetition.leeway.is_some() && !self.positions.scouting.met_chance => {
                self.positions.list_all(self.room_for_positions(meter), meter)?;
            }
            Consequence::Draws | Consequence::Anything => {}
        }
        while !self.has_seen_all(root) {
            self.histories.list(1 << 20, self.room_for_histories(meter), meter)?;
            if let Some(shortfall) = self.histories.dead_end(true, meter).filter(|_| !self.has_seen_all(root)) {
                return Err(shortfall.into());
            }
        }
        Ok(())
    }

    fn has_seen_all(&mut self, reached: &Reached) -> bool {
        self.positions.rules_out_chance(&reached.position) || self.histories.listed_value(reached).is_some()
    }

    pub(super) fn rules_out_chance(&self, reached: &Reached) -> bool {
        !has_chance(&self.game.rules) || self.positions.rules_out_chance(&reached.position)
    }

    fn room_for_positions(&self, meter: &Meter) -> usize {
        meter.budget.memory_bytes.saturating_sub(self.histories.bytes())
    }

    fn room_for_histories(&self, meter: &Meter) -> usize {
        meter.budget.memory_bytes.saturating_sub(self.positions.bytes()).min(meter.budget.memory_bytes / 4 * 3)
    }

    /// The value of a position, if a listing has it.
    pub(super) fn listed_value(&mut self, reached: &Reached) -> Option<Value> {
        let at_first_visit = self.positions.listed_value(&reached.position);
        let holds = match (self.repetition.consequence, at_first_visit) {
            (Consequence::Nothing, _) | (Consequence::Draws, Some(Value::Draw)) => true,
            (Consequence::Draws, Some(Value::Win { moves: Some(moves), .. })) => {
                self.trusted(reached, Bounds::exactly(moves)).most == moves
            }
            _ => false,
        };
        at_first_visit.filter(|_| holds).or_else(|| self.histories.listed_value(reached))
    }

    /// What holds under the whole rules of bounds that were proved for the first-visit game.
    fn trusted(&mut self, reached: &Reached, bounds: Bounds) -> Bounds {
        if self.repetition.consequence == Consequence::Nothing || bounds.most == NEVER {
            return bounds;
        }
        let followed = self.trail.follow(&mut *self.machine, &reached.moves);
        followed.map_or(Bounds::at_least(bounds.least), |()| self.trail.trusted(bounds))
    }

    /// What is known already, or plain at a glance.
    pub(super) fn recall(&mut self, question: Question, meter: &Meter) -> Result<Bounds, Halt> {
        let mut known = [Bounds::at_least(0); 2];
        self.work_on(question, &mut known, 0, meter)?;
        Ok(known[1])
    }

    /// Works on all the questions until one is answered, and gives its index and its answer.
    pub(super) fn race(&mut self, questions: &[Question], meter: &Meter) -> Result<(usize, Bounds), Halt> {
        let mut known = vec![[Bounds::at_least(0); 2]; questions.len()];
        let mut nodes = 0;
        loop {
            let mut needs_history = false;
            for (at, (question, known)) in questions.iter().zip(&mut known).enumerate() {
                needs_history |= self.work_on(*question, known, nodes, meter)?;
                if known[1].within(question.limit).is_some() {
                    return Ok((at, known[1]));
                }
            }
            let turn = nodes.saturating_mul(questions.len() as u64);
            let mut dead_ends = Vec::new();
            if self.repetition.consequence != Consequence::Anything {
                let open = questions
                    .iter()
                    .zip(&known)
                    .filter(|(question, [known, _])| known.within(question.limit).is_none());
                let open: Vec<Bounds> = open.map(|(_, [known, _])| *known).collect();
                let goes_on = self.positions.list(turn, &open, self.room_for_positions(meter), meter)?;
                dead_ends.extend((!open.is_empty()).then_some((!goes_on).then_some(Shortfall::Memory)));
            }
            if needs_history {
                self.histories.list(turn, self.room_for_histories(meter), meter)?;
                dead_ends.push(self.histories.dead_end(false, meter));
            }
            if let Some(shortfall) = dead_ends.into_iter().collect::<Option<Vec<_>>>().and_then(|mut all| all.pop()) {
                return Err(shortfall.into());
            }
            meter.spend(1)?;
            nodes = nodes.saturating_add(nodes / 2).max(FIRST_TURN);
        }
    }

    /// Narrows the bounds for the first-visit game and for the whole rules, and says whether that took the history.
    fn work_on(
        &mut self,
        question: Question,
        known: &mut [Bounds; 2],
        nodes: u64,
        meter: &Meter,
    ) -> Result<bool, Halt> {
        let [at_first_visit, whole] = known;
        if let Some(value) = question.reached.result().or_else(|| self.histories.listed_value(question.reached)) {
            *whole = Bounds::of_value(value, question.attacker)?;
            return Ok(false);
        }
        if self.repetition.consequence != Consequence::Anything {
            self.positions.work_on(question, at_first_visit, (nodes, self.room_for_positions(meter)), meter)?;
            *whole = whole.and(self.trusted(question.reached, *at_first_visit));
        }
        // Without leeway the first-visit game may have no end, though every real game is short.
        let is_in_doubt = at_first_visit.within(question.limit).is_some() || self.repetition.leeway.is_none();
        if self.repetition.consequence == Consequence::Nothing || !is_in_doubt || whole.within(question.limit).is_some()
        {
            return Ok(false);
        }
        self.histories.guide_by(self.positions.without_chance());
        if nodes == 0 || self.histories.dead_end(false, meter).is_none() {
            self.histories.work_on(question, whole, (nodes, self.room_for_histories(meter)), meter)?;
        }
        Ok(true)
    }
}
