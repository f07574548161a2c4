//! Checks `start` statements, move rules, `must leave` rules and endings, and completes the rules with them.

use std::collections::BTreeSet;

use super::actions::{Words, available_after};
use super::checker::{Availability, Checker};
use super::lets::VarTable;
use super::outline::{Item, RuleEntry, Sort};
use super::setup::SetUp;
use super::{Checked, Errors, Failed, Program, usage};
use crate::language::diagnostic::Code;
use crate::language::syntax::tree::{self, Called, Extreme, ForEach, StatementKind};
use crate::language::text::Span;
use crate::model::plain::{values_between, values_in};
use crate::model::typed::{
    Action, Demand, Ending, LeaveRule, MAIN_STAGE, MoveRule, Op, Origin, Rules, Stage, Start, TermId, Trigger, Type,
    Uses, Value, Verdict,
};

/// A move has room for the index of its rule.
const MOST_MOVE_RULES: usize = 250_000;

pub(super) fn complete(program: &Program, set_up: SetUp, errors: &mut Errors) -> Rules {
    let outline = &program.outline;
    let mut checker = Checker::new(program, &set_up.rules, VarTable::default());
    (checker.spent, checker.uncertain) = (set_up.spent, set_up.uncertain);
    for item in outline.values() {
        if let StatementKind::Var { name, .. } = &program.statement(item).kind {
            checker.begin(item.level, Availability::BEFORE_MOVE);
            errors.keep(checker.declared_var(item, name.span));
        }
    }
    let starts = outline.all(Sort::Start).iter().filter_map(|item| errors.keep(checker.start(*item))).collect();

    let names = std::iter::once("").chain(outline.stages.iter().map(|(name, _)| name.as_str()));
    let mut stages: Vec<Stage> =
        names.map(|name| Stage { name: name.to_owned(), rules: Vec::new(), keeps_last: false }).collect();
    let (mut moves, mut leaves, mut endings, mut words) = (Vec::new(), Vec::new(), Vec::new(), Words::default());
    let (mut uses, mut all_keep_last) = (Uses::empty(), false);
    for entry in &outline.rules {
        checker.begin(entry.item.level, Availability::BEFORE_MOVE);
        let statement = program.statement(entry.item);
        if let Some(written) = program.move_rule(entry) {
            let stage = &mut stages[entry.stage.as_ref().map_or(MAIN_STAGE, |name| outline.stage_indexes[name])];
            let (first, origin) = (moves.len(), checker.origin(entry, written.span, &written.called));
            moves.extend(errors.keep(checker.copies(written, &origin, first, &mut words)).into_iter().flatten());
            stage.rules.extend(first..moves.len());
            stage.keeps_last |= checker.mentioned.contains(Uses::LAST);
        } else {
            if let StatementKind::Leave(written) = &statement.kind {
                leaves.extend(
                    errors.keep(checker.leave(written, checker.origin(entry, statement.span, &written.called))),
                );
            } else if let StatementKind::Ending(written) = &statement.kind {
                endings.extend(
                    errors.keep(checker.ending(written, checker.origin(entry, statement.span, &written.called))),
                );
            }
            all_keep_last |= checker.mentioned.contains(Uses::LAST);
        }
        uses |= checker.mentioned;
    }
    stages.iter_mut().for_each(|stage| stage.keeps_last |= all_keep_last);

    // What only an unused `let` mentions is no part of the game.
    let (vars, built_in_score) = (checker.vars.vars.clone(), checker.vars.score);
    usage::check_lets(&mut checker, errors);
    let score = built_in_score
        .or_else(|| vars.iter().position(|var| var.name == "score" && var.each && var.ty == Type::Number));
    let writes_kinds = checker.names_several_kinds(&moves);
    let set_targets = moves.iter().flat_map(|rule| rule.action.terms()).any(|term| checker.is_family(term));
    let terms = checker.terms;
    Rules {
        vars,
        score,
        starts,
        stages,
        moves,
        leaves,
        endings,
        words: words.list,
        writes_kinds,
        set_targets,
        uses,
        terms,
        ..set_up.rules
    }
}

