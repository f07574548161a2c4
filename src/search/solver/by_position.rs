//! Answers questions about the first-visit game, in which a position has one value however it is reached.
//!
//! Three methods take turns. Searching one move deeper at a time finds short wins. Searching to the end
//! suits games that must end. Listing every position settles games that go round, and is the only way
//! to the odds.

use std::sync::Arc;

use super::any_game::plain_bounds;
use super::game_graph::Values;
use super::halt::Halt;
use super::listing::Listing;
use super::prover::DEEPEST;
use super::pruning::Pruning;
use super::scouting::Scouting;
use super::table::{Bounds, NEVER};
use super::{Question, Reached, Value};
use crate::engine::game::Game;
use crate::model::position::Position;
use crate::search::symmetry::Symmetries;
use crate::search::{Meter, Shortfall};

/// Every position from some root on, with its value.
pub(super) struct Solved {
    listing: Listing,
    values: Values,
    bytes: usize,
}

impl Solved {
    pub(super) fn value(&self, position: &Position) -> Option<Value> {
        Some(match self.values.get(self.listing.find(position)?) {
            Value::Win { player, moves } if self.listing.changes_sides(position) => {
                Value::Win { player: 1 - player, moves }
            }
            value => value,
        })
    }
}

pub(super) struct ByPosition {
    game: Game,
    pub(super) symmetries: Arc<Symmetries>,
    /// Whether the rules provide for play that goes round.
    expects_repetition: bool,
    pruning: Pruning,
    root: Reached,
    pub(super) scouting: Scouting,
    /// The listing from `root` so far. An error once it has run out of memory.
    listing: Result<Option<Listing>, Shortfall>,
    solved: Option<Arc<Solved>>,
}

impl ByPosition {
    pub(super) fn new(game: &Game, symmetries: Symmetries, expects_repetition: bool) -> Self {
        let symmetries = Arc::new(symmetries);
        let pruning = Pruning::new(game, Arc::clone(&symmetries));
        let (root, scouting, solved) = Default::default();
        Self { game: game.clone(), symmetries, expects_repetition, pruning, root, scouting, listing: Ok(None), solved }
    }

    /// Gets ready for a root that no listing has.
    pub(super) fn prepare(&mut self, root: &Reached, meter: &Meter) {
        if self.root != *root || self.listing.is_err() {
            (self.root, self.listing) = (root.clone(), Ok(None));
            self.scouting = Scouting::from(&self.game, &root.position, &meter.budget);
        }
        self.solved = None;
        self.pruning.prepare(&root.position, &meter.share(0.5));
    }

    pub(super) fn bytes(&self) -> usize {
        let listed = self.listing.iter().flatten().map(Listing::bytes);
        self.pruning.bytes() + listed.chain(self.solved.as_ref().map(|solved| solved.bytes)).sum::<usize>()
    }

    pub(super) fn listed_value(&self, position: &Position) -> Option<Value> {
        self.solved.as_ref()?.value(position)
    }

    /// The finished listing, if chance never moves in it.
    pub(super) fn without_chance(&self) -> Option<Arc<Solved>> {
        self.solved.clone().filter(|solved| matches!(solved.values, Values::Wins(_)))
    }

    pub(super) fn knows_claims(&self) -> bool {
        self.pruning.knows_claims()
    }

    pub(super) fn rules_out_chance(&self, position: &Position) -> bool {
        matches!(self.listed_value(position), Some(Value::Win { .. } | Value::Draw))
    }

    /// Lists and solves every position from the root on.
    pub(super) fn list_all(&mut self, room: usize, meter: &Meter) -> Result<(), Halt> {
        self.advance(u64::MAX, room, meter)?;
        self.listing.as_ref().map(|_| ()).map_err(|shortfall| (*shortfall).into())
    }

    /// Gives the listing its turn, after one of so many nodes for the searches has left these answers
    /// open. Says whether there is still a way to go on.
    pub(super) fn list(&mut self, nodes: u64, open: &[Bounds], room: usize, meter: &Meter) -> Result<bool, Halt> {
        if self.wants_listing() {
            self.advance(nodes.saturating_mul(8), room, meter)?;
            return Ok(true);
        }
        let is_too_deep = open.iter().all(|known| known.least > DEEPEST) && self.goes_round();
        Ok(!self.pruning.is_exhausted() && !is_too_deep)
    }

    fn advance(&mut self, nodes: u64, room: usize, meter: &Meter) -> Result<(), Halt> {
        let listing = match &mut self.listing {
            Ok(Some(listing)) => listing,
            Ok(none) if self.solved.is_none() => {
                let listing = none.insert(Listing::for_solving(&self.game, &self.root, Arc::clone(&self.symmetries))?);
                listing.expect(&self.scouting.ends)?;
                listing
            }
            _ => return Ok(()),
        };
        match listing.advance(nodes, room.saturating_sub(self.pruning.bytes()), meter) {
            Err(Halt::Short(Shortfall::Memory)) => self.listing = Err(Shortfall::Memory),
            Ok(true) => self.solve_listing(meter)?,
            other => _ = other?,
        }
        Ok(())
    }

    fn solve_listing(&mut self, meter: &Meter) -> Result<(), Shortfall> {
        let Some(mut listing) = std::mem::replace(&mut self.listing, Ok(None))? else { return Ok(()) };
        let (bytes, values) = (listing.bytes(), listing.solve(meter)?);
        self.solved = Some(Arc::new(Solved { listing, values, bytes }));
        Ok(())
    }

    fn goes_round(&self) -> bool {
        self.expects_repetition && !self.pruning.only_fills() || self.scouting.goes_round || self.pruning.went_round
    }

    fn wants_listing(&self) -> bool {
        self.goes_round() && self.listing.is_ok()
    }

    /// Narrows the bounds with about so many nodes and bytes.
    pub(super) fn work_on(
        &mut self,
        question: Question,
        known: &mut Bounds,
        (nodes, room): (u64, usize),
        meter: &Meter,
    ) -> Result<(), Halt> {
        *known = known.and(plain_bounds(&question.reached.position, question.attacker));
        if known.least == NEVER {
            return Ok(());
        } else if let Some(value) = self.listed_value(&question.reached.position) {
            *known = Bounds::of_value(value, question.attacker)?;
            return Ok(());
        }
        let room = if self.wants_listing() { room / 8 } else { room };
        self.pruning.work_on(question, known, !self.goes_round(), (nodes, room), meter)?;
        // Bounds can climb round a cycle through the table, with no search ever going that deep.
        self.scouting.goes_round |= (DEEPEST + 1..NEVER).contains(&known.least);
        Ok(())
    }
}
