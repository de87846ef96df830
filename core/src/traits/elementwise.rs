//! Ops that apply a scalar operation to each element of vectors or tensors.

use crate::ir::{Ir, Op, Result, Type};
use crate::{bail, ensure, op_trait};

/// On vectors or tensors, it works on each element alone. Scalar operands stand for every element.
#[op_trait(verify = verify_elementwise)]
pub struct Elementwise;

/// The same op on scalars computes one element.
#[op_trait(requires = [Elementwise])]
pub struct Scalarizable;

/// It also takes vectors of its scalar types.
#[op_trait(requires = [Elementwise])]
pub struct Vectorizable;

/// It also takes tensors of its scalar types.
#[op_trait(requires = [Elementwise])]
pub struct Tensorizable;

/// It maps freely between scalars, vectors and tensors.
#[op_trait(group = [Elementwise, Scalarizable, Vectorizable, Tensorizable])]
pub struct ElementwiseMappable;

fn verify_elementwise(op: Op, ir: &Ir) -> Result {
    if op.operands(ir).iter().chain(op.results(ir)).all(|value| !value.ty(ir).is_shaped(ir)) {
        return Ok(());
    }
    let is_container = |ty: &Type| ty.is_shaped(ir) && !ty.is_memref(ir);
    let containers = || op.operand_types(ir).chain(op.result_types(ir)).filter(is_container);
    let Some(first) = containers().next() else { return Ok(()) };
    ensure!(
        op.operand_types(ir).any(|ty| is_container(&ty)),
        "has a result of type {first}, so it needs a vector or tensor operand"
    );
    ensure!(
        !op.results(ir).is_empty(),
        "has an operand of type {first}, so it needs a vector or tensor result"
    );
    if let Some(scalar) = op.result_types(ir).find(|ty| !is_container(ty)) {
        bail!("has an operand of type {first}, so all results must be vectors or tensors, but got {scalar}");
    }
    if containers().all(|ty| ty == first) {
        return Ok(());
    }
    let all: Vec<Type> = containers().collect();
    ensure!(
        all.iter().all(|ty| std::ptr::eq(ty.def(ir), first.def(ir)))
            && Type::all_have_compatible_shapes(ir, all.iter().copied()),
        "requires one shape and one kind of container for its vectors and tensors, but got {all}"
    );
    Ok(())
}
