//! Explains what is under the cursor, and draws it on the board if it is a set of cells that never changes.

use std::sync::Arc;

use gen_lsp_types::{Contents, Hover};

use super::abilities::Markup;
use super::places;
use crate::engine::game::Game;
use crate::front::editing::{fenced, pointed_at};
use crate::language::syntax::tree::Expr;
use crate::language::text::Source;
use crate::language::wording::{abridged, counted};
use crate::model::bits::CellSet;
use crate::model::plain::{self, Context, Evaluator};
use crate::model::typed::{Uses, Value};
use crate::play::render::board::{self, Marks, Screen};

pub(super) fn at(source: &Arc<Source>, offset: usize, markup: Markup) -> Option<Hover> {
    let pointed = pointed_at(source, offset)?;
    let (span, word) = (pointed.span, source.text[pointed.span.start..pointed.span.end].to_ascii_lowercase());
    let drawn = match &pointed.value {
        Some(value) => of_value(source, value),
        None if pointed.is_keyword && ["board", "picture", "start", "shade"].contains(&word.as_str()) => {
            opening(source)
        }
        None => None,
    };
    let parts: Vec<String> = pointed.explanation.into_iter().chain(drawn).collect();
    let contents = Contents::MarkupContent(markup.content(&parts.join("\n\n")));
    (!parts.is_empty()).then(|| Hover { contents, range: Some(places::range(source, span)) })
}

fn of_value(source: &Arc<Source>, value: &Expr) -> Option<String> {
    let game = Game::compile(source, &[]).ok()?;
    let question = game.question(value, source, None).ok()?;
    let term = &question.terms[question.term];
    if !term.is_fixed() {
        return None;
    }
    let position = plain::set_up(&game.rules, &game.layout).ok()?;
    let value = Evaluator::new(&game.rules, &question.terms, &game.layout, &position, Context::of(0))
        .value(question.term)
        .ok()?;
    let whose =
        if term.uses.contains(Uses::ME) { format!(" for `{}`", game.rules.players[0].name) } else { String::new() };
    let (words, cells) = match &value {
        Value::Cells(cells) => (
            format!("{}{whose}: `{}`", counted(cells.iter().count(), "cell"), abridged(&value.written(&game.rules))),
            *cells,
        ),
        Value::Family(family) => {
            let covered = family.members().iter().fold(CellSet::EMPTY, |all, member| all | *member);
            (format!("{}{whose}, on the marked cells", counted(family.members().len(), "set")), covered)
        }
        Value::Number(_) | Value::Truth(_) | Value::Directions(_) => {
            return Some(format!("Here{whose}: `{}`", abridged(&value.written(&game.rules))));
        }
        Value::Player(_) | Value::Kind(_) => return None,
    };
    let marks = Marks { highlighted: cells, ..Marks::default() };
    Some(format!("{words}\n\n{}", fenced("text", &board::text(&game, &position, &marks, Screen::PLAIN))))
}

fn opening(source: &Arc<Source>) -> Option<String> {
    let game = Game::compile(source, &[]).ok()?;
    let position = plain::set_up(&game.rules, &game.layout).ok()?;
    let drawn = board::text(&game, &position, &Marks::default(), Screen::PLAIN);
    Some(format!("At the start:\n\n{}", fenced("text", &drawn)))
}
