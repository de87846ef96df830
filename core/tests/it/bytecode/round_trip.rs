//! What is written comes back whole.

use odessa::bytecode::WriteOptions;
use odessa::prelude::*;
use odessa::text::Source;

use super::{assert_comes_back, full_text, options, read, write};
use crate::support::{assert_says, ops_named, parse, try_parse};

#[test]
fn every_builtin_type_attribute_and_location() {
    let mut parts = 0;
    for file in std::fs::read_dir("tests/mlir/builtin").unwrap() {
        for part in std::fs::read_to_string(file.unwrap().path()).unwrap().split("// -----") {
            if try_parse(&mut Ir::new(&Context::new()), part).is_ok() {
                assert_comes_back(part);
                parts += 1;
            }
        }
    }
    assert!(parts >= 10, "only {parts} parts are valid");
}

#[test]
fn numbers_of_every_length() {
    let powers = || (0..63).flat_map(|bits| [(1_i64 << bits) - 1, 1 << bits, -(1 << bits)]);
    let numbers: Vec<String> =
        powers().chain([i64::MIN, i64::MAX]).map(|number| number.to_string()).collect();
    assert_comes_back(&format!("\"t.op\"() {{a = [{}]}} : () -> ()", numbers.join(", ")));
    assert_comes_back(
        r#""t.op"() {a = [0 : i0, -1 : i3, -1 : i9, 0 : i65, -1 : i65, 18446744073709551616 : i200, -2 : si200,
                          0xFFFFFFFFFFFFFFFFFFFF : f80, 1.5 : f128, -1.5 : tf32, 1.0 : f4E2M1FN]} : () -> ()"#,
    );
}

#[test]
fn bits_are_packed() {
    for elements in ["true", "false", "[true, false, true, true, false, false, false, false, true]"] {
        assert_comes_back(&format!("\"t.op\"() {{a = dense<{elements}> : tensor<9xi1>}} : () -> ()"));
    }
    assert_comes_back(
        r#""t.op"() {a = dense<> : tensor<0xi1>, b = dense<(true, false)> : tensor<2xcomplex<i1>>} : () -> ()"#,
    );
}

