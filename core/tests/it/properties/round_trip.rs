use fastrand::Rng;
use odessa::builtin::UnrealizedConversionCastOp;
use odessa::prelude::*;
use odessa::text::PrintOptions;
use odessa::{AffineExpr, AffineMap, AffineMapAttr, Dim, Float, FloatFormat, Int, Name, NamedAttr};

use super::{for_seeds, pick, some};
use crate::support::try_parse;

fn bytes(rng: &mut Rng) -> Vec<u8> {
    (0..rng.usize(1..5)).map(|_| if rng.bool() { rng.u8(..) } else { rng.lowercase() as u8 }).collect()
}

fn scalar_type(rng: &mut Rng, cx: &Context) -> Type {
    let integer = Type::integer(cx, rng.u32(1..130));
    pick(rng, &[integer, Type::INDEX, Type::F16, Type::F32, Type::F64])
}

fn any_type(rng: &mut Rng, cx: &Context, depth: u32) -> Type {
    let shape = some(rng, 3, |rng| Dim::from(rng.bool().then(|| rng.i64(0..9))));
    let nested = |rng: &mut Rng| some(rng, 2, |rng| any_type(rng, cx, depth - 1));
    match rng.u32(..if depth == 0 { 3 } else { 5 }) {
        0 => scalar_type(rng, cx),
        1 => Type::tensor(cx, shape, scalar_type(rng, cx)).unwrap(),
        2 => Type::memref(cx, shape, scalar_type(rng, cx)).unwrap(),
        3 => Type::tuple(cx, nested(rng)),
        _ => Type::function(cx, nested(rng), nested(rng)),
    }
}

fn any_attr(rng: &mut Rng, cx: &Context, depth: u32) -> Attribute {
    let format = pick(rng, &[FloatFormat::BF16, FloatFormat::F32, FloatFormat::F64, FloatFormat::F128]);
    let float = |rng: &mut Rng| Float::from_bits(format, rng.u128(..) >> (128 - format.width()));
    let (count, width) = (rng.i64(0..120), rng.u32(1..100));
    let dense = |element| Type::tensor(cx, [count], element).unwrap();
    match rng.u32(..if depth == 0 { 8 } else { 11 }) {
        0 => Attribute::int(cx, Type::integer(cx, width), rng.i64(..)),
        1 => Attribute::float(cx, float(rng)),
        2 => Attribute::string(cx, bytes(rng)),
        3 => Attribute::symbol_ref(cx, bytes(rng)),
        4 => Attribute::of_type(cx, any_type(rng, cx, 1)),
        5 => Attribute::dense(cx, dense(Type::float(cx, format)), (0..count).map(|_| float(rng))).unwrap(),
        6 => Attribute::dense(
            cx,
            dense(Type::integer(cx, width)),
            (0..count).map(|_| Int::new(width, rng.i64(..))),
        )
        .unwrap(),
        7 => {
            let results = some(rng, 2, |rng| AffineExpr::Dim(0) * rng.i64(-9..9) + rng.i64(-9..9));
            Attribute::new(cx, AffineMapAttr { map: AffineMap { dims: 1, symbols: 0, results } }).unwrap()
        }
        8 => Attribute::array(cx, some(rng, 3, |rng| any_attr(rng, cx, depth - 1))),
        9 => Attribute::distinct(cx, any_attr(rng, cx, depth - 1)),
        _ => Attribute::dictionary(
            cx,
            [NamedAttr { name: Name::new(cx, bytes(rng)), value: any_attr(rng, cx, depth - 1) }],
        )
        .unwrap(),
    }
}

/// Appends ops that use `values` and each other's results.
fn fill(rng: &mut Rng, b: &mut Builder<'_>, mut values: Vec<Value>, depth: u32) -> Result {
    for _ in 0..rng.usize(..5) {
        let operands: Vec<Value> =
            some(rng, 3, |rng| rng.choice(&values).copied()).into_iter().flatten().collect();
        let types = some(rng, 3, |rng| any_type(rng, b, 2));
        let mut state = match types.is_empty() || rng.bool() {
            true => OpState::unregistered(b, "x.op")?.operands(operands).results(types),
            false => UnrealizedConversionCastOp::build(operands).outputs(types).into(),
        };
        for _ in 0..rng.usize(..3) {
            state = state.attr(bytes(rng), any_attr(rng, b, 2));
        }
        if state.def().is_none() && depth > 0 && rng.bool() {
            state = state.region(any_region(rng, b, &values, depth - 1)?);
        }
        values.extend(b.create(state)?.results(b));
    }
    Ok(())
}

fn any_region(rng: &mut Rng, ir: &mut Ir, outer: &[Value], depth: u32) -> Result<Region> {
    let (region, cx) = (Region::new(ir), ir.context().clone());
    let blocks = some(rng, 3, |rng| region.add_block(ir, some(rng, 2, |rng| any_type(rng, &cx, 1))));
    for &block in &blocks {
        let (values, b) =
            ([outer, block.arguments(ir)].concat(), &mut Builder::new(ir, InsertPoint::End(block)));
        fill(rng, b, values, depth)?;
        let targets = some(rng, 2, |rng| rng.choice(&blocks[1..]).copied());
        b.create(OpState::unregistered(&cx, "x.end")?.successors(targets.into_iter().flatten()))?;
    }
    Ok(region)
}

#[test]
fn printing_what_was_parsed_from_print_changes_nothing() {
    for_seeds(150, |rng| {
        let mut ir = Ir::new(&Context::new());
        let module = ModuleOp::new(&mut ir);
        let end = InsertPoint::End(module.body_block(&ir));
        fill(rng, &mut Builder::new(&mut ir, end), Vec::new(), 2).unwrap();
        module.verify(&ir).unwrap();
        let mut options = PrintOptions::default();
        (options.generic, options.debug_info) = (rng.bool(), rng.bool());
        let text = module.to_text(&ir, &options);
        let again = try_parse(&mut ir, &text).unwrap_or_else(|error| panic!("{error}\n{text}")).module;
        assert_eq!(again.to_text(&ir, &options), text);
        // A distinct attribute is a new one each time that it is read.
        assert!(text.contains("distinct[") || again.is_equivalent(&ir, *module), "{text}");
    });
}
