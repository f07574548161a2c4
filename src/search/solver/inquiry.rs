//! Puts a solution together from the oracle's answers, the most wanted parts first.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use web_time::Instant;

use super::halt::Halt;
use super::odds::prefers;
use super::oracle::{EVENTUALLY, Oracle};
use super::table::Bounds;
use super::{Goal, Odds, Question, Reached, Solution, Value};
use crate::engine::game::Game;
use crate::model::position::{Move, Status};
use crate::model::typed::PlayerId;
use crate::search::{Budget, Meter};

/// A drawn line of play that neither ends nor comes round is cut off here.
const LONGEST_DRAWN_LINE: usize = 200;
/// So many moves are searched side by side for a best one.
const MOST_RIVALS: usize = 128;
/// Once the budget is spent, looking up what is known of each move may still take so many nodes, and so long.
const NODES_TO_RECALL: u64 = 2000;
const TIME_TO_RECALL: Duration = Duration::from_micros(500);

pub(super) struct Inquiry<'a> {
    pub(super) game: &'a Game,
    pub(super) oracle: &'a mut Oracle,
    pub(super) meter: &'a Meter,
    pub(super) solution: Solution,
}

fn one_move_earlier(value: Value) -> Value {
    match value {
        Value::Win { player, moves } => Value::Win { player, moves: moves.map(|moves| moves + 1) },
        other => other,
    }
}

