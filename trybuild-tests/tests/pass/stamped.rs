//! Families of definitions from `macro_rules!`, with each kind of fragment.

use framework::prelude::*;

use crate::{Pass, traits_of};

macro_rules! binary {
    ($($(#[$doc:meta])* $vis:vis $op:ident = $name:literal, $constraint:ty, [$($traits:path),*], $verify:path;)*) => {$(
        $(#[$doc])*
        #[doc = concat!("It is called `", $name, "`.")]
        #[op(
            dialect = Pass,
            name = concat!("binary.", $name),
            traits = [SameOperandsAndResultType, $($traits),*],
            format = concat!("$lhs `", $name, "` $rhs attr-dict `:` type($result)"),
            verify = $verify,
            crate = $crate::facade::ir
        )]
        $vis struct $op {
            lhs: Operand<$constraint>,
            rhs: Operand<$constraint>,
            result: OpResult<$constraint>,
        }
    )*};
}

binary! {
    /// Adds.
    pub PlusOp = "plus", AnyInteger, [Pure, framework::traits::Commutative], is_nested;
    /// Subtracts.
    pub(crate) MinusOp = "minus", AnyFloat, [], self::is_nested;
}

fn is_nested(op: Op, ir: &Ir) -> Result {
    ensure!(op.parent(ir).is_some(), "stands alone");
    Ok(())
}

macro_rules! with_fields {
    ($op:ident, $dialect:ty, { $($field:ident: $ty:ty $(= $default:expr)?),* }, $($option:meta),*) => {
        #[op(dialect = $dialect, name = stringify!($op), $($option),*)]
        struct $op {
            $($(#[field(default = $default)])? $field: $ty),*
        }
    };
}

with_fields!(
    Fields,
    Pass,
    { inputs: Vec<Operand<I32>>, width: Attr<I64Attr> = 2 + 2 },
    format = "$inputs attr-dict",
    crate = framework
);

macro_rules! marker_and_interface {
    ($method:ident($argument:ident: $ty:ty)) => {
        #[op_trait(crate = framework)]
        pub(super) struct Stamped;

        #[interface(requires = [Stamped], crate = framework)]
        pub(super) trait Doubled {
            fn $method(&self, $argument: $ty) -> $ty {
                $argument + $argument
            }
        }
    };
}

mod first {
    use framework::prelude::*;
    marker_and_interface!(double(number: u32));
}

mod second {
    use framework::prelude::*;
    marker_and_interface!(twice(number: u8));
}

#[op(
    dialect = Pass,
    name = "stamped",
    traits = [first::Stamped, second::Stamped, first::Doubled, second::Doubled],
    crate = framework
)]
struct StampedOp;

impl first::Doubled for StampedOp {}
impl second::Doubled for StampedOp {}

#[test]
fn names_and_docs_come_through() {
    Context::new();
    assert_eq!(PlusOp::def().full_name(), "pass.binary.plus");
    assert_eq!(PlusOp::def().doc, "Adds.\nIt is called `plus`.");
    assert_eq!(Fields::def().full_name(), "pass.Fields");
}

#[test]
fn one_macro_stamps_distinct_traits() -> Result {
    use first::Doubled as _;
    use second::Doubled as _;

    assert_eq!(traits_of::<StampedOp>(), ["Stamped", "Stamped", "Doubled", "Doubled"]);
    let mut ir = Ir::new(&Context::new());
    let block = Block::new(&mut ir);
    let op = Builder::new(&mut ir, InsertPoint::End(block)).create(StampedOp::build())?;
    assert_eq!((op.double(2), op.twice(3)), (4, 6));
    Ok(())
}
