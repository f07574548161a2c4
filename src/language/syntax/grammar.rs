//! Runs the grammar on one line of tokens, and leads from what it matched back to the text.

use std::ops::Range;
use std::sync::Arc;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pairs;

use super::token::Tokens;
use super::tree::{Name, Text};
use super::{quotes, words};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::{Location, Source, Span};

#[allow(unreachable_pub, reason = "pest makes `Rule` public")]
mod generated {
    #[derive(pest_derive::Parser)]
    #[grammar = "language/syntax/grammar.pest"]
    pub(super) struct Grammar;
}

pub(super) use generated::Rule;

pub(super) type Pair<'i> = pest::iterators::Pair<'i, Rule>;
pub(super) type Built<T> = Result<T, Box<Diagnostic>>;

impl Rule {
    /// The word, if this rule is a keyword.
    pub(super) fn keyword(self) -> Option<String> {
        format!("{self:?}").strip_prefix("kw_").map(str::to_owned)
    }
}

/// Where the grammar gave up.
pub(super) struct Mismatch {
    /// The index of the token that does not fit, or the end of the line.
    pub(super) at: usize,
    pub(super) expected: Vec<Rule>,
}

/// A line of tokens, spelled out for the grammar.
pub(super) struct Spelling {
    text: String,
    first: usize,
    /// Where each token starts in `text`.
    starts: Vec<u32>,
    /// The token after the keyword that opens the line, if one does.
    after_keyword: Option<usize>,
}

impl Spelling {
    pub(super) fn new(tokens: &Tokens, range: Range<usize>) -> Self {
        let first = range.start;
        let opening = if tokens.is(first + 1, ":") { first + 2 } else { first };
        let after_keyword = tokens.is_any(opening, words::STATEMENTS).then_some(opening + 1);
        let mut spelling = Self { text: String::new(), first, starts: Vec::with_capacity(range.len()), after_keyword };
        for index in range {
            spelling.starts.push(spelling.text.len() as u32);
            spelling.text.push_str(tokens.spelled(index));
            spelling.text.push(' ');
        }
        spelling
    }

    pub(super) fn parse(&self, rule: Rule) -> Result<Pairs<'_, Rule>, Mismatch> {
        // pest refuses to go on when the stack runs low, which must not depend on the caller.
        let parsed = crate::language::stack::with_room(1 << 20, || generated::Grammar::parse(rule, &self.text));
        parsed.map_err(|error| {
            let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
            let mut expected = match error.variant {
                ErrorVariant::ParsingError { positives, .. } => positives,
                ErrorVariant::CustomError { .. } => Vec::new(),
            };
            let at = self.token_from(offset);
            if self.after_keyword == Some(at) {
                // The keyword could be a label or a player, but that is never what went wrong.
                expected.retain(|rule| !matches!(rule, Rule::colon | Rule::kw_wins));
            }
            Mismatch { at, expected }
        })
    }

    /// The index of the first token that starts at `offset` or later.
    fn token_from(&self, offset: usize) -> usize {
        self.first + self.starts.partition_point(|&start| (start as usize) < offset)
    }

    pub(super) fn tokens(&self, pair: &Pair) -> Range<usize> {
        let span = pair.as_span();
        self.token_from(span.start())..self.token_from(span.end())
    }
}

/// The parts of a match, in order, without their punctuation.
pub(super) struct Parts<'i>(std::iter::Peekable<Pairs<'i, Rule>>);

impl<'i> Parts<'i> {
    pub(super) fn new(pairs: Pairs<'i, Rule>) -> Self {
        Self(pairs.peekable())
    }

    pub(super) fn of(pair: Pair<'i>) -> Self {
        Self::new(pair.into_inner())
    }

    /// The parts that follow a match's first keyword.
    pub(super) fn after_keyword(pair: Pair<'i>) -> Self {
        let mut parts = Self::of(pair);
        parts.next();
        parts
    }

    pub(super) fn peek(&mut self) -> Option<&Pair<'i>> {
        use Rule::*;
        let is_punctuation = |pair: &Pair| {
            let rule = pair.as_rule();
            matches!(rule, open | call_open | close | open_square | close_square | open_brace | close_brace)
                || matches!(rule, comma | colon | equals | dash | EOI)
        };
        while self.0.next_if(is_punctuation).is_some() {}
        self.0.peek()
    }

    /// The next part, which the grammar guarantees.
    pub(super) fn part(&mut self) -> Pair<'i> {
        self.next().expect("the grammar has a part here")
    }

    pub(super) fn optional(&mut self, rule: Rule) -> Option<Pair<'i>> {
        self.peek();
        self.0.next_if(|pair| pair.as_rule() == rule)
    }

    pub(super) fn has(&mut self, rule: Rule) -> bool {
        self.optional(rule).is_some()
    }

    /// The part after `keyword`, if that comes next.
    pub(super) fn after(&mut self, keyword: Rule) -> Option<Pair<'i>> {
        self.optional(keyword).map(|_| self.part())
    }
}

impl<'i> Iterator for Parts<'i> {
    type Item = Pair<'i>;

    fn next(&mut self) -> Option<Pair<'i>> {
        self.peek();
        self.0.next()
    }
}

/// Turns the matches of one line into the tree. Its methods lie in the files of what they build.
pub(super) struct Builder<'a> {
    pub(super) source: &'a Arc<Source>,
    pub(super) tokens: &'a Tokens<'a>,
    pub(super) spelling: &'a Spelling,
}

impl<'a> Builder<'a> {
    pub(super) fn span(&self, pair: &Pair) -> Span {
        self.tokens.span(self.spelling.tokens(pair))
    }

    pub(super) fn written(&self, span: Span) -> &'a str {
        &self.source.text[span.start..span.end]
    }

    pub(super) fn name(&self, pair: Pair) -> Name {
        Name { text: pair.as_str().to_owned(), span: self.span(&pair) }
    }

    pub(super) fn text(&self, pair: Pair) -> Text {
        let span = self.span(&pair);
        Text { text: quotes::content(self.written(span)), span }
    }

    pub(super) fn location(&self, span: Span) -> Location {
        Location::new(self.source, span)
    }

    pub(super) fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::Syntax, message).at(self.location(span))
    }
}
