//! A game as instructions for the engine.
//!
//! The engine's memory is an array of words that begins with the position. Each player has code of
//! their own, which runs in a circle: offer moves, choose one, make it, try the endings, and on to the
//! next player's offers. The engine leaves the circle at a `Choose` when it is to make no more moves.

mod instructions;
mod operands;
mod printing;

pub(crate) use instructions::*;
pub(crate) use operands::*;

use crate::model::board::Directions;
use crate::model::position::Site;

/// The index in memory of a number, or of the first word of a set.
pub(crate) type Register = u16;
/// An index into [`Plan::code`].
pub(crate) type Label = u32;

pub(crate) struct Plan {
    pub(crate) code: Vec<Instruction>,
    /// Memory before the first instruction: the position before the stuck rules, then the constants.
    pub(crate) memory: Vec<u64>,
    /// What each word of memory is for.
    pub(crate) roles: Vec<Role>,
    pub(crate) registers: MoveRegisters,
    /// Where each player's moves are offered, for each stage in turn.
    pub(crate) offering: Vec<Label>,
    /// Where each player makes a move, for each rule in turn and then for a forced pass.
    pub(crate) making: Vec<Label>,
    /// The rule to blame for a fault at or after each instruction.
    pub(crate) sites: Vec<(Label, Site)>,
    /// About how many instructions' worth of work a move takes outside loops.
    pub(crate) move_cost: u64,
    /// The directions that have numbers from the start. More get theirs during play.
    pub(crate) directions: Vec<Directions>,
    pub(crate) lookahead: LookaheadPlan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The position, and the copy of it that `before` reads.
    Position,
    /// Keeps its value from one block of code to the next, as the parts of the move do.
    Lasting,
    Constant,
    TemporarySet,
    TemporaryNumber,
}

/// What the engine needs for `must leave`, which tries a move by running the code that makes it.
#[derive(Default)]
pub(crate) struct LookaheadPlan {
    /// For each stage in turn and each player, the code that offers the chance, the `must` and the ordinary moves.
    pub(crate) listing: Vec<[Option<Label>; 3]>,
    /// For each player, ranks that no turn can beat.
    pub(crate) ideals: Vec<Vec<i64>>,
    pub(crate) has_conditions: bool,
    /// Holds a [`Drawing`], if playouts try moves without the search.
    pub(crate) drawing: Option<Register>,
    /// Set if a legal move is to be listed once for each rule that offers it.
    pub(crate) keeps_duplicates: bool,
    /// The words at the start of memory that hold the position and the move that led to it.
    pub(crate) frame_len: usize,
    /// About how many instructions' worth of work a trial takes outside loops.
    pub(crate) trial_cost: u64,
    /// The same for listing the moves of one priority.
    pub(crate) listing_cost: u64,
}

/// How it stands with the move that a playout has drawn under `must leave`.
#[derive(Clone, Copy)]
pub(crate) enum Drawing {
    Nothing,
    Trying,
    /// It goes on to a stage. The search must try it before any other, or it would be less likely than they are.
    Unjudged,
}

/// Where the move being made is kept.
#[derive(Clone, Copy)]
pub(crate) struct MoveRegisters {
    /// The move's `to` field.
    pub(crate) to: Register,
    /// Its next field: `from`, or a kind.
    pub(crate) from: Register,
    /// `to` as a set, once a piece has been placed or moved there.
    pub(crate) to_set: Register,
    /// `from` as a set, in a game whose moves can name sets.
    pub(crate) from_set: Register,
}
