//! Every built-in name, described once for the type checker, the help and the editor.

use crate::model::typed::Type;

/// What may stand in one place of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parameter {
    Of(Type),
    /// Cells or a family.
    Items,
    /// A number, or a range of them.
    Range,
    /// A number worked out with each item of the first argument as `it`.
    NumberOfIt,
    /// As many sets of cells as there are arguments left.
    Sets,
    /// As many tracks as there are arguments left.
    Tracks,
    /// As many names of vars as there are arguments left.
    Vars,
    Anything,
}

impl Parameter {
    pub(crate) fn takes_the_rest(self) -> bool {
        matches!(self, Self::Sets | Self::Tracks | Self::Vars)
    }
}

#[derive(Debug)]
pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    /// How it is written, with optional arguments in square brackets.
    pub(crate) usage: &'static str,
    /// The ways to call it. An empty one means the name alone.
    pub(crate) forms: &'static [&'static [Parameter]],
    /// `None` if it depends on the use.
    pub(crate) result: Option<Type>,
    pub(crate) help: &'static str,
    /// One statement that uses it.
    pub(crate) example: &'static str,
}

/// The built-in of that name, in any letter case.
pub(crate) fn find(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.name.eq_ignore_ascii_case(name))
}

const N: Parameter = Parameter::Of(Type::Number);
const S: Parameter = Parameter::Of(Type::Cells);
const D: Parameter = Parameter::Of(Type::Directions);
const F: Parameter = Parameter::Of(Type::Family);
const P: Parameter = Parameter::Of(Type::Player);
const K: Parameter = Parameter::Of(Type::Kind);
const C: Parameter = Parameter::Of(Type::Truth);
use Parameter::{Anything, Items, NumberOfIt, Range, Sets, Tracks, Vars};

macro_rules! builtins {
    ($($result:expr => { $($name:literal $usage:literal $([$($parameter:expr),*])+ $help:literal $example:literal;)* })*) => {
        &[$($(Builtin {
            name: $name,
            usage: $usage,
            forms: &[$(&[$($parameter),*]),+],
            result: $result,
            help: $help,
            example: $example,
        }),*),*]
    };
}

