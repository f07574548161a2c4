//! Directions, and where they lead.

use std::sync::Arc;

use super::{Board, Route, Shape};
use crate::model::bits::{Cell, CellSet};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Direction {
    /// So many columns, rows and levels.
    Offset([i64; 3]),
    /// So many points along one track, backwards if negative.
    Along { track: usize, steps: i64 },
    /// So many steps along a route, backwards if negative.
    Route { route: Arc<Route>, steps: i64 },
}

impl Direction {
    pub(crate) fn times(&self, factor: i64) -> Self {
        match *self {
            Self::Offset(offset) => Self::Offset(offset.map(|part| part.saturating_mul(factor))),
            Self::Along { track, steps } => Self::Along { track, steps: steps.saturating_mul(factor) },
            Self::Route { ref route, steps } => {
                Self::Route { route: Arc::clone(route), steps: steps.saturating_mul(factor) }
            }
        }
    }

    /// Steps along different tracks, or along a route, have no sum.
    fn plus(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Offset(a), Self::Offset(b)) => Some(Self::Offset([0, 1, 2].map(|at| a[at].saturating_add(b[at])))),
            (Self::Along { track, steps }, Self::Along { track: same, steps: more }) if track == same => {
                Some(Self::Along { track: *track, steps: steps.saturating_add(*more) })
            }
            _ => None,
        }
    }

    fn stands_still(&self) -> bool {
        matches!(self, Self::Offset([0, 0, 0]) | Self::Along { steps: 0, .. } | Self::Route { steps: 0, .. })
    }
}

/// Distinct directions, sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Directions(Arc<[Direction]>);

impl Directions {
    pub(crate) fn offsets(offsets: impl IntoIterator<Item = [i64; 3]>) -> Self {
        offsets.into_iter().map(Direction::Offset).collect()
    }

    /// Those that lead somewhere. `up + down` counts in further sums, but is no way to go.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Direction> {
        self.0.iter().filter(|direction| !direction.stands_still())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        self.0.iter().chain(other.0.iter()).cloned().collect()
    }

    pub(crate) fn without(&self, other: &Self) -> Self {
        self.0.iter().filter(|direction| other.0.binary_search(direction).is_err()).cloned().collect()
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        self.0.iter().flat_map(|a| other.0.iter().filter_map(|b| a.plus(b))).collect()
    }

    pub(crate) fn times(&self, factor: i64) -> Self {
        self.0.iter().map(|direction| direction.times(factor)).collect()
    }
}

impl FromIterator<Direction> for Directions {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        let mut list: Vec<Direction> = directions.into_iter().collect();
        list.sort_unstable();
        list.dedup();
        Self(list.into())
    }
}

/// What `forward` means to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Facing {
    Up,
    Down,
    Right,
    Left,
}

impl Facing {
    pub(crate) fn offset(self) -> [i64; 3] {
        match self {
            Self::Up => [0, 1, 0],
            Self::Down => [0, -1, 0],
            Self::Right => [1, 0, 0],
            Self::Left => [-1, 0, 0],
        }
    }
}

impl Board {
    pub(crate) fn around(&self) -> Directions {
        match self.shape {
            Shape::Loose => Directions::default(),
            Shape::Tracks => (0..self.tracks.len())
                .flat_map(|track| [1, -1].map(|steps| Direction::Along { track, steps }))
                .collect(),
            Shape::Hexagons => self.unit_offsets(|[x, y, _]| x != y),
            Shape::Grid | Shape::Stack | Shape::Torus => self.unit_offsets(|_| true),
        }
    }

    pub(crate) fn orthogonal(&self) -> Directions {
        self.leap(0, 1)
    }

    pub(crate) fn diagonal(&self) -> Directions {
        self.unit_offsets(|[x, y, z]| x.abs() + y.abs() + z.abs() > 1)
    }

