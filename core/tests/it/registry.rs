//! Finding dialects, and listing what they define.

use odessa::constraints::{ArrayOf, Rank, TensorOf};
use odessa::interfaces::VerifyAttribute;
use odessa::prelude::*;
use odessa::{Arity, NamedAttr};

use crate::support::{assert_says, try_parse};

/// The base.
#[dialect(name = "base", traits = [VerifyAttribute], allow_unknown_ops)]
struct Base;

impl VerifyAttribute for Base {
    fn verify_op_attribute(&self, _: Op, attr: NamedAttr, ir: &Ir) -> Result {
        ensure!(attr.value.as_i64(ir).is_some(), "needs an integer in '{}'", attr.name);
        Ok(())
    }
}

#[dialect(name = "upper", depends = [Base])]
struct Upper;

/// Stacks things.
#[op(dialect = Upper, name = "stack", traits = [Pure])]
struct StackOp {
    /// What is stacked.
    layers: Vec<Operand<AllOf<(TensorOf<AnyOf<(F32, I8)>>, Rank<2>)>>>,
    #[field(name = "axisOrder")]
    order: Option<Attr<ArrayOf<I64Attr>>>,
}

#[test]
fn a_new_context_knows_every_linked_dialect() {
    let cx = Context::new();
    assert!(cx.dialects().is_sorted_by_key(|dialect| dialect.name));
    assert_eq!(cx.dialect("base").unwrap().doc.trim(), "The base.");
    assert!(std::ptr::eq(cx.op("upper.stack").unwrap(), StackOp::def()));
}

#[test]
fn a_limited_context_has_the_chosen_dialects_and_their_dependencies() {
    let names = |cx: Context| cx.dialects().iter().map(|dialect| dialect.name).collect::<Vec<_>>();
    assert_eq!(names(Context::with_dialects([Upper::def()]).unwrap()), ["base", "builtin", "upper"]);

    let mut ir = Ir::new(&Context::with_dialects([Base::def()]).unwrap());
    assert_says(
        &ir.parse(r#""upper.stack"() : () -> ()"#).unwrap_err(),
        "this context was limited to others",
    );
    let error = Builder::new(&mut ir, InsertPoint::Detached).create(StackOp::build([])).unwrap_err();
    assert_says(&error, "has not loaded");
}

#[test]
fn ops_list_their_fields_traits_and_docs() {
    let [op] = Upper::def().ops() else { panic!("one op is declared") };
    assert_eq!((op.full_name(), op.doc.trim()), ("upper.stack", "Stacks things."));
    let layers = op.operands[0];
    assert_eq!(
        (layers.name, layers.doc.trim(), layers.arity),
        ("layers", "What is stacked.", Arity::Variadic)
    );
    assert_eq!((layers.constraint.describe)(), "a tensor of f32 or i8 and of rank 2");
    assert_eq!((op.attrs[0].name, op.attrs[0].optional), ("axisOrder", true));
    let traits: Vec<_> = op.traits().iter().map(|entry| (entry.def)()).collect();
    assert_eq!(
        traits.iter().map(|def| def.name).collect::<Vec<_>>(),
        ["AlwaysSpeculatable", "NoMemoryEffect"]
    );
    assert!(traits.iter().all(|def| !def.doc.is_empty()));
}

#[test]
fn unknown_names_get_a_way_out() {
    let mut ir = Ir::new(&Context::new());
    assert_says(&ir.parse("upper.stak").unwrap_err(), "did you mean 'upper.stack'?");
    assert_says(&ir.parse(r#""nowhere.op"() : () -> ()"#).unwrap_err(), "add `use its_crate as _;`");
    assert!(ir.parse(r#""base.anything"() : () -> ()"#).is_ok());
    assert!(try_parse(&mut ir, r#""upper.anything"() : () -> ()"#).is_err());
}

#[test]
fn a_dialect_verifies_its_discardable_attributes() {
    let mut ir = Ir::new(&Context::new());
    assert!(ir.parse("module attributes {base.level = 2} {}").is_ok());
    assert_says(
        &ir.parse("module attributes {base.level} {}").unwrap_err(),
        "needs an integer in 'base.level'",
    );
}
