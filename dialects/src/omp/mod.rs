//! OpenMP's canonical loops, and the transformations that name them through linear handles.

mod lower;
mod lower_tile;
mod names;
mod queries;
mod tile;

pub use lower::LowerOmpLoops;
use odessa::interfaces::Loop;
use odessa::prelude::*;
use odessa::text::RegionStyle;
use odessa::traits::RecursiveMemoryEffects;
pub use tile::*;

use crate::scf::Scf;

/// OpenMP's canonical loops and their transformations.
#[dialect(name = "omp", depends = [Scf])]
pub struct Omp;

/// A handle of a loop.
#[type_def(dialect = Omp, name = "cli")]
pub struct CliType;

/// Allocates a handle, which one op then defines as a loop and at most one consumes.
///
/// ```mlir
/// %loop = omp.new_cli
/// omp.canonical_loop(%loop) %i : i32 in range(%count) {
///   omp.terminator
/// }
/// ```
#[op(dialect = Omp, name = "new_cli", format = "attr-dict", names = names::of_handle)]
pub struct NewCliOp {
    /// The handle.
    #[field(handle = allocates)]
    result: OpResult<CliType>,
}

/// Runs its body for each value from zero up to, but without, an unsigned trip count.
///
/// ```mlir
/// omp.canonical_loop %i : i32 in range(%count) {
///   omp.terminator
/// }
/// ```
#[op(
    dialect = Omp,
    name = "canonical_loop",
    traits = [RecursiveMemoryEffects, Loop],
    parse = Self::parse,
    print = Self::print,
    verify = Self::check,
    names = names::of_induction_variable
)]
pub struct CanonicalLoopOp {
    /// How often the body runs.
    #[field(name = "tripCount")]
    trip_count: Operand<AnyOf<(AnyInteger, Index)>>,
    /// The handle that stands for this loop from here on.
    #[field(handle = defines)]
    cli: Option<Operand<CliType>>,
    /// The body, which takes the induction variable.
    #[field(name = "region", blocks = 1..)]
    body: Region,
}

impl CanonicalLoopOp {
    fn check(self, ir: &Ir) -> Result {
        let expected = self.trip_count(ir).ty(ir);
        let found = ir.types_of(self.body(ir).arguments(ir));
        ensure!(
            found == [expected],
            "needs a body that takes one {expected}, as its trip count is, but it takes {found}"
        );
        Ok(())
    }

    fn parse(p: &mut OpParser<'_>) -> Result<CanonicalLoopOpBuilder<'static>> {
        let cli = p.peek("(").then(|| parse_handle(p)).transpose()?;
        let counter = p.typed_argument(false)?;
        ["in", "range", "("].into_iter().try_for_each(|token| p.expect(token))?;
        let trip_count = p.operand()?;
        p.expect(")")?;
        let op =
            CanonicalLoopOp::build(p.resolve(trip_count, counter.ty)?).cli(cli).body(p.region(&[counter])?);
        p.op_attrs().map(|()| op)
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        print_handles(p, self.cli(ir).as_slice());
        p.write(" ");
        p.typed_operands(self.induction_variables(ir));
        p.write(" in range(");
        p.operand(self.trip_count(ir));
        p.write(") ");
        p.region(self.body(ir), RegionStyle::UNLABELLED);
        p.op_attrs(&[]);
    }
}

impl Loop for CanonicalLoopOp {
    fn induction_variables<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        self.body(ir).arguments(ir)
    }
}

/// Ends one run of an OpenMP region.
///
/// ```mlir
/// omp.canonical_loop %i : i64 in range(%count) {
///   omp.terminator
/// }
/// ```
#[op(dialect = Omp, name = "terminator", traits = [Pure, Terminator], format = "attr-dict")]
pub struct TerminatorOp {}

/// Leaves it to the compiler whether and how far to unroll a loop.
///
/// ```mlir
/// %loop = omp.new_cli
/// omp.canonical_loop(%loop) %i : i32 in range(%count) {
///   omp.terminator
/// }
/// omp.unroll_heuristic(%loop)
/// ```
#[op(dialect = Omp, name = "unroll_heuristic", parse = Self::parse, print = Self::print)]
pub struct UnrollHeuristicOp {
    /// The loop.
    #[field(handle = consumes)]
    applyee: Operand<CliType>,
}

impl UnrollHeuristicOp {
    fn parse(p: &mut OpParser<'_>) -> Result<UnrollHeuristicOpBuilder<'static>> {
        let op = UnrollHeuristicOp::build(parse_handle(p)?);
        if p.eat("->") {
            ["(", ")"].into_iter().try_for_each(|token| p.expect(token))?;
        }
        p.op_attrs().map(|()| op)
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        print_handles(p, &[self.applyee(p.ir())]);
        p.op_attrs(&[]);
    }
}

/// Reads `(%handle)`.
fn parse_handle(p: &mut OpParser<'_>) -> Result<Value> {
    p.expect("(")?;
    let handle = p.operand()?;
    let ty = Type::new(p.context(), CliType)?;
    p.expect(")")?;
    p.resolve(handle, ty)
}

/// Writes `(%a, %b)`, or nothing for no handles.
fn print_handles(p: &mut OpPrinter<'_>, handles: &[Value]) {
    if !handles.is_empty() {
        p.write("(");
        p.operands(handles);
        p.write(")");
    }
}