    /// Every turn and mirror image of `(a, b)`.
    pub(crate) fn leap(&self, a: i64, b: i64) -> Directions {
        let signs = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
        let mirrored = signs.map(|(first, second)| (a.saturating_mul(first), b.saturating_mul(second)));
        let turned =
            mirrored.into_iter().flat_map(|(a, b)| [[a, b, 0], [b, a, 0], [a, 0, b], [b, 0, a], [0, a, b], [0, b, a]]);
        Directions::offsets(turned.filter(|[_, _, z]| *z == 0 || self.shape == Shape::Stack))
    }

    fn unit_offsets(&self, keep: impl Fn([i64; 3]) -> bool) -> Directions {
        let cube = (0..27).map(|index| [index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1]);
        let possible = |offset: &[i64; 3]| *offset != [0; 3] && (offset[2] == 0 || self.shape == Shape::Stack);
        Directions::offsets(cube.filter(possible).filter(|offset| keep(*offset)))
    }

    pub(crate) fn neighbour(&self, cell: Cell, direction: &Direction) -> Option<Cell> {
        match *direction {
            Direction::Offset([right, up, above]) => {
                let point = self.point(cell)?;
                let go = |from: usize, by: i64, size: usize| match self.shape {
                    Shape::Torus => (from as i64 + by.rem_euclid(size as i64)) % size as i64,
                    _ => by.saturating_add(from as i64),
                };
                self.at(
                    go(point.x, right, self.width),
                    go(point.y, up, self.height),
                    above.saturating_add(point.z as i64),
                )
            }
            Direction::Along { track, steps } => {
                let track = &self.tracks[track];
                let here = track.points.iter().position(|point| *point == cell)?;
                track.point_after(here, steps).filter(|cell| self.all.contains(*cell))
            }
            Direction::Route { ref route, steps } => route.cell_after(cell, steps),
        }
    }

    /// The cells after `start` in one direction, up to an edge, a hole or `start` itself.
    pub(crate) fn ray(&self, start: Cell, direction: &Direction) -> impl Iterator<Item = Cell> {
        std::iter::successors(self.neighbour(start, direction), move |cell| self.neighbour(*cell, direction))
            .take_while(move |cell| *cell != start)
    }

    /// The cells on which pieces fall that are dealt from `start`, passing those in `over`, and whether they then go round
    /// again. On a ring, `start` is the last.
    pub(crate) fn sowing_path(&self, start: Cell, direction: &Direction, over: &CellSet) -> (Vec<Cell>, bool) {
        let mut path: Vec<Cell> = self.ray(start, direction).collect();
        let is_ring = self.neighbour(path.last().copied().unwrap_or(start), direction) == Some(start);
        path.extend(is_ring.then_some(start));
        path.retain(|cell| !over.contains(*cell));
        (path, is_ring)
    }

    pub(crate) fn step(&self, from: &CellSet, directions: &Directions) -> CellSet {
        from.iter().flat_map(|cell| directions.iter().filter_map(move |way| self.neighbour(cell, way))).collect()
    }

    /// The cells that lack a neighbour. On tracks, those are the ends of tracks and the points on none.
    pub(crate) fn edge(&self, directions: &Directions) -> CellSet {
        let applies = |cell: Cell, direction: &Direction| match *direction {
            Direction::Offset(_) | Direction::Route { .. } => true,
            Direction::Along { track, .. } => self.tracks[track].points.contains(&cell),
        };
        let is_edge = |cell: &Cell| {
            let mut ways = directions.iter().filter(|way| applies(*cell, way)).peekable();
            let isolated = ways.peek().is_none() && self.shape == Shape::Tracks;
            isolated || ways.any(|way| self.neighbour(*cell, way).is_none())
        };
        self.all.iter().filter(is_edge).collect()
    }

    /// The `depth` rows or columns at the back of a player who faces that way.
    pub(crate) fn home(&self, facing: Facing, depth: i64) -> CellSet {
        self.cells_where(|point| {
            let from_back = match facing {
                Facing::Up => point.y,
                Facing::Down => self.height - 1 - point.y,
                Facing::Right => point.x,
                Facing::Left => self.width - 1 - point.x,
            };
            (from_back as i64) < depth
        })
    }
}
