//! A user's dialect, with no code for bytecode at first, and later with a version and a codec.

use odessa::bytecode::{Codec, Decoder, Encoder, Versioned};
use odessa::prelude::*;
use odessa::props::Prop;
use odessa::traits::NoTerminator;

use super::{assert_comes_back, holds, read, write};
use crate::support::assert_says;

/// The dialect as it was first released.
mod before {
    use super::*;

    #[dialect(name = "depot", gives_way)]
    pub struct Depot;

    #[attr_def(dialect = Depot, name = "label", format = "`<` $inner `>`")]
    pub struct LabelAttr {
        pub inner: Attribute,
    }

    #[op(dialect = Depot, name = "stack", traits = [NoTerminator])]
    pub struct StackOp {
        kilos: Attr<I64Attr>,
        below: Option<Operand>,
        result: OpResult,
        body: Region,
    }

    #[op(dialect = Depot, name = "count")]
    pub struct CountOp {
        result: OpResult<I32>,
    }

    #[op(dialect = Depot, name = "lose")]
    pub struct LoseOp {}

    #[enum_def]
    pub enum Gate {
        North,
        South,
    }

    #[op(dialect = Depot, name = "ship")]
    pub struct ShipOp {
        crates: Vec<Operand>,
        driver: Option<Operand>,
        routes: Vec<Vec<Operand>>,
        receipts: Vec<OpResult>,
        damages: Vec<OpResult>,
        offset: Prop<i16>,
        weight: Prop<u64>,
        is_urgent: Prop<bool>,
        gate: Prop<Gate>,
        stops: Prop<Vec<Option<String>>>,
        unit: Prop<Type>,
        note: Option<Prop<String>>,
        #[field(default = 3)]
        tries: Prop<u32>,
        label: Option<Attr>,
    }
}

#[dialect(name = "depot", traits = [Codec, Versioned])]
pub struct Depot;

#[type_def(dialect = Depot, name = "bin", format = "`<` $name `,` $size `,` $element `>`")]
pub struct BinType {
    pub name: String,
    pub size: i64,
    pub element: Type,
}

#[type_def(dialect = Depot, name = "chain", format = "`<` $name (`=` $next^)? `>`")]
pub struct ChainType {
    pub name: String,
    #[field(body)]
    pub next: Option<Type>,
}

#[op(dialect = Depot, name = "stack", traits = [NoTerminator])]
pub struct StackOp {
    grams: Attr<I64Attr>,
    below: Option<Operand>,
    result: OpResult,
    body: Region,
}

#[op(dialect = Depot, name = "tally")]
pub struct TallyOp {
    result: OpResult<I32>,
}

impl Codec for Depot {
    fn write_type(&self, ty: Type, out: &mut Encoder<'_>) -> bool {
        if let Some(ChainType { next, .. }) = ty.get(out.context()) {
            next.iter().for_each(|&next| out.ty(next));
            return next.is_some();
        }
        let Some(bin) = ty.get::<BinType>(out.context()) else { return false };
        out.string(&bin.name);
        out.signed(bin.size);
        out.ty(bin.element);
        bin.size != 13
    }

    fn read_type(&self, input: &mut Decoder<'_>) -> Result<Type> {
        ensure!(input.dialect_version() == 2, "version 2 brought the codec");
        let name = String::from_utf8_lossy(input.string()?).into();
        Type::new(input.context(), BinType { name, size: input.signed()?, element: input.ty()? })
    }
}

impl Versioned for Depot {
    fn version(&self) -> u64 {
        2
    }

    fn upgrade(&self, root: ModuleOp, from: u64, ir: &mut Ir) -> Result {
        assert_eq!(from, 0);
        for op in root.walk(ir).collect::<Vec<_>>() {
            if op.name(ir) == "depot.count" {
                let tally = Builder::new(ir, InsertPoint::Before(op)).create(TallyOp::build())?;
                op.replace_with(ir, &[tally.result(ir)])?;
            } else if let Some(kilos) = op.attr(ir, "kilos").and_then(|kilos| kilos.as_i64(ir)) {
                op.remove_attr(ir, "kilos")?;
                op.set_attr(ir, "grams", Attribute::int(ir, Type::I64, kilos * 1000))?;
            }
        }
        Ok(())
    }
}

fn first_release() -> Context {
    Context::with_dialects([before::Depot::def()]).unwrap()
}

fn without_dialect() -> Context {
    Context::with_dialects([]).unwrap()
}

