//! Follows a move through the rules that might have offered it, to the point where it fails.

use super::Situation;
use crate::language::text::Location;
use crate::language::wording::abridged;
use crate::model::bits::{Cell, CellSet};
use crate::model::plain::{Context, Evaluator};
use crate::model::position::{Cause, Choice, Piece, Status};
use crate::model::typed::{Action, MAIN_STAGE, MoveRule, Priority, Rules, TermId};

/// Why a move is not legal.
pub(super) struct Obstacle {
    pub(super) reason: String,
    /// The rule that stands in the way, with a few words.
    pub(super) location: Option<(Location, String)>,
}

impl From<String> for Obstacle {
    fn from(reason: String) -> Self {
        Self { reason, location: None }
    }
}

impl Obstacle {
    fn at(reason: String, location: &Location, label: &str) -> Self {
        Self { reason, location: Some((location.clone(), label.to_owned())) }
    }
}

/// The first thing that a rule has against a move. A later one is a nearer miss, and says more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Objection {
    OtherKind,
    NoneInHand,
    NotFromThere,
    NotOffered,
    ConditionFails,
    NoWeight,
    /// The rule does offer it.
    None,
}

/// A rule as a message quotes it: on one line, without its comments and effects.
pub(crate) fn quoted_rule(location: &Location) -> String {
    const LONGEST: usize = 100;
    let (mut quote, mut in_text) = (String::new(), false);
    'lines: for line in location.text().lines() {
        for word in line.split_whitespace() {
            if !in_text && word.starts_with('#') {
                continue 'lines;
            } else if !in_text && word.eq_ignore_ascii_case("then") {
                break 'lines;
            }
            in_text ^= word.matches(['"', '“', '”']).count() % 2 == 1;
            quote = quote + word + " ";
        }
    }
    let quote = quote.trim_end();
    quote.char_indices().nth(LONGEST).map_or_else(|| quote.to_owned(), |(end, _)| format!("{}…", &quote[..end]))
}

pub(super) fn is_of_sort(action: &Action, choice: Choice) -> bool {
    match (action, choice) {
        (Action::ChooseWord(words), Choice::Word(word)) => words.contains(&word),
        (Action::Place { .. }, Choice::Place { .. })
        | (Action::Move { .. }, Choice::Move { .. })
        | (Action::Take(_), Choice::Take(_))
        | (Action::Pass, Choice::Pass)
        | (Action::ChooseCell(_), Choice::Cell(_))
        | (Action::ChooseNumber(_), Choice::Number(_))
        | (Action::ChooseKind(_), Choice::Kind(_)) => true,
        _ => false,
    }
}

/// Why none of these choices, of which there is at least one, is legal as it was typed.
pub(super) fn find(situation: &Situation, meanings: &[Choice]) -> Obstacle {
    let inquiry = Inquiry { situation, rules: &situation.game.rules };
    let (rules, meant) = (inquiry.rules, meanings[0]);
    if let Some(hole) = meant.from().into_iter().chain(meant.to()).find(|cell| rules.board.holes.contains(*cell)) {
        return format!("no such cell as {}, which is a hole in the board", inquiry.name(hole)).into();
    }
    if situation.legal.iter().any(|legal| meanings.contains(&legal.choice())) {
        let how = if rules.writes_kinds { "with its kind of piece" } else { "as the cell alone" };
        return format!("in this game a placement is written {how}").into();
    }
    if let Some(cell) = inquiry.blocked_piece(meanings) {
        let blocked = || format!("the piece on {} has no move", inquiry.name(cell)).into();
        let held_back = || inquiry.stage_in_force().or_else(|| inquiry.outranked());
        return inquiry.not_mine(cell).map(Obstacle::from).or_else(held_back).unwrap_or_else(blocked);
    }
    let stage = &rules.stages[Status::of(situation.position).stage()];
    let tried = stage.rules.iter().map(|index| &rules.moves[*index]).flat_map(|rule| {
        let fitting = meanings.iter().filter(|choice| is_of_sort(&rule.action, **choice));
        fitting.map(move |choice| (rule, *choice))
    });
    // A rule can fail here without being at fault, as play never asked it: it was outranked.
    let judged = tried.filter_map(|(rule, choice)| Some((inquiry.objection(rule, choice).ok()?, rule, choice)));
    match judged.min_by_key(|(objection, ..)| std::cmp::Reverse(*objection)) {
        Some((objection, rule, choice)) => inquiry.word(objection, rule, choice),
        None => inquiry.stage_in_force().unwrap_or_else(|| inquiry.no_rule(meant)),
    }
}

