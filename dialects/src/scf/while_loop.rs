//! The general loop.

use odessa::FunctionType;
use odessa::interfaces::{Loop, RegionBranch, RegionPoint, RegionTerminator};
use odessa::prelude::*;
use odessa::text::RegionStyle;
use odessa::traits::{HasParent, RecursiveMemoryEffects, SingleBlock};

use super::{Scf, YieldOp, terminator};

/// Runs its first region, and for as long as that says so, its second and then the first again.
///
/// ```mlir
/// %last = scf.while (%i = %start) : (i32) -> i32 {
///   %go_on = arith.cmpi slt, %i, %end : i32
///   scf.condition(%go_on) %i : i32
/// } do {
/// ^bb0(%j: i32):
///   %next = arith.addi %j, %step : i32
///   scf.yield %next : i32
/// }
/// ```
#[op(
    dialect = Scf,
    name = "while",
    traits = [SingleBlock, RecursiveMemoryEffects, RegionBranch, Loop],
    parse = Self::parse,
    print = Self::print,
    verify = Self::check
)]
pub struct WhileOp {
    /// The first arguments of `before`.
    inits: Vec<Operand>,
    /// What the last `scf.condition` forwards.
    results: Vec<OpResult>,
    /// Decides whether to go on, and ends in `scf.condition`.
    #[field(blocks = 1)]
    before: Region,
    /// Takes what that forwards, and yields the next arguments of `before`.
    #[field(blocks = 1)]
    after: Region,
}

impl WhileOp {
    fn check(self, ir: &Ir) -> Result {
        terminator::<ConditionOp>(self.before(ir), "first region", ir)?;
        terminator::<YieldOp>(self.after(ir), "second region", ir).map(|_| ())
    }

    fn parse(p: &mut OpParser<'_>) -> Result<WhileOpBuilder<'static>> {
        let initializers = if p.peek("(") { p.initializers()? } else { Vec::new() };
        p.expect(":")?;
        let position = p.position();
        let ty = p.ty()?;
        let Some(FunctionType { inputs, results }) = ty.get(p.context()) else {
            return Err(p.error_at(position, message!("expected a function type, found {ty}")));
        };
        let (arguments, inits) = p.initialize(initializers, inputs)?;
        let before = p.region(&arguments)?;
        p.expect("do")?;
        let after = p.region(&[])?;
        p.op_attrs_with_keyword()?;
        Ok(WhileOp::build(inits).results(results.clone()).before(before).after(after))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        p.initializers(" ", self.before(ir).arguments(ir), self.inits(ir));
        p.write(" : ");
        p.functional_type(self.inits(ir), self.results(ir));
        p.write(" ");
        p.region(self.before(ir), RegionStyle::UNLABELLED);
        p.write(" do ");
        p.region(self.after(ir), RegionStyle::FULL);
        p.op_attrs_with_keyword(&[]);
    }
}

impl Loop for WhileOp {
    fn initial_values<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        self.inits(ir)
    }

    fn carried_arguments<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        self.before(ir).arguments(ir)
    }

    fn yielded_values<'a>(&self, ir: &'a Ir) -> Option<&'a [Value]> {
        Some(self.after(ir).terminator(ir)?.operands(ir))
    }
}

impl RegionBranch for WhileOp {
    fn targets(&self, ir: &Ir, from: RegionPoint, _: &[Option<Attribute>]) -> Vec<RegionPoint> {
        if from == self.before(ir).into() {
            vec![RegionPoint::Parent, self.after(ir).into()]
        } else {
            vec![self.before(ir).into()]
        }
    }

    fn entry_operands<'a>(&self, ir: &'a Ir, _: RegionPoint) -> &'a [Value] {
        self.inits(ir)
    }
}

/// Ends the first region of `scf.while`: on to the second if a condition holds, and out of the loop if not.
///
/// ```mlir
/// scf.while : () -> () {
///   scf.condition(%go_on)
/// } do {
///   scf.yield
/// }
/// ```
#[op(
    dialect = Scf,
    name = "condition",
    traits = [HasParent<WhileOp>, Pure, Terminator, RegionTerminator],
    format = "`(` $condition `)` attr-dict ($args^ `:` type($args))?"
)]
pub struct ConditionOp {
    /// Whether the loop goes on.
    condition: Operand<I1>,
    /// What goes along, either way.
    args: Vec<Operand>,
}

impl RegionTerminator for ConditionOp {
    fn forwarded<'a>(&self, ir: &'a Ir, _: RegionPoint) -> &'a [Value] {
        self.args(ir)
    }

    fn may_go_to(&self, ir: &Ir, to: RegionPoint, constants: &[Option<Attribute>]) -> bool {
        let goes_on = self.adaptor_with(ir, constants).and_then(|known| known.condition()?.as_bool());
        let leaves = to == RegionPoint::Parent;
        goes_on.is_none_or(|goes_on| goes_on != leaves)
    }
}
