//! Takes a game from move to move: turns, endings, drop-outs and stuck rules.

use std::sync::Arc;

use super::effects::{Made, hand_turn};
use super::lookahead::Lookahead;
use super::offers::Offers;
use super::{Context, Evaluator, set_up};
use crate::model::bits::CellSet;
use crate::model::position::{
    Cause, Duplicates, Fault, History, Layout, Machine, Move, Outcome, Position, Site, Status,
};
use crate::model::rng::Rng;
use crate::model::typed::{MAIN_STAGE, PlayerId, Rules, TermId, Trigger, Uses, Verdict};

/// What a move or a step of the evaluator costs, in the engine's units.
const WORK_PER_STEP: u64 = 16;

pub(crate) struct Referee {
    rules: Arc<Rules>,
    layout: Layout,
    duplicates: Duplicates,
    position: Vec<u64>,
    offers: Offers,
    history: History,
    applied: Vec<usize>,
    /// The position before the move that is being judged.
    before: Vec<u64>,
    work: u64,
}

/// Makes a position that was given as text ready for play, and says which endings took effect.
///
/// `last` is stored if the stage keeps it. With `try_endings`, they are tried as if the previous player had just moved
/// to `last`. The stuck rules follow, unless the game is over.
pub(crate) fn arrive(
    rules: &Arc<Rules>,
    position: &Position,
    last: CellSet,
    try_endings: bool,
) -> Result<(Vec<u64>, Vec<usize>), Fault> {
    let mut referee = Referee::new(rules, Duplicates::Merge);
    let status = Status::of(position);
    referee.position.copy_from_slice(position);
    referee.history.begin();
    referee.hand_turn(status.to_move(), status.stage(), last);
    if try_endings {
        let mover = status.previous(status.to_move(), rules.seats);
        let context = Context { to: last, last: CellSet::EMPTY, ..referee.context(mover) };
        referee.try_endings(&context, Uses::FROM | Uses::BEFORE)?;
    }
    referee.settle()?;
    Ok((referee.position, referee.applied))
}

/// What an ending that holds does to the game.
enum Ruling {
    Over(Outcome),
    DropOut,
    Pass,
}

impl Referee {
    pub(crate) fn new(rules: &Arc<Rules>, duplicates: Duplicates) -> Self {
        let layout = Layout::new(rules);
        Self {
            rules: Arc::clone(rules),
            duplicates,
            position: vec![0; layout.len],
            offers: Offers::default(),
            history: History::new(rules, &layout),
            before: vec![0; layout.len],
            layout,
            applied: Vec::new(),
            work: 0,
        }
    }

    fn context(&self, me: PlayerId) -> Context {
        Context::between_moves(&self.layout, &self.position, me)
    }

    /// The legal moves that a player would have in a stage. The history ends with the present position.
    fn offers(&mut self, me: PlayerId, stage: usize) -> Result<Offers, Fault> {
        let (rules, layout) = (&*self.rules, &self.layout);
        let offers = if rules.leaves.is_empty() {
            Offers::foremost(rules, layout, &self.position, stage, &self.context(me))?
        } else {
            let mut position = self.position.clone();
            self.status().with_turn(me, stage).store(&mut position);
            let mut lookahead = Lookahead::new(rules, layout, &self.history);
            let legal = lookahead.legal(&position)?;
            Offers { work: lookahead.work, ..legal }
        };
        self.work += WORK_PER_STEP * (1 + offers.moves.len() as u64 + offers.work);
        Ok(if self.duplicates == Duplicates::Merge { offers.merged(rules) } else { offers })
    }

    /// The same, in a position that is not in the history yet.
    fn fresh_offers(&mut self, me: PlayerId, stage: usize) -> Result<Offers, Fault> {
        let earlier = self.history.len();
        self.history.push(&self.position);
        let offers = self.offers(me, stage);
        self.history.truncate(earlier);
        offers
    }

    fn hand_turn(&mut self, player: PlayerId, stage: usize, last: CellSet) {
        hand_turn(&self.rules, &self.layout, &mut self.position, player, stage, last);
    }

