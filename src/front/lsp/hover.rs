//! Explains what is under the cursor, and draws it on the board if it is a set of cells that never changes.

use std::sync::Arc;

use gen_lsp_types::{Contents, Hover};

use super::abilities::{Markup, fenced};
use super::names::{Declaration, Meaning, Names};
use super::places;
use crate::engine::game::Game;
use crate::language::syntax::tree::{Expr, ExprKind};
use crate::language::syntax::{self, Mention, Role, Sort, Tokens, Usage, habits};
use crate::language::text::{Source, Span};
use crate::language::wording::{abridged, counted};
use crate::model::bits::CellSet;
use crate::model::plain::{self, Context, Evaluator};
use crate::model::resolve::Program;
use crate::model::resolve::builtins::Builtin;
use crate::model::typed::{Uses, Value};
use crate::play::render::board::{self, Marks, Screen};

const LONGEST_DECLARATION: usize = 1500;

pub(super) fn at(source: &Arc<Source>, offset: usize, markup: Markup) -> Option<Hover> {
    let program = Program::load(source);
    let names = Names::new(&program);
    let (span, parts) = match names.at(offset) {
        Some(mention) => (mention.span, of_name(source, &names, mention)),
        None => of_keyword(source, offset)?,
    };
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    let contents = Contents::MarkupContent(markup.content(&parts.join("\n\n")));
    (!parts.is_empty()).then(|| Hover { contents, range: Some(places::range(source, span)) })
}

pub(super) fn of_builtin(builtin: &Builtin) -> String {
    format!(
        "{}\n\n{}\n\nFor example:\n\n{}",
        fenced("tat", builtin.usage),
        builtin.help,
        fenced("tat", builtin.example)
    )
}

fn of_name(source: &Arc<Source>, names: &Names, mention: &Mention) -> [Option<String>; 2] {
    let explanation = match names.meaning(mention) {
        Meaning::Builtin(builtin) => Some(of_builtin(builtin)),
        Meaning::Declared(declaration) if declaration.sort != Sort::Cell => Some(of_declaration(names, &declaration)),
        _ => None,
    };
    let alone = Expr { kind: ExprKind::Name(mention.name.to_owned()), span: mention.span };
    let stands_for_value = matches!(mention.usage, Usage::Declares(Sort::Let | Sort::Cell));
    let value = mention.value.or(stands_for_value.then_some(&alone)).filter(|value| !needs_local(names, value.span));
    [explanation, value.and_then(|value| of_value(source, value))]
}

/// The statement, with the comment that stands straight above it.
fn of_declaration(names: &Names, declaration: &Declaration) -> String {
    let (source, statement) = (&names.program.files[declaration.level].0, declaration.mention.statement);
    let is_comment =
        |&line: &usize| source.text[source.line(line).start..source.line(line).end].trim_start().starts_with('#');
    let first = (0..source.line_of(statement.start)).rev().take_while(is_comment).last();
    let text = &source.text[first.map_or(statement.start, |line| source.line(line).start)..statement.end];
    let shown = match text.char_indices().nth(LONGEST_DECLARATION) {
        Some((cut, _)) => fenced("tat", &format!("{}…", &text[..cut])),
        None => fenced("tat", text),
    };
    if declaration.level == 0 { shown } else { format!("{shown}\n\nFrom `{}`.", source.name.replace('`', "'")) }
}

/// Whether a value mentions a parameter or an `as` name from outside itself, and so has no one worth.
fn needs_local(names: &Names, value: Span) -> bool {
    names.mentions.iter().filter(|mention| value.holds(mention.span)).any(|mention| {
        matches!(names.meaning(mention), Meaning::Declared(Declaration { sort: Sort::Local(_), mention, .. }) if !value.holds(mention.span))
    })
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

fn of_keyword(source: &Arc<Source>, offset: usize) -> Option<(Span, [Option<String>; 2])> {
    let tokens = Tokens::new(&source.text);
    let index = tokens.list.partition_point(|token| token.span.end <= offset);
    let span = tokens.list.get(index).map(|token| token.span).filter(|span| span.start <= offset)?;
    let keyword = tokens.written(index).to_ascii_lowercase();
    let example = habits::example(&keyword).filter(|_| syntax::roles(&tokens)[index] == Role::Keyword)?;
    let opening = || {
        let game = Game::compile(source, &[]).ok()?;
        let position = plain::set_up(&game.rules, &game.layout).ok()?;
        Some(format!(
            "At the start:\n\n{}",
            fenced("text", &board::text(&game, &position, &Marks::default(), Screen::PLAIN))
        ))
    };
    let drawn = ["board", "picture", "start"].contains(&keyword.as_str()).then(opening).flatten();
    Some((span, [Some(format!("For example:\n\n{}", fenced("tat", example))), drawn]))
}
