//! One thread's tree, grown by one simulated game at a time.

use super::node::{Proof, TreeNode};
use super::{Settings, Tuning};
use crate::model::position::{Fault, Machine, Move, Outcome, Status};
use crate::model::rng::Rng;
use crate::model::typed::{MOST_PLAYERS, PlayerId};
use crate::search::player::keys::MoveKeys;
use crate::search::player::start::Start;
use crate::search::{Budget, Meter};

/// A simulated game that goes on for longer is a draw.
const LONGEST_PLAYOUT: usize = 1200;
const ROOT: usize = 0;

/// A node that a simulated game has passed, and who chose there: `None` for chance.
#[derive(Clone, Copy)]
struct Visit {
    node: usize,
    mover: Option<PlayerId>,
}

pub(super) struct Grower<'a> {
    start: &'a Start<'a>,
    settings: Settings,
    machine: Box<dyn Machine>,
    /// The caller counts the games.
    clock: Meter,
    /// Whether each position costs a look ahead, except in the middle of a playout.
    is_costly: bool,
    is_repeatable: bool,
    rng: Rng,
    keys: MoveKeys<'a>,
    nodes: Vec<TreeNode>,
    path: Vec<Visit>,
    trail: Vec<(PlayerId, Move)>,
    moves: Vec<Move>,
    position: Vec<u64>,
    /// For each player and move key, the last simulated game in which that move was made.
    made_in: Vec<u32>,
    pub(super) games: u64,
    pub(super) depth: usize,
}

impl<'a> Grower<'a> {
    pub(super) fn new(start: &'a Start, settings: Settings, moves: &[Move], budget: &Budget, seed: u64) -> Self {
        let keys = MoveKeys::new(&start.game.rules);
        let root = TreeNode { first_child: 1, children: moves.len() as u32, ..TreeNode::new(Move::FORCED_PASS, 0) };
        let nodes = [root].into_iter().chain(moves.iter().map(|choice| TreeNode::new(*choice, keys.of(*choice))));
        Self {
            start,
            settings,
            machine: start.machine(),
            clock: Meter::of_clock(budget),
            is_costly: !start.game.rules.leaves.is_empty(),
            is_repeatable: budget.deadline.is_none() && budget.nodes.is_some(),
            rng: Rng::new(seed),
            keys,
            nodes: nodes.collect(),
            path: Vec::new(),
            trail: Vec::new(),
            moves: Vec::new(),
            position: start.position.clone(),
            made_in: vec![0; keys.count() * start.game.rules.seats],
            games: 0,
            depth: 1,
        }
    }

    /// One node for each move that the tree was given.
    pub(super) fn first_moves(&self) -> &[TreeNode] {
        &self.nodes[self.nodes[ROOT].child_range()]
    }

    /// Simulates so many games, and says whether it is worth going on.
    pub(super) fn grow(&mut self, games: u64) -> bool {
        for _ in 0..games {
            if self.clock.is_spent() || self.is_solved() {
                return false;
            }
            self.games += 1;
            self.trail.clear();
            let scores = match self.descend() {
                Ok(Some(scores)) => scores,
                Ok(None) => return false,
                Err(_) => self.scores(None, Status::of(&self.start.position)),
            };
            self.back_up(&scores);
        }
        true
    }

    fn is_solved(&self) -> bool {
        self.nodes[ROOT].proof.is_some()
            && (!self.settings.every_move || self.first_moves().iter().all(|node| node.proof.is_some()))
    }

    /// Plays one game, down the tree and then at random. `None` if time ran out on the way.
    fn descend(&mut self) -> Result<Option<[f32; MOST_PLAYERS]>, Fault> {
        self.path.clear();
        self.path.push(Visit { node: ROOT, mover: Some(self.start.me) });
        let mut node = self.neglected_first_move().unwrap_or_else(|| self.select(ROOT, self.start.me));
        self.path.push(Visit { node, mover: None });
        self.start.play(&mut *self.machine, self.nodes[node].choice)?;
        loop {
            let _ = self.clock.spend(1);
            let status = self.machine.status();
            if let Some(outcome) = status.outcome() {
                self.nodes[node].proof = Some(Proof::of(outcome));
            }
            let mover = self.machine.weights().is_empty().then(|| status.to_move());
            if self.is_due_for_children(node) {
                self.expand(node, mover)?;
            }
            if let Some(proof) = self.nodes[node].proof {
                return Ok(Some(self.scores(proof.winner(), status)));
            }
            if self.nodes[node].children == 0 {
                return self.play_out();
            }
            let last = self.path.len() - 1;
            self.path[last].mover = mover;
            node = match mover {
                Some(mover) => self.select(node, mover),
                None => self.nodes[node].first_child as usize + self.rng.weighted(self.machine.weights()),
            };
            self.path.push(Visit { node, mover: None });
            self.machine.play(self.nodes[node].choice)?;
        }
    }

    /// When every move is to be judged, every other game goes to the one that has had the fewest.
    fn neglected_first_move(&self) -> Option<usize> {
        if !self.settings.every_move || !self.games.is_multiple_of(2) && self.nodes[ROOT].proof.is_none() {
            return None;
        }
        let open = self.nodes[ROOT].child_range().filter(|child| self.nodes[*child].proof.is_none());
        open.min_by_key(|child| self.nodes[*child].own.count)
    }

