//! Judges a game of connections by virtual connections. As one player's chain rules out the other's, neither
//! need mind who is quicker.

use super::links::{FIRST_SIDE, Links, MOST_SIDES};
use super::{Finding, Judge, State, set_of};
use crate::model::bits::{CellSet, Wide, with_fast_instructions};
use crate::model::facts::winning::Chain;
use crate::model::rng::Rng;
use crate::model::typed::PlayerId;
use crate::search::Meter;
use crate::search::solver::filling::Filling;

type Cells = Wide<1>;
/// One bit for each of many random ways to fill the board.
type Fillings = Wide<16>;

/// The board as one player sees it. Each group that they have at the root is one more cell, which they hold.
struct Network {
    usable: Cells,
    held: Cells,
    beside: Vec<Cells>,
    sides: Vec<Cells>,
}

/// What the wins that a player would have on their move come to.
struct Wins {
    smallest: Option<Cells>,
    /// The cells that all of them need, and the zones of enough of them to show that.
    common: Cells,
    union: Cells,
}

pub(super) struct Chains {
    all: Cells,
    networks: [Option<Network>; 2],
    links: Links,
    rng: Rng,
}

impl Network {
    fn new(filling: &Filling, chain: &Chain, player: PlayerId) -> Option<Self> {
        let (board, layout) = (&filling.game.rules.board, &filling.game.layout);
        let groups = chain.groups(board, layout.set(&filling.root, layout.player_at(player)) & chain.area);
        let parts: Vec<CellSet> =
            filling.cells.iter().map(|cell| CellSet::of(*cell) & chain.area).chain(groups).collect();
        (parts.len() <= FIRST_SIDE && (1..=MOST_SIDES).contains(&chain.sides.len())).then_some(())?;
        let meeting = |cells: &CellSet| set_of((0..parts.len()).filter(|at| parts[*at].meets(cells)));
        Some(Self {
            usable: meeting(&chain.area),
            held: set_of(filling.cells.len()..parts.len()),
            beside: parts.iter().map(|part| meeting(&(board.step(part, &chain.directions) - *part))).collect(),
            sides: chain.sides.iter().map(meeting).collect(),
        })
    }

    fn around(&self, cells: Cells) -> Cells {
        cells.fold(Cells::EMPTY, |all, cell| all | self.beside[cell])
    }

    fn groups(&self, mut cells: Cells) -> impl Iterator<Item = Cells> {
        std::iter::from_fn(move || {
            let (mut group, mut fresh) = (Cells::EMPTY, Cells::of(cells.clone().next()?));
            while !fresh.is_empty() {
                (group, cells) = (group | fresh, cells - fresh);
                fresh = self.around(fresh) & cells;
            }
            Some(group)
        })
    }

    fn touched_by(&self, cells: Cells) -> impl Iterator<Item = usize> {
        (0..self.sides.len()).filter(move |side| !(self.sides[*side] & cells).is_empty())
    }

    fn is_joined_by(&self, own: Cells) -> bool {
        self.groups((own | self.held) & self.usable).any(|group| self.touched_by(group).count() == self.sides.len())
    }

    /// A player wins on their move if they have, or can take, one point with separate connections to all the sides.
    fn wins(&self, own: Cells, empty: Cells, links: &mut Links) -> Wins {
        let (groups, open) = (self.groups((own | self.held) & self.usable).collect::<Vec<_>>(), empty & self.usable);
        let anchors: Cells = set_of(groups.iter().map(|group| group.first()));
        links.clear(anchors.0[0]);
        for part in groups.into_iter().chain(open.map(Cells::of)) {
            (self.around(part) & open).for_each_cell(|next| links.add_full(part.first(), next, 0));
            self.touched_by(part).for_each(|side| links.add_full(part.first(), FIRST_SIDE + side, 0));
        }
        links.close();
        let mut wins = Wins { smallest: None, common: empty, union: Cells::EMPTY };
        for hub in anchors.chain(open) {
            wins.add_from(hub, self.sides.len(), Cells::of(hub) - anchors, anchors.contains(hub), links);
        }
        wins
    }

