//! Patterns, conversions and passes, on a dialect that the library knows nothing of.

use odessa::interfaces::{
    Branch, Constants, Function, MaterializeConstant, RegionBranch, RegionPoint, RegionTerminator, Symbol,
};
use odessa::passes::{Canonicalize, Pipeline};
use odessa::prelude::*;
use odessa::rewrite::{Conversion, Greedy, Pattern, Patterns, TypeConverter};
use odessa::tools::Exit;
use odessa::traits::{ConstantLike, Idempotent, Involution, IsolatedFromAbove, ReturnLike};
use odessa::{Dyn, FunctionType};

use crate::support::{assert_says, ops_named, parse};
use crate::tool::opt;

#[dialect(name = "calc", traits = [MaterializeConstant])]
struct Calc;

impl MaterializeConstant for Calc {
    fn materialize_constant(&self, b: &mut Builder<'_>, value: Attribute, ty: Type) -> Option<Value> {
        b.value(NumberOp::build(value.as_i64(b).filter(|&value| value < 1000)?).result(ty)).ok()
    }
}

#[op(dialect = Calc, name = "number", traits = [ConstantLike, Pure], format = "$value attr-dict `:` type($result)")]
struct NumberOp {
    value: Attr<I64Attr>,
    result: OpResult,
}

#[op(
    dialect = Calc,
    name = "add",
    traits = [Pure, Commutative, SameOperandsAndResultType],
    format = "$lhs `,` $rhs attr-dict `:` type($result)",
    fold = Self::folded
)]
struct AddOp {
    lhs: Operand,
    rhs: Operand,
    result: OpResult,
}

impl AddOp {
    fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<Attribute> {
        Some(Attribute::int(ir, Type::I64, known.lhs()?.as_i64(ir)? + known.rhs()?.as_i64(ir)?))
    }
}

macro_rules! unary {
    ($($op:ident = $name:literal [$($traits:path),*];)*) => {$(
        #[op(dialect = Calc, name = $name, traits = [Pure, SameOperandsAndResultType $(, $traits)*], format = "$input attr-dict `:` type($result)")]
        struct $op {
            input: Operand,
            result: OpResult,
        }
    )*};
}

unary! {
    NegOp = "neg" [Involution];
    AbsOp = "abs" [Idempotent];
    DoubleOp = "double" [];
}

#[op(dialect = Calc, name = "func", traits = [IsolatedFromAbove, Symbol, Function])]
struct FuncOp {
    sym_name: Attr<StringAttr>,
    function_type: Attr<odessa::constraints::TypeAttrOf<FunctionType>>,
    body: Region,
}

impl Symbol for FuncOp {}
impl Function for FuncOp {}

#[op(dialect = Calc, name = "return", traits = [Terminator, ReturnLike], format = "$value attr-dict `:` type($value)")]
struct ReturnOp {
    value: Operand,
}

#[op(dialect = Calc, name = "jump", traits = [Terminator, Branch], format = "$to `(` $value `:` type($value) `)` attr-dict")]
struct JumpOp {
    to: Successor,
    value: Operand,
}

impl Branch for JumpOp {
    fn successor_operands<'a>(&self, ir: &'a Ir, _: usize) -> &'a [Value] {
        self.operands(ir)
    }
}

#[op(dialect = Calc, name = "scope", traits = [RegionBranch], format = "$body attr-dict `:` type($result)")]
struct ScopeOp {
    body: Region,
    result: OpResult,
}

impl RegionBranch for ScopeOp {
    fn targets(&self, ir: &Ir, from: RegionPoint, _: &[Option<Attribute>]) -> Vec<RegionPoint> {
        vec![if from == RegionPoint::Parent { self.body(ir).into() } else { RegionPoint::Parent }]
    }
}

#[op(dialect = Calc, name = "yield", traits = [Terminator, RegionTerminator], format = "$value attr-dict `:` type($value)")]
struct YieldOp {
    value: Operand,
}

impl RegionTerminator for YieldOp {}

