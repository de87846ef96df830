//! A dialect in a crate that depends on `odessa` alone.

use odessa::prelude::*;

#[dialect(name = "user")]
pub struct User;

#[op_trait(verify = has_distinct_operands)]
pub struct Distinct;

fn has_distinct_operands(op: Op, ir: &Ir) -> Result {
    ensure!(op.operands(ir).windows(2).all(|pair| pair[0] != pair[1]), "needs distinct operands");
    Ok(())
}

#[interface(requires = [Distinct])]
pub trait Cost {
    fn cost(&self, ir: &Ir) -> usize;
}

#[op(dialect = User, name = "one", traits = [Pure], format = "attr-dict")]
pub struct OneOp {
    result: OpResult<I32>,
}

#[op(dialect = User, name = "swap", traits = [Distinct, Cost], format = "$a `,` $b attr-dict")]
pub struct SwapOp {
    a: Operand<I32>,
    b: Operand<I32>,
}

impl Cost for SwapOp {
    fn cost(&self, ir: &Ir) -> usize {
        self.operands(ir).len()
    }
}

fn main() -> std::process::ExitCode {
    odessa::opt_main()
}
