//! Parallel combining, on a dialect that the library knows nothing of.

use odessa::interfaces::{InParallel, ParallelCombining};
use odessa::prelude::*;
use odessa::traits::NoTerminator;

use crate::support::{ops_named, parse};

#[dialect(name = "par")]
struct Par;

/// All arguments of its body are shared outputs.
#[op(dialect = Par, name = "loop", format = "$body attr-dict")]
struct LoopOp {
    #[field(blocks = 1)]
    body: Region,
}

#[op(dialect = Par, name = "merge", traits = [NoTerminator, Terminator, InParallel], format = "$body attr-dict", verify_regions = Self::check)]
struct MergeOp {
    body: Region,
}

impl MergeOp {
    fn check(self, ir: &Ir) -> Result {
        self.interface::<dyn InParallel>(ir).unwrap().verify_combining_ops(ir)
    }
}

impl InParallel for MergeOp {
    fn shared_outputs<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        self.block(ir).unwrap().arguments(ir)
    }
}

#[op(dialect = Par, name = "add", traits = [ParallelCombining], format = "$operands attr-dict", verify = Self::check)]
struct AddOp {
    /// A value, and then the destinations.
    operands: Vec<Operand<I32>>,
}

impl AddOp {
    fn check(self, ir: &Ir) -> Result {
        ensure!(!self.operands(ir).is_empty(), "needs a value");
        Ok(())
    }
}

impl ParallelCombining for AddOp {
    /// This would panic on an op that `check` refuses.
    fn updated_destinations<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        &self.operands(ir)[1..]
    }
}

#[test]
fn a_combining_op_knows_its_loop() {
    let (ir, module) = parse("par.loop { ^body(%out: i32): par.merge { par.add %out, %out } }");
    let add = ops_named(module, "par.add", &ir)[0].interface::<dyn ParallelCombining>(&ir).unwrap();
    assert_eq!(add.iterating_parent(&ir), Some(ops_named(module, "par.loop", &ir)[0]));
}
