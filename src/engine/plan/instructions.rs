//! The instruction set.

#![deny(clippy::wildcard_enum_match_arm)]

use std::sync::Arc;

use super::{Along, Fan, Label, MaskedShift, Quad, Rays, Register, Rows, Shapes, StepOffer};
use crate::model::position::Outcome;
use crate::model::typed;

/// Those that most games spend their time in, and those that jump. The rest are a [`Compute`] or a [`Change`].
#[derive(Clone, Debug)]
#[repr(u8, align(64))]
#[rustfmt::skip]
pub(crate) enum Instruction {
    // Sets.
    CopySet { to: Register, from: Register },
    Union { to: Register, a: Register, b: Register },
    Intersect { to: Register, a: Register, b: Register },
    Subtract { to: Register, a: Register, b: Register },
    Step { to: Register, step: MaskedShift },
    Row { to: Register, index: Register, rows: Rows },
    /// `from` is one cell or none.
    Flanked { to: Register, from: Register, mine: Register, theirs: Register, fan: Fan },
    /// The cells of `keep` from which a run of `theirs` leads to `mine`. The fan points back along it.
    Flankers { to: Register, mine: Register, theirs: Register, keep: Register, fan: Fan },
    /// A group from constant seeds. `to` keeps it, and `halo` its neighbours, to grow on from next time.
    /// It then does what `IfMeets` does with `target`.
    GrowingGroup { when: bool, to: Register, halo: Register, seeds: Register, within: Register, target: Register, goto: Label, rows: Rows },

    // Numbers.
    Copy { to: Register, from: Register },
    Entry { to: Register, index: Register, entries: Arc<[i64]> },
    Add { to: Register, a: Register, b: Register },
    Count { to: Register, set: Register },

    // Each `If` goes to its label if what it tests is equal to `when`.
    Jump { goto: Label },
    IfMeets { a: Register, b: Register, when: bool, goto: Label },
    IfWithin { a: Register, b: Register, when: bool, goto: Label },
    IfEqual { a: Register, b: Register, when: bool, goto: Label },
    IfLess { a: Register, b: Register, when: bool, goto: Label },
    /// For boards so small that the answer for every set is in a table.
    IfHasByTable { set: Register, when: bool, goto: Label, answers: Arc<[bool]> },
    IfHasByShapes { set: Register, when: bool, goto: Label, shapes: Arc<Shapes> },
    IfOffers { when: bool, goto: Label },
    If { test: Test, when: bool, goto: Label },

    // Each `Next` goes to its label with the next item if there is one. `cost` is that of one pass.
    NextCell { cell: Register, rest: Register, cost: u32, goto: Label },
    NextMember { index: Register, within: Register, cost: u32, goto: Label, rows: Rows },
    NextNumber { number: Register, last: Register, cost: u32, goto: Label },

    // Moves. The move to a cell is `base + (extra << shift) + cell`.
    Offer { cells: Register, extra: Register, shift: u8, weight: Register, make: Label, base: u64 },
    OfferSteps { offers: Arc<[StepOffer]> },
    /// `status` holds the position's status, which is stored only when the engine stops.
    Choose { status: Register },
    /// `Offer`, `IfOffers` and `Choose` in one, for a player whose moves are one set.
    ChooseCell { cells: Register, status: Register, stuck: Label, make: Label, base: u64 },
    /// `ChooseCell` and `Place` in one.
    ChooseAndPlace { cells: Register, status: Register, owner: Register, stuck: Label, make: Label, base: u64 },
    /// `Step` and `ChooseAndPlace` in one.
    StepAndPlace { status: Register, owner: Register, cells: MaskedShift, stuck: Label, make: Label, base: u64 },
    /// `OfferSteps`, `IfOffers` and `Choose` in one, for a few steps; with `sides`, `MoveOwnPiece` too.
    ChooseStep { status: Register, sides: Option<[Register; 2]>, stuck: Label, offers: Arc<[StepOffer]> },

