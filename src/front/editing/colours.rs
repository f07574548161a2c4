//! Colours a document by what its words mean.

use std::sync::Arc;

use super::names::{Meaning, Names};
use crate::language::syntax::{self, Role, Sort, TokenKind, Tokens, Usage};
use crate::language::text::{Source, Span};
use crate::model::resolve::Program;

#[derive(Clone, Copy)]
pub(crate) enum Colour {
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

impl Colour {
    /// In the order of the colours, as the language server protocol has them.
    pub(crate) const NAMES: [&str; 11] = [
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
}

pub(crate) struct Coloured {
    pub(crate) span: Span,
    pub(crate) colour: Colour,
    pub(crate) is_declaration: bool,
    pub(crate) is_built_in: bool,
}

impl Coloured {
    fn plain(span: Span, colour: Colour) -> Self {
        Self { span, colour, is_declaration: false, is_built_in: false }
    }
}

/// The stretches that have a colour, in order.
pub(crate) fn colours(source: &Arc<Source>) -> Vec<Coloured> {
    let program = Program::load(source);
    let names = Names::new(&program);
    let tokens = Tokens::new(&source.text);
    let roles = syntax::roles(&tokens);
    let coloured = (0..tokens.len()).filter_map(|index| {
        let span = tokens.list[index].span;
        let colour = match (tokens.list[index].kind, roles[index]) {
            (TokenKind::Text | TokenKind::UnclosedText, _) => Colour::Text,
            (TokenKind::Word | TokenKind::Number, Role::Move) => Colour::Cell,
            (TokenKind::Number, _) => Colour::Number,
            (TokenKind::Word, role) => {
                return of_name(&names, span).or((role != Role::Other).then(|| Coloured::plain(span, Colour::Keyword)));
            }
            (TokenKind::Symbol, Role::Operator | Role::Sign | Role::Link) => Colour::Operator,
            (TokenKind::Symbol | TokenKind::Stray, _) => return None,
        };
        Some(Coloured::plain(span, colour))
    });
    let comments = tokens.comments.iter().map(|&span| Coloured::plain(span, Colour::Comment));
    let mut stretches: Vec<_> = coloured.chain(comments).collect();
    stretches.sort_by_key(|stretch| stretch.span);
    stretches
}

fn of_name(names: &Names, span: Span) -> Option<Coloured> {
    let mention = names.at(span.start).filter(|mention| mention.span == span)?;
    let callable = if mention.usage == Usage::Call { Colour::Function } else { Colour::Variable };
    let built_in = |colour| Coloured { is_built_in: true, ..Coloured::plain(span, colour) };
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
            Coloured { is_declaration: matches!(mention.usage, Usage::Declares(_)), ..Coloured::plain(span, colour) }
        }
        Meaning::Builtin(_) => built_in(callable),
        Meaning::Cell => Coloured::plain(span, Colour::Cell),
        Meaning::Unknown if mention.usage == Usage::Word => built_in(Colour::Function),
        Meaning::Unknown => return None,
    })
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
