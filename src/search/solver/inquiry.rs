//! Puts a solution together from the oracle's answers, the most wanted parts first.

use std::sync::atomic::Ordering::Relaxed;

use super::halt::Halt;
use super::odds::prefers;
use super::oracle::{EVENTUALLY, Oracle};
use super::table::Bounds;
use super::{Goal, Question, Solution, Spot, Value};
use crate::engine::game::Game;
use crate::model::position::{Move, Status};
use crate::model::typed::PlayerId;
use crate::search::{Faulted, Meter};

/// A drawn line of play that neither ends nor comes round is cut off here.
const LONGEST_DRAWN_LINE: usize = 200;

pub(super) struct Inquiry<'a> {
    pub(super) game: &'a Game,
    pub(super) oracle: &'a mut Oracle,
    pub(super) meter: &'a Meter,
    pub(super) solution: Solution,
}

/// The value of a finished game.
pub(super) fn result(spot: &Spot) -> Option<Value> {
    let winner = Status::of(&spot.position).outcome()?.winner();
    Some(winner.map_or(Value::Draw, |player| Value::Win { player, moves: Some(0) }))
}

fn one_move_earlier(value: Value) -> Value {
    match value {
        Value::Win { player, moves } => Value::Win { player, moves: moves.map(|moves| moves + 1) },
        other => other,
    }
}

fn last_move(spot: &Spot) -> Move {
    spot.moves[spot.moves.len() - 1]
}

