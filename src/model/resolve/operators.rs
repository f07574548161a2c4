//! Checks the operators.

use super::Checked;
use super::checker::Checker;
use super::coerce::is_like_cells;
use crate::language::diagnostic::Code;
use crate::language::syntax::tree::{Expr, Link, Operator, Prefix};
use crate::language::text::Span;
use crate::model::typed::{Op, TermId, Type, Value};

/// A checked expression, and where it is written.
type Operand = (TermId, Span);

/// Longer chains of an associative operator are built as balanced trees, so that they are not deep.
const LONG_CHAIN: usize = 16;

impl Checker<'_> {
    pub(super) fn prefix(&mut self, prefix: Prefix, operand: &Expr, span: Span) -> Checked<TermId> {
        match prefix {
            Prefix::Not => {
                let operand = self.expect(operand, Type::Truth)?;
                self.not(operand, span)
            }
            Prefix::Some | Prefix::No => {
                let items = self.items(operand)?;
                let some = self.make(Op::Some, &[items], Type::Truth, span)?;
                if prefix == Prefix::Some { Ok(some) } else { self.not(some, span) }
            }
            Prefix::Minus => {
                let term = self.expr(operand)?;
                if self.ty(term) == Type::Directions {
                    let backwards = format!("-1 * {}", self.location(operand.span).text());
                    let error = self.mismatch(term, Type::Number, operand.span).fix(self.location(span), backwards);
                    return Err(error
                        .help(format!("write `-1 * {}` for the opposite way", self.quote(operand.span)))
                        .into());
                }
                let operands = [self.number(0), self.coerce(term, Type::Number, operand.span)?];
                self.make(Op::Subtract, &operands, Type::Number, span)
            }
        }
    }

    fn not(&mut self, operand: TermId, span: Span) -> Checked<TermId> {
        self.make(Op::Not, &[operand], Type::Truth, span)
    }

    pub(super) fn chain(&mut self, first: &Expr, links: &[Link]) -> Checked<TermId> {
        let mut left = (self.expr(first)?, first.span);
        for run in links.chunk_by(|a, b| a.operator == b.operator) {
            let mut operands = Vec::new();
            for link in run {
                operands.push((self.expr(&link.operand)?, link.operand.span));
            }
            let regrouped = match run[0].operator {
                _ if run.len() < LONG_CHAIN => None,
                Operator::Minus if self.ty(left.0) == Type::Number => Some(Operator::Plus),
                Operator::Minus => Some(Operator::Union),
                same @ (Operator::Or | Operator::And | Operator::Union | Operator::Intersection) => Some(same),
                same @ (Operator::Plus | Operator::Otherwise) => Some(same),
                _ => None,
            };
            if let Some(operator) = regrouped {
                operands = vec![self.balanced(&operands, operator, run[0].operator_span)?];
            }
            for (link, right) in run.iter().zip(operands) {
                left = self.binary(left, link.operator, link.operator_span, right)?;
            }
        }
        Ok(left.0)
    }

    fn balanced(&mut self, operands: &[Operand], operator: Operator, at: Span) -> Checked<Operand> {
        if let [only] = operands {
            return Ok(*only);
        }
        let (left, right) = operands.split_at(operands.len() / 2);
        let (left, right) = (self.balanced(left, operator, at)?, self.balanced(right, operator, at)?);
        self.binary(left, operator, at, right)
    }

    /// Joins terms of one type with an associative operation; `neutral` stands for none.
    pub(super) fn join(&mut self, op: Op, mut terms: Vec<TermId>, neutral: Value, span: Span) -> Checked<TermId> {
        while terms.len() > 1 {
            let pairs = terms.chunks(2).map(|pair| match pair {
                [only] => Ok(*only),
                _ => self.make(op.clone(), pair, neutral.ty(), span),
            });
            terms = pairs.collect::<Checked<_>>()?;
        }
        Ok(terms.pop().unwrap_or_else(|| self.terms.constant(neutral)))
    }

    fn binary(&mut self, left: Operand, operator: Operator, at: Span, right: Operand) -> Checked<Operand> {
        use Type::{Cells, Directions, Family, Number, Truth};
        let span = left.1.through(right.1);
        let (first, second) = (self.ty(left.0), self.ty(right.0));
        self.refuse_neighbouring_operator(operator, at, first, second)?;
        if operator == Operator::In
            && second == Family
            && (first != Cells || self.terms[left.0].op == Op::Pieces)
            && is_like_cells(first)
        {
            let error = self.error(
                Code::WrongType,
                at,
                format!("`in` needs cells on its right, but `{}` is a family of sets", self.quote(right.1)),
            );
            return Err(error
                .help("write `has` to ask whether these pieces hold a whole member")
                .fix(self.location(at), "has")
                .into());
        }
        let like_first = |allowed: &[Type]| if allowed.contains(&first) { first } else { Cells };
        let (op, wanted, result) = match operator {
            Operator::Equal | Operator::NotEqual => {
                let operands = self.unify(left, right)?;
                let equal = self.make(Op::Equal, &operands, Truth, span)?;
                return Ok((if operator == Operator::Equal { equal } else { self.not(equal, span)? }, span));
            }
            Operator::Less | Operator::AtMost | Operator::Greater | Operator::AtLeast => {
                return Ok((self.ordering(left, operator, right)?, span));
            }
            Operator::Times if first == Directions => return Ok((self.stretch(right, left)?, span)),
            Operator::Times if second == Directions => return Ok((self.stretch(left, right)?, span)),
            Operator::Or => (Op::Or, [Truth; 2], Truth),
            Operator::And => (Op::And, [Truth; 2], Truth),
            Operator::Has => (Op::Has, [Cells, Family], Truth),
            Operator::In => (Op::In, [Cells; 2], Truth),
            Operator::Within => (Op::Within, [Family, Cells], Family),
            Operator::Through => (Op::Through, [Family, Cells], Family),
            Operator::Otherwise => same(Op::Otherwise, like_first(&[Family])),
            Operator::Union => same(Op::Union, like_first(&[Family, Directions])),
            Operator::Intersection => same(Op::Intersection, Cells),
            Operator::Plus if first == Directions => {
                self.coerce(right.0, Directions, right.1)?;
                self.refuse_sum_of_routes([left.0, right.0], at)?;
                same(Op::Add, Directions)
            }
            Operator::Plus => same(Op::Add, Number),
            Operator::Minus if first == Number => same(Op::Subtract, Number),
            Operator::Minus => same(Op::Difference, like_first(&[Family, Directions])),
            Operator::Times => same(Op::Multiply, Number),
            Operator::Divide => same(Op::Divide, Number),
            Operator::Remainder => same(Op::Remainder, Number),
        };
        let operands = [self.coerce(left.0, wanted[0], left.1)?, self.coerce(right.0, wanted[1], right.1)?];
        Ok((self.make(op, &operands, result, span)?, span))
    }

    /// Catches the operator that has the right idea but belongs to another type.
    fn refuse_neighbouring_operator(&self, operator: Operator, at: Span, first: Type, second: Type) -> Checked<()> {
        let both = |test: fn(Type) -> bool| test(first) && test(second);
        let (purpose, meant) = match operator {
            Operator::Plus if both(is_like_cells) || both(|ty| ty == Type::Family) => {
                ("adds numbers or directions", "|")
            }
            Operator::Union if both(|ty| ty == Type::Truth) => ("joins cells, families or directions", "or"),
            Operator::Intersection if both(|ty| ty == Type::Truth) => ("keeps the cells that two sets share", "and"),
            Operator::Or | Operator::And if both(|ty| ty == Type::Directions) => ("joins conditions", "|"),
            Operator::In if first == Type::Family && is_like_cells(second) => ("asks about cells", "within"),
            Operator::Equal if is_like_cells(first) && second == Type::Family => ("compares values of one type", "has"),
            _ => return Ok(()),
        };
        let message = format!(
            "`{}` {purpose}, but this stands between {} and {}",
            self.quote(at),
            first.described(),
            second.described()
        );
        Err(self
            .error(Code::WrongType, at, message)
            .help(format!("write `{meant}` in its place"))
            .fix(self.location(at), meant)
            .into())
    }

    fn ordering(&mut self, left: Operand, operator: Operator, right: Operand) -> Checked<TermId> {
        let span = left.1.through(right.1);
        let (a, b) = (self.coerce(left.0, Type::Number, left.1)?, self.coerce(right.0, Type::Number, right.1)?);
        let operands = if matches!(operator, Operator::Less | Operator::AtLeast) { [a, b] } else { [b, a] };
        let less = self.make(Op::Less, &operands, Type::Truth, span)?;
        if matches!(operator, Operator::Less | Operator::Greater) { Ok(less) } else { self.not(less, span) }
    }

    fn stretch(&mut self, factor: Operand, directions: Operand) -> Checked<TermId> {
        let number = self.coerce(factor.0, Type::Number, factor.1)?;
        self.make(Op::Stretch, &[number, directions.0], Type::Directions, factor.1)
    }
}

fn same(op: Op, ty: Type) -> (Op, [Type; 2], Type) {
    (op, [ty; 2], ty)
}
