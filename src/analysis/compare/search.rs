//! Looks for a dictionary that fits, or for proof that there is none.

use std::ops::ControlFlow;

use super::candidates::Candidates;
use super::dictionary::{Dictionary, Word};
use super::mirror::{beyond_mirroring, plain_parting};
use super::pair::Pair;
use super::sampling::{sample, shorten};
use super::unrolling::Unrolling;
use super::{Comparison, Finding, Parting, Proof, Stop, every_game, product};
use crate::engine::game::Game;
use crate::search::Meter;
use crate::search::Shortfall;
use crate::search::solver::guess_positions;
use crate::search::symmetry::same_rules;

/// Ever longer openings, by their number of moves, and how many dictionaries are tried for each.
const HORIZONS: [(usize, usize); 4] = [(60_000, 8), (600_000, 16), (6_000_000, 64), (60_000_000, 4096)];
const BYTES_PER_STEP: usize = 96;
const DEEPEST_OPENING: usize = 400;
/// Nodes for a glance, such as some random games, and for a closer look.
const GLANCE: u64 = 30_000;
const CLOSER_LOOK: u64 = 2_000_000;
/// A game with more positions than this, by a rough guess, will never be listed.
const HOPELESSLY_MANY: f64 = 1e12;

fn is_hopeless(games: [&Game; 2]) -> bool {
    games.iter().all(|game| guess_positions(game) > HOPELESSLY_MANY)
}

/// What to spend when no time is given.
pub(super) fn fair_nodes(games: [&Game; 2]) -> u64 {
    if is_hopeless(games) { 15 * CLOSER_LOOK } else { 150 * CLOSER_LOOK }
}

pub(super) struct Search<'a> {
    pair: Pair<'a>,
    /// Whether one board has a cell of each name that the other has, as after an edit.
    are_namesakes: bool,
    /// The likeliest dictionary so far, and the best parting under it.
    likeliest: Option<Dictionary>,
    pub(super) parting: Option<Parting>,
    pub(super) are_different: bool,
}

/// What came of trying a dictionary.
enum Attempt {
    Same(Comparison),
    Refuted,
    /// It failed, but only after words were guessed that the opening does not use.
    InDoubt,
}