#[op(dialect = Calc, name = "escape", traits = [Terminator, odessa::traits::ExitsEarly], format = "attr-dict")]
struct EscapeOp {}

#[pattern]
fn abs_of_a_negation(op: AbsOp, rw: &mut Rewriter) -> Rewrite {
    let negation: NegOp = rw.producer(op.input(rw))?;
    rw.replace_with_new(*op, AbsOp::build(negation.input(rw)))
}

struct Widen;

#[pattern(set = Widen)]
fn widen_double(op: DoubleOp, new: DoubleOpAdaptor, rw: &mut Rewriter) -> Rewrite {
    rw.replace_with_new(*op, AddOp::build(new.input(), new.input()))
}

/// A function of `%x: i32` that gives an `i32`.
fn function(body: &str) -> String {
    format!(
        "\"calc.func\"() <{{sym_name = \"f\", function_type = (i32) -> i32}}> ({{ ^entry(%x: i32): {body} }}) : () -> ()"
    )
}

/// The lines of the function's body.
fn body(text: &str) -> Vec<String> {
    let lines = text.lines().filter(|line| line.starts_with("    "));
    lines.map(|line| line.trim().replace("calc.", "").replace("builtin.unrealized_conversion_", "")).collect()
}

fn after(passes: &[&str], ops: &str) -> Vec<String> {
    let (exit, output, errors) = opt(passes, function(ops));
    assert_eq!(exit, Exit::Success, "{errors}");
    body(&output)
}

#[test]
fn traits_and_patterns_work_together() {
    let ops = "%0 = calc.neg %x : i32  %1 = calc.neg %0 : i32  %2 = calc.abs %1 : i32  %3 = calc.neg %2 : i32
               %4 = calc.abs %3 : i32  %a = calc.number 1 : i32  %b = calc.add %a, %a : i32
               %5 = calc.add %b, %4 : i32  calc.return %5 : i32";
    let expected =
        ["%0 = number 2 : i32", "%1 = abs %arg0 : i32", "%2 = add %1, %0 : i32", "return %2 : i32"];
    assert_eq!(after(&["--canonicalize"], ops), expected);
}

#[test]
fn a_constant_that_the_dialect_can_not_make_is_not_folded() {
    let ops = "%0 = calc.number 600 : i32  %1 = calc.add %0, %0 : i32  calc.return %1 : i32";
    assert_eq!(after(&["--canonicalize", "--sccp"], ops), after(&[], ops));
}

#[test]
fn constants_pass_through_a_region_unless_something_in_it_exits_early() {
    let ops = |extra| {
        format!(
            "%0 = calc.scope {{ %1 = calc.number 1 : i32 {extra} calc.yield %1 : i32 }} : i32  calc.return %0 : i32"
        )
    };
    assert_eq!(after(&["--sccp"], &ops("")).last().unwrap(), "return %0 : i32");
    let escaping = ops("\"x.maybe\"() ({ calc.escape }) : () -> ()");
    assert_eq!(after(&["--sccp"], &escaping).last().unwrap(), "return %1 : i32");
}

const ONE_DOUBLE: &str = "%0 = calc.double %x : i32  calc.return %0 : i32";

#[test]
fn patterns_that_undo_each_other_are_reported() {
    let (mut ir, module) = parse(&function(ONE_DOUBLE));
    let expand = Pattern::new("expand", |op: DoubleOp, rw| {
        rw.replace_with_new(*op, AddOp::build(op.input(rw), op.input(rw)))
    });
    let contract =
        Pattern::new("contract", |op: AddOp, rw| rw.replace_with_new(*op, DoubleOp::build(op.lhs(rw))));
    let error =
        Greedy::new(Patterns::default().with(expand).with(contract)).apply(*module, &mut ir).unwrap_err();
    ["does not converge", "`expand`", "`contract`"].into_iter().for_each(|part| assert_says(&error, part));
    module.verify(&ir).unwrap();
}

