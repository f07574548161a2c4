//! The values that rules work with.

use super::Rules;
use crate::model::bits::{CellSet, Family};
use crate::model::board::{Direction, Directions};

/// An index into `Rules::players`.
pub(crate) type PlayerId = usize;
/// An index into `Rules::kinds`.
pub(crate) type KindId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Number,
    Truth,
    Cells,
    Family,
    Directions,
    Player,
    Kind,
}

impl Type {
    /// As it reads in "this is …".
    pub(crate) fn described(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Truth => "a condition",
            Self::Cells => "a set of cells",
            Self::Family => "a family of sets",
            Self::Directions => "directions",
            Self::Player => "a player",
            Self::Kind => "a kind of piece",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Number(i64),
    Truth(bool),
    Cells(CellSet),
    Family(Family),
    Directions(Directions),
    Player(PlayerId),
    Kind(KindId),
}

impl Value {
    pub(crate) fn ty(&self) -> Type {
        match self {
            Self::Number(_) => Type::Number,
            Self::Truth(_) => Type::Truth,
            Self::Cells(_) => Type::Cells,
            Self::Family(_) => Type::Family,
            Self::Directions(_) => Type::Directions,
            Self::Player(_) => Type::Player,
            Self::Kind(_) => Type::Kind,
        }
    }

    /// A number, truth, player or kind, as a position stores it.
    pub(crate) fn as_number(&self) -> Option<i64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Truth(truth) => Some(truth.into()),
            Self::Player(index) | Self::Kind(index) => Some(index as i64),
            Self::Cells(_) | Self::Family(_) | Self::Directions(_) => None,
        }
    }

    /// As a rule file would write it.
    pub(crate) fn written(&self, rules: &Rules) -> String {
        let list = |items: Vec<String>| items.join(", ");
        let names = |cells: &CellSet| list(cells.iter().map(|cell| rules.board.name(cell).to_owned()).collect());
        match self {
            Self::Number(number) => number.to_string(),
            Self::Truth(truth) => truth.to_string(),
            Self::Cells(cells) => format!("{{{}}}", names(cells)),
            Self::Family(family) => {
                format!("[{}]", list(family.members().iter().map(|cells| format!("{{{}}}", names(cells))).collect()))
            }
            Self::Directions(directions) => {
                let each = directions.iter().map(|direction| match direction {
                    Direction::Offset([x, y, 0]) => format!("({x}, {y})"),
                    Direction::Offset([x, y, z]) => format!("({x}, {y}, {z})"),
                    Direction::Along { track, steps } => format!("{steps} along track {}", track + 1),
                    Direction::Route { route, steps } => format!("{steps} along {}", route.written(&rules.board)),
                });
                list(each.collect())
            }
            Self::Player(player) => rules.players[*player].name.clone(),
            Self::Kind(kind) => rules.kinds[*kind].name.clone(),
        }
    }

    /// The reverse of [`Self::as_number`].
    pub(crate) fn from_number(ty: Type, number: i64) -> Self {
        match ty {
            Type::Truth => Self::Truth(number != 0),
            Type::Player => Self::Player(number as PlayerId),
            Type::Kind => Self::Kind(number as KindId),
            _ => Self::Number(number),
        }
    }
}
