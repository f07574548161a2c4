//! Looks for moves that two rules offer.

use foldhash::HashMap;

use crate::engine::game::Game;
use crate::model::position::{Choice, Machine, Move, Position, Status};
use crate::model::typed::{Action, Effect, MoveRule, Rules};
use crate::search::Meter;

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
        let crowded: Vec<bool> = game.rules.stages.iter().map(|stage| may_overlap(&game.rules, &stage.rules)).collect();
        let auditor = crowded.contains(&true).then(|| game.auditor());
        Self { game, auditor, crowded, spellings: HashMap::default(), spelling_of: HashMap::default() }
    }

    /// The offers that are hidden in a position which has this many legal moves.
    pub(super) fn overlaps(&mut self, position: &Position, legal: usize, meter: &Meter) -> Vec<Overlap> {
        let Some(auditor) = self.auditor.as_deref_mut().filter(|_| self.crowded[Status::of(position).stage()]) else {
            return Vec::new();
        };
        if meter.run(auditor, |auditor| auditor.load(position)).is_err() || auditor.move_count() == legal {
            return Vec::new();
        }
        let mut offers = Vec::new();
        auditor.moves(&mut offers);
        meter.add_work(16 * offers.len() as u64);
        let mut offers: Vec<_> = offers.into_iter().map(|offer| (self.spelling(offer), offer.rule(), offer)).collect();
        offers.sort_unstable();
        let alike = offers.chunk_by(|a, b| a.0 == b.0);
        let overlaps = alike.flat_map(|alike| alike.iter().map(|offer| Overlap { first: alike[0].2, hidden: offer.2 }));
        overlaps.filter(|overlap| overlap.first.rule() != overlap.hidden.rule()).collect()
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
        if both[0].effects == both[1].effects && overlap.first.choice() == overlap.hidden.choice() {
            return false;
        }
        let speaks = both.iter().any(|rule| rule.all_effects().any(|effect| matches!(effect, Effect::Say(_))));
        let [first, hidden] = [overlap.first, overlap.hidden].map(|offer| {
            meter.run(auditor, |auditor| auditor.play_from(position, offer)).ok()?;
            let sayings = speaks.then(|| {
                let mut referee = self.game.referee();
                let _ = meter.run(&mut referee, |referee| referee.play_from(position, offer));
                referee.sayings().to_vec()
            });
            Some((without_turn_if_over(auditor.position()), sayings))
        });
        first.is_some() && first != hidden
    }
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
        Action::Move { .. } => 0b01,
        Action::ChooseWord(_) => 0b11,
        _ => 0b10,
    };
    let mut taken = [0; 3];
    stage.iter().map(|rule| &rules.moves[*rule]).any(|rule| {
        let taken = &mut taken[rule.priority as usize];
        std::mem::replace(taken, *taken | forms(rule)) & forms(rule) != 0
    })
}
