//! Judges a game of lines by threat sequences: runs of moves that each leave one gap in a line, which the other
//! player must fill, until a move leaves two.

use super::{Finding, Judge, State, set_of};
use crate::model::bits::{CellSet, Wide, with_fast_instructions};
use crate::model::typed::PlayerId;
use crate::search::Meter;
use crate::search::pages::fold;
use crate::search::solver::filling::Filling;

/// Every line is looked at in every position.
const MOST_LINES: usize = 4096;
/// Sequences are sought within each of these in turn, as short ones have small zones and plain ones are cheap to find.
const REACHES: [Reach; 5] = [
    Reach { threats: 2, fresh_starts: 2 },
    Reach { threats: 4, fresh_starts: 1 },
    Reach { threats: u32::MAX, fresh_starts: 1 },
    Reach { threats: u32::MAX, fresh_starts: 2 },
    Reach { threats: u32::MAX, fresh_starts: 3 },
];
const SEEN_SLOTS: usize = 1024;
/// A search within one reach gives up after so many threats.
const MOST_THREATS: u32 = 1000;

/// How many more threats a sequence may have, and how many of them need not build on the one before.
#[derive(Clone, Copy)]
struct Reach {
    threats: u32,
    fresh_starts: u32,
}

/// One player's lines.
struct Lines<const W: usize> {
    all: Vec<Wide<W>>,
    through: Vec<Vec<Wide<W>>>,
}

/// What a player's living lines lack.
#[derive(Default)]
struct Outlook<const W: usize> {
    /// The cells that complete a line, and those of lines with up to two gaps.
    wins: Wide<W>,
    near: Wide<W>,
    /// The gaps of each line with just two.
    pairs: Vec<Wide<W>>,
    /// How many lines random filling would complete on average, in units of 2⁻³², rounded up.
    expected: u64,
}

pub(super) struct Threats<const W: usize> {
    all: Wide<W>,
    lines: [Lines<W>; 2],
    outlooks: [Outlook<W>; 2],
    /// Hashes of the positions that sequences have come to. To pass over one can only miss a win.
    seen: Vec<u64>,
    hunts: u64,
}

/// A search for one player's threat sequence.
struct Hunt<'a, const W: usize> {
    own: &'a Lines<W>,
    others: &'a Lines<W>,
    pairs: &'a mut Vec<Wide<W>>,
    seen: &'a mut [u64],
    salt: u64,
    threats_left: u32,
    work: u64,
}

impl<const W: usize> Outlook<W> {
    #[inline(always)]
    fn survey(&mut self, lines: &Lines<W>, own: Wide<W>, others: Wide<W>) {
        self.pairs.clear();
        (self.wins, self.near, self.expected) = Default::default();
        for line in &lines.all {
            let gaps = *line - own;
            let count = if (gaps & others).is_empty() { gaps.len() } else { continue };
            self.expected += 1 << 32_usize.saturating_sub(count);
            self.wins = self.wins | gaps.only_if(count == 1);
            self.near = self.near | gaps.only_if(count <= 2);
            if count == 2 {
                self.pairs.push(gaps);
            }
        }
    }
}

impl<const W: usize> Hunt<'_, W> {
    /// The zone of a win, but for the lines that the other player has begun already. `forced` has the cells with
    /// which they would win, and `built` those on which the last threat prepared another.
    fn sequence(
        &mut self,
        own: Wide<W>,
        others: Wide<W>,
        forced: Wide<W>,
        built: Wide<W>,
        reach: Reach,
    ) -> Option<Wide<W>> {
        with_fast_instructions(
            #[inline(always)]
            || {
                let (mut once, mut twice) = (Wide::EMPTY, Wide::EMPTY);
                for pair in self.pairs.iter() {
                    let open = pair.only_if((*pair & (own | others)).is_empty());
                    (once, twice) = (once | open, twice | once & open);
                }
                self.work += 8 + self.pairs.len() as u64 / 2;
                let allowed = match forced.len() {
                    0 if reach.fresh_starts == 0 => built,
                    0 => once,
                    count => forced.only_if(count == 1),
                };
                for cell in (twice & allowed).chain(((once - twice) & allowed).only_if(reach.threats > 1)) {
                    self.threats_left = self.threats_left.checked_sub(1)?;
                    let pairs = self.pairs.len();
                    let is_fresh = !(built | forced).contains(cell);
                    let rest =
                        Reach { threats: reach.threats - 1, fresh_starts: reach.fresh_starts - u32::from(is_fresh) };
                    let zone = self.threaten(
                        cell,
                        own | Wide::of(cell),
                        others,
                        built.only_if(!forced.is_empty()) | forced,
                        rest,
                    );
                    self.pairs.truncate(pairs);
                    if let Some(zone) = zone {
                        return Some(zone | Wide::of(cell));
                    }
                }
                None
            },
        )
    }

    #[inline(always)]
    fn threaten(
        &mut self,
        cell: usize,
        own: Wide<W>,
        others: Wide<W>,
        mut built: Wide<W>,
        rest: Reach,
    ) -> Option<Wide<W>> {
        let mut wins = Wide::EMPTY;
        for line in &self.own.through[cell] {
            let gaps = (*line - own).only_if((*line & others).is_empty());
            wins = wins | gaps.only_if(gaps.len() == 1);
            if gaps.len() == 2 {
                self.pairs.push(gaps);
                built = built | gaps;
            }
        }
        self.work += 8 + 2 * self.own.through[cell].len() as u64;
        if wins.len() > 1 {
            return Some(set_of(wins.take(2)));
        }
        let others = others | wins;
        let hash = own.0.iter().chain(&others.0).fold(self.salt, |hash, word| fold(hash ^ word, 0x9e37_79b9_7f4a_7c15));
        if rest.threats == 0 || std::mem::replace(&mut self.seen[hash as usize % SEEN_SLOTS], hash) == hash {
            return None;
        }
        // One more piece on a line that the block leaves with two gaps would make the block a threat.
        let (mut forced, mut near) = (Wide::EMPTY, wins);
        for line in &self.others.through[wins.first()] {
            let gaps = (*line - others).only_if((*line & own).is_empty());
            forced = forced | gaps.only_if(gaps.len() == 1);
            near = near | gaps.only_if(gaps.len() <= 2);
        }
        Some(self.sequence(own, others, forced, built, rest)? | near)
    }
}

