//! Builtin types, attributes and locations, from Rust.

use odessa::{
    Attribute, Context, DenseElementsAttr, Dim, Int, Location, MemRefType, Name, Nested, Scalar, Type,
};

fn ty(cx: &Context, text: &str) -> Type {
    Type::parse(cx, text).unwrap()
}

#[test]
fn constructors_and_the_parser_agree() {
    let cx = &Context::new();
    assert_eq!(ty(cx, "i16"), Type::I16);
    assert_eq!(ty(cx, "tensor<?x4xf32>"), Type::tensor(cx, [Dim::DYNAMIC, 4.into()], Type::F32).unwrap());
    assert_eq!(Attribute::int(cx, Type::I1, 1), Attribute::TRUE);
    assert_eq!(Attribute::parse(cx, "array<i64: 1, -2>").unwrap(), Attribute::i64_array(cx, [1, -2]));
    let error = Type::vector(cx, [0], Type::F32).unwrap_err();
    assert!(error.message().render(cx).contains("static and positive"));
}

#[test]
fn threads_get_the_same_handles() {
    let cx = &Context::new();
    let make = || (0..500).map(|size| Type::tensor(cx, [size], Type::F32).unwrap()).collect::<Vec<_>>();
    let (ours, theirs) = std::thread::scope(|scope| {
        let theirs = scope.spawn(make);
        (make(), theirs.join().unwrap())
    });
    assert_eq!(ours, theirs);
}

#[test]
fn compatible_shapes() {
    let cx = &Context::new();
    let compatible =
        |texts: &[&str]| Type::all_have_compatible_shapes(cx, texts.iter().map(|text| ty(cx, text)));
    assert!(compatible(&["tensor<?x2xi1>", "tensor<*xf32>", "memref<3x?xi8>"]));
    assert!(!compatible(&["tensor<?xi1>", "tensor<2xi1>", "tensor<3xi1>"]));
    assert!(!compatible(&["i1", "tensor<i1>"]));
    assert!(!compatible(&["vector<[2]xi1>", "vector<2xi1>"]));
}

#[test]
fn strides_come_from_any_layout() {
    let cx = &Context::new();
    let strides = |text| {
        let layout = ty(cx, text).get::<MemRefType>(cx).unwrap().strided(cx)?;
        Some(format!("{:?} + {}", layout.strides, layout.offset))
    };
    assert_eq!(strides("memref<2x?x3xi8>").unwrap(), "[?, 3, 1] + 0");
    assert_eq!(
        strides("memref<2x3xi8, affine_map<(i, j)[n] -> ((i * n + j) * 2 + 5)>>").unwrap(),
        "[?, 2] + 5"
    );
    assert_eq!(strides("memref<2x3xi8, affine_map<(i, j) -> (j, i)>>"), None);
    assert_eq!(strides("memref<4xi8, affine_map<(i) -> (i mod 2)>>"), None);
}

#[test]
fn dense_elements_from_numbers() {
    let cx = &Context::new();
    let dense = |values: &[i64]| {
        Attribute::dense(cx, ty(cx, "tensor<2xi4>"), values.iter().map(|&it| Int::new(4, it)))
    };
    let splat = dense(&[-1, -1]).unwrap();
    assert_eq!(splat.get::<DenseElementsAttr>(cx).unwrap().splat(cx), Some(Scalar::Int(Int::new(4, -1))));
    assert_eq!(dense(&[1, 2]).unwrap().display(cx).to_string(), "dense<[1, 2]> : tensor<2xi4>");
    assert!(dense(&[1, 2, 3]).is_err());
}

#[test]
fn replacing_rebuilds_and_verifies_what_holds_the_change() {
    let cx = &Context::new();
    let attr = Attribute::parse(cx, "{a = [(f32) -> vector<2xf32>], b = 1 : i8}").unwrap();
    assert_eq!(attr.walk(cx).filter(|nested| matches!(nested, Nested::Type(_))).count(), 4);
    let replace = |new: Type| attr.replace(cx, |old| (old == Type::F32.into()).then_some(new.into()));
    assert_eq!(
        replace(Type::F16).unwrap().display(cx).to_string(),
        "{a = [(f16) -> vector<2xf16>], b = 1 : i8}"
    );
    assert!(replace(Type::NONE).is_err());
}

#[test]
fn a_location_is_the_same_as_an_attribute_and_back() {
    let cx = &Context::new();
    let file = Name::new(cx, "f");
    let (near, far) = (Location::file(cx, file, 1, 2), Location::file(cx, file, u32::MAX, 70_000));
    for location in [Location::UNKNOWN, near, far, Location::fused(cx, [near, far])] {
        assert_eq!(Location::from_attribute(cx, location.to_attribute(cx)), Some(location));
    }
    assert_eq!(far.file_range(cx).map(|range| (range.line, range.column)), Some((u32::MAX, 70_000)));
}
