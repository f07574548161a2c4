//! Lists every game from a root, depth first. Games count as one if their position and their past are alike.
//!
//! The past that matters is what can come round again. The listing first guesses that no arrangement of
//! the pieces ever does, merges the regions between which it then finds play going round, and begins
//! again until its guess holds.

use std::sync::Arc;

use foldhash::HashMap;

use super::game_graph::{GameGraph, Turn, Values, has_chance, likelihoods};
use super::halt::Halt;
use super::table::Key;
use super::trail::{Region, Trail};
use super::{Reached, Value};
use crate::engine::game::Game;
use crate::model::facts::repetition::Repetition;
use crate::model::position::{Machine, Move, Status};
use crate::search::graph::{Graph, NOWHERE, Node};
use crate::search::{Meter, Shortfall};

/// For a node's key and region in tables that have just doubled, and for checking the regions.
const BYTES_PER_NODE: usize = 128;

pub(super) struct GameListing {
    game: Game,
    machine: Box<dyn Machine>,
    pub(super) trail: Trail,
    root: Vec<Move>,
    numbers: HashMap<Key, Node>,
    graph: GameGraph,
    regions: Vec<Region>,
    /// Moves still to be made, each with the length of the trail before it and its edge.
    waiting: Vec<(usize, usize, Move)>,
    /// Once every game is listed.
    values: Option<Values>,
}

impl GameListing {
    pub(super) fn new(game: &Game, repetition: &Arc<Repetition>, root: &Reached) -> Self {
        let mut trail = Trail::new(game, repetition, None);
        // A move that a repetition rules out leaves no edge to show that play could have gone round.
        trail.guessed_regions = (!repetition.limits_moves).then(HashMap::default);
        let (numbers, graph, regions, waiting, values) = Default::default();
        let (machine, root) = (game.machine(), root.moves.clone());
        Self { game: game.clone(), machine, trail, root, numbers, graph, regions, waiting, values }
    }

    pub(super) fn bytes(&self) -> usize {
        let nodes = self.numbers.len();
        let graph = self.graph.bytes(nodes, self.game.rules.seats) + 8 * self.graph.moves.targets.len();
        graph + BYTES_PER_NODE * nodes + size_of_val(&self.waiting[..]) + self.trail.bytes()
    }

    /// `None` until the listing is complete, and for a game that does not pass through its root.
    pub(super) fn value(&mut self, reached: &Reached) -> Option<Value> {
        (self.values.is_some() && reached.moves.starts_with(&self.root)).then_some(())?;
        self.trail.follow(&mut *self.machine, &reached.moves).ok()?;
        Some(self.values.as_ref()?.get(*self.numbers.get(&self.key())? as usize))
    }

    /// Works for about so many nodes, and solves the games if that completes the listing.
    pub(super) fn advance(&mut self, nodes: u64, most_bytes: usize, meter: &Meter) -> Result<(), Halt> {
        let (until, mut charged) = (meter.spent().saturating_add(nodes), self.machine.work());
        while self.values.is_none() && meter.spent() < until {
            if self.bytes() > most_bytes || self.graph.moves.targets.len() > NOWHERE as usize / 2 {
                return Err(Shortfall::Memory.into());
            } else if self.numbers.is_empty() {
                self.trail.truncate(0);
                self.trail.follow(&mut *self.machine, &self.root)?;
                self.trail.load(&mut *self.machine)?;
                self.number_last();
            } else if let Some(&(len, edge, chosen)) = self.waiting.last() {
                self.trail.truncate(len);
                self.trail.play(&mut *self.machine, chosen)?;
                self.waiting.pop();
                self.graph.moves.targets[edge] = self.number_last();
                meter.spend_on_move(&*self.machine, &mut charged)?;
            } else if self.merge_regions(meter)? {
                (self.numbers, self.graph, self.regions) = Default::default();
            } else {
                self.values = Some(Values::of(&self.graph, self.game.rules.seats, meter)?);
            }
        }
        Ok(())
    }

    /// The past of a finished game does not matter, but where it ended shows whether it came round.
    fn key(&self) -> Key {
        let status = self.trail.position()[self.game.layout.len - 1];
        match Status(status).outcome() {
            Some(_) => Key::of(1, &[status, self.trail.region()]),
            None => self.trail.key(0),
        }
    }

    /// The node for the end of the trail, where the machine is. A new one's moves join those that wait.
    fn number_last(&mut self) -> Node {
        let fresh = self.numbers.len() as Node;
        let number = *self.numbers.entry(self.key()).or_insert(fresh);
        if number == fresh {
            let (mut moves, edges) = (Vec::new(), &mut self.graph.moves);
            self.machine.moves(&mut moves);
            let numbered = moves.iter().zip(edges.targets.len()..);
            self.waiting.extend(numbered.map(|(chosen, edge)| (self.trail.len(), edge, *chosen)));
            edges.targets.extend(moves.iter().map(|_| NOWHERE));
            edges.close_node();
            self.graph.turns.push(Turn::of(&*self.machine));
            if has_chance(&self.game.rules) {
                self.graph.likelihoods.extend(likelihoods(&*self.machine));
            }
            self.regions.push(self.trail.region());
        }
        number
    }

    /// Merges the regions between which play was seen to go round, and says whether there were any.
    fn merge_regions(&mut self, meter: &Meter) -> Result<bool, Shortfall> {
        let before_root: Vec<Region> = self.trail.regions().take(self.root.len() + 1).collect();
        let Some(guessed) = &mut self.trail.guessed_regions else { return Ok(false) };
        let (mut names, mut numbers) = (Vec::new(), HashMap::<Region, Node>::default());
        let mut number = |region: &Region| {
            meter.add_work(16);
            meter.spend(0)?;
            let number = *numbers.entry(*region).or_insert(names.len() as Node);
            names.extend((number as usize == names.len()).then_some(*region));
            Ok(number)
        };
        let earlier = before_root.iter().map(&mut number).collect::<Result<Vec<Node>, Shortfall>>()?;
        let listed = self.regions.iter().map(&mut number).collect::<Result<Vec<Node>, Shortfall>>()?;
        let moves = (0..listed.len()).flat_map(|node| self.graph.targets(node).map(move |target| (node, target)));
        let crossings = moves.map(|(from, to)| (listed[from], listed[to])).filter(|(from, to)| from != to);
        let graph = Graph::of_edges(names.len(), crossings.chain(earlier.windows(2).map(|pair| (pair[0], pair[1]))));
        let mut merged: HashMap<Region, Region> = HashMap::default();
        graph.each_component(meter, |members| {
            merged.extend(members[1..].iter().map(|member| (names[*member as usize], names[members[0] as usize])));
            Ok(())
        })?;
        guessed.values_mut().for_each(|region| *region = merged.get(region).copied().unwrap_or(*region));
        guessed.extend(&merged);
        Ok(!merged.is_empty())
    }
}
