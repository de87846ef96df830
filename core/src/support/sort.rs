//! One sort for all types. Each use of the standard one compiles a large copy of it, in every user's first build.

use std::cmp::Ordering;

/// A stable sort, which costs one pass if `items` are in order already.
#[inline]
pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

/// Like [`by_key`], for keys that borrow from the items.
#[inline]
pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() > 1 {
        for (a, b) in swaps(items.len(), &|a, b| compare(&items[a], &items[b])) {
            items.swap(a, b);
        }
    }
}

/// The swaps that sort `len` items, which `compare` knows by their present places.
fn swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if (1..len).all(|at| compare(at - 1, at).is_le()) {
        return swaps;
    }
    let mut sources: Vec<usize> = (0..len).collect();
    sources.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    for start in 0..len {
        // Along each cycle, every place fetches its item from its source.
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start {
                break;
            }
            swaps.push((at, source));
            at = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in 0..100 {
            let mut ours: Vec<(u8, usize)> = (0..len).map(|at| (random.u8(..20), at)).collect();
            let mut standard = ours.clone();
            super::by_key(&mut ours, |&(key, _)| key);
            standard.sort_by_key(|&(key, _)| key);
            assert_eq!(ours, standard);
        }
    }
}
