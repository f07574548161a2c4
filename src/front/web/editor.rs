//! What the page's editor asks about a text. Its offsets count UTF-16 units.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::RuleFile;
use super::offers::cell_names;
use crate::engine::game::Game;
use crate::front::editing::{self, Colour};
use crate::language::diagnostic::Diagnostic;
use crate::language::source;
use crate::language::text::{Location, Source, Span};
use crate::language::wording::abridged;
use crate::model::bits::CellSet;
use crate::model::resolve::builtins;
use crate::model::typed::Value;
use crate::play::session::Session;
use crate::play::telling::values::described;

const MOST_PROBLEMS: usize = 100;

/// For each byte of a text and for its end, the units before it.
struct Units(Vec<usize>);

impl Units {
    fn of(text: &str) -> Self {
        let mut before = Vec::with_capacity(text.len() + 1);
        let all = text.chars().fold(0, |units, character| {
            before.extend(std::iter::repeat_n(units, character.len_utf8()));
            units + character.len_utf16()
        });
        before.push(all);
        Self(before)
    }

    fn span(&self, span: Span) -> [usize; 2] {
        [span.start, span.end].map(|byte| self.0[byte])
    }

    /// It is always the start of a character, or the end of the text.
    fn byte(&self, unit: usize) -> usize {
        self.0.partition_point(|before| *before < unit).min(self.0.len() - 1)
    }
}

pub(super) fn starter() -> RuleFile {
    const NAME: &str = "my-game";
    RuleFile { name: NAME.to_owned(), text: editing::starter(NAME, None), is_file: false }
}

pub(super) fn colours(source: &Arc<Source>) -> Json {
    let units = Units::of(&source.text);
    let stretch = |coloured: editing::Coloured| {
        let [start, end] = units.span(coloured.span);
        json!([start, end, Colour::NAMES[coloured.colour as usize]])
    };
    editing::colours(source).into_iter().map(stretch).collect()
}

/// Those that can be found without playing a move.
pub(super) fn problems(source: &Arc<Source>) -> Json {
    let found = match source::check_size(source).map_err(|error| vec![*error]).and_then(|()| Game::compile(source, &[]))
    {
        Ok(game) => Session::new(game.clone()).map_or_else(|error| vec![*error], |_| game.unused()),
        Err(errors) => errors,
    };
    as_problems(&found, source)
}

pub(super) fn as_problems(diagnostics: &[Diagnostic], source: &Arc<Source>) -> Json {
    let units = Units::of(&source.text);
    let span = |location: &Location| Arc::ptr_eq(&location.source, source).then(|| units.span(location.span));
    let place = |location: &Location| match (location.line_and_column().0, span(location)) {
        (line, Some(_)) => format!("line {line}"),
        (line, None) => format!("{}, line {line}", location.source.name),
    };
    let problem = |found: &Diagnostic| {
        json!({
            "isError": !found.code.is_warning(),
            "message": found.message,
            "help": found.help,
            "place": found.location.as_ref().map(place),
            "span": found.location.as_ref().and_then(span),
            "fix": found.fix.as_ref().and_then(|(location, text)| Some(json!({ "span": span(location)?, "text": text }))),
            "moves": found.moves,
        })
    };
    diagnostics.iter().take(MOST_PROBLEMS).map(problem).collect()
}

pub(super) fn completions(source: &Arc<Source>, offset: usize, last_game: Option<&Game>) -> Json {
    let units = Units::of(&source.text);
    let (span, offers) = editing::completions(source, units.byte(offset), last_game);
    let offers = offers.iter().map(|it| json!({ "label": it.label, "insert": it.insert, "detail": it.detail }));
    json!({ "span": units.span(span), "offers": offers.collect::<Json>() })
}

/// The value in this position of the text that is selected or, if none is, of what stands at that place.
pub(super) fn point(session: &Session, span: [usize; 2]) -> Json {
    let source = session.game().source();
    let (units, text) = (Units::of(&source.text), |span: Span| &source.text[span.start..span.end]);
    let [start, end] = span.map(|unit| units.byte(unit));
    let pointed = editing::pointed_at(source, start).filter(|_| start >= end);
    let selected = (start < end).then_some(Span { start, end });
    let expression = selected.or(pointed.as_ref().and_then(|it| Some(it.value.as_ref()?.span))).map(text);
    let Some((expression, value)) = expression.and_then(|it| Some((it, session.evaluate(it).ok()?))) else {
        let builtin = pointed.filter(|it| !it.is_keyword).and_then(|it| builtins::find(text(it.span)));
        return json!(builtin.map(|it| json!({ "cells": [], "words": format!("`{}` {}", it.usage, it.help) })));
    };
    let cells = match &value {
        Value::Cells(cells) => *cells,
        Value::Family(family) => family.cover(),
        Value::Player(player) => {
            session.game().layout.set(session.position(), session.game().layout.player_at(*player))
        }
        _ => CellSet::EMPTY,
    };
    let words = format!("`{}` is {}", abridged(expression), described(&value, session.rules()));
    json!({ "cells": cell_names(session.rules(), cells), "words": words })
}
