//! Follows directions: by Kogge-Stone fills of the whole board where each is one shift, and cell by cell elsewhere.

use super::scans::{Four, both, either, folded, four_of, loaded, merged, shifted};
use crate::engine::plan::{Along, FourSteps, Neighbours, Ray, Rays, SightLines, StraightLines, jump_work};
use crate::model::bits::{Cpu, Wide};

#[inline(always)]
pub(super) fn row<const W: usize>(rows: &[u64], index: usize) -> Wide<W> {
    Wide::read(&rows[index * W..])
}

#[inline(always)]
pub(super) fn image_by_rows<const W: usize>(from: Wide<W>, rows: &[u64]) -> Wide<W> {
    let mut image = Wide::EMPTY;
    from.for_each_cell(|cell| image = image | row(rows, cell));
    image
}

#[inline(always)]
pub(super) fn image_by_fan<const W: usize, C: Cpu>(cpu: C, from: Wide<W>, fan: &[FourSteps]) -> Wide<W> {
    let (from, mut image) = (four_of(cpu, from), [cpu.splat(0); W]);
    for four in fan {
        image = either::<W, C>(
            cpu,
            image,
            both(cpu, shifted(cpu, from, cpu.lanes(four.by), four.is_up), loaded(cpu, &four.reach)),
        );
    }
    merged::<W, C>(cpu, image)
}

/// For each direction, the unbroken runs of `through` that start next to `from`, and all that is one step on from them.
#[inline(always)]
fn runs<const W: usize, C: Cpu>(cpu: C, from: Four<W, C>, through: Four<W, C>, four: &FourSteps) -> [Four<W, C>; 2] {
    // Narrow sets get code for each way, so that the loops inside do not ask; for wide ones that is too much code.
    if W > 2 {
        apart!(cpu, runs_one_way(cpu, from, through, four, four.is_up))
    } else if four.is_up {
        runs_one_way(cpu, from, through, four, true)
    } else {
        runs_one_way(cpu, from, through, four, false)
    }
}

#[inline(always)]
fn runs_one_way<const W: usize, C: Cpu>(
    cpu: C,
    from: Four<W, C>,
    through: Four<W, C>,
    four: &FourSteps,
    is_up: bool,
) -> [Four<W, C>; 2] {
    let (step, reach) = (cpu.lanes(four.by), loaded::<W, C>(cpu, &four.reach));
    let (mut open, mut stride) = (both::<W, C>(cpu, through, reach), step);
    let mut run = both::<W, C>(cpu, shifted(cpu, from, step, is_up), open);
    for _ in 0..four.doublings {
        run = either::<W, C>(cpu, run, both(cpu, open, shifted(cpu, run, stride, is_up)));
        open = both::<W, C>(cpu, open, shifted(cpu, open, stride, is_up));
        stride = cpu.add(stride, stride);
    }
    for _ in 0..four.repeats {
        run = either::<W, C>(cpu, run, both(cpu, open, shifted(cpu, run, stride, is_up)));
    }
    [run, both::<W, C>(cpu, shifted(cpu, run, step, is_up), reach)]
}

/// The cells along each direction from `from`, up to and including the first that is not in `through`.
#[inline(always)]
pub(super) fn sight<const W: usize, C: Cpu>(cpu: C, from: Wide<W>, through: Wide<W>, fan: &[FourSteps]) -> Wide<W> {
    let (from, through, mut found) = (four_of(cpu, from), four_of(cpu, through), [cpu.splat(0); W]);
    for four in fan {
        let first = both::<W, C>(cpu, shifted(cpu, from, cpu.lanes(four.by), four.is_up), loaded(cpu, &four.reach));
        found = either::<W, C>(cpu, found, either(cpu, first, runs::<W, C>(cpu, from, through, four)[1]));
    }
    merged::<W, C>(cpu, found)
}

/// The same from one cell, in a set of one word or two: subtracting 1 reaches the lowest blocker, and a count of leading
/// zeros the highest.
#[inline(always)]
pub(super) fn sight_from_cell<const W: usize>(cell: usize, through: Wide<W>, lines: &SightLines) -> Wide<W> {
    let words = (lines.ups + lines.downs) * W;
    let ((ups, downs), mut seen) = (lines.rays[cell * words..][..words].split_at(lines.ups * W), Wide::EMPTY);
    macro_rules! look_with {
        ($integer:ty) => {{
            let joined = |words: &[u64]| {
                words.iter().rfold(0, |high: $integer, word| high.unbounded_shl(64) | <$integer>::from(*word))
            };
            let (blocked, mut found) = (!joined(&through.0), 0);
            for ray in ups.chunks_exact(W).map(joined) {
                // Keeps the compiler from making vector code of so short a loop.
                std::hint::black_box(());
                found |= ray & ((ray & blocked) ^ (ray & blocked).wrapping_sub(1));
            }
            for ray in downs.chunks_exact(W).map(joined) {
                std::hint::black_box(());
                found |= ray & <$integer>::MAX << (ray & blocked | 1).ilog2();
            }
            seen.0.iter_mut().zip([0, 64]).for_each(|(word, shift)| *word = found.unbounded_shr(shift) as u64);
        }};
    }
    if W == 1 {
        look_with!(u64)
    } else if W == 2 {
        look_with!(u128)
    }
    seen
}

