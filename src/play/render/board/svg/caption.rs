//! The panel as lines of text under the picture, each after the pieces that it is about.

use super::super::panel::Panel;
use super::super::scene::Scene;
use super::sheet::{Anchor, Paint, Sheet};
use super::{BOARD, FAINT, INK, pieces, site};
use crate::model::drawing::{Outline, Xy};
use crate::model::position::Piece;

const SIZE: f64 = 0.32;
const LEADING: f64 = 0.54;
const SCALE: f64 = 0.6;
const GAP: f64 = 0.45;
/// Entries share a line as far as the picture is wide, or this wide.
const NARROWEST: f64 = 5.0;

struct Caption<'a> {
    sheet: &'a mut Sheet,
    left: f64,
    right: f64,
    /// Where the next entry would begin.
    at: Xy,
}

impl Caption<'_> {
    fn new_line(&mut self) {
        if self.at.0 > self.left {
            self.at = Xy(self.left, self.at.1 + LEADING);
        }
    }

    /// Writes text after room for some icons, and gives their places.
    fn entry(&mut self, icons: usize, text: &str) -> Vec<Xy> {
        let indent = icons as f64 * LEADING + 0.05;
        let length = indent + Anchor::Start.length(text, SIZE);
        if self.at.0 + length > self.right {
            self.new_line();
        }
        let start = self.at;
        self.sheet.text(start + Xy(indent, 0.0), text, SIZE, INK, Anchor::Start);
        self.at.0 += length + GAP;
        (0..icons).map(|place| start + Xy((place as f64 + 0.45) * LEADING, 0.0)).collect()
    }

    /// Writes from a new line, broken between words to fit.
    fn prose(&mut self, text: &str) {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            let fits =
                |line: &&mut String| Anchor::Start.length(&format!("{line} {word}"), SIZE) < self.right - self.left;
            match lines.last_mut().filter(fits) {
                Some(line) => *line += &format!(" {word}"),
                None => lines.push(word.to_owned()),
            }
        }
        for line in lines {
            self.entry(0, &line);
            self.new_line();
        }
    }

    fn pieces(&mut self, scene: &Scene, pieces: &[Piece], text: &str) {
        for (at, piece) in self.entry(pieces.len(), text).into_iter().zip(pieces) {
            pieces::icon(self.sheet, scene, *piece, at, SCALE);
        }
    }
}

/// `is_typed` if the board above is set in type, and so shows symbols in place of pieces.
pub(super) fn draw(sheet: &mut Sheet, scene: &Scene, is_typed: bool) {
    let (panel, rules, (least, most)) = (Panel::of(scene), &scene.game.rules, sheet.bounds());
    let right = most.0.max(least.0 + NARROWEST);
    let mut caption = Caption { sheet, left: least.0, right, at: Xy(least.0, most.1 + LEADING) };
    scene.marks.caption.iter().flat_map(|text| text.lines()).for_each(|line| caption.prose(line));
    if scene.marks.hides_panel {
        return;
    }
    for player in 0..panel.headings.len() {
        let piece = scene.emblem(player).filter(|_| !is_typed);
        let name = if is_typed { panel.headings[player].clone() } else { scene.name(player) };
        let summary = panel.summary(player);
        let text = if summary.is_empty() { name } else { format!("{name}: {summary}") };
        caption.pieces(scene, piece.as_slice(), &text);
    }
    caption.new_line();
    for (kind, key) in &panel.keys {
        let owners = 0..if rules.kinds[*kind].shared { 1 } else { rules.seats };
        let pieces: Vec<Piece> = owners.map(|player| scene.game.layout.new_piece(player, *kind)).collect();
        if is_typed {
            caption.pieces(scene, &[], key)
        } else {
            caption.pieces(scene, &pieces, &rules.kinds[*kind].name)
        }
    }
    caption.new_line();
    for player in scene.shading.players() {
        if is_typed {
            caption.entry(0, &format!("{} {}", scene.shading.texture(Some(player)), scene.name(player)));
        } else {
            let swatch = Outline::rectangle(caption.entry(1, &scene.name(player))[0], Xy(0.2, 0.2));
            caption.sheet.shape(&swatch, Paint::filled(BOARD).edged(FAINT));
            site::hatch(caption.sheet, scene, &swatch, player);
        }
    }
    for lines in [&panel.piles, &panel.vars] {
        caption.new_line();
        lines.iter().for_each(|text| _ = caption.entry(0, text));
    }
}
