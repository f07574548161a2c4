//! Checks `start` statements, move rules and endings, and completes the rules with them.

use std::collections::{BTreeSet, HashMap};

use super::checker::{Checker, Known, Stand};
use super::lets::VarTable;
use super::outline::{Item, RuleEntry, Sort};
use super::setup::SetUp;
use super::{Checked, Errors, Failed, Program, usage};
use crate::language::diagnostic::Code;
use crate::language::syntax::tree::{self, Choices, Expr, ExprKind, StatementKind};
use crate::language::text::Span;
use crate::model::position::Move;
use crate::model::typed::{
    Action, Ending, MAIN_STAGE, MOST_KINDS, MoveRule, Op, Origin, Rules, Stage, Start, TermId, Trigger, Type, Uses,
    Value, Verdict,
};

/// What `choose` offers in quotes, each word once.
#[derive(Default)]
struct Words {
    list: Vec<String>,
    indexes: HashMap<String, usize>,
}

pub(super) fn complete(program: &Program, set_up: SetUp, errors: &mut Errors) -> Rules {
    let outline = &program.outline;
    let mut checker = Checker::new(program, &set_up.rules, VarTable::default());
    (checker.spent, checker.uncertain) = (set_up.spent, set_up.uncertain);
    for item in outline.values() {
        if let StatementKind::Var { name, .. } = &program.statement(item).kind {
            checker.begin(item.level, Stand::BEFORE_MOVE);
            errors.keep(checker.declared_var(item, name.span));
        }
    }
    let starts = outline.all(Sort::Start).iter().filter_map(|item| errors.keep(checker.start(*item))).collect();

    let names = std::iter::once("").chain(outline.stages.iter().map(|(name, _)| name.as_str()));
    let mut stages: Vec<Stage> =
        names.map(|name| Stage { name: name.to_owned(), rules: Vec::new(), keeps_last: false }).collect();
    let (mut moves, mut endings, mut words) = (Vec::new(), Vec::new(), Words::default());
    let (mut uses, mut endings_keep_last) = (Uses::empty(), false);
    for entry in &outline.rules {
        checker.begin(entry.item.level, Stand::BEFORE_MOVE);
        let statement = program.statement(entry.item);
        if let Some(written) = program.move_rule(entry) {
            let stage = &mut stages[entry.stage.as_ref().map_or(MAIN_STAGE, |name| outline.stage_indexes[name])];
            stage.rules.push(moves.len());
            moves.extend(errors.keep(checker.move_rule(written, checker.origin(entry, written.span), &mut words)));
            stage.keeps_last |= checker.mentioned.contains(Uses::LAST);
        } else if let StatementKind::Ending(written) = &statement.kind {
            endings.extend(errors.keep(checker.ending(written, checker.origin(entry, statement.span))));
            endings_keep_last |= checker.mentioned.contains(Uses::LAST);
        }
        uses |= checker.mentioned;
    }
    moves.iter_mut().enumerate().for_each(|(index, rule)| rule.first_copy = index);
    stages.iter_mut().for_each(|stage| stage.keeps_last |= endings_keep_last);

    // What only an unused `let` mentions is no part of the game.
    let (vars, built_in_score) = (checker.vars.vars.clone(), checker.vars.score);
    usage::check_lets(&mut checker, errors);
    let score = built_in_score
        .or_else(|| vars.iter().position(|var| var.name == "score" && var.each && var.ty == Type::Number));
    let writes_kinds = checker.names_several_kinds(&moves);
    let terms = checker.terms;
    Rules { vars, score, starts, stages, moves, endings, words: words.list, writes_kinds, uses, terms, ..set_up.rules }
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
    fn origin(&self, entry: &RuleEntry, span: Span) -> Origin {
        Origin {
            label: entry.label.clone(),
            location: self.location(span),
            called: None,
            inherited: entry.item.level > 0,
        }
    }

    fn start(&mut self, item: Item) -> Checked<Start> {
        let StatementKind::Start { words, cells } = &self.program.statement(item).kind else {
            return Err(Failed(None));
        };
        self.begin(item.level, Stand::SET_UP);
        let (player, kind) = match &words[..] {
            [] => (None, None),
            [word] => {
                let term = self.player_or_kind(word)?;
                if self.ty(term) == Type::Player { (Some(word), None) } else { (None, Some(word)) }
            }
            [player, kind, ..] => (Some(player), Some(kind)),
        };
        Ok(Start {
            count: None,
            player: player.map(|name| self.known_member(name, Type::Player)).transpose()?,
            kind: kind.map_or(Ok(0), |name| self.known_member(name, Type::Kind))?,
            cells: self.expect(cells, Type::Cells)?,
            location: self.program.place_of(item),
        })
    }

    fn move_rule(&mut self, written: &tree::MoveRule, origin: Origin, words: &mut Words) -> Checked<MoveRule> {
        self.spend(1, 0, written.span)?;
        let action = self.action(&written.action, words)?;
        let known = |has: bool| if has { Known::Yes } else { Known::Absent };
        self.scope.stand = Stand {
            from: known(matches!(action, Action::Move { .. })),
            to: known(matches!(
                action,
                Action::Place { .. } | Action::Move { .. } | Action::Take(_) | Action::ChooseCell(_)
            )),
            chosen: match action {
                Action::Place { .. } | Action::ChooseKind(_) => Some(Type::Kind),
                Action::ChooseNumber(_) => Some(Type::Number),
                _ => None,
            },
            ..Stand::BEFORE_MOVE
        };
        let when = match &written.when {
            Some(when) => Some((self.expect(when, Type::Truth)?, self.location(when.span))),
            None => None,
        };
        let weight = written.weight.as_ref().map(|weight| self.expect(weight, Type::Number)).transpose()?;
        Ok(MoveRule {
            first_copy: 0,
            origin,
            priority: written.priority,
            action,
            when,
            weight,
            effects: self.effects(&written.effects)?,
        })
    }

    fn action(&mut self, written: &tree::Action, words: &mut Words) -> Checked<Action> {
        Ok(match written {
            tree::Action::Place { kinds, cells } => {
                Action::Place { kinds: self.kinds_offered(kinds)?, cells: self.expect(cells, Type::Cells)? }
            }
            tree::Action::Move { from, to } => {
                let from = self.expect(from, Type::Cells)?;
                self.scope.stand.from = Known::Yes;
                Action::Move { from, to: self.expect(to, Type::Cells)? }
            }
            tree::Action::Take(cells) => Action::Take(self.expect(cells, Type::Cells)?),
            tree::Action::Pass => Action::Pass,
            tree::Action::Choose(Choices::Listed(listed)) if !listed.is_empty() => self.choice(listed, words)?,
            tree::Action::Choose(any) => Action::ChooseKind(self.kinds_offered(any)?),
        })
    }

    fn kinds_offered(&mut self, choices: &Choices) -> Checked<Vec<TermId>> {
        let listed = match choices {
            Choices::Any => {
                return Ok((0..self.rules.kinds.len()).map(|kind| self.terms.constant(Value::Kind(kind))).collect());
            }
            Choices::Listed(listed) if listed.is_empty() => return Ok(vec![self.default_kind()]),
            Choices::Listed(listed) => listed,
        };
        let mut kinds = Vec::new();
        for item in listed {
            match &item.kind {
                ExprKind::Range(first, last) => {
                    for number in self.numerals(first, last)?.take(MOST_KINDS + 1) {
                        kinds.push(self.kind_named(&number.to_string(), item.span)?);
                    }
                }
                ExprKind::Name(name) if !self.knows(name) => kinds.push(self.kind_named(name, item.span)?),
                _ => kinds.push(self.expect(item, Type::Kind)?),
            }
        }
        Ok(kinds)
    }

    /// What a `choose` offers: words, kinds, numbers or cells, but no mixture.
    fn choice(&mut self, listed: &[Expr], words: &mut Words) -> Checked<Action> {
        if matches!(listed[0].kind, ExprKind::Text(_)) {
            return listed.iter().map(|word| self.word(word, words)).collect::<Checked<_>>().map(Action::ChooseWord);
        }
        let mut types = Vec::new();
        for item in listed.iter().filter(|item| !matches!(item.kind, ExprKind::Range(..))) {
            let term = self.expr(item)?;
            types.push(self.ty(term));
        }
        if types.iter().all(|ty| *ty == Type::Number) {
            return listed
                .iter()
                .map(|item| self.numbers_offered(item))
                .collect::<Checked<_>>()
                .map(Action::ChooseNumber);
        }
        if types.iter().all(|ty| matches!(ty, Type::Kind | Type::Number)) {
            return self.kinds_offered(&Choices::Listed(listed.to_vec())).map(Action::ChooseKind);
        }
        let sets = listed.iter().map(|item| self.expect(item, Type::Cells)).collect::<Checked<_>>()?;
        self.join(Op::Union, sets, Value::Cells(Default::default()), listed[0].span).map(Action::ChooseCell)
    }

    fn numbers_offered(&mut self, item: &Expr) -> Checked<(TermId, TermId)> {
        let [first, last] = self.range(item)?;
        if let (Some(Value::Number(first)), Some(Value::Number(last))) = (self.constant(first), self.constant(last)) {
            Move::numbers(*first, *last).map_err(|cause| cause.diagnostic(&self.location(item.span)))?;
        }
        Ok((first, last))
    }

    fn word(&self, item: &Expr, words: &mut Words) -> Checked<usize> {
        match &item.kind {
            ExprKind::Text(word) if !word.trim().is_empty() => {
                Ok(*words.indexes.entry(word.clone()).or_insert_with(|| {
                    words.list.push(word.clone());
                    words.list.len() - 1
                }))
            }
            _ => {
                let error = self.error(Code::WrongType, item.span, "a word in quotes is needed here");
                Err(error
                    .help("a `choose` offers words, numbers, kinds or cells; give each sort a rule of its own")
                    .into())
            }
        }
    }

    fn ending(&mut self, written: &tree::Ending, origin: Origin) -> Checked<Ending> {
        let span = origin.location.span;
        self.scope.stand = match written.trigger {
            Trigger::AfterMove => Stand::AFTER_MOVE,
            Trigger::Stuck | Trigger::EveryoneStuck => Stand { repeated: true, ..Stand::BETWEEN_MOVES },
        };
        let verdict = match &written.verdict {
            tree::Verdict::Win => Verdict::Wins(self.make(Op::Me, &[], Type::Player, span)?),
            tree::Verdict::PlayerWins(name) => {
                let player = self.player_or_kind(name)?;
                Verdict::Wins(self.coerce(player, Type::Player, name.span)?)
            }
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
        let placed = moves
            .iter()
            .filter_map(|rule| if let Action::Place { kinds, .. } = &rule.action { Some(kinds) } else { None });
        let named: BTreeSet<TermId> = placed.flatten().copied().collect();
        self.rules.kinds.len() > 1 && (named.len() > 1 || named.iter().any(|kind| self.constant(*kind).is_none()))
    }
}
