//! Room for deep recursion.

/// Runs one level of a recursion whose depth a rule file decides, on more stack if need be.
pub(crate) fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 * 1024, 2 * 1024 * 1024, level)
}
