//! The parallel loop with reductions.

use odessa::interfaces::{Loop, RegionBranch, RegionPoint, RegionTerminator};
use odessa::prelude::*;
use odessa::text::RegionStyle;
use odessa::traits::{
    AutomaticAllocationScope, HasParent, RecursiveMemoryEffects, SingleBlockImplicitTerminator,
};

use super::{Scf, check_arguments, print_arrow_results, terminator};

/// A nest of counted loops whose iterations may run in any order, or at once.
///
/// ```mlir
/// scf.parallel (%i, %j) = (%zero, %zero) to (%rows, %columns) step (%one, %one) {
///   memref.store %x, %matrix[%i, %j] : memref<?x?xf32>
///   scf.reduce
/// }
/// ```
#[op(
    dialect = Scf,
    name = "parallel",
    traits = [SingleBlockImplicitTerminator<ReduceOp>, AutomaticAllocationScope, RecursiveMemoryEffects, Loop, RegionBranch],
    parse = Self::parse,
    print = Self::print,
    infer = Self::infer,
    verify = Self::check
)]
pub struct ParallelOp {
    /// The first value of each induction variable.
    #[field(name = "lowerBound")]
    lower_bounds: Vec<Operand<Index>>,
    /// What each stays below.
    #[field(name = "upperBound")]
    upper_bounds: Vec<Operand<Index>>,
    /// How far apart its values are.
    #[field(name = "step")]
    steps: Vec<Operand<Index>>,
    /// What each reduction starts from.
    #[field(name = "initVals")]
    init_values: Vec<Operand>,
    /// What each reduction comes to.
    results: Vec<OpResult>,
    /// The body, which takes the induction variables.
    #[field(name = "region", blocks = 1)]
    body: Region,
}

impl ParallelOp {
    fn infer(op: ParallelOpAdaptor, ir: &Ir) -> Result<Vec<Type>> {
        Ok(ir.types_of(op.init_values()))
    }

    fn check(self, ir: &Ir) -> Result {
        let lower = self.lower_bounds(ir).len();
        let upper = self.upper_bounds(ir).len();
        let rank = self.steps(ir).len();
        ensure!(rank > 0, "needs at least one dimension");
        ensure!(
            lower == rank && upper == rank,
            "has {rank} steps, but {lower} lower and {upper} upper bounds"
        );
        if let Some(step) =
            self.steps(ir).iter().filter_map(|step| step.constant_int(ir)).find(|&step| step <= 0)
        {
            bail!("needs positive steps, but has {step}");
        }
        check_arguments(self.body(ir), &vec![Type::INDEX; rank], ir)?;
        let reduce = terminator::<ReduceOp>(self.body(ir), "body", ir)?;
        let results = ir.types_of(self.results(ir));
        let reduced = ir.types_of(reduce.operands(ir));
        let inits = self.init_values(ir).len();
        let reductions = reduce.reductions(ir).len();
        ensure!(
            results.len() == inits && inits == reductions,
            "has {} results, {inits} initial values and {reductions} reductions, which must be as many",
            results.len()
        );
        if results != reduced {
            return Err(
                reduce.error(ir, message!("reduces {reduced}, but its loop has the results {results}"))
            );
        }
        Ok(())
    }

    fn parse(p: &mut OpParser<'_>) -> Result<ParallelOpBuilder<'static>> {
        let arguments = p.delimited("(", ")", |p| p.argument(Type::INDEX))?;
        let mut bounds = |before| {
            p.expect(before)?;
            let operands = p.delimited("(", ")", OpParser::operand)?;
            p.resolve_all(&operands, &vec![Type::INDEX; arguments.len()])
        };
        let lower = bounds("=")?;
        let upper = bounds("to")?;
        let steps = bounds("step")?;
        let inits = if p.eat("init") { p.delimited("(", ")", OpParser::operand)? } else { Vec::new() };
        let types = p.optional_arrow_types()?;
        let body = p.terminated_region(&arguments)?;
        p.op_attrs()?;
        Ok(ParallelOp::build(lower, upper, steps, p.resolve_all(&inits, &types)?).results(types).body(body))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        let lists = [
            (" (", self.induction_variables(ir)),
            (" = (", self.lower_bounds(ir)),
            (" to (", self.upper_bounds(ir)),
            (" step (", self.steps(ir)),
            (" init (", self.init_values(ir)),
        ];
        for (open, values) in lists.into_iter().filter(|(_, values)| !values.is_empty()) {
            p.write(open);
            p.operands(values);
            p.write(")");
        }
        print_arrow_results(p, *self);
        p.write(" ");
        p.region(self.body(ir), RegionStyle::UNLABELLED);
        p.op_attrs(&[]);
    }
}

impl Loop for ParallelOp {
    fn induction_variables<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        self.body(ir).arguments(ir)
    }
}

