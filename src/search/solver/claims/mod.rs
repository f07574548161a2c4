//! Games of claims: two players take turns to fill any empty cell, and a piece more never hurts its owner.
//!
//! A win there needs only some of the empty cells, its *zone*, and so a move elsewhere does not stop it. A [`Judge`]
//! finds wins and zones without search, from `threats` for lines and from `chains` for connections, and a
//! proof-number search (`numbers`) goes through the moves that are left.

mod chains;
mod links;
mod numbers;
#[cfg(test)]
mod tests;
mod threats;

use std::sync::Arc;

use super::Question;
use super::filling::{Aims, Filling, Mirrors, empty_in, recognise};
use super::table::{Bounds, Key};
use crate::engine::game::Game;
use crate::model::bits::Wide;
use crate::model::position::{Position, Status};
use crate::model::typed::PlayerId;
use crate::search::symmetry::Symmetries;
use crate::search::{Budget, Meter, Shortfall};
use chains::Chains;
use numbers::ProofNumbers;
use threats::Threats;

/// With more pieces than this, two lines of play seldom reach mirror images of each other.
const MOST_PIECES_TO_TURN: usize = 12;

/// A position, in the cells that were empty at the root.
#[derive(Clone, Copy, PartialEq, Eq)]
struct State<const W: usize> {
    held: [Wide<W>; 2],
    mover: PlayerId,
}

impl<const W: usize> State<W> {
    fn after(mut self, cell: usize) -> Self {
        self.held[self.mover].insert(cell);
        Self { mover: 1 - self.mover, ..self }
    }

    fn filled(&self) -> Wide<W> {
        self.held[0] | self.held[1]
    }
}

/// What can be seen of a position without search. A zone is of empty cells, and its win holds even if the loser is
/// given one empty cell outside it.
enum Finding<const W: usize> {
    Won {
        winner: PlayerId,
        zone: Wide<W>,
    },
    /// The player who is asked about cannot win.
    Barren {
        zone: Wide<W>,
    },
    /// Every move but these loses, to wins that lie within the zone.
    Open {
        moves: Wide<W>,
        zone: Wide<W>,
    },
}

trait Judge<const W: usize>: Send {
    /// Whether a win holds even if the loser is given all the cells outside its zone. The zones of a proof's parts
    /// then add up to one for the whole.
    const ZONES_ADD_UP: bool;

    /// Nobody has reached their aim in the state, and no move that is left open does so.
    fn judge(&mut self, state: &State<W>, attacker: PlayerId, meter: &Meter) -> Finding<W>;

    /// Adds to each cell's number a guess at its worth to the mover, which only orders the search.
    fn weigh(&mut self, state: &State<W>, worths: &mut [u32], meter: &Meter);
}

/// Says whether a player can force a win at all, but not how soon.
pub(super) trait Claims: Send {
    fn filling(&self) -> &Filling;

    fn bytes(&self) -> usize;

    /// Works for about so many nodes. `None` if it cannot go on: for want of so many bytes, or as it has come to a
    /// full board whose result it does not know.
    fn search(&mut self, question: Question, share: (u64, usize), meter: &Meter) -> Result<Option<Bounds>, Shortfall>;
}

/// `None` unless the game is one of claims, of a size that a judge can take.
pub(super) fn claims(filling: &Arc<Filling>, symmetries: &Symmetries) -> Option<Box<dyn Claims>> {
    filling.is_free().then_some(())?;
    Some(match &filling.aims {
        Aims::Chains(chains) => Box::new(Search::new(Chains::new(filling, chains)?, filling, symmetries)),
        Aims::Lines(lines) if filling.cells.len() <= 64 => {
            Box::new(Search::new(Threats::<1>::new(filling, lines)?, filling, symmetries))
        }
        Aims::Lines(lines) => Box::new(Search::new(Threats::<4>::new(filling, lines)?, filling, symmetries)),
    })
}

