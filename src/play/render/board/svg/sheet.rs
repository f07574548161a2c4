//! Writes SVG elements, and keeps track of the room that they take.

use std::fmt::{self, Write};
use std::ops::{Add, Mul, Sub};

use super::super::canvas::{clusters, width};

/// Pixels in the width of a cell.
const SCALE: f64 = 44.0;
const MARGIN: f64 = 0.25;
/// The width of a character in a font of size 1: exact for most monospaced fonts, ample for others.
pub(super) const ADVANCE: f64 = 0.6;

/// A place, with y running down the page.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Xy(pub(super) f64, pub(super) f64);

impl Xy {
    pub(super) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub(super) fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }

    pub(super) fn unit(self) -> Self {
        self * (1.0 / self.length().max(1e-9))
    }

    /// Turned by a right angle.
    pub(super) fn normal(self) -> Self {
        Self(self.1, -self.0)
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

/// A length, written in pixels to one decimal place.
struct Pixels(f64);

impl fmt::Display for Pixels {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0 into 0.
        write!(out, "{}", (self.0 * SCALE * 10.0).round() / 10.0 + 0.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    Start,
    Middle,
    /// Centred, and bold.
    Emblem,
    /// From the start, in a font whose characters are all `ADVANCE` wide.
    Typed,
}

#[derive(Default)]
pub(super) struct Sheet {
    body: String,
    /// The top left and bottom right corners of all that is drawn.
    bounds: Option<(Xy, Xy)>,
}

impl Sheet {
    pub(super) fn bottom_left(&self) -> Xy {
        self.bounds.map_or(Xy::default(), |(least, most)| Xy(least.0, most.1))
    }

    fn cover(&mut self, centre: Xy, reach: Xy) {
        let (a, b) = (centre - reach, centre + reach);
        let (least, most) = self.bounds.unwrap_or((a, b));
        self.bounds = Some((Xy(least.0.min(a.0), least.1.min(a.1)), Xy(most.0.max(b.0), most.1.max(b.1))));
    }

    fn points(&mut self, points: &[Xy]) -> String {
        points.iter().for_each(|point| self.cover(*point, Xy::default()));
        points.iter().map(|Xy(x, y)| format!("{},{}", Pixels(*x), Pixels(*y))).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn polygon(&mut self, corners: &[Xy], fill: &str, outline: Option<&str>) {
        let points = self.points(corners);
        let _ = writeln!(self.body, r#"<polygon points="{points}" fill="{fill}"{}/>"#, stroke(outline));
    }

    pub(super) fn line(&mut self, points: &[Xy], colour: &str, thickness: f64) {
        self.open_line(points, colour, thickness, "");
    }

    pub(super) fn faded_line(&mut self, points: &[Xy], colour: &str, thickness: f64) {
        self.open_line(points, colour, thickness, r#" opacity="0.55""#);
    }

    pub(super) fn dashed_line(&mut self, points: &[Xy], colour: &str, thickness: f64) {
        self.open_line(points, colour, thickness, r#" stroke-dasharray="3 6""#);
    }

    fn open_line(&mut self, points: &[Xy], colour: &str, thickness: f64, more: &str) {
        let (points, thickness) = (self.points(points), Pixels(thickness));
        let _ =
            writeln!(self.body, r#"<polyline points="{points}" stroke="{colour}" stroke-width="{thickness}"{more}/>"#);
    }

    pub(super) fn circle(&mut self, centre: Xy, radius: f64, fill: &str, outline: Option<&str>) {
        self.round(centre, radius, &format!(r#"fill="{fill}"{}"#, stroke(outline)));
    }

    pub(super) fn ring(&mut self, centre: Xy, radius: f64, colour: &str, thickness: f64) {
        self.round(centre, radius, &format!(r#"stroke="{colour}" stroke-width="{}""#, Pixels(thickness)));
    }

    fn round(&mut self, centre: Xy, radius: f64, paint: &str) {
        self.cover(centre, Xy(radius, radius));
        let [x, y, radius] = [centre.0, centre.1, radius].map(Pixels);
        let _ = writeln!(self.body, r#"<circle cx="{x}" cy="{y}" r="{radius}" {paint}/>"#);
    }

    /// Writes one line, whose middle is at the height of `at`.
    pub(super) fn text(&mut self, at: Xy, text: &str, size: f64, colour: &str, anchor: Anchor) {
        let length = width(text) as f64 * size * ADVANCE;
        let is_centred = matches!(anchor, Anchor::Middle | Anchor::Emblem);
        self.cover(if is_centred { at } else { at + Xy(length / 2.0, 0.0) }, Xy(length / 2.0, size / 2.0));
        let manner = match anchor {
            Anchor::Start => String::new(),
            Anchor::Middle => r#" text-anchor="middle""#.to_owned(),
            Anchor::Emblem => r#" text-anchor="middle" font-weight="bold""#.to_owned(),
            Anchor::Typed => {
                format!(r#" font-family="DejaVu Sans Mono,Menlo,monospace" textLength="{}""#, Pixels(length))
            }
        };
        let [x, y, size] = [at.0, at.1 + size * 0.35, size].map(Pixels);
        let text = escaped(text);
        let _ =
            writeln!(self.body, r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}"{manner}>{text}</text>"#);
    }

    pub(super) fn document(&self, title: &str) -> String {
        let (least, most) = self.bounds.unwrap_or_default();
        let (corner, size) = (least - Xy(MARGIN, MARGIN), most - least + Xy(MARGIN, MARGIN) * 2.0);
        let [x, y, width, height] = [corner.0, corner.1, size.0, size.1].map(Pixels);
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}" role="img">
<title>{}</title>
<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#ffffff"/>
<g fill="none" stroke-linecap="round" stroke-linejoin="round" font-family="DejaVu Sans,Helvetica,Arial,sans-serif">
{}</g>
</svg>
"##,
            escaped(title),
            self.body
        )
    }
}

fn stroke(colour: Option<&str>) -> String {
    colour.map_or(String::new(), |colour| format!(r#" stroke="{colour}""#))
}

fn escaped(text: &str) -> String {
    clusters(text).concat().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
