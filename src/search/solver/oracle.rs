//! Answers questions about positions by whichever method finishes first.
//!
//! Three take turns, with ever more nodes. Searching one move deeper at a time finds short wins.
//! Searching to the end suits games that must end. Listing every position settles games that go round,
//! and is the only way to the odds.

use std::sync::Arc;

use super::any_game::plain_bounds;
use super::game_graph::Turn;
use super::halt::Halt;
use super::listing::Listing;
use super::odds::AllOdds;
use super::prover::DEEPEST;
use super::pruning::Pruning;
use super::retrograde::Wins;
use super::scouting::Scouting;
use super::table::{Bounds, NEVER};
use super::{Question, Shortfall, Spot, Value, repetition};
use crate::engine::game::Game;
use crate::model::position::Position;
use crate::model::typed::Uses;
use crate::search::Meter;
use crate::search::symmetry::Symmetries;

/// As a limit: in any number of moves.
pub(super) const EVENTUALLY: u32 = NEVER - 1;

const FIRST_TURN: u64 = 2048;

/// Every position from some root on, with its value.
struct Solved {
    listing: Listing,
    values: Values,
    bytes: usize,
}

enum Values {
    Wins(Wins),
    Odds(AllOdds),
}

pub(super) struct Oracle {
    game: Game,
    pub(super) symmetries: Arc<Symmetries>,
    pruning: Pruning,
    root: Spot,
    scouting: Scouting,
    /// The listing from `root` so far. An error once it has run out of memory.
    listing: Result<Option<Listing>, Shortfall>,
    solved: Option<Solved>,
}

impl Oracle {
    pub(super) fn new(game: &Game, symmetries: Symmetries) -> Self {
        let symmetries = Arc::new(symmetries);
        let pruning = Pruning::new(game, Arc::clone(&symmetries));
        let (root, scouting) = Default::default();
        Self { game: game.clone(), symmetries, pruning, root, scouting, listing: Ok(None), solved: None }
    }

    /// Gets ready for questions about a position in which the game is not over, and those after it.
    pub(super) fn prepare(&mut self, root: &Spot, meter: &Meter) -> Result<(), Halt> {
        if self.listed_value(&root.position).is_some() {
            return Ok(());
        }
        if self.root != *root || self.listing.is_err() {
            (self.root, self.listing) = (root.clone(), Ok(None));
            self.scouting = Scouting::from(&self.game, &root.position);
        }
        self.solved = None;
        self.pruning.prepare(&root.position);
        if self.scouting.met_chance || !repetition::only_draws(&self.game.rules) && !self.pruning.knows_lines() {
            self.list_all(meter)?;
        }
        Ok(())
    }

    /// Lists and solves every position from the root on.
    pub(super) fn list_all(&mut self, meter: &Meter) -> Result<(), Halt> {
        if !repetition::only_draws(&self.game.rules)
            && (self.scouting.goes_round || self.game.layout.moves_at.is_some())
        {
            return Err(Shortfall::Repetition.into());
        }
        self.list(u64::MAX, meter)?;
        self.listing.as_ref().map(|_| ()).map_err(|shortfall| (*shortfall).into())
    }

    pub(super) fn listed_value(&self, position: &Position) -> Option<Value> {
        let Solved { listing, values, .. } = self.solved.as_ref()?;
        let number = listing.find(position)?;
        Some(match values {
            Values::Wins(wins) => wins.value(number),
            Values::Odds(odds) => Value::Odds(odds.get(number)),
        })
    }

    fn list(&mut self, nodes: u64, meter: &Meter) -> Result<(), Halt> {
        let listing = match &mut self.listing {
            Err(_) => return Ok(()),
            Ok(Some(listing)) => listing,
            Ok(none) => {
                let listing = none.insert(Listing::for_solving(&self.game, &self.root, Arc::clone(&self.symmetries))?);
                listing.expect(&self.scouting.ends)?;
                listing
            }
        };
        match listing.advance(nodes, meter.budget.memory_bytes.saturating_sub(self.pruning.bytes()), meter) {
            Err(Halt::Short(Shortfall::Memory)) => self.listing = Err(Shortfall::Memory),
            Ok(true) => self.solve_listing(meter)?,
            other => _ = other?,
        }
        Ok(())
    }

