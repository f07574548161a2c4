mod faulty;
mod sound;

use super::tree::StatementKind;
use crate::language::diagnostic::Diagnostic;
use crate::language::text::Source;

fn parsed(text: &str) -> (Vec<StatementKind>, Vec<Diagnostic>) {
    let (file, errors) = super::parse(&Source::new("sample.tat", None, text));
    (file.statements.into_iter().map(|statement| statement.kind).collect(), errors)
}
