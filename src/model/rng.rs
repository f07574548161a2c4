//! Random numbers that repeat under a seed on every machine and in every release.

/// The wyrand generator: one multiplication a number, which matters at a few nanoseconds a move.
#[derive(Clone, Debug)]
#[repr(transparent)]
pub(crate) struct Rng(u64);

impl Rng {
    /// For calls that need a generator and draw nothing from it.
    pub(crate) const UNUSED: Self = Self(0);
    pub(crate) const INCREMENT: u64 = 0x2d35_8dcc_aa6c_78a5;
    pub(crate) const SCRAMBLE: u64 = 0x8bb8_4b93_962e_acc9;

    pub(crate) fn new(seed: u64) -> Self {
        // Mixed once, so that neighbouring seeds do not share a stream.
        Self(Self(seed).next())
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(Self::INCREMENT);
        let product = u128::from(self.0) * u128::from(self.0 ^ Self::SCRAMBLE);
        product as u64 ^ (product >> 64) as u64
    }

    /// A number in `0..bound`.
    #[inline(always)]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next()) * bound as u128) >> 64) as usize
    }

    /// The Fisher–Yates shuffle.
    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// An index, chosen in proportion to these positive weights.
    pub(crate) fn weighted(&mut self, weights: &[u64]) -> usize {
        let total: u128 = weights.iter().copied().map(u128::from).sum();
        let mut left = match usize::try_from(total) {
            Ok(total) => self.below(total) as u128,
            Err(_) => (u128::from(self.next()) << 64 | u128::from(self.next())) % total,
        };
        let chosen = weights.iter().position(|&weight| {
            let here = left < u128::from(weight);
            left = left.wrapping_sub(weight.into());
            here
        });
        chosen.unwrap_or_default()
    }
}
