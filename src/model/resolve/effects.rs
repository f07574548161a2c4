//! Checks effects.

use super::checker::Checker;
use super::lets::VarUse;
use super::outline::Meaning;
use super::{Checked, Failed};
use crate::language::diagnostic::Code;
use crate::language::syntax::tree::{self, EffectKind, Expr, ExprKind, LetBody, Literal, Name, StatementKind};
use crate::language::syntax::{habits, words};
use crate::language::text::Span;
use crate::language::wording::abridged;
use crate::model::typed::{Effect, Op, Phrase, TermId, Type, Value};

impl Checker<'_> {
    pub(super) fn effects(&mut self, written: &[tree::Effect]) -> Checked<Vec<Effect>> {
        let mut effects = Vec::new();
        for effect in written {
            let steps = self.descend(effect.span, |checker| checker.effect(&effect.kind, effect.span))?;
            match effect.condition.as_ref().map(|condition| self.expect(condition, Type::Truth)).transpose()? {
                Some(condition) => match self.constant(condition) {
                    Some(Value::Truth(true)) => effects.extend(steps),
                    _ => effects.push(Effect::If(condition, steps)),
                },
                None => effects.extend(steps),
            }
        }
        Ok(effects)
    }

    fn effect(&mut self, effect: &EffectKind, span: Span) -> Checked<Vec<Effect>> {
        Ok(vec![match effect {
            EffectKind::Remove(cells) => Effect::Remove(self.expect(cells, Type::Cells)?),
            EffectKind::Change { cells, into } => {
                let (cells, target) = (self.expect(cells, Type::Cells)?, self.expr(into)?);
                match self.ty(target) {
                    Type::Player => Effect::ChangeOwner { cells, player: target },
                    Type::Cells => return Err(self.mismatch(target, Type::Player, into.span).into()),
                    _ => Effect::ChangeKind { cells, kind: self.coerce(target, Type::Kind, into.span)? },
                }
            }
            EffectKind::Put { count, what, cells } => {
                if let [Expr { kind: ExprKind::Literal(Literal::Number(_)), span }, _] = &what[..] {
                    return Err(self.missing_of(*span));
                }
                let (count, (player, kind)) = (self.amount(count.as_ref())?, self.player_and_kind(what)?);
                let kind = kind.unwrap_or_else(|| self.default_kind());
                Effect::Put { count, player, kind, cells: self.expect(cells, Type::Cells)? }
            }
            EffectKind::Shift { cells, direction } => Effect::Shift {
                cells: self.expect(cells, Type::Cells)?,
                direction: self.one_direction(direction, "shift")?,
            },
            EffectKind::Set { var, arguments, value } if self.is_built_in(var, "hand") => {
                let [player, kind] = self.changed_hand(arguments, span)?;
                Effect::SetHand { player, kind, value: self.expect(value, Type::Number)? }
            }
            EffectKind::Add { amount, var, arguments } if self.is_built_in(var, "hand") => {
                let [player, kind] = self.changed_hand(arguments, span)?;
                let operands =
                    [self.make(Op::Hand, &[player, kind], Type::Number, span)?, self.expect(amount, Type::Number)?];
                Effect::SetHand { player, kind, value: self.make(Op::Add, &operands, Type::Number, span)? }
            }
            EffectKind::Set { var, arguments, value } => {
                let (var, player) = self.changed_var(var, arguments, span)?;
                Effect::Set { var: var.index, player, value: self.expect(value, var.ty)? }
            }
            EffectKind::Add { amount, var: name, arguments } => {
                let (var, player) = self.changed_var(name, arguments, span)?;
                let before = self.make(Op::Var(var.index), player.as_slice(), var.ty, span)?;
                let (op, ty) = if var.ty == Type::Cells { (Op::Union, Type::Cells) } else { (Op::Add, Type::Number) };
                let operands = [self.coerce(before, ty, name.span)?, self.expect(amount, ty)?];
                Effect::Set { var: var.index, player, value: self.make(op, &operands, ty, span)? }
            }
            EffectKind::Again => Effect::Again,
            EffectKind::Continue(stage) => Effect::Continue(self.stage(stage)?),
            EffectKind::Say(phrases) => {
                let phrases = phrases.iter().map(|phrase| match phrase {
                    tree::Phrase::Words(words) => Ok(Phrase::Words(words.clone())),
                    tree::Phrase::Value(value) => self.expr(value).map(Phrase::Value),
                });
                Effect::Say(phrases.collect::<Checked<_>>()?)
            }
            EffectKind::Call { name, arguments } => return self.named_effects(name, arguments, span),
        }])
    }

    fn is_built_in(&self, name: &Name, built_in: &str) -> bool {
        name.text.eq_ignore_ascii_case(built_in) && self.program.outline.meaning(&name.text, self.scope.level).is_none()
    }

    pub(super) fn default_kind(&mut self) -> TermId {
        self.terms.constant(Value::Kind(0))
    }

    fn named_effects(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Checked<Vec<Effect>> {
        let item = match self.program.outline.meaning(&name.text, self.scope.level) {
            Some(Meaning::Value(item)) => Some(item),
            Some(Meaning::Broken) => return Err(Failed(None)),
            _ if self.knows_here(&name.text) => None,
            _ => return Err(self.unknown_effect(name)),
        };
        let Some((item, StatementKind::Let(declared))) = item.map(|item| (item, &self.program.statement(item).kind))
        else {
            return Err(self.no_effect(name.span));
        };
        if matches!(&declared.body, LetBody::Value(body) if as_call(body).is_none()) {
            return Err(self.no_effect(name.span));
        }
        let (bindings, body) =
            self.expand(item, declared, arguments, span, |checker| checker.let_effects(&declared.body))?;
        Ok(bindings.into_iter().map(|(slot, value)| Effect::Bind(slot, value)).chain(body).collect())
    }

    pub(super) fn let_effects(&mut self, body: &LetBody) -> Checked<Vec<Effect>> {
        match body {
            LetBody::Effects(effects) => self.effects(effects),
            LetBody::Value(body) => {
                let (name, arguments) = as_call(body).ok_or_else(|| self.no_effect(body.span))?;
                self.descend(body.span, |checker| checker.named_effects(&name, arguments, body.span))
            }
        }
    }

    /// Whether a `let` names effects, itself or by way of other `let`s.
    pub(super) fn names_effects(&self, body: &LetBody) -> bool {
        let (mut body, mut level) = (body, self.scope.level);
        for _ in 0..self.program.files.iter().map(|(_, file)| file.statements.len()).sum::<usize>().min(2_000) {
            let LetBody::Value(value) = body else {
                return true;
            };
            let Some(Meaning::Value(item)) =
                as_call(value).and_then(|(name, _)| self.program.outline.meaning(&name.text, level))
            else {
                break;
            };
            let StatementKind::Let(declared) = &self.program.statement(item).kind else {
                break;
            };
            (body, level) = (&declared.body, item.level);
        }
        false
    }

    fn no_effect(&self, span: Span) -> Failed {
        let error = self.error(
            Code::WrongType,
            span,
            format!("`{}` is a value, but an effect is needed here", self.quote(span)),
        );
        error.help(format!("an effect begins with one of {}", words::EFFECTS.join(", "))).into()
    }

    fn unknown_effect(&self, name: &Name) -> Failed {
        let error =
            self.error(Code::UnknownName, name.span, format!("there is no effect called `{}`", abridged(&name.text)));
        if self.program.outline.stages.iter().any(|(stage, _)| *stage == name.text) {
            let help = format!("that is a stage: write `continue {}`", abridged(&name.text));
            return error.help(help).fix(self.location(name.span), format!("continue {}", name.text)).into();
        }
        if let Some(help) = habits::effect_for_action(&name.text) {
            return error.help(help).into();
        }
        if name.text.eq_ignore_ascii_case(words::SHIFT) {
            return error.help("say which way the pieces go: `shift CELLS along DIRECTION`").into();
        }
        if ["win", "lose", "draw"].iter().any(|verdict| verdict.eq_ignore_ascii_case(&name.text)) {
            return error
                .help(format!("an ending is a rule of its own, written `{} when …`", name.text.to_lowercase()))
                .into();
        }
        let names = [self.program.outline.names(self.scope.level), words::EFFECTS.to_vec()].concat();
        self.suggest(error, &name.text, &names, format!("an effect begins with one of {}", words::EFFECTS.join(", ")))
            .into()
    }

    /// The var after `set` or `add … to`, and the player whose it is.
    fn changed_var(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Checked<(VarUse, Option<TermId>)> {
        let var = match self.program.outline.meaning(&name.text, self.scope.level) {
            Some(Meaning::Value(item)) if matches!(self.program.statement(item).kind, StatementKind::Var { .. }) => {
                self.declared_var(item, name.span)?
            }
            Some(Meaning::Broken) => return Err(Failed(None)),
            _ if self.is_built_in(name, "score") => self.score(name.span)?.ok_or(Failed(None))?,
            _ if self.knows_here(&name.text) => {
                let message = format!("`{}` is no `var`, so it cannot be changed", abridged(&name.text));
                return Err(self
                    .error(Code::WrongType, name.span, message)
                    .help("declare what changes with `var`, as in `var turns = 0`")
                    .into());
            }
            _ => {
                let error = self.error(
                    Code::UnknownName,
                    name.span,
                    format!("there is no `var` called `{}`", abridged(&name.text)),
                );
                let names = [self.program.outline.names(self.scope.level), vec!["score", "hand"]].concat();
                return Err(self
                    .suggest(error, &name.text, &names, format!("declare it first: `var {} = 0`", abridged(&name.text)))
                    .into());
            }
        };
        self.count_arguments(name, arguments.len().min(1), arguments, span)?;
        Ok((var, self.whose(var, &name.text, arguments.first(), span)?))
    }

    fn stage(&self, name: &Name) -> Checked<usize> {
        let outline = &self.program.outline;
        if let Some(index) = outline.stage_indexes.get(&name.text) {
            return Ok(*index);
        }
        if outline.may_have_lost(&["stage"]) {
            return Err(Failed(None));
        }
        let error =
            self.error(Code::UnknownName, name.span, format!("there is no stage called `{}`", abridged(&name.text)));
        let stages: Vec<&str> = outline.stages.iter().take(100).map(|(stage, _)| stage.as_str()).collect();
        Err(self
            .suggest(error, &name.text, &stages, format!("declare it: `stage {} {{ … }}`", abridged(&name.text)))
            .into())
    }
}

fn as_call(expr: &Expr) -> Option<(Name, &[Expr])> {
    match &expr.kind {
        ExprKind::Name(name) => Some((Name { text: name.clone(), span: expr.span }, &[])),
        ExprKind::Call { name, arguments } => Some((name.clone(), arguments)),
        _ => None,
    }
}
