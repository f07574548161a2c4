//! Lists the names in a tree: where each is declared, and where it is used.

use super::tree::{
    Action, BoardShape, Choices, Effect, EffectKind, Ending, Expr, ExprKind, File, LetBody, MoveRule, Name, Named,
    Phrase, Statement, StatementKind, Test, TestStepKind, Verdict,
};
use crate::language::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Option,
    Player,
    Kind,
    Cell,
    Let,
    Var,
    /// A parameter, or a name made by `as` or `for`, known only within this span.
    Local(Span),
    Stage,
    Label,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    Declares(Sort),
    /// Whatever is declared so, else a cell, else a built-in.
    Value,
    /// As `Value`, but with arguments, so never a cell.
    Call,
    Cell,
    Stage,
    Label,
    /// The shape of a board, or the way that a player faces.
    Word,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mention<'a> {
    pub(crate) name: &'a str,
    pub(crate) span: Span,
    pub(crate) usage: Usage,
    /// The statement that it stands in; for a label, its rule.
    pub(crate) statement: Span,
    /// The value that the name is, or is the head of.
    pub(crate) value: Option<&'a Expr>,
}

/// In the order of the text.
pub(crate) fn mentions(file: &File) -> Vec<Mention<'_>> {
    let mut collector = Collector { found: Vec::new(), statement: Span::default() };
    file.statements.iter().for_each(|statement| collector.statement(statement));
    collector.found.sort_by_key(|mention| mention.span);
    collector.found
}

struct Collector<'a> {
    found: Vec<Mention<'a>>,
    statement: Span,
}

impl<'a> Collector<'a> {
    fn note(&mut self, names: impl IntoIterator<Item = &'a Name>, usage: Usage) {
        let statement = self.statement;
        self.found.extend(names.into_iter().map(|name| Mention {
            name: &name.text,
            span: name.span,
            usage,
            statement,
            value: None,
        }));
    }

    fn declare(&mut self, names: impl IntoIterator<Item = &'a Name>, sort: Sort) {
        self.note(names, Usage::Declares(sort));
    }

    fn named(&mut self, list: impl IntoIterator<Item = &'a Named>, usage: Usage) {
        for named in list {
            match named {
                Named::One(name) => self.note([name], usage),
                Named::Range(first, last) => self.values([first, last]),
            }
        }
    }

    fn statement(&mut self, statement: &'a Statement) {
        self.statement = statement.span;
        match &statement.kind {
            StatementKind::Game { .. } | StatementKind::About(_) | StatementKind::Picture(_) => {}
            StatementKind::Drawing(_) | StatementKind::Piles | StatementKind::MaySwap => {}
            StatementKind::Shade { cells, player } => {
                self.values([cells]);
                self.note(player, Usage::Value);
            }
            StatementKind::Numbering { items, .. } => self.values([items]),
            StatementKind::Option { name, .. } => self.declare([name], Sort::Option),
            StatementKind::Players { seats, players } => {
                self.values(seats);
                self.declare(players.iter().map(|player| &player.name), Sort::Player);
                self.note(players.iter().flat_map(|player| &player.facing), Usage::Word);
            }
            StatementKind::Board { shape, without } => {
                match shape {
                    BoardShape::Sized { name, sizes } => {
                        self.note([name], Usage::Word);
                        self.values(sizes);
                    }
                    BoardShape::Tracks(tracks) => self.declare(tracks.iter().flatten(), Sort::Cell),
                    BoardShape::Cells(cells) => self.named(cells, Usage::Declares(Sort::Cell)),
                }
                self.values(without);
            }
            StatementKind::Pieces { kinds, .. } => {
                self.named(kinds.iter().map(|kind| &kind.named), Usage::Declares(Sort::Kind))
            }
            StatementKind::Hand { count, kinds, player } => {
                self.values([count]);
                self.named(kinds, Usage::Value);
                self.note(player, Usage::Value);
            }
            StatementKind::Start { count, words, cells } => {
                self.note(words, Usage::Value);
                self.values(count.iter().chain([cells]));
            }
            StatementKind::Value { amount, cells } => self.values([amount, cells]),
            StatementKind::Let(definition) => {
                self.declare([&definition.name], Sort::Let);
                self.declare(&definition.parameters, Sort::Local(statement.span));
                match &definition.body {
                    LetBody::Value(value) => self.values([value]),
                    LetBody::Effects(effects) => self.effects(effects),
                }
            }
            StatementKind::Var { name, initial, .. } => {
                self.declare([name], Sort::Var);
                self.values([initial]);
            }
            StatementKind::Move(rule) => self.move_rule(rule),
            StatementKind::Stage { name, rules } => {
                self.declare([name], Sort::Stage);
                rules.iter().for_each(|rule| self.move_rule(rule));
            }
            StatementKind::Leave(leave) => {
                self.declare(&leave.label, Sort::Label);
                self.values([&leave.value]);
            }
            StatementKind::Ending(ending) => self.ending(ending),
            StatementKind::Drop(name) => self.note([name], Usage::Label),
            StatementKind::Test(test) => self.test(test),
            StatementKind::Broken { keyword, names } => match keyword.as_deref() {
                Some("let") => self.declare(names, Sort::Let),
                Some("var") => self.declare(names, Sort::Var),
                Some("option") => self.declare(names, Sort::Option),
                Some("stage") => self.declare(names, Sort::Stage),
                _ => {}
            },
        }
    }

