//! Shares work on ops among threads, so that the outcome is that of doing it in order.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::sync_channel;
use std::sync::{LazyLock, Mutex, PoisonError};

use super::{Ir, Op};
use crate::support::threads::{Task, run_beside};

/// About how many ops make one piece of work: enough to outweigh handing it over.
const OPS_PER_PIECE: usize = 2048;
/// How many pieces each thread may work ahead, which bounds the memory that finished ones hold.
const PIECES_AHEAD: usize = 4;
const MOST_THREADS: usize = 16;

/// A run of items of work: the first, and how many there are.
pub(crate) type Piece<I> = (I, usize);

impl Ir {
    pub(crate) fn may_share(&self) -> bool {
        self.uses_threads() && threads() > 1
    }

    /// Whether sharing out work on all within `op` might pay.
    pub(crate) fn is_large(&self, op: Op) -> bool {
        op.walk(self).nth(4 * OPS_PER_PIECE).is_some() && self.may_share()
    }

    /// Whether sharing out the ops from `first` to `last` might pay.
    #[inline]
    pub(crate) fn is_worth_sharing(&self, first: Op, last: Op) -> bool {
        // Ops are mostly numbered in the order of the text, so the distance estimates how many lie between.
        first.index().abs_diff(last.index()) >= 4 * OPS_PER_PIECE && self.may_share()
    }
}

/// How many work at once, counting the one that shares out.
pub(crate) fn threads() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    (*COUNT).min(MOST_THREADS)
}

/// Cuts `items`, each with the op that it stands for if any, into pieces of about equal work.
pub(crate) fn cut<I>(ir: &Ir, items: impl Iterator<Item = (I, Option<Op>)>) -> Vec<Piece<I>> {
    let (mut pieces, mut weight, mut previous) = (Vec::<Piece<I>>::new(), 0, None);
    for (item, op) in items {
        match pieces.last_mut() {
            Some((_, count)) if weight < OPS_PER_PIECE => *count += 1,
            _ => {
                pieces.push((item, 1));
                weight = 0;
            }
        }
        let Some(op) = op else { continue };
        let before = previous.replace(op).filter(|_| !op.regions(ir).is_empty());
        weight += before.map_or(1, |before| op.index().abs_diff(before.index()));
    }
    pieces
}

/// Hands each of `pieces` to `finish` until that breaks off, in order and on this thread, with what one of the
/// `workers` has made of it ahead of time, if one has.
pub(crate) fn share<P: Copy + Sync, T: Send>(
    pieces: &[P],
    workers: impl Iterator<Item = impl FnMut(P) -> T + Send>,
    mut finish: impl FnMut(P, Option<T>) -> ControlFlow<()>,
) {
    let outcomes: Vec<Mutex<Option<T>>> = pieces.iter().map(|_| Mutex::new(None)).collect();
    let outcome = |at: usize| outcomes[at].lock().unwrap_or_else(PoisonError::into_inner);
    let mut by_index: Vec<Worker<'_>> = Vec::new();
    for mut work in workers.take(threads().min(pieces.len())) {
        by_index.push(Box::new(move |at| *outcome(at) = Some(work(pieces[at]))));
    }
    schedule(pieces.len(), by_index, &mut |at| finish(pieces[at], outcome(at).take()));
}

type Worker<'a> = Box<dyn FnMut(usize) + Send + 'a>;

/// Each thread takes the next piece that is free. So none sleeps while there is work, and one that starts late
/// holds nothing up.
fn schedule(count: usize, mut workers: Vec<Worker<'_>>, finish: &mut dyn FnMut(usize) -> ControlFlow<()>) {
    let (next, window) = (AtomicUsize::new(0), PIECES_AHEAD * workers.len());
    let claim = |end: usize| {
        let advance = |at| (at < end.min(count)).then_some(at + 1);
        next.fetch_update(Ordering::Relaxed, Ordering::Relaxed, advance).ok()
    };
    let Some(mut own_work) = workers.pop() else { return };
    let (sender, receiver) = sync_channel(window);
    let mut helpers: Vec<Task<'_>> = Vec::new();
    for mut work in workers {
        let sender = sender.clone();
        helpers.push(Box::new(move || {
            while let Some(at) = claim(count) {
                work(at);
                if sender.send(at).is_err() {
                    break;
                }
            }
        }));
    }
    drop(sender);
    let lead = move || {
        let mut is_done = vec![false; count];
        for turn in 0..count {
            while !is_done[turn] {
                let at = match receiver.try_recv().map_err(|_| claim(turn + window)) {
                    Ok(at) => at,
                    Err(Some(at)) if at == turn => at,
                    Err(Some(at)) => {
                        own_work(at);
                        at
                    }
                    // Without senders a helper has panicked, which is passed on below.
                    Err(None) => receiver.recv().unwrap_or(turn),
                };
                is_done[at] = true;
            }
            if finish(turn).is_break() {
                break;
            }
        }
    };
    run_beside(helpers, Box::new(lead));
}
