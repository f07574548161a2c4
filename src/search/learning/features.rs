//! All that is looked at in one game, before anything is learnt.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::sharing::Turn;
use super::sites::Sites;
use super::tuples::Tuples;
use super::{mirror, shapes};
use crate::engine::game::Game;
use crate::model::bits::Cell;
use crate::model::rng::Rng;
use crate::model::typed::{Ending, Rules, Trigger, Verdict};
use crate::search::symmetry::Symmetries;
use crate::search::{Budget, Meter};

pub(super) struct Features {
    /// From the start that its file gives it.
    pub(super) game: Game,
    pub(super) sites: Sites,
    /// What a position is judged by.
    pub(super) patterns: Tuples,
    /// What a move is judged by. Those seen from cell n are numbered from `first_view[n]` up to the next cell's.
    pub(super) views: Tuples,
    pub(super) first_view: Vec<usize>,
    /// For each view, its cell, and for each entry of the views, the id of its weight.
    pub(super) anchors: Vec<u16>,
    pub(super) view_weights: Vec<u32>,
    pub(super) two_per_cell: f32,
    /// Whether the game is won by filling a line, so that a single move often decides it.
    pub(super) is_sharp: bool,
    /// Whether the moves of the player who is not to move are counted too.
    pub(super) minds_freedom: bool,
}

impl Features {
    /// They depend on the rules alone, never on the clock, since stored weights must fit them.
    pub(super) fn of(game: &Game) -> Self {
        let game = match game.rules.opening {
            Some(_) => game.with_rules(Rules { opening: None, ..Rules::clone(&game.rules) }),
            None => game.clone(),
        };
        let (rules, sites, turns) = (&*game.rules, Sites::of(&game), turns(&game));
        let patterns = Tuples::new(&shapes::for_positions(rules, &sites), &rules.board, &sites, &turns);
        let seen = shapes::for_moves(rules, &sites);
        let anchors: Vec<u16> = seen.iter().map(|view| view.anchor.map_or(0, |cell| cell.index() as u16)).collect();
        let first_view = |cell| anchors.partition_point(|anchor| usize::from(*anchor) < cell);
        let views = Tuples::new(&seen, &rules.board, &sites, &turns);
        Self {
            first_view: (0..=rules.board.span()).map(first_view).collect(),
            view_weights: views.factors.iter().map(|[factor, _]| factor.id).collect(),
            two_per_cell: 2.0 / rules.board.all.len().max(1) as f32,
            is_sharp: !shapes::goals(rules).is_empty(),
            minds_freedom: rules.seats == 2 && rules.leaves.is_empty() && is_lost_by_being_stuck(&game),
            game,
            sites,
            patterns,
            views,
            anchors,
        }
    }

    /// The id of the weight for each step by which the first player leads in moves, if that is counted.
    pub(super) fn lead_in_freedom(&self) -> Option<usize> {
        let table = self.patterns.first_entries[self.sites.numbers().count() - 1] as usize;
        self.minds_freedom.then(|| self.patterns.factors[table + 1][1].id as usize)
    }

    /// Changes if any weight would stand for something else.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let ids: Vec<u32> = self.patterns.factors.iter().flatten().map(|factor| factor.id).collect();
        (ids, &self.patterns.first_entries, &self.view_weights, &self.views.first_entries).hash(&mut hasher);
        hasher.finish()
    }
}

/// Whether that is how most of a few random games end.
fn is_lost_by_being_stuck(game: &Game) -> bool {
    const GAMES: usize = 8;
    const LONGEST_GAME: usize = 300;
    const MOST_NODES: u64 = 20_000;
    let is_the_rule = |ending: &Ending| (ending.trigger, ending.verdict) == (Trigger::Stuck, Verdict::Lose);
    let (mut machine, mut rng, endings) = (game.machine(), Rng::new(0), &game.rules.endings);
    let meter = Meter::new(&Budget { nodes: Some(MOST_NODES), ..Budget::default() });
    let ends_so = |_: &usize| {
        let mut is_sound = machine.start().is_ok();
        for _ in 0..LONGEST_GAME {
            if !is_sound || machine.move_count() == 0 || meter.is_spent() {
                break;
            }
            is_sound = meter.run(&mut *machine, |machine| machine.play(machine.random_move(&mut rng))).is_ok();
        }
        is_sound && machine.endings_applied().last().is_some_and(|ending| is_the_rule(&endings[*ending]))
    };
    endings.iter().any(is_the_rule) && 2 * (0..GAMES).filter(ends_so).count() > GAMES
}

fn turns(game: &Game) -> Vec<Turn> {
    let symmetries = Symmetries::of(game, &Budget::default());
    let mut turns: Vec<_> = symmetries.maps().iter().map(|map| Turn { map: map.clone(), swaps: false }).collect();
    if let Some(mirror) = mirror::of(game) {
        let mirrored = |map: &Vec<Cell>| map.iter().map(|cell| mirror[cell.index()]).collect();
        turns.extend(symmetries.maps().iter().map(|map| Turn { map: mirrored(map), swaps: true }));
    }
    turns
}
