//! Memory for hash tables that are far larger than the processor's caches.

use memmap2::MmapMut;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::Shortfall;

/// Zeroed memory, in huge pages where the system has them: a table is then not slowed by misses in
/// the cache of addresses.
pub(super) struct Pages(MmapMut);

impl Pages {
    pub(super) fn new(bytes: usize) -> Result<Self, Shortfall> {
        let memory = MmapMut::map_anon(bytes).map_err(|_| Shortfall::Memory)?;
        // Only advice: small pages work as well.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self(memory))
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.len()
    }

    pub(super) fn items<T: FromBytes + Immutable + KnownLayout>(&self) -> &[T] {
        <[T]>::ref_from_bytes(&self.0).expect("pages are aligned, and hold whole items")
    }

    pub(super) fn items_mut<T: FromBytes + IntoBytes + KnownLayout>(&mut self) -> &mut [T] {
        <[T]>::mut_from_bytes(&mut self.0).expect("pages are aligned, and hold whole items")
    }
}

/// Starts fetching something that will be read soon.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(super) fn prefetch<T>(item: &T) {
    // SAFETY: every x86-64 processor has this instruction, and it changes nothing that a program can see.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(std::ptr::from_ref(item).cast(), _MM_HINT_T0);
    }
}

/// Multiplies, and folds the high half of the product into the low.
#[inline(always)]
pub(super) fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
