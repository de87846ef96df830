//! The mistakes that show when the registry loads. They would fail `Context::new`, so they have a program
//! of their own, and each a dialect.

use odessa::constraints::AtLeast;
use odessa::prelude::*;
use odessa_trybuild_tests::{Binary, Cost, Ring};

/// What is wrong with `dialects`, with each place in this file shown as the comment at the end of its line.
fn errors(dialects: &[&'static odessa::DialectDef]) -> Vec<String> {
    let lines: Vec<_> = include_str!("registry.rs").lines().collect();
    let error = Context::with_dialects(dialects.iter().copied()).unwrap_err();
    let show_places = |mut message: String| {
        for (index, line) in lines.iter().enumerate().rev() {
            if let Some((_, label)) = line.split_once("] // ") {
                message = message.replace(&format!("{}:{}", file!(), index + 1), &format!("<{label}>"));
            }
        }
        message
    };
    error.iter().map(|each| show_places(format!("{:?}", each.message()))).collect()
}

#[test]
fn two_dialects_of_one_name() {
    #[dialect(name = "twin")] // first
    struct First;
    #[dialect(name = "twin")] // second
    struct Second;

    let expected = "two dialects are named 'twin', at <first> and at <second>; rename one";
    assert_eq!(errors(&[First::def(), Second::def()]), [expected]);
}

#[test]
fn two_ops_types_or_attributes_of_one_name() {
    #[dialect(name = "names")]
    struct Names;
    #[op(dialect = Names, name = "x")] // op 1
    struct FirstOp;
    #[op(dialect = Names, name = "x")] // op 2
    struct SecondOp;
    #[type_def(dialect = Names, name = "x")] // type 1
    struct FirstType;
    #[type_def(dialect = Names, name = "x")] // type 2
    struct SecondType;
    #[attr_def(dialect = Names, name = "x")] // attribute 1
    struct FirstAttr;
    #[attr_def(dialect = Names, name = "x")] // attribute 2
    struct SecondAttr;

    let expected = ["op", "type", "attribute"]
        .map(|kind| format!("two {kind}s are named 'names.x', at <{kind} 1> and at <{kind} 2>; rename one"));
    assert_eq!(errors(&[Names::def()]), expected);
}

#[test]
fn an_attachment_to_an_op_that_lacks_something() {
    #[dialect(name = "lacking")]
    struct Lacking;
    #[op(dialect = Lacking, name = "x")] // op
    struct LackingOp {
        lhs: Operand,
        rhs: Vec<Operand>,
    }
    #[attach] // cost
    impl Cost for LackingOp {
        fn cost(&self, _: &Ir) -> u32 {
            0
        }
    }
    #[attach] // binary
    impl Binary for LackingOp {}

    assert_eq!(
        errors(&[Lacking::def()]),
        [
            "Cost is attached at <cost> and requires Ring, which 'lacking.x' at <op> lacks",
            "Binary is attached at <binary> and needs the single operand 'rhs', which 'lacking.x' at <op> lacks",
        ]
    );
}

#[test]
fn an_interface_that_is_attached_twice_or_also_listed() {
    #[dialect(name = "twice")]
    struct Twice;
    #[interface]
    trait Marked {}
    #[op(dialect = Twice, name = "x", traits = [Ring, Binary])] // op
    struct TwiceOp {
        lhs: Operand,
        rhs: Operand,
    }
    #[attach] // first
    impl Marked for TwiceOp {}
    #[attach] // second
    impl Marked for TwiceOp {}
    #[attach] // binary
    impl Binary for TwiceOp {}

    assert_eq!(
        errors(&[Twice::def()]),
        [
            "Marked is attached to 'twice.x' twice, at <first> and at <second>",
            "Binary is attached to 'twice.x' at <binary>, which lists it at <op>",
        ]
    );
}

#[test]
fn an_interface_that_reads_an_attribute_by_another_constraint() {
    #[dialect(name = "other")]
    struct Other;
    #[interface]
    struct Labelled {
        label: Attr<StringAttr>,
    }
    #[op(dialect = Other, name = "x", traits = [Labelled])] // op
    struct OtherOp {
        label: Attr<I64Attr>,
    }

    let expected =
        "Labelled needs the required attribute 'label' that is a string, which 'other.x' at <op> lacks";
    assert_eq!(errors(&[Other::def()]), [expected]);
}

#[test]
fn a_default_that_breaks_its_constraint() {
    #[dialect(name = "defaults")]
    struct Defaults;
    #[op(dialect = Defaults, name = "x")] // op
    struct DefaultsOp {
        #[field(default = 0)]
        step: Attr<AllOf<(I64Attr, AtLeast<1>)>>,
    }

    let errors = errors(&[Defaults::def()]);
    assert!(
        errors[0].starts_with("the default of 'step' in 'defaults.x' at <op> breaks its own"),
        "{errors:?}"
    );
}

#[test]
fn an_attachment_that_excludes_a_trait_or_is_excluded_by_one() {
    #[dialect(name = "excluding")]
    struct Excluding;
    #[interface]
    trait Plain {}
    #[op_trait(excludes = [Plain])]
    struct Lazy;
    #[interface(excludes = [Lazy])]
    trait Eager {}
    #[interface(excludes = [Eager])]
    trait Patient {}
    #[op(dialect = Excluding, name = "x", traits = [Lazy])] // op
    struct ExcludingOp;
    #[attach] // eager
    impl Eager for ExcludingOp {}
    #[attach] // plain
    impl Plain for ExcludingOp {}
    #[attach] // patient
    impl Patient for ExcludingOp {}

    let expected = [("Eager", "eager", "Lazy"), ("Plain", "plain", "Lazy"), ("Patient", "patient", "Eager")].map(
        |(attached, place, other)| {
            format!(
                "{attached} is attached at <{place}> to 'excluding.x' at <op>, which has {other}; the two exclude each other"
            )
        },
    );
    assert_eq!(errors(&[Excluding::def()]), expected);
}

#[test]
fn an_attachment_whose_counts_do_not_fit() {
    #[dialect(name = "counted")]
    struct Counted;
    #[interface(operands = 2, results = 1, regions = 0..=1)]
    trait Arithmetic {}
    #[op(dialect = Counted, name = "x")] // op
    struct CountedOp {
        inputs: Vec<Operand>,
    }
    #[attach] // attached
    impl Arithmetic for CountedOp {}

    let start = "Arithmetic is attached at <attached> and needs an op with";
    assert_eq!(
        errors(&[Counted::def()]),
        [
            format!("{start} 2 operands, but 'counted.x' at <op> has any number of operands"),
            format!("{start} 1 result, but 'counted.x' at <op> has 0 results"),
        ]
    );
}

#[test]
fn an_attachment_to_a_type_is_checked_like_one_to_an_op() {
    #[dialect(name = "data")]
    struct Data;
    #[type_trait]
    struct Small;
    #[interface(on = Type, requires = [Small])]
    trait Packed {}
    #[type_def(dialect = Data, name = "x")] // type
    struct DataType;
    #[attach] // packed
    impl Packed for DataType {}

    let expected = "Packed is attached at <packed> and requires Small, which 'data.x' at <type> lacks";
    assert_eq!(errors(&[Data::def()]), [expected]);
}

#[test]
fn a_dialect_gives_way_only_where_another_of_its_name_is_loaded() -> Result {
    #[dialect(name = "shared", gives_way)]
    struct Shipped;
    #[op(dialect = Shipped, name = "x")]
    struct ShippedOp;
    #[dialect(name = "shared")]
    struct Own;
    #[op(dialect = Own, name = "x")]
    struct OwnOp;

    let both = Context::with_dialects([Shipped::def(), Own::def()])?;
    assert!(std::ptr::eq(both.op("shared.x").unwrap(), OwnOp::def()));
    let alone = Context::with_dialects([Shipped::def()])?;
    assert!(std::ptr::eq(alone.op("shared.x").unwrap(), ShippedOp::def()));
    Ok(())
}
