//! Recursion over nested regions that never overflows the stack.

/// How many levels share one stack: few enough for a 2 MB stack in a debug build.
const LEVELS_PER_STACK: usize = 32;
const STACK_BYTES: usize = 4 << 20;

/// Runs `work`, which is the level `depth` of a recursion. Every so many levels it runs on a fresh stack.
#[inline]
pub(crate) fn deeper<T: Send>(depth: usize, work: impl FnOnce() -> T + Send) -> T {
    if depth == 0 || !depth.is_multiple_of(LEVELS_PER_STACK) { work() } else { on_fresh_stack(work) }
}

#[cold]
fn on_fresh_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let mut work = Some(work);
    let done = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let running = thread.spawn_scoped(scope, || work.take().map(|work| work())).ok()?;
        running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    // Where there are no threads to be had, the current stack has to do.
    done.or_else(|| work.map(|work| work())).expect("the work runs on one stack or the other")
}
