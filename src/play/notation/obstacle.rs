//! Follows a move through the rules that might have offered it, to the point where it fails.

use super::form::Form;
use super::{Situation, in_words};
use crate::language::text::Location;
use crate::language::wording::abridged;
use crate::model::bits::{Cell, CellSet};
use crate::model::plain::{self, Evaluator};
use crate::model::position::{Cause, Choice, History, Move, Piece, Status};
use crate::model::typed::{Action, MAIN_STAGE, Priority, Rules, TermId, Value};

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
    NotFromThere,
    /// It takes one cell and was given several, or the other way round.
    OtherSize,
    NoneInHand,
    NotOffered,
    NoLanding,
    ConditionFails,
    NoWeight,
    /// The rule does offer it.
    None(Choice),
}

/// Why none of these forms, of which there is at least one, is a legal move.
pub(super) fn find(situation: &Situation, meanings: &[Form]) -> Obstacle {
    let check = RuleCheck { situation, rules: &situation.game.rules };
    let (rules, meant) = (check.rules, meanings[0]);
    if let Some(hole) = ((meant.first_cells() | meant.last_cells()) & rules.board.holes).iter().next() {
        return format!("no such cell as {}, which is a hole in the board", check.name(CellSet::of(hole))).into();
    }
    let is_placed_otherwise = |(legal, form): (Move, Form)| match (meant, form) {
        (Form::Cells(cells), Form::Place(_, placed)) => cells == placed,
        (Form::Place(kind, cells), Form::Cells(placed)) => cells == placed && legal.choice().chosen() == kind as i64,
        _ => false,
    };
    if check.legal().any(is_placed_otherwise) {
        let how = if rules.writes_kinds { "with its kind of piece" } else { "as the cell alone" };
        return format!("in this game a placement is written {how}").into();
    }
    if let Form::Cells(cells) = meant
        && check.legal().all(|(_, form)| form.is_step())
        && check.empty_one(cells).is_none()
    {
        let has_company = check.legal().any(|(_, form)| cells.is_subset(&form.first_cells()));
        let why = if has_company { "can move only together with others" } else { "has no move" };
        let blocked = || format!("the piece on {} {why}", check.name(cells)).into();
        let held_back = || check.stage_in_force().or_else(|| check.outranked());
        return check.not_mine(cells).map(Obstacle::from).or_else(held_back).unwrap_or_else(blocked);
    }
    let stage = &rules.stages[Status::of(situation.position).stage()];
    let tried = stage.rules.iter().flat_map(|rule| {
        meanings.iter().filter(|form| form.suits(&rules.moves[*rule].action)).map(move |form| (*rule, *form))
    });
    // A rule can fail here without being at fault, as play never asked it: it was outranked.
    let judged = tried.filter_map(|(rule, form)| Some((check.objection(rule, form).ok()?, rule, form)));
    let nearness = |(objection, rule, _): &(Objection, usize, Form)| {
        let is_offered = matches!(objection, Objection::None(_));
        (
            !is_offered,
            is_offered.then(|| rules.moves[*rule].priority),
            (!is_offered).then_some(std::cmp::Reverse(*objection)),
        )
    };
    match judged.min_by_key(nearness) {
        Some((objection, rule, form)) => check.word(objection, rule, form),
        None => check.stage_in_force().or_else(|| check.outranked()).unwrap_or_else(|| check.no_rule(meant)),
    }
}

struct RuleCheck<'a> {
    situation: &'a Situation<'a>,
    rules: &'a Rules,
}

