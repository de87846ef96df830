//! The dominator tree of random graphs agrees with the definition of dominance.

use odessa::analysis::DominatorTree;
use odessa::prelude::*;

use super::{for_seeds, some};

/// Which blocks can be reached from the first without passing `avoided`.
fn reachable(edges: &[Vec<usize>], avoided: Option<usize>) -> Vec<bool> {
    let mut seen = vec![false; edges.len()];
    let mut pending = vec![0];
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !std::mem::replace(&mut seen[block], true) {
            pending.extend(&edges[block]);
        }
    }
    seen
}

#[test]
fn a_block_dominates_those_that_no_path_reaches_without_it() {
    let cx = Context::new();
    for_seeds(400, |rng| {
        let count = rng.usize(2..24);
        let edges: Vec<Vec<usize>> = (0..count).map(|_| some(rng, 3, |rng| rng.usize(1..count))).collect();
        let mut ir = Ir::new(&cx);
        let region = Region::new(&mut ir);
        let blocks: Vec<Block> = (0..count).map(|_| region.add_block(&mut ir, [])).collect();
        for (&block, targets) in blocks.iter().zip(&edges) {
            let branch =
                OpState::unregistered(&cx, "x.br").unwrap().successors(targets.iter().map(|&to| blocks[to]));
            Builder::new(&mut ir, InsertPoint::End(block)).create(branch).unwrap();
        }
        let tree = DominatorTree::new(region, &ir);
        let live = reachable(&edges, None);
        for a in 0..count {
            assert_eq!(tree.is_reachable(blocks[a]), live[a]);
            let without = reachable(&edges, Some(a));
            (0..count)
                .for_each(|b| assert_eq!(tree.dominates(blocks[a], blocks[b]), !without[b], "{a} over {b}"));
        }
    });
}
