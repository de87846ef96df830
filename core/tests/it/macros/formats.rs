//! Each element of an op's format, read and written.

use odessa::Text;
use odessa::prelude::*;
use odessa::text::{PrintOptions, UnresolvedOperand};
use odessa::traits::NoTerminator;

#[dialect(name = "f")]
struct F;

#[op(dialect = F, name = "source", format = "attr-dict `:` type(results)")]
struct SourceOp {
    results: Vec<OpResult>,
}

#[op(dialect = F, name = "call", format = "`(` operands `)` attr-dict `:` functional-type(operands, results)")]
struct CallOp {
    callee: Operand,
    arguments: Vec<Operand>,
    results: Vec<OpResult>,
}

#[op(dialect = F, name = "spaced", format = "`` `<` $lhs ` ` `,` `` $rhs `>` `[` `]` `->` `x` attr-dict")]
struct SpacedOp {
    lhs: Operand<I32>,
    #[field(same_type = lhs)]
    rhs: Operand,
    #[field(same_type = rhs)]
    result: OpResult,
}

#[op(
    dialect = F,
    name = "groups",
    format = "(`exact` $exact^):(`rough`)? ($seed^ `:` type($seed))? (`[` $rest^ `]`)? (`all`):(`by` $step^)?
              attr-dict (`->` type($result)^)?"
)]
struct GroupsOp {
    exact: Attr<UnitAttr>,
    seed: Option<Operand>,
    rest: Vec<Operand<I32>>,
    #[field(read_default = 1)]
    step: Attr<I64Attr>,
    result: Option<OpResult>,
}

#[op(dialect = F, name = "clauses", format = "oilist(`nowait` $nowait | `if` `(` $when `)` | `order` $order) attr-dict")]
struct ClausesOp {
    nowait: Attr<UnitAttr>,
    when: Option<Operand<I32>>,
    order: Option<Attr<Order>>,
}

#[enum_def]
enum Order {
    Forward,
    Backward,
}

#[enum_def(dialect = F, name = "mode", flags, separator = ", ")]
enum Mode {
    Fast,
    Safe,
}

#[type_def(dialect = F, name = "cell")]
struct CellType {
    width: u32,
}

#[op(
    dialect = F,
    name = "declared",
    format = "$order `mode` `` $short qualified($long) prop-dict attr-dict `:` type($a) `,` qualified(type($b))"
)]
#[allow(deprecated, reason = "with no dictionary between them, `$long` would take the `:`")]
struct DeclaredOp {
    order: Attr<Order>,
    short: Attr<Mode>,
    long: Attr<Mode>,
    hidden: Option<Attr<I64Attr>>,
    a: OpResult<CellType>,
    b: OpResult<CellType>,
}

#[op(dialect = F, name = "constant", format = "attr-dict $value")]
struct ConstantOp {
    value: Attr<odessa::constraints::TypedAttr>,
    #[field(same_type = value, hint = "c")]
    result: OpResult,
}

#[op(dialect = F, name = "lists", format = "$lists attr-dict `:` type($lists)")]
struct ListsOp {
    lists: Vec<Vec<Operand>>,
}

#[op(dialect = F, name = "bodies", traits = [NoTerminator], format = "attr-dict-with-keyword $body (`else` $rest^)?")]
struct BodiesOp {
    body: Region,
    rest: Vec<Region>,
}

#[op(dialect = F, name = "jump", traits = [Terminator], format = "$first `[` $others `]` attr-dict")]
struct JumpOp {
    first: Successor,
    others: Vec<Successor>,
}

#[op(
    dialect = F,
    name = "custom",
    format = "$count custom<Repeated>($inputs, type($inputs), ref($count), \"Self::JOINT\")
              (custom<Tag>($tag)^ `tagged`)? attr-dict"
)]
struct CustomOp {
    count: Attr<I64Attr>,
    inputs: Vec<Operand>,
    tag: Option<Attr<StringAttr>>,
}

