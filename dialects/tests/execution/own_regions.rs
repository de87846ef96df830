//! A user's op with a region in `--convert-to-llvm`.

use odessa::passes::Pipeline;
use odessa::prelude::*;
use odessa_dialects::llvm::lower::ConvertToLlvm;
use odessa_dialects::{arith, scf};

#[dialect(name = "nest")]
struct Nest;

#[op(dialect = Nest, name = "once", format = "$body attr-dict")]
struct OnceOp {
    #[field(blocks = 1)]
    body: Region,
    result: OpResult<F32>,
}

#[op(dialect = Nest, name = "give", traits = [Terminator], format = "attr-dict")]
struct GiveOp;

#[pattern(set = ConvertToLlvm)]
fn lower_once(op: OnceOp, rw: &mut Rewriter) -> Rewrite {
    let lowered = rw.create(scf::ExecuteRegionOp::build().results([Type::F32]))?;
    let region = lowered.region(rw);
    op.body(rw).move_blocks_to(rw, region);
    rw.replace(*op, lowered.results(rw).to_vec())
}

#[pattern(set = ConvertToLlvm)]
fn lower_give(op: GiveOp, rw: &mut Rewriter) -> Rewrite {
    let half = arith::ConstantOp::float(rw, Type::F32, 0.5)?;
    rw.replace_with_new(*op, scf::YieldOp::build([half]))
}

#[test]
fn a_moved_terminator_is_lowered_by_its_own_pattern() {
    let mut ir = Ir::new(&Context::new());
    let module = ir.parse("func.func @f() -> f32 { %0 = nest.once { nest.give }  return %0 : f32 }").unwrap();
    Pipeline::new().pass(ConvertToLlvm::default()).run(*module, &mut ir).unwrap();
    let text = module.display(&ir).to_string();
    assert!(text.contains("llvm.mlir.constant(5.000000e-01 : f32)") && !text.contains("scf."), "{text}");
}