pub(crate) const BUILTINS: &[Builtin] = builtins! {
    Some(Type::Cells) => {
        "all" "all" [] "Every cell of the board." "choose all";
        "empty" "empty" [] "The cells with no piece on them." "place on empty";
        "filled" "filled" [] "The cells with a piece on them, shared pieces too." "take filled";
        "mine" "mine" [] "The cells that my pieces are on." "win when mine has line(3)";
        "theirs" "theirs" [] "The cells that any other player's pieces are on." "win when no theirs and moves > 2";
        "from" "from" [] "The cell that the move leaves; empty if it has none." "move mine to step(from) & empty";
        "to" "to" [] "The cell that the move lands on, takes or chooses; empty if it has none." "win when to in edge(forward)";
        "last" "last" [] "The `to` of the move before; empty if there is none." "place on empty - step(last)";
        "it" "it" [] "The cell or member that the nearest `where` or `sum` is asking about." "place on empty where x(it) = y(it)";
        "row" "row(n) or row(a..b)" [Range] "A row, or several, counted from 1 at the bottom, through every level." "start on row(1..2)";
        "column" "column(n) or column(a..b)" [Range] "A column, or several, counted from 1 on the left, through every level." "place on empty & column(2)";
        "level" "level(n) or level(a..b)" [Range] "A level, or several, counted from 1 at level A." "place on empty & level(1)";
        "cell" "cell(x, y [, z])" [N, N] [N, N, N] "The cell in column x, row y and level z, each from 1; empty if off the board." "start on cell(2, 1)";
        "home" "home(n)" [N] "The n rows or columns at my back." "start on home(2)";
        "edge" "edge([D])" [] [D] "The cells that lack a neighbour in some direction of D." "place on empty - edge(around)";
        "step" "step(S [, D])" [S] [S, D] "The cells one step from any cell of S." "move mine to step(from, orthogonal) & empty";
        "slide" "slide(S [, D])" [S] [S, D] "The empty cells from S along each direction, up to the first piece." "move mine to slide(from, diagonal)";
        "hit" "hit(S [, D])" [S] [S, D] "The first piece from S along each direction." "move mine to hit(from, orthogonal) & theirs";
        "jump" "jump(S, OVER [, D])" [S, S] [S, S, D] "The cell directly beyond each neighbour of S that is in OVER." "move mine to jump(from, theirs) & empty";
        "between" "between(a, b)" [S, S] "The cells strictly between two single cells on their one shortest straight line." "move mine to jump(from, theirs) & empty then remove between(from, to)";
        "beyond" "beyond(L)" [S] "The cell past each end of the straight line L." "win when mine has line(5) where no beyond(it) & mine";
        "flanked" "flanked(S [, n] [, D])" [S] [S, N] [S, D] [S, N, D] "Unbroken runs of theirs (of exactly n) that start next to S and end at one of mine." "place on empty then change flanked(to) into me";
        "group" "group(S, IN [, D])" [S, S] [S, S, D] "The cells of IN that steps along D, through IN, reach from a cell of `S & IN`." "win when count(group(to, mine)) >= 6";
        "cover" "cover(F)" [F] "Every cell of every member of a family." "take theirs - cover(line(3) within theirs)";
    }
    Some(Type::Directions) => {
        "up" "up" [] "Towards higher rows." "place on empty - step(empty, up)";
        "down" "down" [] "Towards lower rows." "move mine to slide(from, down)";
        "left" "left" [] "Towards column a." "move mine to step(from, left) & empty";
        "right" "right" [] "Away from column a." "win when mine has line(3, right)";
        "above" "above" [] "From level A towards level B." "place on empty - step(empty, above)";
        "below" "below" [] "From level B towards level A." "place on empty when no step(to, below) & empty";
        "forward" "forward" [] "The way I face." "move mine to step(from, forward) & empty";
        "backward" "backward" [] "Against the way I face." "move mine to step(from, backward) & empty";
        "sideways" "sideways" [] "To my left and to my right." "move mine to step(from, forward + sideways) & theirs";
        "orthogonal" "orthogonal" [] "Along one axis." "win when mine has line(3, orthogonal)";
        "diagonal" "diagonal" [] "To the neighbours that are not along one axis." "move mine to step(from, diagonal) & empty";
        "around" "around" [] "To every neighbour. Directions that are left out are these." "move mine to step(from, 2 * around) & empty";
        "leap" "leap(a, b)" [N, N] "Every turn and mirror image of a step of a one way and b another." "move mine to step(from, leap(1, 2)) - mine";
        "route" "route(a1-b1-b2, …)" [Tracks] "One direction that bends: from each listed cell to the next." "move mine to step(from, route(a1-b1-b2-a2-a1)) & empty";
    }
    Some(Type::Family) => {
        "line" "line(n [, D])" [N] [N, D] "Every straight run of n different cells, each one step from the next." "win when mine has line(4)";
        "rows" "rows" [] "Every row." "win when mine has rows";
        "columns" "columns" [] "Every column." "place on empty & cover(columns through last) otherwise empty";
        "levels" "levels" [] "Every level." "draw when filled has levels";
        "blocks" "blocks(w, h)" [N, N] "Every whole rectangle of w by h cells on one level." "win when mine has blocks(2, 2)";
        "tiles" "tiles(w, h)" [N, N] "The rectangles of w by h cells that tile the board from a1." "place on empty - cover(tiles(2, 2) through last)";
        "subsets" "subsets(S, n)" [S, N] "Every choice of n cells from S." "win when mine has subsets(row(1), 2)";
        "shapes" "shapes(S)" [S] "Every copy of S that lies on the board: moved, turned and mirrored." "win when mine has shapes({a1, a2, b1})";
    }
    Some(Type::Number) => {
        "count" "count(S)" [Items] "How many cells a set has, or members a family." "highest count(mine) wins when no empty";
        "pile" "pile(S)" [S] "How many pieces are on S, covered or not." "place on all where pile(it) < 2";
        "value" "value(S)" [S] "The sum of the cells' values." "place on empty then add value(to) to score";
        "worth" "worth(S)" [S] "The sum of the pieces' worth: its number for a kind named by one, 1 for others." "win when some line(3) within filled where worth(it) = 15";
        "sum" "sum(S, N)" [Items, NumberOfIt] "N added up, with each cell or member of S as `it`." "highest sum(mine, y(it)) wins when no empty";
        "x" "x(c)" [S] "A cell's column, from 1; 0 unless c is exactly one cell." "place on empty where x(it) > 1";
        "y" "y(c)" [S] "A cell's row, from 1; 0 unless c is exactly one cell." "place on empty then add y(to) to score";
        "z" "z(c)" [S] "A cell's level, from 1; 0 unless c is exactly one cell." "place on empty when z(to) = 1";
        "hand" "hand or hand([p] [, kind])" [] [P] [K] [P, K] "How many pieces I have left to place, or p has: of every limited kind, or of one." "move mine to step(from) & empty when hand = 0";
        "score" "score or score(p)" [] [P] "My score, or p's: a var that each player has, starting at 0." "win when score >= score(next) + 3";
        "moves" "moves" [] "Moves so far. Endings count the move just made; its effects do not." "draw when moves >= 100";
        "min" "min(a, b)" [N, N] "The smaller of two numbers." "place on empty then set score = min(score + 1, 5)";
        "max" "max(a, b)" [N, N] "The larger of two numbers." "place on empty then add 12 / max(1, count(theirs)) to score";
        "abs" "abs(a)" [N] "A number without its sign." "win when abs(count(mine) - count(theirs)) > 3";
    }
    Some(Type::Truth) => {
        "connects" "connects(S, A, B, …)" [S, S, Sets] "Whether one group of S shares a cell with each of A, B and so on." "win when connects(mine, edge(up), edge(down))";
        "repeated" "repeated(n [, VAR, …])" [N] [N, Vars] "Whether the position has now stood at least n times, those vars aside. In endings and `must leave` only." "draw when repeated(3)";
    }
    Some(Type::Player) => {
        "me" "me" [] "The player who is moving; in an ending, the one who has just moved or is stuck." "place on empty then change step(to) into me";
        "next" "next" [] "The player after me in turn order, among those still in the game." "next wins when count(mine) > 5";
        "previous" "previous" [] "The player before me in turn order, among those still in the game." "previous wins when stuck";
    }
    None => {
        "chosen" "chosen" [] "The number or kind that `choose` named, or the kind that `place` put down." "chance choose 1..6 then add chosen to score";
        "before" "before(X)" [Anything] "X in the position just before this move. In effects, endings and `must leave` only." "move mine to step(from) - mine then add 1 to score if to in before(theirs)";
        "if" "if(C, A, B)" [C, Anything, Anything] "A if the condition holds, otherwise B. It works for every type." "move mine to if(count(mine) = 3, all, step(from)) & empty";
    }
};
