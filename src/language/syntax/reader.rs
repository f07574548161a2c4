//! Reads a file statement by statement, and goes on after each that is faulty.

use std::sync::Arc;

use super::explain::Explainer;
use super::grammar::{Builder, Built, Parts, Rule, Spelling};
use super::outline::{self, Block, Item, Line};
use super::token::{TokenKind, Tokens};
use super::tree::{Expr, File, Name, Statement, StatementKind};
use super::{repair, words};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::{Location, Source, Span};

/// A text with more faults than this is no rule file, and reading on would only cost time and memory.
const MOST_ERRORS: usize = 1000;
/// Looking for a cure parses a line many times, so only the first errors get one.
const MOST_CURES: usize = 100;

pub(super) struct FileReader<'a> {
    source: &'a Arc<Source>,
    tokens: &'a Tokens<'a>,
    statements: Vec<Statement>,
    errors: Vec<Diagnostic>,
}

impl<'a> FileReader<'a> {
    pub(super) fn new(source: &'a Arc<Source>, tokens: &'a Tokens<'a>) -> Self {
        Self { source, tokens, statements: Vec::new(), errors: Vec::new() }
    }

    pub(super) fn file(mut self) -> (File, Vec<Diagnostic>) {
        for item in outline::outline(self.tokens) {
            match item {
                Item::Line(line) => self.statement(&line),
                Item::Block(block) => self.block(&block),
            }
            if self.errors.len() > MOST_ERRORS {
                let last = self.errors.pop().and_then(|error| error.location);
                let message = format!("reading stopped here, at the limit of {MOST_ERRORS} syntax errors");
                self.errors.push(Diagnostic { location: last, ..Diagnostic::new(Code::Limit, message) });
                return (super::unread(), self.errors);
            }
        }
        (File { statements: self.statements }, self.errors)
    }

    pub(super) fn expression(&self) -> Built<Expr> {
        self.read(&outline::whole(self.tokens), Rule::whole_expression, |builder, parts| {
            builder.expression(parts.part())
        })
    }

    fn read<T>(&self, line: &Line, rule: Rule, build: impl Fn(&Builder, &mut Parts) -> Built<T>) -> Built<T> {
        let explainer =
            Explainer { source: self.source, tokens: self.tokens, line, rule, cures: self.errors.len() < MOST_CURES };
        if let Some(error) = explainer.flaw() {
            return Err(error.into());
        }
        let spelling = Spelling::new(self.tokens, line.tokens.clone());
        let pairs = spelling.parse(rule).map_err(|mismatch| explainer.mismatch(&mismatch))?;
        build(&Builder { source: self.source, tokens: self.tokens, spelling: &spelling }, &mut Parts::new(pairs))
    }

    /// Reads a line, or else the statements that a stray comma or operator joined into it.
    fn read_all<T>(
        &mut self,
        line: &Line,
        rule: Rule,
        build: impl Fn(&Builder, &mut Parts, Span) -> Built<T>,
    ) -> Vec<T> {
        let read = |reader: &Self, line: &Line| {
            let span = reader.tokens.span(line.tokens.clone());
            reader.read(line, rule, |builder, parts| build(builder, parts, span))
        };
        if self.errors.len() > MOST_ERRORS {
            return Vec::new();
        }
        let error = match read(self, line) {
            Ok(whole) => return vec![whole],
            Err(error) => error,
        };
        let (pieces, mut sound) = (outline::cut(self.tokens, line), Vec::new());
        if pieces.len() == 1 {
            self.report(*error, line, rule);
            return sound;
        }
        for piece in &pieces {
            match read(self, piece) {
                Ok(piece) => sound.push(piece),
                Err(error) => self.report(*error, piece, rule),
            }
            if self.errors.len() > MOST_ERRORS {
                break;
            }
        }
        sound
    }

    fn statement(&mut self, line: &Line) {
        let build =
            |builder: &Builder, parts: &mut Parts, span| Ok(Statement { kind: builder.statement(parts)?, span });
        let statements = self.read_all(line, Rule::whole_statement, build);
        self.statements.extend(statements);
    }

