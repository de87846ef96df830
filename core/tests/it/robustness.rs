//! IR of any depth fits a test thread's 2 MB stack, and any bytes and float bits survive the text.

use std::io;

use odessa::builtin::ModuleOp;
use odessa::prelude::*;
use odessa::text::{ParseOptions, PrintOptions, Source};
use odessa::tools::Exit;
use odessa::{Float, FloatFormat, InsertPoint, Mapping, OpState};

use crate::support::{assert_says, ops_named, parse, try_parse};
use crate::tool::opt;

/// Ops inside each other, the innermost of which uses a value of the outermost block.
fn nest(ir: &mut Ir, depth: usize) -> ModuleOp {
    let (module, cx) = (ModuleOp::new(ir), ir.context().clone());
    let state = || OpState::unregistered(&cx, "t.op").unwrap();
    let mut block = module.body_block(ir);
    let value = Builder::new(ir, InsertPoint::End(block)).value(state().results([Type::I1])).unwrap();
    for _ in 0..depth {
        let region = Region::new(ir);
        Builder::new(ir, InsertPoint::End(block)).create(state().region(region)).unwrap();
        block = region.add_block(ir, []);
    }
    Builder::new(ir, InsertPoint::End(block)).create(state().operands([value])).unwrap();
    module
}

#[test]
fn ir_far_deeper_than_the_parser_allows() {
    const DEPTH: usize = 20_000;
    let mut ir = Ir::new(&Context::new());
    let module = nest(&mut ir, DEPTH);
    assert_eq!(module.walk(&ir).count(), DEPTH + 3);
    assert_eq!(module.walk_post_order(&ir).last(), Some(*module));
    module.verify(&ir).unwrap();
    module.write_text(&ir, &PrintOptions::default(), &mut io::sink()).unwrap();
    let copy = module.deep_clone(&mut ir, &mut Mapping::default());
    assert!(copy.is_equivalent(&ir, *module));
    module.erase(&mut ir).unwrap();
    assert_eq!(copy.walk(&ir).count(), DEPTH + 3);
}

#[test]
fn attributes_far_deeper_than_the_parser_allows() {
    const DEPTH: usize = 20_000;
    let cx = Context::new();
    let array = (0..DEPTH).fold(Attribute::TRUE, |inner, _| Attribute::array(&cx, [inner]));
    let function = (0..DEPTH).fold(Type::I1, |inner, _| Type::function(&cx, [inner], []));
    let mut ir = Ir::new(&cx);
    let module = ModuleOp::new(&mut ir);
    module.set_attr(&mut ir, "t.array", array).unwrap();
    module.set_attr(&mut ir, "t.type", Attribute::of_type(&cx, function)).unwrap();
    let text = module.display(&ir).to_string();
    assert_eq!((text.matches('[').count(), text.matches("->").count()), (DEPTH, DEPTH));
}

/// Prints `module` and reads it back, in both syntaxes.
#[track_caller]
fn assert_survives(module: ModuleOp, ir: &mut Ir) {
    let (mut print, mut parse) = (PrintOptions::default(), ParseOptions::default());
    parse.allow_unregistered = true;
    for generic in [false, true] {
        print.generic = generic;
        let text = module.to_text(ir, &print);
        let read = ir.parse_source(&Source::new("printed", &text), &parse).unwrap();
        assert!(read.module.is_equivalent(ir, *module), "{text}");
    }
}

#[test]
fn any_bytes_survive_in_strings_symbols_and_names() {
    let cx = Context::new();
    let mut ir = Ir::new(&cx);
    let singles = (0..=255).map(|byte| vec![byte]);
    for bytes in singles.chain([(0..=255).collect(), "größe \\22".into(), b"a\r\n// -----\n".into()]) {
        let module = ModuleOp::new(&mut ir);
        let (string, symbol) = (Attribute::string(&cx, bytes.clone()), Attribute::symbol_ref(&cx, &bytes));
        let inner = OpState::unregistered(&cx, "t.op").unwrap();
        let end = InsertPoint::End(module.body_block(&ir));
        let inner = Builder::new(&mut ir, end).create(inner).unwrap();
        inner.set_attr(&mut ir, &bytes, Attribute::array(&cx, [string, symbol])).unwrap();
        module.set_attr(&mut ir, "sym_name", string).unwrap();
        assert_survives(module, &mut ir);
    }
}