struct Inquiry<'a> {
    situation: &'a Situation<'a>,
    rules: &'a Rules,
}

impl Inquiry<'_> {
    fn name(&self, cell: Cell) -> String {
        abridged(self.rules.board.name(cell))
    }

    fn me(&self) -> String {
        abridged(&self.rules.players[self.situation.context.me].name)
    }

    fn piece(&self, cell: Cell) -> Option<Piece> {
        self.situation.game.layout.piece(self.situation.position, cell)
    }

    /// A piece that was named alone while pieces are being moved, and that begins no move.
    fn blocked_piece(&self, meanings: &[Choice]) -> Option<Cell> {
        let Some(&Choice::Cell(cell)) = meanings.iter().find(|choice| matches!(choice, Choice::Cell(_))) else {
            return None;
        };
        let only_steps = self.situation.legal.iter().all(|legal| legal.choice().from().is_some());
        (only_steps && self.piece(cell).is_some()).then_some(cell)
    }

    fn not_mine(&self, cell: Cell) -> Option<String> {
        let Some(piece) = self.piece(cell) else {
            return Some(format!("there is no piece on {}", self.name(cell)));
        };
        let owner = piece.owner.filter(|owner| *owner != self.situation.context.me)?;
        let owner = abridged(&self.rules.players[owner].name);
        Some(format!("the piece on {} is {owner}'s, and {} is to move", self.name(cell), self.me()))
    }

    fn objection(&self, rule: &MoveRule, choice: Choice) -> Result<Objection, Cause> {
        let Situation { game, position, context, .. } = self.situation;
        let mut ask = game.evaluator(position, Context::clone(context));
        let holds = |ask: &mut Evaluator, cells: TermId, cell: Cell| Ok(ask.cells(cells)?.contains(cell));
        let names = |ask: &mut Evaluator, kinds: &[TermId], kind: usize| {
            kinds.iter().try_fold(false, |found, term| Ok(found || ask.kind(*term)? == kind))
        };
        let is_offered = match (&rule.action, choice) {
            (Action::Place { kinds, cells }, Choice::Place { kind, to }) => {
                if !names(&mut ask, kinds, kind)? {
                    return Ok(Objection::OtherKind);
                }
                if game.layout.hand_at(context.me, kind).is_some_and(|at| position[at] == 0) {
                    return Ok(Objection::NoneInHand);
                }
                holds(&mut ask, *cells, to)?
            }
            (Action::Move { from: origins, to: targets }, Choice::Move { from, to }) => {
                if self.piece(from).is_none() || !holds(&mut ask, *origins, from)? {
                    return Ok(Objection::NotFromThere);
                }
                ask.context.from = CellSet::of(from);
                from != to && holds(&mut ask, *targets, to)?
            }
            (Action::Take(cells), Choice::Take(cell)) => self.piece(cell).is_some() && holds(&mut ask, *cells, cell)?,
            (Action::ChooseCell(cells), Choice::Cell(cell)) => holds(&mut ask, *cells, cell)?,
            (Action::ChooseKind(kinds), Choice::Kind(kind)) => names(&mut ask, kinds, kind)?,
            (Action::ChooseNumber(ranges), Choice::Number(number)) => {
                ranges.iter().try_fold(false, |found, range| {
                    Ok(found || (ask.number(range.0)?..=ask.number(range.1)?).contains(&number))
                })?
            }
            _ => true,
        };
        ask.context.consider(self.rules, choice);
        Ok(if !is_offered {
            Objection::NotOffered
        } else if !rule.when.as_ref().map_or(Ok(true), |(when, _)| ask.truth(*when))? {
            Objection::ConditionFails
        } else if rule.weight.map_or(Ok(1), |weight| ask.number(weight))? <= 0 {
            Objection::NoWeight
        } else {
            Objection::None
        })
    }

    fn word(&self, objection: Objection, rule: &MoveRule, choice: Choice) -> Obstacle {
        let (location, quote) = (&rule.origin.location, quoted_rule(&rule.origin.location));
        let by_rule = |what: String| Obstacle::at(format!("the rule `{quote}` {what}"), location, "the rule");
        let kind = |kind: usize| abridged(&self.rules.kinds[kind].name);
        match (objection, choice) {
            (Objection::OtherKind, Choice::Place { kind: placed, .. }) => {
                by_rule(format!("does not place `{}`", kind(placed)))
            }
            (Objection::NoneInHand, Choice::Place { kind: placed, .. }) if self.rules.writes_kinds => {
                format!("{} has no `{}` in hand", self.me(), kind(placed)).into()
            }
            (Objection::NoneInHand, _) => format!("{} has no pieces left in hand", self.me()).into(),
            (Objection::NotFromThere, Choice::Move { from, .. }) => (self.not_mine(from).map(Obstacle::from))
                .or_else(|| self.stage_in_force())
                .unwrap_or_else(|| by_rule(format!("does not move the piece on {}", self.name(from)))),
            (Objection::ConditionFails, _) => {
                let condition = rule.when.as_ref().map_or(location, |(_, condition)| condition);
                let reason = format!("the condition `{}` of the rule `{quote}` does not hold", quoted_rule(condition));
                Obstacle::at(reason, condition, "this does not hold")
            }
            (Objection::NoWeight, _) => by_rule("gives it no chance".to_owned()),
            (Objection::None, _) => self.outranked().unwrap_or_else(|| self.no_rule(choice)),
            (_, Choice::Move { from, to }) if from == to => "a piece must move to another cell".to_owned().into(),
            (_, Choice::Place { to, .. } | Choice::Move { to, .. }) if self.is_taken(to) => {
                format!("{} is taken", self.name(to)).into()
            }
            (_, Choice::Move { from, to }) => {
                by_rule(format!("does not lead from {} to {}", self.name(from), self.name(to)))
            }
            (_, Choice::Take(cell)) if self.piece(cell).is_none() => {
                format!("there is no piece on {}", self.name(cell)).into()
            }
            _ => by_rule(format!("does not offer {}", abridged(&choice.written(self.rules)))),
        }
    }

    /// Whether the piece on a cell is what keeps others off it. One that can be captured is not.
    fn is_taken(&self, cell: Cell) -> bool {
        let owner = |cell: Cell| self.piece(cell).map(|piece| piece.owner);
        let lands_on_its_like = |choice: Choice| match choice {
            Choice::Place { to, .. } | Choice::Move { to, .. } => owner(to) == owner(cell),
            _ => false,
        };
        owner(cell).is_some() && !self.situation.legal.iter().any(|legal| lands_on_its_like(legal.choice()))
    }

    /// The rule of the first legal move; `None` if a pass is forced.
    fn rule_in_force(&self) -> Option<&MoveRule> {
        Some(&self.rules.moves[self.situation.legal.first()?.rule()?])
    }

    fn outranked(&self) -> Option<Obstacle> {
        let rule = self.rule_in_force()?;
        let why = match rule.priority {
            Priority::Chance => "chance is to move",
            Priority::Must => "another move is compulsory",
            Priority::Ordinary => return None,
        };
        let reason = format!("{why}, by the rule `{}`", quoted_rule(&rule.origin.location));
        Some(Obstacle::at(reason, &rule.origin.location, "this rule comes first"))
    }

    fn stage_in_force(&self) -> Option<Obstacle> {
        let stage = Some(Status::of(self.situation.position).stage()).filter(|stage| *stage != MAIN_STAGE)?;
        let (name, location) = (abridged(&self.rules.stages[stage].name), &self.rule_in_force()?.origin.location);
        let reason = format!("{} must go on in the stage `{name}`, by the rule `{}`", self.me(), quoted_rule(location));
        Some(Obstacle::at(reason, location, "this rule is in force"))
    }

    fn no_rule(&self, choice: Choice) -> Obstacle {
        let what = match choice {
            Choice::Place { .. } | Choice::Cell(_) => "place a piece",
            Choice::Move { .. } => "move a piece",
            Choice::Take(_) => "take a piece",
            Choice::Pass => "pass",
            Choice::Number(_)
            | Choice::Kind(_)
            | Choice::Word(_)
            | Choice::Pair { .. }
            | Choice::Sow { .. }
            | Choice::Sets { .. } => "choose that",
        };
        format!("no rule lets {} {what} now", self.me()).into()
    }
}
