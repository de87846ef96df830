//! The analyses of control flow, against their definitions on random graphs.

use std::collections::HashSet;

use odessa::analysis::{CallGraph, DominatorTree, Liveness, Loops, PostDominance};
use odessa::prelude::*;

use super::{ops_named, parse};

/// A function of random edges, whose blocks use its argument now and then. Gives its blocks too.
fn random_function(seed: u64) -> (Ir, Op, Vec<Block>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let count = rng.usize(2..10);
    let mut text = "func.func @f(%x: i32) {".to_owned();
    for block in 0..count {
        let label = if block == 0 { String::new() } else { format!("^b{block}:") };
        let targets: Vec<String> =
            (0..rng.usize(..4)).map(|_| format!("^b{}", rng.usize(1..count))).collect();
        let targets = if targets.is_empty() { String::new() } else { format!("[{}]", targets.join(", ")) };
        let user = if rng.u8(..4) == 0 { r#""my.use"(%x) : (i32) -> ()"# } else { "" };
        text += &format!("{label} {user} \"my.end\"(){targets} : () -> ()\n");
    }
    let (ir, module) = parse(&(text + "}"));
    let blocks = ops_named(module, "func.func", &ir)[0].regions(&ir)[0].blocks(&ir).collect();
    (ir, module, blocks)
}

/// The blocks that `start` leads to, itself included, on paths without `avoided`.
fn reach(start: Block, avoided: Option<Block>, ir: &Ir) -> HashSet<Block> {
    let mut seen = HashSet::new();
    let mut pending = vec![start];
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && seen.insert(block) {
            pending.extend(block.successors(ir));
        }
    }
    seen
}

#[test]
fn post_dominance_is_lying_on_every_way_out() {
    let mut checked = 0;
    for (ir, module, blocks) in (0..200).map(random_function) {
        let analysis = module.analysis::<PostDominance>(&ir);
        let can_leave =
            |from, avoided| reach(from, avoided, &ir).iter().any(|it| it.successors(&ir).is_empty());
        for &b in blocks.iter().filter(|&&b| reach(b, None, &ir).iter().all(|&it| can_leave(it, None))) {
            for &a in &blocks {
                assert_eq!(analysis.post_dominates(a, b), !can_leave(b, Some(a)));
                checked += 1;
            }
            assert!(
                analysis.parent(b).is_none_or(|parent| parent != b && analysis.post_dominates(parent, b))
            );
        }
    }
    assert!(checked > 1000);
}

#[test]
fn a_loop_is_what_reaches_a_back_edge_without_its_header() {
    let mut deepest = 0;
    for (ir, module, blocks) in (0..200).map(random_function) {
        let loops = module.analysis::<Loops>(&ir);
        let tree = DominatorTree::new(blocks[0].region(&ir).unwrap(), &ir);
        let live = tree.pre_order();
        for &header in &live {
            let is_latch = |it: &Block| tree.dominates(header, *it) && it.successors(&ir).contains(&header);
            let latches: HashSet<Block> = live.iter().copied().filter(is_latch).collect();
            let is_inside = |it: &Block| {
                *it == header && !latches.is_empty() || !reach(*it, Some(header), &ir).is_disjoint(&latches)
            };
            assert_eq!(HashSet::from_iter(loops.latches(header).iter().copied()), latches);
            assert_eq!(
                HashSet::from_iter(loops.blocks(header)),
                live.iter().copied().filter(is_inside).collect::<HashSet<_>>()
            );
            let around = loops.headers().iter().filter(|&&outer| loops.blocks(outer).contains(&header));
            assert_eq!(loops.depth(header), around.count());
            deepest = deepest.max(loops.depth(header));
        }
    }
    assert!(deepest >= 3);
}

#[test]
fn a_value_is_live_where_a_use_can_be_reached() {
    for (ir, module, blocks) in (0..200).map(random_function) {
        let liveness = module.analysis::<Liveness>(&ir);
        let x = blocks[0].arguments(&ir)[0];
        let users: HashSet<Block> = x.users(&ir).filter_map(|user| user.block(&ir)).collect();
        let is_needed = |block: Block| !reach(block, None, &ir).is_disjoint(&users);
        for &block in &blocks {
            assert_eq!(liveness.live_in(block) == [x], block != blocks[0] && is_needed(block));
            assert_eq!(
                liveness.live_out(block) == [x],
                block.successors(&ir).iter().any(|&it| is_needed(it))
            );
        }
    }
}

#[test]
fn a_value_outlives_its_last_use_in_a_loop_but_not_in_a_condition() {
    let (ir, module) = parse(
        r#"func.func @f(%n: index, %c: i1, %a: i32, %b: i32) {
          scf.for %i = %n to %n step %n { "my.use"(%a) : (i32) -> () }
          scf.if %c { "my.use"(%b) : (i32) -> () }
          return
        }"#,
    );
    let liveness = module.analysis::<Liveness>(&ir);
    let uses = ops_named(module, "my.use", &ir);
    let is_live =
        |value: usize, after: usize| liveness.is_live_after(uses[value].operands(&ir)[0], uses[after], &ir);
    assert_eq!([is_live(0, 0), is_live(1, 0), is_live(0, 1), is_live(1, 1)], [true, true, false, false]);
}

#[test]
fn the_call_graph_puts_callees_first() {
    let (ir, module) = parse(
        "func.func @main() { call @even() : () -> ()  return }
        func.func private @even() { call @odd() : () -> ()  return }
        func.func private @odd() { call @even() : () -> ()  call @leaf() : () -> ()  return }
        func.func private @leaf() attributes {my.link = @leaf} { return }",
    );
    let graph = module.analysis::<CallGraph>(&ir);
    let functions = ops_named(module, "func.func", &ir);
    let [main, even, odd, leaf] = functions[..] else { panic!() };
    assert_eq!(graph.bottom_up().collect::<Vec<_>>(), [&[leaf][..], &[even, odd], &[main]]);
    assert_eq!([main, even, odd, leaf].map(|it| graph.is_recursive(it)), [false, true, true, false]);
    assert_eq!([main, even, odd, leaf].map(|it| graph.knows_all_calls_of(it)), [false, true, true, false]);
    assert_eq!(graph.calls_of(even), [graph.calls_in(main)[0], graph.calls_in(odd)[0]]);
}
