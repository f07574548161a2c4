//! Builds a test's heading and its steps.

use super::grammar::{Builder, Built, Pair, Parts, Rule};
use super::tree::{Name, StatementKind, Test, TestStep, TestStepKind, Text};
use crate::language::text::Span;

impl Builder<'_> {
    /// A stage or a test with nothing in it yet.
    pub(super) fn heading(&self, parts: &mut Parts) -> Built<StatementKind> {
        let mut parts = Parts::after_keyword(parts.part());
        if let Some(name) = parts.optional(Rule::name) {
            return Ok(StatementKind::Stage { name: self.name(name), rules: Vec::new() });
        }
        let title = self.text(parts.part());
        let settings =
            parts.skip(1).map(Parts::of).map(|mut pair| Ok((self.name(pair.part()), self.literal(pair.part())?)));
        Ok(StatementKind::Test(Test { title, settings: settings.collect::<Built<_>>()?, steps: Vec::new() }))
    }

    pub(super) fn step(&self, parts: &mut Parts, span: Span) -> Built<TestStep> {
        if let Some(moves) = parts.after(Rule::kw_play) {
            return Ok(TestStep { kind: TestStepKind::Play(self.moves(moves)), span });
        }
        if let Some(position) = parts.after(Rule::kw_position) {
            return Ok(TestStep { kind: TestStepKind::Position(self.text(position)), span });
        }
        parts.next();
        let first = parts.part();
        let kind = match first.as_rule() {
            Rule::result => TestStepKind::Result(self.winner(first)),
            Rule::kw_solved => TestStepKind::Solved(self.winner(parts.part())),
            Rule::kw_never => TestStepKind::Never(self.winner(parts.part())),
            Rule::kw_legal => {
                let none = || Text { text: String::new(), span: Span { start: span.end, end: span.end } };
                TestStepKind::Legal(parts.next().map_or_else(none, |moves| self.moves(moves)))
            }
            Rule::kw_illegal => TestStepKind::Illegal(self.moves(parts.part())),
            Rule::kw_perft => {
                TestStepKind::Perft(Parts::of(parts.part()).map(|count| self.number(count)).collect::<Built<_>>()?)
            }
            _ => TestStepKind::Holds(self.expression(first)?),
        };
        Ok(TestStep { kind, span })
    }

    fn winner(&self, result: Pair) -> Option<Name> {
        Parts::of(result).optional(Rule::winner).map(|winner| self.first_name(winner))
    }

    /// All that lies between the tokens becomes spaces, so that an offset in the text is one in its span.
    fn moves(&self, pair: Pair) -> Text {
        let span = self.span(&pair);
        let mut text = String::new();
        for index in self.spelling.tokens(&pair) {
            let gap = self.tokens.list[index].span.start - span.start - text.len();
            text.extend(std::iter::repeat_n(' ', gap));
            text.push_str(self.tokens.written(index));
        }
        Text { text, span }
    }
}
