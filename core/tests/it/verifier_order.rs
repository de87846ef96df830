//! The verifier's stages, recorded as they run.

use std::cell::RefCell;

use odessa::prelude::*;
use odessa::traits::{IsolatedFromAbove, NoTerminator};
use odessa::{Analyses, TypeConstraint};

use crate::support::{assert_says, try_parse};

thread_local!(static LOG: RefCell<Vec<String>> = RefCell::default());

/// Logs a step, and fails it if the op's `fail` attribute names it.
fn log(op: Op, ir: &Ir, step: &str) -> Result {
    let text = |name| op.attr(ir, name).and_then(|attr| attr.as_text(ir)).map(|text| text.as_str());
    LOG.with_borrow_mut(|log| log.push(format!("{} {step}", text("id").unwrap_or_default())));
    ensure!(text("fail") != Some(step), "fails in {step}");
    Ok(())
}

#[dialect(name = "order")]
struct Order;

struct Logged;

impl TypeConstraint for Logged {
    fn accepts(_: &Context, _: Type) -> bool {
        LOG.with_borrow_mut(|log| log.push("constraint".into()));
        true
    }

    fn describe() -> String {
        "any type".into()
    }
}

macro_rules! logging {
    ($($name:ident = $step:literal;)*) => {$(
        fn $name(op: Op, ir: &Ir) -> Result {
            log(op, ir, $step)
        }
    )*};
}

logging! {
    a1 = "A.structure"; a3 = "A.verify"; a6 = "A.regions";
    b1 = "B.structure"; b3 = "B.verify"; b6 = "B.regions";
    own = "verify"; own_regions = "regions";
}

fn a8(op: Op, ir: &Ir, _: &mut Analyses) -> Result {
    log(op, ir, "A.uses")
}

fn own_uses(op: Op, ir: &Ir, _: &mut Analyses) -> Result {
    log(op, ir, "uses")
}

#[op_trait(verify_structure = a1, verify = a3, verify_regions = a6, verify_uses = a8)]
struct A;

#[op_trait(verify_structure = b1, verify = b3, verify_regions = b6)]
struct B;

#[op_trait(group = [A, B])]
struct Both;

#[op(dialect = Order, name = "outer", traits = [B, Both, NoTerminator], verify = own, verify_regions = own_regions, verify_uses = own_uses)]
struct OuterOp {
    result: OpResult<Logged>,
    body: Region,
}

#[op(dialect = Order, name = "plain", verify = own)]
struct PlainOp {
    inputs: Vec<Operand>,
}

#[op(dialect = Order, name = "isolated", traits = [IsolatedFromAbove, NoTerminator], verify = own)]
struct IsolatedOp {
    body: Region,
}

fn run(outer: &str, body: &str) -> (Vec<String>, Option<Diagnostic>) {
    LOG.take();
    let text = format!("%0 = \"order.outer\"() ({{ {body} }}) {{id = \"outer\" {outer}}} : () -> i1");
    let error = try_parse(&mut Ir::new(&Context::new()), &text).err();
    (LOG.take(), error)
}

const BODY: &str = r#"
    "order.isolated"() ({}) {id = "isolated"} : () -> ()
    "order.plain"() {id = "plain"} : () -> ()
"#;

const STEPS: [&str; 13] = [
    "outer B.structure",
    "outer A.structure",
    "constraint",
    "outer B.verify",
    "outer A.verify",
    "outer verify",
    "plain verify",
    "isolated verify",
    "outer B.regions",
    "outer A.regions",
    "outer regions",
    "outer A.uses",
    "outer uses",
];

#[test]
fn stages_run_in_order_and_a_repeated_trait_counts_where_it_is_first() {
    let (log, error) = run("", BODY);
    assert!(error.is_none());
    assert_eq!(log, STEPS);
}

#[test]
fn an_op_stops_at_its_first_failure() {
    for (at, step) in STEPS.iter().enumerate() {
        let Some(step) = step.strip_prefix("outer ") else { continue };
        let (log, error) = run(&format!(", fail = \"{step}\""), BODY);
        assert_eq!(log, STEPS[..=at]);
        assert_says(&error.unwrap(), &format!("test.mlir:1:6: error: 'order.outer' op fails in {step}"));
    }
}

#[test]
fn dominance_runs_after_the_regions_and_before_the_uses() {
    let (log, error) =
        run("", r#""order.plain"(%late) {id = "plain"} : (i1) -> ()  %late = "x.late"() : () -> i1"#);
    assert_eq!(log.last().unwrap(), "outer regions");
    assert_says(&error.unwrap(), "operand #0 does not dominate this use");
}

#[test]
fn each_isolated_op_reports_its_own_failure() {
    let (_, error) = run("", &r#""order.isolated"() ({}) {fail = "verify"} : () -> ()"#.repeat(3));
    assert_eq!(error.unwrap().iter().count(), 3);
}

#[test]
fn a_misplaced_branch_comes_before_other_failures_in_its_block() {
    let body = r#""order.plain"() {fail = "verify"} : () -> ()  "x.br"()[^next] : () -> ()  "x.end"() : () -> ()
        ^next: "x.end"() : () -> ()"#;
    assert_says(&run("", body).1.unwrap(), "must be the last op of its block");
}
