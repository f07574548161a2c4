//! Visits positions breadth first, so that the first game to show something is a shortest one.
//!
//! A position is visited as if for the first time. What `repeated` would do to a move is asked
//! afterwards, of the moves that can lead to a repetition. So every position that can arise is
//! listed, with perhaps a few that cannot, and a game proves nothing until it has been replayed.

use foldhash::HashMap;

use super::audit::Audit;
use super::counters::Counters;
use super::{Event, Usage, cycles, hash};
use crate::engine::game::Game;
use crate::model::position::{Machine, Move, Outcome, Position, Status};
use crate::model::typed::Uses;
use crate::search::Meter;
use crate::search::graph::{Graph, NOWHERE, Node, Parents, PositionTable};

/// How many ways to one event are kept where `repeated` may cut some of them short.
const MOST_LEADS: usize = 48;
/// Games with more laps than this are not written out.
const MOST_LAPS: i64 = 1000;

/// A move from a node.
#[derive(Clone, Copy)]
struct Transition {
    from: Node,
    made: Move,
    /// The node that it leads to on a first visit, and the visit on which it does something else.
    repeating: Option<(Node, i64)>,
}

/// Where an event was seen.
#[derive(Clone, Copy)]
enum Lead {
    At(Node),
    After(Transition),
}

pub(super) struct Listing<'a> {
    game: &'a Game,
    machine: Box<dyn Machine>,
    audit: Audit<'a>,
    counters: &'a Counters,
    table: PositionTable,
    pub(super) graph: Graph,
    by_chance: Vec<bool>,
    /// A node that only a repetition leads to has none.
    parents: Parents,
    /// How each node was found that only a repetition leads to.
    by_repetition: HashMap<Node, Transition>,
    /// By the event, and whether a repetition brings it about.
    leads: Vec<((Event, bool), Vec<Lead>)>,
    /// Whether each edge lies on a cycle, with no `repeated` rule to stop it.
    lasting: Vec<bool>,
    scratch: Vec<u64>,
    pub(super) usage: Usage,
    /// Whether a count of `moves` was wound back.
    pub(super) folded: bool,
    /// Whether a rule passed a limit.
    pub(super) hit_limit: bool,
    /// Whether a repetition was taken for granted after a drop-out, when the position is in fact new.
    pub(super) is_inexact: bool,
}

impl<'a> Listing<'a> {
    pub(super) fn new(game: &'a Game, counters: &'a Counters, root: &Position, usage: Usage) -> Option<Self> {
        let mut scratch = root.to_vec();
        let folded = counters.fold_moves(&mut scratch);
        let mut listing = Self {
            game,
            machine: game.machine(),
            audit: Audit::new(game),
            counters,
            table: PositionTable::new(&[game], &scratch).ok()?,
            graph: Graph::default(),
            by_chance: Vec::new(),
            parents: Parents(vec![NOWHERE]),
            by_repetition: HashMap::default(),
            leads: Vec::new(),
            lasting: Vec::new(),
            scratch,
            usage,
            folded,
            hit_limit: false,
            is_inexact: false,
        };
        listing.note_outcome(0);
        Some(listing)
    }

    pub(super) fn len(&self) -> usize {
        self.table.len()
    }

    pub(super) fn bytes_per_node(&self) -> usize {
        const FOR_FINDING_IT: usize = 32;
        size_of_val(&self.scratch[..]) + FOR_FINDING_IT
    }

    /// Expands nodes in order, and says whether none is left.
    pub(super) fn expand(&mut self, most_nodes: usize, meter: &Meter) -> bool {
        self.machine.history().pretend(1);
        let (mut position, mut moves) = (Vec::new(), Vec::new());
        while (self.graph.expanded() as usize) < self.len() {
            let node = self.graph.expanded();
            self.visit(node, &mut position, &mut moves, meter);
            let by_chance = !moves.is_empty() && !self.machine.weights().is_empty();
            self.note_offers(node, &position, &moves, meter);
            for &made in &moves {
                if meter.is_spent() || self.hit_limit || self.len() > most_nodes {
                    return false;
                }
                let step = Transition { from: node, made, repeating: None };
                let target = if self.play(&position, step, meter) { self.discover(node).0 } else { NOWHERE };
                self.graph.targets.push(target);
            }
            self.graph.close_node();
            self.by_chance.push(by_chance);
        }
        true
    }

    /// Fetches the position of a node, and its moves.
    fn visit(&mut self, node: Node, position: &mut Vec<u64>, moves: &mut Vec<Move>, meter: &Meter) {
        position.resize(self.scratch.len(), 0);
        self.table.read(node as usize, position);
        moves.clear();
        if Status::of(position).outcome().is_none() && meter.run(&mut *self.machine, |it| it.load(position)).is_ok() {
            self.machine.moves(moves);
        }
    }

