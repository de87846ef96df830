//! Starting threads. No part of that is generic, since each copy of it would slow every build.

/// That of a main thread, so that what fits there fits on the others.
const STACK_BYTES: usize = 8 << 20;

pub(crate) type Task<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Runs `own` here, and each of `tasks` on a thread of its own. A task that gets no thread is dropped.
pub(crate) fn run_beside(tasks: Vec<Task<'_>>, own: Box<dyn FnOnce() + '_>) {
    std::thread::scope(|scope| {
        let mut running = Vec::new();
        for task in tasks {
            running
                .extend(std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, task).ok());
        }
        own();
        for thread in running {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}

/// Runs `own` here and `other` on a new thread, or afterwards where there are no threads to be had.
pub(crate) fn join<A, B: Send>(own: impl FnOnce() -> A, other: impl FnOnce() -> B + Send) -> (A, B) {
    let (mut other, mut own_outcome, mut other_outcome) = (Some(other), None, None);
    let mut run_other = || {
        if let Some(other) = other.take() {
            other_outcome = Some(other());
        }
    };
    run_beside(vec![Box::new(&mut run_other)], Box::new(|| own_outcome = Some(own())));
    run_other();
    own_outcome.zip(other_outcome).expect("both have run, on one thread or the other")
}
