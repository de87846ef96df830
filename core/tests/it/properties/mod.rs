//! Seeded random tests, each against a plain definition of what should hold.

mod dominance;
mod edits;
mod round_trip;

use fastrand::Rng;

/// Runs `test` for each of `count` seeds, and names the one that fails.
fn for_seeds(count: u64, test: impl Fn(&mut Rng)) {
    for seed in 0..count {
        let outcome =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(&mut Rng::with_seed(seed))));
        assert!(outcome.is_ok(), "seed {seed} fails");
    }
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn some<T>(rng: &mut Rng, most: usize, mut make: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(..=most)).map(|_| make(rng)).collect()
}