impl RuleCheck<'_> {
    fn name(&self, cells: CellSet) -> String {
        abridged(&cells.iter().map(|cell| self.rules.board.name(cell)).collect::<Vec<_>>().join("+"))
    }

    fn me(&self) -> String {
        abridged(&self.rules.players[self.situation.context.me].name)
    }

    fn legal(&self) -> impl Iterator<Item = (Move, Form)> {
        self.situation.legal.iter().map(|legal| (*legal, Form::of(self.rules, legal.choice())))
    }

    fn piece(&self, cell: Cell) -> Option<Piece> {
        self.situation.game.layout.piece(self.situation.position, cell)
    }

    fn empty_one(&self, cells: CellSet) -> Option<CellSet> {
        cells.iter().find(|cell| self.piece(*cell).is_none()).map(CellSet::of)
    }

    fn not_mine(&self, cells: CellSet) -> Option<String> {
        if let Some(cell) = self.empty_one(cells) {
            return Some(format!("there is no piece on {}", self.name(cell)));
        }
        let other = |cell| Some((cell, self.piece(cell)?.owner.filter(|owner| *owner != self.situation.context.me)?));
        let (cell, owner) = cells.iter().find_map(other)?;
        let owner = abridged(&self.rules.players[owner].name);
        Some(format!("the piece on {} is {owner}'s, and {} is to move", self.name(CellSet::of(cell)), self.me()))
    }

    fn objection(&self, rule: usize, form: Form) -> Result<Objection, Cause> {
        let (Situation { game, position, context, .. }, rule) = (self.situation, &self.rules.moves[rule]);
        let mut ask = game.evaluator(position, context.clone());
        let offered = plain::candidates(&mut ask, &rule.action)?;
        let Some(&choice) = offered.iter().find(|choice| Form::of(self.rules, **choice) == form) else {
            return self.why_not_offered(&mut ask, &rule.action, form, &offered);
        };
        ask.context.consider(self.rules, choice);
        Ok(if !rule.when.as_ref().map_or(Ok(true), |(when, _)| ask.truth(*when))? {
            Objection::ConditionFails
        } else if rule.weight.map_or(Ok(1), |weight| ask.number(weight))? <= 0 {
            Objection::NoWeight
        } else {
            Objection::None(choice)
        })
    }

    fn why_not_offered(
        &self,
        ask: &mut Evaluator,
        action: &Action,
        form: Form,
        offered: &[Choice],
    ) -> Result<Objection, Cause> {
        let Situation { game, position, context, .. } = self.situation;
        let holds = |ask: &mut Evaluator, term: TermId| -> Result<bool, Cause> {
            Ok(match ask.value(term)? {
                Value::Family(family) => family.members().contains(&form.first_cells()),
                Value::Cells(cells) => form.first_cells().single().is_some_and(|cell| cells.contains(cell)),
                _ => false,
            })
        };
        let is_filled = self.empty_one(form.first_cells()).is_none();
        match action {
            Action::Place { kinds, .. } | Action::PlaceSet { kinds, .. } => {
                let mut kinds = kinds.iter().map(|kind| ask.kind(*kind)).collect::<Result<Vec<_>, _>>()?;
                kinds.retain(|kind| !matches!(form, Form::Place(named, _) if named != *kind));
                if kinds.is_empty() {
                    return Ok(Objection::OtherKind);
                } else if kinds
                    .iter()
                    .all(|kind| game.layout.hand_at(context.me, *kind).is_some_and(|at| position[at] == 0))
                {
                    return Ok(Objection::NoneInHand);
                }
            }
            Action::Move { from, .. } | Action::MoveSet { from, .. } if !is_filled || !holds(ask, *from)? => {
                return Ok(Objection::NotFromThere);
            }
            Action::ChoosePair { from, .. } if !holds(ask, *from)? => return Ok(Objection::NotFromThere),
            Action::Sow { cells, .. } if is_filled && holds(ask, *cells)? => return Ok(Objection::NoLanding),
            _ => {}
        }
        let has_its_size =
            |choice: &Choice| Form::of(self.rules, *choice).last_cells().len() == form.last_cells().len();
        let fits = offered.iter().any(has_its_size) || offered.is_empty() && form.last_cells().len() < 2;
        Ok(if fits { Objection::NotOffered } else { Objection::OtherSize })
    }

    fn word(&self, objection: Objection, index: usize, form: Form) -> Obstacle {
        let (game, rule) = (self.situation.game, &self.rules.moves[index]);
        let location = &rule.origin.location;
        let called = in_words::called(&rule.origin).map(|called| format!(" (the rule: {called})"));
        let by_rule = |what: String| {
            let made =
                || in_words::brief(in_words::action(game, index)).map(|words| format!(" (the rule is to {words})"));
            Obstacle::at(what + &called.clone().or_else(made).unwrap_or_default(), location, "the rule")
        };
        let kind = |kind: usize| abridged(&self.rules.kinds[kind].name);
        let (first, last) = (form.first_cells(), form.last_cells());
        let moves_nothing = matches!(rule.action, Action::ChoosePair { .. });
        let needs_pieces = matches!(rule.action, Action::Take(_) | Action::TakeSet(_) | Action::Sow { .. });
        match (objection, form) {
            (Objection::OtherKind, Form::Place(placed, _)) => {
                by_rule(format!("`{}` cannot be placed now", kind(placed)))
            }
            (Objection::NoneInHand, Form::Place(placed, _)) => {
                format!("{} has no `{}` in hand", self.me(), kind(placed)).into()
            }
            (Objection::NoneInHand, _) if self.legal().all(|(_, form)| form.is_step()) => {
                format!("{} has no pieces left in hand, and must move one that is on the board", self.me()).into()
            }
            (Objection::NoneInHand, _) => format!("{} has no pieces left in hand", self.me()).into(),
            (Objection::NotFromThere, _) => (self.not_mine(first).filter(|_| !moves_nothing).map(Obstacle::from))
                .or_else(|| self.stage_in_force())
                .unwrap_or_else(|| by_rule(format!("no move starts from {} now", self.name(first)))),
            (Objection::NoLanding, _) => {
                by_rule(format!("the pieces on {} would have nowhere to fall", self.name(first)))
            }
            (Objection::ConditionFails, _) => {
                let condition = rule.when.as_ref().map_or(location, |(_, condition)| condition);
                let reason = match in_words::brief(in_words::condition(game, index)) {
                    Some(words) => format!("that is allowed only when {words}"),
                    None => "that is not allowed now".to_owned(),
                };
                let reason = reason + called.as_deref().unwrap_or_default();
                Obstacle::at(reason, condition, "this does not hold")
            }
            (Objection::NoWeight, _) => Obstacle::at("it has no chance of happening".to_owned(), location, "the rule"),
            (Objection::None(choice), _) => {
                let outranked = self.outranked().filter(|_| self.priority_in_force() < Some(rule.priority));
                outranked.or_else(|| self.ruled_out(Move::new(index, choice))).unwrap_or_else(|| self.no_rule(form))
            }
            (_, Form::Step(..)) if first == last => "a move must go to another cell".to_owned().into(),
            (_, Form::Step(..)) if first.len() != last.len() && !moves_nothing => {
                "it must put down as many pieces as it lifts".to_owned().into()
            }
            _ if needs_pieces && self.empty_one(last).is_some() => self.not_mine(last).unwrap_or_default().into(),
            (Objection::OtherSize, _) if last.len() > 1 => by_rule(format!("no move takes in {} cells", last.len())),
            (Objection::OtherSize, _) => by_rule("it needs several cells, with `+` between them".to_owned()),
            _ => match (self.taken(&rule.action, form), form) {
                (Some(cell), _) if self.rules.piles => {
                    by_rule(format!("the piece on {} cannot be covered in that way", self.name(CellSet::of(cell))))
                }
                (Some(cell), _) => format!("{} is taken", self.name(CellSet::of(cell))).into(),
                (_, Form::Step(..)) => {
                    by_rule(format!("there is no move from {} to {}", self.name(first), self.name(last)))
                }
                (_, Form::Other(_)) => by_rule("that cannot be chosen".to_owned()),
                _ => by_rule(format!("{} cannot be played", self.name(last))),
            },
        }
    }

    /// A cell whose piece is what keeps others off it. One that can be captured or covered does not.
    fn taken(&self, action: &Action, form: Form) -> Option<Cell> {
        let puts_down = |action: &Action| {
            matches!(
                action,
                Action::Place { .. } | Action::PlaceSet { .. } | Action::Move { .. } | Action::MoveSet { .. }
            )
        };
        let landing = |form: Form| if let Form::Step(from, to) = form { to - from } else { form.last_cells() };
        let owner = |cell: Cell| self.piece(cell).map(|piece| piece.owner);
        let placing = self
            .legal()
            .filter(|(legal, _)| legal.rule().is_some_and(|rule| puts_down(&self.rules.moves[rule].action)));
        let landed_on = placing.fold(CellSet::EMPTY, |cells, (_, form)| cells | landing(form));
        let keeps_off =
            |cell: &Cell| owner(*cell).is_some() && landed_on.iter().all(|other| owner(other) != owner(*cell));
        landing(form).iter().find(keeps_off).filter(|_| puts_down(action))
    }

    /// The `must leave` rule that a move breaks.
    fn ruled_out(&self, offered: Move) -> Option<Obstacle> {
        let Situation { game, position, positions, .. } = self.situation;
        let mut history = History::new(self.rules, &game.layout);
        history.begin();
        positions.iter().for_each(|earlier| history.push(earlier));
        let broken = plain::breach(self.rules, &game.layout, position, &history, offered)?;
        Some(Obstacle::at(
            in_words::leave(game, broken),
            &self.rules.leaves[broken].origin.location,
            "it breaks this rule",
        ))
    }

    /// The rule of the first legal move; `None` if a pass is forced.
    fn rule_in_force(&self) -> Option<usize> {
        self.situation.legal.first()?.rule()
    }

    fn priority_in_force(&self) -> Option<Priority> {
        Some(self.rules.moves[self.rule_in_force()?].priority)
    }

    fn outranked(&self) -> Option<Obstacle> {
        let rule = self.rule_in_force()?;
        let reason = match self.priority_in_force()? {
            Priority::Chance => "chance is to move".to_owned(),
            Priority::Must => in_words::compulsion(self.situation.game, rule),
            Priority::Ordinary => return None,
        };
        Some(Obstacle::at(reason, &self.rules.moves[rule].origin.location, "this rule comes first"))
    }

    fn stage_in_force(&self) -> Option<Obstacle> {
        let rule = self.rule_in_force().filter(|_| Status::of(self.situation.position).stage() != MAIN_STAGE)?;
        let words = in_words::brief(in_words::move_rule(self.situation.game, rule));
        let reason = format!(
            "{} must first finish the turn{}",
            self.me(),
            words.map(|words| format!(": {words}")).unwrap_or_default()
        );
        Some(Obstacle::at(reason, &self.rules.moves[rule].origin.location, "this rule is in force"))
    }

    fn no_rule(&self, form: Form) -> Obstacle {
        let what = match form {
            Form::Cells(_) if self.legal().all(|(_, form)| form.is_step()) => {
                return "a move names the cell that it starts from, and then where it goes".to_owned().into();
            }
            Form::Cells(_) | Form::Place(..) => "place a piece",
            Form::Step(..) => "move a piece",
            Form::Take(_) => "take a piece",
            Form::Other(Choice::Pass) => "pass",
            Form::Other(_) => "choose that",
        };
        format!("no rule lets {} {what} now", self.me()).into()
    }
}