#[test]
fn uses_before_definitions_and_across_regions() {
    assert_comes_back(
        r#"
        %self = "t.graph"(%later, %self) ({
          "t.use"(%self, %later, %inner) : (i8, i16, i1) -> ()
          %inner = "t.def"() : () -> i1
        }, {}, {
        ^entry(%a: i32 loc(unknown), %b: f32 loc("b")):
          "t.br"()[^last] : () -> ()
        ^middle:
          "t.use"(%late, %b) : (i64, f32) -> ()
        ^last:
          %late = "t.def"(%later) : (i16) -> i64
          "t.br"()[^middle, ^last] : () -> ()
        }) : (i16, i8) -> i8
        module {
          %0:2 = "t.pair"(%0#1) : (i2) -> (i1, i2)
        }
        %later = "t.def"() : () -> i16
        "#,
    );
}

#[test]
fn unregistered_ops_keep_their_names_and_properties() {
    assert_comes_back(
        r#"
        "t.op"() <{a = 1}> {a = 2} : () -> ()
        "t.op"() <[1, 2]> : () -> ()
        "t.op"() <{}> : () -> ()
        "t"() : () -> ()
        "t."() : () -> ()
        ".t"() : () -> ()
        "t.\FF.x"() {"\00\FF" = "\00\FE", b = @"\FF"::@b} : () -> ()
        "#,
    );
}

#[test]
fn equal_ir_gives_equal_bytes() {
    let text = std::fs::read_to_string("tests/mlir/builtin/attributes.mlir").unwrap();
    let used = Context::new();
    write(&used, r#""t.other"() {z = [3, "y"], x = distinct[0]<>} : () -> (f80, tuple<>)"#);
    assert_eq!(write(&used, &text).0, write(&Context::new(), &text).0);
}

#[test]
fn a_large_constant_and_a_resource_keep_their_bytes_and_alignment() {
    let hex: String = (0..5000).map(|index| format!("{:02X}", index % 251)).collect();
    let bytes = assert_comes_back(&format!(
        r#""t.op"() {{a = dense<"0x{hex}"> : tensor<5000xi8>, b = dense_resource<page> : tensor<4xi8>,
                     c = dense_resource<absent> : tensor<1xi8>, d = #t.hides<dense_resource<hidden> : tensor<1xi8>>}} : () -> ()
           {{-# dialect_resources: {{builtin: {{page: "0x00100000DEADBEEF", hidden: "0x0100000007"}}}} #-}}"#
    ));
    let start = bytes.windows(4).position(|window| window == [0xDE, 0xAD, 0xBE, 0xEF]).unwrap();
    assert_eq!(start % 4096, 0);
}

#[test]
fn resources_are_renamed_where_the_context_has_their_names() {
    let text = r#""t.op"() {a = dense_resource<w> : tensor<1xi8>, b = #t.hides<dense_resource<w> : tensor<1xi8>>} : () -> ()
                  {-# dialect_resources: {builtin: {w: "0x0100000007"}} #-}"#;
    let cx = Context::new();
    let (bytes, first) = write(&cx, text);
    assert_eq!(read(&cx, &bytes).unwrap(), first.replace("<w>", "<w_1>").replace("w:", "w_1:"));
}

#[test]
fn an_alignment_that_would_bloat_the_file_is_refused() {
    let (ir, module) = parse(
        r#""t.op"() {a = dense_resource<w> : tensor<1xi8>} : () -> ()
           {-# dialect_resources: {builtin: {w: "0x0000008007"}} #-}"#,
    );
    assert_says(
        &module.to_bytecode(&ir, &WriteOptions::default()).unwrap_err(),
        "the resource 'w' has 2147483648",
    );
}

#[test]
fn nesting_that_a_text_may_have() {
    let regions = format!("{}{}", "\"t.op\"() ({".repeat(1000), "}) : () -> ()".repeat(1000));
    let arrays = format!("\"t.op\"() {{a = {}1{}}} : () -> ()", "[".repeat(999), "]".repeat(999));
    let types = format!("\"t.op\"() {{a = {}i1{}}} : () -> ()", "tensor<i1, ".repeat(998), ">".repeat(998));
    for text in [regions, arrays, types] {
        let bytes = assert_comes_back(&text);
        let mut tight = options();
        tight.limits.nesting = 900;
        tight.limits.region_nesting = 900;
        let error = Ir::new(&Context::new()).read_bytecode("deep", &bytes, &tight).unwrap_err();
        assert_says(&error, "nest more than 900 deep");
    }
}

#[test]
fn any_op_that_uses_nothing_from_outside_is_a_file() -> Result {
    let (mut ir, module) =
        parse(r#"%0 = "t.whole"() ({ %1 = "t.def"() : () -> i1 }) : () -> i8  "t.use"(%0) : (i8) -> ()"#);
    let whole = ops_named(module, "t.whole", &ir)[0];
    let mut bytes = Vec::new();
    whole.write_bytecode(&ir, &WriteOptions::default(), &mut bytes)?;
    let source = Source::from_bytes(&ir, "whole.mlirbc", bytes)?;
    let copy = ir.parse_source(&source, &options())?.module;
    let names: Vec<&str> = copy.walk(&ir).map(|op| op.name(&ir)).collect();
    assert_eq!(names, ["builtin.module", "t.whole", "t.def"]);

    let error = ops_named(module, "t.use", &ir)[0].to_bytecode(&ir, &WriteOptions::default()).unwrap_err();
    assert_says(&error, "'t.use' op can't be written as bytecode: operand #0 is defined out of its reach");
    Ok(())
}

#[test]
fn invalid_ir_is_written_and_found_when_it_is_read() -> Result {
    let mut unverified = options();
    unverified.skip_verification = true;
    let mut ir = Ir::new(&Context::new());
    let module = ir.parse_source(&Source::new("bad.mlir", "module attributes {a} {}"), &unverified)?.module;
    let bytes = module.to_bytecode(&ir, &WriteOptions::default())?;
    assert_says(
        &read(&ir, &bytes).unwrap_err(),
        "bad.mlir:1:1: error: 'builtin.module' op attribute 'a' needs",
    );
    let copy = ir.read_bytecode("bad.mlirbc", &bytes, &unverified)?.module;
    assert_eq!(full_text(copy, &ir), full_text(module, &ir));

    let leak = r#"%0 = "t.def"() : () -> i1  "builtin.module"() ({ "t.use"(%0) : (i1) -> () }) : () -> ()"#;
    let module = ir.parse_source(&Source::new("leak.mlir", leak), &unverified)?.module;
    assert_says(&module.to_bytecode(&ir, &WriteOptions::default()).unwrap_err(), "out of its reach");
    Ok(())
}

#[test]
fn ops_that_were_read_alike_change_apart() {
    let cx = Context::new();
    let (bytes, _) =
        super::write(&cx, &"module { module attributes {sym_visibility = \"public\"} {} }\n".repeat(3));
    for changed in 0..3 {
        let mut ir = Ir::new(&cx);
        let root = ir.read_bytecode("test.mlirbc", &bytes, &super::options()).unwrap().module;
        let inner: Vec<Op> = root.walk(&ir).filter(|op| op.attr(&ir, "sym_visibility").is_some()).collect();
        let private = Attribute::string(&cx, "private");
        inner[changed].set_attr(&mut ir, "sym_visibility", private).unwrap();
        for (at, op) in inner.iter().enumerate() {
            assert_eq!(op.attr(&ir, "sym_visibility") == Some(private), at == changed);
        }
    }
}

#[test]
fn a_location_is_stored_once_in_any_order() {
    let ops =
        |lines: [u32; 6]| lines.map(|line| format!("\"t.op\"() : () -> () loc(\"f\":{line}:1)\n")).concat();
    let in_order = assert_comes_back(&ops([1, 1, 2, 2, 3, 3]));
    assert_eq!(assert_comes_back(&ops([1, 3, 2, 1, 2, 3])).len(), in_order.len());
}

#[test]
fn many_long_texts_that_start_alike_come_back() {
    let long = "x".repeat(300);
    let op = |at: usize| {
        let inner = format!("#t.inner<\"{long}\", {}>", at % 7);
        format!(
            "\"t.op\"() {{a = #t.outer<{inner}, {at}>, b = {inner}, c = affine_map<(d0) -> (d0 + {at})>}} : () -> ()\n"
        )
    };
    let bytes = assert_comes_back(&(0..400).map(op).collect::<String>());
    // An error in one of them is found whichever thread comes to it first.
    let place = bytes.windows(8).position(|window| window == b"+ 399)>\0").unwrap();
    let mut broken = bytes;
    broken[place] = b']';
    crate::support::assert_says(
        &super::read(&Context::new(), &broken).unwrap_err(),
        "in the text `affine_map",
    );
}
