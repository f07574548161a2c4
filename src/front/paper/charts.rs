//! Small charts, as SVG. None relies on colour alone.

use super::{element, escaped, text};
use crate::analysis::lab::{NEARLY_EVEN, percent, with_interval};
use crate::analysis::matches::Share;

const INK: &str = "#22252a";
const FAINT: &str = "#b4b7bc";
const BAND: &str = "#dcefdf";
const BAR: &str = "#6f93c2";

/// A row's picture, 180 by 16, on a scale from 0 to 1.
fn strip(description: &str, shapes: &str) -> String {
    element(&format!(r#"svg viewBox="-4 0 188 16" role="img" aria-label="{}""#, escaped(description)), shapes)
}

fn along(share: f64) -> String {
    format!("{:.1}", share * 180.0)
}

/// A score and its interval, against the band of scores that count as even.
pub(super) fn interval(score: &Share, even: f64) -> String {
    let [seen, low, high, middle, band, width] =
        [score.seen, score.low, score.high, even, even - NEARLY_EVEN, 2.0 * NEARLY_EVEN].map(along);
    let shapes = format!(
        r#"<rect x="{band}" width="{width}" height="16" fill="{BAND}"/><path d="M0 4v8M0 8H180M180 4v8M{middle} 0v16" stroke="{FAINT}"/><path d="M{low} 8H{high}" stroke="{INK}" stroke-width="2"/><circle cx="{seen}" cy="8" r="3.6" fill="{INK}"/>"#
    );
    strip(&with_interval(score), &shapes)
}

/// A bar of this share of the whole length.
pub(super) fn bar(share: f64) -> String {
    let width = along(share);
    let shapes = format!(
        r##"<rect y="3" width="180" height="10" fill="#eef0f2"/><rect y="3" width="{width}" height="10" fill="{BAR}"/>"##
    );
    strip(&percent(share), &shapes)
}

/// Upright bars, each with its count above it and its name below.
pub(super) fn histogram(caption: &str, bars: &[(String, u64)]) -> String {
    const WIDTH: f64 = 320.0;
    const FLOOR: f64 = 86.0;
    let (tallest, room) = (bars.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1), WIDTH / bars.len() as f64);
    let bar = |(index, (name, count)): (usize, &(String, u64))| {
        let (middle, width, height) =
            ((index as f64 + 0.5) * room, room.min(50.0) * 0.84, 72.0 * *count as f64 / tallest as f64);
        let label =
            |y: f64, words: &str| text(&format!(r#"text x="{middle:.1}" y="{y:.1}" text-anchor="middle""#), words);
        let (x, y) = (middle - width / 2.0, FLOOR - height);
        let shape = format!(r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{BAR}"/>"#);
        shape
            + &label(FLOOR + 12.0, name)
            + &if *count > 0 { label(y - 3.0, &count.to_string()) } else { String::new() }
    };
    let shapes = bars.iter().enumerate().map(bar).collect::<String>()
        + &format!(r#"<path d="M0 {FLOOR}H{WIDTH}" stroke="{FAINT}"/>"#);
    let chart = element(
        &format!(r#"svg class="chart" viewBox="0 0 {WIDTH} 102" role="img" aria-label="{}""#, escaped(caption)),
        &shapes,
    );
    element("figure", &(chart + &text("figcaption", caption)))
}
