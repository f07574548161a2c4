//! Takes a game from move to move: turns, endings, drop-outs and stuck rules.

use std::sync::Arc;

use super::effects::Making;
use super::offers::Offers;
use super::{Context, Evaluator};
use crate::model::bits::Cell;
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
    sayings: Vec<String>,
    work: u64,
}

/// The pieces, hands and vars before the first move.
pub(crate) fn set_up(rules: &Rules, layout: &Layout) -> Result<Vec<u64>, Fault> {
    let mut position = vec![0; layout.len];
    layout.write_set(&mut position, Layout::EMPTY_AT, rules.board.all);
    for (kind, me) in (0..rules.kinds.len()).flat_map(|kind| (0..rules.seats).map(move |me| (kind, me))) {
        if let (Some(at), Some(hands)) = (layout.hand_at(me, kind), &rules.kinds[kind].hands) {
            position[at] = hands[me] as u64;
        }
    }
    for (index, start) in rules.starts.iter().enumerate() {
        for me in (0..rules.seats).filter(|me| start.player.is_none_or(|player| player == *me)) {
            let cells = Evaluator::new(rules, &rules.terms, layout, &position, Context::of(me)).cells(start.cells);
            let cells = cells.map_err(|cause| Fault { cause, site: Site::Start(index as u32) })?;
            layout.fill(&mut position, &cells, Some(layout.new_piece(me, start.kind)));
        }
    }
    for (index, var) in rules.vars.iter().enumerate() {
        for me in 0..if var.each { rules.seats } else { 1 } {
            let done = Making::new(rules, layout, &mut position, Context::of(me)).set(index, me, var.initial);
            done.map_err(|cause| Fault { cause, site: Site::Var(index as u32) })?;
        }
    }
    Ok(position)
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
            history: History::new(&layout, rules.uses.contains(Uses::REPEATED)),
            layout,
            applied: Vec::new(),
            sayings: Vec::new(),
            work: 0,
        }
    }

    /// What the last move said.
    pub(crate) fn sayings(&self) -> &[String] {
        &self.sayings
    }

    /// What the rules see when they are asked about `me` between moves.
    fn context(&self, me: PlayerId) -> Context {
        let moves = self.layout.moves_at.map_or(0, |at| self.position[at] as i64);
        Context { last: self.status().last(), moves, ..Context::of(me) }
    }

    fn offers(&mut self, stage: usize, context: &Context) -> Result<Offers, Fault> {
        let offers = Offers::find(&self.rules, &self.layout, &self.position, stage, context)?;
        self.work += WORK_PER_STEP * (1 + offers.moves.len() as u64 + offers.work);
        Ok(if self.duplicates == Duplicates::Merge { offers.merged(&self.rules) } else { offers })
    }

    fn hand_turn(&mut self, player: PlayerId, stage: usize, last: Option<Cell>) {
        let last = last.filter(|_| self.rules.stages[stage].keeps_last);
        self.status().with_turn(player, stage).with_last(last).store(&mut self.position);
    }

    fn drop_out(&mut self, player: PlayerId, last: Option<Cell>) {
        self.status().with_out(player).store(&mut self.position);
        self.hand_turn(self.status().next(player, self.rules.seats), MAIN_STAGE, last);
    }

    fn make(&mut self, chosen: Move) -> Result<(), Fault> {
        let rules = Arc::clone(&self.rules);
        let me = self.status().to_move();
        let mut context = self.context(me);
        context.consider(chosen.choice());
        let mut making = Making::new(&rules, &self.layout, &mut self.position, context.clone());
        making.act(chosen.choice());
        if let Some(rule) = chosen.rule() {
            making.run(&rules.moves[rule].effects).map_err(|cause| Fault { cause, site: Site::Move(rule as u32) })?;
        }
        let mut again = making.again;
        self.work += WORK_PER_STEP * making.work;
        self.sayings = making.sayings;
        context.moves += 1;
        if let Some(at) = self.layout.moves_at {
            self.position[at] += 1;
        }
        if let Some(stage) = again.filter(|stage| *stage != MAIN_STAGE) {
            let offers = self.offers(stage, &Context { last: context.to, ..self.context(me) })?;
            again = again.filter(|_| !offers.moves.is_empty());
        }
        let next = again.map_or(self.status().next(me, rules.seats), |_| me);
        self.hand_turn(next, again.unwrap_or(MAIN_STAGE), context.to);

        for (index, ending) in rules.endings.iter().enumerate() {
            let among_those_left = matches!(ending.verdict, Verdict::Draw | Verdict::Highest(_) | Verdict::Lowest(_));
            if ending.trigger != Trigger::AfterMove || self.status().is_out(me) && !among_those_left {
                continue;
            }
            match self.judge(index, &context)? {
                Some(Ruling::Over(outcome)) => return self.finish(outcome),
                Some(Ruling::DropOut) => self.drop_out(me, context.to),
                Some(Ruling::Pass) | None => {}
            }
        }
        self.settle()
    }

    /// Finds the moves of the player to move, and applies the stuck rules if there are none.
    fn settle(&mut self) -> Result<(), Fault> {
        loop {
            let (status, me) = (self.status(), self.status().to_move());
            self.offers = self.offers(status.stage(), &self.context(me))?;
            if !self.offers.moves.is_empty() {
                return Ok(());
            }
            match self.stuck_ruling(me)? {
                Ruling::Over(outcome) => return self.finish(outcome),
                Ruling::DropOut => self.drop_out(me, status.last()),
                Ruling::Pass => {
                    self.offers.moves.push(Move::FORCED_PASS);
                    return Ok(());
                }
            }
        }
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
            if !self.offers(MAIN_STAGE, &self.context(other))?.moves.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn judge(&mut self, index: usize, context: &Context) -> Result<Option<Ruling>, Fault> {
        let mut evaluator =
            Evaluator::new(&self.rules, &self.rules.terms, &self.layout, &self.position, context.clone());
        evaluator.history = Some(&self.history);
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
        self.offers = Offers::default();
        Ok(())
    }

    /// Does a step that leads to a new position, and adds that to the history.
    fn advance(&mut self, step: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        self.applied.clear();
        self.sayings.clear();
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
            self.offers = self.offers(status.stage(), &self.context(status.to_move()))?;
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
