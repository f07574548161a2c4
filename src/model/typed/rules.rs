//! A game's set-up, move rules and endings.

use std::sync::Arc;

use super::{KindId, Literal, PlayerId, Priority, Targets, TermId, Terms, Trigger, Type, Uses};
use crate::language::text::Location;
use crate::model::bits::CellSet;
use crate::model::board::{Board, Facing};
use crate::model::drawing::Drawing;

pub(crate) const MOST_PLAYERS: usize = 8;
pub(crate) const MOST_KINDS: usize = 64;
pub(crate) const MOST_MOVES: usize = 100_000;
/// Looking ahead follows a turn for this many moves.
pub(crate) const LONGEST_TURN: usize = 64;
/// The index of the main rules in `Rules::stages`.
pub(crate) const MAIN_STAGE: usize = 0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub(crate) title: String,
    pub(crate) about: Option<String>,
    /// Each `{name}` in it that `Board::find` knows is a cell.
    pub(crate) picture: Option<String>,
    pub(crate) drawing: Option<Arc<Drawing>>,
    pub(crate) shades: Vec<Shade>,
    /// Second names: the number n stands for the cell, or the column, at index n − 1. A hole leaves its set empty.
    pub(crate) numbered: Vec<CellSet>,
    /// The pie rule, which is about seats and changes no position.
    pub(crate) may_swap: bool,
    pub(crate) options: Vec<GameOption>,
    pub(crate) board: Board,
    /// Each cell's value.
    pub(crate) values: Vec<i64>,
    /// All who are declared. Only the first `seats` play.
    pub(crate) players: Vec<Player>,
    pub(crate) seats: usize,
    pub(crate) kinds: Vec<Kind>,
    /// Whether a piece covers the one that it lands on.
    pub(crate) piles: bool,
    /// Each comes after those that its first value mentions.
    pub(crate) vars: Vec<Var>,
    /// The index of `score` in `vars`, if the rules use it.
    pub(crate) score: Option<usize>,
    pub(crate) starts: Vec<Start>,
    /// The position at which play begins, in place of the set-up. It may be one that play cannot reach, or be over.
    pub(crate) opening: Option<Arc<[u64]>>,
    pub(crate) stages: Vec<Stage>,
    /// The move rules of every stage.
    pub(crate) moves: Vec<MoveRule>,
    pub(crate) leaves: Vec<LeaveRule>,
    /// End rules and stuck rules, in the order in which those of one trigger are tried.
    pub(crate) endings: Vec<Ending>,
    /// What `choose` offers in quotes.
    pub(crate) words: Vec<String>,
    /// Whether a placement is written `X@b2`.
    pub(crate) writes_kinds: bool,
    /// Whether some action takes a family, so that `from`, `to` and `last` may be several cells.
    pub(crate) set_targets: bool,
    pub(crate) targets: Arc<Targets>,
    /// All that the move rules, the `must leave` rules and the endings mention.
    pub(crate) uses: Uses,
    pub(crate) terms: Terms,
}

#[derive(Clone, Debug)]
pub(crate) struct GameOption {
    pub(crate) name: String,
    pub(crate) default: Literal,
    pub(crate) value: Literal,
    pub(crate) bounds: Option<(i64, i64)>,
    pub(crate) location: Location,
}

#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub(crate) name: String,
    pub(crate) facing: Facing,
    /// Shows their pieces in place of their initial.
    pub(crate) symbol: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub(crate) name: String,
    pub(crate) symbol: Option<String>,
    /// Empty, or the whole symbol of each declared player's piece of this kind.
    pub(crate) own_symbols: Vec<String>,
    pub(crate) shared: bool,
    pub(crate) worth: i64,
    /// How many each player starts with in hand; `None` if there is no limit.
    pub(crate) hands: Option<Vec<i64>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Var {
    pub(crate) name: String,
    pub(crate) ty: Type,
    pub(crate) each: bool,
    pub(crate) initial: TermId,
    pub(crate) location: Location,
}