    fn block(&mut self, block: &Block) {
        let mut kind = self.read(&block.heading, Rule::whole_heading, |builder, parts| builder.heading(parts));
        let heading = &block.heading.tokens;
        let last = block.close.or(block.lines.last().map(|line| line.tokens.end - 1)).or(block.open);
        let span = self.tokens.span(heading.start..last.map_or(heading.end, |last| last + 1));
        match &kind {
            Ok(_) => self.errors.extend(self.faulty_braces(block)),
            Err(error) => self.report((**error).clone(), &block.heading, Rule::whole_heading),
        }
        for line in &block.lines {
            if block.is_test {
                let steps = self.read_all(line, Rule::whole_step, |builder, parts, span| builder.step(parts, span));
                if let Ok(StatementKind::Test(test)) = &mut kind {
                    test.steps.extend(steps);
                }
            } else {
                let read = self.read_all(line, Rule::whole_move_rule, |builder, parts, _| {
                    builder.move_rule(builder.label(parts), parts.part())
                });
                if let Ok(StatementKind::Stage { rules, .. }) = &mut kind {
                    rules.extend(read);
                }
            }
        }
        self.statements.extend(kind.ok().map(|kind| Statement { kind, span }));
    }

    fn faulty_braces(&self, block: &Block) -> Option<Diagnostic> {
        let what = if block.is_test { "test" } else { "stage" };
        let location = |index: usize| Location::new(self.source, self.tokens.list[index].span);
        let (index, message, help) = match (block.open, block.close) {
            (None, _) => {
                let help = format!("put the lines of the {what} between `{{` and `}}`");
                (block.heading.tokens.end - 1, "expected `{` after this", help)
            }
            (Some(open), None) if !self.ends_in_open_text(block) => {
                (open, "this `{` is never closed", format!("put `}}` after the last line of the {what}"))
            }
            (_, Some(close))
                if !self.tokens.starts_line(close + 1) && self.tokens.is_any(close + 1, words::STATEMENTS) =>
            {
                (
                    close + 1,
                    "a second statement follows on this line",
                    "give each statement a line of its own".to_owned(),
                )
            }
            _ => return None,
        };
        Some(Diagnostic::new(Code::Syntax, message).at(location(index)).help(help))
    }

    /// An unclosed text hides the `}` of its line.
    fn ends_in_open_text(&self, block: &Block) -> bool {
        let last = |line: &Line| line.tokens.end - 1;
        block.lines.iter().map(last).any(|last| {
            self.tokens.kind(last) == Some(TokenKind::UnclosedText) && self.tokens.written(last).contains('}')
        })
    }

    /// Notes an error, and what the faulty line seems to declare.
    fn report(&mut self, error: Diagnostic, line: &Line, rule: Rule) {
        let (tokens, start) = (self.tokens, line.tokens.start);
        let keyword = match rule {
            Rule::whole_step => Some("test"),
            Rule::whole_move_rule => Some("stage"),
            _ => repair::intended_keyword(tokens, line.tokens.clone()),
        };
        let declaring = match keyword {
            _ if matches!(rule, Rule::whole_step | Rule::whole_move_rule) => 0..0,
            Some("let") if tokens.is_any(start + 1, &["=", "("]) => start..start + 1,
            Some("let" | "var" | "option" | "stage") => start + 1..line.tokens.end.min(start + 2),
            Some("players" | "pieces" | "shared" | "board") => start + 1..line.tokens.end,
            _ => 0..0,
        };
        let names = declaring.filter(|&index| tokens.is_name(index) || tokens.kind(index) == Some(TokenKind::Number));
        let names = names.map(|index| Name { text: tokens.written(index).to_owned(), span: tokens.list[index].span });
        let kind = StatementKind::Broken { keyword: keyword.map(str::to_owned), names: names.collect() };
        self.statements.push(Statement { kind, span: tokens.span(line.tokens.clone()) });
        self.errors.push(error);
    }
}
