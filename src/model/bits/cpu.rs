//! The instructions that only some processors have, each with a portable stand-in.

/// A way to run bit operations, four words side by side where that helps.
pub(crate) trait Cpu: Copy + Send + 'static {
    type Lanes: Copy;

    /// Runs `work` in a function of its own that may use this processor's instructions. Only what
    /// is inlined into that function gets them, so `work` must be `#[inline(always)]` all the way down.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    /// The set bit of `word` that has `rank` others below it.
    fn nth_bit(self, word: u64, rank: u32) -> u64;

    fn lanes(self, words: [u64; 4]) -> Self::Lanes;
    fn splat(self, word: u64) -> Self::Lanes;
    fn and(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn or(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn without(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn add(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn subtract(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    /// Shifts of 64 or more give 0.
    fn shift_up(self, a: Self::Lanes, by: Self::Lanes) -> Self::Lanes;
    fn shift_down(self, a: Self::Lanes, by: Self::Lanes) -> Self::Lanes;
    /// All ones in each lane that is 0, and 0 in the others.
    fn where_zero(self, a: Self::Lanes) -> Self::Lanes;
    fn is_zero(self, a: Self::Lanes) -> bool;
    /// The bits of any lane.
    fn merge(self, a: Self::Lanes) -> u64;
}

/// Runs `work` with popcount, BMI2 and AVX2 if the processor has them. See [`Cpu::run`].
pub(crate) fn with_fast_instructions<T>(work: impl FnOnce() -> T) -> T {
    match Modern::detect() {
        Some(cpu) => cpu.run(work),
        None => work(),
    }
}

/// Any processor.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

macro_rules! lane_by_lane {
    ($($name:ident: |$a:ident, $b:ident| $result:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, a: [u64; 4], b: [u64; 4]) -> [u64; 4] {
            let one = |$a: u64, $b: u64| $result;
            [one(a[0], b[0]), one(a[1], b[1]), one(a[2], b[2]), one(a[3], b[3])]
        }
    )*};
}

impl Cpu for Portable {
    type Lanes = [u64; 4];

    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn nth_bit(self, word: u64, rank: u32) -> u64 {
        let rest = (0..rank).fold(word, |rest, _| rest & rest.wrapping_sub(1));
        rest & rest.wrapping_neg()
    }

    #[inline(always)]
    fn lanes(self, words: [u64; 4]) -> [u64; 4] {
        words
    }

    #[inline(always)]
    fn splat(self, word: u64) -> [u64; 4] {
        [word; 4]
    }

    lane_by_lane! {
        and: |a, b| a & b;
        or: |a, b| a | b;
        without: |a, b| a & !b;
        add: |a, b| a.wrapping_add(b);
        subtract: |a, b| a.wrapping_sub(b);
        shift_up: |a, by| a.unbounded_shl(by as u32);
        shift_down: |a, by| a.unbounded_shr(by as u32);
    }

    #[inline(always)]
    fn where_zero(self, a: [u64; 4]) -> [u64; 4] {
        a.map(|lane| u64::from(lane == 0).wrapping_neg())
    }

    #[inline(always)]
    fn is_zero(self, a: [u64; 4]) -> bool {
        self.merge(a) == 0
    }

    #[inline(always)]
    fn merge(self, a: [u64; 4]) -> u64 {
        a[0] | a[1] | a[2] | a[3]
    }
}

#[cfg(target_arch = "x86_64")]
pub(crate) use x86::Modern;

/// Other processors have popcount anyway, and the compiler vectorises the portable lanes.
#[cfg(not(target_arch = "x86_64"))]
pub(crate) type Modern = Portable;

#[cfg(not(target_arch = "x86_64"))]
impl Portable {
    pub(crate) fn detect() -> Option<Self> {
        None
    }
}

// SAFETY, for the whole module: a `Modern` is made only by `detect`, after the processor has been
// found to have every instruction used here, and none of them touches memory.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86 {
    use std::arch::x86_64::*;

    /// Proof that the processor has popcount, LZCNT, BMI1, BMI2 and AVX2.
    #[derive(Clone, Copy)]
    pub(crate) struct Modern(());

    impl Modern {
        /// Setting `TITTAT_PORTABLE` hides the instructions, so that the other path can be tried.
        pub(crate) fn detect() -> Option<Self> {
            static FOUND: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
                is_x86_feature_detected!("avx2")
                    && is_x86_feature_detected!("bmi1")
                    && is_x86_feature_detected!("bmi2")
                    && is_x86_feature_detected!("lzcnt")
                    && is_x86_feature_detected!("popcnt")
                    && std::env::var_os("TITTAT_PORTABLE").is_none()
            });
            FOUND.then_some(Self(()))
        }
    }

    /// A method of the closure, so that the compiler builds it with the closure's module and not this one.
    trait Work<T>: FnOnce() -> T + Sized {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        unsafe fn with_features(self) -> T {
            self()
        }
    }

    impl<T, F: FnOnce() -> T> Work<T> for F {}

    macro_rules! instructions {
        ($($name:ident($($argument:ident: $ty:ty),*) -> $result:ty = $body:expr;)*) => {$(
            #[inline(always)]
            fn $name(self, $($argument: $ty),*) -> $result {
                unsafe { $body }
            }
        )*};
    }

    impl super::Cpu for Modern {
        type Lanes = __m256i;

        #[inline(always)]
        fn run<T>(self, work: impl FnOnce() -> T) -> T {
            unsafe { work.with_features() }
        }

        instructions! {
            nth_bit(word: u64, rank: u32) -> u64 = _pdep_u64(1_u64.wrapping_shl(rank), word);
            lanes(words: [u64; 4]) -> __m256i = std::mem::transmute::<[u64; 4], __m256i>(words);
            splat(word: u64) -> __m256i = _mm256_set1_epi64x(word as i64);
            and(a: __m256i, b: __m256i) -> __m256i = _mm256_and_si256(a, b);
            or(a: __m256i, b: __m256i) -> __m256i = _mm256_or_si256(a, b);
            without(a: __m256i, b: __m256i) -> __m256i = _mm256_andnot_si256(b, a);
            add(a: __m256i, b: __m256i) -> __m256i = _mm256_add_epi64(a, b);
            subtract(a: __m256i, b: __m256i) -> __m256i = _mm256_sub_epi64(a, b);
            shift_up(a: __m256i, by: __m256i) -> __m256i = _mm256_sllv_epi64(a, by);
            shift_down(a: __m256i, by: __m256i) -> __m256i = _mm256_srlv_epi64(a, by);
            where_zero(a: __m256i) -> __m256i = _mm256_cmpeq_epi64(a, _mm256_setzero_si256());
            is_zero(a: __m256i) -> bool = _mm256_testz_si256(a, a) != 0;
            merge(a: __m256i) -> u64 = {
                let halves = _mm_or_si128(_mm256_castsi256_si128(a), _mm256_extracti128_si256::<1>(a));
                _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
            };
        }
    }
}
