//! What an ambiguous format does at run time. The seeded test of formats is in `trybuild-tests`.

#![allow(deprecated, reason = "these formats are ambiguous on purpose")]

use odessa::prelude::*;

use crate::support::{assert_says, parse};

#[dialect(name = "vague")]
pub struct Vague;

#[op(dialect = Vague, name = "load", format = "$base (`,` $mask^)? (`,` $fill^)? attr-dict")]
pub struct LoadOp {
    base: Operand<I32>,
    mask: Option<Operand<I32>>,
    fill: Option<Operand<I32>>,
}

#[op(dialect = Vague, name = "join", format = "attr-dict $tokens")]
pub struct JoinOp {
    tokens: Vec<Operand<I32>>,
}

#[op(dialect = Vague, name = "trace", format = "attr-dict ($label^)?")]
pub struct TraceOp {
    label: Option<Attr<StringAttr>>,
}

#[op(dialect = Vague, name = "zip", format = "`(` operands `)` attr-dict")]
pub struct ZipOp {
    left: Vec<Operand<I32>>,
    right: Vec<Operand<I32>>,
}

/// Its keyword is the name of an op.
#[op(dialect = Vague, name = "link", format = "attr-dict (`module` $whole^)?")]
pub struct LinkOp {
    whole: Attr<odessa::UnitAttr>,
}

#[attr_def(dialect = Vague, name = "span", format = "`` $start (`to` $end^)?")]
pub struct SpanAttr {
    pub start: u8,
    pub end: Option<u8>,
}

#[op(dialect = Vague, name = "move", format = "($span^)? `to` $target attr-dict")]
pub struct MoveOp {
    span: Option<Attr<SpanAttr>>,
    target: Operand<I32>,
}

#[attr_def(dialect = Vague, name = "typed")]
pub struct TypedAttr {
    pub value: u8,
    #[field(self_type)]
    pub ty: Type,
}

#[op(dialect = Vague, name = "hold", format = "$held attr-dict")]
pub struct HoldOp {
    held: Attr<TypedAttr>,
}

/// Prints `ops` after a definition of `%0`, checks that they read back, and gives their lines.
fn printed(ops: &str) -> Vec<String> {
    let mut generic = odessa::text::PrintOptions::default();
    generic.generic = true;
    let (ir, module) = parse(&format!("%0 = \"x.value\"() : () -> i32\n{ops}"));
    let text = module.display(&ir).to_string();
    let (again, read_back) = parse(&text);
    assert_eq!(module.to_text(&ir, &generic), read_back.to_text(&again, &generic));
    text.lines().skip(2).map(|line| line.trim().to_owned()).collect()
}

#[test]
fn only_the_op_that_would_change_is_printed_in_generic_form() {
    let filled = "\"vague.load\"(%0, %0) <{operandSegmentSizes = array<i32: 1, 0, 1>}> : (i32, i32) -> ()";
    let lines = printed(&format!("vague.load %0, %0\n{filled}\nvague.load %0, %0, %0"));
    assert_eq!(lines[..3], ["vague.load %0, %0", filled, "vague.load %0, %0, %0"]);
}

#[test]
fn an_op_does_not_take_the_start_of_the_next() {
    let join = "\"vague.join\"() : () -> ()";
    let pair = "%a, %b:2 = \"x.values\"() : () -> (i1, i1, i1)";
    assert_eq!(printed(&format!("{join}\n{pair}"))[0], "vague.join");
    assert_eq!(printed(&format!("vague.join\n%0,\n%0\n{pair}"))[0], "vague.join %0, %0");
    let trace = "\"vague.trace\"() : () -> ()";
    assert_eq!(printed(&format!("{trace}\n{trace}"))[..2], [trace, "vague.trace"]);
    assert_eq!(printed(&format!("{trace}\n{join}"))[0], "vague.trace");
    let link = "\"vague.link\"() : () -> ()";
    assert_eq!(printed(&format!("{link}\nmodule {{}}"))[0], link);
    assert_eq!(printed(link)[0], "vague.link");
}

