//! Recursion over nested IR that never overflows the stack.
//!
//! Hand-written syntax recurses through the parser and the printer, so those can't be loops.

/// Shallow IR never asks how much stack is left, since a thread's first asking is slow.
const UNCHECKED_LEVELS: usize = 8;
/// The stack that one level may use. Most of it is for the deepest affine expression, in a debug build.
const RED_ZONE_BYTES: usize = 1280 << 10;
/// That of a main thread, so that what fits there fits on the others.
pub(super) const STACK_BYTES: usize = 8 << 20;

/// Runs `work`, which is the level `depth` of a recursion, on a fresh stack if this one runs low.
#[inline]
pub(crate) fn deeper<T>(depth: usize, work: impl FnOnce() -> T) -> T {
    if depth < UNCHECKED_LEVELS { work() } else { stacker::maybe_grow(RED_ZONE_BYTES, STACK_BYTES, work) }
}
