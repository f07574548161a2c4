//! Gives a flat row of operands and operators its shape, by the operators' strength.

use std::str::FromStr;

use super::grammar::{Builder, Built, Pair, Parts, Rule};
use super::outline::DEEPEST;
use super::tree::{Expr, ExprKind, ForEach, Link, Literal, Operator, Prefix};
use crate::language::diagnostic::Diagnostic;
use crate::language::text::Span;
use crate::language::wording::abridged;

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Any,
    Otherwise,
    Or,
    And,
    Not,
    Comparison,
    Quantifier,
    Where,
    Within,
    Union,
    Intersection,
    Sum,
    Product,
    Negation,
}

const OPERATORS: [(&str, Operator, Strength); 20] = [
    ("|", Operator::Union, Strength::Union),
    ("&", Operator::Intersection, Strength::Intersection),
    ("+", Operator::Plus, Strength::Sum),
    ("-", Operator::Minus, Strength::Sum),
    ("*", Operator::Times, Strength::Product),
    ("/", Operator::Divide, Strength::Product),
    ("%", Operator::Remainder, Strength::Product),
    ("=", Operator::Equal, Strength::Comparison),
    ("!=", Operator::NotEqual, Strength::Comparison),
    ("<", Operator::Less, Strength::Comparison),
    ("<=", Operator::AtMost, Strength::Comparison),
    (">", Operator::Greater, Strength::Comparison),
    (">=", Operator::AtLeast, Strength::Comparison),
    ("has", Operator::Has, Strength::Comparison),
    ("in", Operator::In, Strength::Comparison),
    ("and", Operator::And, Strength::And),
    ("or", Operator::Or, Strength::Or),
    ("otherwise", Operator::Otherwise, Strength::Otherwise),
    ("within", Operator::Within, Strength::Within),
    ("through", Operator::Through, Strength::Within),
];

/// The operator that comes next in a row; `None` with a strength is a `where`.
fn upcoming(row: &mut Parts) -> Option<(Option<Operator>, Strength)> {
    let pair = row.peek()?;
    let known = OPERATORS.iter().find(|(word, ..)| word.eq_ignore_ascii_case(pair.as_str()));
    Some(known.map_or((None, Strength::Where), |&(_, operator, strength)| (Some(operator), strength)))
}

/// What stands over a value within its row.
#[derive(Clone, Copy, Default)]
struct Above {
    /// Prefixes and `where`s, in this row and those around it. Brackets were counted before parsing.
    levels: usize,
    /// Where the `some`, `no` or comparison starts that this is an operand of.
    truth_starts: Option<usize>,
}

