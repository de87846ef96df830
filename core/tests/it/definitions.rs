//! What definitions give besides code: a reference, IRDL, graphs and generated tests.

use std::io::Write;
use std::process::{Command, Stdio};

use odessa::constraints::{InRange, TensorOf};
use odessa::prelude::*;
use odessa::tools::{Exit, test_generated_ops};

use crate::tool::opt;

/// Dots <and> lines.
#[dialect(name = "plot")]
struct Plot;

/// A pen.
#[type_def(dialect = Plot, name = "pen", format = "`<` $width `>`")]
struct PenType {
    /// In points.
    width: u32,
}

#[type_def(dialect = Plot, name = "sheet", format = "`<` $rows `by` $columns `>`")]
struct SheetType {
    rows: u32,
    columns: u32,
}

#[enum_def(dialect = Plot, name = "dash")]
enum Dash {
    Solid,
    Dotted,
}

/// Mixes two pens.
///
/// # Colours
/// They add up.
#[op(dialect = Plot, name = "mix", traits = [Pure, SameOperandsAndResultType], format = "$a `,` $b attr-dict `:` type($mixed)")]
struct MixOp {
    /// Either `a | b`,
    /// or a<b.
    a: Operand<PenType>,
    b: Operand<PenType>,
    mixed: OpResult<PenType>,
}

#[op(dialect = Plot, name = "line")]
struct LineOp {
    sheet: Operand<SheetType>,
    points: Vec<Operand<TensorOf<F32>>>,
    scale: Option<Operand<AnyOf<(F32, Index)>>>,
    dash: Attr<Dash>,
    #[field(default = 1)]
    layer: Attr<AllOf<(I64Attr, InRange<0, 9>)>>,
}

#[op(dialect = Plot, name = "page.end", traits = [Terminator])]
struct EndOp {}

#[op(dialect = Plot, name = "never", verify = Self::check)]
struct NeverOp {}

impl NeverOp {
    fn check(self, _: &Ir) -> Result {
        bail!("is never valid")
    }
}

#[dialect(name = "lossy")]
struct Lossy;

#[op(dialect = Lossy, name = "forget", parse = Self::parse, print = Self::print)]
struct ForgetOp {
    flag: Attr<UnitAttr>,
}

