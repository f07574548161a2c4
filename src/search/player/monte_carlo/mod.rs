//! Monte Carlo tree search that proves wins and losses, and shares what it learns about a move among
//! the positions in which it can be made (RAVE). Each thread grows a tree of its own.

mod grower;
mod node;

use std::time::Duration;

use web_time::Instant;

use super::candidates::Candidates;
use super::start::Start;
use super::{NODES_PER_EFFORT, Prospect, Report};
use crate::model::rng::Rng;
use crate::model::typed::{Action, Op, Rules};
use crate::search::{Budget, threads};
use grower::Grower;
use node::TreeNode;

/// The trees are compared, and progress is reported, about this often.
const ROUND: Duration = Duration::from_millis(40);

#[derive(Clone, Copy)]
struct Tuning {
    /// How much a move gains by having been tried little.
    exploration: f32,
    /// After about this many games of its own, a move's shared record counts for half.
    sharing: f32,
}

impl Tuning {
    /// Where pieces are only ever put on any empty cell, a move is worth much the same whenever it is made.
    fn of(rules: &Rules) -> Self {
        let is_free =
            |action: &Action| matches!(action, Action::Place { cells, .. } if rules.terms[*cells].op == Op::Empty);
        let names_no_cell = |action: &Action| matches!(action, Action::ChooseWord(_) | Action::Pass);
        let mut placements = rules.moves.iter().filter(|rule| !names_no_cell(&rule.action)).peekable();
        if placements.peek().is_some() && placements.all(|rule| is_free(&rule.action) && rule.effects.is_empty()) {
            Self { exploration: 0.05, sharing: 1000.0 }
        } else {
            Self { exploration: 0.35, sharing: 30.0 }
        }
    }
}

#[derive(Clone, Copy)]
struct Settings {
    tuning: Tuning,
    every_move: bool,
    /// A tree that has reached this size is still played through, but grows no more.
    most_nodes: usize,
}

/// Judges the open candidates, and gives the work done.
pub(super) fn search(
    start: &Start,
    every_move: bool,
    budget: &Budget,
    rng: &mut Rng,
    candidates: &mut Candidates,
    report: Report,
) -> u64 {
    let open = candidates.open();
    let moves: Vec<_> = open.iter().map(|index| candidates.all[*index].choice).collect();
    // Half the memory, since a growing list reserves up to twice what it holds.
    let most_nodes = (budget.memory_bytes / 2 / budget.threads / size_of::<TreeNode>()).min(u32::MAX as usize);
    let settings = Settings { tuning: Tuning::of(&start.game.rules), every_move, most_nodes };
    let mut trees: Vec<_> =
        (0..budget.threads).map(|_| Grower::new(start, settings, &moves, budget, rng.next())).collect();
    let (mut round, mut games) = (256, 0);
    loop {
        let began = Instant::now();
        let left = budget.nodes.map_or(u64::MAX, |moves| (moves / NODES_PER_EFFORT).saturating_sub(games));
        let goes_on = !threads::each(&mut trees, |tree| tree.grow(round.min(left))).contains(&false) && left > round;
        games = trees.iter().map(|tree| tree.games).sum();
        if !goes_on {
            record(start, &trees, &open, candidates);
            return games * NODES_PER_EFFORT;
        }
        if began.elapsed() < ROUND {
            round *= 2;
        } else {
            let mut so_far = candidates.clone();
            record(start, &trees, &open, &mut so_far);
            report(&so_far, games * NODES_PER_EFFORT);
        }
    }
}

fn record(start: &Start, trees: &[Grower], open: &[usize], candidates: &mut Candidates) {
    let mut tallies = Vec::new();
    for (at, index) in open.iter().enumerate() {
        let nodes = || trees.iter().map(|tree| &tree.first_moves()[at]);
        for proof in nodes().filter_map(|node| node.proof) {
            let moves = Some(u32::from(proof.moves) + 1);
            candidates.all[*index].prove(match proof.winner() {
                Some(winner) if winner == start.me => Prospect::Win(moves),
                Some(_) => Prospect::Loss(moves),
                None => Prospect::Draw,
            });
        }
        if candidates.all[*index].is_open() {
            // Each shared record counts as one game, which speaks for a move that has had none.
            let games: f64 = nodes().map(|node| f64::from(node.own.count) + 1.0).sum();
            let points =
                |node: &TreeNode| f64::from(node.own.count) * f64::from(node.own.value) + f64::from(node.shared.value);
            tallies.push((*index, nodes().map(points).sum::<f64>(), games));
        }
    }
    // The move with the most points has been both tried often and found good.
    let Some(&(_, most_points, its_games)) = tallies.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else {
        return;
    };
    for (index, points, games) in tallies {
        let merit = if most_points > 0.0 { points / its_games } else { 0.0 };
        candidates.all[index].estimate(points / games, merit);
    }
    candidates.depth = trees.iter().map(|tree| tree.depth as u32).fold(candidates.depth, u32::max);
}
