//! Runs the pruning search on as many threads as help, with a table that grows as it fills.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::Question;
use super::any_game::AnyGame;
use super::by_position::Solved;
use super::claims::{Claims, claims};
use super::filling::{Filling, empty_in, recognise};
use super::halt::Halt;
use super::line_game::{LineGame, LineTree};
use super::oracle::{EVENTUALLY, FIRST_TURN};
use super::prover::{DEEPEST, Prover, Team, Tree};
use super::table::{Bounds, ProofTable};
use super::trail::Trail;
use crate::engine::game::Game;
use crate::model::facts::repetition::Repetition;
use crate::model::position::Position;
use crate::model::typed::MOST_PLAYERS;
use crate::search::symmetry::Symmetries;
use crate::search::{Budget, Meter, threads};

/// A search this long is worth starting threads for. Tests want threads in small games too.
const NODES_FOR_THREADS: u64 = if cfg!(test) { 1000 } else { 30_000 };
/// A table that can grow no more is given up on after this many nodes for each of its entries.
const NODES_PER_CRAMPED_ENTRY: u64 = 100;

enum Provers {
    AnyGame(Vec<Prover<AnyGame>>),
    Lines(Arc<LineGame>, Vec<Prover<LineTree>>),
}

pub(super) struct Pruning {
    game: Game,
    symmetries: Arc<Symmetries>,
    table: ProofTable,
    provers: Provers,
    /// What the rules come to from the root on, if they only fill cells.
    filling: Option<Arc<Filling>>,
    claims: Option<Box<dyn Claims>>,
    /// For a search that knows the game so far, in place of one of the first-visit game.
    repetition: Option<Arc<Repetition>>,
    guide: Option<Arc<Solved>>,
    /// Differs for each game of lines that has used the table.
    salt: u64,
    /// Nodes searched since the table last had room.
    cramped: u64,
    /// Whether a line of play was seen to come round again, or to reach the greatest depth.
    pub(super) went_round: bool,
    /// Whether there are two players, and all that the table says of one's failing to win rests on the other's wins.
    is_decisive: bool,
}

impl Pruning {
    pub(super) fn new(game: &Game, symmetries: Arc<Symmetries>) -> Self {
        let (table, provers) = (ProofTable::default(), Provers::AnyGame(Vec::new()));
        Self {
            game: game.clone(),
            symmetries,
            table,
            provers,
            filling: None,
            claims: None,
            repetition: None,
            guide: None,
            salt: MOST_PLAYERS as u64,
            cramped: 0,
            went_round: false,
            is_decisive: game.rules.seats == 2,
        }
    }

    pub(super) fn with_history(game: &Game, repetition: &Arc<Repetition>) -> Self {
        Self { repetition: Some(Arc::clone(repetition)), ..Self::new(game, Arc::new(Symmetries::none(game))) }
    }

    /// Lets a search with history lean on the solved first-visit game.
    pub(super) fn guide_by(&mut self, guide: Option<Arc<Solved>>) {
        if self.guide.as_ref().map(Arc::as_ptr) != guide.as_ref().map(Arc::as_ptr) {
            (self.guide, self.provers) = (guide, Provers::AnyGame(Vec::new()));
        }
    }

    /// Gives a full table another chance.
    pub(super) fn prepare_again(&mut self) {
        self.cramped = 0;
    }

    /// Gets ready for questions about this position of the first-visit game, and those after it.
    pub(super) fn prepare(&mut self, root: &Position, budget: &Budget) {
        self.prepare_again();
        if self.knows_lines() && self.filling.as_ref().is_some_and(|filling| filling.covers(root)) {
            return;
        }
        self.filling = recognise(&self.game, root, budget).map(Arc::new);
        let kept = self.claims.take().filter(|claims| claims.filling().covers(root));
        self.claims = kept.or_else(|| claims(self.filling.as_ref()?, &self.symmetries));
        if let Some(lines) = self.filling.as_ref().and_then(|filling| LineGame::new(filling, &self.symmetries)) {
            self.provers = Provers::Lines(Arc::new(lines), Vec::new());
            self.salt += 1;
        } else if self.knows_lines() {
            self.provers = Provers::AnyGame(Vec::new());
        }
    }

    fn knows_lines(&self) -> bool {
        matches!(self.provers, Provers::Lines(..))
    }

    pub(super) fn knows_claims(&self) -> bool {
        self.claims.is_some()
    }

    /// Whether play is known only to fill cells, so that it cannot go round.
    pub(super) fn only_fills(&self) -> bool {
        self.filling.as_ref().is_some_and(|filling| filling.draws_when_full)
    }

    pub(super) fn bytes(&self) -> usize {
        self.table.bytes() + self.claims.as_ref().map_or(0, |claims| claims.bytes())
    }

    /// Whether the table is too small for more search to be of much use.
    pub(super) fn is_exhausted(&self) -> bool {
        self.cramped > NODES_PER_CRAMPED_ENTRY * self.table.capacity()
    }

