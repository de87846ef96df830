//! Shares work on sibling ops among threads, so that the outcome is that of doing it in order.

use std::sync::LazyLock;
use std::sync::mpsc::sync_channel;

use super::{Ir, Op};

/// About how many ops make one piece of work: enough to outweigh handing it over.
const OPS_PER_PIECE: usize = 4096;
const MOST_THREADS: usize = 16;

/// A run of sibling ops, and what a helper thread made of it, if one did.
pub(crate) type Piece<'a, T> = (&'a [Op], Option<T>);

impl Ir {
    /// Whether sharing out the ops from `first` to `last` might pay.
    #[inline]
    pub(crate) fn is_worth_sharing(&self, first: Op, last: Op) -> bool {
        // Ops are mostly numbered in the order of the text, so the distance estimates how many lie between.
        first.index().abs_diff(last.index()) >= 2 * OPS_PER_PIECE && self.uses_threads() && threads() > 1
    }
}

fn threads() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    (*COUNT).min(MOST_THREADS)
}

/// Cuts `ops` into pieces and hands each to `finish`, in order, on this thread. Helper threads work ahead on
/// some of them, each with a worker from `new_worker`; `finish` does the others itself.
pub(crate) fn share<T: Send, W: FnMut(&[Op]) -> T>(
    ir: &Ir,
    ops: &[Op],
    new_worker: impl Fn() -> W + Sync,
    mut finish: impl FnMut(Piece<'_, T>),
) {
    let pieces = cut(ir, ops);
    let lanes = threads().min(pieces.len());
    std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..lanes)
            .map(|lane| {
                // The bound keeps a helper from holding more than a few finished pieces.
                let (sender, receiver) = sync_channel(2);
                let (pieces, new_worker) = (&pieces, &new_worker);
                let help = move || {
                    let mut work = new_worker();
                    pieces
                        .iter()
                        .skip(lane)
                        .step_by(lanes)
                        .try_for_each(|piece| sender.send(work(piece)).ok());
                };
                // If no thread starts, the receiver finds the channel closed and its pieces are done here.
                let _ = std::thread::Builder::new().spawn_scoped(scope, help);
                receiver
            })
            .collect();
        for (index, &piece) in pieces.iter().enumerate() {
            let helper = (index % lanes).checked_sub(1).map(|helper| &helpers[helper]);
            finish((piece, helper.and_then(|helper| helper.recv().ok())));
        }
    });
}

fn cut<'a>(ir: &Ir, ops: &'a [Op]) -> Vec<&'a [Op]> {
    let mut weight = 0;
    let pieces = ops.chunk_by(|op, next| {
        weight += if op.regions(ir).is_empty() { 1 } else { op.index().abs_diff(next.index()) };
        weight < OPS_PER_PIECE || std::mem::take(&mut weight) == 0
    });
    pieces.collect()
}
