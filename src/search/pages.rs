//! Memory for hash tables that are far larger than the processor's caches.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::Shortfall;

/// Zeroed memory, in huge pages where the system has them: a table is then not slowed by misses in
/// the cache of addresses.
#[cfg(feature = "system")]
pub(crate) struct Pages(memmap2::MmapMut);

#[cfg(not(feature = "system"))]
pub(crate) struct Pages(Vec<u64>);

impl Pages {
    #[cfg(feature = "system")]
    pub(crate) fn new(bytes: usize) -> Result<Self, Shortfall> {
        let memory = memmap2::MmapMut::map_anon(bytes).map_err(|_| Shortfall::Memory)?;
        // Only advice: small pages work as well.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self(memory))
    }

    #[cfg(not(feature = "system"))]
    pub(crate) fn new(bytes: usize) -> Result<Self, Shortfall> {
        let mut words = Vec::new();
        words.try_reserve_exact(bytes.div_ceil(8)).map_err(|_| Shortfall::Memory)?;
        words.resize(bytes.div_ceil(8), 0);
        Ok(Self(words))
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    pub(crate) fn items<T: FromBytes + Immutable + KnownLayout>(&self) -> &[T] {
        <[T]>::ref_from_bytes(self.0.as_bytes()).expect("pages are aligned, and hold whole items")
    }

    pub(crate) fn items_mut<T: FromBytes + IntoBytes + KnownLayout>(&mut self) -> &mut [T] {
        <[T]>::mut_from_bytes(self.0.as_mut_bytes()).expect("pages are aligned, and hold whole items")
    }
}

/// Starts fetching something that will be read soon.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn prefetch<T>(item: &T) {
    // SAFETY: every x86-64 processor has this instruction, and it changes nothing that a program can see.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(std::ptr::from_ref(item).cast(), _MM_HINT_T0);
    }
}

/// Multiplies, and folds the high half of the product into the low.
#[inline(always)]
pub(crate) fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
