//! Colours a document by what its words mean.

use std::sync::Arc;

use super::names::{Meaning, Names};
use super::places::units;
use crate::language::syntax::{self, Role, Sort, TokenKind, Tokens, Usage};
use crate::language::text::{Source, Span};
use crate::model::resolve::Program;

/// In the order of [`Colour`].
pub(super) const TYPES: [&str; 11] = [
    "keyword",
    "comment",
    "string",
    "number",
    "operator",
    "function",
    "variable",
    "parameter",
    "type",
    "enumMember",
    "namespace",
];
pub(super) const MODIFIERS: [&str; 2] = ["declaration", "defaultLibrary"];
const DECLARATION: u32 = 1;
const BUILT_IN: u32 = 2;

#[derive(Clone, Copy)]
enum Colour {
    Keyword,
    Comment,
    Text,
    Number,
    Operator,
    Function,
    Variable,
    Parameter,
    PlayerOrKind,
    Cell,
    StageOrLabel,
}

/// The protocol's five numbers for each coloured stretch.
pub(super) fn of(source: &Arc<Source>) -> Vec<u32> {
    let program = Program::load(source);
    let names = Names::new(&program);
    let tokens = Tokens::new(&source.text);
    let roles = syntax::roles(&tokens);
    let coloured = (0..tokens.len()).filter_map(|index| {
        let span = tokens.list[index].span;
        let (colour, modifiers) = match (tokens.list[index].kind, roles[index]) {
            (TokenKind::Text | TokenKind::UnclosedText, _) => (Colour::Text, 0),
            (TokenKind::Word | TokenKind::Number, Role::Move) => (Colour::Cell, 0),
            (TokenKind::Number, _) => (Colour::Number, 0),
            (TokenKind::Word, role) => {
                of_name(&names, span).or((role != Role::Other).then_some((Colour::Keyword, 0)))?
            }
            (TokenKind::Symbol, Role::Operator | Role::Sign | Role::Link) => (Colour::Operator, 0),
            (TokenKind::Symbol | TokenKind::Stray, _) => return None,
        };
        Some((span, colour, modifiers))
    });
    let mut stretches: Vec<_> =
        coloured.chain(tokens.comments.iter().map(|&span| (span, Colour::Comment, 0))).collect();
    stretches.sort_by_key(|&(span, ..)| span);
    encoded(source, &stretches)
}

fn of_name(names: &Names, span: Span) -> Option<(Colour, u32)> {
    let mention = names.at(span.start).filter(|mention| mention.span == span)?;
    let callable = if mention.usage == Usage::Call { Colour::Function } else { Colour::Variable };
    Some(match names.meaning(mention) {
        Meaning::Declared(declaration) => {
            let colour = match declaration.sort {
                Sort::Let if names.program.files[0].0.text[span.end..].starts_with('(') => Colour::Function,
                Sort::Let | Sort::Option | Sort::Var => Colour::Variable,
                Sort::Local(_) => Colour::Parameter,
                Sort::Player | Sort::Kind => Colour::PlayerOrKind,
                Sort::Cell => Colour::Cell,
                Sort::Stage | Sort::Label => Colour::StageOrLabel,
            };
            (colour, if matches!(mention.usage, Usage::Declares(_)) { DECLARATION } else { 0 })
        }
        Meaning::Builtin(_) => (callable, BUILT_IN),
        Meaning::Cell => (Colour::Cell, 0),
        Meaning::Unknown if mention.usage == Usage::Word => (Colour::Function, BUILT_IN),
        Meaning::Unknown => return None,
    })
}

/// Each stretch is placed relative to the one before, and none may span lines.
fn encoded(source: &Source, stretches: &[(Span, Colour, u32)]) -> Vec<u32> {
    let (mut numbers, mut last_line, mut last_start) = (Vec::new(), 0, 0);
    for &(span, colour, modifiers) in stretches {
        for line in source.line_of(span.start)..=source.line_of(span.end) {
            let whole = source.line(line);
            let (start, end) = (span.start.max(whole.start), span.end.min(whole.end));
            if start < end {
                let gap = units(&source.text[last_start.max(whole.start)..start]);
                numbers.extend([
                    (line - last_line) as u32,
                    gap,
                    units(&source.text[start..end]),
                    colour as u32,
                    modifiers,
                ]);
                (last_line, last_start) = (line, start);
            }
        }
    }
    numbers
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use crate::language::syntax::words;
    use crate::model::resolve::builtins::BUILTINS;

    #[test]
    fn the_grammar_for_vs_code_has_the_words_of_the_language() {
        let grammar: Value = serde_json::from_str(include_str!("../../../editors/vscode/tat.tmLanguage.json")).unwrap();
        let rules = [
            ("openers", [words::STATEMENTS, words::STEPS].concat()),
            ("reserved", words::RESERVED.to_vec()),
            ("effects", words::EFFECTS.to_vec()),
            ("others", words::OTHERS.to_vec()),
            ("built-ins", BUILTINS.iter().map(|builtin| builtin.name).collect()),
        ];
        for (rule, words) in rules {
            let (pattern, ending) = (&grammar["repository"][rule]["match"], format!("({})\\b", words.join("|")));
            assert!(pattern.as_str().unwrap().ends_with(&ending), "the pattern of `{rule}` has to end in {ending}");
        }
    }
}
