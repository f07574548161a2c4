//! Places and outlines on a page. Lengths are in cells: a piece is a little less than 1 across.

use std::ops::{Add, Mul, Sub};

/// Degrees between the corners of a polygon that stands for an arc.
const ARC_STEP: f64 = 4.0;

/// A place, with y running down the page.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Xy(pub(crate) f64, pub(crate) f64);

impl Xy {
    /// A step of length 1, so many degrees clockwise from straight up.
    pub(crate) fn bearing(degrees: f64) -> Self {
        Self(degrees.to_radians().sin(), -degrees.to_radians().cos())
    }

    pub(crate) fn mean(places: &[Self]) -> Self {
        places.iter().fold(Self::default(), |sum, place| sum + *place) * (1.0 / places.len().max(1) as f64)
    }

    pub(crate) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }

    pub(crate) fn unit(self) -> Self {
        self * (1.0 / self.length().max(1e-9))
    }

    /// Turned by a right angle.
    pub(crate) fn normal(self) -> Self {
        Self(self.1, -self.0)
    }

    /// The place that is this share of the way to `other`.
    pub(crate) fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// How far it is from the nearest place on a straight line between two ends.
    pub(crate) fn distance_to(self, (from, to): (Self, Self)) -> f64 {
        let share = (self - from).dot(to - from) / (to - from).dot(to - from).max(1e-9);
        (self - from.towards(to, share.clamp(0.0, 1.0))).length()
    }
}

impl Add for Xy {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Xy {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Xy {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outline {
    Point(Xy),
    /// A centre and a radius.
    Circle(Xy, f64),
    Line(Vec<Xy>),
    Polygon(Vec<Xy>),
}

impl Outline {
    /// `reach` is from the centre to the lower right corner.
    pub(crate) fn rectangle(centre: Xy, reach: Xy) -> Self {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        Self::Polygon(corners.map(|(x, y)| centre + Xy(x * reach.0, y * reach.1)).to_vec())
    }

    /// The part of a ring that lies between two bearings.
    pub(super) fn sector(centre: Xy, (inner, outer): (f64, f64), (from, to): (f64, f64)) -> Self {
        let steps = ((to - from).abs() / ARC_STEP).ceil().max(1.0) as u32;
        let ways = (0..=steps).map(|step| Xy::bearing(from + (to - from) * f64::from(step) / f64::from(steps)));
        let mut corners: Vec<Xy> = ways.clone().map(|way| centre + way * outer).collect();
        corners.extend(ways.rev().map(|way| centre + way * inner));
        corners.dedup();
        Self::Polygon(corners)
    }

    /// The straight parts of a line, or the sides of a polygon.
    pub(crate) fn edges(&self) -> Vec<(Xy, Xy)> {
        match self {
            Self::Point(_) | Self::Circle(..) => Vec::new(),
            Self::Line(places) => places.iter().copied().zip(places.iter().copied().skip(1)).collect(),
            Self::Polygon(places) => places.iter().copied().zip(places.iter().copied().cycle().skip(1)).collect(),
        }
    }

    /// Half-way along a line, or the centre of gravity of anything else.
    pub(crate) fn middle(&self) -> Xy {
        match self {
            Self::Point(centre) | Self::Circle(centre, _) => *centre,
            Self::Line(_) => self.along(0.5),
            Self::Polygon(corners) => {
                let (mut moment, mut area) = (Xy::default(), 0.0);
                for (a, b) in self.edges() {
                    let wedge = a.dot(b.normal());
                    (moment, area) = (moment + (a + b) * wedge, area + wedge);
                }
                let is_flat = area.abs() < 1e-3;
                if is_flat { Xy::mean(corners) } else { moment * (1.0 / (3.0 * area)) }
            }
        }
    }

    /// The place that is this share of the way along its edges.
    pub(crate) fn along(&self, share: f64) -> Xy {
        let edges = self.edges();
        let mut left = share * edges.iter().map(|(from, to)| (*to - *from).length()).sum::<f64>();
        for &(from, to) in &edges {
            if left <= (to - from).length() {
                return from + (to - from).unit() * left;
            }
            left -= (to - from).length();
        }
        edges.last().map_or(Xy::default(), |edge| edge.1)
    }

    /// How far it reaches from `place` in the direction of `way`.
    pub(crate) fn reach(&self, place: Xy, way: Xy) -> f64 {
        match self {
            Self::Point(_) | Self::Line(_) => 0.0,
            Self::Circle(centre, radius) => (*centre - place).dot(way) + radius,
            Self::Polygon(corners) => corners.iter().map(|corner| (*corner - place).dot(way)).fold(0.0, f64::max),
        }
    }
}