    /// Adds to each empty cell the number of random fillings in which it alone decides whether the chain is made.
    #[inline(always)]
    fn count_pivots(&self, own: Cells, empty: Cells, rng: &mut Rng, worths: &mut [u32]) {
        let (every, cells) = (Fillings::EMPTY.flipped(u64::MAX), (own | self.held | empty) & self.usable);
        let mut holds = [every; FIRST_SIDE];
        empty.for_each_cell(|cell| holds[cell] = Wide(std::array::from_fn(|_| rng.next())));
        let mut pivots = [every; FIRST_SIDE];
        for side in &self.sides {
            // The fillings in which each cell is on the side, or beside a group that is.
            let (mut reached, mut waiting) = ([Fillings::EMPTY; FIRST_SIDE], *side & cells);
            waiting.for_each_cell(|cell| reached[cell] = every);
            while !waiting.is_empty() {
                for cell in std::mem::take(&mut waiting) {
                    let spreads = reached[cell] & holds[cell];
                    for next in self.beside[cell] & cells {
                        waiting = waiting | Cells::of(next).only_if(!(spreads - reached[next]).is_empty());
                        reached[next] = reached[next] | spreads;
                    }
                }
            }
            cells.for_each_cell(|cell| pivots[cell] = pivots[cell] & reached[cell]);
        }
        let made = cells.fold(Fillings::EMPTY, |made, cell| made | pivots[cell] & holds[cell]);
        (empty & cells).for_each_cell(|cell| worths[cell] += (pivots[cell] - made).len() as u32);
    }
}

impl Wins {
    /// Connects the hub to the first so many sides outside `zone`, with one half connection if the move is to spare.
    fn add_from(&mut self, hub: usize, sides: usize, zone: Cells, has_move: bool, links: &mut Links) {
        let Some(side) = sides.checked_sub(1) else {
            self.smallest = self.smallest.filter(|smallest| smallest.len() <= zone.len()).or(Some(zone));
            if !(self.common - zone).is_empty() {
                (self.common, self.union) = (self.common & zone, self.union | zone);
            }
            return;
        };
        let pair = *links.between(hub, FIRST_SIDE + side);
        let halves = pair.half.all().iter().filter(|_| has_move).map(|half| (half, false));
        links.work += 16;
        for (carrier, has_move) in pair.full.all().iter().map(|full| (full, has_move)).chain(halves) {
            if carrier & zone.0[0] == 0 {
                self.add_from(hub, side, zone | Wide([*carrier]), has_move, links);
            }
        }
    }
}

impl Chains {
    pub(super) fn new(filling: &Filling, chains: &[Option<Chain>; 2]) -> Option<Self> {
        let network = |player: PlayerId| match &chains[player] {
            Some(chain) => Network::new(filling, chain, player).map(Some),
            None => Some(None),
        };
        let networks = [network(0)?, network(1)?];
        let all = (filling.cells.len() <= FIRST_SIDE).then(|| set_of(0..filling.cells.len()))?;
        Some(Self { all, networks, links: Links::new(), rng: Rng::new(0) })
    }

    fn wins(&mut self, state: &State<1>, player: PlayerId, meter: &Meter) -> Option<Wins> {
        let wins = self.networks[player].as_ref()?.wins(state.held[player], self.all - state.filled(), &mut self.links);
        meter.add_work(2 * self.links.work);
        Some(wins)
    }
}

impl Judge<1> for Chains {
    const ZONES_ADD_UP: bool = true;

    fn judge(&mut self, state: &State<1>, attacker: PlayerId, meter: &Meter) -> Finding<1> {
        let (mover, other, empty) = (state.mover, 1 - state.mover, self.all - state.filled());
        if let Some(zone) = self.wins(state, mover, meter).and_then(|wins| wins.smallest) {
            return Finding::Won { winner: mover, zone };
        }
        let can_join = self.networks[attacker].as_ref().is_some_and(|it| it.is_joined_by(state.held[attacker] | empty));
        match self.wins(state, other, meter).filter(|wins| wins.smallest.is_some()) {
            Some(wins) if wins.common.is_empty() => Finding::Won { winner: other, zone: wins.union },
            _ if !can_join => Finding::Barren { zone: Cells::EMPTY },
            Some(wins) => Finding::Open { moves: wins.common, zone: wins.union },
            None => Finding::Open { moves: empty, zone: Cells::EMPTY },
        }
    }

    fn weigh(&mut self, state: &State<1>, worths: &mut [u32], meter: &Meter) {
        let empty = self.all - state.filled();
        for (network, own) in self.networks.iter().zip(state.held) {
            let Some(network) = network else { continue };
            meter.add_work((200 * network.sides.len() * network.beside.len()) as u64);
            with_fast_instructions(
                #[inline(always)]
                || network.count_pivots(own, empty, &mut self.rng, worths),
            );
        }
    }
}