impl CustomOp {
    const JOINT: &str = "of";
}

/// One operand and its type, which stand for `count` copies.
struct Repeated;

impl Repeated {
    fn parse(p: &mut OpParser, count: i64, joint: &str) -> Result<(Vec<UnresolvedOperand>, Vec<Type>)> {
        let operand = p.operand()?;
        p.expect(joint)?;
        Ok((vec![operand; count as usize], vec![p.ty()?; count as usize]))
    }

    fn print(p: &mut OpPrinter, inputs: &[Value], types: &[Type], _: i64, joint: &str) {
        p.operand(inputs[0]);
        p.display(format_args!(" {joint} "));
        p.ty(types[0]);
    }
}

struct Tag;

impl Tag {
    fn parse(p: &mut OpParser) -> Result<Option<Text>> {
        Ok(p.optional_symbol_name())
    }

    fn print(p: &mut OpPrinter, tag: Option<&str>) {
        p.symbol_name(tag.unwrap_or_default());
    }
}

/// `ops`, which may use `%0: i32`, as they are printed after a trip through the generic syntax.
fn reprint(ops: &str) -> Result<String> {
    let mut ir = Ir::new(&Context::new());
    let module = ir.parse(&format!("%0 = f.source : i32\n{ops}"))?;
    let mut generic = PrintOptions::default();
    generic.generic = true;
    let generic = module.to_text(&ir, &generic);
    let printed = ir.parse(&generic)?.display(&ir).to_string();
    let lines: Vec<_> = printed.lines().skip(2).filter_map(|line| line.strip_prefix("  ")).collect();
    Ok(lines.join("\n"))
}

#[test]
fn each_element_round_trips() {
    for text in [
        "%1:2 = f.call(%0, %0) {extra} : (i32, i32) -> (f32, i1)",
        "%1 = f.spaced<%0 ,%0> [] -> x",
        "f.groups rough all",
        "%1 = f.groups exact %0 : i32[%0, %0] by 2 -> f32",
        "f.clauses",
        "f.clauses nowait if(%0) order backward",
        "%1:2 = f.declared forward mode<fast, safe> #f.mode<none> <{hidden = 1 : i64}> : <8>, !f.cell<16>",
        "%c = f.constant 1.500000e+00 : f32",
        "f.lists (%0), (), (%0, %0) : (i32), (), (i32, i32)",
        "f.bodies attributes {extra} {\n}",
        "f.bodies {\n  f.jump ^bb1[^bb1, ^bb1]\n^bb1:  // 4 preds: ^bb0, ^bb0, ^bb0, ^bb1\n  f.jump ^bb1[]\n} else {\n}, {\n}",
        "f.custom 3 %0 of i32",
        "f.custom 1 %0 of i32 @a tagged",
    ] {
        let printed = reprint(text).unwrap_or_else(|error| panic!("{text}: {error:?}"));
        assert_eq!(printed, text);
    }
}

#[test]
fn clauses_are_put_in_order_and_defaults_left_out() -> Result {
    assert_eq!(reprint("f.clauses order forward nowait")?, "f.clauses nowait order forward");
    assert_eq!(
        reprint("f.groups rough[%0] all {operandSegmentSizes = array<i32: 5>}")?,
        "f.groups rough[%0] all"
    );
    assert_eq!(reprint("f.groups rough by 1")?, "f.groups rough all");
    Ok(())
}

#[test]
fn bad_text_says_what_is_wrong() {
    for (text, expected) in [
        ("f.clauses nowait nowait", "nowait"),
        ("f.clauses order sideways", "expected 'forward' or 'backward', found 'sideways'"),
        ("f.groups all", "expected 'rough', found 'all'"),
        ("f.custom 1 %0 at i32", "expected 'of', found 'at'"),
    ] {
        let error = format!("{:?}", reprint(text).unwrap_err());
        assert!(error.contains(expected), "{text}: {error}");
    }
}
