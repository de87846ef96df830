//! A region that runs once.

use odessa::interfaces::{RegionBranch, RegionPoint};
use odessa::prelude::*;
use odessa::text::RegionStyle;
use odessa::traits::{NoRegionArguments, RecursiveMemoryEffects};

use super::{Scf, print_arrow_results};

/// Runs its region once. It makes room for several blocks where only one is allowed.
///
/// ```mlir
/// %r = scf.execute_region -> i32 {
///   cf.br ^last
/// ^last:
///   scf.yield %x : i32
/// }
/// ```
#[op(
    dialect = Scf,
    name = "execute_region",
    traits = [NoRegionArguments, RecursiveMemoryEffects, RegionBranch],
    parse = Self::parse,
    print = Self::print
)]
pub struct ExecuteRegionOp {
    /// Whether canonicalisation must leave the region in place.
    no_inline: Attr<UnitAttr>,
    /// What the region yields.
    results: Vec<OpResult>,
    /// What runs.
    #[field(blocks = 1..)]
    region: Region,
}

impl ExecuteRegionOp {
    fn parse(p: &mut OpParser<'_>) -> Result<ExecuteRegionOpBuilder<'static>> {
        let op = ExecuteRegionOp::build()
            .results(p.optional_arrow_types()?)
            .no_inline(p.eat("no_inline"))
            .region(p.region(&[])?);
        p.op_attrs().map(|()| op)
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        print_arrow_results(p, *self);
        p.write(if self.no_inline(ir) { " no_inline " } else { " " });
        p.region(self.region(ir), RegionStyle::UNLABELLED);
        p.op_attrs(&["no_inline"]);
    }
}

impl RegionBranch for ExecuteRegionOp {
    fn targets(&self, ir: &Ir, from: RegionPoint, _: &[Option<Attribute>]) -> Vec<RegionPoint> {
        vec![if from == RegionPoint::Parent { self.region(ir).into() } else { RegionPoint::Parent }]
    }
}
