//! Recursion over nested regions that never overflows the stack.

/// How many levels share one stack: few enough for a 2 MB stack in a debug build.
const LEVELS_PER_STACK: usize = 32;

/// Runs `work`, which is the level `depth` of a recursion. Every so many levels it runs on a fresh stack.
#[inline]
pub(crate) fn deeper<T: Send>(depth: usize, work: impl FnOnce() -> T + Send) -> T {
    if depth == 0 || !depth.is_multiple_of(LEVELS_PER_STACK) {
        work()
    } else {
        on_fresh_stack(Box::new(work))
    }
}

#[cold]
fn on_fresh_stack<T: Send>(work: Box<dyn FnOnce() -> T + Send + '_>) -> T {
    super::threads::join(|| (), work).1
}
