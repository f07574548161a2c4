//! A rule file as it is written. Names are not looked up yet, and keep their letter case.

use crate::language::text::Span;

#[derive(Clone, Debug, Default)]
pub(crate) struct File {
    pub(crate) statements: Vec<Statement>,
}

/// A name, or a numeral in a place where it can only be the name of a cell or a kind.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

/// Text without its quotes and common indentation. The span includes the quotes.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    pub(crate) text: String,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub(crate) kind: StatementKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StatementKind {
    Game {
        title: Text,
        base: Option<Text>,
    },
    About(Text),
    Option {
        name: Name,
        default: Literal,
        bounds: Option<(i64, i64)>,
    },
    Players {
        seats: Option<Expr>,
        players: Vec<PlayerDeclaration>,
    },
    Board {
        shape: BoardShape,
        without: Option<Expr>,
    },
    Picture(Text),
    Drawing(Text),
    Shade {
        cells: Expr,
        player: Option<Name>,
    },
    /// `number`: second names for cells or members, counted along the rows from a corner.
    Numbering {
        items: Expr,
        from_bottom: bool,
        from_right: bool,
    },
    Piles,
    MaySwap,
    Pieces {
        shared: bool,
        kinds: Vec<KindDeclaration>,
    },
    Hand {
        count: Expr,
        kinds: Vec<Named>,
        player: Option<Name>,
    },
    /// `words` are the player, the kind, both or neither.
    Start {
        count: Option<Expr>,
        words: Vec<Name>,
        cells: Expr,
    },
    Value {
        amount: Expr,
        cells: Expr,
    },
    Let(Let),
    Var {
        name: Name,
        initial: Expr,
        each: bool,
    },
    Move(Box<MoveRule>),
    Stage {
        name: Name,
        rules: Vec<MoveRule>,
    },
    Leave(Leave),
    Ending(Ending),
    /// A label, or the keyword of a statement in any letter case.
    Drop(Name),
    Test(Test),
    /// A statement with a syntax error, and what it seems to declare, so that no errors follow from it.
    Broken {
        keyword: Option<String>,
        names: Vec<Name>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Literal {
    Number(i64),
    Truth(bool),
}

impl std::fmt::Display for Literal {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Truth(truth) => truth.fmt(out),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PlayerDeclaration {
    pub(crate) name: Name,
    pub(crate) symbol: Option<Text>,
    pub(crate) facing: Option<Name>,
}

#[derive(Clone, Debug)]
pub(crate) enum BoardShape {
    /// `grid(3, 3)` and any other name with numbers; the name is checked later.
    Sized {
        name: Name,
        sizes: Vec<Expr>,
    },
    Tracks(Vec<Vec<Name>>),
    Cells(Vec<Named>),
}

/// One cell or kind, or a run of numbered ones.
#[derive(Clone, Debug)]
pub(crate) enum Named {
    One(Name),
    /// Each end is a numeral or the name of a number.
    Range(Expr, Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct KindDeclaration {
    pub(crate) named: Named,
    /// None, one, or one for each player.
    pub(crate) symbols: Vec<Text>,
}

#[derive(Clone, Debug)]
pub(crate) struct Let {
    pub(crate) name: Name,
    pub(crate) parameters: Vec<Name>,
    pub(crate) body: LetBody,
}

#[derive(Clone, Debug)]
pub(crate) enum LetBody {
    /// Also a lone name or call, which may turn out to name effects.
    Value(Expr),
    Effects(Vec<Effect>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Priority {
    Chance,
    Must,
    Ordinary,
}

#[derive(Clone, Debug)]
pub(crate) struct MoveRule {
    pub(crate) label: Option<Name>,
    pub(crate) priority: Priority,
    pub(crate) action: Action,
    pub(crate) for_each: Option<ForEach>,
    pub(crate) when: Option<Expr>,
    pub(crate) weight: Option<Expr>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) called: Option<Called>,
    pub(crate) span: Span,
}

/// `for NAME in RANGE`. The range may be a `Range`.
#[derive(Clone, Debug)]
pub(crate) struct ForEach {
    pub(crate) name: Name,
    pub(crate) range: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Called {
    pub(crate) text: Text,
    /// Where the rest of the rule ends.
    pub(crate) rule_end: usize,
}

/// `must leave`.
#[derive(Clone, Debug)]
pub(crate) struct Leave {
    pub(crate) label: Option<Name>,
    /// `None` for a condition.
    pub(crate) extreme: Option<Extreme>,
    pub(crate) value: Expr,
    pub(crate) called: Option<Called>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extreme {
    Highest,
    Lowest,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Place { kinds: Choices, cells: Expr },
    Move { from: Expr, to: Expr },
    Take(Expr),
    Pass,
    Choose(Choices),
    ChoosePair { from: Expr, to: Expr },
    Sow { cells: Expr, direction: Expr, over: Option<Expr> },
}

#[derive(Clone, Debug)]
pub(crate) enum Choices {
    Any,
    /// Empty in `place on …`. Items may be `Range`s, and after `choose` also `Text`.
    Listed(Vec<Expr>),
}

#[derive(Clone, Debug)]
pub(crate) struct Effect {
    pub(crate) kind: EffectKind,
    pub(crate) condition: Option<Expr>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum EffectKind {
    Remove(Expr),
    Change {
        cells: Expr,
        into: Expr,
    },
    /// `what` is the player, the kind, both or neither.
    Put {
        count: Option<Expr>,
        what: Vec<Expr>,
        cells: Expr,
    },
    Shift {
        cells: Expr,
        direction: Expr,
    },
    Set {
        var: Name,
        arguments: Vec<Expr>,
        value: Expr,
    },
    Add {
        amount: Expr,
        var: Name,
        arguments: Vec<Expr>,
    },
    Again,
    Continue(Name),
    Say(Vec<Phrase>),
    /// A `let` that names effects.
    Call {
        name: Name,
        arguments: Vec<Expr>,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Phrase {
    Words(String),
    Value(Expr),
}

/// When an ending is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trigger {
    AfterMove,
    EveryoneStuck,
    Stuck,
}

#[derive(Clone, Debug)]
pub(crate) struct Ending {
    pub(crate) label: Option<Name>,
    pub(crate) verdict: Verdict,
    pub(crate) trigger: Trigger,
    /// `None` only for a stuck rule with no `and`.
    pub(crate) condition: Option<Expr>,
    pub(crate) called: Option<Called>,
}

#[derive(Clone, Debug)]
pub(crate) enum Verdict {
    Win,
    Lose,
    Draw,
    PlayerWins(Name),
    Highest(Expr),
    Lowest(Expr),
    /// `pass when stuck`.
    Pass,
}

#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub(crate) title: Text,
    pub(crate) settings: Vec<(Name, Literal)>,
    pub(crate) steps: Vec<TestStep>,
}

#[derive(Clone, Debug)]
pub(crate) struct TestStep {
    pub(crate) kind: TestStepKind,
    pub(crate) span: Span,
}

/// Moves are kept as typed, without comments, for the move reader. A result is its winner, or `None` for a draw.
#[derive(Clone, Debug)]
pub(crate) enum TestStepKind {
    Play(Text),
    /// Starts the game afresh from a position.
    Position(Text),
    Holds(Expr),
    Legal(Text),
    Illegal(Text),
    Perft(Vec<u64>),
    Solved(Option<Name>),
    Result(Option<Name>),
    Never(Option<Name>),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Literal(Literal),
    /// Includes `from` and `to`.
    Name(String),
    /// Includes `if(…)`. Arguments may be `Range`s.
    Call {
        name: Name,
        arguments: Vec<Expr>,
    },
    Cells(Vec<Name>),
    Family(Vec<Expr>),
    /// `[CELLS for NAME in RANGE]`.
    For(Box<Expr>, Box<ForEach>),
    Range(Box<Expr>, Box<Expr>),
    Text(String),
    Brackets(Box<Expr>),
    Prefix(Prefix, Box<Expr>),
    /// Operators of one strength, applied from the left. Flat, so that a long chain is no deep tree.
    Chain(Box<Expr>, Vec<Link>),
    Where {
        set: Box<Expr>,
        name: Option<Name>,
        condition: Box<Expr>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub(crate) operator: Operator,
    pub(crate) operator_span: Span,
    pub(crate) operand: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prefix {
    Not,
    Some,
    No,
    Minus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Otherwise,
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Has,
    In,
    Within,
    Through,
    Union,
    Intersection,
    Plus,
    Minus,
    Times,
    Divide,
    Remainder,
}
