use odessa::prelude::*;
use odessa_trybuild_tests::{Cost, Demo, Ring};

#[op(dialect = Demo, name = "add", traits = [Ring, Cost], fold = Self::fold)]
struct AddOp {
    lhs: Operand,
    width: u32,
}

impl AddOp {
    fn fold(self, adaptor: AddOpAdaptor<Option<Attribute>>, _: &Ir) -> Option<Attribute> {
        adaptor.lhs()
    }
}

impl Cost for AddOp {
    fn cost(&self, ir: &Ir) -> u32 {
        self.width(ir)
    }
}

fn double(b: &mut Builder, op: Op) -> Result<AddOp> {
    let lhs = op.cast::<AddOp>(b).unwrap().lhs(b);
    b.create(AddOp::build(lhs, 2))
}

fn main() {}