impl<const W: usize> Threats<W> {
    pub(super) fn new(filling: &Filling, lines: &[Vec<CellSet>; 2]) -> Option<Self> {
        lines.iter().all(|lines| lines.len() <= MOST_LINES).then_some(())?;
        let cells = 0..filling.cells.len();
        let lines = lines.each_ref().map(|lines| {
            let all: Vec<Wide<W>> = lines.iter().map(|line| set_of(filling.numbers(*line))).collect();
            let through = |cell| all.iter().copied().filter(|line| line.contains(cell)).collect();
            Lines { through: cells.clone().map(through).collect(), all }
        });
        Some(Self { all: set_of(cells), lines, outlooks: Default::default(), seen: vec![0; SEEN_SLOTS], hunts: 0 })
    }

    /// The zone of a win that `player` would have by threats alone, if it were their move.
    fn win_by_threats(&mut self, state: &State<W>, player: PlayerId, meter: &Meter) -> Option<Wide<W>> {
        let Outlook { wins: forced, near, .. } = self.outlooks[1 - player];
        if let Some(cell) = self.outlooks[player].wins.clone().next() {
            return Some(Wide::of(cell) | forced);
        }
        (!self.outlooks[player].pairs.is_empty()).then_some(())?;
        for reach in REACHES {
            self.hunts += 1;
            let mut hunt = Hunt {
                own: &self.lines[player],
                others: &self.lines[1 - player],
                pairs: &mut self.outlooks[player].pairs,
                seen: &mut self.seen,
                salt: self.hunts.wrapping_mul(0xd6e8_feb8_6659_fd93),
                threats_left: MOST_THREATS,
                work: 0,
            };
            let zone = hunt.sequence(state.held[player], state.held[1 - player], forced, Wide::EMPTY, reach);
            meter.add_work(2 * hunt.work);
            if let Some(zone) = zone {
                return Some(zone | near);
            }
        }
        None
    }
}

impl<const W: usize> Judge<W> for Threats<W> {
    /// Two pieces outside a zone may make a threat.
    const ZONES_ADD_UP: bool = false;

    fn judge(&mut self, state: &State<W>, attacker: PlayerId, meter: &Meter) -> Finding<W> {
        let (mover, other, empty) = (state.mover, 1 - state.mover, self.all - state.filled());
        with_fast_instructions(
            #[inline(always)]
            || {
                for player in 0..2 {
                    self.outlooks[player].survey(&self.lines[player], state.held[player], state.held[1 - player]);
                    meter.add_work((W * self.lines[player].all.len()) as u64);
                }
            },
        );
        let threats = self.outlooks[other].wins;
        if let Some(zone) = self.win_by_threats(state, mover, meter) {
            Finding::Won { winner: mover, zone }
        } else if threats.len() > 1 {
            Finding::Won { winner: other, zone: empty }
        } else if self.outlooks[attacker].expected << u32::from(mover == attacker) < 1 << 32 {
            // Erdős and Selfridge's test, as in `line_game`.
            Finding::Barren { zone: empty }
        } else {
            Finding::Open { moves: self.win_by_threats(state, other, meter).unwrap_or(empty), zone: empty }
        }
    }

    /// By the living lines through each cell, the nearly full ones most.
    fn weigh(&mut self, state: &State<W>, worths: &mut [u32], meter: &Meter) {
        for (player, share) in [(state.mover, 3), (1 - state.mover, 2)] {
            meter.add_work((2 * W * self.lines[player].all.len()) as u64);
            for line in self.lines[player].all.iter().filter(|line| (**line & state.held[1 - player]).is_empty()) {
                let gaps = *line - state.held[player];
                // A threat that starts no winning sequence is better kept for one.
                let is_threat = gaps.len() == 2 && player == state.mover;
                let worth = if is_threat { 0 } else { share << 12_usize.saturating_sub(gaps.len()) };
                gaps.for_each_cell(|cell| worths[cell] += worth);
            }
        }
    }
}
