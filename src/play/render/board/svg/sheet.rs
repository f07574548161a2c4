//! Writes SVG elements, and keeps track of the room that they take.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use super::super::canvas::{clusters, width};
use super::PAPER;
use crate::model::drawing::{Outline, Xy};

/// Pixels in the width of a cell.
const SCALE: f64 = 44.0;
const MARGIN: f64 = 0.25;
const HAIRLINE: f64 = 1.0 / SCALE;
/// The width of a character in a monospaced font of size 1.
pub(super) const ADVANCE: f64 = 0.6;
/// The radius of a point: a piece would just cover it.
const POINT: f64 = 0.49;

/// A length, written in pixels to one decimal place.
struct Pixels(f64);

impl fmt::Display for Pixels {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0 into 0.
        write!(out, "{}", (self.0 * SCALE * 10.0).round() / 10.0 + 0.0)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Paint<'a> {
    fill: Option<&'a str>,
    /// A colour and a thickness.
    stroke: Option<(&'a str, f64)>,
    more: &'static str,
}

impl<'a> Paint<'a> {
    pub(super) fn filled(colour: impl Into<Option<&'a str>>) -> Self {
        Self { fill: colour.into(), ..Self::default() }
    }

    pub(super) fn pen(colour: &'a str, thickness: f64) -> Self {
        Self::default().stroked(colour, thickness)
    }

    pub(super) fn stroked(self, colour: &'a str, thickness: f64) -> Self {
        Self { stroke: Some((colour, thickness)), ..self }
    }

    pub(super) fn edged(self, colour: &'a str) -> Self {
        self.stroked(colour, HAIRLINE)
    }

    pub(super) fn refilled(self, colour: Option<&'a str>) -> Self {
        Self { fill: colour.or(self.fill), ..self }
    }

