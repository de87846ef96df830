//! Ops that run one of their regions.

use std::collections::HashSet;

use odessa::constraints::DenseI64Array;
use odessa::error;
use odessa::interfaces::{RegionBranch, RegionPoint};
use odessa::prelude::*;
use odessa::text::RegionStyle;
use odessa::traits::{
    NoRegionArguments, RecursiveMemoryEffects, RecursivelySpeculatable, SingleBlockImplicitTerminator,
};

use super::{BODY, Scf, YieldOp, print_result_list, terminator};

/// Runs one region if a condition holds, and the other, if there is one, if not.
///
/// ```mlir
/// %r = scf.if %condition -> (i32) {
///   scf.yield %a : i32
/// } else {
///   scf.yield %b : i32
/// }
/// ```
#[op(
    dialect = Scf,
    name = "if",
    traits = [RegionBranch, SingleBlockImplicitTerminator<YieldOp>, NoRegionArguments, RecursiveMemoryEffects, RecursivelySpeculatable],
    parse = Self::parse,
    print = Self::print,
    infer = Self::infer,
    verify = Self::check
)]
pub struct IfOp {
    /// What decides.
    condition: Operand<I1>,
    /// What the region that ran yields.
    results: Vec<OpResult>,
    /// What runs for true.
    #[field(name = "thenRegion", blocks = 1)]
    then_region: Region,
    /// What runs for false. It may be empty if there are no results.
    #[field(name = "elseRegion", blocks = 0..=1)]
    else_region: Region,
}

impl IfOp {
    fn infer(op: IfOpAdaptor, ir: &Ir) -> Result<Vec<Type>> {
        Ok(terminator::<YieldOp>(op.then_region(), "first region", ir)?.operand_types(ir).collect())
    }

    fn check(self, ir: &Ir) -> Result {
        ensure!(
            self.results(ir).is_empty() || !self.else_region(ir).is_empty(ir),
            "has results, so it needs an else region"
        );
        Ok(())
    }

    fn parse(p: &mut OpParser<'_>) -> Result<IfOpBuilder<'static>> {
        let condition = p.operand()?;
        let mut op = IfOp::build(p.resolve(condition, Type::I1)?)
            .results(p.optional_arrow_types()?)
            .then_region(p.terminated_region(&[])?);
        if p.eat("else") {
            op = op.else_region(p.terminated_region(&[])?);
        }
        p.op_attrs().map(|()| op)
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        p.write(" ");
        p.operand(self.condition(ir));
        print_result_list(p, self.results(ir));
        p.write(" ");
        p.region(self.then_region(ir), BODY);
        if !self.else_region(ir).is_empty(ir) {
            p.write(" else ");
            p.region(self.else_region(ir), BODY);
        }
        p.op_attrs(&[]);
    }
}

impl RegionBranch for IfOp {
    fn targets(&self, ir: &Ir, from: RegionPoint, constants: &[Option<Attribute>]) -> Vec<RegionPoint> {
        let enter = |region: Region| if region.is_empty(ir) { RegionPoint::Parent } else { region.into() };
        let then = enter(self.then_region(ir));
        let otherwise = enter(self.else_region(ir));
        match self.adaptor_with(ir, constants).and_then(|known| known.condition()?.as_bool()) {
            _ if from != RegionPoint::Parent => vec![RegionPoint::Parent],
            Some(true) => vec![then],
            Some(false) => vec![otherwise],
            None => vec![then, otherwise],
        }
    }
}

/// Runs the region whose case equals an index, or else the default.
///
/// ```mlir
/// %r = scf.index_switch %i -> i32
/// case 2 {
///   scf.yield %a : i32
/// }
/// default {
///   scf.yield %b : i32
/// }
/// ```
#[op(
    dialect = Scf,
    name = "index_switch",
    traits = [SingleBlockImplicitTerminator<YieldOp>, NoRegionArguments, RecursiveMemoryEffects, RegionBranch],
    format = "$arg attr-dict (`->` type($results)^)? custom<Cases>($cases, $case_regions) `\\n` `` `default` $default_region",
    verify = Self::check
)]
pub struct IndexSwitchOp {
    /// What decides.
    arg: Operand<Index>,
    /// The value of each case.
    cases: Attr<DenseI64Array>,
    /// What the region that ran yields.
    results: Vec<OpResult>,
    /// What runs for any other value.
    #[field(name = "defaultRegion", blocks = 1)]
    default_region: Region,
    /// What runs for each case.
    #[field(name = "caseRegions", blocks = 1)]
    case_regions: Vec<Region>,
}

impl IndexSwitchOp {
    fn check(self, ir: &Ir) -> Result {
        let cases = self.cases(ir);
        let regions = self.case_regions(ir).len();
        let mut seen = HashSet::new();
        ensure!(cases.len() == regions, "has {} case values, but {regions} regions for them", cases.len());
        if let Some(twice) = cases.iter().find(|&case| !seen.insert(case)) {
            bail!("has the case {twice} twice");
        }
        let expected = ir.types_of(self.results(ir));
        for &region in self.regions(ir) {
            let last = terminator::<YieldOp>(region, "regions", ir)?;
            let found = ir.types_of(last.operands(ir));
            if found != expected {
                return Err(error!("has the results {expected}, but a region yields {found}")
                    .note_at(last.location(ir), "here"));
            }
        }
        Ok(())
    }
}

impl RegionBranch for IndexSwitchOp {
    fn targets(&self, ir: &Ir, from: RegionPoint, constants: &[Option<Attribute>]) -> Vec<RegionPoint> {
        match self.adaptor_with(ir, constants).and_then(|known| known.arg()?.as_i64(ir)) {
            _ if from != RegionPoint::Parent => vec![RegionPoint::Parent],
            Some(arg) => {
                let taken =
                    self.cases(ir).into_iter().zip(self.case_regions(ir)).find(|&(case, _)| case == arg);
                vec![taken.map_or(self.default_region(ir), |(_, &region)| region).into()]
            }
            None => self.regions(ir).iter().map(|&region| region.into()).collect(),
        }
    }
}

/// `case 1 { … }`, any number of times.
struct Cases;

impl Cases {
    fn parse(p: &mut OpParser<'_>) -> Result<(Vec<i64>, Vec<Region>)> {
        let mut values = Vec::new();
        let mut regions = Vec::new();
        while p.eat("case") {
            values.push(p.integer()?);
            regions.push(p.region(&[])?);
        }
        Ok((values, regions))
    }

    fn print(p: &mut OpPrinter<'_>, values: Vec<i64>, regions: &[Region]) {
        for (value, &region) in values.into_iter().zip(regions) {
            p.newline();
            p.display(format_args!("case {value} "));
            p.region(region, RegionStyle::FULL);
        }
    }
}
