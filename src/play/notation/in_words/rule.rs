//! Actions, effects and the causes of endings in plain words.

use super::expression::{Teller, Words, with_article};
use crate::language::deep;
use crate::language::syntax::tree::{self, Action, Choices, Effect, EffectKind, Expr, ExprKind, LetBody, Trigger};
use crate::model::typed;

fn either(mut items: Vec<String>) -> String {
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} or {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

impl Teller<'_> {
    /// A teller that knows the name that a rule's `for` gives.
    pub(super) fn within(&self, rule: &tree::MoveRule) -> Self {
        match &rule.for_each {
            Some(each) => self.binding(&each.name.text, self.tell(&each.range).any()),
            None => self.clone(),
        }
    }

    pub(super) fn action(&self, rule: &tree::MoveRule, index: usize) -> String {
        let (teller, rules) = (self.within(rule), &self.game.rules);
        let one = |expr: &Expr| teller.tell(expr).one;
        let from_there = |expr: &Expr| one(expr).replace("its starting cell", "it");
        let listed = |items: &[Expr]| either(items.iter().map(one).collect());
        match &rule.action {
            Action::Place { kinds, cells } => {
                let usual = rules.kinds.iter().find(|kind| !kind.shared).unwrap_or(&rules.kinds[0]);
                let piece = match kinds {
                    Choices::Any => "any piece".to_owned(),
                    Choices::Listed(kinds) if kinds.is_empty() => with_article(&usual.name),
                    Choices::Listed(kinds) => listed(kinds),
                };
                format!("put {piece} on {}", one(cells))
            }
            Action::Move { from, to } => format!("move {} to {}", one(from), from_there(to)),
            Action::Take(cells) => format!("take {}", one(cells)),
            Action::Pass => "pass".to_owned(),
            Action::Choose(Choices::Any) => "choose a kind of piece".to_owned(),
            Action::Choose(Choices::Listed(items)) => match rules.moves[index].action {
                typed::Action::ChooseNumber(_) => format!("choose a number: {}", listed(items)),
                _ => format!("choose {}", listed(items)),
            },
            Action::ChoosePair { from, to } => format!("choose {} and then {}", one(from), from_there(to)),
            Action::Sow { cells, direction, over } => {
                let over = over.as_ref().map(|over| format!(", passing over {}", teller.tell(over).all));
                format!("sow the pieces from {} {}{}", one(cells), one(direction), over.unwrap_or_default())
            }
        }
    }

    /// Those that players would notice, each as an instruction.
    pub(super) fn effects(&self, effects: &[Effect]) -> Vec<String> {
        let told = |effect: &Effect| {
            let what = deep(|| self.effect(&effect.kind))?;
            Some(match &effect.condition {
                Some(condition) => format!("{what} if {}", self.tell(condition).one),
                None => what,
            })
        };
        effects.iter().filter_map(told).collect()
    }

    fn effect(&self, effect: &EffectKind) -> Option<String> {
        let all = |expr: &Expr| self.tell(expr).all;
        let var = |var: &tree::Name, arguments: &[Expr]| {
            let kind = ExprKind::Call { name: var.clone(), arguments: arguments.to_vec() };
            self.tell(&Expr { kind, span: var.span }).one
        };
        Some(match effect {
            EffectKind::Remove(cells) => format!("remove {}", all(cells).replace("cells passed", "the pieces passed")),
            EffectKind::Change { cells, into } => format!("turn {} into {}", all(cells), all(into)),
            EffectKind::Put { count, what, cells } => {
                let named = what.last().map_or(Words::set("a piece", "pieces", ""), |what| self.tell(what));
                match count {
                    Some(count) => format!("put as many {} as {} on {}", named.all, all(count), all(cells)),
                    None => format!("put {} on {}", named.all, all(cells)),
                }
            }
            EffectKind::Shift { cells, direction } => format!("push {} one step {}", all(cells), all(direction)),
            EffectKind::Set { var: name, arguments, value } => format!("make {} {}", var(name, arguments), all(value)),
            EffectKind::Add { amount, var: name, arguments } => {
                format!("add {} to {}", all(amount), var(name, arguments))
            }
            EffectKind::Again => "move again".to_owned(),
            EffectKind::Continue(stage) => format!("go on to “{}”", stage.text.replace('_', " ")),
            EffectKind::Say(_) => return None,
            EffectKind::Call { name, arguments } => {
                let arguments: Vec<Words> = arguments.iter().map(|argument| self.tell(argument)).collect();
                match self.open(&name.text, &arguments) {
                    Some((tree::Let { body: LetBody::Effects(effects), .. }, Some(inner))) => {
                        Some(inner.effects(effects).join("; ")).filter(|told| !told.is_empty())?
                    }
                    _ => format!("do “{}”", name.text.replace('_', " ")),
                }
            }
        })
    }

    /// When an ending applies.
    pub(super) fn cause(&self, ending: &tree::Ending) -> String {
        let stuck = match ending.trigger {
            Trigger::AfterMove => None,
            Trigger::EveryoneStuck => Some("nobody can move".to_owned()),
            Trigger::Stuck => Some(format!("{} no move", self.i_have())),
        };
        let condition = ending.condition.as_ref().map(|condition| self.tell(condition).one);
        stuck.into_iter().chain(condition).collect::<Vec<_>>().join(", and ")
    }

    /// A number that is worked out for each player, as in `score` or `number of pieces`.
    pub(super) fn measure(&self, number: &Expr) -> String {
        const LONGEST: usize = 60;
        let words = self.tell(number).one.replace("your ", "");
        if words.len() > LONGEST { "total".to_owned() } else { words.trim_start_matches("the ").to_owned() }
    }
}
