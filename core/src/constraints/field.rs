//! The types that declare an op's fields. `#[op]` reads them; no value of them exists.

use std::marker::PhantomData;

use super::{AnyAttr, AnyType};

/// Declares an operand whose type passes `C`. Also in `Option`, `Vec` and `Vec<Vec<…>>`.
pub struct Operand<C = AnyType>(PhantomData<fn() -> C>);

/// Declares a result whose type passes `C`. Also in `Option` and `Vec`.
pub struct OpResult<C = AnyType>(PhantomData<fn() -> C>);

/// Declares an inherent attribute that passes `C`. Also in `Option`. `Attr<UnitAttr>` is a flag.
pub struct Attr<C = AnyAttr>(PhantomData<fn() -> C>);

/// Declares a block that the op may branch to. Also in `Vec`.
pub struct Successor(());
