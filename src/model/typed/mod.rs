//! The rules of one game with one setting of its options: names looked up, types checked, `let`s
//! expanded, and everything that the position does not decide already worked out.

mod rules;
mod targets;
mod term;
mod value;

pub(crate) use crate::language::syntax::tree::{Literal, Priority, Trigger};
pub(crate) use crate::model::facts::Uses;
pub(crate) use rules::*;
pub(crate) use targets::{Target, Targets};
pub(crate) use term::{Axis, Op, TermId, Terms};
pub(crate) use value::{KindId, PlayerId, Type, Value};
