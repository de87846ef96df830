//! Ops whose results stand for an operand's storage.

use crate::ir::{Dyn, Ir, Result, Type, Value};
use crate::{bail, ensure, interface};

/// An op whose first result is a view of the same buffer as one of its operands.
#[interface(results = 1..)]
pub trait View {
    /// That operand.
    fn view_source(&self, ir: &Ir) -> Value;
}

/// An op that writes into some of its operands: a memref in place, a tensor by giving a new one as a result.
#[interface(verify_regions = verify_destinations)]
pub trait DestinationStyle {
    /// Those operands. The tensors among them pair up with the tensor results, in order.
    fn destinations<'a>(&self, ir: &'a Ir) -> &'a [Value];
}

fn verify_destinations(op: Dyn<dyn DestinationStyle>, ir: &Ir) -> Result {
    let types = op.destinations(ir).iter().map(|value| value.ty(ir));
    if let Some(other) = types.clone().find(|ty| !ty.is_tensor(ir) && !ty.is_memref(ir)) {
        bail!("writes into tensors or memrefs, but has a destination of type {other}");
    }
    let is_tensor = |ty: &Type| ty.is_tensor(ir);
    let destinations = types.filter(is_tensor);
    let results = op.result_types(ir).filter(is_tensor);
    ensure!(
        destinations.clone().eq(results.clone()),
        "must give a result for each tensor destination, of its type: {}, but got {}",
        destinations.collect::<Vec<_>>(),
        results.collect::<Vec<_>>()
    );
    Ok(())
}