/// No edge carries a value: the results are reduced, not forwarded, and so are unknown to analyses.
impl RegionBranch for ParallelOp {
    fn targets(&self, ir: &Ir, _: RegionPoint, _: &[Option<Attribute>]) -> Vec<RegionPoint> {
        vec![self.body(ir).into(), RegionPoint::Parent]
    }

    fn receivers<'a>(&self, _: &'a Ir, _: RegionPoint) -> &'a [Value] {
        &[]
    }
}

/// Ends the body of `scf.parallel`, with this iteration's share of each result and the way to combine two.
///
/// ```mlir
/// %sum = scf.parallel (%i) = (%zero) to (%count) step (%one) init (%start) -> f32 {
///   scf.reduce(%x : f32) {
///   ^bb0(%a: f32, %b: f32):
///     %both = arith.addf %a, %b : f32
///     scf.reduce.return %both : f32
///   }
/// }
/// ```
#[op(
    dialect = Scf,
    name = "reduce",
    traits = [HasParent<ParallelOp>, Terminator, RecursiveMemoryEffects, RegionTerminator],
    format = "(`(` $operands^ `:` type($operands) `)`)? $reductions attr-dict",
    verify_regions = Self::check_reductions
)]
#[allow(deprecated, reason = "the syntax is MLIR's, in which a dictionary after no regions reads as one")]
pub struct ReduceOp {
    /// The shares.
    operands: Vec<Operand>,
    /// For each, a region that combines two values into one.
    #[field(blocks = 1)]
    reductions: Vec<Region>,
}

impl ReduceOp {
    fn check_reductions(self, ir: &Ir) -> Result {
        let values = self.operands(ir);
        let regions = self.reductions(ir);
        ensure!(
            values.len() == regions.len(),
            "has {} values, but {} regions for them",
            values.len(),
            regions.len()
        );
        for (value, &region) in values.iter().zip(regions) {
            check_arguments(region, &[value.ty(ir); 2], ir)?;
            terminator::<ReduceReturnOp>(region, "regions", ir)?;
        }
        Ok(())
    }
}

impl RegionTerminator for ReduceOp {
    fn forwarded<'a>(&self, _: &'a Ir, _: RegionPoint) -> &'a [Value] {
        &[]
    }
}

/// Ends a region of `scf.reduce`, with the combined value.
///
/// ```mlir
/// %any = scf.parallel (%i) = (%zero) to (%count) step (%one) init (%start) -> f32 {
///   scf.reduce(%x : f32) {
///   ^bb0(%a: f32, %b: f32):
///     scf.reduce.return %a : f32
///   }
/// }
/// ```
#[op(
    dialect = Scf,
    name = "reduce.return",
    traits = [HasParent<ReduceOp>, Pure, Terminator],
    format = "$result attr-dict `:` type($result)",
    verify = Self::check
)]
pub struct ReduceReturnOp {
    /// The combined value.
    result: Operand,
}

impl ReduceReturnOp {
    fn check(self, ir: &Ir) -> Result {
        let Some(first) = self.block(ir).and_then(|block| block.arguments(ir).first()) else { return Ok(()) };
        let found = self.result(ir).ty(ir);
        let expected = first.ty(ir);
        ensure!(found == expected, "must give {expected}, the type that is being reduced, but gives {found}");
        Ok(())
    }
}