#[test]
fn the_greatest_benefit_goes_first_and_a_miss_leaves_no_ops() {
    let (mut ir, module) = parse(&function(ONE_DOUBLE));
    let to_abs = Pattern::new("abs", |op: DoubleOp, rw| rw.replace_with_new(*op, AbsOp::build(op.input(rw))));
    let to_neg = Pattern::new("neg", |op: DoubleOp, rw| rw.replace_with_new(*op, NegOp::build(op.input(rw))));
    let miss = Pattern::new("miss", |op: Dyn<dyn Function>, rw| {
        rw.create(NumberOp::build(op.inputs(rw).len() as i64).result(Type::I8))?;
        Err(NoMatch.into())
    });
    let driver = Greedy::new(Patterns::default().with(to_abs).with(miss).with(to_neg.with_benefit(2)));
    assert!(driver.apply(*module, &mut ir).unwrap());
    assert_eq!(body(&module.display(&ir).to_string()), ["%0 = neg %arg0 : i32", "return %0 : i32"]);
    assert_eq!(module.body(&ir).ops(&ir).count(), 1);
    assert!(!driver.apply(*module, &mut ir).unwrap());
}

#[test]
fn a_replacement_of_another_type_is_an_error() {
    let (mut ir, module) = parse(&function(ONE_DOUBLE));
    let wrong = Pattern::new("wrong", |op: DoubleOp, rw| {
        rw.replace_with_new(*op, NumberOp::build(0).result(Type::I8))
    });
    let error = Greedy::new(Patterns::default().with(wrong)).apply(*module, &mut ir).unwrap_err();
    assert_says(&error, "'calc.double' op gives 'i32', so 'i8' can't replace it");
    assert_says(&error, "in the pattern `wrong`");
}

fn widening() -> TypeConverter<'static> {
    TypeConverter::new().convert_type(Type::I32, Type::I64)
}

fn widen(types: TypeConverter<'_>) -> Conversion<'_> {
    Conversion::new(Patterns::of::<Widen>()).illegal::<DoubleOp>().types(types)
}

fn converted(conversion: &Conversion<'_>, ops: &str) -> String {
    let (mut ir, module) = parse(&function(ops));
    conversion.apply_partial(*module, &mut ir).unwrap();
    module.verify(&ir).unwrap();
    module.display(&ir).to_string()
}

#[test]
fn casts_remain_only_at_the_borders() {
    let ops = "%0 = calc.double %x : i32  %1 = calc.double %0 : i32  calc.return %1 : i32";
    let expected = [
        "%0 = cast %arg0 : i32 to i64",
        "%1 = add %0, %0 : i64",
        "%2 = add %1, %1 : i64",
        "%3 = cast %2 : i64 to i32",
        "return %3 : i32",
    ];
    assert_eq!(body(&converted(&widen(widening()), ops)), expected);
    assert_eq!(body(&converted(&widen(widening()).backwards(), ops)), expected);
}

#[test]
fn the_casts_that_remain_can_become_real_ops() {
    let types = widening().materialize_with(|b, value, ty| {
        b.value(OpState::unregistered(b, "x.resize").ok()?.operands([value]).results([ty])).ok()
    });
    let text = converted(&widen(types), ONE_DOUBLE);
    assert!(text.matches("x.resize").count() == 2 && !text.contains("cast"), "{text}");
}

#[test]
fn signatures_of_functions_blocks_and_regions_are_converted() {
    let ops = "calc.jump ^next(%x : i32)
               ^next(%y: i32): %0 = calc.scope { %1 = calc.double %y : i32  calc.yield %1 : i32 } : i32
               calc.return %0 : i32";
    let text = converted(&widen(widening()).with_signatures(), ops);
    assert!(text.contains("(i64) -> i64") && !text.contains("i32"), "{text}");
}

#[test]
fn a_failed_conversion_names_what_stayed() {
    let failure = |conversion: Conversion<'_>, ops: &str| {
        let (mut ir, module) = parse(&function(ops));
        conversion.legal_dialect::<Calc>().apply_full(*module, &mut ir).unwrap_err()
    };
    let error = failure(widen(widening()).illegal::<NegOp>(), "%0 = calc.neg %x : i32  calc.return %0 : i32");
    assert_says(&error, "'calc.neg' op is still illegal");
    assert_says(&error, "there is no pattern for it");
    assert_says(&failure(widen(widening()), ONE_DOUBLE), "'calc.add' uses it");

    let again =
        Pattern::new("again", |op: DoubleOp, rw| rw.replace_with_new(*op, DoubleOp::build(op.input(rw))));
    let endless = Conversion::new(Patterns::default().with(again)).illegal::<DoubleOp>();
    assert_says(&failure(endless, ONE_DOUBLE), "last by the pattern `again`");
}