impl Inquiry<'_> {
    /// Leaves in `solution` whatever it has proved, even if it then halts.
    pub(super) fn pursue(&mut self, root: &Reached, goal: Goal) -> Result<(), Halt> {
        let legal = self.oracle.legal(root)?.0;
        let unknown = Solution { moves: legal.iter().map(|chosen| (*chosen, None)).collect(), ..Solution::default() };
        self.solution = unknown.clone();
        let parts = [1, 2, 3 + legal.len(), 3 + 2 * legal.len()][goal as usize];
        self.meter.progress.parts.store(parts as u64, Relaxed);
        let done = self.with_odds_if_needed(root, |inquiry| {
            inquiry.solution = unknown.clone();
            inquiry.find_parts(root, &legal, goal)
        });
        let deadline = self.meter.budget.deadline.map(|end| end.max(Instant::now()) + TIME_TO_RECALL);
        let budget = Budget { deadline, memory_bytes: self.meter.budget.memory_bytes, ..Budget::default() };
        let meter = &Meter::new(&Budget { nodes: Some(NODES_TO_RECALL), ..budget });
        for (at, chosen) in legal.iter().enumerate().filter(|_| goal > Goal::Winner) {
            if self.solution.moves[at].1.is_none() {
                let Ok(child) = self.oracle.after(root, *chosen, meter) else { break };
                self.solution.moves[at].1 = self.recalled(&child, meter).map(one_move_earlier);
            }
        }
        done
    }

    /// Asks for forced wins, and again once the odds are known if chance turns out to have a say.
    pub(super) fn with_odds_if_needed<T>(
        &mut self,
        root: &Reached,
        mut ask: impl FnMut(&mut Self) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        self.oracle.prepare(root, self.meter)?;
        match ask(self) {
            Err(Halt::Chance) => self.oracle.list_all(root, self.meter).and_then(|()| ask(self)),
            answer => answer,
        }
    }

    fn find_parts(&mut self, root: &Reached, legal: &[Move], goal: Goal) -> Result<(), Halt> {
        let progress = &self.meter.progress;
        let part_done = || progress.parts_done.fetch_add(1, Relaxed);
        progress.parts_done.store(0, Relaxed);
        let mut hopeless = Vec::new();
        let value = self.value(root, &mut hopeless);
        self.solution.cannot_win = hopeless;
        let mut value = *self.solution.value.insert(value?);
        part_done();
        // A search of claims says who wins far sooner than any search says how soon.
        let are_moves_easier = goal >= Goal::EveryMove && self.oracle.positions.knows_claims();
        if are_moves_easier {
            self.find_moves(root, legal, value)?;
        }
        if goal >= Goal::BestMove {
            value = self.with_distance(root, value)?;
            self.solution.value = Some(value);
            self.follow_line(root, value, 1)?;
            part_done();
        }
        if goal >= Goal::EveryMove {
            if !are_moves_easier {
                self.find_moves(root, legal, value)?;
            }
            self.follow_line(root, value, usize::MAX)?;
            part_done();
        }
        for (at, chosen) in legal.iter().enumerate().filter(|_| goal >= Goal::EveryDistance) {
            if let Some(won @ Value::Win { moves: None, .. }) = self.solution.moves[at].1 {
                let child = &self.oracle.after(root, *chosen, self.meter)?;
                self.solution.moves[at].1 = Some(one_move_earlier(self.with_distance(child, won)?));
            }
            part_done();
        }
        Ok(())
    }

    /// Finds who wins after each move from a position of this value.
    fn find_moves(&mut self, root: &Reached, legal: &[Move], value: Value) -> Result<(), Halt> {
        let mover = Status::of(&root.position).to_move();
        for (at, chosen) in legal.iter().enumerate() {
            let child = &self.oracle.after(root, *chosen, self.meter)?;
            // Whoever cannot win here cannot after a move of their own; a win against the mover holds after any.
            let after = match value.winner() {
                Some(player) if player != mover && child.result().is_none() => Value::Win { player, moves: None },
                Some(_) => self.value(child, &mut Vec::new())?,
                None => self.value(child, &mut vec![mover])?,
            };
            self.solution.moves[at].1 = Some(one_move_earlier(after));
            self.meter.progress.parts_done.fetch_add(1, Relaxed);
        }
        Ok(())
    }

    /// The value of a position, if it takes no search.
    fn recalled(&mut self, reached: &Reached, meter: &Meter) -> Option<Value> {
        if let Some(value) = self.oracle.listed_value(reached) {
            return Some(value);
        }
        let mut value = Some(Value::Draw).filter(|_| self.is_beyond_chance(reached));
        for attacker in 0..self.game.rules.seats {
            let bounds = self.oracle.recall(Question { reached, attacker, limit: EVENTUALLY }, meter).ok()?;
            match bounds.within(EVENTUALLY) {
                Some(true) => return Some(win(attacker, bounds)),
                Some(false) => {}
                None => value = None,
            }
        }
        value
    }

    /// Whether a game that nobody can force is a draw. It is not if the players might rather try their luck.
    fn is_beyond_chance(&self, reached: &Reached) -> bool {
        reached.result().is_some() || self.oracle.rules_out_chance(reached)
    }

    /// Finds who wins, adding to `hopeless` each player who turns out not to.
    pub(super) fn value(&mut self, reached: &Reached, hopeless: &mut Vec<PlayerId>) -> Result<Value, Halt> {
        loop {
            if let Some(value) = self.oracle.listed_value(reached) {
                return Ok(value);
            }
            let hopeful = (0..self.game.rules.seats).filter(|player| !hopeless.contains(player));
            let questions: Vec<_> = hopeful.map(|attacker| Question { reached, attacker, limit: EVENTUALLY }).collect();
            if questions.is_empty() {
                return if self.is_beyond_chance(reached) { Ok(Value::Draw) } else { Err(Halt::Chance) };
            }
            let (at, bounds) = self.oracle.race(&questions, self.meter)?;
            if bounds != Bounds::NO_WIN {
                return Ok(win(questions[at].attacker, bounds));
            }
            hopeless.push(questions[at].attacker);
        }
    }

    fn with_distance(&mut self, reached: &Reached, value: Value) -> Result<Value, Halt> {
        let Value::Win { player: attacker, moves: None } = value else { return Ok(value) };
        let mut bounds = self.oracle.race(&[Question { reached, attacker, limit: EVENTUALLY }], self.meter)?.1;
        while bounds.least < bounds.most {
            let limit = bounds.least.midpoint(bounds.most).min(2 * bounds.least + 8);
            bounds = bounds.and(self.oracle.race(&[Question { reached, attacker, limit }], self.meter)?.1);
        }
        Ok(win(attacker, bounds))
    }

    /// Makes the solution's line up to `most` moves of best play from a position of this value.
    fn follow_line(&mut self, root: &Reached, mut value: Value, most: usize) -> Result<(), Halt> {
        let (mut reached, mut passed) = (root.clone(), Vec::new());
        for made in 0..if value.winner().is_some() { most } else { most.min(LONGEST_DRAWN_LINE) } {
            let (legal, is_chance) = self.oracle.legal(&reached)?;
            if legal.is_empty() || is_chance || passed.contains(&reached.position) {
                break;
            }
            let (best, after) = self.best_move(&reached, &legal, value)?;
            self.solution.line.truncate(made);
            self.solution.line.push(best);
            passed.extend(value.winner().is_none().then(|| reached.position.clone()));
            reached = self.oracle.after(&reached, best, self.meter)?;
            match after {
                Some(after) => value = after,
                None => break,
            }
        }
        Ok(())
    }

    /// A best move from a position of this value, and its own value if it keeps that.
    fn best_move(&mut self, from: &Reached, legal: &[Move], value: Value) -> Result<(Move, Option<Value>), Halt> {
        let mover = Status::of(&from.position).to_move();
        let (attacker, limit, wanted, after) = match value {
            Value::Win { player, moves } => {
                let left = moves.unwrap_or(1) - 1;
                let after = Value::Win { player, moves: Some(left) };
                if player != mover && left == 0 {
                    return Ok((legal[0], Some(after)));
                }
                (player, left - u32::from(player != mover), player == mover, after)
            }
            Value::Draw if self.game.rules.seats == 2 => (1 - mover, EVENTUALLY, false, Value::Draw),
            Value::Draw => {
                for chosen in legal {
                    let child = self.oracle.after(from, *chosen, self.meter)?;
                    if self.value(&child, &mut vec![mover])? == Value::Draw {
                        return Ok((*chosen, Some(Value::Draw)));
                    }
                }
                // The mover can only choose which of the others wins.
                return Ok((legal[0], None));
            }
            Value::Odds(_) => return Ok((self.likeliest(from, legal, mover)?, Some(value))),
        };
        let (mut untried, mut open) = (legal.iter(), Vec::new());
        loop {
            for chosen in untried.by_ref().take(MOST_RIVALS - open.len()) {
                open.push((*chosen, self.oracle.after(from, *chosen, self.meter)?));
            }
            if let [(only, _)] = open[..] {
                return Ok((only, Some(after)));
            }
            let questions: Vec<_> = open.iter().map(|(_, reached)| Question { reached, attacker, limit }).collect();
            let (at, bounds) = self.oracle.race(&questions, self.meter)?;
            let (chosen, _) = open.remove(at);
            if bounds.within(limit) == Some(wanted) {
                return Ok((chosen, Some(after)));
            }
        }
    }

    fn likeliest(&mut self, from: &Reached, legal: &[Move], mover: PlayerId) -> Result<Move, Halt> {
        let mut best: Option<(Move, Odds)> = None;
        for chosen in legal {
            let child = self.oracle.after(from, *chosen, self.meter)?;
            if let Some(Value::Odds(odds)) = self.oracle.listed_value(&child)
                && best.is_none_or(|(_, so_far)| prefers(mover, &odds.wins, &so_far.wins))
            {
                best = Some((*chosen, odds));
            }
        }
        Ok(best.map_or(legal[0], |(chosen, _)| chosen))
    }
}

fn win(player: PlayerId, bounds: Bounds) -> Value {
    Value::Win { player, moves: (bounds.least == bounds.most).then_some(bounds.most) }
}
