//! Proves without playing that a rule never applies, which works on a board of any size.

use super::{Rule, copies};
use crate::engine::game::Game;
use crate::model::facts::ranges::{Ranges, Supply};
use crate::model::typed::{
    Action, Demand, Effect, Ending, MAIN_STAGE, MoveRule, Op, Rules, TermId, Terms, Trigger, Type, Value, Verdict,
};

/// How many earlier endings are compared with each, so that the work stays in proportion to the file.
const MOST_RIVALS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Proof {
    NeverHolds,
    /// Every position meets this `must leave` alike.
    AlwaysMet,
    /// Its condition asks for a member of a family that has none.
    EmptyFamily,
    NothingToOffer,
    NothingInHand,
    /// No move continues with this stage.
    StageNotEntered(usize),
    /// Whenever its condition holds, so does that of this earlier ending.
    Behind(usize),
}

pub(super) fn prove(game: &Game) -> Vec<(Rule, Proof)> {
    let rules = &*game.rules;
    let Some(supply) = Supply::of(rules, &game.layout) else { return Vec::new() };
    let mut views: Vec<Ranges> = (0..rules.seats).map(|me| Ranges::new(rules, &supply, me)).collect();
    // For each copy of a move rule.
    let mut no_moves: Vec<Option<Proof>> = vec![None; rules.moves.len()];

    let mut entered = vec![false; rules.stages.len()];
    let mut waiting = vec![MAIN_STAGE];
    while let Some(stage) = waiting.pop() {
        if std::mem::replace(&mut entered[stage], true) {
            continue;
        }
        for &index in &rules.stages[stage].rules {
            match offers_nothing(rules, &supply, &rules.moves[index], &mut views) {
                Some(proof) => no_moves[index] = Some(proof),
                None => continuations(&rules.moves[index].effects, &mut views, &mut waiting),
            }
        }
    }
    for stage in (0..rules.stages.len()).filter(|stage| !entered[*stage]) {
        rules.stages[stage].rules.iter().for_each(|rule| no_moves[*rule] = Some(Proof::StageNotEntered(stage)));
    }
    let in_every_copy = |first: &usize| {
        rules.moves[*first].first_copy == *first && copies(rules, *first).all(|copy| no_moves[copy].is_some())
    };
    let dead_moves = (0..rules.moves.len()).filter(in_every_copy);
    let mut proofs: Vec<_> = dead_moves.filter_map(|first| Some((Rule::Move(first), no_moves[first]?))).collect();

    for (index, leave) in rules.leaves.iter().enumerate() {
        let is_always_met = |view: &mut Ranges| match leave.demand {
            Demand::Holds(condition) => view.must_hold(condition),
            Demand::Highest(number) | Demand::Lowest(number) => view.interval(number).only_value().is_some(),
        };
        proofs.extend(views.iter_mut().all(is_always_met).then_some((Rule::Leave(index), Proof::AlwaysMet)));
    }

    let has_drop_outs = rules.seats > 2 && rules.endings.iter().any(|ending| ending.verdict == Verdict::Lose);
    let mut implication = Implication { terms: &rules.terms, steps_left: 4_000_000 };
    for (index, ending) in rules.endings.iter().enumerate() {
        let mut rivals = rules.endings[..index].iter().take(MOST_RIVALS);
        let hides = |rival: &Ending| {
            rival.trigger == ending.trigger
                && always_decides(rules, rival, ending, has_drop_outs)
                && implication.holds(ending.condition, rival.condition, 4)
        };
        let proof =
            never_holds(rules, ending.condition, &mut views).or_else(|| rivals.position(hides).map(Proof::Behind));
        proofs.extend(proof.map(|proof| (Rule::Ending(index), proof)));
    }
    proofs
}

fn never_holds(rules: &Rules, condition: TermId, views: &mut [Ranges]) -> Option<Proof> {
    let is_empty_family = |id: &TermId| {
        rules.terms[*id].ty == Type::Family
            && matches!(rules.terms.value_for(*id, 0), Some(Value::Family(family)) if family.members().is_empty())
    };
    let proof =
        if rules.terms[condition].args.iter().any(is_empty_family) { Proof::EmptyFamily } else { Proof::NeverHolds };
    views.iter_mut().all(|view| !view.can_hold(condition)).then_some(proof)
}