    /// The child with the best mix of promise and doubt.
    fn select(&self, parent: usize, mover: PlayerId) -> usize {
        let Tuning { exploration, sharing } = self.settings.tuning;
        let parent = &self.nodes[parent];
        let doubt = exploration * ((parent.own.count + 2) as f32).ln().sqrt();
        let mut best = (f32::MIN, 0);
        for (index, child) in self.nodes[parent.child_range()].iter().enumerate() {
            let (own, shared) = (child.own.count as f32, child.shared.count as f32);
            let trust = shared / (own + shared + own * shared / sharing);
            let promise = child.own.value + trust * (child.shared.value - child.own.value);
            let urgency = match child.proof.map(Proof::winner) {
                None => promise + doubt / (own + 0.25).sqrt(),
                Some(None) => 1.0 / if self.start.is_duel { 2.0 } else { self.start.game.rules.seats as f32 },
                Some(Some(winner)) if winner == mover => f32::MAX,
                // If all lose, to different players, each gets its turn.
                Some(Some(_)) => -1.0 - own,
            };
            if urgency > best.0 {
                best = (urgency, index);
            }
        }
        parent.first_child as usize + best.1
    }

    /// Children cost in proportion to their number, so a wide node waits for longer.
    fn is_due_for_children(&self, node: usize) -> bool {
        let (node, moves) = (&self.nodes[node], self.machine.move_count());
        node.children == 0
            && node.proof.is_none()
            && node.own.count as usize > moves / 16
            && self.nodes.len() + moves <= self.settings.most_nodes
            && self.path.len() < LONGEST_PLAYOUT
    }

    /// Gives a node its children, and tries each for an ending if that is cheap.
    fn expand(&mut self, node: usize, mover: Option<PlayerId>) -> Result<(), Fault> {
        self.moves.clear();
        self.machine.moves(&mut self.moves);
        self.position.copy_from_slice(self.machine.position());
        let (first, history) = (self.nodes.len(), self.machine.history().len());
        // Chance's children stay in the order of their weights; a player's begin anywhere, to be fair to all.
        let offset = if mover.is_some() { self.rng.below(self.moves.len()) } else { 0 };
        self.moves.rotate_left(offset);
        for &choice in &self.moves {
            let mut child = TreeNode::new(choice, self.keys.of(choice));
            if !self.is_costly && self.clock.spend(1).is_ok() && self.machine.play_from(&self.position, choice).is_ok()
            {
                child.proof = self.machine.status().outcome().map(Proof::of);
                self.machine.history().truncate(history);
            }
            self.nodes.push(child);
        }
        self.machine.history().truncate(history);
        let proof = Proof::from_children(&self.nodes[first..], mover, self.start.is_duel);
        let children = if proof.is_some() { 0 } else { self.moves.len() };
        self.nodes.truncate(first + children);
        self.nodes[node] = TreeNode { first_child: first as u32, children: children as u32, proof, ..self.nodes[node] };
        self.machine.load(&self.position)
    }

    fn play_out(&mut self) -> Result<Option<[f32; MOST_PLAYERS]>, Fault> {
        while self.machine.move_count() > 0 && self.trail.len() < LONGEST_PLAYOUT {
            if self.clock.is_spent() {
                return Ok(None);
            }
            let stride = if self.is_repeatable || self.is_costly { 64 } else { self.clock.stride() };
            let made = self.machine.playout(&mut self.rng, stride, Some(&mut self.trail))?;
            let _ = self.clock.spend(made as u64);
        }
        let status = self.machine.status();
        Ok(Some(self.scores(status.outcome().and_then(Outcome::winner), status)))
    }

    /// Those who are left share a draw.
    fn scores(&self, winner: Option<PlayerId>, status: Status) -> [f32; MOST_PLAYERS] {
        let mut scores = [0.0; MOST_PLAYERS];
        if let Some(winner) = winner {
            scores[winner] = 1.0;
        } else {
            let left = || status.players_after(0, self.start.game.rules.seats);
            let share = 1.0 / left().count() as f32;
            left().for_each(|player| scores[player] = share);
        }
        scores
    }

    fn back_up(&mut self, scores: &[f32; MOST_PLAYERS]) {
        let (game, keys) = (self.games as u32, self.keys.count());
        for (player, made) in &self.trail {
            self.made_in[player * keys + usize::from(self.keys.of(*made))] = game;
        }
        self.depth = self.depth.max(self.path.len() - 1);
        for steps in self.path.windows(2).rev() {
            let (Visit { node: parent, mover }, child) = (steps[0], steps[1].node);
            let (score, siblings) = (scores[mover.unwrap_or(0)], self.nodes[parent].child_range());
            self.nodes[child].own.add(score);
            if self.nodes[child].proof.is_some() {
                self.nodes[parent].proof =
                    Proof::from_children(&self.nodes[siblings.clone()], mover, self.start.is_duel);
            }
            if let Some(mover) = mover {
                let made_in = &mut self.made_in[mover * keys..][..keys];
                made_in[usize::from(self.nodes[child].key)] = game;
                for sibling in self.nodes[siblings].iter_mut().filter(|node| made_in[usize::from(node.key)] == game) {
                    sibling.shared.add(score);
                }
            }
        }
        self.nodes[ROOT].own.add(scores[self.start.me]);
    }
}
