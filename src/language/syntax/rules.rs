//! Builds move rules, their effects, `must leave` rules and endings.

use super::grammar::{Builder, Built, Pair, Parts, Rule};
use super::quotes;
use super::tree::{
    Action, Called, Choices, Effect, EffectKind, Ending, Expr, ExprKind, Extreme, Leave, MoveRule, Name, Phrase,
    Priority, Trigger, Verdict,
};
use crate::language::text::Span;

impl Builder<'_> {
    pub(super) fn label(&self, parts: &mut Parts) -> Option<Name> {
        parts.optional(Rule::label).map(|label| self.first_name(label))
    }

    pub(super) fn first_name(&self, pair: Pair) -> Name {
        self.name(Parts::of(pair).part())
    }

    /// The value after the keyword that comes next.
    pub(super) fn next_clause(&self, parts: &mut Parts) -> Built<Expr> {
        parts.next();
        self.expression(parts.part())
    }

    pub(super) fn move_rule(&self, label: Option<Name>, pair: Pair) -> Built<MoveRule> {
        let span = label.as_ref().map_or(self.span(&pair), |label| label.span.through(self.span(&pair)));
        let mut parts = Parts::of(pair);
        let priority = match (parts.has(Rule::kw_must), parts.has(Rule::kw_chance)) {
            (true, _) => Priority::Must,
            (_, true) => Priority::Chance,
            _ => Priority::Ordinary,
        };
        let action = self.action(parts.part())?;
        let for_each = parts.optional(Rule::for_each).map(|pair| self.for_each(pair, 0)).transpose()?;
        let when = self.optional_expression(parts.after(Rule::kw_when))?;
        let weight = match parts.optional(Rule::kw_weight) {
            Some(keyword) if priority != Priority::Chance => {
                let error = self.error(self.span(&keyword), "only a `chance` rule has a `weight`");
                return Err(error
                    .help("start the rule with `chance` if luck picks the move; if a player does, take the weight out")
                    .into());
            }
            keyword => self.optional_expression(keyword.map(|_| parts.part()))?,
        };
        let effects = parts.after(Rule::kw_then).map_or(Ok(Vec::new()), |effects| self.effects(effects))?;
        Ok(MoveRule {
            label,
            priority,
            action,
            for_each,
            when,
            weight,
            effects,
            called: self.called(&mut parts)?,
            span,
        })
    }

    fn called(&self, parts: &mut Parts) -> Built<Option<Called>> {
        let Some(pair) = parts.optional(Rule::called) else { return Ok(None) };
        let rule_end = self.tokens.list[self.spelling.tokens(&pair).start - 1].span.end;
        let text = self.text(Parts::after_keyword(pair).part());
        if text.text.trim().is_empty() {
            let error = self.error(text.span, "this text has no words to tell the players");
            return Err(error.help("name the rule as a rulebook would: `called \"three in a row\"`").into());
        }
        Ok(Some(Called { text, rule_end }))
    }

    pub(super) fn leave(&self, label: Option<Name>, pair: Pair) -> Built<Leave> {
        let mut parts = Parts::after_keyword(pair);
        parts.next();
        let extreme = match (parts.has(Rule::kw_highest), parts.has(Rule::kw_lowest)) {
            (true, _) => Some(Extreme::Highest),
            (_, true) => Some(Extreme::Lowest),
            _ => None,
        };
        Ok(Leave { label, extreme, value: self.expression(parts.part())?, called: self.called(&mut parts)? })
    }

    /// The number before `of`, if one comes next.
    pub(super) fn amount(&self, parts: &mut Parts) -> Built<Option<Expr>> {
        self.optional_expression(parts.optional(Rule::amount).map(|amount| Parts::of(amount).part()))
    }

    fn action(&self, pair: Pair) -> Built<Action> {
        let rule = pair.as_rule();
        let parts = &mut Parts::after_keyword(pair);
        Ok(match rule {
            Rule::place => Action::Place { kinds: self.choices(parts)?, cells: self.next_clause(parts)? },
            Rule::movement => Action::Move { from: self.expression(parts.part())?, to: self.next_clause(parts)? },
            Rule::take => Action::Take(self.expression(parts.part())?),
            Rule::choose => self.choose(parts)?,
            Rule::sow => Action::Sow {
                cells: self.expression(parts.part())?,
                direction: self.next_clause(parts)?,
                over: self.optional_expression(parts.after(Rule::kw_over))?,
            },
            _ => Action::Pass,
        })
    }

    fn choose(&self, parts: &mut Parts) -> Built<Action> {
        let choices = self.choices(parts)?;
        let Some(keyword) = parts.optional(Rule::kw_to) else { return Ok(Action::Choose(choices)) };
        match choices {
            Choices::Listed(mut from)
                if from.len() == 1 && !matches!(from[0].kind, ExprKind::Text(_) | ExprKind::Range(..)) =>
            {
                Ok(Action::ChoosePair { from: from.remove(0), to: self.expression(parts.part())? })
            }
            _ => {
                let error = self.error(self.span(&keyword), "`choose … to …` takes one set of cells on each side");
                Err(error.help("join several with `|`, as in `choose a1 | c3 to step(from)`").into())
            }
        }
    }

    fn choices(&self, parts: &mut Parts) -> Built<Choices> {
        if parts.has(Rule::kw_any) { Ok(Choices::Any) } else { self.items(parts).map(Choices::Listed) }
    }

    pub(super) fn effects(&self, pair: Pair) -> Built<Vec<Effect>> {
        let effect = |pair: Pair| {
            let span = self.span(&pair);
            let mut parts = Parts::of(pair);
            let kind = self.effect(parts.part())?;
            Ok(Effect { kind, condition: self.optional_expression(parts.after(Rule::kw_if))?, span })
        };
        Parts::of(pair).map(effect).collect()
    }

    fn effect(&self, pair: Pair) -> Built<EffectKind> {
        let rule = pair.as_rule();
        let parts = &mut Parts::of(pair);
        let Some(first) = parts.next() else { return Ok(EffectKind::Again) };
        Ok(match rule {
            Rule::remove => EffectKind::Remove(self.expression(parts.part())?),
            Rule::change => {
                EffectKind::Change { cells: self.expression(parts.part())?, into: self.next_clause(parts)? }
            }
            Rule::put => EffectKind::Put {
                count: self.amount(parts)?,
                what: self.items(parts)?,
                cells: self.next_clause(parts)?,
            },
            Rule::shift => {
                EffectKind::Shift { cells: self.expression(parts.part())?, direction: self.next_clause(parts)? }
            }
            Rule::set => {
                let (var, arguments) = self.target(parts.part())?;
                EffectKind::Set { var, arguments, value: self.expression(parts.part())? }
            }
            Rule::add => {
                let amount = self.expression(parts.part())?;
                parts.next();
                let (var, arguments) = self.target(parts.part())?;
                EffectKind::Add { amount, var, arguments }
            }
            Rule::go_on => EffectKind::Continue(self.name(parts.part())),
            Rule::say => EffectKind::Say(self.phrases(self.span(&parts.part()))?),
            _ => EffectKind::Call { name: self.name(first), arguments: self.arguments(parts)? },
        })
    }

    fn arguments(&self, parts: &mut Parts) -> Built<Vec<Expr>> {
        parts.next().map_or(Ok(Vec::new()), |arguments| self.items(&mut Parts::of(arguments)))
    }

    fn target(&self, pair: Pair) -> Built<(Name, Vec<Expr>)> {
        let mut parts = Parts::of(pair);
        Ok((self.name(parts.part()), self.arguments(&mut parts)?))
    }

    /// The words come from the text without its indentation, the values from the file, where they have places.
    fn phrases(&self, text: Span) -> Built<Vec<Phrase>> {
        let in_file = |start, end| Span { start: text.start + start, end: text.start + end };
        let written = braces(self.written(text)).map_err(|open| {
            self.error(in_file(open, open + 1), "this `{` is never closed")
                .help("`say` shows the number between braces: `say \"That makes {score}.\"`")
        })?;
        let content = quotes::content(self.written(text));
        let (mut phrases, mut done) = (Vec::new(), 0);
        let words = |words: &str| (!words.is_empty()).then(|| Phrase::Words(words.to_owned()));
        for (shown, written) in braces(&content).unwrap_or_default().into_iter().zip(written) {
            phrases.extend(words(&content[done..shown.start]));
            phrases.push(Phrase::Value(super::expression_within(
                self.source,
                in_file(written.start + 1, written.end - 1),
            )?));
            done = shown.end;
        }
        phrases.extend(words(&content[done..]));
        Ok(phrases)
    }

    pub(super) fn ending(&self, label: Option<Name>, pair: Pair) -> Built<Ending> {
        let mut parts = Parts::of(pair);
        let first = parts.part();
        let verdict = match first.as_rule() {
            Rule::winner => Verdict::PlayerWins(self.first_name(first)),
            Rule::kw_win => Verdict::Win,
            Rule::kw_lose => Verdict::Lose,
            Rule::kw_draw => Verdict::Draw,
            Rule::kw_highest => Verdict::Highest(self.expression(parts.part())?),
            Rule::kw_lowest => Verdict::Lowest(self.expression(parts.part())?),
            _ => Verdict::Pass,
        };
        parts.has(Rule::kw_wins);
        let asked = parts.after(Rule::kw_when).expect("an ending has a condition");
        let (trigger, condition) = if asked.as_rule() == Rule::expression {
            (Trigger::AfterMove, Some(asked))
        } else {
            let mut stuck = Parts::of(asked);
            let trigger = if stuck.has(Rule::kw_everyone) { Trigger::EveryoneStuck } else { Trigger::Stuck };
            stuck.next();
            (trigger, stuck.after(Rule::kw_and))
        };
        let condition = self.optional_expression(condition)?;
        Ok(Ending { label, verdict, trigger, condition, called: self.called(&mut parts)? })
    }
}

/// The outermost pairs of braces in a text; or where one opens that does not close.
fn braces(text: &str) -> Result<Vec<Span>, usize> {
    let (mut pairs, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, brace) in text.match_indices(['{', '}']) {
        match (brace, depth) {
            ("{", 0) => (start, depth) = (at, 1),
            ("{", _) => depth += 1,
            (_, 0) => {}
            (_, 1) => {
                pairs.push(Span { start, end: at + 1 });
                depth = 0;
            }
            _ => depth -= 1,
        }
    }
    if depth == 0 { Ok(pairs) } else { Err(start) }
}