impl Builder<'_> {
    pub(super) fn expression(&self, pair: Pair) -> Built<Expr> {
        self.row(pair, 0)
    }

    pub(super) fn optional_expression(&self, pair: Option<Pair>) -> Built<Option<Expr>> {
        pair.map(|pair| self.expression(pair)).transpose()
    }

    /// The values, ranges and texts that come next.
    pub(super) fn items(&self, parts: &mut Parts) -> Built<Vec<Expr>> {
        self.items_at(parts, 0)
    }

    fn items_at(&self, parts: &mut Parts, levels: usize) -> Built<Vec<Expr>> {
        let mut items = Vec::new();
        loop {
            if let Some(text) = parts.optional(Rule::text).map(|pair| self.text(pair)) {
                items.push(Expr { kind: ExprKind::Text(text.text), span: text.span });
                continue;
            }
            let Some(first) = parts.optional(Rule::expression) else { return Ok(items) };
            let first = self.row(first, levels)?;
            items.push(match parts.after(Rule::dots) {
                Some(last) => {
                    let last = self.row(last, levels)?;
                    Expr { span: first.span.through(last.span), kind: ExprKind::Range(first.into(), last.into()) }
                }
                None => first,
            });
        }
    }

    pub(super) fn for_each(&self, pair: Pair, levels: usize) -> Built<ForEach> {
        let mut parts = Parts::after_keyword(pair);
        let name = self.name(parts.part());
        parts.next();
        Ok(ForEach { name, range: self.items_at(&mut parts, levels)?.remove(0) })
    }

    fn row(&self, pair: Pair, levels: usize) -> Built<Expr> {
        self.tighter_than(Strength::Any, &mut Parts::of(pair), Above { levels, truth_starts: None })
    }

    /// Reads an operand with all the operators after it that are stronger than `floor`.
    fn tighter_than(&self, floor: Strength, row: &mut Parts, above: Above) -> Built<Expr> {
        let mut left = crate::language::deep(|| self.operand(row, above.levels))?;
        while let Some((operator, strength)) = upcoming(row).filter(|&(_, strength)| strength > floor) {
            left = match operator {
                Some(_) => self.chain(left, strength, row, above.levels)?,
                None => self.filter(left, row, above)?,
            };
        }
        Ok(left)
    }

    fn chain(&self, first: Expr, strength: Strength, row: &mut Parts, levels: usize) -> Built<Expr> {
        let compares = strength == Strength::Comparison;
        let above = Above { levels, truth_starts: compares.then_some(first.span.start) };
        let (mut links, mut span) = (Vec::with_capacity(1), first.span);
        while let Some((Some(operator), _)) = upcoming(row).filter(|&(_, next)| next == strength) {
            let operator_span = self.span(&row.part());
            let operand = self.tighter_than(strength, row, above)?;
            span = span.through(operand.span);
            if let (true, Some(earlier)) = (compares, links.last()) {
                return Err(self.chained_comparison(earlier, operator_span, span).into());
            }
            links.push(Link { operator, operator_span, operand });
        }
        Ok(Expr { kind: ExprKind::Chain(first.into(), links), span })
    }

    fn chained_comparison(&self, earlier: &Link, second: Span, whole: Span) -> Diagnostic {
        let middle = earlier.operand.span;
        let split = format!("{} and {}", self.written(whole.through(middle)), self.written(middle.through(whole)));
        self.error(second, "comparisons do not chain")
            .help(format!("join two of them with `and`: `{}`", abridged(&split)))
            .fix(self.location(whole), split)
    }

    fn filter(&self, set: Expr, row: &mut Parts, above: Above) -> Built<Expr> {
        let pair = row.part();
        let levels = self.deeper(above.levels, &pair)?;
        let name = Parts::of(pair).after(Rule::kw_as).map(|name| self.name(name));
        let condition = self.tighter_than(Strength::Otherwise, row, Above { levels, truth_starts: None })?;
        let span = set.span.through(condition.span);
        if let (Some(start), Some((first, link))) = (above.truth_starts, first_junction(&condition)) {
            return Err(self.two_readings(start, span, first, link).into());
        }
        Ok(Expr { kind: ExprKind::Where { set: set.into(), name, condition: condition.into() }, span })
    }

    /// `first` is the part of the `where`'s condition before the `and` or `or` of `link`.
    fn two_readings(&self, start: usize, filter: Span, first: Span, link: &Link) -> Diagnostic {
        let part = |start, end| self.written(Span { start, end });
        let word = self.written(link.operator_span).to_lowercase();
        let short = |start, end| abridged(part(start, end));
        let inside = format!("{} ({})", short(start, first.start), short(first.start, filter.end));
        let outside = format!("({}) {}", short(start, first.end), short(first.end, filter.end));
        self.error(
            link.operator_span,
            format!("this `{word}` can be read in two ways: as part of the `where`, or after it"),
        )
        .help(format!("add brackets to say which:\n  {inside}\n  {outside}"))
    }

    fn deeper(&self, levels: usize, at: &Pair) -> Built<usize> {
        if levels == DEEPEST { Err(super::too_deep(self.location(self.span(at))).into()) } else { Ok(levels + 1) }
    }

    fn operand(&self, row: &mut Parts, levels: usize) -> Built<Expr> {
        let pair = row.part();
        let mut span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::prefix | Rule::minus => {
                let (prefix, strength) = match pair.as_str().to_ascii_lowercase().as_str() {
                    "not" => (Prefix::Not, Strength::Not),
                    "some" => (Prefix::Some, Strength::Quantifier),
                    "no" => (Prefix::No, Strength::Quantifier),
                    _ => (Prefix::Minus, Strength::Negation),
                };
                let truth_starts = (strength == Strength::Quantifier).then_some(span.start);
                let operand =
                    self.tighter_than(strength, row, Above { levels: self.deeper(levels, &pair)?, truth_starts })?;
                span = span.through(operand.span);
                ExprKind::Prefix(prefix, operand.into())
            }
            Rule::name | Rule::kw_if => match row.optional(Rule::arguments) {
                Some(arguments) => {
                    span = span.through(self.span(&arguments));
                    ExprKind::Call {
                        name: self.name(pair),
                        arguments: self.items_at(&mut Parts::of(arguments), levels)?,
                    }
                }
                None => return self.atom(pair),
            },
            Rule::brackets => ExprKind::Brackets(self.row(Parts::of(pair).part(), levels)?.into()),
            Rule::cell_list => ExprKind::Cells(Parts::of(pair).map(|cell| self.name(cell)).collect()),
            Rule::family => {
                let mut parts = Parts::of(pair);
                let mut members = self.items_at(&mut parts, levels)?;
                match parts.optional(Rule::for_each) {
                    Some(each) => ExprKind::For(members.remove(0).into(), self.for_each(each, levels)?.into()),
                    None => ExprKind::Family(members),
                }
            }
            _ => return self.atom(pair),
        };
        Ok(Expr { kind, span })
    }

    /// A name or a literal as a value.
    pub(super) fn atom(&self, pair: Pair) -> Built<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name | Rule::move_end => ExprKind::Name(pair.as_str().to_owned()),
            _ => ExprKind::Literal(self.literal(pair)?),
        };
        Ok(Expr { kind, span })
    }

    pub(super) fn literal(&self, pair: Pair) -> Built<Literal> {
        Ok(match pair.as_rule() {
            Rule::truth => Literal::Truth(pair.as_str().eq_ignore_ascii_case("true")),
            _ => Literal::Number(self.number(pair)?),
        })
    }

    pub(super) fn number<N: FromStr>(&self, pair: Pair) -> Built<N> {
        let digits = pair.as_str().replace(' ', "");
        digits.parse().map_err(|_| {
            let error = self.error(self.span(&pair), format!("the number {} is too large", abridged(&digits)));
            error.help(format!("numbers have 64 bits, so the limit is {}", i64::MAX)).into()
        })
    }
}

/// The leftmost `and` or `or` of a condition that no brackets enclose, with the operand before it.
fn first_junction(condition: &Expr) -> Option<(Span, &Link)> {
    let ExprKind::Chain(first, links) = &condition.kind else { return None };
    let link = links.first().filter(|link| matches!(link.operator, Operator::And | Operator::Or))?;
    first_junction(first).or(Some((first.span, link)))
}