impl Inquiry<'_> {
    /// Leaves in `solution` whatever it has proved, even if it then halts.
    pub(super) fn pursue(&mut self, root: &Spot, goal: Goal) -> Result<(), Halt> {
        let children = self.children(root)?.0;
        self.solution.moves = children.iter().map(|child| (last_move(child), None)).collect();
        let parts = [1, 2, 3 + children.len(), 3 + 2 * children.len()][goal as usize];
        self.meter.progress.parts.store(parts as u64, Relaxed);
        self.oracle.prepare(root, self.meter)?;
        let mut done = self.find_parts(root, &children, goal);
        if matches!(done, Err(Halt::Chance)) {
            self.solution = Solution {
                moves: children.iter().map(|child| (last_move(child), None)).collect(),
                ..Solution::default()
            };
            self.oracle.list_all(self.meter)?;
            done = self.find_parts(root, &children, goal);
        }
        for (at, child) in children.iter().enumerate() {
            if self.solution.moves[at].1.is_none() {
                self.solution.moves[at].1 = self.recalled(child).map(one_move_earlier);
            }
        }
        done
    }

    fn find_parts(&mut self, root: &Spot, children: &[Spot], goal: Goal) -> Result<(), Halt> {
        let progress = &self.meter.progress;
        let part_done = || progress.parts_done.fetch_add(1, Relaxed);
        progress.parts_done.store(0, Relaxed);
        let mut hopeless = Vec::new();
        let value = self.value(root, &mut hopeless);
        self.solution.cannot_win = hopeless;
        let mut value = *self.solution.value.insert(value?);
        part_done();
        if goal >= Goal::BestMove {
            value = self.with_distance(root, value)?;
            self.solution.value = Some(value);
            self.follow_line(root, value, 1)?;
            part_done();
        }
        if goal >= Goal::EveryMove {
            let mover = Status::of(&root.position).to_move();
            for (at, child) in children.iter().enumerate() {
                // Whoever cannot win here cannot after a move of their own; a win against the mover holds after any.
                let after = match value.winner() {
                    Some(player) if player != mover && result(child).is_none() => Value::Win { player, moves: None },
                    Some(_) => self.value(child, &mut Vec::new())?,
                    None => self.value(child, &mut vec![mover])?,
                };
                self.solution.moves[at].1 = Some(one_move_earlier(after));
                part_done();
            }
            self.follow_line(root, value, usize::MAX)?;
            part_done();
        }
        for (at, child) in children.iter().enumerate().filter(|_| goal >= Goal::EveryDistance) {
            if let Some(won @ Value::Win { moves: None, .. }) = self.solution.moves[at].1 {
                self.solution.moves[at].1 = Some(one_move_earlier(self.with_distance(child, won)?));
            }
            part_done();
        }
        Ok(())
    }

    /// The position after each move, and whether chance picks among them.
    fn children(&self, spot: &Spot) -> Result<(Vec<Spot>, bool), Faulted> {
        let (mut machine, mut moves) = (self.game.machine(), Vec::new());
        machine.load(&spot.position).map_err(|fault| Faulted { fault, moves: spot.moves.clone() })?;
        machine.moves(&mut moves);
        let is_chance = !machine.weights().is_empty();
        let child = |chosen: Move| {
            let moves = [&spot.moves[..], &[chosen]].concat();
            match machine.play_from(&spot.position, chosen) {
                Ok(()) => Ok(Spot { position: machine.position().to_vec(), moves }),
                Err(fault) => Err(Faulted { fault, moves }),
            }
        };
        Ok((moves.into_iter().map(child).collect::<Result<_, _>>()?, is_chance))
    }

    /// The value of a position, if it takes no search.
    fn recalled(&mut self, spot: &Spot) -> Option<Value> {
        if let Some(value) = self.oracle.listed_value(&spot.position) {
            return Some(value);
        }
        let mut value = Some(Value::Draw);
        for attacker in 0..self.game.rules.seats {
            let bounds = self.oracle.recall(Question { spot, attacker, limit: EVENTUALLY }, self.meter).ok()?;
            match bounds.within(EVENTUALLY) {
                Some(true) => return Some(win(attacker, bounds)),
                Some(false) => {}
                None => value = None,
            }
        }
        value
    }

    /// Finds who wins, adding to `hopeless` each player who turns out not to.
    fn value(&mut self, spot: &Spot, hopeless: &mut Vec<PlayerId>) -> Result<Value, Halt> {
        loop {
            if let Some(value) = self.oracle.listed_value(&spot.position) {
                return Ok(value);
            }
            let hopeful = (0..self.game.rules.seats).filter(|player| !hopeless.contains(player));
            let questions: Vec<_> = hopeful.map(|attacker| Question { spot, attacker, limit: EVENTUALLY }).collect();
            if questions.is_empty() {
                return Ok(Value::Draw);
            }
            let (at, bounds) = self.oracle.race(&questions, self.meter)?;
            if bounds != Bounds::NO_WIN {
                return Ok(win(questions[at].attacker, bounds));
            }
            hopeless.push(questions[at].attacker);
        }
    }

    fn with_distance(&mut self, spot: &Spot, value: Value) -> Result<Value, Halt> {
        let Value::Win { player: attacker, moves: None } = value else { return Ok(value) };
        let mut bounds = self.oracle.race(&[Question { spot, attacker, limit: EVENTUALLY }], self.meter)?.1;
        while bounds.least < bounds.most {
            let limit = bounds.least.midpoint(bounds.most).min(2 * bounds.least + 8);
            bounds = bounds.and(self.oracle.race(&[Question { spot, attacker, limit }], self.meter)?.1);
        }
        Ok(win(attacker, bounds))
    }

    /// Makes the solution's line up to `most` moves of best play from a position of this value.
    fn follow_line(&mut self, root: &Spot, mut value: Value, most: usize) -> Result<(), Halt> {
        let (mut spot, mut passed) = (root.clone(), Vec::new());
        for made in 0..if value.winner().is_some() { most } else { most.min(LONGEST_DRAWN_LINE) } {
            let (mut children, is_chance) = self.children(&spot)?;
            if children.is_empty() || is_chance || passed.contains(&spot.position) {
                break;
            }
            let mover = Status::of(&spot.position).to_move();
            let (best, after) = self.best_child(&children, mover, value)?;
            if value.winner().is_none() {
                passed.push(spot.position);
            }
            spot = children.swap_remove(best);
            self.solution.line.truncate(made);
            self.solution.line.push(last_move(&spot));
            match after {
                Some(after) => value = after,
                None => break,
            }
        }
        Ok(())
    }

    /// A best move from a position of this value, and its own value if it keeps that.
    fn best_child(&mut self, children: &[Spot], mover: PlayerId, value: Value) -> Result<(usize, Option<Value>), Halt> {
        let (attacker, limit, wanted, after) = match value {
            Value::Win { player, moves } => {
                let left = moves.unwrap_or(1) - 1;
                let after = Value::Win { player, moves: Some(left) };
                if player != mover && left == 0 {
                    return Ok((0, Some(after)));
                }
                (player, left - u32::from(player != mover), player == mover, after)
            }
            Value::Draw if self.game.rules.seats == 2 => (1 - mover, EVENTUALLY, false, Value::Draw),
            Value::Draw => {
                for (at, child) in children.iter().enumerate() {
                    if self.value(child, &mut vec![mover])? == Value::Draw {
                        return Ok((at, Some(Value::Draw)));
                    }
                }
                // The mover can only choose which of the others wins.
                return Ok((0, None));
            }
            Value::Odds(_) => return Ok((self.likeliest(children, mover), Some(value))),
        };
        let mut open: Vec<usize> = (0..children.len()).collect();
        while open.len() > 1 {
            let questions: Vec<_> = open.iter().map(|at| Question { spot: &children[*at], attacker, limit }).collect();
            let (at, bounds) = self.oracle.race(&questions, self.meter)?;
            if bounds.within(limit) == Some(wanted) {
                return Ok((open[at], Some(after)));
            }
            open.remove(at);
        }
        Ok((open[0], Some(after)))
    }

    fn likeliest(&self, children: &[Spot], mover: PlayerId) -> usize {
        let odds = |at: usize| match self.oracle.listed_value(&children[at].position) {
            Some(Value::Odds(odds)) => odds.wins,
            _ => Default::default(),
        };
        (1..children.len()).fold(0, |best, at| if prefers(mover, &odds(at), &odds(best)) { at } else { best })
    }
}

fn win(player: PlayerId, bounds: Bounds) -> Value {
    Value::Win { player, moves: (bounds.least == bounds.most).then_some(bounds.most) }
}
