//! Looks for moves that two rules offer.

use foldhash::HashMap;

use crate::engine::game::Game;
use crate::model::plain::sayings;
use crate::model::position::{Choice, Machine, Move, Position, Status};
use crate::model::typed::{Action, Effect, MoveRule, Priority, Rules};
use crate::search::Meter;

/// About what it costs to find out what a move says.
const WORK_OF_SAYING: u64 = 1000;

/// Two offers that are written alike. Only the first counts.
#[derive(Clone, Copy, Debug)]
pub(in crate::analysis::check) struct Overlap {
    pub(in crate::analysis::check) first: Move,
    pub(in crate::analysis::check) hidden: Move,
}

pub(super) struct Audit<'a> {
    game: &'a Game,
    /// `None` if no two rules could offer one move.
    auditor: Option<Box<dyn Machine>>,
    /// Whether each stage has two rules that could.
    crowded: Vec<bool>,
    /// A number for each way in which a move is written.
    spellings: HashMap<String, usize>,
    spelling_of: HashMap<Choice, usize>,
}

impl<'a> Audit<'a> {
    pub(super) fn new(game: &'a Game) -> Self {
        let rules = &*game.rules;
        let crowded: Vec<bool> = rules.stages.iter().map(|stage| may_overlap(rules, &stage.rules)).collect();
        let auditor = crowded.contains(&true).then(|| {
            if rules.leaves.is_empty() { game.auditor() } else { game.with_rules(offering_everything(rules)).auditor() }
        });
        Self { game, auditor, crowded, spellings: HashMap::default(), spelling_of: HashMap::default() }
    }

    pub(super) fn may_find(&self, position: &Position) -> bool {
        self.crowded[Status::of(position).stage()]
    }

    /// The offers that the legal moves of a position hide.
    pub(super) fn overlaps(&mut self, position: &Position, legal: &[Move], meter: &Meter) -> Vec<Overlap> {
        let (rules, is_worth_a_look) = (&*self.game.rules, !legal.is_empty() && self.may_find(position));
        let Some(auditor) = self.auditor.as_deref_mut().filter(|_| is_worth_a_look) else { return Vec::new() };
        let is_loaded = meter.run(auditor, |auditor| auditor.load(position)).is_ok();
        if !is_loaded || rules.leaves.is_empty() && auditor.move_count() == legal.len() {
            return Vec::new();
        }
        let mut offers = Vec::new();
        auditor.moves(&mut offers);
        meter.add_work(16 * (offers.len() + legal.len()) as u64);
        let made: HashMap<usize, Move> = legal.iter().map(|legal| (self.spelling(*legal), *legal)).collect();
        let priority = |offer: Move| offer.rule().map(|rule| rules.moves[rule].priority);
        let overlap = |hidden: Move| Some(Overlap { first: *made.get(&self.spelling(hidden))?, hidden });
        let alike = offers.into_iter().filter_map(overlap);
        alike.filter(|it| it.first.rule() != it.hidden.rule() && priority(it.first) == priority(it.hidden)).collect()
    }

    fn spelling(&mut self, offer: Move) -> usize {
        *self.spelling_of.entry(offer.choice()).or_insert_with(|| {
            let unused = self.spellings.len();
            *self.spellings.entry(offer.written(&self.game.rules)).or_insert(unused)
        })
    }

    /// Whether it matters, in this position, which of the two rules makes the move.
    pub(super) fn is_conflict(&mut self, position: &Position, overlap: Overlap, meter: &Meter) -> bool {
        let (Some(first), Some(hidden), Some(auditor)) =
            (overlap.first.rule(), overlap.hidden.rule(), self.auditor.as_deref_mut())
        else {
            return false;
        };
        let both = [first, hidden].map(|rule| &self.game.rules.moves[rule]);
        // Piles can be sown in two ways and end on one cell.
        let sows = matches!(overlap.first.choice(), Choice::Sow { .. });
        if both[0].effects == both[1].effects && overlap.first.choice() == overlap.hidden.choice() && !sows {
            return false;
        }
        let speaks = both.iter().any(|rule| rule.all_effects().any(|effect| matches!(effect, Effect::Say(_))));
        let [first, hidden] = [overlap.first, overlap.hidden].map(|offer| {
            meter.run(auditor, |auditor| auditor.play_from(position, offer)).ok()?;
            meter.add_work(if speaks { WORK_OF_SAYING } else { 0 });
            let sayings = speaks.then(|| sayings(&self.game.rules, &self.game.layout, position, offer));
            Some((without_turn_if_over(auditor.position()), sayings))
        });
        first.is_some() && first != hidden
    }
}

/// Which moves `must leave` lets stay is for the game itself to say, so these rules list them all.
fn offering_everything(rules: &Rules) -> Rules {
    let mut rules = Rules { leaves: Vec::new(), ..rules.clone() };
    let forced = rules.moves.iter_mut().filter(|rule| rule.priority == Priority::Must);
    forced.for_each(|rule| rule.priority = Priority::Ordinary);
    rules
}

/// Once the game is over, it makes no difference who would have moved.
fn without_turn_if_over(position: &Position) -> Vec<u64> {
    let mut position = position.to_vec();
    if let Some(outcome) = Status::of(&position).outcome() {
        Status::default().with_outcome(outcome).store(&mut position);
    }
    position
}

/// Only rules of one priority compete, and only a quoted word can be written like a `move`.
fn may_overlap(rules: &Rules, stage: &[usize]) -> bool {
    let forms = |rule: &MoveRule| match rule.action {
        Action::Move { .. } | Action::MoveSet { .. } | Action::ChoosePair { .. } => 0b01,
        Action::ChooseWord(_) => 0b11,
        Action::Place { .. } | Action::PlaceSet { .. } | Action::Take(_) | Action::TakeSet(_) => 0b10,
        Action::ChooseCell(_) | Action::ChooseSet(_) | Action::Sow { .. } => 0b10,
        Action::Pass | Action::ChooseNumber(_) | Action::ChooseKind(_) => 0b10,
    };
    let mut taken = [0; 3];
    stage.iter().map(|rule| &rules.moves[*rule]).any(|rule| {
        let taken = &mut taken[rule.priority as usize];
        std::mem::replace(taken, *taken | forms(rule)) & forms(rule) != 0
    })
}