    fn note_offers(&mut self, node: Node, position: &Position, moves: &[Move], meter: &Meter) {
        for rule in moves.iter().filter_map(|offer| offer.rule()) {
            self.usage.moves[rule] = true;
        }
        for overlap in self.audit.overlaps(position, moves.len(), meter) {
            let Some(rule) = overlap.hidden.rule() else { continue };
            self.usage.moves[rule] = true;
            if self.wants(Event::Conflict(rule), false)
                && !meter.is_spent()
                && self.audit.is_conflict(position, overlap, meter)
            {
                self.note(Event::Conflict(rule), Lead::At(node));
            }
        }
    }

    /// Makes a move, and unless it fails leaves the new position in `scratch`.
    #[inline]
    fn play(&mut self, position: &Position, step: Transition, meter: &Meter) -> bool {
        if let Err(fault) = meter.run(&mut *self.machine, |machine| machine.play_from(position, step.made)) {
            self.hit_limit |= Event::Fault(fault).is_limit();
            self.note(Event::Fault(fault), Lead::After(step));
            return false;
        }
        self.usage.note_endings(&*self.machine);
        self.scratch.copy_from_slice(self.machine.position());
        self.folded |= self.counters.fold_moves(&mut self.scratch);
        true
    }

    /// The node for the position in `scratch`, and whether it is new.
    #[inline]
    fn discover(&mut self, parent: Node) -> (Node, bool) {
        let Ok((node, is_new)) = self.table.insert(&self.scratch, usize::MAX) else {
            self.is_inexact = true;
            return (NOWHERE, false);
        };
        if is_new {
            self.parents.0.push(parent);
            self.note_outcome(node);
        }
        (node, is_new)
    }

    fn note_outcome(&mut self, node: Node) {
        if let Some(outcome) = Status::of(&self.scratch).outcome() {
            self.note(Event::Ends(outcome), Lead::At(node));
        }
    }

    fn position(&self, node: Node) -> Vec<u64> {
        let mut position = self.table.blank();
        self.table.read(node as usize, &mut position);
        position
    }

    fn wants(&self, event: Event, repeats: bool) -> bool {
        let most = if self.game.rules.uses.contains(Uses::REPEATED) { MOST_LEADS } else { 1 };
        self.leads.iter().all(|(known, leads)| *known != (event, repeats) || leads.len() < most)
    }

    fn note(&mut self, event: Event, lead: Lead) {
        let repeats = matches!(lead, Lead::After(Transition { repeating: Some(_), .. }));
        if self.wants(event, repeats) {
            match self.leads.iter_mut().find(|(known, _)| *known == (event, repeats)) {
                Some((_, leads)) => leads.push(lead),
                None => self.leads.push(((event, repeats), vec![lead])),
            }
        }
    }

    /// Tries each move that can repeat a position, with each of these numbers of visits, from the
    /// nodes expanded since the last call. `earlier` are the positions before the root.
    pub(super) fn try_repetitions(&mut self, components: &[u32], counts: &[i64], earlier: &[Vec<u64>], meter: &Meter) {
        let twins = if counts.is_empty() { Vec::new() } else { self.twins(earlier) };
        let (mut position, mut moves) = (Vec::new(), Vec::new());
        let first_edge = self.lasting.len();
        for node in 0..self.graph.expanded() {
            moves.clear();
            for (index, edge) in self.graph.edges(node).enumerate().filter(|(_, edge)| *edge >= first_edge) {
                let target = self.graph.targets[edge];
                let mut lasts = components.get(target as usize) == Some(&components[node as usize]);
                let may_repeat = lasts || twins.get(target as usize) == Some(&true);
                self.usage.goes_round |= may_repeat;
                // The position may have been a repetition just before the player dropped out.
                if may_repeat || !counts.is_empty() && target != NOWHERE && self.someone_drops_out(node, target) {
                    for &count in counts {
                        if meter.is_spent() || self.hit_limit {
                            return;
                        }
                        if moves.is_empty() {
                            self.visit(node, &mut position, &mut moves, meter);
                        }
                        let step = Transition { from: node, made: moves[index], repeating: Some((target, count)) };
                        lasts &= self.repeat(&position, step, meter);
                    }
                }
                self.lasting.push(lasts);
            }
        }
    }

    fn someone_drops_out(&self, from: Node, to: Node) -> bool {
        let [before, after] = [from, to].map(|node| Status::of(&self.position(node)));
        (0..self.game.rules.seats).any(|player| before.is_out(player) != after.is_out(player))
    }

    /// Makes a move that repeats a position, and says whether it does the same as on a first visit.
    fn repeat(&mut self, position: &Position, step: Transition, meter: &Meter) -> bool {
        let Some((target, count)) = step.repeating else { return true };
        self.machine.history().pretend(count);
        if !self.play(position, step, meter) {
            return false;
        }
        if self.scratch == self.position(target) {
            return true;
        }
        let rules = &self.game.rules;
        let applied = self.machine.endings_applied().iter().map(|ending| rules.endings[*ending].condition);
        self.is_inexact |= applied.filter(|it| rules.terms[*it].uses.contains(Uses::REPEATED)).count() > 1;
        if let Some(outcome) = Status::of(&self.scratch).outcome() {
            self.note(Event::Ends(outcome), Lead::After(step));
        } else if let (node, true) = self.discover(NOWHERE) {
            self.by_repetition.insert(node, step);
        }
        false
    }

