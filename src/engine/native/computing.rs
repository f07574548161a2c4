//! The machine code for some of [`Compute`] and [`Change`]. A helper carries out the rest.

use super::Exit;
use super::words::Word::{self, Held, Known};
use super::words::ZERO;
use super::writer::Writer;
use crate::engine::plan::{Along, Change, Compute, Register};

/// More than this are added up by a helper's loop.
const MOST_WEIGHTS: usize = 24;

impl Writer<'_> {
    /// The address of the register whose number is in this one.
    fn indirect(&mut self, address: Register) -> Word {
        let register = self.number(address);
        self.require_below(register, self.plan.memory.len());
        self.item(Held(self.memory), register, 8)
    }

    /// `None`, with nothing written, for those that are left to a helper.
    pub(super) fn compute(&mut self, instruction: &Compute) -> Option<()> {
        let (to, result) = match *instruction {
            Compute::LoadSet { to, address } => {
                let address = self.indirect(address);
                (to, self.load_set(address, 0))
            }
            Compute::Load { to, address } => {
                let address = self.indirect(address);
                (to, vec![self.load(address, 0)])
            }
            Compute::StoreSet { address, from } | Compute::Store { address, from } => {
                let is_set = matches!(instruction, Compute::StoreSet { .. });
                let (address, words) =
                    (self.indirect(address), if is_set { self.set(from) } else { vec![self.number(from)] });
                self.store_all(address, &words);
                self.forget_memory();
                return Some(());
            }
            Compute::Group { to, seeds, within, ref neighbours } => {
                let fan = neighbours.fan.as_ref().filter(|fan| fan.len() <= 2 && self.is_small_fan(fan))?;
                let (seeds, within) = (self.set(seeds), self.set(within));
                (to, self.group(&seeds, &within, fan))
            }
            Compute::Walk { walk: Along::Jump, to, from, through, ref rays, .. } => {
                (to, self.jumps(from, through, rays)?)
            }
            Compute::Between { to, a, b, ref lines } if self.width <= 2 => {
                let (a, b) = (self.number(a), self.number(b));
                (to, self.between(a, b, lines))
            }
            Compute::Calculate { to, a, b, ref operation } => {
                let (a, b) = (self.number(a), self.number(b));
                (to, vec![self.calculate(operation, a, b)?])
            }
            Compute::Weigh { to, set, ref weights } if weights.len() * self.width <= MOST_WEIGHTS => {
                let mut sum = ZERO;
                for (class, weight) in weights.iter() {
                    let cells = self.combine(set, Self::and, *class);
                    let count = self.count(&cells);
                    sum = self.item(sum, count, *weight as usize);
                }
                (to, vec![sum])
            }
            Compute::OnlyCell { to, set } => {
                let set = self.set(set);
                let (count, first) = (self.count(&set), self.first(&set));
                let is_single = self.is_equal(count, Known(1));
                (to, vec![self.select(is_single, first, Word::of(self.host.no_cell))])
            }
            Compute::Lowest { to, set } => {
                let set = self.set(set);
                let others = self.without_first(&set);
                (to, self.pairwise(&set, Self::xor, &others))
            }
            Compute::Height { to, set, piles } if self.counted_piles().is_some() => {
                let set = self.set(set);
                (to, vec![self.total_height(piles, &set)])
            }
            Compute::Higher { to, height, piles } => (to, vec![self.higher(piles, height)?]),
            _ => return None,
        };
        self.put(to, &result);
        Some(())
    }

    pub(super) fn change(&mut self, instruction: &Change) {
        match *instruction {
            Change::Clear { cells, first, sets } => {
                let cells = self.set(cells);
                self.clear(&cells, first, sets);
            }
            Change::CopyWords { to, from, words } if self.has_short_positions() => {
                for at in 0..words {
                    let word = self.number(from + at);
                    self.set_number(to + at, word);
                }
            }
            Change::Sow { ref paths } if self.sow(paths).is_some() => {}
            Change::FinishBest { .. } => {
                self.delegate(self.host.helpers.change);
                self.leave(Exit::Stopped);
            }
            Change::Lose { .. } => {
                let is_over = self.delegate(self.host.helpers.change);
                self.leave_if(is_over, true, Exit::Stopped);
            }
            _ => _ = self.try_delegating(self.host.helpers.change),
        }
    }
}
