//! Lists the names that a statement mentions.

use crate::source::Span;
use crate::syntax::tree::{
    Action, BoardShape, Choices, Effect, EffectKind, Expr, ExprKind, LetBody, MoveRule, Name, Named, Phrase,
    StatementKind, TestStepKind, Verdict,
};

#[derive(Default)]
pub(super) struct Mentions<'a> {
    /// All but parameters and `as` names.
    pub(super) names: Vec<(&'a str, Span)>,
    pub(super) stages: Vec<&'a str>,
    bound: Vec<&'a str>,
}

impl<'a> Mentions<'a> {
    /// A stage's rules are left to [`Self::move_rule`], as a variant may have replaced some.
    pub(super) fn statement(&mut self, statement: &'a StatementKind) {
        match statement {
            StatementKind::Players { seats, .. } => self.exprs(seats),
            StatementKind::Board { shape, without } => {
                match shape {
                    BoardShape::Sized { sizes, .. } => self.exprs(sizes),
                    BoardShape::Cells(cells) => cells.iter().for_each(|named| self.range(named)),
                    BoardShape::Tracks(_) => {}
                }
                self.exprs(without);
            }
            StatementKind::Pieces { kinds, .. } => kinds.iter().for_each(|kind| self.range(&kind.named)),
            StatementKind::Hand { count, kinds, player } => {
                self.expr(count);
                kinds
                    .iter()
                    .for_each(|named| if let Named::One(name) = named { self.name(name) } else { self.range(named) });
                player.iter().for_each(|name| self.name(name));
            }
            StatementKind::Start { words, cells } => {
                words.iter().for_each(|name| self.name(name));
                self.expr(cells);
            }
            StatementKind::Value { amount, cells } => self.exprs([amount, cells]),
            StatementKind::Let(declared) => {
                self.bound = declared.parameters.iter().map(|name| name.text.as_str()).collect();
                match &declared.body {
                    LetBody::Value(body) => self.expr(body),
                    LetBody::Effects(effects) => self.effects(effects),
                }
                self.bound.clear();
            }
            StatementKind::Var { initial, .. } => self.expr(initial),
            StatementKind::Ending(ending) => {
                match &ending.verdict {
                    Verdict::PlayerWins(name) => self.name(name),
                    Verdict::Highest(number) | Verdict::Lowest(number) => self.expr(number),
                    _ => {}
                }
                self.exprs(&ending.condition);
            }
            StatementKind::Test(test) => {
                self.exprs(
                    test.steps
                        .iter()
                        .filter_map(|step| if let TestStepKind::Holds(expr) = &step.kind { Some(expr) } else { None }),
                );
            }
            _ => {}
        }
    }

    pub(super) fn move_rule(&mut self, rule: &'a MoveRule) {
        if let Action::Place { kinds: Choices::Listed(listed), .. } | Action::Choose(Choices::Listed(listed)) =
            &rule.action
        {
            self.exprs(listed);
        }
        match &rule.action {
            Action::Place { cells, .. } | Action::Take(cells) => self.expr(cells),
            Action::Move { from, to } => self.exprs([from, to]),
            Action::Pass | Action::Choose(_) => {}
        }
        self.exprs(rule.when.iter().chain(&rule.weight));
        self.effects(&rule.effects);
    }

    fn effects(&mut self, effects: &'a [Effect]) {
        for effect in effects {
            match &effect.kind {
                EffectKind::Remove(cells) => self.expr(cells),
                EffectKind::Change { cells, into } => self.exprs([cells, into]),
                EffectKind::Put { kind, cells } => self.exprs(kind.iter().chain([cells])),
                EffectKind::Set { var, player, value } | EffectKind::Add { amount: value, var, player } => {
                    self.name(var);
                    self.exprs(player.iter().chain([value]));
                }
                EffectKind::Again => {}
                EffectKind::Continue(stage) => self.stages.push(&stage.text),
                EffectKind::Say(phrases) => {
                    self.exprs(
                        phrases
                            .iter()
                            .filter_map(|phrase| if let Phrase::Value(value) = phrase { Some(value) } else { None }),
                    );
                }
                EffectKind::Call { name, arguments } => {
                    self.name(name);
                    self.exprs(arguments);
                }
            }
            self.exprs(&effect.condition);
        }
    }

    fn range(&mut self, named: &'a Named) {
        if let Named::Range(first, last) = named {
            self.exprs([first, last]);
        }
    }

    fn name(&mut self, name: &'a Name) {
        self.word(&name.text, name.span);
    }

    fn word(&mut self, word: &'a str, span: Span) {
        if !self.bound.contains(&word) {
            self.names.push((word, span));
        }
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &'a Expr) {
        crate::deep(|| match &expr.kind {
            ExprKind::Literal(_) | ExprKind::Text(_) => {}
            ExprKind::Name(name) => self.word(name, expr.span),
            ExprKind::Call { name, arguments } => {
                self.name(name);
                self.exprs(arguments);
            }
            ExprKind::Cells(names) => names.iter().for_each(|name| self.name(name)),
            ExprKind::Family(members) => self.exprs(members),
            ExprKind::Range(first, last) => self.exprs([&**first, last]),
            ExprKind::Brackets(inner) | ExprKind::Prefix(_, inner) => self.expr(inner),
            ExprKind::Chain(first, links) => {
                self.exprs(std::iter::once(&**first).chain(links.iter().map(|link| &link.operand)))
            }
            ExprKind::Where { set, name, condition } => {
                self.expr(set);
                let outer = self.bound.len();
                self.bound.extend(name.iter().map(|name| name.text.as_str()));
                self.expr(condition);
                self.bound.truncate(outer);
            }
        });
    }
}
