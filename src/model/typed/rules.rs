//! A game's set-up, move rules and endings.

use super::{KindId, Literal, PlayerId, Priority, TermId, Terms, Trigger, Type, Uses};
use crate::language::text::Location;
use crate::model::board::{Board, Facing};

pub(crate) const MOST_PLAYERS: usize = 8;
pub(crate) const MOST_KINDS: usize = 64;
pub(crate) const MOST_MOVES: usize = 100_000;
/// The index of the main rules in `Rules::stages`.
pub(crate) const MAIN_STAGE: usize = 0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub(crate) title: String,
    pub(crate) about: Option<String>,
    /// Each `{name}` in it that `Board::find` knows is a cell.
    pub(crate) picture: Option<String>,
    pub(crate) options: Vec<GameOption>,
    pub(crate) board: Board,
    /// Each cell's value.
    pub(crate) values: Vec<i64>,
    /// All who are declared. Only the first `seats` play.
    pub(crate) players: Vec<Player>,
    pub(crate) seats: usize,
    pub(crate) kinds: Vec<Kind>,
    /// Each comes after those that its first value mentions.
    pub(crate) vars: Vec<Var>,
    /// The index of `score` in `vars`, if the rules use it.
    pub(crate) score: Option<usize>,
    pub(crate) starts: Vec<Start>,
    pub(crate) stages: Vec<Stage>,
    /// The move rules of every stage.
    pub(crate) moves: Vec<MoveRule>,
    /// End rules and stuck rules, in the order in which those of one trigger are tried.
    pub(crate) endings: Vec<Ending>,
    /// What `choose` offers in quotes.
    pub(crate) words: Vec<String>,
    /// Whether a placement is written `X@b2`.
    pub(crate) writes_kinds: bool,
    /// All that the move rules and endings mention.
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
}

#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub(crate) name: String,
    pub(crate) symbol: Option<String>,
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
    /// `None` for each seated player in turn.
    pub(crate) player: Option<PlayerId>,
    pub(crate) kind: KindId,
    pub(crate) cells: TermId,
    pub(crate) location: Location,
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
    pub(crate) location: Location,
    /// Whether it comes from a base.
    pub(crate) inherited: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct MoveRule {
    pub(crate) origin: Origin,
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
    Put {
        kind: TermId,
        cells: TermId,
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
