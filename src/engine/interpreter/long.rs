//! The long instructions that many games spend their time in. The main loop and machine code both call these.

use super::memory::Registers;
use super::offers::Offer;
use super::state::State;
use super::{rays, scans};
use crate::engine::plan::Instruction::{self, *};
use crate::engine::plan::{Label, MoveRegisters, Reach, Register, TO_ONLY};
use crate::model::bits::{Cpu, Wide};
use crate::model::position::Cause;

/// Each method takes the instruction that it is named after.
pub(super) struct Long<'a, const W: usize, C> {
    pub(super) cpu: C,
    pub(super) memory: Registers<'a>,
    pub(super) state: &'a mut State<W>,
}

impl<const W: usize, C: Cpu> Long<'_, W, C> {
    #[inline(always)]
    fn set(&self, register: Register) -> Wide<W> {
        self.memory.get(register)
    }

    #[inline(always)]
    pub(super) fn image_by_fan(mut self, op: &Instruction) {
        let ImageByFan { to, from, ref fan } = *op else { unreachable!() };
        self.memory.set(to, rays::image_by_fan(self.cpu, self.set(from), fan));
    }

    #[inline(always)]
    pub(super) fn gather(mut self, op: &Instruction) {
        let Gather { to, from, seen, ref pairs } = *op else { unreachable!() };
        let (from, earlier) = (self.set(from), seen.map_or([Wide::EMPTY; 2], |seen| [self.set(seen), self.set(to)]));
        if seen.is_none() || !(from ^ earlier[0]).is_empty() {
            self.memory.set(seen.unwrap_or(to), from);
            self.memory.set(to, scans::gather(self.cpu, from, earlier, pairs, &mut self.state.work));
        }
    }

    #[inline(always)]
    pub(super) fn sight(mut self, op: &Instruction) {
        let Sight { to, from, through, keep, flip, ref fan } = *op else { unreachable!() };
        let seen = rays::sight(self.cpu, self.set(from), self.set(through), fan);
        self.memory.set(to, seen & self.set(keep).flipped(flip as u64));
    }

    #[inline(always)]
    pub(super) fn flanked(mut self, op: &Instruction) {
        let Flanked { to, from, mine, theirs, ref fan } = *op else { unreachable!() };
        self.memory.set(to, rays::flanked(self.cpu, self.set(from), self.set(mine), self.set(theirs), fan));
    }

    #[inline(always)]
    pub(super) fn flankers(mut self, op: &Instruction) {
        let Flankers { to, mine, theirs, keep, ref fan } = *op else { unreachable!() };
        self.memory.set(to, rays::flankers(self.cpu, self.set(mine), self.set(theirs), fan) & self.set(keep));
    }

    /// Says whether the group meets its target.
    #[inline(always)]
    pub(super) fn growing_group(mut self, op: &Instruction) -> bool {
        let GrowingGroup { to, halo, seeds, within, target, ref neighbours, .. } = *op else { unreachable!() };
        let (cpu, mut group, mut touching, within) = (self.cpu, self.set(to), self.set(halo), self.set(within));
        if !(group - within).is_empty() {
            let (seeds, work) = (self.set(seeds), &mut self.state.work);
            [group, touching] = apart!(cpu, rays::flood(cpu, seeds, within, neighbours, work));
        }
        let [group, touching] = rays::grow(group, touching, within, &neighbours.rows);
        self.memory.set(to, group);
        self.memory.set(halo, touching);
        !(group & self.set(target)).is_empty()
    }

    #[inline(always)]
    pub(super) fn has_by_shapes(self, op: &Instruction) -> bool {
        let IfHasByShapes { set, ref shapes, .. } = *op else { unreachable!() };
        scans::has_shape(self.cpu, self.set(set), shapes)
    }

    #[inline(always)]
    pub(super) fn repeated(self, op: &Instruction) -> bool {
        let IfRepeated { times, ref aside, .. } = *op else { unreachable!() };
        self.state.history.repeats(self.memory.position(self.state.position_len), self.memory.number(times), aside)
    }

    /// Says whether there is a next member.
    #[inline(always)]
    pub(super) fn next_member(mut self, op: &Instruction, left: usize) -> Result<bool, Cause> {
        let NextMember { index, within, cost, ref rows, .. } = *op else { unreachable!() };
        let start = (self.memory.number(index) + 1) as usize;
        let found = scans::next_member(self.set(within), rows, start);
        let scanned = found.map_or(rows.len(), |found| found * W) - start * W;
        self.state.spend(u64::from(cost) + scanned as u64 / 2, left)?;
        self.memory.set_number(index, found.unwrap_or(0) as i64);
        Ok(found.is_some())
    }

    #[inline(always)]
    pub(super) fn offer(self, op: &Instruction) -> Result<(), Cause> {
        let Instruction::Offer { cells, extra, shift, weight, make, base } = *op else { unreachable!() };
        let base = base.wrapping_add((self.memory.number(extra) << shift) as u64);
        let offer = Offer { cells: self.set(cells), base, stride: TO_ONLY, make };
        self.state.offers.add_checked(offer, self.memory.number(weight))
    }

    #[inline(always)]
    pub(super) fn offer_steps(self, op: &Instruction) {
        let (OfferSteps { offers } | ChooseStep { offers, .. }) = op else { unreachable!() };
        self.state.offers.add_steps(offers, &self.memory);
    }

    #[inline(always)]
    pub(super) fn offer_members(self, op: &Instruction) -> Result<(), Cause> {
        let OfferMembers { within, count, make, base, ref members } = *op else { unreachable!() };
        let mut cells = Wide::EMPTY;
        cells.0[0] = scans::members_within(self.cpu, self.set(within), members) & u64::MAX >> (64 - count);
        self.state.offers.add_checked(Offer { cells, base, stride: TO_ONLY, make }, 0)
    }

    #[inline(always)]
    pub(super) fn offer_each(self, op: &Instruction) -> Result<(), Cause> {
        let OfferEach { origins, through, keep, flip, make, base, ref reach } = *op else { unreachable!() };
        let (origins, through, keep) = (self.set(origins), self.set(through), self.set(keep).flipped(flip as u64));
        self.state.work += (origins.len() * (2 + W)) as u64;
        for from in origins {
            let cells = match reach {
                Reach::Rows(rows) => rays::row(rows, from),
                Reach::Sight(lines) => rays::sight_from_cell(from, through, lines),
            };
            self.state.offers.add(Offer::from_cell(base, from, cells & keep, make));
        }
        self.state.offers.check_count()
    }

    #[inline(always)]
    pub(super) fn offer_sowings(self, op: &Instruction) {
        let (OfferSowings { cells, make, base, ref paths } | ChooseSowing { cells, make, base, ref paths, .. }) = *op
        else {
            unreachable!()
        };
        let cells = self.set(cells);
        self.state.work += 2 * cells.len() as u64;
        cells.for_each_cell(|from| {
            if let Some(to) = self.state.piles.landing_along(&self.memory, from, &paths[from]) {
                self.state.offers.add(Offer::from_cell(base, from, Wide::of(to), make));
            }
        });
    }

    /// Draws with the run's generator, and says where the move is tried.
    #[inline(always)]
    pub(super) fn draw(mut self, op: &Instruction, moved: MoveRegisters, left: usize) -> Result<Label, Cause> {
        let Draw { cost } = *op else { unreachable!() };
        self.state.spend(cost.into(), left)?;
        let place = self.state.offers.draw(self.cpu, &mut self.state.run.rng);
        let (drawn, check) = self.state.offers.at(place);
        (self.state.run.drawn, self.state.run.drawn_at) = (drawn, place);
        self.memory.set_move(moved, drawn);
        Ok(check)
    }
}