/// `from` is one cell at most, so each direction has one run.
#[inline(always)]
pub(super) fn flanked<const W: usize, C: Cpu>(
    cpu: C,
    from: Wide<W>,
    mine: Wide<W>,
    theirs: Wide<W>,
    fan: &[FourSteps],
) -> Wide<W> {
    let (from, mine, theirs, mut found) =
        (four_of(cpu, from), four_of(cpu, mine), four_of(cpu, theirs), [cpu.splat(0); W]);
    for four in fan {
        let [run, after] = runs::<W, C>(cpu, from, theirs, four);
        let is_open = cpu.where_zero(folded::<W, C>(cpu, both(cpu, after, mine)));
        for at in 0..W {
            found[at] = cpu.or(found[at], cpu.without(run[at], is_open));
        }
    }
    merged::<W, C>(cpu, found)
}

#[inline(always)]
pub(super) fn flankers<const W: usize, C: Cpu>(cpu: C, mine: Wide<W>, theirs: Wide<W>, fan: &[FourSteps]) -> Wide<W> {
    let (mine, theirs, mut found) = (four_of(cpu, mine), four_of(cpu, theirs), [cpu.splat(0); W]);
    for four in fan {
        found = either::<W, C>(cpu, found, runs::<W, C>(cpu, mine, theirs, four)[1]);
    }
    merged::<W, C>(cpu, found)
}

#[inline(never)]
pub(super) fn walk<const W: usize>(
    walk: Along,
    from: Wide<W>,
    through: &Wide<W>,
    end: &Wide<W>,
    length: i64,
    rays: &Rays,
    work: &mut u64,
) -> Wide<W> {
    let mut found = Wide::EMPTY;
    if walk == Along::Jump {
        from.for_each_cell(|cell| {
            for &Ray { start: [over, onto], .. } in &rays[cell] {
                let lands = through.contains(over.into()) & (over != onto);
                found.0[usize::from(onto) / 64 % W] |= u64::from(lands) << (onto % 64);
            }
        });
        *work += (from.len() * jump_work(rays)) as u64;
        return found;
    }
    let (needs_one, needs_two) =
        (!matches!(walk, Along::Hit | Along::Sight), walk == Along::FlankedExactly && length > 1);
    for Ray { start, cells: ray } in from.flat_map(|cell| &rays[cell]) {
        *work += 1;
        // Most rays end at once, which is told without a second branch or a look at the rest.
        if needs_one & !through.contains(start[0].into()) | needs_two & !through.contains(start[1].into()) {
            continue;
        }
        let run = ray.iter().take_while(|cell| through.contains(usize::from(**cell))).count();
        *work += 2 + run as u64;
        let is_closed = || ray.get(run).is_some_and(|cell| end.contains(usize::from(*cell)));
        let part = match walk {
            Along::Hit => run..run + 1,
            Along::Sight => 0..ray.len().min(run + 1),
            Along::Slide => 0..run,
            Along::Flanked if is_closed() => 0..run,
            Along::FlankedExactly if run as i64 == length && is_closed() => 0..run,
            Along::Jump | Along::Flanked | Along::FlankedExactly => continue,
        };
        ray.get(part).unwrap_or_default().iter().for_each(|cell| found.insert(usize::from(*cell)));
    }
    found
}

#[inline(never)]
pub(super) fn between<const W: usize>(a: usize, b: usize, lines: &StraightLines) -> Wide<W> {
    let mut found = Wide::EMPTY;
    lines.between(a, b).for_each(|cell| found.insert(cell));
    found
}

/// A breadth-first flood fill: the group of `seeds` in `within`, and the seeds with all that touches it.
#[inline(always)]
pub(super) fn flood<const W: usize, C: Cpu>(
    cpu: C,
    seeds: Wide<W>,
    within: Wide<W>,
    neighbours: &Neighbours,
    work: &mut u64,
) -> [Wide<W>; 2] {
    let (mut group, mut halo, mut fresh) = (Wide::EMPTY, seeds, seeds & within);
    while !fresh.is_empty() {
        let (reached, steps) = match &neighbours.fan {
            Some(fan) if fan.len() <= 2 || fresh.len() > fan.len() => (image_by_fan(cpu, fresh, fan), fan.len()),
            _ => (image_by_rows(fresh, &neighbours.rows), fresh.len()),
        };
        *work += (1 + (1 + steps) * W / 2) as u64;
        (group, halo) = (group | fresh, halo | reached);
        fresh = (reached & within) - group;
    }
    [group, halo]
}

/// Adds to a group, and to `halo`, the cells that touch it, all that is joined to it in `within`.
#[inline(always)]
pub(super) fn grow<const W: usize>(
    mut group: Wide<W>,
    mut halo: Wide<W>,
    within: Wide<W>,
    neighbours: &[u64],
) -> [Wide<W>; 2] {
    while let Some(cell) = ((halo & within) - group).next() {
        group = group | Wide::of(cell);
        halo = halo | row(neighbours, cell);
    }
    [group, halo]
}

/// Whether one group of `set` meets every target.
#[inline(always)]
pub(super) fn connects<const W: usize>(
    cpu: impl Cpu,
    set: Wide<W>,
    targets: impl Iterator<Item = Wide<W>> + Clone,
    neighbours: &Neighbours,
    work: &mut u64,
) -> bool {
    let mut seeds = targets.clone().next().map_or(set, |first| first & set);
    while let Some(seed) = seeds.next() {
        let [group, _] = apart!(cpu, flood(cpu, Wide::of(seed), set, neighbours, work));
        if targets.clone().all(|target| !(target & group).is_empty()) {
            return true;
        }
        seeds = seeds - group;
    }
    false
}