    /// Narrows the bounds with about so many nodes and bytes.
    pub(super) fn work_on(
        &mut self,
        question: Question,
        known: &mut Bounds,
        must_end: bool,
        (nodes, room): (u64, usize),
        meter: &Meter,
    ) -> Result<(), Halt> {
        let is_untimed = question.limit as usize >= empty_in(&self.game, &question.reached.position).len();
        let Some(claimed) = self.claims.as_ref().map(|claims| claims.bytes()) else {
            return self.deepen(question, known, must_end, (nodes, room), meter);
        };
        // A search by pairing strategies is the quicker to prove a draw, and any other stands little chance.
        let share = if is_untimed && !self.knows_lines() { nodes.min(nodes / 8 + FIRST_TURN) } else { nodes };
        let table_room = room.saturating_sub(claimed).min(if is_untimed { room / 4 } else { room });
        self.deepen(question, known, must_end, (share, table_room), meter)?;
        if let Some(claims) = self.claims.as_mut().filter(|_| known.within(question.limit).is_none()) {
            let share = (if is_untimed { nodes } else { 0 }, room.saturating_sub(self.table.bytes()));
            match claims.search(question, share, meter)? {
                // A full table is no reason to stop while this search has room.
                Some(bounds) if is_untimed => (*known, self.cramped) = (known.and(bounds), 0),
                Some(bounds) => *known = known.and(bounds),
                None => self.claims = None,
            }
        }
        Ok(())
    }

    /// Searches by iterative deepening, and also in one go if the question has a limit or the game must end.
    fn deepen(
        &mut self,
        question: Question,
        known: &mut Bounds,
        must_end: bool,
        (nodes, room): (u64, usize),
        meter: &Meter,
    ) -> Result<(), Halt> {
        let in_one_go = question.limit <= DEEPEST || must_end;
        let whole = Question { limit: question.limit.min(DEEPEST), ..question };
        // Where nothing ends in a draw, one search settles both players' wins, and so it gets both their turns.
        let can_share = must_end && question.limit == EVENTUALLY && self.repetition.is_none();
        let is_shared = can_share && question.attacker == 1 && self.is_decisive;
        *known = known.and(self.search(whole, if in_one_go && !is_shared { nodes } else { 0 }, room, meter)?);
        if is_shared && known.within(EVENTUALLY).is_none() {
            *known = known.and(match self.search(Question { attacker: 0, ..whole }, nodes, room, meter)? {
                Bounds::NO_WIN if self.is_decisive => Bounds { least: 1, most: EVENTUALLY },
                firsts if firsts.within(EVENTUALLY) == Some(true) => Bounds::NO_WIN,
                _ => Bounds::at_least(1),
            });
        }
        // Short wins are cheap to find or not there, so the share spent on them falls as the turns grow.
        let until = meter.spent() + if in_one_go { nodes.min(nodes / 16 + 100 * FIRST_TURN) } else { nodes };
        while question.limit > DEEPEST
            && known.within(question.limit).is_none()
            && known.least <= DEEPEST
            && meter.spent() < until
            && !self.is_exhausted()
        {
            let deeper = Question { limit: known.least, ..question };
            *known = known.and(self.search(deeper, until - meter.spent(), room, meter)?);
        }
        Ok(())
    }

    /// Searches until the question is answered or about so many nodes are spent.
    pub(super) fn search(
        &mut self,
        question: Question,
        nodes: u64,
        most_bytes: usize,
        meter: &Meter,
    ) -> Result<Bounds, Halt> {
        let until = meter.spent().saturating_add(nodes);
        loop {
            let (has_room, before) = (self.table.grow(most_bytes, meter)?, meter.spent());
            let stint = until.saturating_sub(before).min(self.table.capacity() * if has_room { 1 } else { 25 });
            let threads = if stint < NODES_FOR_THREADS { 1 } else { meter.budget.threads.max(1) };
            let busy = (0..if threads > 1 { 4096 } else { 0 }).map(|_| AtomicU64::new(0)).collect();
            let team =
                Team { table: self.table.entries(), until: before + stint, busy, finished: AtomicBool::new(false) };
            let (bounds, written, went_round, met_draw) = match &mut self.provers {
                Provers::AnyGame(provers) => {
                    let trail = || Some(Trail::new(&self.game, self.repetition.as_ref()?, self.guide.clone()));
                    let tree = || AnyGame::new(&self.game, Arc::clone(&self.symmetries), trail());
                    run(provers, threads, tree, question, &team, meter)
                }
                Provers::Lines(lines, provers) => {
                    run(provers, threads, || LineTree::new(Arc::clone(lines), self.salt), question, &team, meter)
                }
            };
            self.table.written += written;
            self.went_round |= went_round;
            self.is_decisive &= !met_draw;
            self.cramped = if has_room { 0 } else { self.cramped + meter.spent() - before };
            let bounds = bounds?;
            if bounds.within(question.limit).is_some() || meter.spent() >= until || self.is_exhausted() {
                return Ok(bounds);
            }
        }
    }
}

/// What the threads proved, how many entries they wrote, whether any went round, and whether any met a draw.
fn run<T: Tree>(
    provers: &mut Vec<Prover<T>>,
    threads: usize,
    new_tree: impl Fn() -> T,
    question: Question,
    team: &Team,
    meter: &Meter,
) -> (Result<Bounds, Halt>, u64, bool, bool) {
    provers.resize_with(threads.max(provers.len()), || Prover::new(new_tree()));
    let shares = provers[..threads].iter_mut().map(|prover| (prover, meter.fork()));
    let answers = threads::each(shares, |(prover, meter)| prover.prove(question, team, meter));
    let bounds = answers.into_iter().try_fold(Bounds::at_least(0), |all, one| Ok(all.and(one?)));
    let written = provers.iter_mut().map(|prover| std::mem::take(&mut prover.written)).sum();
    let went_round = provers.iter().any(|prover| prover.went_round);
    (bounds, written, went_round, provers.iter().any(|prover| prover.tree.has_met_draw()))
}
