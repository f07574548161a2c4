//! What a term reads.

use crate::model::typed::Op;

bitflags::bitflags! {
    /// What a term's value depends on, besides its locals.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Uses: u16 {
        const ME = 1;
        /// `next` or `previous`, and so who has dropped out.
        const ORDER = 1 << 1;
        const PIECES = 1 << 2;
        const HANDS = 1 << 3;
        const VARS = 1 << 4;
        const FROM = 1 << 5;
        const TO = 1 << 6;
        const LAST = 1 << 7;
        const CHOSEN = 1 << 8;
        const MOVES = 1 << 9;
        const REPEATED = 1 << 10;
        /// The position before the move. What is read there counts too.
        const BEFORE = 1 << 11;
        /// The pieces under the top ones.
        const PILES = 1 << 12;
    }
}

impl Op {
    /// What it reads itself, besides its arguments. A term that reads nothing is worked out before play.
    pub(crate) fn reads(&self) -> Uses {
        match self {
            Self::Me | Self::ByPlayer | Self::Home => Uses::ME,
            Self::Next | Self::Previous => Uses::ME | Uses::ORDER,
            Self::Theirs | Self::Flanked => Uses::ME | Uses::PIECES,
            Self::Empty | Self::Filled | Self::Pieces | Self::Slide | Self::Hit | Self::Worth => Uses::PIECES,
            Self::Pile => Uses::PIECES | Uses::PILES,
            Self::From => Uses::FROM,
            Self::To => Uses::TO,
            Self::Last => Uses::LAST,
            Self::Chosen => Uses::CHOSEN,
            Self::Moves => Uses::MOVES,
            Self::Var(_) => Uses::VARS,
            Self::Hand => Uses::HANDS,
            Self::Repeated(_) => Uses::REPEATED,
            Self::Before => Uses::BEFORE,
            Self::Constant(_) | Self::Local(_) | Self::Bind(_) | Self::If | Self::Otherwise => Uses::empty(),
            Self::And | Self::Or | Self::Not | Self::Equal | Self::Less => Uses::empty(),
            Self::Has | Self::In | Self::Some | Self::Connects => Uses::empty(),
            Self::Where(_) | Self::Sum(_) | Self::For(_) | Self::List | Self::Cover => Uses::empty(),
            Self::Within | Self::Through | Self::Union | Self::Intersection | Self::Difference => Uses::empty(),
            Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder => Uses::empty(),
            Self::Min | Self::Max | Self::Abs | Self::Stretch => Uses::empty(),
            Self::Slice(_) | Self::Cell | Self::Edge | Self::Step | Self::Jump => Uses::empty(),
            Self::Between | Self::Beyond | Self::Group => Uses::empty(),
            Self::Count | Self::CellValues | Self::Coordinate(_) => Uses::empty(),
        }
    }

    /// The slot that it fills for its last argument.
    pub(crate) fn binds(&self) -> Option<u8> {
        if let Self::Bind(slot) | Self::Where(slot) | Self::Sum(slot) | Self::For(slot) = self {
            Some(*slot)
        } else {
            None
        }
    }
}
