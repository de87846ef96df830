//! Declared types and attributes: their syntax, construction, nesting and interfaces.

use odessa::prelude::*;
use odessa::text::{Parser, Printer};
use odessa::{AttrConstraint, Nested, Text, TypeConstraint};

#[dialect(name = "data")]
struct Data;

#[type_def(dialect = Data, name = "token")]
struct TokenType;

#[type_def(dialect = Data, name = "poly", format = "`<` $degree `>`", verify = Self::verify, traits = [Sized64])]
struct PolyType {
    degree: u32,
}

impl PolyType {
    fn verify(&self, _: &Context) -> Result {
        ensure!(self.degree > 0, "a polynomial needs a degree above 0");
        Ok(())
    }
}

#[interface(on = Type, verify = fits_in_a_page)]
trait Sized64 {
    fn words(&self) -> u32;

    fn bytes(&self) -> u32 {
        self.words() * 8
    }
}

fn fits_in_a_page(ty: &dyn Sized64, _: &Context) -> Result {
    ensure!(ty.bytes() <= 4096, "takes more than a page");
    Ok(())
}

impl Sized64 for PolyType {
    fn words(&self) -> u32 {
        self.degree + 1
    }
}

#[param_def(format = "$name `:` $ty (`=` $initial^)?")]
struct Port {
    name: Text,
    ty: Type,
    initial: Option<Attribute>,
}

#[type_def(dialect = Data, name = "bundle", normalize = Self::sort, traits = [NotEmpty])]
struct BundleType {
    ports: Vec<Port>,
}

impl BundleType {
    fn sort(&mut self, _: &Context) {
        self.ports.sort_by(|a, b| a.name.as_str().cmp(&b.name));
    }
}

#[type_trait(verify = holds_something)]
struct NotEmpty;

fn holds_something(ty: Type, cx: &Context) -> Result {
    ensure!(ty.get::<BundleType>(cx).is_some_and(|bundle| !bundle.ports.is_empty()), "holds nothing");
    Ok(())
}

#[attr_def(dialect = Data, name = "tiling", format = "`<` struct(params) `>`")]
struct TilingAttr {
    sizes: Vec<i64>,
    #[field(name = "unrollBy", default = 1)]
    unroll_by: u32,
    label: Option<String>,
    exact: bool,
}

#[attr_def(dialect = Data, name = "range")]
struct RangeAttr {
    start: i64,
    end: Option<i64>,
    #[field(default = 1)]
    step: i64,
}

#[attr_def(dialect = Data, name = "zero", format = "`<` ($count^):(`one`)? `>`")]
struct ZeroAttr {
    #[field(default = 1)]
    count: u8,
    #[field(self_type)]
    ty: Type,
}

#[type_def(dialect = Data, name = "grid", format = "`<` $rank `:` custom<Extents>(ref($rank), $extents, \"'x'\") `>`")]
struct GridType {
    rank: usize,
    extents: Vec<u32>,
}

struct Extents;

impl Extents {
    fn parse(p: &mut Parser, rank: &usize, _: char) -> Result<Vec<u32>> {
        (0..*rank).map(|_| p.integer()).collect()
    }

    fn print(p: &mut Printer, _: &usize, extents: &[u32], _: char) {
        p.write(&extents.iter().map(u32::to_string).collect::<Vec<_>>().join(" "));
    }
}

#[attr_def(dialect = Data, name = "ref", parse = Self::parse, print = Self::print, alias = "target")]
struct RefAttr {
    symbol: Text,
}

impl RefAttr {
    fn parse(p: &mut Parser) -> Result<Self> {
        p.expect("<")?;
        let symbol = p.symbol_name()?;
        p.expect(">").map(|()| Self { symbol })
    }

    fn print(&self, p: &mut Printer) {
        p.write("<");
        p.symbol_name(&self.symbol);
        p.write(">");
    }
}

/// `text`, a type or an attribute, as it is printed; or the error.
pub(super) fn reprint(text: &str) -> String {
    let cx = Context::new();
    let printed = match text.starts_with('!') {
        true => Type::parse(&cx, text).map(|ty| ty.display(&cx).to_string()),
        false => Attribute::parse(&cx, text).map(|attr| attr.display(&cx).to_string()),
    };
    printed.unwrap_or_else(|error| format!("error: {:?}", error.message()))
}