impl Program {
    pub(super) fn move_rule(&self, entry: &RuleEntry) -> Option<&tree::MoveRule> {
        match &self.statement(entry.item).kind {
            StatementKind::Move(rule) => Some(rule),
            StatementKind::Stage { rules, .. } => rules.get(entry.inner?),
            _ => None,
        }
    }
}

impl Checker<'_> {
    fn origin(&self, entry: &RuleEntry, span: Span, called: &Option<Called>) -> Origin {
        Origin {
            label: entry.label.clone(),
            location: self.location(called.as_ref().map_or(span, |called| Span { end: called.rule_end, ..span })),
            called: called.as_ref().map(|called| called.text.text.split_whitespace().collect::<Vec<_>>().join(" ")),
            inherited: entry.item.level > 0,
        }
    }

    fn start(&mut self, item: Item) -> Checked<Start> {
        let StatementKind::Start { count, words, cells } = &self.program.statement(item).kind else {
            return Err(Failed(None));
        };
        self.begin(item.level, Availability::SET_UP);
        let (player, kind) = match &words[..] {
            [] => (None, None),
            [word] => {
                let term = self.player_or_kind(word)?;
                if self.ty(term) == Type::Player { (Some(word), None) } else { (None, Some(word)) }
            }
            [number, _] if number.text.starts_with(|first: char| first.is_ascii_digit()) => {
                return Err(self.missing_of(number.span));
            }
            [player, kind, ..] => (Some(player), Some(kind)),
        };
        Ok(Start {
            count: self.amount(count.as_ref())?,
            player: player.map(|name| self.known_member(name, Type::Player)).transpose()?,
            kind: kind.map_or(Ok(0), |name| self.known_member(name, Type::Kind))?,
            cells: self.expect(cells, Type::Cells)?,
            location: self.program.location_of(item),
        })
    }

    /// A move rule, written out once for each value of its `for`. The first copy gets the index `first_copy`.
    fn copies(
        &mut self,
        written: &tree::MoveRule,
        origin: &Origin,
        first_copy: usize,
        words: &mut Words,
    ) -> Checked<Vec<MoveRule>> {
        let Some(each) = &written.for_each else {
            return Ok(vec![self.move_rule(written, origin, first_copy, words)?]);
        };
        let (span, scope) = (each.range.span, self.scope.clone());
        let (values, stand_in) = self.values_of(each)?;
        // With no values at all, one copy that never applies keeps the rule checked.
        let count = values.iter().map(Vec::len).max().unwrap_or(0).max(1);
        if first_copy + count > MOST_MOVE_RULES {
            let error = self.error(
                Code::Limit,
                span,
                "this passes the limit of 250,000 move rules once each `for` is written out",
            );
            return Err(error.help("let the player `choose` from the range instead").into());
        }
        let me = [self.make(Op::Me, &[], Type::Player, span)?];
        let copy = |nth: usize| {
            self.scope = scope.clone();
            let borrowed = values.iter().find_map(|values| values.get(nth)).unwrap_or(&stand_in);
            let value =
                self.for_each_player(&me, span, |_, me, _| Ok(values[me].get(nth).unwrap_or(borrowed).clone()))?;
            let applies = self.for_each_player(&me, span, |_, me, _| Ok(Value::Truth(nth < values[me].len())))?;
            self.scope.locals.push((each.name.text.clone(), Some(value)));
            let mut rule = self.move_rule(written, origin, first_copy, words)?;
            if self.constant(applies) != Some(&Value::Truth(true)) {
                rule.when = Some(match rule.when {
                    Some((when, location)) => (self.make(Op::And, &[applies, when], Type::Truth, span)?, location),
                    None => (applies, self.location(span)),
                });
            }
            Ok(rule)
        };
        (0..count).map(copy).collect()
    }

    /// What a move rule's `for` goes through for each player, and a value of that type.
    fn values_of(&mut self, each: &ForEach) -> Checked<(Vec<Vec<Value>>, Value)> {
        let (span, (range, ty)) = (each.range.span, self.for_range(&each.range)?);
        if !range.iter().all(|term| self.terms[*term].is_fixed()) {
            let message = format!(
                "`{}` changes during play, but the range of a rule's `for` must be known beforehand",
                self.quote(span)
            );
            let help = "an action goes through pieces by itself, as in `move mine to step(from)`; or take a fixed range, and narrow it with `when`";
            return Err(self.error(Code::WrongType, span, message).help(help).into());
        }
        let mut values = Vec::new();
        for me in 0..self.rules.seats {
            let ends = range.iter().map(|term| self.value_for(*term, me, span)).collect::<Checked<Vec<_>>>()?;
            values.push(match ends[..] {
                [Value::Number(first), Value::Number(last)] => {
                    values_between(first, last).map_err(|cause| cause.diagnostic(&self.location(span)))?
                }
                _ => values_in(&ends[0]),
            });
        }
        values.resize(self.rules.players.len(), values[0].clone());
        let stand_in = match ty {
            Type::Number => Value::Number(1),
            Type::Directions => Value::Directions(Default::default()),
            _ => Value::Cells(Default::default()),
        };
        Ok((values, stand_in))
    }

    fn move_rule(
        &mut self,
        written: &tree::MoveRule,
        origin: &Origin,
        first_copy: usize,
        words: &mut Words,
    ) -> Checked<MoveRule> {
        self.spend(1, 0, written.span)?;
        let action = self.action(&written.action, words, origin.location.span)?;
        self.scope.available = available_after(&action);
        let when = match &written.when {
            Some(when) => Some((self.expect(when, Type::Truth)?, self.location(when.span))),
            None => None,
        };
        let weight = written.weight.as_ref().map(|weight| self.expect(weight, Type::Number)).transpose()?;
        self.scope.available.before = true;
        let effects = self.effects(&written.effects)?;
        Ok(MoveRule { origin: origin.clone(), first_copy, priority: written.priority, action, when, weight, effects })
    }

    fn leave(&mut self, written: &tree::Leave, origin: Origin) -> Checked<LeaveRule> {
        self.scope.available = Availability::AFTER_MOVE;
        let (value, span) = (self.expr(&written.value)?, written.value.span);
        let demand = match written.extreme {
            Some(Extreme::Highest) => Demand::Highest(self.coerce(value, Type::Number, span)?),
            Some(Extreme::Lowest) => Demand::Lowest(self.coerce(value, Type::Number, span)?),
            None if self.ty(value) == Type::Number => {
                let help = "put `highest` or `lowest` before it, or compare it with another number";
                return Err(self.mismatch(value, Type::Truth, span).help(help).into());
            }
            None => Demand::Holds(self.coerce(value, Type::Truth, span)?),
        };
        Ok(LeaveRule { origin, demand })
    }

    fn ending(&mut self, written: &tree::Ending, origin: Origin) -> Checked<Ending> {
        let span = origin.location.span;
        self.scope.available = match written.trigger {
            Trigger::AfterMove => Availability::AFTER_MOVE,
            Trigger::Stuck | Trigger::EveryoneStuck => Availability { repeated: true, ..Availability::BETWEEN_MOVES },
        };
        let verdict = match &written.verdict {
            tree::Verdict::Win => Verdict::Wins(self.make(Op::Me, &[], Type::Player, span)?),
            tree::Verdict::PlayerWins(name) => Verdict::Wins(self.named_player(name)?),
            tree::Verdict::Lose => Verdict::Lose,
            tree::Verdict::Draw => Verdict::Draw,
            tree::Verdict::Highest(number) => Verdict::Highest(self.expect(number, Type::Number)?),
            tree::Verdict::Lowest(number) => Verdict::Lowest(self.expect(number, Type::Number)?),
            tree::Verdict::Pass => Verdict::Pass,
        };
        let condition = match &written.condition {
            Some(condition) => self.expect(condition, Type::Truth)?,
            None => self.terms.constant(Value::Truth(true)),
        };
        Ok(Ending { origin, trigger: written.trigger, condition, verdict })
    }

    fn names_several_kinds(&self, moves: &[MoveRule]) -> bool {
        let placed = moves.iter().filter_map(|rule| {
            if let Action::Place { kinds, .. } | Action::PlaceSet { kinds, .. } = &rule.action {
                Some(kinds)
            } else {
                None
            }
        });
        let named: BTreeSet<TermId> = placed.flatten().copied().collect();
        self.rules.kinds.len() > 1 && (named.len() > 1 || named.iter().any(|kind| self.constant(*kind).is_none()))
    }
}