    // Changes to the position. A set that does not apply is a spare register.
    /// Puts a piece on `to`, which is empty.
    Place { owner: Register },
    /// The same for one of two players who have one kind.
    MoveOwnPiece { mine: Register, theirs: Register },
    /// Moves those of `cells` that are in one set to another.
    Transfer { cells: Register, from: Register, to: Register },

    // Turns and results.
    /// Goes to the main rules of the player to move.
    Dispatch,
    Finish { ending: Option<u32>, status: Register, outcome: Outcome },

    Compute(Compute),
    Change(Change),
}

/// Works out a set or a number.
#[derive(Clone, Debug)]
#[rustfmt::skip]
pub(crate) enum Compute {
    LoadSet { to: Register, address: Register },
    StoreSet { address: Register, from: Register },
    /// The union of the rows of the cells of `from`.
    ImageByRows { to: Register, from: Register, rows: Rows },
    ImageByFan { to: Register, from: Register, fan: Fan },
    Slide { to: Register, from: Register, hit: bool, fan: Fan },
    /// Follows rays cell by cell through the cells of `through`. `end` and `length` are for flanking.
    Walk { walk: Along, to: Register, from: Register, through: Register, end: Register, length: Register, rays: Rays },
    Group { to: Register, seeds: Register, within: Register, rows: Rows },
    /// `ways` says for each pair of cells which of the first's rays is the straight line to the second.
    Between { to: Register, a: Register, b: Register, lines: Arc<(Rays, Vec<u16>)> },
    Beyond { to: Register, line: Register },
    /// The union of the second sets of those pairs whose first lies in `from`. `seen` is the last `from`.
    Gather { to: Register, from: Register, seen: Option<Register>, pairs: Arc<[Quad]> },
    Load { to: Register, address: Register },
    Store { address: Register, from: Register },
    Calculate { to: Register, a: Register, b: Register, operation: typed::Op },
    /// The sum of each weight times the number of cells that `set` shares with its set.
    Weigh { to: Register, set: Register, weights: Arc<[(Register, i64)]> },
    /// A cell's number is the board's span where there is no cell.
    OnlyCell { to: Register, set: Register },
    CellAt { to: Register, at: [Register; 3] },
    Last { to: Register },
    Neighbour { to: Register, of: u8, next: bool },
    /// Faults unless `choose` can offer these numbers.
    CheckRange { first: Register, last: Register },
}

/// Changes the position or the offers. `last` holds a cell's number.
#[derive(Clone, Debug)]
#[rustfmt::skip]
pub(crate) enum Change {
    /// Makes one move of those that are written alike.
    MergeOffers,
    ClearOffers,
    /// Adds the position to the history.
    Record,
    /// Moves the piece on `from` to `to`, in the first `sets` sets after the empty cells.
    MovePiece { sets: u8 },
    Remove { cells: Register, sets: u8 },
    /// Takes cells out of `sets` sets that follow one another.
    Clear { cells: Register, first: Register, sets: u8 },
    Turn { player: u8, stage: u32, last: Register },
    /// Hands the turn to the next player who is still in.
    PassTurn { from: u8, last: Register },
    /// Notes that an ending has forced a pass.
    Applied { ending: u32 },
    /// Puts a player out, or ends the game if that leaves only one.
    Lose { player: u8, last: Register, ending: u32 },
    /// Ends the game in favour of the best of the players' numbers.
    FinishBest { ending: u32, highest: bool, status: Register, numbers: Arc<[Register]> },
}

#[derive(Clone, Debug)]
#[rustfmt::skip]
pub(crate) enum Test {
    Same { a: Register, b: Register },
    HasByScan { set: Register, members: Arc<[Quad]> },
    Connects { set: Register, parts: Arc<(Rows, Vec<Register>)> },
    Repeated { times: Register },
    Out { player: u8 },
    /// Whether the position was loaded, and so has been through the stuck rules already.
    Loaded,
}

impl From<Compute> for Instruction {
    fn from(compute: Compute) -> Self {
        Self::Compute(compute)
    }
}

