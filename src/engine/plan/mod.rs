//! A game as instructions for the engine.
//!
//! The engine's memory is an array of words that begins with the position. Each player has code of
//! their own, which runs in a circle: offer moves, choose one, make it, try the endings, and on to the
//! next player's offers. The engine leaves the circle at a `Choose` when it is to make no more moves.

mod instructions;
mod operands;

pub(crate) use instructions::*;
pub(crate) use operands::*;

use crate::model::position::Site;

/// The index in memory of a number, or of the first word of a set.
pub(crate) type Register = u16;
/// An index into [`Plan::code`].
pub(crate) type Label = u32;

pub(crate) struct Plan {
    pub(crate) code: Vec<Instruction>,
    /// Memory before the first instruction: the position before the stuck rules, then the constants.
    pub(crate) memory: Vec<u64>,
    pub(crate) registers: MoveRegisters,
    /// Where each player's moves are offered, for each stage in turn.
    pub(crate) offering: Vec<Label>,
    /// Where each player makes a move, for each rule in turn and then for a forced pass.
    pub(crate) making: Vec<Label>,
    /// The rule to blame for a fault at or after each instruction.
    pub(crate) sites: Vec<(Label, Site)>,
    /// About how many instructions' worth of work a move takes outside loops.
    pub(crate) move_cost: u64,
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
}
