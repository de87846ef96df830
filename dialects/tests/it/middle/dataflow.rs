//! Analyses of a user's own, in both directions.

use std::collections::BTreeSet;

use odessa::Use;
use odessa::dataflow::{Backward, Forward};
use odessa::prelude::*;

use super::{ops_named, parse};

/// Two sources and two sinks, with a call, a loop and a branch between the first of each.
const PROGRAM: &str = r#"
    func.func private @double(%x: index) -> index { %r = arith.addi %x, %x : index  return %r : index }
    func.func @main(%n: index, %m: index) {
      %first = "my.source"() : () -> index
      %second = "my.source"() : () -> index
      %carried:2 = scf.for %i = %n to %m step %n iter_args(%a = %n, %b = %first) -> (index, index) {
        %doubled = func.call @double(%b) : (index) -> index
        scf.yield %doubled, %b : index, index
      }
      cf.br ^end(%second, %carried#0 : index, index)
    ^end(%p: index, %q: index):
      "my.sink"(%q) : (index) -> ()
      "my.sink"(%p) : (index) -> ()
      return
    }"#;

/// The sources that a value may come from, and the sinks that it may go to.
struct Origins;
struct Destinations;

impl Forward for Origins {
    type Fact = BTreeSet<Op>;

    fn unknown(&self, _: Value, _: &Ir) -> BTreeSet<Op> {
        BTreeSet::new()
    }

    fn transfer(&self, op: Op, operands: &[BTreeSet<Op>], ir: &Ir) -> Vec<BTreeSet<Op>> {
        let own = (op.name(ir) == "my.source").then_some(op);
        vec![operands.iter().flatten().copied().chain(own).collect()]
    }
}

impl Backward for Destinations {
    type Fact = BTreeSet<Op>;

    fn transfer(&self, operand: Use, results: &[Option<BTreeSet<Op>>], ir: &Ir) -> Option<BTreeSet<Op>> {
        let own = (operand.op.name(ir) == "my.sink").then_some(operand.op);
        Some(results.iter().flatten().flatten().copied().chain(own).collect())
    }
}

#[test]
fn facts_flow_both_ways_through_calls_loops_and_branches() {
    let (ir, module) = parse(PROGRAM);
    let origins = Origins.solve(module, &ir);
    let destinations = Destinations.solve(module, &ir);
    let pairs = ops_named(module, "my.source", &ir).into_iter().zip(ops_named(module, "my.sink", &ir));
    for (source, sink) in pairs {
        assert_eq!(origins.get(sink.operands(&ir)[0]), Some(&[source].into()));
        assert_eq!(destinations.get(source.results(&ir)[0]), Some(&[sink].into()));
    }
}
