//! Says what is under the cursor, in Markdown.

use std::sync::Arc;

use super::names::{Declaration, Meaning, Names};
use crate::front::glossary::{self, Entry};
use crate::language::syntax::tree::{Expr, ExprKind};
use crate::language::syntax::{self, Mention, Role, Sort, Tokens, Usage};
use crate::language::text::{Source, Span};
use crate::model::resolve::Program;
use crate::model::resolve::builtins::Builtin;

const LONGEST_DECLARATION: usize = 1500;

/// A name or a keyword.
pub(crate) struct Pointed {
    pub(crate) span: Span,
    pub(crate) explanation: Option<String>,
    /// What a name stands for there, unless that depends on a parameter or the like.
    pub(crate) value: Option<Expr>,
    pub(crate) is_keyword: bool,
}

pub(crate) fn pointed_at(source: &Arc<Source>, offset: usize) -> Option<Pointed> {
    let program = Program::load(source);
    let names = Names::new(&program);
    names.at(offset).map(|mention| name(&names, mention)).or_else(|| keyword(source, offset))
}

fn name(names: &Names, mention: &Mention) -> Pointed {
    let explanation = match names.meaning(mention) {
        Meaning::Builtin(builtin) => Some(of_builtin(builtin)),
        Meaning::Declared(declaration) if declaration.sort != Sort::Cell => Some(of_declaration(names, &declaration)),
        _ => None,
    };
    let alone = Expr { kind: ExprKind::Name(mention.name.to_owned()), span: mention.span };
    let stands_for_value = matches!(mention.usage, Usage::Declares(Sort::Let | Sort::Cell));
    let value = mention.value.or(stands_for_value.then_some(&alone)).filter(|value| !needs_local(names, value.span));
    Pointed { span: mention.span, explanation, value: value.cloned(), is_keyword: false }
}

fn keyword(source: &Source, offset: usize) -> Option<Pointed> {
    let tokens = Tokens::new(&source.text);
    let index = tokens.list.partition_point(|token| token.span.end <= offset);
    let span = tokens.list.get(index).map(|token| token.span).filter(|span| span.start <= offset)?;
    let explanation = of_keyword(&tokens.written(index).to_ascii_lowercase());
    let is_keyword = matches!(syntax::roles(&tokens)[index], Role::Keyword | Role::Clause | Role::Operator);
    is_keyword.then_some(Pointed { span, explanation, value: None, is_keyword })
}

/// The fence is longer than any run of backticks in the text, so that the text stays text.
pub(crate) fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

pub(super) fn of_keyword(keyword: &str) -> Option<String> {
    let explain = |entry: &Entry| format!("{}\n\n{}\n\n{}", fenced("tat", entry.example), entry.summary, entry.details);
    let entries: Vec<String> = glossary::about(keyword).map(|entry| explain(entry).trim_end().to_owned()).collect();
    (!entries.is_empty()).then(|| entries.join("\n\n"))
}

pub(super) fn of_builtin(builtin: &Builtin) -> String {
    format!(
        "{}\n\n{}\n\nFor example:\n\n{}",
        fenced("tat", builtin.usage),
        builtin.help,
        fenced("tat", builtin.example)
    )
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

/// Whether a value mentions a parameter or a name made by `as` or `for` from outside itself, and so has no one worth.
fn needs_local(names: &Names, value: Span) -> bool {
    names.mentions.iter().filter(|mention| value.holds(mention.span)).any(|mention| {
        matches!(names.meaning(mention), Meaning::Declared(Declaration { sort: Sort::Local(_), mention, .. }) if !value.holds(mention.span))
    })
}