/// All patterns of a narrow format. Of a wide one, random patterns and the runs of ones that make its edges.
fn bit_patterns(format: FloatFormat) -> Vec<u128> {
    let (width, mut random) = (format.width(), fastrand::Rng::with_seed(1));
    let all = u128::MAX >> (128 - width);
    if width <= 8 {
        return (0..=all).collect();
    }
    let runs = (0..width)
        .flat_map(|shift| [all >> shift, all << shift, 1 << shift, all << shift | 1, (all << shift) >> 1]);
    runs.chain((0..200).map(|_| random.u128(..))).map(|bits| bits & all).collect()
}

#[test]
fn float_bits_survive_alone_and_as_elements() {
    let cx = Context::new();
    let mut ir = Ir::new(&cx);
    for &format in FloatFormat::ALL {
        let floats: Vec<_> =
            bit_patterns(format).into_iter().map(|bits| Float::from_bits(format, bits)).collect();
        let ty = Attribute::float(&cx, floats[0]).ty(&cx).unwrap();
        let dense = |floats: &[Float]| {
            Attribute::dense(&cx, Type::vector(&cx, [floats.len() as i64], ty).unwrap(), floats.to_vec())
                .unwrap()
        };
        // Few elements print as numbers, and many as one hexadecimal string.
        let elements = floats.chunks(50).chain([&floats[..]]).map(dense);
        let all = floats.iter().map(|&float| Attribute::float(&cx, float)).chain(elements);
        let module = ModuleOp::new(&mut ir);
        module.set_attr(&mut ir, "t.floats", Attribute::array(&cx, all)).unwrap();
        assert_survives(module, &mut ir);
    }
}

#[test]
fn an_unknown_property_is_not_dropped_in_silence() {
    let (exit, _, errors) = opt(&[], "\"builtin.module\"() <{sym_nam = \"a\"}> ({^entry:}) : () -> ()");
    assert_eq!(exit, Exit::Success);
    assert!(errors.contains("warning: ") && errors.contains("did you mean 'sym_name'?"), "{errors}");
}

#[test]
fn a_path_may_have_any_letters() {
    let path = format!("{}/größe 模块.mlir", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, "module {}\n?").unwrap();
    assert!(opt(&[&path], "").2.starts_with(&format!("{path}:")));
    std::fs::write(&path, "module {}").unwrap();
    let (exit, with_locations, _) = opt(&[&path, "--mlir-print-debuginfo"], "");
    assert_eq!(exit, Exit::Success);
    assert_eq!(opt(&["--mlir-print-debuginfo"], &with_locations).1, with_locations);
}

#[test]
fn names_of_every_length_are_told_apart() {
    // Each differs from another in its first byte only, its last only, or its length only.
    let stems = (0..20).map(|length| "n".repeat(length));
    let names: Vec<_> =
        stems.flat_map(|stem| [format!("{stem}a"), format!("{stem}b"), format!("x{stem}a")]).collect();
    let lines =
        |line: fn(&str, usize) -> String| names.iter().zip(1..).map(move |(name, width)| line(name, width));
    let defined: String = lines(|name, width| format!("%{name} = \"x.def\"() : () -> i{width}\n")).collect();
    let blocks: String =
        lines(|name, width| format!("^{name}: \"x.use\"(%{name}) : (i{width}) -> ()\n")).collect();
    let (ir, module) = parse(&format!("{defined}\"x.f\"() ({{\n{blocks}}}) : () -> ()"));
    assert_eq!(ops_named(module, "x.use", &ir).len(), names.len());
    for name in &names {
        let again = format!("{defined}%{name} = \"x.def\"() : () -> i1");
        let error = try_parse(&mut Ir::new(&ir), &again).unwrap_err();
        assert_says(&error, &format!("redefinition of value '%{name}'"));
    }
}

#[test]
fn numbers_of_every_length_are_written_whole() {
    let cx = Context::new();
    for number in (0..19).flat_map(|digits| [10i64.pow(digits) - 1, 10i64.pow(digits), -(10i64.pow(digits))])
    {
        let text = format!("{number} : i64");
        assert_eq!(Attribute::parse(&cx, &text).unwrap().display(&cx).to_string(), text);
    }
}

#[test]
fn the_smallest_affine_constant_reads_back_wherever_it_stands() {
    let cx = Context::new();
    for shape in
        ["C", "-C", "d0 + C", "d0 - C", "d0 * C", "d0 + d1 * C", "d0 - d1 * C", "d0 floordiv C", "C mod s0"]
    {
        let text =
            format!("affine_map<(d0, d1)[s0] -> ({})>", shape.replace('C', "(-9223372036854775807 - 1)"));
        let map = Attribute::parse(&cx, &text).unwrap();
        assert_eq!(Attribute::parse(&cx, &map.display(&cx).to_string()).unwrap(), map, "{shape}");
    }
}
