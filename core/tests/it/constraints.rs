//! What the standard constraints accept, and the Rust values that they give.

use odessa::constraints::*;
use odessa::prelude::{Attribute, Context, Type};
use odessa::{AttrConstraint, TypeConstraint};

#[track_caller]
fn types<C: TypeConstraint>(good: &[&str], bad: &[&str]) {
    let cx = Context::new();
    for (texts, expected) in [(good, true), (bad, false)] {
        for text in texts {
            assert_eq!(
                C::accepts(&cx, Type::parse(&cx, text).unwrap()),
                expected,
                "{text} as {}",
                C::describe()
            );
        }
    }
}

#[track_caller]
fn attrs<C: AttrConstraint>(good: &[&str], bad: &[&str]) {
    let cx = Context::new();
    for (texts, expected) in [(good, true), (bad, false)] {
        for text in texts {
            let attr = Attribute::parse(&cx, text).unwrap();
            assert_eq!((C::accepts(&cx, attr), C::read(&cx, attr).is_some()), (expected, expected), "{text}");
        }
    }
}

odessa::type_constraint! {
    Bytes = "an integer of whole bytes", |cx, ty| ty.int_width(cx).is_some_and(|bits| bits % 8 == 0);
}

#[test]
fn type_constraints_compose() {
    types::<I32>(&["i32"], &["si32", "i64", "index"]);
    types::<Unsigned<7>>(&["ui7"], &["i7"]);
    types::<Like<AnyFloat>>(&["f16", "vector<2xf32>", "tensor<*xbf16>"], &["memref<2xf32>", "tensor<2xi8>"]);
    types::<AllOf<(MemRefOf<Bytes>, Rank<1, 2>, StaticShape)>>(
        &["memref<2xi8>", "memref<2x2xi24>"],
        &["memref<i8>", "memref<?xi8>", "memref<2xi7>", "memref<*xi8>"],
    );
    types::<AnyOf<(ComplexOf<F32>, TupleOf<Index>)>>(
        &["complex<f32>", "tuple<>"],
        &["complex<f64>", "tuple<i1>"],
    );
    types::<AllOf<(Width<8, 16>, Not<SignedInteger>)>>(&["f16", "ui8"], &["si8", "i32", "index"]);
    types::<Strided>(&["memref<2xf32, strided<[3]>>"], &["memref<2xf32, affine_map<(i) -> (i mod 2)>>"]);
}

#[test]
fn attribute_constraints_compose() {
    attrs::<AllOf<(I32Attr, InRange<0, 3>)>>(&["3 : i32"], &["4 : i32", "-1 : i32", "3"]);
    attrs::<AllOf<(DenseI64Array, AtLeast<1>, Length<1, 2>)>>(
        &["array<i64: 1, 2>"],
        &["array<i64>", "array<i64: 0>", "[1]"],
    );
    attrs::<ArrayOf<FlatSymbolRef>>(&["[]", "[@a]"], &["[@a::@b]", "@a"]);
    attrs::<AnyOf<(BoolAttr, TypeAttrOf<Index>)>>(&["true", "index"], &["1", "i1"]);
    attrs::<AllOf<(ElementsAttr, WithType<TensorOf<I8>>)>>(
        &["dense<1> : tensor<2xi8>"],
        &["dense<1> : vector<2xi8>"],
    );
}

#[test]
fn rust_values_survive_writing_and_reading() {
    let cx = Context::new();
    let written = <ArrayOf<I8Attr>>::write(&cx, vec![-128, 127]).unwrap();
    assert_eq!(written.display(&cx).to_string(), "[-128 : i8, 127 : i8]");
    assert_eq!(<ArrayOf<I8Attr>>::read(&cx, written), Some(vec![-128, 127]));
    assert_eq!(F32Attr::read(&cx, F32Attr::write(&cx, 0.5).unwrap()), Some(0.5));
    assert!(I8Attr::write(&cx, 256).is_err());
    assert!(<IntAttr<Unsigned<8>>>::write(&cx, -1).is_err());
    assert!(<IntAttr<Signed<8>>>::write(&cx, 128).is_err());
}
