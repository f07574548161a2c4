//! The pruning search. It answers one question: can the attacker force a win within so many moves?
//!
//! Every player but the attacker defends. As the question has a limit and its answers are bounds, no
//! answer depends on the way to a position, which keeps the table sound in games that go round.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::halt::Halt;
use super::table::{Bounds, Entries, Key, NEVER};
use super::{Question, Reached};
use crate::model::typed::PlayerId;
use crate::search::{Budget, Meter, Shortfall};

/// The longest line that is searched.
pub(super) const DEEPEST: u32 = 1000;
/// Threads keep out of each other's way only in searches of about this many nodes or more.
const WORTH_SHARING: u64 = 200;
/// Nodes between two looks at what the other threads have done.
const LOOK_UP_EVERY: u64 = 512;
/// The moves that wait on the present line may take this many bytes, or an eighth of the memory if that is more.
const LEAST_STACK_BYTES: usize = 4 << 20;

/// A position that one move leads to.
#[derive(Clone, Copy)]
pub(super) struct Child {
    /// Not set if `bounds` answer the question.
    pub(super) key: Key,
    pub(super) bounds: Bounds,
    /// The highest is searched first.
    pub(super) promise: i32,
    /// The move, in the tree's own terms.
    pub(super) step: u64,
}

/// A game as the search walks it.
pub(super) trait Tree: Send {
    /// Goes to a position in which the game is not over.
    fn begin(&mut self, reached: &Reached, attacker: PlayerId) -> Result<Child, Halt>;

    fn attacker_moves(&self) -> bool;

    /// Appends the children, of which it will be asked whether they win within `limit`, and pays for
    /// them. It may leave out moves that are no better than one that it gives, and all others
    /// once one gives the mover what they want. It gives at least one, and says how many it made.
    fn expand(&mut self, limit: u32, table: Entries, children: &mut Vec<Child>, meter: &Meter) -> Result<u64, Halt>;

    /// False only if every finished game that it has come to had a winner.
    fn has_met_draw(&self) -> bool;

    fn enter(&mut self, child: &Child) -> Result<(), Halt>;

    /// Goes back from a child, of which a search of so many nodes showed whether it gives the mover what they want.
    fn leave(&mut self, child: &Child, succeeded: bool, nodes: u64);
}

/// What the threads of one search share.
pub(super) struct Team<'a> {
    pub(super) table: Entries<'a>,
    /// The meter's reading at which to pause.
    pub(super) until: u64,
    /// The keys that threads are searching. Empty for one thread.
    pub(super) busy: Vec<AtomicU64>,
    pub(super) finished: AtomicBool,
}

enum Break {
    Halt(Halt),
    Pause,
    /// Another thread has settled a position on this one's path.
    Overtaken,
}

/// One thread's search.
pub(super) struct Prover<T> {
    pub(super) tree: T,
    meter: Meter,
    children: Vec<Child>,
    /// The open positions, with their limits.
    path: Vec<(Key, u32)>,
    /// For each depth, the usual size of a search from there.
    usual_nodes: Vec<u64>,
    nodes: u64,
    looked_up_at: u64,
    /// Entries written to the table, for the caller to take.
    pub(super) written: u64,
    /// Whether a line was seen to come round again, or to reach the greatest depth.
    pub(super) went_round: bool,
}

impl<T: Tree> Prover<T> {
    pub(super) fn new(tree: T) -> Self {
        let (children, path, usual_nodes) = Default::default();
        let meter = Meter::new(&Budget::default());
        Self { tree, meter, children, path, usual_nodes, nodes: 0, looked_up_at: 0, written: 0, went_round: false }
    }

    /// Bounds that answer the question, unless the team paused first.
    pub(super) fn prove(&mut self, question: Question, team: &Team, meter: Meter) -> Result<Bounds, Halt> {
        let Question { reached, attacker, limit } = question;
        self.meter = meter;
        let answer = loop {
            self.children.clear();
            for (key, _) in self.path.drain(..) {
                team.mark(key, false);
            }
            let root = self.tree.begin(reached, attacker)?;
            let known = team.table.get(root.key).map_or(root.bounds, |known| known.and(root.bounds));
            if known.within(limit).is_some() || self.meter.spent() >= team.until {
                break Ok(known);
            }
            match self.search(root.key, limit, team) {
                Ok(bounds) => break Ok(bounds.and(known)),
                Err(Break::Halt(halt)) => break Err(halt),
                Err(Break::Pause) => break Ok(known),
                Err(Break::Overtaken) => {}
            }
        };
        self.path.clear();
        team.finished.store(true, Relaxed);
        self.meter.pay_up();
        answer
    }

