//! The counted loop.

use std::cmp::Ordering;

use odessa::constraints::SignlessIntegerOrIndex;
use odessa::interfaces::{ConditionallySpeculatable, Loop, RegionBranch, RegionPoint, Speculatability};
use odessa::prelude::*;
use odessa::traits::{AutomaticAllocationScope, RecursiveMemoryEffects, SingleBlockImplicitTerminator};

use super::{BODY, Scf, YieldOp, check_arguments, print_result_list};

/// Runs its body for each step from a lower bound up to, but without, an upper bound. The step is positive.
///
/// ```mlir
/// %sum = scf.for %i = %from to %to step %one iter_args(%partial = %zero) -> (index) {
///   %next = arith.addi %partial, %i : index
///   scf.yield %next : index
/// }
/// ```
#[op(
    dialect = Scf,
    name = "for",
    traits = [
        SingleBlockImplicitTerminator<YieldOp>, AutomaticAllocationScope, RecursiveMemoryEffects,
        ConditionallySpeculatable, Loop, RegionBranch
    ],
    parse = Self::parse,
    print = Self::print,
    infer = Self::infer,
    verify = Self::check,
    verify_regions = Self::check_body
)]
pub struct ForOp {
    /// The first value of the induction variable.
    #[field(name = "lowerBound")]
    lower_bound: Operand<SignlessIntegerOrIndex>,
    /// What the induction variable stays below.
    #[field(name = "upperBound", same_type = lower_bound)]
    upper_bound: Operand<SignlessIntegerOrIndex>,
    /// What each iteration adds to it.
    #[field(same_type = lower_bound)]
    step: Operand<SignlessIntegerOrIndex>,
    /// What the carried values start as.
    #[field(name = "initArgs")]
    init_args: Vec<Operand>,
    /// Whether the bounds compare as unsigned.
    #[field(name = "unsignedCmp")]
    unsigned: Attr<UnitAttr>,
    /// The carried values at the end.
    results: Vec<OpResult>,
    /// The body, which takes the induction variable and the carried values, and yields the latter.
    #[field(name = "region", blocks = 1)]
    body: Region,
}

impl ForOp {
    /// How often the body runs, if the `constants` among its operands tell.
    pub fn trip_count(self, ir: &Ir, constants: &[Option<Attribute>]) -> Option<u64> {
        if self.lower_bound(ir) == self.upper_bound(ir) {
            return Some(0);
        }
        let known = self.adaptor_with(ir, constants)?;
        let signed = !self.unsigned(ir);
        let lower = known.lower_bound()?.uniform_int(ir)?;
        let upper = known.upper_bound()?.uniform_int(ir)?;
        if lower.compare(&upper, signed) != Ordering::Less {
            return Some(0);
        }
        let step = known.step()?.uniform_int(ir).filter(|step| !(signed && step.is_negative()))?;
        upper.wrapping_sub(&lower).checked_div_ceil(&step, false)?.to_u64()
    }

    fn infer(op: ForOpAdaptor, ir: &Ir) -> Result<Vec<Type>> {
        Ok(ir.types_of(op.init_args()))
    }

    fn check(self, ir: &Ir) -> Result {
        let inits = self.init_args(ir).len();
        let results = self.results(ir).len();
        ensure!(inits == results, "carries {inits} values, but has {results} results");
        Ok(())
    }

    fn check_body(self, ir: &Ir) -> Result {
        let expected: Vec<Type> =
            std::iter::once(self.step(ir).ty(ir)).chain(self.result_types(ir)).collect();
        check_arguments(self.body(ir), &expected, ir)
    }

    fn parse(p: &mut OpParser<'_>) -> Result<ForOpBuilder<'static>> {
        let unsigned = p.eat("unsigned");
        let mut counter = p.argument(Type::INDEX)?;
        let mut bounds = Vec::new();
        for before in ["=", "to", "step"] {
            p.expect(before)?;
            bounds.push(p.operand()?);
        }
        let mut initializers = Vec::new();
        let mut types = Vec::new();
        if p.eat("iter_args") {
            initializers = p.initializers()?;
            p.expect("->")?;
            types = p.result_types()?;
        }
        if p.eat(":") {
            counter.ty = p.ty()?;
        }
        let (mut arguments, inits) = p.initialize(initializers, &types)?;
        arguments.insert(0, counter);
        let body = p.terminated_region(&arguments)?;
        let bounds = p.resolve_each(&bounds, arguments[0].ty)?;
        p.op_attrs()?;
        Ok(ForOp::build(bounds[0], bounds[1], bounds[2], inits).unsigned(unsigned).results(types).body(body))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        p.write(if self.unsigned(ir) { " unsigned " } else { " " });
        p.operands(self.induction_variables(ir));
        for (before, &bound) in [" = ", " to ", " step "].into_iter().zip(self.operands(ir)) {
            p.write(before);
            p.operand(bound);
        }
        p.initializers(" iter_args", self.carried_arguments(ir), self.init_args(ir));
        print_result_list(p, self.init_args(ir));
        p.write(" ");
        if self.step(ir).ty(ir) != Type::INDEX {
            p.write(" : ");
            p.ty(self.step(ir).ty(ir));
            p.write(" ");
        }
        p.region(self.body(ir), BODY);
        p.op_attrs(&["unsignedCmp"]);
    }
}

impl Loop for ForOp {
    fn induction_variables<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        self.body(ir).arguments(ir).get(..1).unwrap_or_default()
    }

    fn initial_values<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        self.init_args(ir)
    }

    fn carried_arguments<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        self.body(ir).arguments(ir).get(1..).unwrap_or_default()
    }

    fn yielded_values<'a>(&self, ir: &'a Ir) -> Option<&'a [Value]> {
        Some(self.body(ir).terminator(ir)?.operands(ir))
    }

    fn final_values<'a>(&self, ir: &'a Ir) -> Option<&'a [Value]> {
        Some(self.results(ir))
    }
}

impl RegionBranch for ForOp {
    fn targets(&self, ir: &Ir, from: RegionPoint, constants: &[Option<Attribute>]) -> Vec<RegionPoint> {
        let body = self.body(ir).into();
        match (from, self.trip_count(ir, constants)) {
            (_, Some(0)) | (RegionPoint::Region(_), Some(1)) => vec![RegionPoint::Parent],
            (RegionPoint::Parent, Some(_)) => vec![body],
            _ => vec![body, RegionPoint::Parent],
        }
    }

    fn entry_operands<'a>(&self, ir: &'a Ir, _: RegionPoint) -> &'a [Value] {
        self.init_args(ir)
    }

    fn receivers<'a>(&self, ir: &'a Ir, to: RegionPoint) -> &'a [Value] {
        if to == RegionPoint::Parent { self.results(ir) } else { self.carried_arguments(ir) }
    }
}

impl ConditionallySpeculatable for ForOp {
    /// Only a step of one is sure to reach the bound without wrapping past it.
    fn speculatability(&self, ir: &Ir) -> Speculatability {
        if self.step(ir).constant_int(ir) == Some(1) {
            Speculatability::IfNestedAre
        } else {
            Speculatability::No
        }
    }
}
