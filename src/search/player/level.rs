//! How well the computer plays. The lower levels go wrong as people do: they overlook moves, most of all far from where
//! the play is; they forget to ask what a move allows; and they look only a little way ahead.

use super::candidates::Candidates;
use super::start::Start;
use crate::model::bits::CellSet;
use crate::model::position::Layout;
use crate::model::rng::Rng;

/// From 1 to 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Level(u8);

struct Traits {
    name: &'static str,
    /// Of every hundred moves, how many it thinks about besides one, and before how many it checks the replies.
    attention: usize,
    care: usize,
    /// How many moves it looks ahead, and with how much work as users count it.
    foresight: Option<(u32, u64)>,
}

const TRAITS: [Traits; 10] = [
    Traits { name: "easy", attention: 0, care: 50, foresight: Some((0, 0)) },
    Traits { name: "2", attention: 7, care: 50, foresight: Some((1, 50)) },
    Traits { name: "3", attention: 17, care: 66, foresight: Some((2, 50)) },
    Traits { name: "4", attention: 30, care: 85, foresight: Some((2, 100)) },
    Traits { name: "medium", attention: 46, care: 100, foresight: Some((3, 200)) },
    Traits { name: "6", attention: 62, care: 100, foresight: Some((4, 600)) },
    Traits { name: "7", attention: 76, care: 100, foresight: Some((6, 2000)) },
    Traits { name: "8", attention: 90, care: 100, foresight: Some((8, 7000)) },
    Traits { name: "9", attention: 100, care: 100, foresight: Some((13, 30_000)) },
    Traits { name: "hard", attention: 100, care: 100, foresight: None },
];

/// A move that catches the eye is about so many times as likely to be noticed.
const SALIENCE: u64 = 3;

impl Default for Level {
    fn default() -> Self {
        Self::HARD
    }
}

/// As in `easy` or `level 3`.
impl std::fmt::Display for Level {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}{}", if self.name().len() == 1 { "level " } else { "" }, self.name())
    }
}

impl Level {
    pub(crate) const EASY: Self = Self(1);
    pub(crate) const MEDIUM: Self = Self(5);
    pub(crate) const HARD: Self = Self(10);
    /// What to tell someone who names a level that there is not.
    pub(crate) const CHOICE: &str = "the levels are 1 to 10, or `easy` (1), `medium` (5) and `hard` (10)";

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (1..=10).map(Self)
    }

    fn traits(self) -> &'static Traits {
        &TRAITS[usize::from(self.0) - 1]
    }

    /// A word if it has one, and otherwise its number.
    pub(crate) fn name(self) -> &'static str {
        self.traits().name
    }

    /// The level of that number or name, in any letter case.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::all().find(|level| level.name().eq_ignore_ascii_case(name) || name.parse() == Ok(level.0))
    }

    /// The most moves that it looks ahead.
    pub(super) fn depth(self) -> Option<u32> {
        self.traits().foresight.map(|(depth, _)| depth)
    }

    /// The most work that it does for a move, as users count it.
    pub(crate) fn effort(self) -> Option<u64> {
        self.traits().foresight.map(|(_, effort)| effort)
    }

    /// Whether only the clock limits a search at this level, with this limit on work.
    pub(crate) fn is_timed(self, effort: Option<u64>) -> bool {
        self.effort().or(effort).is_none()
    }

    /// Whether it checks, this time, what the others can do after its move.
    pub(super) fn takes_care(self, rng: &mut Rng) -> bool {
        self.traits().care == 100 || rng.below(100) < self.traits().care
    }

    /// Marks the moves that it does not think about. Those that take a piece, or go beside the last two, catch its eye.
    pub(super) fn overlook(self, start: &Start, candidates: &mut Candidates, rng: &mut Rng) {
        let (rules, mut open) = (&start.game.rules, candidates.open());
        let noticed = match self.traits().attention {
            100 => return,
            attention => 1 + (open.len().saturating_sub(1) * attention + rng.below(100)) / 100,
        };
        if noticed >= open.len() {
            return;
        }
        let latest = start.moves.iter().rev().take(2);
        let latest = latest.fold(CellSet::EMPTY, |cells, made| cells | made.choice().cells(rules).1);
        let filled = rules.board.all - start.game.layout.set(&start.position, Layout::EMPTY_AT);
        let striking = rules.board.step(&latest, &rules.board.around()) | filled;
        open.sort_by_cached_key(|index| {
            let is_striking = candidates.all[*index].choice.choice().cells(rules).1.meets(&striking);
            rng.next() / if is_striking { SALIENCE } else { 1 }
        });
        open[noticed..].iter().for_each(|index| candidates.all[*index].is_overlooked = true);
    }
}
