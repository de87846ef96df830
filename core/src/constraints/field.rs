//! The types that declare an op's fields. `#[op]` reads them; no value of them exists. `Attr` is a parameter
//! too, and so has values; see `typed`.

use std::marker::PhantomData;

use super::AnyType;

/// Declares an operand whose type passes `C`. Also in `Option`, `Vec` and `Vec<Vec<…>>`.
#[derive(Debug)]
pub struct Operand<C: ?Sized = AnyType>(PhantomData<fn() -> C>);

/// Declares a result whose type passes `C`. Also in `Option` and `Vec`.
#[derive(Debug)]
pub struct OpResult<C: ?Sized = AnyType>(PhantomData<fn() -> C>);

/// Declares a block that the op may branch to. Also in `Vec`.
#[derive(Debug)]
pub struct Successor(());