    fn solve_listing(&mut self, meter: &Meter) -> Result<(), Shortfall> {
        let Some(mut listing) = std::mem::replace(&mut self.listing, Ok(None))? else { return Ok(()) };
        let (bytes, graph, rules) = (listing.bytes(), listing.take_graph(), &self.game.rules);
        if !repetition::only_draws(rules) {
            graph.moves.each_component(meter, |members| match *members {
                [only] if graph.moves.move_between(only, only).is_none() => Ok(()),
                _ => Err(Shortfall::Repetition),
            })?;
        }
        let values = match graph.turns.contains(&Turn::Chance) {
            true => Values::Odds(AllOdds::of(&graph, rules.seats, meter)?),
            false => Values::Wins(Wins::of(&graph, rules.seats, meter)?),
        };
        self.solved = Some(Solved { listing, values, bytes });
        Ok(())
    }

    /// What is known already, or plain at a glance.
    pub(super) fn recall(&mut self, question: Question, meter: &Meter) -> Result<Bounds, Halt> {
        self.search(question, 0, meter)
    }

    fn search(&mut self, question: Question, nodes: u64, meter: &Meter) -> Result<Bounds, Halt> {
        let Question { spot, attacker, limit } = question;
        let plain = plain_bounds(&spot.position, attacker);
        match self.listed_value(&spot.position) {
            _ if plain.within(EVENTUALLY).is_some() => Ok(plain),
            Some(Value::Odds(_)) => Err(Halt::Chance),
            Some(Value::Win { player, moves: Some(moves) }) if player == attacker => Ok(Bounds::exactly(moves)),
            Some(_) => Ok(Bounds::NO_WIN),
            None => {
                let (all, solved) = (meter.budget.memory_bytes, self.solved.as_ref().map_or(0, |solved| solved.bytes));
                let room = if self.wants_listing() { all / 8 } else { all.saturating_sub(solved) };
                self.pruning.search(Question { limit: limit.min(DEEPEST), ..question }, nodes, room, meter)
            }
        }
    }

    fn goes_round(&self) -> bool {
        let expects_repetition = self.game.rules.uses.contains(Uses::REPEATED) && !self.pruning.knows_lines();
        expects_repetition || self.scouting.goes_round || self.pruning.went_round
    }

    fn wants_listing(&self) -> bool {
        self.goes_round() && self.listing.is_ok()
    }

    /// Works on all the questions until one is answered, and gives its index and its answer.
    pub(super) fn race(&mut self, questions: &[Question], meter: &Meter) -> Result<(usize, Bounds), Halt> {
        let mut known = vec![Bounds::at_least(0); questions.len()];
        let mut nodes = 0;
        loop {
            for (at, (question, known)) in questions.iter().zip(&mut known).enumerate() {
                self.work_on(*question, known, nodes, meter)?;
                if known.within(question.limit).is_some() {
                    return Ok((at, *known));
                }
            }
            if self.wants_listing() {
                self.list(nodes.saturating_mul(8 * questions.len() as u64), meter)?;
            } else if self.pruning.is_exhausted()
                || known.iter().all(|known| known.least > DEEPEST) && self.goes_round()
            {
                return Err(Shortfall::Memory.into());
            }
            meter.spend(1)?;
            nodes = nodes.saturating_add(nodes / 2).max(FIRST_TURN);
        }
    }

    fn work_on(&mut self, question: Question, known: &mut Bounds, nodes: u64, meter: &Meter) -> Result<(), Halt> {
        let in_one_go = question.limit <= DEEPEST || !self.goes_round();
        *known = known.and(self.search(question, if in_one_go { nodes } else { 0 }, meter)?);
        // Short wins are cheap to find or not there, so the share spent on them falls as the turns grow.
        let until = meter.spent() + if in_one_go { nodes.min(nodes / 16 + 100 * FIRST_TURN) } else { nodes };
        while question.limit > DEEPEST
            && known.within(question.limit).is_none()
            && known.least <= DEEPEST
            && meter.spent() < until
        {
            *known =
                known.and(self.search(Question { limit: known.least, ..question }, until - meter.spent(), meter)?);
        }
        // Bounds can climb round a cycle through the table, with no search ever going that deep.
        self.scouting.goes_round |= (DEEPEST + 1..NEVER).contains(&known.least);
        Ok(())
    }
}