    pub(super) fn faded(self) -> Self {
        Self { more: r#" opacity="0.55""#, ..self }
    }

    pub(super) fn dashed(self) -> Self {
        Self { more: r#" stroke-dasharray="3 5""#, ..self }
    }
}

impl fmt::Display for Paint<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(colour) = self.fill {
            write!(out, r#" fill="{colour}""#)?;
        }
        match self.stroke {
            Some((colour, HAIRLINE)) => write!(out, r#" stroke="{colour}""#)?,
            Some((colour, thickness)) => write!(out, r#" stroke="{colour}" stroke-width="{}""#, Pixels(thickness))?,
            None => {}
        }
        out.write_str(self.more)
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

impl Anchor {
    /// At least the length of text in DejaVu Sans, the widest of the fonts that a picture asks for.
    pub(super) fn length(self, text: &str, size: f64) -> f64 {
        let advance = |cluster: &String| match cluster.chars().next().unwrap_or(' ') {
            _ if width(cluster) > 1 => 1.3,
            ' ' | '!' | '\'' | '(' | ')' | ',' | '-' | '.' | '/' | ':' | ';' | 'I' | 'f' | 'i' | 'j' | 'l' | 'r'
            | 't' => 0.42,
            'm' | 'w' | 'M' | 'W' | '@' | '%' => 1.0,
            'a'..='z' | '0'..='9' | '{' | '}' | '_' => 0.64,
            ' '..='~' => 0.84,
            _ => 1.1,
        };
        size * match self {
            Self::Typed => width(text) as f64 * ADVANCE,
            Self::Start | Self::Middle => clusters(text).iter().map(advance).sum(),
            Self::Emblem => Self::Middle.length(text, 1.12),
        }
    }
}

#[derive(Default)]
pub(super) struct Sheet {
    body: String,
    /// Each pattern that is used, by its id.
    patterns: BTreeMap<String, String>,
    bounds: Option<(Xy, Xy)>,
    is_for_a_page: bool,
}

impl Sheet {
    pub(super) fn for_a_page() -> Self {
        Self { is_for_a_page: true, ..Self::default() }
    }

    /// The top left and bottom right corners of all that is drawn.
    pub(super) fn bounds(&self) -> (Xy, Xy) {
        self.bounds.unwrap_or_default()
    }

    fn cover(&mut self, centre: Xy, reach: Xy) {
        let (a, b) = (centre - reach, centre + reach);
        let (least, most) = self.bounds.unwrap_or((a, b));
        self.bounds = Some((Xy(least.0.min(a.0), least.1.min(a.1)), Xy(most.0.max(b.0), most.1.max(b.1))));
    }

    pub(super) fn shape(&mut self, outline: &Outline, paint: Paint) {
        self.element(outline, paint, "");
    }

    /// The shape that stands for a cell. It takes clicks even where it is not painted.
    pub(super) fn cell(&mut self, name: &str, outline: &Outline, paint: Paint) {
        let events = if matches!(outline, Outline::Line(_)) { "stroke" } else { "all" };
        self.element(outline, paint, &format!(r#" data-cell="{}" pointer-events="{events}""#, escaped(name)));
    }

    pub(super) fn line(&mut self, from: Xy, to: Xy, paint: Paint) {
        self.shape(&Outline::Line(vec![from, to]), paint);
    }

    pub(super) fn circle(&mut self, centre: Xy, radius: f64, paint: Paint) {
        self.shape(&Outline::Circle(centre, radius), paint);
    }

    fn element(&mut self, outline: &Outline, paint: Paint, more: &str) {
        let rim = paint.stroke.map_or(0.0, |(_, thickness)| thickness / 2.0);
        let opening = match outline {
            Outline::Point(centre) => return self.element(&Outline::Circle(*centre, POINT), paint, more),
            Outline::Circle(centre, radius) => {
                self.cover(*centre, Xy(radius + rim, radius + rim));
                let [x, y, radius] = [centre.0, centre.1, *radius].map(Pixels);
                format!(r#"circle cx="{x}" cy="{y}" r="{radius}""#)
            }
            Outline::Line(places) | Outline::Polygon(places) => {
                places.iter().for_each(|place| self.cover(*place, Xy(rim, rim)));
                let points: Vec<_> = places.iter().map(|Xy(x, y)| format!("{},{}", Pixels(*x), Pixels(*y))).collect();
                let tag = if matches!(outline, Outline::Line(_)) { "polyline" } else { "polygon" };
                format!(r#"{tag} points="{}""#, points.join(" "))
            }
        };
        let _ = writeln!(self.body, "<{opening}{paint}{more}/>");
    }

    /// A fill of slanting lines on a wash of their colour, which is written `#rrggbb`.
    pub(super) fn hatching(&mut self, colour: &str, degrees: usize, spacing: usize) -> String {
        let id = format!("hatch-{}-{degrees}-{spacing}", &colour[1..]);
        let size = format!(r#"width="{spacing}" height="{spacing}""#);
        let pattern = format!(
            r#"<pattern id="{id}" {size} patternUnits="userSpaceOnUse" patternTransform="rotate({degrees})"><rect {size} fill="{colour}" opacity="0.16"/><rect width="1.5" height="{spacing}" fill="{colour}" opacity="0.35"/></pattern>"#
        );
        self.patterns.insert(id.clone(), pattern + "\n");
        format!("url(#{id})")
    }

    /// Writes one line, whose middle is at the height of `at`.
    pub(super) fn text(&mut self, at: Xy, text: &str, size: f64, colour: &str, anchor: Anchor) {
        if text.is_empty() {
            return;
        }
        let length = anchor.length(text, size);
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

    /// Writes in bold round `at`, at `size` or as large as fits in `room`.
    pub(super) fn emblem(&mut self, at: Xy, text: &str, size: f64, room: f64, colour: &str) {
        self.text(at, text, size.min(room / Anchor::Emblem.length(text, 1.0).max(0.1)), colour, Anchor::Emblem);
    }

    /// Writes so that the text begins `gap` away from `at`, in the direction of `side`.
    pub(super) fn beside(&mut self, at: Xy, side: Xy, gap: f64, text: &str, size: f64, colour: &str) {
        let reach = Xy(gap + Anchor::Middle.length(text, size) / 2.0, gap + size / 2.0);
        self.text(at + Xy(side.0 * reach.0, side.1 * reach.1), text, size, colour, Anchor::Middle);
    }

    /// Wraps all that stands on a cell, so that a page can move it as one, and tells where that is.
    pub(super) fn pile(&mut self, name: &str, Xy(x, y): Xy, draw: impl FnOnce(&mut Self)) {
        if !self.is_for_a_page {
            return draw(self);
        }
        let _ = writeln!(self.body, r#"<g data-pile="{}" data-at="{} {}">"#, escaped(name), Pixels(x), Pixels(y));
        draw(self);
        self.body += "</g>\n";
    }

    /// Makes the sheet reach at least so far each way from the origin.
    pub(super) fn reserve(&mut self, reach: f64) {
        self.cover(Xy::default(), Xy(reach, reach));
    }

    /// A picture that stands alone, on white.
    pub(super) fn document(&self, title: &str) -> String {
        let [x, y, width, height] = self.frame(MARGIN);
        let paper = format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{PAPER}"/>"#);
        self.whole(MARGIN, &format!("<title>{}</title>\n{paper}\n", escaped(title)))
    }

    /// A picture for use inside a page, which gives it a background and a title.
    pub(super) fn inset(&self) -> String {
        self.whole(HAIRLINE * 2.0, "")
    }

    fn frame(&self, margin: f64) -> [Pixels; 4] {
        let (least, most) = self.bounds();
        let (corner, size) = (least - Xy(margin, margin), most - least + Xy(margin, margin) * 2.0);
        [corner.0, corner.1, size.0, size.1].map(Pixels)
    }

    fn whole(&self, margin: f64, head: &str) -> String {
        let [x, y, width, height] = self.frame(margin);
        let (patterns, body) = (self.patterns.values().map(String::as_str).collect::<String>(), &self.body);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}" role="img">
{head}{patterns}<g fill="none" stroke-linecap="round" stroke-linejoin="round" font-family="DejaVu Sans,Helvetica,Arial,sans-serif" pointer-events="none">
{body}</g>
</svg>
"#
        )
    }
}

fn escaped(text: &str) -> String {
    clusters(text).concat().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