#[test]
fn operands_in_bulk_keep_their_fields() {
    let zip = "vague.zip(%0, %0, %0) {operandSegmentSizes = array<i32: 1, 2>}";
    assert_eq!(printed(zip)[0], zip);
}

#[test]
fn an_attribute_without_its_prefix_keeps_to_itself() {
    assert_eq!(printed("vague.move 1 to 2 to %0")[0], "vague.move 1 to 2 to %0");
    let open = "\"vague.move\"(%0) <{span = #vague<span 1>}> : (i32) -> ()";
    assert_eq!(printed(open)[0], open);
    assert_eq!(printed("vague.hold #vague.typed<1> : i8")[0], "vague.hold #vague.typed<1> : i8");
}

#[param_def(format = "$size (`,` $stride^)?")]
pub struct Extent {
    pub size: u8,
    pub stride: Option<u8>,
}

#[type_def(dialect = Vague, name = "grid")]
pub struct GridType {
    pub extents: Vec<Extent>,
}

#[test]
fn a_type_that_would_read_back_as_another_is_refused() {
    let cx = Context::new();
    let grid = |strides: [Option<u8>; 2]| {
        Type::new(&cx, GridType { extents: strides.map(|stride| Extent { size: 4, stride }).into() })
    };
    assert_eq!(grid([Some(1), None]).unwrap().display(&cx).to_string(), "!vague.grid<4, 1, 4>");
    for _ in 0..2 {
        assert_says(&grid([None, None]).unwrap_err(), "it prints `<4, 4>`, which reads back as GridType");
    }
}

/// Syntax by hand that goes wrong for one combination of parts, or before one kind of neighbour.
mod by_hand {
    use super::*;

    #[dialect(name = "greedy")]
    pub struct Greedy;

    #[op(dialect = Greedy, name = "wait", parse = Self::parse, print = Self::print)]
    pub struct WaitOp {
        token: Option<Operand<I32>>,
    }

    impl WaitOp {
        fn parse(p: &mut OpParser) -> Result<WaitOpBuilder<'static>> {
            p.op_attrs()?;
            let token = p.optional_operand()?.map(|token| p.resolve(token, Type::I32)).transpose()?;
            Ok(Self::build().token(token))
        }

        fn print(self, p: &mut OpPrinter) {
            p.op_attrs(&[]);
            p.write(" ");
            p.operands(self.operands(p.ir()));
        }
    }

    #[test]
    #[should_panic(expected = "this valid IR does not parse")]
    fn generated_ops_find_an_op_that_takes_the_next_ones_result() {
        odessa::tools::test_generated_ops(Greedy::def(), &[]);
    }

    #[dialect(name = "forgetful")]
    pub struct Forgetful;

    #[op(dialect = Forgetful, name = "flags", format = "custom<Flags>($a, $b, $c, $d, $e) attr-dict")]
    pub struct FlagsOp {
        a: Attr<odessa::UnitAttr>,
        b: Attr<odessa::UnitAttr>,
        c: Attr<odessa::UnitAttr>,
        d: Attr<odessa::UnitAttr>,
        e: Attr<odessa::UnitAttr>,
    }

    struct Flags;

    impl Flags {
        fn parse(p: &mut OpParser) -> Result<(bool, bool, bool, bool, bool)> {
            let bits: u8 = p.integer()?;
            Ok([0, 1, 2, 3, 4].map(|bit| bits >> bit & 1 == 1).into())
        }

        fn print(p: &mut OpPrinter, a: bool, b: bool, c: bool, d: bool, e: bool) {
            let bits = [e, d, c, b, a].into_iter().fold(0, |bits, bit| bits * 2 + u64::from(bit));
            // One combination in 32 is lost.
            p.unsigned(bits % 31);
        }
    }

    #[test]
    #[should_panic(expected = "which reads as")]
    fn generated_ops_try_every_combination() {
        odessa::tools::test_generated_ops(Forgetful::def(), &[]);
    }
}
