//! Actions, effects and the causes of endings in plain words.

use super::expression::{Teller, Wording, with_article};
use crate::language::deep;
use crate::language::syntax::tree::{self, Action, Choices, Effect, EffectKind, Expr, ExprKind, LetBody, Trigger};
use crate::model::typed;

fn either(mut items: Vec<String>) -> String {
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} or {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Words for cells, where it is the pieces on them that are meant.
fn as_pieces(cells: &str) -> String {
    let turns = [
        ("cells passed", "the pieces passed"),
        ("the cell played last", "the same piece"),
        ("the cell played", "that piece"),
    ];
    let turned = turns.iter().find_map(|(cell, piece)| Some(format!("{piece}{}", cells.strip_prefix(cell)?)));
    turned.unwrap_or_else(|| cells.to_owned())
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
            Action::Move { from, to } => format!("move {} to {}", as_pieces(&one(from)), from_there(to)),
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
            let inner = match &effect.kind {
                EffectKind::Call { name, arguments } if effect.condition.is_none() => {
                    self.named_effects(name, arguments)
                }
                _ => None,
            };
            let condition = effect.condition.as_ref().map(|condition| format!(" if {}", self.tell(condition).one));
            let whole = || self.effect(&effect.kind).map(|what| what + &condition.unwrap_or_default());
            inner.unwrap_or_else(|| whole().into_iter().collect())
        };
        effects.iter().flat_map(told).collect()
    }

    fn named_effects(&self, name: &tree::Name, arguments: &[Expr]) -> Option<Vec<String>> {
        let arguments: Vec<Wording> = arguments.iter().map(|argument| self.tell(argument)).collect();
        match self.open(&name.text, &arguments)? {
            (tree::Let { body: LetBody::Effects(effects), .. }, Some(inner)) => Some(deep(|| inner.effects(effects))),
            _ => None,
        }
    }

    fn effect(&self, effect: &EffectKind) -> Option<String> {
        let all = |expr: &Expr| self.tell(expr).all;
        let pieces = |cells: &Expr| as_pieces(&all(cells));
        let var = |var: &tree::Name, arguments: &[Expr]| {
            let kind = ExprKind::Call { name: var.clone(), arguments: arguments.to_vec() };
            self.tell(&Expr { kind, span: var.span }).one
        };
        Some(match effect {
            EffectKind::Remove(cells) => format!("remove {}", pieces(cells)),
            EffectKind::Change { cells, into } => {
                let is_one = all(cells).starts_with("the cell");
                format!("turn {} into {}", pieces(cells), if is_one { self.tell(into).is } else { all(into) })
            }
            EffectKind::Put { count, what, cells } => {
                let named = what.last().map_or(Wording::set("a piece", "pieces", ""), |what| self.tell(what));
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
            EffectKind::Call { name, arguments } => match self.named_effects(name, arguments) {
                Some(told) => Some(told.join(", and ")).filter(|told| !told.is_empty())?,
                None => format!("do “{}”", name.text.replace('_', " ")),
            },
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