    /// Which nodes also stand with another result or count of `moves`, and so may repeat off any cycle.
    fn twins(&self, earlier: &[Vec<u64>]) -> Vec<bool> {
        let mut bare = Vec::new();
        let mut key = |position: &Position| {
            position.clone_into(&mut bare);
            Status::of(position).with_outcome(Outcome::Draw).store(&mut bare);
            self.game.layout.moves_at.into_iter().for_each(|at| bare[at] = 0);
            hash(&bare)
        };
        let keys: Vec<u64> = (0..self.len()).map(|node| key(&self.position(node as Node))).collect();
        let mut is_shared = HashMap::<u64, bool>::default();
        for key in earlier.iter().map(|position| key(position)).chain(keys.iter().copied()) {
            is_shared.entry(key).and_modify(|is_shared| *is_shared = true).or_default();
        }
        keys.iter().map(|key| is_shared[key]).collect()
    }

    /// Whether every edge has been through [`Self::try_repetitions`], and every node is expanded.
    pub(super) fn is_finished(&self) -> bool {
        self.graph.expanded() as usize == self.len() && self.lasting.len() == self.graph.targets.len()
    }

    pub(super) fn has_cycle(&self, components: &[u32]) -> bool {
        (0..self.graph.expanded()).any(|node| {
            let targets = &self.graph.targets[self.graph.edges(node)];
            targets.iter().any(|target| components.get(*target as usize) == Some(&components[node as usize]))
        })
    }

    /// Each event that was seen, with games from the root that may show it.
    pub(super) fn games(&mut self, meter: &Meter) -> Vec<(Event, Vec<Vec<Move>>)> {
        let mut found = Vec::new();
        for ((event, _), leads) in std::mem::take(&mut self.leads) {
            let mut games = Vec::new();
            for (tried, lead) in leads.into_iter().enumerate() {
                games.extend(match lead {
                    _ if tried > 0 && meter.is_spent() => break,
                    Lead::At(node) => self.game_to(node, meter),
                    Lead::After(step) => self.game_through(Transition { repeating: None, ..step }, meter),
                });
                // The way there may already hold the repetition; if not, laps are added.
                if let Lead::After(step @ Transition { repeating: Some(_), .. }) = lead {
                    games.extend(self.game_through(step, meter));
                }
            }
            found.push((event, games));
        }
        found
    }

    fn game_to(&mut self, node: Node, meter: &Meter) -> Option<Vec<Move>> {
        let nodes = self.parents.path_to(node);
        let mut game = match self.by_repetition.get(&nodes[0]) {
            Some(step) => self.game_through(*step, meter)?,
            None => Vec::new(),
        };
        game.extend(self.moves_along(&nodes, meter)?);
        Some(game)
    }

    fn game_through(&mut self, step: Transition, meter: &Meter) -> Option<Vec<Move>> {
        let Some((target, count)) = step.repeating else {
            return Some([self.game_to(step.from, meter)?, vec![step.made]].concat());
        };
        let is_open = |edge: usize| self.graph.targets[edge] != NOWHERE;
        let round = match target == step.from {
            _ if count > MOST_LAPS => return None,
            true => vec![target],
            false => self.graph.route((target, step.from), usize::MAX, is_open, meter)?,
        };
        let lap = [self.moves_along(&round, meter)?, vec![step.made]].concat();
        Some([self.game_to(target, meter)?, lap.repeat(count as usize - 1)].concat())
    }

    fn moves_along(&mut self, nodes: &[Node], meter: &Meter) -> Option<Vec<Move>> {
        let (mut position, mut moves) = (Vec::new(), Vec::new());
        let step = |pair: &[Node]| {
            self.visit(pair[0], &mut position, &mut moves, meter);
            moves.get(self.graph.move_between(pair[0], pair[1])?).copied()
        };
        nodes.windows(2).map(step).collect()
    }

    /// A shortest game that comes back to a position from which play can go round for ever.
    pub(super) fn endless_game(&mut self, meter: &Meter) -> Option<Vec<Move>> {
        let mut endless = std::mem::take(&mut self.lasting);
        if !endless.contains(&true) {
            return None;
        }
        endless.resize(self.graph.targets.len(), false);
        cycles::keep_endless(&self.graph, &self.by_chance, &mut endless, meter)?;
        let mut best = cycles::any_cycle(&self.graph, &endless)?;
        let mut depths: Vec<usize> = Vec::new();
        for parent in &self.parents.0 {
            depths.push(depths.get(*parent as usize).map_or(0, |depth| depth + 1));
        }
        for node in 0..self.graph.expanded() {
            let shorter = (depths[best[0] as usize] + best.len() - 2).saturating_sub(depths[node as usize]);
            if shorter > 0 && !meter.is_spent() && endless[self.graph.edges(node)].contains(&true) {
                best = self.graph.route((node, node), shorter, |edge| endless[edge], meter).unwrap_or(best);
            }
        }
        Some([self.game_to(best[0], meter)?, self.moves_along(&best, meter)?].concat())
    }
}