impl From<Change> for Instruction {
    fn from(change: Change) -> Self {
        Self::Change(change)
    }
}

#[rustfmt::skip]
impl Instruction {
    /// The labels in the instruction.
    pub(crate) fn labels(&mut self) -> Vec<&mut Label> {
        use Instruction::*;
        fn makes(offers: &mut Arc<[StepOffer]>) -> impl Iterator<Item = &mut Label> {
            Arc::make_mut(offers).iter_mut().map(|offer| &mut offer.make)
        }
        match self {
            OfferSteps { offers } => makes(offers).collect(),
            ChooseStep { offers, stuck, .. } => makes(offers).chain([stuck]).collect(),
            ChooseCell { stuck, make, .. } | ChooseAndPlace { stuck, make, .. } | StepAndPlace { stuck, make, .. } => vec![stuck, make],
            Jump { goto } | GrowingGroup { goto, .. } | IfMeets { goto, .. } | IfWithin { goto, .. } | IfEqual { goto, .. }
            | IfLess { goto, .. } | IfHasByTable { goto, .. } | IfHasByShapes { goto, .. } | IfOffers { goto, .. } | If { goto, .. }
            | NextCell { goto, .. } | NextMember { goto, .. } | NextNumber { goto, .. } | Offer { make: goto, .. } => vec![goto],
            CopySet { .. } | Union { .. } | Intersect { .. } | Subtract { .. } | Step { .. } | Row { .. } | Flanked { .. }
            | Flankers { .. } | Copy { .. } | Entry { .. } | Add { .. } | Count { .. } | Choose { .. } | Place { .. }
            | MoveOwnPiece { .. } | Transfer { .. } | Dispatch | Finish { .. } | Compute(_) | Change(_) => Vec::new(),
        }
    }

    /// About how many simple instructions this one is worth, on a board of `cells` cells.
    pub(crate) fn cost(&self, width: usize, cells: usize) -> usize {
        use {Instruction::*, self::Compute::*};
        match self {
            If { test: Test::HasByScan { members: quads, .. }, .. } | Compute(Gather { pairs: quads, .. }) => 1 + quads.len() / 4,
            IfHasByShapes { shapes, .. } => 1 + width * shapes.needed / 2,
            Compute(ImageByFan { fan, .. }) => 1 + width * fan.len() / 2,
            Compute(Slide { fan, .. }) | Flanked { fan, .. } | Flankers { fan, .. } => 2 * width * fan.len(),
            Compute(Walk { rays, .. }) => 4 * rays.iter().take(16).map(Vec::len).max().unwrap_or(1),
            Compute(ImageByRows { .. } | Group { .. }) | If { test: Test::Connects { .. }, .. } => 1 + cells * (1 + width / 2) / 4,
            Compute(Beyond { .. }) => 500,
            Compute(Weigh { weights, .. }) => 1 + weights.len() * width / 2,
            OfferSteps { offers } | ChooseStep { offers, .. } => 1 + offers.len() * width,
            NextMember { .. } => 0,
            CopySet { .. } | Union { .. } | Intersect { .. } | Subtract { .. } | Step { .. } | Row { .. } | GrowingGroup { .. }
            | Copy { .. } | Entry { .. } | Add { .. } | Count { .. } | Jump { .. } | IfMeets { .. } | IfWithin { .. } | IfEqual { .. }
            | IfLess { .. } | IfHasByTable { .. } | IfOffers { .. } | If { .. } | NextCell { .. } | NextNumber { .. } | Offer { .. }
            | Choose { .. } | ChooseCell { .. } | ChooseAndPlace { .. } | StepAndPlace { .. } | Place { .. } | MoveOwnPiece { .. }
            | Transfer { .. } | Dispatch | Finish { .. } | Change(_)
            | Compute(LoadSet { .. } | StoreSet { .. } | Between { .. } | Load { .. } | Store { .. } | Calculate { .. }
                | OnlyCell { .. } | CellAt { .. } | Last { .. } | Neighbour { .. } | CheckRange { .. }) => 1 + width / 4,
        }
    }
}