/// Whether the game is a race for chains with few enough cells left, which random games would make look far too large.
pub(super) fn has_prospect(game: &Game, position: &Position, budget: &Budget) -> bool {
    /// The nodes grow by about this factor with each empty cell.
    const GROWTH: f64 = 1.38;
    GROWTH.powi(empty_in(game, position).len() as i32) <= budget.expected_nodes() as f64
        && matches!(Aims::of(game, position), Some(Aims::Chains(_)))
        && recognise(game, position, budget).is_some_and(|filling| filling.is_free())
}

fn set_of<const W: usize>(cells: impl Iterator<Item = usize>) -> Wide<W> {
    cells.fold(Wide::EMPTY, |set, cell| set | Wide::of(cell))
}

/// The cells in play, and their symmetries.
struct Field<const W: usize> {
    all: Wide<W>,
    mirrors: Mirrors<W>,
}

impl<const W: usize> Field<W> {
    /// Early in a game, the same for all the images of a state.
    fn key(&self, state: &State<W>, meter: &Meter) -> Key {
        let mut least = state.held.map(|held| held.0);
        if state.filled().len() <= MOST_PIECES_TO_TURN {
            meter.add_work((W * self.mirrors.count() * (4 + state.filled().len()) / 8) as u64);
            least = self.mirrors.least(state.held);
        }
        Key::of(state.mover as u64, least.as_flattened())
    }
}

struct Search<const W: usize, J> {
    filling: Arc<Filling>,
    field: Field<W>,
    judge: J,
    /// For each attacker. The first serves both, until it has found that the first player cannot win somewhere
    /// without the second winning.
    numbers: [ProofNumbers<W>; 2],
}

impl<const W: usize, J: Judge<W>> Search<W, J> {
    fn new(judge: J, filling: &Arc<Filling>, symmetries: &Symmetries) -> Self {
        let field = Field { all: set_of(0..filling.cells.len()), mirrors: Mirrors::new(filling, symmetries) };
        Self { filling: Arc::clone(filling), field, judge, numbers: [0, 1].map(ProofNumbers::new) }
    }

    fn state_of(&self, position: &Position) -> State<W> {
        let layout = &self.filling.game.layout;
        let held = [0, 1].map(|player| set_of(self.filling.numbers(layout.set(position, layout.player_at(player)))));
        State { held, mover: Status::of(position).to_move() }
    }
}

impl<const W: usize, J: Judge<W>> Claims for Search<W, J> {
    fn filling(&self) -> &Filling {
        &self.filling
    }

    fn bytes(&self) -> usize {
        self.numbers.iter().map(ProofNumbers::bytes).sum()
    }

    fn search(
        &mut self,
        Question { reached, attacker, .. }: Question,
        (nodes, room): (u64, usize),
        meter: &Meter,
    ) -> Result<Option<Bounds>, Shortfall> {
        let (state, until) = (self.state_of(&reached.position), meter.spent().saturating_add(nodes));
        let key = self.field.key(&state, meter);
        loop {
            if !self.filling.draws_when_full && self.numbers[0].has_met_barren {
                return Ok(None);
            }
            let serving = if self.numbers[0].has_met_barren { attacker } else { 0 };
            let wins = [0, 1].map(|player| self.numbers[player].attacker_wins(key));
            let wins = match (wins[1 - attacker], wins[serving]) {
                (Some(true), _) => Some(false),
                (_, wins) => wins.map(|wins| wins == (serving == attacker)),
            };
            let most = empty_in(&self.filling.game, &reached.position).len() as u32;
            match wins {
                Some(wins) => return Ok(Some(if wins { Bounds { least: 1, most } } else { Bounds::NO_WIN })),
                None if meter.spent() >= until => return Ok(Some(Bounds::at_least(0))),
                None if self.bytes() > room => return Ok(None),
                None => self.numbers[serving].grow((state, key), &self.field, &mut self.judge, meter)?,
            }
        }
    }
}
