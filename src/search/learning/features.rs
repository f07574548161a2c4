//! All that is looked at in one game, before anything is learnt.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::crossings::{self, Arms};
use super::mirror;
use super::shapes::Shapes;
use super::sharing::Turn;
use super::sites::Sites;
use super::tuples::Tuples;
use crate::engine::game::Game;
use crate::model::bits::Cell;
use crate::model::facts::winning::Goals;
use crate::model::position::Layout;
use crate::model::typed::{Action, Effect, Ending, MoveRule, Rules, Trigger, Verdict};
use crate::search::playouts::glimpse;
use crate::search::symmetry::Symmetries;
use crate::search::{Budget, Meter};

const LEAST_MOVES_IN_AN_OPEN_RACE: usize = 80;

/// How a game is best learnt.
pub(super) struct Manner {
    /// How readily a pattern's worth comes to depend on whose turn it is. The less, the more it learns from both turns at once.
    pub(super) tempo: f32,
    /// The size of the steps, and the λ of the λ-return.
    pub(super) rate: f32,
    pub(super) trace: f32,
    /// Self-play mostly tries only so many moves, or a sixteenth of many.
    pub(super) shortlist: usize,
    /// How much worse than the best, in log-odds, makes a move e times less deserving.
    pub(super) softness: f32,
}

impl Manner {
    const STEADY: Self = Self { tempo: 0.3, rate: 1.0, trace: 0.8, shortlist: 5, softness: 0.1 };
    /// Where filling a line wins, a single move often decides, and one that looks second best may be the only defence.
    const SHARP: Self = Self { tempo: 1.0, rate: 0.5, trace: 0.5, shortlist: 8, softness: 0.35 };
}

pub(super) struct Features {
    /// From the start that its file gives it.
    pub(super) game: Game,
    pub(super) sites: Sites,
    /// What a position is judged by.
    pub(super) patterns: Tuples,
    /// For the crossings, whose entries come after those of the patterns. Only where lines win between two players, and
    /// most empty cells may be filled.
    pub(super) arms: Option<Arms>,
    /// What a move is judged by. Those seen from cell n are numbered from `first_view[n]` up to the next cell's.
    pub(super) views: Tuples,
    pub(super) first_view: Vec<usize>,
    /// For each view, its cell, and for each entry of the views, the id of its weight.
    pub(super) anchors: Vec<u16>,
    pub(super) view_weights: Vec<u32>,
    pub(super) two_per_cell: f32,
    pub(super) manner: Manner,
    /// Whether it is no more than a race for lines with much room, in which the crossings tell all that is worth the time.
    pub(super) is_open_race: bool,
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
        let goals: Vec<_> = (0..rules.seats).map(|player| Goals::of(rules, player).lines).collect();
        let habits = Habits::of(&game);
        let arms = match &goals[..] {
            [first, second] if habits.is_mostly_open => Arms::of(&game, [first, second]),
            _ => None,
        };
        let is_open_race = arms.is_some() && habits.most_moves >= LEAST_MOVES_IN_AN_OPEN_RACE && is_plain_race(rules);
        let shapes = Shapes::new(rules, &sites, &goals, arms.is_some());
        let (mut tuples, mut seen) = (shapes.single_sites(), shapes.single_cells());
        if !is_open_race {
            tuples.extend(shapes.patterns());
            seen.extend(shapes.views());
            seen.sort_by_key(|view| view.anchor);
        }
        let mut patterns = Tuples::new(&tuples, &rules.board, &sites, &turns);
        if arms.is_some() {
            patterns.factors.extend(crossings::factors(patterns.weights));
            patterns.weights += crossings::WEIGHTS;
        }
        let anchors: Vec<u16> = seen.iter().map(|view| view.anchor.map_or(0, |cell| cell.index() as u16)).collect();
        let first_view = |cell| anchors.partition_point(|anchor| usize::from(*anchor) < cell);
        let views = Tuples::new(&seen, &rules.board, &sites, &turns);
        Self {
            first_view: (0..=rules.board.span()).map(first_view).collect(),
            view_weights: views.factors.iter().map(|[factor, _]| factor.id).collect(),
            two_per_cell: 2.0 / rules.board.all.len().max(1) as f32,
            manner: if goals.iter().all(Vec::is_empty) { Manner::STEADY } else { Manner::SHARP },
            is_open_race,
            minds_freedom: rules.seats == 2 && rules.leaves.is_empty() && habits.is_lost_by_being_stuck,
            game,
            sites,
            patterns,
            arms,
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

/// Whether pieces are only put down, and no move loses by itself.
fn is_plain_race(rules: &Rules) -> bool {
    let only_places = |rule: &MoveRule| {
        matches!(rule.action, Action::Place { .. })
            && rule.effects.iter().all(|effect| matches!(effect, Effect::Say(_)))
    };
    rules.moves.iter().all(only_places) && rules.endings.iter().all(|ending| ending.verdict != Verdict::Lose)
}

/// What a few random games show.
struct Habits {
    /// Whether that is how most of them end.
    is_lost_by_being_stuck: bool,
    /// Whether there is a move for at least every second empty cell, as there is not under gravity.
    is_mostly_open: bool,
    most_moves: usize,
}

impl Habits {
    fn of(game: &Game) -> Self {
        const GAMES: usize = 8;
        const MOST_NODES: u64 = 20_000;
        let is_the_rule = |ending: &Ending| (ending.trigger, ending.verdict) == (Trigger::Stuck, Verdict::Lose);
        let (mut stuck, mut moves, mut empty, mut most_moves) = (0, 0, 0, 0);
        glimpse(game, GAMES, &Meter::new(&Budget { nodes: Some(MOST_NODES), ..Budget::default() }), |machine| {
            let ending = machine.endings_applied().last().filter(|_| machine.move_count() == 0);
            stuck += usize::from(ending.is_some_and(|ending| is_the_rule(&game.rules.endings[*ending])));
            (moves, most_moves) = (moves + machine.move_count(), most_moves.max(machine.move_count()));
            empty += game.layout.set(machine.position(), Layout::EMPTY_AT).len();
        });
        Self { is_lost_by_being_stuck: 2 * stuck > GAMES, is_mostly_open: 2 * moves >= empty, most_moves }
    }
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
