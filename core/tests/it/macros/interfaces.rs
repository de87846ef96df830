//! Traits and interfaces at run time: queries, casts, attachment.

use odessa::Dyn;
use odessa::prelude::*;

use super::with_values;

#[dialect(name = "ifaces", traits = [Vendor])]
struct Ifaces;

#[interface(on = Dialect)]
trait Vendor {
    fn vendor(&self) -> &str;
}

impl Vendor for Ifaces {
    fn vendor(&self) -> &'static str {
        "us"
    }
}

#[op_trait]
struct Ring;

#[op_trait(requires = [Ring], data = Weight(3))]
struct Field;

#[derive(Debug, PartialEq)]
struct Weight(u32);

#[op_trait(group = [Ring, Field, Cost])]
struct Algebraic;

#[op_trait(verify = Self::check)]
struct AtMost<const N: usize>;

impl<const N: usize> AtMost<N> {
    fn check(op: Op, ir: &Ir) -> Result {
        ensure!(op.operands(ir).len() <= N, "has more than {N} operands");
        Ok(())
    }
}

#[interface(requires = [Ring], verify_regions = is_affordable)]
trait Cost {
    fn cost(&self, ir: &Ir) -> u32;

    fn label<'a>(&self, ir: &'a Ir) -> &'a str {
        self.name(ir)
    }

    fn times(&self, ir: &Ir, factor: impl Into<u32>) -> u32
    where
        Self: Sized,
    {
        self.cost(ir) * factor.into()
    }
}

fn is_affordable(op: Dyn<dyn Cost>, ir: &Ir) -> Result {
    ensure!(op.cost(ir) < 2, "costs too much");
    Ok(())
}

#[interface]
struct Binary {
    lhs: Operand<I32>,
    rhs: Operand,
}

#[op(dialect = Ifaces, name = "mul", traits = [Algebraic, Ring, Binary])]
struct MulOp {
    rhs: Operand,
    lhs: Operand,
}

impl Cost for MulOp {
    fn cost(&self, ir: &Ir) -> u32 {
        if self.lhs(ir) == self.rhs(ir) { 1 } else { 2 }
    }
}

#[op(dialect = Ifaces, name = "sum", traits = [Ring, AtMost<2>])]
struct SumOp {
    terms: Vec<Operand>,
}

#[attach]
impl Cost for SumOp {
    fn cost(&self, ir: &Ir) -> u32 {
        self.terms(ir).len() as u32
    }

    fn label<'a>(&self, ir: &'a Ir) -> &'a str {
        if self.cost(ir) == 0 { "empty" } else { "sum" }
    }
}

#[op(dialect = Ifaces, name = "pair")]
struct PairOp {
    first: Option<Operand>,
    lhs: Operand,
    rhs: Operand,
}

#[attach]
impl Binary for PairOp {}

#[test]
fn groups_are_flattened_and_the_first_of_duplicates_counts() {
    Context::new();
    let names: Vec<_> = MulOp::def().traits().iter().map(|entry| (entry.def)().name).collect();
    assert_eq!(names, ["Ring", "Field", "Cost", "Binary"]);
    assert!(MulOp::def().has::<Algebraic>() && !SumOp::def().has::<Field>());
    assert_eq!(MulOp::def().trait_data(), Some(&Weight(3)));
}

#[test]
fn a_handle_reaches_own_default_and_generic_methods() {
    with_values(|b, [x, y, _]| {
        let op = *b.create(MulOp::build(x, y))?;
        let cost = op.interface::<dyn Cost>(b).unwrap();
        assert_eq!((cost.cost(b), cost.label(b), cost.times(b, 5_u8)), (2, "ifaces.mul", 10));
        assert!(b.create(PairOp::build(x, y))?.interface::<dyn Cost>(b).is_none());
        Ok(())
    });
}

#[test]
fn an_interface_on_a_struct_finds_its_fields_by_name() {
    with_values(|b, [x, y, z]| {
        let mul = b.create(MulOp::build(x, y))?;
        let binary = mul.interface::<Binary>(b).unwrap();
        assert_eq!((binary.lhs(b), binary.rhs(b)), (y, x));
        binary.set_rhs(b, z);
        assert_eq!(mul.rhs(b), z);

        let attached = b.create(PairOp::build(x, y).first(z))?.interface::<Binary>(b).unwrap();
        assert_eq!((attached.lhs(b), attached.rhs(b)), (x, y));
        Ok(())
    });
}

#[test]
fn an_attached_interface_sees_the_op_and_comes_last() {
    with_values(|b, [x, y, _]| {
        let cost = b.create(SumOp::build([x, y]))?.interface::<dyn Cost>(b).unwrap();
        assert_eq!((cost.cost(b), cost.label(b)), (2, "sum"));
        Ok(())
    });
    let names: Vec<_> = SumOp::def().traits().iter().map(|entry| (entry.def)().name).collect();
    assert_eq!(names, ["Ring", "AtMost", "Cost"]);
}

#[test]
fn a_dialect_is_cast_to_its_interfaces() {
    let dialect = Context::new().dialect("ifaces").unwrap();
    assert_eq!(dialect.interface::<dyn Vendor>().map(Vendor::vendor), Some("us"));
}

#[test]
fn traits_and_interfaces_verify() {
    let verdict = |op: &str| {
        let text = format!("%i, %f = unrealized_conversion_cast to i32, f32\n{op}");
        let error = Ir::new(&Context::new()).parse(&text).err();
        error
            .and_then(|error| Some(error.to_string().lines().next()?.split_once("error: ")?.1.to_owned()))
            .unwrap_or_default()
    };
    assert_eq!(verdict(r#""ifaces.mul"(%i, %i) : (i32, i32) -> ()"#), "");
    assert_eq!(verdict(r#""ifaces.mul"(%f, %i) : (f32, i32) -> ()"#), "'ifaces.mul' op costs too much");
    assert_eq!(verdict(r#""ifaces.sum"(%f, %f) : (f32, f32) -> ()"#), "'ifaces.sum' op costs too much");
    assert_eq!(
        verdict(r#""ifaces.mul"(%f, %f) : (f32, f32) -> ()"#),
        "'ifaces.mul' op operand 'lhs' must be i32 for Binary, but got 'f32'"
    );
    assert_eq!(
        verdict(r#""ifaces.sum"(%i, %i, %i) : (i32, i32, i32) -> ()"#),
        "'ifaces.sum' op has more than 2 operands"
    );
}