#[test]
fn every_kind_of_format_round_trips() {
    for text in [
        "!data.token",
        "!data.poly<3>",
        r#"!data.bundle<"a" : i1 = true, "b" : !data.poly<2>>"#,
        "!data.grid<2 : 4 8>",
        "#data.tiling<exact = true>",
        r#"#data.tiling<sizes = [2, -4], unrollBy = 8, label = "x", exact = false>"#,
        "#data.range<0>",
        "#data.range<0, 5>",
        "#data.range<0, , 2>",
        "#data.zero<one>",
        "#data.zero<3> : f32",
        "#data.ref<@main>",
    ] {
        assert_eq!(reprint(text), text);
    }
}

#[test]
fn defaults_are_left_out_and_keys_put_in_order() {
    assert_eq!(
        reprint("#data.tiling<exact = true, unrollBy = 1, sizes = [2]>"),
        "#data.tiling<sizes = [2], exact = true>"
    );
    assert_eq!(reprint("#data.range<0, 5, 1>"), "#data.range<0, 5>");
    assert_eq!(reprint("#data.zero<1>"), "#data.zero<one>");
}

#[test]
fn bad_text_says_what_was_expected() {
    for (text, error) in [
        ("!data.poly<-1>", "this integer is out of range for `u32`"),
        ("#data.tiling<sizes = [1]>", "expected the parameter 'exact', found '>'"),
        ("#data.tiling<size = 1>", "expected 'sizes', 'unrollBy', 'label' or 'exact', found 'size'"),
        ("#data.tiling<exact = true, exact = true>", "the parameter 'exact' is given twice"),
        (r#"#data.tiling<label = "\FF">"#, "this string must be UTF-8"),
        ("#data.zero<>", "expected 'one', found '>'"),
    ] {
        assert_eq!(reprint(text), format!("error: {error}"));
    }
}

#[test]
fn construction_normalises_verifies_and_uniques() {
    let cx = Context::new();
    let bundle = |names: [&str; 2]| {
        let ports = names.map(|name| Port { name: name.into(), ty: Type::I1, initial: None });
        Type::new(&cx, BundleType { ports: ports.into() }).unwrap()
    };
    assert_eq!(bundle(["a", "b"]), bundle(["b", "a"]));
    assert_ne!(bundle(["a", "b"]), bundle(["a", "c"]));
    assert_eq!(reprint("!data.poly<0>"), "error: a polynomial needs a degree above 0");
    assert_eq!(reprint("!data.poly<512>"), "error: takes more than a page");
    assert_eq!(reprint("!data.bundle<>"), "error: holds nothing");
}

#[test]
fn a_type_is_cast_to_its_interfaces() {
    let cx = Context::new();
    let poly = Type::new(&cx, PolyType { degree: 3 }).unwrap();
    assert_eq!(poly.interface::<dyn Sized64>(&cx).map(Sized64::bytes), Some(32));
    assert!(Type::I1.interface::<dyn Sized64>(&cx).is_none() && !poly.has::<NotEmpty>(&cx));
}

#[test]
fn each_definition_is_a_constraint() {
    let cx = Context::new();
    let token = TokenType::FIXED.unwrap()(&cx);
    assert!(TokenType::accepts(&cx, token) && !PolyType::accepts(&cx, token) && PolyType::FIXED.is_none());
    let range = RangeAttr { start: 1, end: None, step: 2 };
    assert_eq!(RangeAttr::read(&cx, RangeAttr::write(&cx, range.clone()).unwrap()), Some(&range));
    assert_eq!((PolyType::describe(), RangeAttr::describe()), ("!data.poly".into(), "#data.range".into()));
}

#[test]
fn nested_types_are_replaced_inside_structs_of_parameters() {
    let cx = Context::new();
    let bundle = Type::parse(&cx, r#"!data.bundle<"a" : i1, "b" : tuple<i1, f32>>"#).unwrap();
    let widen = |nested| (nested == Nested::Type(Type::I1)).then_some(Nested::Type(Type::I8));
    let wider = bundle.replace(&cx, widen).unwrap();
    assert_eq!(wider.display(&cx).to_string(), r#"!data.bundle<"a" : i8, "b" : tuple<i8, f32>>"#);
}
