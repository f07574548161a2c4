//! One piece, in the manner that suits its symbol.

use super::super::canvas::{clusters, width};
use super::super::palette::Hue;
use super::super::scene::Scene;
use super::sheet::{Anchor, Paint, Sheet};
use super::{INK, PAPER, legible};
use crate::model::board::Shape;
use crate::model::drawing::{Outline, Xy, chess_letter};
use crate::model::position::Piece;
use crate::model::typed::{Action, Value};

pub(super) const RADIUS: f64 = 0.37;
/// A shared kind with this symbol is drawn as a solid block.
const BLOCK: &str = "#";

/// Draws a piece at `scale` times its usual size.
pub(super) fn draw(sheet: &mut Sheet, scene: &Scene, piece: Piece, centre: Xy, scale: f64) {
    let (symbol, hue) = (scene.symbols.piece(piece), scene.palette.piece(piece));
    let (radius, ending) = (RADIUS * scale, scene.symbols.kind(piece.kind));
    let solid = Paint::filled(hue.fill).edged(INK);
    match symbol {
        "X" if is_pencilled(scene) => cross(sheet, centre, 0.26 * scale, Paint::pen(legible(hue), 0.11 * scale)),
        "O" if is_pencilled(scene) => sheet.circle(centre, 0.28 * scale, Paint::pen(legible(hue), 0.11 * scale)),
        "○" if !hue.is_light => sheet.circle(centre, radius, Paint::filled(PAPER).stroked(hue.fill, 0.07 * scale)),
        "○" | "●" => sheet.circle(centre, radius, solid),
        BLOCK if piece.owner.is_none() => sheet.shape(&Outline::rectangle(centre, Xy(radius, radius)), solid),
        _ if is_picture(symbol) => picture(sheet, symbol, hue, centre, 0.88 * scale),
        _ if let Some(owner) = piece.owner.filter(|_| is_picture(ending) && symbol.ends_with(ending)) => {
            sheet.circle(centre, 0.42 * scale, Paint::filled(&*hue.pale()).stroked(legible(hue), 0.05 * scale));
            picture(sheet, ending, hue, centre, 0.56 * scale);
            let corner = centre + Xy(-0.32, 0.32) * scale;
            sheet.circle(corner, 0.15 * scale, solid);
            sheet.emblem(corner, scene.symbols.player(owner), 0.2 * scale, 0.26 * scale, writing_on(hue));
        }
        _ => {
            match is_part_of_a_larger_piece(scene, piece) {
                true => sheet.shape(&Outline::rectangle(centre, Xy(0.46, 0.46) * scale), solid),
                false => sheet.circle(centre, radius, solid),
            }
            let is_told = speaks_for_itself(scene, piece) && scene.game.rules.kinds[piece.kind].own_symbols.is_empty();
            sheet.emblem(centre, if is_told { ending } else { symbol }, 0.4 * scale, 0.7 * scale, writing_on(hue));
        }
    }
}

/// A piece away from the board, where there is no name to strike out.
pub(super) fn icon(sheet: &mut Sheet, scene: &Scene, piece: Piece, centre: Xy, scale: f64) {
    match scene.is_struck(piece) {
        true => strike(sheet, centre, 0.3 * scale, legible(scene.palette.piece(piece))),
        false => draw(sheet, scene, piece, centre, scale),
    }
}

pub(super) fn writing_on(hue: &Hue) -> &'static str {
    if hue.is_light { INK } else { PAPER }
}

pub(super) fn cross(sheet: &mut Sheet, centre: Xy, reach: f64, pen: Paint) {
    [Xy(reach, reach), Xy(reach, -reach)].into_iter().for_each(|arm| sheet.line(centre - arm, centre + arm, pen));
}

/// A stroke of a pencil, through writing that must stay legible.
pub(super) fn strike(sheet: &mut Sheet, centre: Xy, reach: f64, colour: &str) {
    let arm = Xy(reach, -reach * 0.55);
    sheet.line(centre - arm, centre + arm, Paint::pen(colour, 0.07));
}

/// Whether X and O are drawn as on paper, not as counters, which lines could show through.
fn is_pencilled(scene: &Scene) -> bool {
    let has_lines = matches!(scene.board().shape, Shape::Tracks | Shape::Hexagons) || scene.drawing().is_some();
    !has_lines && !scene.game.rules.piles
}

/// Black and white need no initial, even in print.
fn speaks_for_itself(scene: &Scene, piece: Piece) -> bool {
    let hue = scene.palette.piece(piece);
    let is_named_so = piece.owner.is_some_and(|owner| hue.is_called(&scene.game.rules.players[owner].name));
    is_named_so && (hue.is_called("black") || hue.is_called("white"))
}

/// Whether such pieces are put down several at a time, as one.
fn is_part_of_a_larger_piece(scene: &Scene, piece: Piece) -> bool {
    let rules = &scene.game.rules;
    rules.moves.iter().any(|rule| match &rule.action {
        Action::PlaceSet { kinds, .. } => {
            kinds.iter().any(|kind| rules.terms.value_for(*kind, 0) == Some(&Value::Kind(piece.kind)))
        }
        Action::MoveSet { .. } => piece.owner.is_some(),
        _ => false,
    })
}

/// Whether a symbol is a little picture, such as ♞ or an emoji.
fn is_picture(symbol: &str) -> bool {
    let is_wordless = |first: char| !first.is_ascii() && !first.is_alphanumeric();
    symbol.starts_with(is_wordless) && clusters(symbol).len() == 1
}

fn picture(sheet: &mut Sheet, symbol: &str, hue: &'static Hue, centre: Xy, size: f64) {
    /// Asks for a plain figure, where a font might give an emoji.
    const AS_TEXT: char = '\u{fe0e}';
    /// Each solid figure comes so many code points after its hollow one.
    const TO_SOLID: u32 = 6;
    let Some(letter) = chess_letter(symbol) else {
        // An emoji has colours of its own, where the font allows.
        let colour = if width(symbol) > 1 { INK } else { legible(hue) };
        return sheet.text(centre, symbol, size * 0.85, colour, Anchor::Middle);
    };
    let solid = symbol.chars().find_map(|hollow| char::from_u32(u32::from(hollow) + TO_SOLID));
    // The board would show through a hollow figure.
    if let Some(solid) = solid.filter(|_| letter.is_ascii_uppercase()) {
        sheet.text(centre, &format!("{solid}{AS_TEXT}"), size, PAPER, Anchor::Middle);
    }
    sheet.text(centre, &format!("{symbol}{AS_TEXT}"), size, legible(hue), Anchor::Middle);
}