    fn drop_out(&mut self, player: PlayerId, last: CellSet) {
        self.status().with_out(player).store(&mut self.position);
        self.hand_turn(self.status().next(player, self.rules.seats), MAIN_STAGE, last);
    }

    fn make(&mut self, chosen: Move) -> Result<(), Fault> {
        let rules = Arc::clone(&self.rules);
        let made = Made::new(&rules, &self.layout, &self.position, chosen)?;
        let (stage, me) = (made.continues(), made.context.me);
        self.work += WORK_PER_STEP * made.work;
        self.before = std::mem::replace(&mut self.position, made.position);
        if let Some(stage) = stage
            && self.fresh_offers(me, stage)?.moves.is_empty()
        {
            self.hand_turn(self.status().next(me, rules.seats), MAIN_STAGE, made.context.to);
        }
        self.try_endings(&made.context, Uses::empty())?;
        self.settle()
    }

    /// Tries the endings that follow a move, but for those that use something `unknown`.
    fn try_endings(&mut self, context: &Context, unknown: Uses) -> Result<(), Fault> {
        let rules = Arc::clone(&self.rules);
        for (index, ending) in rules.endings.iter().enumerate() {
            let among_those_left = matches!(ending.verdict, Verdict::Draw | Verdict::Highest(_) | Verdict::Lowest(_));
            if ending.trigger != Trigger::AfterMove
                || self.status().is_out(context.me) && !among_those_left
                || ending.terms().any(|term| rules.terms[term].uses.intersects(unknown))
            {
                continue;
            }
            match self.judge(index, context)? {
                Some(Ruling::Over(outcome)) => return self.finish(outcome),
                Some(Ruling::DropOut) => self.drop_out(context.me, context.to),
                Some(Ruling::Pass) | None => {}
            }
        }
        Ok(())
    }

    /// Unless the game is over, finds the moves of the player to move, and applies the stuck rules if there are none.
    fn settle(&mut self) -> Result<(), Fault> {
        self.offers = Offers::default();
        while self.status().outcome().is_none() && self.offers.moves.is_empty() {
            let me = self.status().to_move();
            self.offers = self.fresh_offers(me, self.status().stage())?;
            if self.offers.moves.is_empty() {
                match self.stuck_ruling(me)? {
                    Ruling::Over(outcome) => self.finish(outcome)?,
                    Ruling::DropOut => self.drop_out(me, self.layout.last(&self.position)),
                    Ruling::Pass => self.offers.moves.push(Move::FORCED_PASS),
                }
            }
        }
        Ok(())
    }

    fn stuck_ruling(&mut self, me: PlayerId) -> Result<Ruling, Fault> {
        let rules = Arc::clone(&self.rules);
        for trigger in [Trigger::EveryoneStuck, Trigger::Stuck] {
            let mut endings =
                (0..rules.endings.len()).filter(|index| rules.endings[*index].trigger == trigger).peekable();
            if trigger == Trigger::EveryoneStuck && endings.peek().is_some() && self.another_can_move(me)? {
                continue;
            }
            for index in endings {
                if let Some(ruling) = self.judge(index, &self.context(me))? {
                    return Ok(ruling);
                }
            }
        }
        Ok(Ruling::Over(Outcome::Stuck))
    }

