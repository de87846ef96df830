//! A whole dialect and its tool, in the form that the README promises.

use odessa::prelude::*;

/// Polynomial arithmetic.
#[dialect(name = "poly")]
pub struct Poly;

/// A polynomial of bounded degree.
#[type_def(dialect = Poly, name = "poly", format = "`<` $degree `>`")]
pub struct PolyType {
    pub degree: u32,
}

/// Adds two polynomials.
#[op(
    dialect = Poly,
    name = "add",
    traits = [Pure, Commutative, SameOperandsAndResultType],
    format = "$lhs `,` $rhs attr-dict `:` type($result)"
)]
pub struct AddOp {
    lhs: Operand<PolyType>,
    rhs: Operand<PolyType>,
    result: OpResult<PolyType>,
}

/// Every kind of field. `Operand` and `OpResult` without a constraint take any type.
#[op(dialect = Poly, name = "sample")]
pub struct SampleOp {
    points: Vec<Operand<F32>>,
    seed: Option<Operand<I64>>,
    label: Attr<StringAttr>,
    count: Option<Attr<I64Attr>>,
    values: Vec<OpResult>,
    body: Region,
}

#[op_trait]
pub struct Ring;

#[op_trait(requires = [Ring])]
pub struct Field;

/// A named list of traits.
#[op_trait(group = [Ring, Field])]
pub struct Algebraic;

/// An interface on a struct: the fields an op must have. There is no impl to write.
#[interface]
pub struct Binary {
    lhs: Operand,
    rhs: Operand,
}

/// An interface on a trait: the methods an op must implement.
#[interface(requires = [Ring])]
pub trait Cost {
    fn cost(&self, ir: &Ir) -> u32;
}

#[op(dialect = Poly, name = "mul", traits = [Algebraic, Binary, Cost])]
pub struct MulOp {
    lhs: Operand<PolyType>,
    rhs: Operand<PolyType>,
    result: OpResult<PolyType>,
}

impl Cost for MulOp {
    fn cost(&self, ir: &Ir) -> u32 {
        if self.lhs(ir) == self.rhs(ir) { 1 } else { 2 }
    }
}

/// An opt tool for every dialect linked into this program.
fn main() -> std::process::ExitCode {
    odessa::opt_main()
}

#[test]
fn the_ops_are_registered_built_and_cast() -> Result {
    let cx = Context::try_new()?;
    let names: Vec<_> = Poly::def().ops().iter().map(|op| op.full_name()).collect();
    assert_eq!(names, ["poly.add", "poly.mul", "poly.sample"]);

    let poly = Type::parse(&cx, "!poly.poly<3>")?;
    let mut ir = Ir::new(&cx);
    let block = Region::new(&mut ir).add_block(&mut ir, [poly]);
    let x = block.arguments(&ir)[0];
    let mut b = Builder::new(&mut ir, InsertPoint::End(block));
    let sum = b.value(AddOp::build(x, x))?;
    let product = b.create(MulOp::build(sum, x).result(poly))?;
    assert_eq!(sum.ty(&ir), poly);
    assert_eq!(product.interface::<dyn Cost>(&ir).map(|op| op.cost(&ir)), Some(2));
    assert_eq!(product.interface::<Binary>(&ir).map(|op| op.lhs(&ir)), Some(sum));
    Ok(())
}
