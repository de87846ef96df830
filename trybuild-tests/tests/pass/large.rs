//! An op with 40 traits, each requiring the one before, and 40 fields.

use framework::prelude::*;

use crate::{Pass, traits_of};

macro_rules! large {
    ($($field:ident $name:ident $($required:ident)?,)*) => {
        $(
            #[op_trait(requires = [$($required)?], crate = framework)]
            struct $name;
        )*

        #[op(dialect = Pass, name = "large", traits = [$($name),*], format = "operands attr-dict", crate = framework)]
        struct LargeOp {
            $($field: Operand<I32>,)*
        }
    };
}

large! {
    f0 T0, f1 T1 T0, f2 T2 T1, f3 T3 T2, f4 T4 T3, f5 T5 T4, f6 T6 T5, f7 T7 T6,
    f8 T8 T7, f9 T9 T8, f10 T10 T9, f11 T11 T10, f12 T12 T11, f13 T13 T12, f14 T14 T13, f15 T15 T14,
    f16 T16 T15, f17 T17 T16, f18 T18 T17, f19 T19 T18, f20 T20 T19, f21 T21 T20, f22 T22 T21, f23 T23 T22,
    f24 T24 T23, f25 T25 T24, f26 T26 T25, f27 T27 T26, f28 T28 T27, f29 T29 T28, f30 T30 T29, f31 T31 T30,
    f32 T32 T31, f33 T33 T32, f34 T34 T33, f35 T35 T34, f36 T36 T35, f37 T37 T36, f38 T38 T37, f39 T39 T38,
}

#[test]
fn nothing_is_lost() {
    assert_eq!((traits_of::<LargeOp>().len(), LargeOp::def().operands.len()), (40, 40));
}