    fn another_can_move(&mut self, me: PlayerId) -> Result<bool, Fault> {
        for other in self.status().players_after(me, self.rules.seats).filter(|other| *other != me) {
            if !self.fresh_offers(other, MAIN_STAGE)?.moves.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn judge(&mut self, index: usize, context: &Context) -> Result<Option<Ruling>, Fault> {
        let mut evaluator =
            Evaluator::new(&self.rules, &self.rules.terms, &self.layout, &self.position, context.clone());
        (evaluator.history, evaluator.before) = (Some(&self.history), Some(&self.before[..]));
        let ruling =
            self.ruling(&mut evaluator, index).map_err(|cause| Fault { cause, site: Site::Ending(index as u32) })?;
        self.work += WORK_PER_STEP * evaluator.work;
        self.applied.extend(ruling.as_ref().map(|_| index));
        Ok(ruling)
    }

    fn ruling(&self, evaluator: &mut Evaluator, index: usize) -> Result<Option<Ruling>, Cause> {
        let (ending, me) = (&self.rules.endings[index], evaluator.context.me);
        let left: Vec<PlayerId> = self.status().players_after(me, self.rules.seats).collect();
        if let Verdict::Wins(player) = ending.verdict
            && !left.contains(&evaluator.player(player)?)
        {
            return Ok(None);
        }
        if !evaluator.truth(ending.condition)? {
            return Ok(None);
        }
        Ok(Some(match ending.verdict {
            Verdict::Wins(player) => Ruling::Over(Outcome::Win(evaluator.player(player)?)),
            Verdict::Lose if left.len() == 2 => Ruling::Over(Outcome::Win(left[0])),
            Verdict::Lose => Ruling::DropOut,
            Verdict::Draw => Ruling::Over(Outcome::Draw),
            Verdict::Highest(number) => Ruling::Over(best_of(evaluator, &left, number, 1)?),
            Verdict::Lowest(number) => Ruling::Over(best_of(evaluator, &left, number, -1)?),
            Verdict::Pass => Ruling::Pass,
        }))
    }

    fn finish(&mut self, outcome: Outcome) -> Result<(), Fault> {
        self.status().with_outcome(outcome).store(&mut self.position);
        Ok(())
    }

    /// Does a step that leads to a new position, and adds that to the history.
    fn advance(&mut self, step: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        self.applied.clear();
        step(self)?;
        self.history.push(&self.position);
        Ok(())
    }
}

fn best_of(evaluator: &mut Evaluator, players: &[PlayerId], number: TermId, sign: i128) -> Result<Outcome, Cause> {
    let mut standings = Vec::new();
    for &player in players {
        evaluator.context.me = player;
        standings.push((sign * i128::from(evaluator.number(number)?), player));
    }
    standings.sort_unstable();
    Ok(match standings[..] {
        [.., (second, _), (first, winner)] if first > second => Outcome::Win(winner),
        _ => Outcome::Draw,
    })
}

impl Machine for Referee {
    fn start(&mut self) -> Result<(), Fault> {
        self.position = set_up(&self.rules, &self.layout)?;
        self.advance(Self::settle)
    }

    fn load(&mut self, position: &Position) -> Result<(), Fault> {
        self.position.copy_from_slice(position);
        self.applied.clear();
        self.offers = Offers::default();
        let status = Status::of(position);
        if status.outcome().is_none() {
            self.offers = self.offers(status.to_move(), status.stage())?;
            // Only `pass when stuck` lets a game go on without a move.
            if self.offers.moves.is_empty() {
                self.offers.moves.push(Move::FORCED_PASS);
            }
        }
        Ok(())
    }

    fn play(&mut self, chosen: Move) -> Result<(), Fault> {
        self.advance(|referee| referee.make(chosen))
    }

    fn play_from(&mut self, position: &Position, chosen: Move) -> Result<(), Fault> {
        self.position.copy_from_slice(position);
        self.play(chosen)
    }

    fn position(&self) -> &Position {
        &self.position
    }

    fn move_count(&self) -> usize {
        self.offers.moves.len()
    }

    fn moves(&self, out: &mut Vec<Move>) {
        out.extend(&self.offers.moves);
    }

    fn weights(&self) -> &[u64] {
        &self.offers.weights
    }

    fn random_move(&self, rng: &mut Rng) -> Move {
        let Offers { moves, weights, .. } = &self.offers;
        moves[if weights.is_empty() { rng.below(moves.len()) } else { rng.weighted(weights) }]
    }

    fn endings_applied(&self) -> &[usize] {
        &self.applied
    }

    fn history(&mut self) -> &mut History {
        &mut self.history
    }

    fn work(&self) -> u64 {
        self.work
    }
}
