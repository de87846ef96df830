//! Region control flow, on a dialect that the library knows nothing of.

use odessa::interfaces::{Branch, RegionBranch, RegionPoint, RegionTerminator};
use odessa::prelude::*;
use odessa::traits::{ExitsEarly, NeverContinues};

use crate::support::{ops_named, parse};

#[dialect(name = "flow")]
struct Flow;

/// Runs `body` again and again if `enabled`. Integers of any width are compatible along its edges.
#[op(dialect = Flow, name = "repeat", traits = [RegionBranch], format = "$enabled `(` $inits `)` $body attr-dict `:` functional-type($inits, $results)")]
struct RepeatOp {
    enabled: Operand<I1>,
    inits: Vec<Operand>,
    results: Vec<OpResult>,
    body: Region,
}

impl RegionBranch for RepeatOp {
    fn targets(&self, ir: &Ir, from: RegionPoint, constants: &[Option<Attribute>]) -> Vec<RegionPoint> {
        match (from, constants[0].and_then(Attribute::as_bool)) {
            (RegionPoint::Parent, Some(false)) => vec![RegionPoint::Parent],
            (RegionPoint::Parent, Some(true)) => vec![self.body(ir).into()],
            _ => vec![self.body(ir).into(), RegionPoint::Parent],
        }
    }

    fn entry_operands<'a>(&self, ir: &'a Ir, _: RegionPoint) -> &'a [Value] {
        self.inits(ir)
    }

    fn can_forward(&self, cx: &Context, from: Type, to: Type) -> bool {
        from == to || from.is_signless_integer(cx) && to.is_signless_integer(cx)
    }
}

#[op(dialect = Flow, name = "next", traits = [Terminator, RegionTerminator], format = "attr-dict ($values^ `:` type($values))?")]
struct NextOp {
    values: Vec<Operand>,
}

impl RegionTerminator for NextOp {}

#[op(dialect = Flow, name = "jump", traits = [Terminator, Branch], format = "$target attr-dict")]
struct JumpOp {
    target: Successor,
}

#[op(dialect = Flow, name = "jump_or_next", traits = [Terminator, Branch, RegionTerminator], format = "$target attr-dict")]
struct JumpOrNextOp {
    target: Successor,
}

impl RegionTerminator for JumpOrNextOp {}

macro_rules! branches_without_operands {
    ($($op:ident),*) => {$(
        impl Branch for $op {
            fn successor_operands<'a>(&self, _: &'a Ir, _: usize) -> &'a [Value] {
                &[]
            }
        }
    )*};
}
branches_without_operands!(JumpOp, JumpOrNextOp);

#[op(dialect = Flow, name = "trap", traits = [Terminator, NeverContinues], format = "attr-dict")]
struct TrapOp {}

#[op(dialect = Flow, name = "return", traits = [Terminator, ExitsEarly], format = "attr-dict")]
struct ReturnOp {}

#[op(dialect = Flow, name = "vague", traits = [Terminator], format = "attr-dict")]
struct VagueOp {}

fn with_body(body: &str) -> (Ir, odessa::Dyn<dyn RegionBranch>) {
    let (ir, module) =
        parse(&format!("%p = \"x.p\"() : () -> i1  flow.repeat %p () {{ {body} }} : () -> ()"));
    let repeat = ops_named(module, "flow.repeat", &ir)[0].interface::<dyn RegionBranch>(&ir).unwrap();
    (ir, repeat)
}

#[test]
fn constants_narrow_the_edges() {
    let (ir, repeat) = with_body("flow.next");
    let body = RegionPoint::Region(repeat.regions(&ir)[0]);
    let entries =
        |known| repeat.edges_from(&ir, *repeat, |_| known).iter().map(|edge| edge.to).collect::<Vec<_>>();
    assert_eq!(entries(None), [body, RegionPoint::Parent]);
    assert_eq!(entries(Some(Attribute::TRUE)), [body]);
    assert_eq!(entries(Some(Attribute::FALSE)), [RegionPoint::Parent]);
    assert_eq!(repeat.edges(&ir).len(), 4);
}

#[test]
fn dataflow_is_incomplete_with_unregistered_terminators_and_early_returns() {
    let cases = [
        ("flow.next", true),
        ("flow.trap", true),
        ("flow.jump ^again  ^again: flow.jump ^again", true),
        (r#""x.end"() : () -> ()"#, false),
        ("flow.return", false),
        ("flow.repeat %p () { flow.return } : () -> ()  flow.next", false),
    ];
    for (body, is_complete) in cases {
        let (ir, repeat) = with_body(body);
        assert_eq!(repeat.models_complete_dataflow(&ir), is_complete, "{body}");
    }
}
