//! Looks for the members of a family in a set, four at a time in the lanes of a vector.

use crate::engine::plan::{Pairs, Quad, Shapes};
use crate::model::bits::{Cpu, Wide};

/// Four sets side by side.
pub(super) type Four<const W: usize, C> = [<C as Cpu>::Lanes; W];

#[inline(always)]
pub(super) fn four_of<const W: usize, C: Cpu>(cpu: C, set: Wide<W>) -> Four<W, C> {
    let mut four = [cpu.splat(0); W];
    for (lanes, word) in four.iter_mut().zip(set.0) {
        *lanes = cpu.splat(word);
    }
    four
}

#[inline(always)]
pub(super) fn merged<const W: usize, C: Cpu>(cpu: C, four: Four<W, C>) -> Wide<W> {
    let mut set = Wide::EMPTY;
    for (word, lanes) in set.0.iter_mut().zip(four) {
        *word = cpu.merge(lanes);
    }
    set
}

/// Each of four sets moved by its own distance, which is below 64 unless the sets are one word.
#[inline(always)]
pub(super) fn shifted<const W: usize, C: Cpu>(cpu: C, four: Four<W, C>, by: C::Lanes, is_up: bool) -> Four<W, C> {
    if W > 6 { apart!(cpu, shifted_here(cpu, four, by, is_up)) } else { shifted_here(cpu, four, by, is_up) }
}

#[inline(always)]
fn shifted_here<const W: usize, C: Cpu>(cpu: C, four: Four<W, C>, by: C::Lanes, is_up: bool) -> Four<W, C> {
    let rest = cpu.subtract(cpu.splat(64), by);
    let mut moved = four;
    for at in 0..W {
        moved[at] = match is_up {
            true if at > 0 => cpu.or(cpu.shift_up(four[at], by), cpu.shift_down(four[at - 1], rest)),
            true => cpu.shift_up(four[at], by),
            false if at + 1 < W => cpu.or(cpu.shift_down(four[at], by), cpu.shift_up(four[at + 1], rest)),
            false => cpu.shift_down(four[at], by),
        };
    }
    moved
}

#[inline(always)]
pub(super) fn both<const W: usize, C: Cpu>(cpu: C, mut a: Four<W, C>, b: Four<W, C>) -> Four<W, C> {
    for at in 0..W {
        a[at] = cpu.and(a[at], b[at]);
    }
    a
}

#[inline(always)]
pub(super) fn either<const W: usize, C: Cpu>(cpu: C, mut a: Four<W, C>, b: Four<W, C>) -> Four<W, C> {
    for at in 0..W {
        a[at] = cpu.or(a[at], b[at]);
    }
    a
}

/// For each of four sets, a word that is 0 just if the set is empty.
#[inline(always)]
pub(super) fn folded<const W: usize, C: Cpu>(cpu: C, four: Four<W, C>) -> C::Lanes {
    let mut any = cpu.splat(0);
    for lanes in four {
        any = cpu.or(any, lanes);
    }
    any
}

#[inline(always)]
pub(super) fn loaded<const W: usize, C: Cpu>(cpu: C, quads: &[Quad]) -> Four<W, C> {
    let mut four = [cpu.splat(0); W];
    for (lanes, quad) in four.iter_mut().zip(&quads[..W]) {
        *lanes = cpu.lanes(*quad);
    }
    four
}

/// All ones in the lanes of those four members that lie in the set.
#[inline(always)]
fn lying_in<const W: usize, C: Cpu>(cpu: C, members: &[Quad], set: &Four<W, C>) -> C::Lanes {
    let mut outside = loaded::<W, C>(cpu, members);
    for at in 0..W {
        outside[at] = cpu.without(outside[at], set[at]);
    }
    cpu.where_zero(folded::<W, C>(cpu, outside))
}

#[inline(always)]
pub(super) fn has_shape<const W: usize, C: Cpu>(cpu: C, set: Wide<W>, shapes: &Shapes) -> bool {
    let mut left = four_of(cpu, set);
    for (round, by) in shapes.rounds.iter().enumerate() {
        if round >= 2 && round >= shapes.needed {
            break;
        }
        left = both::<W, C>(cpu, left, shifted(cpu, left, cpu.lanes(*by), false));
    }
    !cpu.is_zero(folded::<W, C>(cpu, both(cpu, left, loaded(cpu, &shapes.anchors))))
}

#[inline(always)]
pub(super) fn has_member<const W: usize, C: Cpu>(cpu: C, set: Wide<W>, members: &[Quad]) -> bool {
    let (set, mut found) = (four_of(cpu, set), cpu.splat(0));
    for four in members.chunks_exact(W) {
        found = cpu.or(found, lying_in::<W, C>(cpu, four, &set));
    }
    !cpu.is_zero(found)
}

/// Gathers for `set`, given the result for an earlier one. If it has grown by one cell, only pairs with that cell are new.
#[inline(always)]
pub(super) fn gather<const W: usize, C: Cpu>(
    cpu: C,
    set: Wide<W>,
    [earlier, given]: [Wide<W>; 2],
    pairs: &Pairs,
    work: &mut u64,
) -> Wide<W> {
    let has_grown = (earlier - set).is_empty() && (set - earlier).len() == 1;
    let through = pairs.through.get((set - earlier).first()).filter(|_| has_grown);
    let quads = through.unwrap_or(&pairs.all);
    *work += Pairs::work(quads);
    gather_from(cpu, set, quads) | given.only_if(through.is_some())
}

#[inline(always)]
fn gather_from<const W: usize, C: Cpu>(cpu: C, set: Wide<W>, pairs: &[Quad]) -> Wide<W> {
    let (set, mut given) = (four_of(cpu, set), [cpu.splat(0); W]);
    for four in pairs.chunks_exact(2 * W) {
        let lying = [lying_in::<W, C>(cpu, four, &set); W];
        given = either::<W, C>(cpu, given, both(cpu, lying, loaded(cpu, &four[W..])));
    }
    merged::<W, C>(cpu, given)
}

/// A bit for each of up to 64 members that lies in the set.
#[inline(always)]
pub(super) fn members_within<const W: usize, C: Cpu>(cpu: C, set: Wide<W>, members: &[Quad]) -> u64 {
    let (set, mut found, mut bits) = (four_of(cpu, set), cpu.splat(0), cpu.lanes([1, 2, 4, 8]));
    for four in members.chunks_exact(W) {
        found = cpu.or(found, cpu.and(lying_in::<W, C>(cpu, four, &set), bits));
        bits = cpu.shift_up(bits, cpu.splat(4));
    }
    cpu.merge(found)
}

/// The first member from `start` on that lies in the set.
#[inline(always)]
pub(super) fn next_member<const W: usize>(set: Wide<W>, rows: &[u64], start: usize) -> Option<usize> {
    let mut members = rows.get(start * W..)?.chunks_exact(W);
    members.position(|member| (Wide::read(member) - set).is_empty()).map(|skipped| start + skipped)
}