    fn move_rule(&mut self, rule: &'a MoveRule) {
        self.statement = rule.span;
        self.declare(&rule.label, Sort::Label);
        let listed = |choices: &'a Choices| match choices {
            Choices::Listed(items) => items.as_slice(),
            Choices::Any => &[],
        };
        match &rule.action {
            Action::Place { kinds, cells } => self.values(listed(kinds).iter().chain([cells])),
            Action::Move { from, to } | Action::ChoosePair { from, to } => self.values([from, to]),
            Action::Sow { cells, direction, over } => self.values([cells, direction].into_iter().chain(over)),
            Action::Take(cells) => self.values([cells]),
            Action::Choose(choices) => self.values(listed(choices)),
            Action::Pass => {}
        }
        if let Some(each) = &rule.for_each {
            self.declare([&each.name], Sort::Local(rule.span));
            self.values([&each.range]);
        }
        self.values(rule.when.iter().chain(&rule.weight));
        self.effects(&rule.effects);
    }

    fn effects(&mut self, effects: &'a [Effect]) {
        for effect in effects {
            match &effect.kind {
                EffectKind::Remove(cells) => self.values([cells]),
                EffectKind::Change { cells, into } => self.values([cells, into]),
                EffectKind::Put { count, what, cells } => self.values(count.iter().chain(what).chain([cells])),
                EffectKind::Shift { cells, direction } => self.values([cells, direction]),
                EffectKind::Set { var, arguments, value } | EffectKind::Add { amount: value, var, arguments } => {
                    self.note([var], Usage::Call);
                    self.values(arguments.iter().chain([value]));
                }
                EffectKind::Again => {}
                EffectKind::Continue(stage) => self.note([stage], Usage::Stage),
                EffectKind::Say(phrases) => self.values(phrases.iter().filter_map(|phrase| match phrase {
                    Phrase::Value(value) => Some(value),
                    Phrase::Words(_) => None,
                })),
                EffectKind::Call { name, arguments } => {
                    self.note([name], Usage::Call);
                    self.values(arguments);
                }
            }
            self.values(&effect.condition);
        }
    }

    fn ending(&mut self, ending: &'a Ending) {
        self.declare(&ending.label, Sort::Label);
        match &ending.verdict {
            Verdict::PlayerWins(player) => self.note([player], Usage::Value),
            Verdict::Highest(number) | Verdict::Lowest(number) => self.values([number]),
            Verdict::Win | Verdict::Lose | Verdict::Draw | Verdict::Pass => {}
        }
        self.values(&ending.condition);
    }

    fn test(&mut self, test: &'a Test) {
        self.note(test.settings.iter().map(|(option, _)| option), Usage::Value);
        for step in &test.steps {
            match &step.kind {
                TestStepKind::Holds(condition) => self.values([condition]),
                TestStepKind::Solved(winner) | TestStepKind::Result(winner) | TestStepKind::Never(winner) => {
                    self.note(winner, Usage::Value);
                }
                TestStepKind::Position(_)
                | TestStepKind::Play(_)
                | TestStepKind::Legal(_)
                | TestStepKind::Illegal(_)
                | TestStepKind::Perft(_) => {}
            }
        }
    }

    fn values(&mut self, values: impl IntoIterator<Item = &'a Expr>) {
        let mut waiting: Vec<&Expr> = values.into_iter().collect();
        while let Some(value) = waiting.pop() {
            let mention =
                |name, span, usage| Mention { name, span, usage, statement: self.statement, value: Some(value) };
            match &value.kind {
                ExprKind::Literal(_) | ExprKind::Text(_) => {}
                ExprKind::Name(name) => self.found.push(mention(name, value.span, Usage::Value)),
                ExprKind::Call { name, arguments } => {
                    self.found.push(mention(&name.text, name.span, Usage::Call));
                    waiting.extend(arguments);
                }
                ExprKind::Cells(cells) => {
                    let each: Vec<_> = cells.iter().map(|cell| mention(&cell.text, cell.span, Usage::Cell)).collect();
                    self.found.extend(each);
                }
                ExprKind::Family(members) => waiting.extend(members),
                ExprKind::For(member, each) => {
                    self.declare([&each.name], Sort::Local(member.span));
                    waiting.extend([&**member, &each.range]);
                }
                ExprKind::Range(first, last) => waiting.extend([&**first, last]),
                ExprKind::Brackets(inner) | ExprKind::Prefix(_, inner) => waiting.push(inner),
                ExprKind::Chain(first, links) => {
                    waiting.extend(links.iter().map(|link| &link.operand).chain([&**first]))
                }
                ExprKind::Where { set, name, condition } => {
                    self.declare(name, Sort::Local(condition.span));
                    waiting.extend([&**set, condition]);
                }
            }
        }
    }
}