const SHIPMENTS: &str = r#"
%a, %b = "t.values"() : () -> (i1, i2)
%r:2 = "depot.ship"(%a, %b, %a, %b, %b) <{operandSegmentSizes = array<i32: 1, 1, 3>, resultSegmentSizes = array<i32: 0, 2>,
    routes_segments = array<i32: 2, 0, 1>, offset = -2 : i16, weight = -1, is_urgent = true, gate = 1,
    stops = [["x"], [], ["y"]], unit = f32, note = "n", tries = 9 : i32, label = #depot.label<[1]>}> {extra}
    : (i1, i2, i1, i2, i2) -> (i3, i4)
"depot.ship"(%a) <{operandSegmentSizes = array<i32: 0, 1, 0>, resultSegmentSizes = array<i32: 0, 0>,
    routes_segments = array<i32>, offset = 300 : i16, weight = 0, is_urgent = false, gate = 0, stops = [], unit = i1}>
    : (i1) -> ()
"#;

#[test]
fn every_kind_of_field_needs_no_code() -> Result {
    let (bytes, text) = write(&first_release(), SHIPMENTS);
    assert_eq!(read(&first_release(), &bytes)?, text);
    // The file has the names, so the properties are right without the dialect too.
    assert_eq!(read(&without_dialect(), &bytes)?, text);
    let (unregistered, _) = write(&without_dialect(), SHIPMENTS);
    assert_eq!(read(&first_release(), &unregistered)?, text);
    Ok(())
}

/// `shipments.mlirbc` was written by the first release with bytecode. It must never be written again.
#[test]
fn a_file_with_every_kind_of_field_still_opens() -> Result {
    let pinned = include_bytes!("shipments.mlirbc");
    assert_eq!(read(&first_release(), pinned)?, write(&first_release(), SHIPMENTS).1);
    Ok(())
}

#[test]
fn properties_without_names_are_read_by_the_definition_or_not_at_all() -> Result {
    let (mut bytes, text) = write(&first_release(), SHIPMENTS);
    // As MLIR would have written it.
    let layouts = bytes.windows(7).position(|window| window == b"odessa\0").unwrap();
    bytes[layouts] = b'x';
    assert_eq!(read(&first_release(), &bytes)?, text);
    let error = read(&without_dialect(), &bytes).unwrap_err();
    for part in
        ["'depot.ship'", "the dialect 'depot' is unknown", "odessa-import", "--emit-bytecode-version=4"]
    {
        assert_says(&error, part);
    }
    assert_says(&read(&Context::new(), &bytes).unwrap_err(), "the dialect 'depot' has changed since");
    Ok(())
}

#[test]
fn distinct_attributes_stay_whole_within_texts() -> Result {
    let (bytes, text) = write(
        &first_release(),
        r#"
        "t.op"() {a = #depot.label<distinct[0]<>>, b = #depot.label<[distinct[1]<>, distinct[0]<>]>} : () -> ()
        "t.op"() {a = distinct[1]<>, b = distinct[2]<#depot.label<distinct[1]<>>>, c = distinct[3]<>} : () -> ()
        "t.op"() {a = #depot.label<[distinct[3]<>, distinct[2]<#depot.label<distinct[1]<>>>]>} : () -> ()
        "t.op"() {a = #depot.label<" // distinct 1">} : () -> ()
        "#,
    );
    assert_eq!(read(&first_release(), &bytes)?, text);
    Ok(())
}

#[test]
fn a_codec_stores_what_it_takes_and_the_rest_is_text() {
    let bytes = assert_comes_back(r#""t.op"() : () -> !depot.bin<"a", -5, !depot.bin<"b", 7, i1>>"#);
    assert!(!holds(&bytes, "depot.bin"));
    let bytes = assert_comes_back(r#""t.op"() : () -> !depot.bin<"a", 13, i1>"#);
    assert!(holds(&bytes, "depot.bin"));
    assert_comes_back(r#""t.op"() : () -> !depot.chain<"a" = tuple<!depot.chain<"a">>>"#);
}

#[test]
fn older_files_are_upgraded() -> Result {
    let (old, _) = write(
        &first_release(),
        r#"
        %0 = "depot.stack"(%1) <{kilos = 2}> ({
          %2 = "depot.stack"(%0) <{kilos = 3}> ({}) {t.kept} : (i1) -> i1 loc("inner")
        }) : (i32) -> i1 loc("outer")
        %1 = "depot.count"() : () -> i32
        "#,
    );
    let upgraded = read(&Context::new(), &old)?;
    for part in [
        r#"%0 = "depot.stack"(%1) <{grams = 2000 : i64}> ({"#,
        r#"%2 = "depot.stack"(%0) <{grams = 3000 : i64}> ({"#,
        "{t.kept}",
        r#"loc("inner")"#,
        r#"%1 = "depot.tally"()"#,
    ] {
        assert!(upgraded.contains(part), "{upgraded}");
    }
    // What today's version writes is not upgraded again.
    assert_comes_back(&upgraded);
    Ok(())
}

#[test]
fn an_op_that_the_upgrade_leaves_behind_is_an_error() {
    let (old, _) = write(&first_release(), r#""depot.lose"() : () -> ()"#);
    let error = read(&Context::new(), &old).unwrap_err();
    assert_says(&error, "test.mlir:1:1: error: dialect 'depot' has no op 'depot.lose'");
    assert_says(&error, "in the upgrade of the dialect 'depot' from version 0 to 2");
}

#[test]
fn a_version_is_never_dropped() {
    for text in [r#"%0 = "depot.tally"() : () -> i32"#, r#""t.op"() {depot.mark} : () -> ()"#] {
        let (mut bytes, _) = write(&Context::new(), text);
        for cx in [first_release(), without_dialect()] {
            assert_says(&read(&cx, &bytes).unwrap_err(), "names a version of the dialect 'depot'");
        }
        // The section 7, of one byte, that holds 2.
        let version = bytes.windows(3).position(|window| window == [7, 3, 5]).unwrap();
        bytes[version + 2] = 7;
        assert_says(
            &read(&Context::new(), &bytes).unwrap_err(),
            "version 3 of the dialect 'depot', and this program has only version 2",
        );
    }
}
