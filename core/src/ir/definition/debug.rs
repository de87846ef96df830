//! A definition is shown by its name.

use std::fmt::{Debug, Formatter, Result};

use super::{
    AttrField, DataDef, DialectDef, Dyn, EnumCase, EnumDef, OpDef, ParamDef, RegionField, SuccessorField,
    TraitDef, ValueField,
};

macro_rules! by_name {
    ($($def:ident.$name:ident),*) => {$(
        impl Debug for $def {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result {
                f.debug_tuple(stringify!($def)).field(&self.$name).finish()
            }
        }
    )*};
}

by_name!(
    AttrField.name,
    DataDef.name,
    DialectDef.name,
    EnumCase.keyword,
    EnumDef.name,
    OpDef.name,
    ParamDef.name,
    RegionField.name,
    SuccessorField.name,
    TraitDef.name,
    ValueField.name
);

impl<I: ?Sized> Debug for Dyn<I> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        (**self).fmt(f)
    }
}
