//! Finds places for the points of tracks that have no coordinates.
//!
//! Each point is moved in turn to where its distances on the page best match the steps to the others.

use std::collections::VecDeque;

use super::super::tracks::stretches;
use crate::model::board::Board;
use crate::model::drawing::Xy;
use crate::model::rng::Rng;

/// Pairs of points that may be looked at in all.
const EFFORT: usize = 20_000_000;
const MOST_ROUNDS: usize = 200;
const MOST_TRIES: usize = 12;

/// A place for each cell, with neighbours about `spacing` apart.
pub(super) fn arrange(board: &Board, spacing: f64) -> Vec<Xy> {
    let steps = steps_apart(board);
    let count = steps.len();
    let rounds = EFFORT / (count * count).max(1);
    // A first guess can leave the drawing folded, so where there is time others are tried, each more shaken.
    let mut rng = Rng::new(0);
    let tries = (0..(rounds / MOST_ROUNDS).clamp(1, MOST_TRIES)).map(|shaken| {
        let mut nudge = || rng.below(1000) as f64 / 1000.0 * (0.3 + shaken as f64);
        let guess = first_guess(&steps).into_iter().map(|place| place + Xy(nudge(), nudge())).collect();
        settle(guess, &steps, rounds.min(MOST_ROUNDS))
    });
    let (places, _) = tries.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    let pairs = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
    let closest = pairs.map(|(a, b)| (places[a] - places[b]).length()).fold(1.0, f64::min).max(0.2);
    // The first stretch of the first track is made level.
    let first = board.tracks.iter().flat_map(|track| stretches(board, track)).next();
    let level = first.map_or(Xy(1.0, 0.0), |(a, b)| (places[b.index()] - places[a.index()]).unit());
    let turned = |place: &Xy| Xy(place.0 * level.0 + place.1 * level.1, place.1 * level.0 - place.0 * level.1);
    places.iter().map(|place| turned(place) * (spacing / closest)).collect()
}

/// The places after some rounds, and how far their distances still are from those wanted.
fn settle(mut places: Vec<Xy>, steps: &[Vec<f64>], rounds: usize) -> (Vec<Xy>, f64) {
    let mut strain = 0.0;
    for _ in 0..rounds {
        strain = 0.0;
        for (point, wanted) in steps.iter().enumerate() {
            let (mut sum, mut weights) = (Xy::default(), 0.0);
            for (other, wanted) in wanted.iter().enumerate().filter(|(other, _)| *other != point) {
                let (away, weight) = (places[point] - places[other], 1.0 / (wanted * wanted));
                sum = sum + (places[other] + away.unit() * *wanted) * weight;
                weights += weight;
                strain += weight * (away.length() - wanted) * (away.length() - wanted);
            }
            places[point] = sum * (1.0 / f64::max(weights, 1e-9));
        }
    }
    (places, strain)
}

/// The fewest steps between each two points. Those that no tracks join count as a little farther than any others.
fn steps_apart(board: &Board) -> Vec<Vec<f64>> {
    let mut neighbours = vec![Vec::new(); board.span()];
    for (a, b) in board.tracks.iter().flat_map(|track| stretches(board, track)) {
        neighbours[a.index()].push(b.index());
        neighbours[b.index()].push(a.index());
    }
    let from = |start: usize| {
        let mut steps = vec![None; neighbours.len()];
        steps[start] = Some(0);
        let mut queue = VecDeque::from([(start, 0u32)]);
        while let Some((point, so_far)) = queue.pop_front() {
            for &next in &neighbours[point] {
                if steps[next].is_none() {
                    steps[next] = Some(so_far + 1);
                    queue.push_back((next, so_far + 1));
                }
            }
        }
        steps
    };
    let steps: Vec<Vec<Option<u32>>> = (0..neighbours.len()).map(from).collect();
    let apart = steps.iter().flatten().flatten().max().map_or(1, |most| most + 1);
    steps.iter().map(|row| row.iter().map(|steps| steps.unwrap_or(apart).into()).collect()).collect()
}

/// Takes two pairs of far-apart points as the axes, so that the drawing starts unfolded.
fn first_guess(steps: &[Vec<f64>]) -> Vec<Xy> {
    let farthest = |from: &[usize]| {
        let distance = |point: &usize| from.iter().map(|other| steps[*other][*point] as u32).min();
        (0..steps.len()).max_by_key(distance).unwrap_or(0)
    };
    let a = farthest(&[0]);
    let b = farthest(&[a]);
    let c = farthest(&[a, b]);
    let d = farthest(&[c]);
    steps.iter().map(|to| Xy(to[a] - to[b], to[c] - to[d]) * 0.5).collect()
}
