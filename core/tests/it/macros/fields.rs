//! The accessors, setters, adaptor and builder of an op.

use odessa::constraints::TypeAttrOf;
use odessa::prelude::*;

use super::with_values;

#[dialect(name = "fields")]
struct Fields;

#[op(dialect = Fields, name = "values")]
struct ValuesOp {
    first: Operand,
    seed: Option<Operand>,
    rest: Vec<Operand>,
    groups: Vec<Vec<Operand>>,
    #[field(same_type = first)]
    result: OpResult,
    more: Vec<OpResult>,
}

#[op(dialect = Fields, name = "attrs")]
struct AttrsOp {
    label: Attr<StringAttr>,
    count: Option<Attr<I32Attr>>,
    #[field(name = "isExact")]
    exact: Attr<UnitAttr>,
    #[field(default = 4)]
    stored: Attr<I64Attr>,
    #[field(read_default = |_| Type::INDEX)]
    supplied: Attr<TypeAttrOf>,
}

#[op(dialect = Fields, name = "switch", traits = [Terminator])]
struct SwitchOp {
    body: Region,
    cases: Vec<Region>,
    fallback: Successor,
    targets: Vec<Successor>,
}

#[op(dialect = Fields, name = "pick", fold = Self::fold)]
struct PickOp {
    lhs: Operand,
    rhs: Operand,
    #[field(computed = Self::flag_type(lhs))]
    result: OpResult,
}

impl PickOp {
    fn flag_type(_: &Context, ty: Type) -> Option<Type> {
        (ty == Type::I32).then_some(Type::I1)
    }

    fn fold(self, adaptor: PickOpAdaptor<Option<Attribute>>, _: &Ir) -> Option<Attribute> {
        adaptor.rhs()
    }
}

#[test]
fn setters_keep_the_other_operand_fields_in_place() {
    with_values(|b, [x, y, z]| {
        let op = b.create(ValuesOp::build(x, [y, z], [vec![x], vec![], vec![y, y]]).more([Type::I1]))?;
        assert_eq!((op.first(b), op.seed(b), op.rest(b)), (x, None, &[y, z][..]));
        assert_eq!((op.result(b).ty(b), op.more(b).len()), (Type::I32, 1));

        op.set_seed(b, z)?;
        op.set_rest(b, [])?;
        op.set_first(b, y);
        assert_eq!(op.groups(b).collect::<Vec<_>>(), [&[x][..], &[], &[y, y]]);
        op.set_groups(b, [vec![z, x]])?;
        assert_eq!((op.operands(b), op.seed(b), op.groups(b).len()), (&[y, z, z, x][..], Some(z), 1));
        Ok(())
    });
}

#[test]
fn attributes_read_as_rust_values() {
    with_values(|b, _| {
        let op = b.create(AttrsOp::build("a"))?;
        assert_eq!((op.label(b), op.count(b), op.exact(b)), ("a", None, false));
        assert_eq!((op.stored(b), op.supplied(b)), (4, Type::INDEX));
        assert_eq!(["stored", "supplied"].map(|name| op.attr(b, name).is_some()), [true, false]);

        op.set_label(b, "b")?;
        op.set_count(b, 7)?;
        op.set_exact(b, true);
        assert_eq!((op.label(b), op.count(b), op.attr(b, "isExact")), ("b", Some(7), Some(Attribute::UNIT)));
        assert!(op.set_count(b, i64::MAX).is_err() && op.count(b) == Some(7));

        let count = op.count_attr(b);
        let copy = b.create(AttrsOp::build("c").count_attr(count).exact(true).stored(5))?;
        op.remove_count(b);
        assert_eq!((op.count(b), copy.count(b), copy.exact(b), copy.stored(b)), (None, Some(7), true, 5));
        Ok(())
    });
}

#[test]
fn regions_are_filled_by_closures_and_successors_set() {
    with_values(|b, _| {
        let [one, two] = [Block::new(b), Block::new(b)];
        let fill = |b: &mut Builder, arguments: &[Value]| {
            b.create(PickOp::build(arguments[0], arguments[0])).map(drop)
        };
        let op = b.create(
            SwitchOp::build(one, [two]).cases_with([Type::I32], fill).cases_with([Type::I32], fill),
        )?;
        assert!(op.body(b).is_empty(b));
        assert_eq!(op.cases(b).iter().map(|case| case.ops(b).count()).collect::<Vec<_>>(), [1, 1]);

        op.set_fallback(b, two);
        op.set_targets(b, [one, one]);
        assert_eq!((op.fallback(b), op.targets(b)), (two, &[one, one][..]));
        Ok(())
    });
}

#[test]
fn an_adaptor_needs_no_op() {
    with_values(|b, _| {
        let mut parts = AttrsOp::build("a").count(2).into();
        let adaptor = AttrsOpAdaptor::verify(&mut parts, b)?;
        assert_eq!((adaptor.label(), adaptor.count(), adaptor.stored()), ("a", Some(2), 4));

        let error = AttrsOpAdaptor::verify(&mut OpState::new(AttrsOp::def()), b).err().unwrap();
        assert_eq!(format!("{:?}", error.message()), "'fields.attrs' op requires attribute 'label'");
        Ok(())
    });
}

#[test]
fn hooks_compute_types_and_fold() {
    with_values(|b, [x, _, z]| {
        let op = b.create(PickOp::build(x, z))?;
        assert_eq!(op.result(b).ty(b), Type::I1);
        assert_eq!(Op::fold(*op, b, &[None, Some(Attribute::TRUE)]), Some(Attribute::TRUE.into()));
        assert!(b.create(PickOp::build(z, x)).is_err());
        Ok(())
    });
}
