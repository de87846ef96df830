//! Walking, copying, comparing and erasing IR, and what misuse gives.

use odessa::Mapping;
use odessa::prelude::*;
use odessa::text::PrintOptions;

use crate::support::{assert_says, module_with_values, ops_named, parse};

const NEST: &str = r#"
    %outer = "x.a"() : () -> i1
    "x.b"() ({
      "x.c"(%outer)[^loop] : (i1) -> ()
    ^loop(%arg: i1):
      %inner = "x.d"(%arg) ({ "x.e"(%arg) : (i1) -> () }, {}) : (i1) -> i1
      "x.f"(%inner)[^loop] : (i1) -> ()
    }, { "x.g"() : () -> () }) : () -> ()
"#;

#[test]
fn walks_visit_parents_first_or_last() {
    let (ir, module) = parse(NEST);
    let letters = |ops: &mut dyn Iterator<Item = Op>| {
        ops.filter_map(|op| op.name(&ir).strip_prefix("x.")).collect::<String>()
    };
    assert_eq!(letters(&mut module.walk(&ir)), "abcdefg");
    assert_eq!(letters(&mut module.walk_post_order(&ir)), "acedfgb");
    assert_eq!(letters(&mut module.walk_if(&ir, |op| op.name(&ir) != "x.d")), "abcdfg");
}

#[test]
fn a_copy_is_equivalent_until_it_changes() {
    let (mut ir, module) = parse(NEST);
    let original = ops_named(module, "x.b", &ir)[0];
    let copy = original.deep_clone(&mut ir, &mut Mapping::default());
    copy.move_to(&mut ir, InsertPoint::After(original));
    module.verify(&ir).unwrap();
    assert!(copy.is_equivalent(&ir, original));

    let inner = ops_named(module, "x.e", &ir);
    let outer = ops_named(module, "x.a", &ir)[0].results(&ir)[0];
    assert_ne!(inner[0].operands(&ir), inner[1].operands(&ir));
    inner[1].set_operand(&mut ir, 0, outer);
    assert!(!copy.is_equivalent(&ir, original));
}

#[test]
fn what_is_still_used_is_not_erased() {
    let (mut ir, module) = parse(NEST);
    let [a, b, d] = ["x.a", "x.b", "x.d"].map(|name| ops_named(module, name, &ir)[0]);
    assert_says(&a.erase(&mut ir).unwrap_err(), "'x.c' op still uses a value that was to be erased");
    assert_says(&d.block(&ir).unwrap().erase(&mut ir).unwrap_err(), "'x.c' op still uses a block");
    b.erase(&mut ir).unwrap();
    a.erase(&mut ir).unwrap();
    assert!(d.is_erased(&ir));
    assert_eq!(module.walk(&ir).count(), 1);
}

#[test]
#[should_panic(expected = "this value has been erased")]
fn a_stale_handle_says_so() {
    let (mut ir, _, values) = module_with_values("i1");
    values[0].defining_op(&ir).unwrap().erase(&mut ir).unwrap();
    values[0].ty(&ir);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "this op belongs to another `Ir`")]
fn a_handle_from_another_ir_says_so() {
    parse(NEST).1.location(&parse(NEST).0);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "this type belongs to another `Context`")]
fn a_handle_from_another_context_says_so() {
    Type::integer(&Context::new(), 7).int_width(&Context::new());
}

#[test]
fn invalid_ir_prints_in_generic_form() {
    let (mut ir, module) = parse(NEST);
    ops_named(module, "x.a", &ir)[0].move_to(&mut ir, InsertPoint::Detached);
    let text = module.to_text(&ir, &PrintOptions::default());
    assert!(
        text.starts_with("\"builtin.module\"()") && text.contains("\"x.c\"(<<UNKNOWN SSA VALUE>>)"),
        "{text}"
    );
}