/// Marks each function.
///
/// This is not in the help.
#[pass(name = "mark", on = FuncOp)]
struct Mark {
    /// What to add.
    #[option(default = 7)]
    base_value: i64,
    more: Vec<i64>,
    label: Option<String>,
    breaks: bool,
}

impl Pass for Mark {
    fn run(&self, op: Op, ir: &mut Ir) -> Result {
        if self.breaks {
            op.regions(ir)[0].arguments(ir)[0].set_type(ir, Type::F16);
        }
        let sum = Attribute::int(ir, Type::I64, self.base_value + self.more.iter().sum::<i64>());
        op.set_attr(ir, self.label.as_deref().unwrap_or("mark"), sum)
    }
}

#[test]
fn a_pass_is_a_flag_with_typed_options() {
    let (_, help, _) = opt(&["--help"], "");
    let help = help.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        help.contains("--mark Marks each function base-value=… What to add (an integer; default 7)"),
        "{help}"
    );
    for (flag, expected) in [
        ("--mark", "{mark = 7 : i64}"),
        ("--mark=base-value=1 more=2,3 label='a b'", "{\"a b\" = 6 : i64}"),
        ("--pass-pipeline=builtin.module(any(cse), calc.func(mark{more={1, 2}}))", "{mark = 10 : i64}"),
    ] {
        let (_, output, errors) = opt(&[flag], function(ONE_DOUBLE));
        assert!(output.contains(expected) && output.starts_with("module {"), "{flag}: {output}{errors}");
    }
}

#[test]
fn mistakes_in_a_pipeline_are_explained() {
    for (flag, expected) in [
        ("--canonicalise", "did you mean '--canonicalize'?"),
        ("--mark=base-value=x", "option 'base-value' of pass 'mark' takes an integer, found 'x'"),
        ("--mark=lable=x", "did you mean 'label'?"),
        ("--cse=fast", "it has none"),
        ("--pass-pipeline=cse", "as in 'builtin.module(cse)'"),
        ("--pass-pipeline=builtin.module(scpp)", "did you mean 'sccp'?"),
        ("--pass-pipeline=builtin.module(calc.fun(cse))", "did you mean 'calc.func'?"),
        ("--pass-pipeline=builtin.module(cse", "expected ',' or ')' at the end"),
        ("--pass-pipeline=builtin.module(mark{label=')", "expected '}'"),
        ("--pass-pipeline=builtin.module(cse,)", "expected the name of a pass"),
    ] {
        let (exit, _, errors) = opt(&[flag], "");
        assert!(exit == Exit::Usage && errors.contains(expected), "{flag}: {errors}");
    }
    let (exit, _, errors) = opt(&["--pass-pipeline=calc.func(cse)"], "");
    assert!(exit == Exit::Failure && errors.contains("'builtin.module(calc.func(…))'"), "{errors}");
}

#[test]
fn the_pass_that_breaks_the_ir_is_named() {
    let (mut ir, module) = parse(&function(ONE_DOUBLE));
    let inner =
        Pipeline::new().pass(Mark::default()).pass(Mark { breaks: true, base_value: 8, ..Mark::default() });
    let error = Pipeline::new()
        .pass(Canonicalize::default())
        .nest::<FuncOp>(inner)
        .run(*module, &mut ir)
        .unwrap_err();
    assert_says(&error, "the pass 'mark' left the IR invalid");
    assert_eq!(
        ops_named(module, "calc.func", &ir)[0].attr(&ir, "mark").and_then(|mark| mark.as_i64(&ir)),
        Some(8)
    );
}
