//! Structured control flow: loops and conditions as ops with regions.

mod conditional;
mod execute_region;
mod for_loop;
mod forall;
mod parallel;
mod patterns;
mod to_cf;
mod while_loop;

pub use conditional::*;
pub use execute_region::*;
pub use for_loop::*;
pub use forall::*;
use odessa::inlining::Inliner;
use odessa::interfaces::RegionTerminator;
use odessa::prelude::*;
use odessa::text::RegionStyle;
use odessa::traits::HasParent;
pub use parallel::*;
pub use to_cf::ConvertScfToCf;
pub use while_loop::*;

use crate::arith::Arith;
use crate::cf::Cf;

/// Structured control flow: loops and conditions as ops with regions.
#[dialect(name = "scf", depends = [Arith, Cf], traits = [Inliner])]
pub struct Scf;

impl Inliner for Scf {
    fn shares_frame(&self, op: Op, ir: &Ir) -> bool {
        !op.is::<ParallelOp>(ir) && !op.is::<ForallOp>(ir)
    }
}

/// Ends a region, and hands values to wherever its op goes next.
///
/// ```mlir
/// %r = scf.execute_region -> i32 {
///   scf.yield %x : i32
/// }
/// ```
#[op(
    dialect = Scf,
    name = "yield",
    traits = [HasParent<(ExecuteRegionOp, ForOp, IfOp, IndexSwitchOp, WhileOp)>, Pure, Terminator, RegionTerminator],
    format = "attr-dict ($results^ `:` type($results))?"
)]
pub struct YieldOp {
    /// The values.
    results: Vec<Operand>,
}

impl RegionTerminator for YieldOp {}

/// A body whose arguments the op's syntax names, and whose terminator is left out if it carries nothing.
const BODY: RegionStyle = RegionStyle::UNLABELLED.without_implicit_terminator();

/// Writes ` -> (types)`, if there are any `values`.
fn print_result_list(p: &mut OpPrinter<'_>, values: &[Value]) {
    if !values.is_empty() {
        p.write(" -> (");
        p.types_of(values);
        p.write(")");
    }
}

/// Writes ` -> type` or ` -> (types)`, if `op` has results.
fn print_arrow_results(p: &mut OpPrinter<'_>, op: Op) {
    let types: Vec<Type> = op.result_types(p.ir()).collect();
    p.optional_arrow_types(&types);
}

/// Checks that `region` takes arguments of the `expected` types.
fn check_arguments(region: Region, expected: &[Type], ir: &Ir) -> Result {
    let found = ir.types_of(region.arguments(ir));
    ensure!(found == expected, "needs a body that takes {expected}, but it takes {found}");
    Ok(())
}

/// The `T` that ends `region`, which is called `name`.
fn terminator<T: OpKind>(region: Region, name: &str, ir: &Ir) -> Result<T> {
    let last = region.terminator(ir);
    last.and_then(|op| op.cast(ir)).ok_or_else(|| {
        let error = odessa::error!("expects its {name} to end with '{}'", T::def().full_name());
        match last {
            Some(op) => error.note_at(op.location(ir), "it ends here"),
            None => error,
        }
    })
}
