//! Work on several threads whose outcome is that of doing it in order.
//!
//! The calling thread takes the pieces of a job in turn, and the helpers of a rayon pool only work ahead of it. It
//! does any piece itself that no helper has started, and a helper never waits. So a job ends even if no helper ever
//! comes: when the pool is busy with another job, or the platform has no threads.

use std::ops::ControlFlow;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

const MAX_THREADS: usize = 16;
/// How many pieces each thread may work ahead, which bounds the memory that finished ones hold.
const PIECES_AHEAD: usize = 8;

/// How many threads work at once, counting the caller.
pub(crate) fn count() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    (*CORES).min(MAX_THREADS)
}

/// Runs `own` here, and `other` on a helper or else afterwards.
pub(crate) fn join<A, B: Send>(own: impl FnOnce() -> A, other: impl Fn() -> B + Sync) -> (A, B) {
    let ahead = Mutex::new(None);
    let own_outcome = with_helpers(&|_| *lock(&ahead) = Some(other()), |ask_for_help| {
        ask_for_help(0);
        own()
    });
    let other_outcome = lock(&ahead).take();
    (own_outcome, other_outcome.unwrap_or_else(other))
}

/// Runs `own` here, and offers `help` to this many helpers. They may come only after `own` has done all the work.
pub(crate) fn with_crew<T: Send>(
    helpers: usize,
    own: impl FnOnce(),
    help: impl Fn() -> Option<T> + Sync,
) -> Vec<T> {
    let outcomes = Mutex::new(Vec::new());
    let help = |_| {
        let outcome = help();
        lock(&outcomes).extend(outcome);
    };
    with_helpers(&help, |ask_for_help| {
        (0..helpers).for_each(ask_for_help);
        own();
    });
    outcomes.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// Hands each of `pieces` to `finish` until that breaks off, in order and on this thread, with what one of the
/// `workers` has made of it ahead of time, if one has.
///
/// A parallel iterator would make all of a batch before any is finished. That takes a quarter more time than
/// to let the finishing overlap with the work ahead.
pub(crate) fn share<P: Copy + Sync, T: Send>(
    pieces: &[P],
    workers: impl Iterator<Item = impl FnMut(P) -> T + Send>,
    mut finish: impl FnMut(P, Option<T>) -> ControlFlow<()>,
) {
    let idle_workers = Mutex::new(Vec::from_iter(workers.take(count().min(pieces.len()))));
    let slots: Vec<Mutex<Slot<T>>> = pieces.iter().map(|_| Mutex::new(Slot::Open)).collect();
    let work_ahead = |index: usize| {
        let Ok(mut slot) = slots[index].try_lock() else { return };
        if !matches!(*slot, Slot::Open) {
            return;
        }
        let Some(mut worker) = lock(&idle_workers).pop() else { return };
        *slot = Slot::Ready(worker(pieces[index]));
        lock(&idle_workers).push(worker);
    };
    with_helpers(&work_ahead, |ask_for_help| {
        let mut offered = 1;
        for (turn, &piece) in pieces.iter().enumerate() {
            let window_end = pieces.len().min(turn + PIECES_AHEAD * count());
            (offered..window_end).for_each(ask_for_help);
            offered = window_end;
            // Rather than wait for the helper that has this piece, work ahead too.
            for later in turn + 1..window_end {
                if slots[turn].try_lock().is_ok() {
                    break;
                }
                work_ahead(later);
            }
            if finish(piece, close(&slots[turn])).is_break() {
                break;
            }
        }
        // What is still queued must find nothing to do.
        slots[..offered.min(slots.len())].iter().for_each(|slot| drop(close(slot)));
    });
}

/// The state of a piece. Whoever works on it holds the lock around it.
enum Slot<T> {
    Open,
    Ready(T),
    /// Its turn has come.
    Closed,
}

/// Waits for any work on a piece to end, takes its outcome, and keeps helpers away from then on.
fn close<T>(slot: &Mutex<Slot<T>>) -> Option<T> {
    match std::mem::replace(&mut *lock(slot), Slot::Closed) {
        Slot::Ready(outcome) => Some(outcome),
        Slot::Open | Slot::Closed => None,
    }
}

/// A helper's panic leaves its piece open, and reaches the caller when the job ends.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `lead`, which gets a function that queues a call of `help`. It returns when all those calls have ended.
#[cfg(feature = "parallel")]
fn with_helpers<R>(help: &(dyn Fn(usize) + Sync), lead: impl FnOnce(&dyn Fn(usize)) -> R) -> R {
    // A pool of our own, for its large stacks and so as to leave the program's global one for it to set up.
    static POOL: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
        let helpers = count().checked_sub(1).filter(|&helpers| helpers > 0)?;
        let builder =
            rayon::ThreadPoolBuilder::new().num_threads(helpers).stack_size(super::stack::STACK_BYTES);
        builder.thread_name(|index| format!("odessa-{index}")).build().ok()
    });
    match &*POOL {
        Some(pool) => pool.in_place_scope_fifo(|scope| lead(&|index| scope.spawn_fifo(move |_| help(index)))),
        None => lead(&|_| {}),
    }
}

#[cfg(not(feature = "parallel"))]
fn with_helpers<R>(_help: &(dyn Fn(usize) + Sync), lead: impl FnOnce(&dyn Fn(usize)) -> R) -> R {
    lead(&|_| {})
}
