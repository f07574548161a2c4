//! Room for deep recursion.

/// Runs one level of a recursion whose depth a rule file decides, on more stack if need be.
pub(crate) fn deep<T>(level: impl FnOnce() -> T) -> T {
    with_room(128 << 10, level)
}

/// Runs some work with at least `bytes` of stack left. In WebAssembly the stack cannot grow: the linker sets its size.
pub(super) fn with_room<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    const GROWTH: usize = 2 << 20;
    cfg_select! {
        target_family = "wasm" => {
            let _ = (bytes, GROWTH);
            work()
        }
        _ => stacker::maybe_grow(bytes, GROWTH, work),
    }
}
