//! Printing an op that lies inside others.

use std::sync::atomic::{AtomicUsize, Ordering};

use odessa::prelude::*;

use crate::support::{ops_named, parse};

#[dialect(name = "shown")]
struct Shown;

static VERIFICATIONS: AtomicUsize = AtomicUsize::new(0);

#[op(dialect = Shown, name = "counted", verify = Self::count, format = "attr-dict")]
struct CountedOp;

impl CountedOp {
    fn count(self, _: &Ir) -> Result {
        VERIFICATIONS.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }
}

#[test]
fn an_op_is_printed_without_a_look_at_other_isolated_ops() {
    let body =
        "module { shown.counted %0 = \"x.a\"() : () -> i1 \"x.b\"(%0) ({ ^a(%p: i1): }) : (i1) -> () }\n";
    let (ir, module) = parse(&body.repeat(1000));
    VERIFICATIONS.store(0, Ordering::Relaxed);
    for op in ops_named(module, "x.b", &ir) {
        assert_eq!(op.display(&ir).to_string(), "\"x.b\"(%0) ({\n^bb0(%arg0: i1):\n}) : (i1) -> ()");
    }
    assert_eq!(VERIFICATIONS.load(Ordering::Relaxed), 1000);
}

#[test]
fn a_value_from_outside_an_isolated_op_still_has_a_name() {
    let (mut ir, module) = parse(
        "%0 = \"x.outer\"() : () -> i1 module { %1 = \"x.inner\"() : () -> i1 \"x.use\"(%1) : (i1) -> () }",
    );
    let outer = ops_named(module, "x.outer", &ir)[0].results(&ir)[0];
    let inner = ops_named(module, "x.inner", &ir)[0].results(&ir)[0];
    inner.replace_uses(&mut ir, outer);
    assert_eq!(ops_named(module, "x.use", &ir)[0].display(&ir).to_string(), "\"x.use\"(%0) : (i1) -> ()");
}