impl ForgetOp {
    fn parse(_: &mut OpParser<'_>) -> Result<ForgetOpBuilder<'static>> {
        Ok(ForgetOp::build())
    }

    fn print(self, _: &mut OpPrinter<'_>) {}
}

fn output(args: &[&str], input: &str) -> String {
    let (exit, output, errors) = opt(args, input);
    assert_eq!(exit, Exit::Success, "{errors}");
    output
}

#[track_caller]
fn assert_lines(text: &str, lines: &[&str]) {
    lines.iter().for_each(|line| {
        assert!(text.lines().any(|own| own.trim() == *line), "no line {line:?} in:\n{text}")
    });
}

#[test]
fn the_reference_keeps_users_text_as_text() {
    let lines = [
        "### `plot.mix`",
        "#### Colours",
        "$a `,` $b attr-dict `:` type($mixed)",
        r"| `a` | operand | !plot.pen | Either `a \| b`, or a&lt;b. |",
        "| `layer` | optional attribute | an integer whose type is i64 and from 0 to 9; by default 1 : i64 |  |",
        "Traits and interfaces, in order: `AlwaysSpeculatable`, `NoMemoryEffect`, `SameOperandsAndResultType`.",
        "| `width` | u32 | In points. |",
        "Cases: solid, dotted.",
    ];
    assert_lines(&output(&["--dialect-docs", "plot"], ""), &lines);
    let (exit, _, errors) = opt(&["--dialect-docs=plat"], "");
    assert!(exit == Exit::Usage && errors.contains("did you mean 'plot'?"), "{errors}");
}

#[test]
fn irdl_reports_what_it_widens() {
    let lines = [
        "irdl.operands(a: %0, b: %0)",
        "// Widened: 'points' must be a tensor of f32.",
        "// Not checked: the op's own verifier.",
        "// Left out, operation 'page.end': IRDL allows only lower-case letters, digits and `_` in a name.",
    ];
    assert_lines(&output(&["--dialect-irdl", "plot"], ""), &lines);
}

/// What `mlir-opt-22` says against `text`, given the dialect's IRDL.
fn mlir_objection(irdl: &std::path::Path, text: &str) -> Option<String> {
    let mut mlir = Command::new("mlir-opt-22");
    mlir.arg("--allow-unregistered-dialect").arg("--irdl-file").arg(irdl);
    let mut mlir = mlir.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    mlir.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let done = mlir.wait_with_output().unwrap();
    (!done.status.success()).then(|| String::from_utf8_lossy(&done.stderr).into())
}

#[test]
#[ignore = "needs mlir-opt-22"]
fn with_mlir_irdl_gives_both_verdicts() {
    let irdl = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("plot.irdl");
    std::fs::write(&irdl, output(&["--dialect-irdl", "plot"], "")).unwrap();
    let pens = r#"%a, %b, %x = "x.pens"() : () -> (!plot.pen<1>, !plot.pen<2>, i1)"#;
    let plain = output(&["--mlir-print-op-generic"], &format!("{pens}  plot.mix %a, %a : !plot.pen<1>"));
    assert_eq!(mlir_objection(&irdl, &plain), None);
    for (operands, types) in
        [("%a, %b", "!plot.pen<1>, !plot.pen<2>"), ("%x, %x", "i1, i1"), ("%a", "!plot.pen<1>")]
    {
        let invalid = format!(r#"{pens}  "plot.mix"({operands}) : ({types}) -> !plot.pen<1>"#);
        assert_eq!(opt(&[], &invalid).0, Exit::Failure);
        assert!(mlir_objection(&irdl, &invalid).is_some(), "{invalid}");
    }

    let awkward = r#""x.page"() ({
      ^page(%s: !plot.sheet<2 by 3>, %p: tensor<2xf32>, %q: tensor<3xf32>, %i: index):
        "plot.line"(%s, %p, %i) <{dash = #plot.dash<dotted>, operandSegmentSizes = array<i32: 1, 1, 1>}>
          : (!plot.sheet<2 by 3>, tensor<2xf32>, index) -> ()
        "plot.line"(%s, %p, %q) <{dash = #plot.dash<solid>, operandSegmentSizes = array<i32: 1, 2, 0>}>
          : (!plot.sheet<2 by 3>, tensor<2xf32>, tensor<3xf32>) -> ()
        "plot.page.end"() : () -> ()
    }) : () -> ()"#;
    let prepared = output(&["--prepare-for-irdl", "plot"], awkward);
    assert_eq!(mlir_objection(&irdl, &prepared), None);
    assert!(mlir_objection(&irdl, &prepared.replace("index", "i32")).is_some());
    assert!(mlir_objection(&irdl, &prepared.replace("dash = ", "other = ")).is_some());
}

#[test]
fn the_graph_has_a_node_for_each_op_and_an_edge_for_each_use() {
    let graph = output(
        &["--view-op-graph"],
        r#"%a = "x.pen"() {note = "a\"b"} : () -> !plot.pen<1>  plot.mix %a, %a : !plot.pen<1>"#,
    );
    assert!(
        graph.starts_with("digraph") && graph.matches('{').count() == graph.matches('}').count(),
        "{graph}"
    );
    assert!(graph.contains(r#"[label="x.pen\nnote = \"a\\22b\"\n→ !plot.pen<1>"]"#), "{graph}");
    assert_eq!(graph.matches(" -> ").count(), 2);
}

#[test]
fn generated_tests_name_the_ops_without_a_valid_instance() {
    assert_eq!(test_generated_ops(Plot::def(), &[]), ["plot.never"]);
}

#[test]
#[should_panic(expected = "which reads as")]
fn generated_tests_catch_syntax_that_loses_something() {
    test_generated_ops(Lossy::def(), &[]);
}