#[derive(Clone, Debug)]
pub(crate) struct Start {
    /// `N of`, with `piles`.
    pub(crate) count: Option<TermId>,
    /// `None` for each seated player in turn.
    pub(crate) player: Option<PlayerId>,
    pub(crate) kind: KindId,
    pub(crate) cells: TermId,
    pub(crate) location: Location,
}

/// Cells that drawings set apart. The terms may mention `last` and `moves` although the position does not hold them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shade {
    pub(crate) cells: TermId,
    pub(crate) player: Option<TermId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    /// Empty for the main rules.
    pub(crate) name: String,
    /// Indexes into `Rules::moves`, in file order.
    pub(crate) rules: Vec<usize>,
    /// Whether `last` is part of a position in this stage.
    pub(crate) keeps_last: bool,
}

/// Where a rule stands.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) label: Option<String>,
    /// The rule without its `called`.
    pub(crate) location: Location,
    /// What players are told in place of its source.
    pub(crate) called: Option<String>,
    /// Whether it comes from a base.
    pub(crate) inherited: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct MoveRule {
    pub(crate) origin: Origin,
    /// A rule with `for` is written out once for each value. This is the index of the first copy, or else its own.
    pub(crate) first_copy: usize,
    pub(crate) priority: Priority,
    pub(crate) action: Action,
    /// The condition, and where it is written.
    pub(crate) when: Option<(TermId, Location)>,
    pub(crate) weight: Option<TermId>,
    pub(crate) effects: Vec<Effect>,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Place {
        kinds: Vec<TermId>,
        cells: TermId,
    },
    Move {
        from: TermId,
        to: TermId,
    },
    Take(TermId),
    Pass,
    ChooseCell(TermId),
    /// Each is a first and a last number.
    ChooseNumber(Vec<(TermId, TermId)>),
    ChooseKind(Vec<TermId>),
    /// Indexes into `Rules::words`.
    ChooseWord(Vec<usize>),
    PlaceSet {
        kinds: Vec<TermId>,
        family: TermId,
    },
    /// One side may be cells, each of which is then a member.
    MoveSet {
        from: TermId,
        to: TermId,
    },
    TakeSet(TermId),
    ChooseSet(TermId),
    /// `choose A to B`. Each side is cells or a family.
    ChoosePair {
        from: TermId,
        to: TermId,
    },
    /// `direction` is one direction or none. It and `over` may use `from`.
    Sow {
        cells: TermId,
        direction: TermId,
        over: TermId,
    },
}

/// Two effects that compare equal do the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Remove(TermId),
    ChangeOwner {
        cells: TermId,
        player: TermId,
    },
    ChangeKind {
        cells: TermId,
        kind: TermId,
    },
    /// Without a count it is one piece, and without a player mine. A player who has no seat gets none.
    Put {
        count: Option<TermId>,
        player: Option<TermId>,
        kind: TermId,
        cells: TermId,
    },
    /// `direction` is one direction or none.
    Shift {
        cells: TermId,
        direction: TermId,
    },
    /// `add` is written with this too. It does nothing for an unlimited kind.
    SetHand {
        player: TermId,
        kind: TermId,
        value: TermId,
    },
    /// `add` is written with this too. `player` is given for a var that each has.
    Set {
        var: usize,
        player: Option<TermId>,
        value: TermId,
    },
    Again,
    Continue(usize),
    Say(Vec<Phrase>),
    If(TermId, Vec<Effect>),
    /// An argument of a `let`, kept in a slot for the effects that follow.
    Bind(u8, TermId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Phrase {
    Words(String),
    Value(TermId),
}

/// `must leave`: what the position at the end of a turn has to be like.
#[derive(Clone, Debug)]
pub(crate) struct LeaveRule {
    pub(crate) origin: Origin,
    pub(crate) demand: Demand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Demand {
    Holds(TermId),
    Highest(TermId),
    Lowest(TermId),
}

#[derive(Clone, Debug)]
pub(crate) struct Ending {
    pub(crate) origin: Origin,
    pub(crate) trigger: Trigger,
    pub(crate) condition: TermId,
    pub(crate) verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// `win` is `me wins`.
    Wins(TermId),
    Lose,
    Draw,
    Highest(TermId),
    Lowest(TermId),
    Pass,
}