impl<'a> Search<'a> {
    pub(super) fn new(games: [&'a Game; 2], meter: &'a Meter) -> Self {
        let pair = Pair::new(games, meter);
        let [first, second] = pair.rules();
        let namesakes = first.board.all.iter().filter_map(|cell| Word::Cell(cell).namesake([first, second]));
        let are_namesakes = namesakes.count() == first.board.all.len().min(second.board.all.len());
        Self { pair, are_namesakes, likeliest: None, parting: None, are_different: first.seats != second.seats }
    }

    pub(super) fn run(&mut self) -> Result<Comparison, Stop> {
        let (games, rules) = (self.pair.games, self.pair.rules());
        self.pair.start()?;
        if let Some(cells) = same_rules([0, 1].map(|game| (games[game], self.pair.machines[game].position()))) {
            let dictionary = Dictionary::new(cells.into_iter().map(|(a, b)| (Word::Cell(a), Word::Cell(b))));
            return Ok(Comparison::Same { cells: dictionary.cells(rules), others: Vec::new(), proof: Proof::Rules });
        }
        if !self.are_different {
            // A tiny game takes less to prove than to sample.
            let mut by_name = Dictionary::new([]).with_namesakes(rules);
            if self.are_namesakes
                && let Finding::Alike(proof) = prove(&mut self.pair, &mut by_name, GLANCE / 16)?
                && let Some(same) = self.same(&by_name, proof)
            {
                return Ok(same);
            }
            self.glance()?;
        }
        let mut openings = [Unrolling::new(&self.pair, 0)?, Unrolling::new(&self.pair, 1)?];
        let (budget, mut tried) = (&self.pair.meter.budget, None);
        for (steps, dictionaries) in HORIZONS {
            let steps = steps.min(budget.memory_bytes / BYTES_PER_STEP);
            let depth = if self.are_different { 0 } else { self.deepen(&mut openings, steps)? };
            let is_last = steps < HORIZONS[0].0 || openings.iter().all(Unrolling::is_whole) || depth == DEEPEST_OPENING;
            if !self.are_different && (is_last || tried.replace(depth) != Some(depth)) {
                let dictionaries = if is_last { usize::MAX } else { dictionaries };
                if let Some(same) = self.try_candidates(&openings, depth, dictionaries)? {
                    return Ok(same);
                }
            }
            if self.are_different {
                self.find_likeliest(&openings, depth)?;
                self.polish()?;
                if let Some(parting) = self.parting.as_ref().filter(|_| !self.are_namesakes) {
                    self.parting = plain_parting(&mut self.pair, parting.moves(), 2 * GLANCE)?.or(self.parting.take());
                }
                return Ok(Comparison::Different(self.parting.take()));
            }
        }
        Err(Shortfall::Memory.into())
    }

    /// `None` if the dictionary, though it fits, is no renaming of cells.
    fn same(&self, dictionary: &Dictionary, proof: Proof) -> Option<Comparison> {
        let rules = self.pair.rules();
        let (cells, others) = (dictionary.cells(rules), dictionary.other_renamings(rules));
        dictionary.keeps_sets(rules).then_some(Comparison::Same { cells, others, proof })
    }

    /// Tries the cells by their names, which is how a file compares with its last edit.
    fn glance(&mut self) -> Result<(), Stop> {
        let mut by_name = Dictionary::new([]).with_namesakes(self.pair.rules());
        if self.are_namesakes {
            let nodes = if is_hopeless(self.pair.games) { CLOSER_LOOK } else { GLANCE };
            self.parting = sample(&mut self.pair, &mut by_name, nodes)?;
            self.likeliest = Some(by_name);
        }
        if self.parting.is_some() {
            self.polish()?;
            let moves = self.parting.as_ref().map(Parting::moves).unwrap_or_default();
            let nodes = nodes_to_mirror(self.pair.games);
            self.are_different = beyond_mirroring(&mut self.pair, &moves, nodes)?.is_some();
        }
        Ok(())
    }

    /// Deepens both openings as far as so many steps allow, and gives the depth that both reach.
    fn deepen(&self, openings: &mut [Unrolling; 2], steps: usize) -> Result<usize, Stop> {
        loop {
            let shallower = usize::from(openings[1].depth() < openings[0].depth());
            let depth = openings[shallower].depth();
            let is_done = depth == DEEPEST_OPENING || openings.iter().all(|it| it.is_whole() && it.depth() == depth);
            if is_done || !openings[shallower].deepen(steps, self.pair.meter)? {
                return Ok(depth);
            }
        }
    }

    fn try_candidates(
        &mut self,
        openings: &[Unrolling; 2],
        depth: usize,
        mut left: usize,
    ) -> Result<Option<Comparison>, Stop> {
        let candidates = Candidates { openings, rules: self.pair.rules(), depth, meter: self.pair.meter };
        let mut all_refuted = true;
        let ended = candidates.each(&mut |dictionary| {
            match self.try_dictionary(dictionary)? {
                Attempt::Same(same) => return Ok(ControlFlow::Break(Some(same))),
                Attempt::Refuted => {}
                Attempt::InDoubt => all_refuted = false,
            }
            left -= 1;
            Ok(if left == 0 { ControlFlow::Break(None) } else { ControlFlow::Continue(()) })
        })?;
        self.are_different = ended.is_continue() && all_refuted;
        Ok(ended.break_value().flatten())
    }

    fn try_dictionary(&mut self, mut dictionary: Dictionary) -> Result<Attempt, Stop> {
        let rules = self.pair.rules();
        let mut whole = dictionary.clone().with_namesakes(rules);
        let parting = match sample(&mut self.pair, &mut whole, GLANCE)? {
            Some(parting) => parting,
            None => {
                self.suggest(&whole, None);
                match prove(&mut self.pair, &mut whole, u64::MAX)? {
                    Finding::Parted(parting) => parting,
                    Finding::Alike(proof) => {
                        return Ok(self.same(&whole, proof).map_or(Attempt::InDoubt, Attempt::Same));
                    }
                    Finding::Repetition => return Err(Shortfall::Repetition.into()),
                    Finding::OutOfNodes => return Err(Shortfall::Work.into()),
                }
            }
        };
        let is_refuted = self.pair.replay(&mut dictionary, &parting.lines[0])?.is_some() && !dictionary.was_lacking;
        self.suggest(&whole, Some(parting));
        Ok(if is_refuted { Attempt::Refuted } else { Attempt::InDoubt })
    }

    /// Takes a dictionary as the likeliest: the latest, unless the cells go by name and random play bears that out.
    fn suggest(&mut self, dictionary: &Dictionary, parting: Option<Parting>) {
        if !self.are_namesakes || self.parting.is_none() || parting.is_none() {
            (self.likeliest, self.parting) = (Some(dictionary.clone()), parting);
        }
    }

    /// Without names to go by, the likeliest dictionary is one that fits the longest opening.
    fn find_likeliest(&mut self, openings: &[Unrolling; 2], too_deep: usize) -> Result<(), Stop> {
        for depth in (0..too_deep).rev().filter(|_| !self.are_namesakes) {
            let candidates = Candidates { openings, rules: self.pair.rules(), depth, meter: self.pair.meter };
            if let ControlFlow::Break(fitting) = candidates.each(&mut |fitting| Ok(ControlFlow::Break(fitting)))? {
                (self.likeliest, self.parting) = (Some(fitting.with_namesakes(self.pair.rules())), None);
                break;
            }
        }
        Ok(())
    }

    /// Makes the parting under the likeliest dictionary as short as it can.
    fn polish(&mut self) -> Result<(), Stop> {
        let rules = self.pair.rules();
        let dictionary = self.likeliest.get_or_insert_with(|| Dictionary::new([]).with_namesakes(rules));
        if self.parting.is_none() {
            self.parting = sample(&mut self.pair, dictionary, CLOSER_LOOK)?;
        }
        if let Some(parting) = self.parting.clone() {
            self.parting = Some(shorten(&mut self.pair, dictionary, parting, CLOSER_LOOK)?);
        }
        let nodes = if self.parting.is_some() { CLOSER_LOOK / 4 } else { u64::MAX };
        if let Finding::Parted(shortest) = prove(&mut self.pair, dictionary, nodes)? {
            self.parting = Parting::better(Some(shortest), self.parting.take());
        }
        Ok(())
    }
}

/// Holds the games against each other in every position and, where `repeated` calls for it, in every game.
fn prove(pair: &mut Pair, dictionary: &mut Dictionary, nodes: u64) -> Result<Finding, Stop> {
    // There may be no end to the positions, although `repeated` leaves only a few games.
    let has_a_say = |side: usize| {
        pair.repeats[side].decides_moves || pair.repeats[side].matter() && pair.games[side].layout.moves_at.is_some()
    };
    if (has_a_say(0) || has_a_say(1))
        && let found @ (Finding::Alike(_) | Finding::Parted(_)) = every_game::play(pair, dictionary, nodes.min(GLANCE))?
    {
        return Ok(found);
    }
    match product::walk(pair, dictionary, nodes)? {
        Finding::Repetition => match sample(pair, dictionary, nodes.min(CLOSER_LOOK))? {
            Some(parting) => Ok(Finding::Parted(parting)),
            None => every_game::play(pair, dictionary, nodes.min(5 * CLOSER_LOOK)),
        },
        found => Ok(found),
    }
}

/// In a small game the openings settle the matter sooner.
fn nodes_to_mirror(games: [&Game; 2]) -> u64 {
    if is_hopeless(games) { 5 * CLOSER_LOOK } else { GLANCE }
}