    fn search(&mut self, key: Key, limit: u32, team: &Team) -> Result<Bounds, Break> {
        let (first, before, depth) = (self.children.len(), self.nodes, self.path.len());
        if self.usual_nodes.len() <= depth {
            self.usual_nodes.push(WORTH_SHARING);
            self.went_round |= depth as u32 + 2 >= DEEPEST || self.path.iter().any(|(open, _)| *open == key);
        }
        self.path.push((key, limit));
        if self.nodes - self.looked_up_at >= LOOK_UP_EVERY {
            self.look_up_from_work(team)?;
        }
        let wanted = self.tree.attacker_moves();
        self.nodes += self.tree.expand(limit - 1, team.table, &mut self.children, &self.meter).map_err(Break::Halt)?;
        let best = self.best_child(first, wanted, limit - 1, team)?;
        let bounds = match best.within(limit - 1) {
            Some(true) => Bounds { least: 1, most: best.most + 1 },
            _ => Bounds::at_least(best.least.saturating_add(1)),
        };
        team.table.put(key, bounds, self.nodes - before);
        self.written += 1;
        self.usual_nodes[depth] = (7 * self.usual_nodes[depth] + (self.nodes - before).min(8 * WORTH_SHARING)) / 8;
        self.children.truncate(first);
        self.path.pop();
        Ok(bounds)
    }

    /// The bounds of a child that gives the mover what they want, or else the best of all the others.
    #[inline(always)]
    fn best_child(&mut self, first: usize, wanted: bool, limit: u32, team: &Team) -> Result<Bounds, Break> {
        // While all children fail the mover, the attacker's soonest hope and the defender's longest delay.
        let mut failures = Bounds { least: NEVER, most: 0 };
        let mut fail = |child: Bounds| {
            failures = Bounds { least: failures.least.min(child.least), most: failures.most.max(child.most) };
        };
        let children = &mut self.children[first..];
        if let Some(child) = children.last().filter(|child| child.bounds.within(limit) == Some(wanted)) {
            return Ok(child.bounds);
        }
        let mut open = 0;
        for at in 0..children.len() {
            let mut child = children[at];
            if child.bounds.within(limit).is_none() {
                child.bounds = team.table.get(child.key).map_or(child.bounds, |known| known.and(child.bounds));
            }
            match child.bounds.within(limit) {
                Some(wins) if wins == wanted => return Ok(child.bounds),
                Some(_) => fail(child.bounds),
                None => (children[open], open) = (child, open + 1),
            }
        }
        let (mut at, sorted) = (first, first + open);
        self.children.truncate(sorted);
        self.children[first..].sort_by_key(|child| -child.promise);
        let is_shared = !team.busy.is_empty() && self.usual_nodes[self.path.len() - 1] >= WORTH_SHARING;
        while let Some(&child) = self.children.get(at) {
            at += 1;
            // The first child often makes the others needless, so all threads help with it.
            if is_shared && at > first + 1 && at <= sorted && team.is_busy(child.key) {
                self.children.push(child);
                continue;
            }
            let known = if at > first + 1 { team.table.get(child.key) } else { None };
            let bounds = match known.filter(|known| known.within(limit).is_some()) {
                Some(known) => known,
                None => self.visit(&child, wanted, limit, is_shared, team)?,
            };
            if bounds.within(limit) == Some(wanted) {
                return Ok(bounds);
            }
            fail(bounds);
        }
        Ok(failures)
    }

    #[inline(always)]
    fn visit(
        &mut self,
        child: &Child,
        wanted: bool,
        limit: u32,
        is_shared: bool,
        team: &Team,
    ) -> Result<Bounds, Break> {
        let before = self.nodes;
        self.tree.enter(child).map_err(Break::Halt)?;
        if is_shared {
            team.mark(child.key, true);
        }
        let bounds = self.search(child.key, limit, team)?.and(child.bounds);
        if is_shared {
            team.mark(child.key, false);
        }
        self.tree.leave(child, bounds.within(limit) == Some(wanted), self.nodes - before);
        Ok(bounds)
    }

    #[cold]
    fn look_up_from_work(&mut self, team: &Team) -> Result<(), Break> {
        self.looked_up_at = self.nodes;
        let Budget { memory_bytes, threads, .. } = self.meter.budget;
        if size_of_val(&self.children[..]) > LEAST_STACK_BYTES.max(memory_bytes / 8 / threads.max(1)) {
            return Err(Break::Halt(Shortfall::Memory.into()));
        }
        let is_settled =
            |(key, limit): &(Key, u32)| team.table.get(*key).is_some_and(|known| known.within(*limit).is_some());
        if self.meter.spent() >= team.until || team.finished.load(Relaxed) {
            Err(Break::Pause)
        } else if !team.busy.is_empty() && self.path.iter().any(is_settled) {
            Err(Break::Overtaken)
        } else {
            Ok(())
        }
    }
}

impl Team<'_> {
    fn is_busy(&self, key: Key) -> bool {
        self.busy[key.check as usize % self.busy.len()].load(Relaxed) == key.check
    }

    fn mark(&self, key: Key, is_busy: bool) {
        if !self.busy.is_empty() {
            self.busy[key.check as usize % self.busy.len()].store(if is_busy { key.check } else { 0 }, Relaxed);
        }
    }
}