fn offers_nothing(rules: &Rules, supply: &Supply, rule: &MoveRule, views: &mut [Ranges]) -> Option<Proof> {
    if let Some(proof) = rule.when.as_ref().and_then(|(when, _)| never_holds(rules, *when, views)) {
        return Some(proof);
    }
    if let Action::Place { kinds, .. } | Action::PlaceSet { kinds, .. } = &rule.action {
        let is_lacking = |kind: &TermId, me| match rules.terms.value_for(*kind, me) {
            Some(Value::Kind(kind)) => !supply.can_place(me, *kind),
            _ => false,
        };
        if (0..rules.seats).all(|me| kinds.iter().all(|kind| is_lacking(kind, me))) {
            return Some(Proof::NothingInHand);
        }
    }
    let can_offer = |view: &mut Ranges| {
        let has_choices = match &rule.action {
            Action::Place { cells: to, .. } | Action::PlaceSet { family: to, .. } => view.most(*to) > 0,
            Action::ChooseCell(to) | Action::ChooseSet(to) => view.most(*to) > 0,
            Action::ChoosePair { from, to } => view.most(*from) > 0 && view.most(*to) > 0,
            Action::Move { from, to } | Action::MoveSet { from, to } => {
                view.can_have_piece(*from) && view.most(*to) > 0
            }
            Action::Take(cells) | Action::TakeSet(cells) | Action::Sow { cells, .. } => view.can_have_piece(*cells),
            Action::ChooseNumber(ranges) => {
                ranges.iter().any(|(first, last)| view.interval(*first).least <= view.interval(*last).greatest)
            }
            Action::Pass | Action::ChooseKind(_) | Action::ChooseWord(_) => true,
        };
        has_choices && rule.weight.is_none_or(|weight| view.interval(weight).greatest > 0)
    };
    (!views.iter_mut().any(can_offer)).then_some(Proof::NothingToOffer)
}

/// Adds the stages that these effects may continue with.
fn continuations(effects: &[Effect], views: &mut [Ranges], stages: &mut Vec<usize>) {
    for effect in effects {
        match effect {
            Effect::Continue(stage) => stages.push(*stage),
            Effect::If(condition, inner) if views.iter_mut().any(|view| view.can_hold(*condition)) => {
                crate::language::deep(|| continuations(inner, views, stages));
            }
            _ => {}
        }
    }
}

/// Whether `later` is never tried once the condition of `rival` holds.
fn always_decides(rules: &Rules, rival: &Ending, later: &Ending, has_drop_outs: bool) -> bool {
    let is_among_those_left =
        |it: &Ending| matches!(it.verdict, Verdict::Draw | Verdict::Highest(_) | Verdict::Lowest(_));
    let outlives_the_mover = has_drop_outs && later.trigger == Trigger::AfterMove && is_among_those_left(later);
    match rival.verdict {
        Verdict::Wins(player) if rules.terms[player].op != Op::Me => {
            let is_seated =
                |me| !matches!(rules.terms.value_for(player, me), Some(Value::Player(it)) if *it >= rules.seats);
            !has_drop_outs && (0..rules.seats).all(is_seated)
        }
        _ => is_among_those_left(rival) || !outlives_the_mover,
    }
}

struct Implication<'a> {
    terms: &'a Terms,
    steps_left: usize,
}

impl Implication<'_> {
    /// Whether `given` plainly implies `wanted`.
    fn holds(&mut self, given: TermId, wanted: TermId, depth: usize) -> bool {
        let terms = self.terms;
        let constant = |id: TermId| match &terms[id].op {
            Op::Constant(value) => Some(&**value),
            _ => None,
        };
        if given == wanted || constant(wanted) == Some(&Value::Truth(true)) {
            return true;
        }
        if depth == 0 || !self.spend(1) {
            return false;
        }
        let (a, b) = (&*terms[given].args, &*terms[wanted].args);
        match (&terms[given].op, &terms[wanted].op) {
            (Op::Or, _) => a.iter().all(|part| self.holds(*part, wanted, depth - 1)),
            (_, Op::And) => b.iter().all(|part| self.holds(given, *part, depth - 1)),
            (Op::And, _) => a.iter().any(|part| self.holds(*part, wanted, depth - 1)),
            (_, Op::Or) => b.iter().any(|part| self.holds(given, *part, depth - 1)),
            (Op::Has, Op::Has) if a[0] == b[0] => match (constant(a[1]), constant(b[1])) {
                (Some(Value::Family(larger)), Some(Value::Family(smaller))) => {
                    let (larger, smaller) = (larger.members(), smaller.members());
                    larger.iter().all(|set| self.spend(smaller.len()) && smaller.iter().any(|part| part.is_subset(set)))
                }
                _ => false,
            },
            _ => false,
        }
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.steps_left = self.steps_left.saturating_sub(steps);
        self.steps_left > 0
    }
}
